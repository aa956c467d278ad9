//! A [`Seeker`] on a thread of its own, so that a window never waits for a game.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::time::{Duration, Instant};

use netinput_formats::game::{Shape, Viewer};
use netinput_formats::trace::{Resume, Trace};
use netinput_formats::{Tick, Value};
use netinput_runner::game::{GameError, SharedGame};

use crate::seek::{Moment, Seeker};
use crate::story::{Press, Story, follow};

/// Ticks to run before looking for a newer question.
const SLICE: u64 = 256;
/// How often progress is told.
const BEAT: Duration = Duration::from_millis(100);

/// Something to ask a [`Worker`]. Each takes the place of an unanswered one of its kind.
#[derive(Clone, Debug)]
pub enum Question {
    /// The picture after a tick.
    Picture(Tick, Box<Viewer>),
    /// Everything about a tick.
    Moment(Tick),
    /// What became of a press.
    Story(Press),
    /// The match before a tick, to play on from.
    Resume(Tick),
    /// The numbers at some paths of the state, after each of some ticks. The last is answered first.
    Numbers(Arc<[String]>, Vec<Tick>),
    /// Whether to save states through the whole trace when there is nothing else to do. It starts on.
    Build(bool),
}

/// What a [`Worker`] found.
#[derive(Clone, Debug)]
pub enum Answer {
    /// The picture after a tick.
    Picture(Tick, Vec<Shape>),
    /// Everything about a tick.
    Moment(Box<Moment>),
    /// What became of a press, if the trace has it.
    Story(Option<Story>),
    /// The match before a tick.
    Resume(Tick, Resume),
    /// The number at each path after a tick, where there is one.
    Numbers(Arc<[String]>, Tick, Vec<Option<f64>>),
    /// How much of the trace can be reached at once, from 0 to 1.
    Built(f32),
    /// The game could not answer. With no question, it could not start or could not build.
    Failed(Option<Question>, GameError),
}

enum Message {
    Ask(Question),
    Edited(Arc<Trace>, Tick),
}

/// Answers questions about a trace's match, the most pressing first. Dropping it ends its thread.
pub struct Worker {
    messages: Sender<Message>,
    answers: Receiver<(u64, Answer)>,
    /// How many edits it has been told of. Answers from before the last are void.
    edits: u64,
}

struct Answerer {
    answers: Sender<(u64, Answer)>,
    wake: Box<dyn Fn() + Send>,
    edits: u64,
    /// The unanswered questions, in the order of [`Question::rank`].
    waiting: [Option<Question>; 6],
    told_progress: Instant,
}

impl Question {
    /// Lower ranks are answered first. A moment leaves the match where its picture is drawn, so it leads.
    fn rank(&self) -> usize {
        match self {
            Self::Moment(_) => 0,
            Self::Picture(..) => 1,
            Self::Resume(_) => 2,
            Self::Story(_) => 3,
            Self::Numbers(..) => 4,
            Self::Build(_) => 5,
        }
    }
}

impl Worker {
    /// Starts the game on a new thread, which calls `wake` whenever there are answers to take.
    pub fn start(
        source: SharedGame,
        trace: Arc<Trace>,
        budget: usize,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let (messages, inbox) = channel();
        let (outbox, answers) = channel();
        let mut desk = Answerer {
            answers: outbox,
            wake: Box::new(wake),
            edits: 0,
            waiting: Default::default(),
            told_progress: Instant::now(),
        };
        std::thread::spawn(move || match Seeker::new(source, trace, budget) {
            Ok(mut seeker) => desk.work(&mut seeker, &inbox),
            Err(failure) => desk.fail_for_good(&failure, &inbox),
        });
        let worker = Self { messages, answers, edits: 0 };
        worker.ask(Question::Build(true));
        worker
    }

    /// Asks, without waiting.
    pub fn ask(&self, question: Question) {
        let _ = self.messages.send(Message::Ask(question));
    }

    /// See [`Seeker::replace_trace`]. Questions that were open are dropped: ask them again.
    pub fn replace_trace(&mut self, trace: Arc<Trace>, from: Tick) {
        self.edits += 1;
        let _ = self.messages.send(Message::Edited(trace, from));
    }

    /// Takes the answers that have come.
    pub fn answers(&self) -> impl Iterator<Item = Answer> {
        self.answers.try_iter().filter(|(edits, _)| *edits == self.edits).map(|(_, answer)| answer)
    }
}

impl Answerer {
    fn work(&mut self, seeker: &mut Seeker, inbox: &Receiver<Message>) {
        let mut building = false;
        loop {
            let idle = self.waiting.iter().all(Option::is_none);
            match if idle { inbox.recv().map_err(TryRecvError::from) } else { inbox.try_recv() } {
                Ok(Message::Ask(question)) => {
                    building = if let Question::Build(wanted) = question { wanted } else { building };
                    let rank = question.rank();
                    self.waiting[rank] = Some(question);
                }
                Ok(Message::Edited(trace, from)) => {
                    seeker.replace_trace(trace, from);
                    self.edits += 1;
                    self.waiting = [None, None, None, None, None, Some(Question::Build(building))];
                }
                Err(TryRecvError::Empty) => self.take_a_turn(seeker),
                Err(TryRecvError::Disconnected) => return,
            }
        }
    }

    fn take_a_turn(&mut self, seeker: &mut Seeker) {
        let Some(mut question) = self.waiting.iter_mut().find_map(Option::take) else { return };
        let rank = question.rank();
        match self.answer(seeker, &mut question) {
            Ok(true) => {}
            Ok(false) => self.waiting[rank] = Some(question),
            Err(failure) => {
                self.tell(Answer::Failed(
                    Some(question).filter(|q| !matches!(q, Question::Build(_))),
                    failure,
                ));
                self.tell(Answer::Built(seeker.built()));
            }
        }
        if self.waiting[rank].is_some() && self.told_progress.elapsed() > BEAT {
            self.told_progress = Instant::now();
            self.tell(Answer::Built(seeker.built()));
        }
    }

    /// Does a slice of a question's work. Returns whether that was the last.
    fn answer(&self, seeker: &mut Seeker, question: &mut Question) -> Result<bool, GameError> {
        let answer = match question {
            Question::Picture(tick, viewer) if seeker.approach(*tick + 1, SLICE)? => {
                let mut shapes = Vec::new();
                seeker.seek(*tick + 1)?.game().draw(viewer, &mut shapes)?;
                Answer::Picture(*tick, shapes)
            }
            &mut Question::Moment(tick) if seeker.approach(tick, SLICE)? => {
                Answer::Moment(Box::new(seeker.moment(tick)?))
            }
            &mut Question::Resume(tick) if seeker.approach(tick, SLICE)? => {
                Answer::Resume(tick, seeker.seek(tick)?.export()?)
            }
            &mut Question::Story(press) => {
                Answer::Story(follow(&seeker.trace().clone(), Some(seeker), press)?)
            }
            Question::Numbers(paths, ticks) => {
                let Some(&tick) = ticks.last() else { return Ok(true) };
                if seeker.approach(tick + 1, SLICE)? {
                    let state = seeker.state(tick)?;
                    let numbers = paths.iter().map(|path| state.at(path).and_then(plotted)).collect();
                    self.tell(Answer::Numbers(paths.clone(), tick, numbers));
                    ticks.pop();
                }
                return Ok(ticks.is_empty());
            }
            &mut Question::Build(wanted) if !wanted || seeker.build(SLICE)? => Answer::Built(seeker.built()),
            _ => return Ok(false),
        };
        self.tell(answer);
        Ok(true)
    }

    fn fail_for_good(&mut self, failure: &GameError, inbox: &Receiver<Message>) {
        for message in inbox {
            match message {
                Message::Ask(Question::Build(_)) => self.tell(Answer::Failed(None, failure.clone())),
                Message::Ask(question) => self.tell(Answer::Failed(Some(question), failure.clone())),
                Message::Edited(..) => self.edits += 1,
            }
        }
    }

    fn tell(&self, answer: Answer) {
        let _ = self.answers.send((self.edits, answer));
        (self.wake)();
    }
}

/// A leaf of the state as a number to plot, if it is a number or a bool.
pub fn plotted(value: &Value) -> Option<f64> {
    if let &Value::Bool(held) = value { Some(u8::from(held).into()) } else { value.as_f64() }
}

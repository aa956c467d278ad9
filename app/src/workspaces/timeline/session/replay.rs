//! What the match did, as a worker tells it: the picture, the state, a press's story, pinned fields.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::Vec2;
use netinput_analysis::seek::{DEFAULT_BUDGET, Moment};
use netinput_analysis::seek_worker::{Answer, Question, Worker};
use netinput_analysis::story::{Press, Story, follow};
use netinput_formats::game::Shape;
use netinput_formats::trace::{Resume, Trace};
use netinput_formats::{PlayerId, Tick};
use netinput_runner::game::SharedGame;

use crate::model::{Document, Job, Jobs, viewer};

/// While the cursor moves, the picture follows every frame and the state only this often.
const STATE_INTERVAL: Duration = Duration::from_millis(120);
/// Plotted points to remember before starting afresh.
const MOST_POINTS: usize = 50_000;

pub struct Replay {
    game: Result<SharedGame, String>,
    worker: Option<Worker>,
    /// The size of the picture to draw.
    pub picture_size: Vec2,
    picture: Option<(Tick, Vec<Shape>)>,
    moment: Option<Arc<Moment>>,
    press: Option<Press>,
    story: Option<Result<Story, String>>,
    /// Works out a press's story when there is no game, and so no worker.
    telling: Option<Job<Option<Story>>>,
    resumed: Option<Result<(Tick, Resume), String>>,
    pins: Arc<[String]>,
    points: BTreeMap<Tick, Vec<Option<f64>>>,
    asked: SeekerRequests,
    built: f32,
    building: bool,
    failure: Option<String>,
}

/// The last question of each kind, and which of them are still open.
#[derive(Default)]
struct SeekerRequests {
    picture: Option<(Tick, PlayerId, Vec2)>,
    moment: Option<(Tick, Instant)>,
    story: bool,
    points: Vec<Tick>,
    open: [bool; 3],
}

const PICTURE: usize = 0;
const MOMENT: usize = 1;
const STORY: usize = 2;

impl Replay {
    pub(super) fn new(document: &Document) -> Self {
        Self {
            game: document.game().cloned().map_err(String::from),
            worker: None,
            picture_size: Vec2::new(640.0, 360.0),
            picture: None,
            moment: None,
            press: None,
            story: None,
            telling: None,
            resumed: None,
            pins: Arc::default(),
            points: BTreeMap::new(),
            asked: SeekerRequests::default(),
            built: 0.0,
            building: true,
            failure: None,
        }
    }

    /// Starts again with another trace or game. The pins stay.
    pub(super) fn restart(&mut self, document: &Document) {
        *self = Self { pins: self.pins.clone(), picture_size: self.picture_size, ..Self::new(document) };
    }

    pub(super) fn edited(&mut self, trace: &Arc<Trace>, from: Tick) {
        self.worker.iter_mut().for_each(|worker| worker.replace_trace(trace.clone(), from));
        self.points.split_off(&from);
        self.asked = Default::default();
        self.failure = Default::default();
        // An erased press has no story. The run that is left there is not the one that was picked.
        let erased = |press: &mut Press| matches!(*press, Press::Input(track, tick) if track.word(trace, tick) == track.default_word(trace));
        if self.press.take_if(erased).is_some() {
            self.story = None;
        }
    }

    /// The game, or why it is not at hand.
    pub fn game(&self) -> Result<&SharedGame, &str> {
        self.game.as_ref().map_err(String::as_str)
    }

    /// The last picture that came, and its tick.
    pub fn picture(&self) -> Option<&(Tick, Vec<Shape>)> {
        self.picture.as_ref()
    }

    /// The last tick whose state was read. It trails a moving cursor.
    pub fn moment(&self) -> Option<&Arc<Moment>> {
        self.moment.as_ref()
    }

    /// Why the game cannot show the cursor's tick.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    pub fn press(&self) -> Option<Press> {
        self.press
    }

    pub fn story(&self) -> Option<&Result<Story, String>> {
        self.story.as_ref()
    }

    pub fn follow(&mut self, press: Option<Press>) {
        self.press = press;
        self.asked.story = false;
        self.story.take_if(|_| press.is_none());
    }

    /// How much of the trace can be reached at once. None when that is all of it, or there is no game.
    pub fn built(&self) -> Option<f32> {
        Some(self.built).filter(|&built| built < 1.0 && self.game.is_ok())
    }

    pub fn is_building(&self) -> bool {
        self.building
    }

    pub fn set_building(&mut self, building: bool) {
        self.building = building;
        self.ask(Question::Build(building));
    }

    /// The paths of the fields that are plotted.
    pub fn pins(&self) -> &Arc<[String]> {
        &self.pins
    }

    pub fn toggle_pin(&mut self, path: &str) {
        let mut pins = self.pins.to_vec();
        if pins.extract_if(.., |pin| pin == path).count() == 0 {
            pins.push(path.into());
        }
        self.pins = pins.into();
        self.points = Default::default();
        self.asked.points = Default::default();
    }

    /// A pinned field's value after a tick: None until it is known, and Some(None) if it has none.
    pub fn point(&self, pin: usize, tick: Tick) -> Option<Option<f64>> {
        self.points.get(&tick)?.get(pin).copied()
    }

    /// Has the pinned fields read after each of these ticks.
    pub fn plot(&mut self, ticks: &[Tick]) {
        if self.asked.points != ticks && self.worker.is_some() {
            if self.points.len() > MOST_POINTS {
                self.points.clear();
            }
            let missing = ticks.iter().rev().filter(|tick| !self.points.contains_key(tick));
            self.ask(Question::Numbers(self.pins.clone(), missing.copied().collect()));
            ticks.clone_into(&mut self.asked.points);
        }
    }

    pub(super) fn ask_to_resume(&mut self, tick: Tick) {
        self.resumed = None;
        self.ask(Question::Resume(tick));
    }

    pub(super) fn take_resumed(&mut self) -> Option<Result<(Tick, Resume), String>> {
        self.take_answers();
        self.resumed.take()
    }

    pub(super) fn is_settled(&self) -> bool {
        let SeekerRequests { picture, moment, points, open, .. } = &self.asked;
        let behind = picture.map(|asked| asked.0) != moment.map(|asked| asked.0);
        let plotted = points.iter().all(|tick| self.points.contains_key(tick));
        plotted && !(open.contains(&true) || behind || self.building && self.built().is_some())
    }

    /// Takes in the answers, and asks about the cursor's tick.
    pub(super) fn update(
        &mut self,
        trace: &Arc<Trace>,
        cursor: Option<Tick>,
        player: PlayerId,
        jobs: &Jobs,
        ctx: &egui::Context,
    ) {
        if let (Ok(game), None) = (&self.game, &self.worker) {
            let ctx = ctx.clone();
            self.worker = Some(Worker::start(game.clone(), trace.clone(), DEFAULT_BUDGET, move || {
                ctx.request_repaint()
            }));
        }
        self.take_answers();
        if let Some(press) = self.press.filter(|_| !std::mem::replace(&mut self.asked.story, true)) {
            self.asked.open[STORY] = true;
            self.ask(Question::Story(press));
            let trace = trace.clone();
            let tell = move |_: &_| Ok(follow(&trace, None, press)?);
            self.telling = self.worker.is_none().then(|| jobs.spawn("Following the press", tell));
        }
        let Some(cursor) = cursor.filter(|cursor| self.worker.is_some() && trace.ticks().contains(cursor))
        else {
            return;
        };
        let picture = Some((cursor, player, self.picture_size));
        let at_rest = self.asked.picture == picture && !self.asked.open[PICTURE];
        if self
            .asked
            .moment
            .is_none_or(|(tick, when)| tick != cursor && (at_rest || when.elapsed() > STATE_INTERVAL))
        {
            self.asked.moment = Some((cursor, Instant::now()));
            self.asked.open[MOMENT] = true;
            self.ask(Question::Moment(cursor));
        }
        if std::mem::replace(&mut self.asked.picture, picture) != picture {
            self.asked.open[PICTURE] = true;
            self.ask(Question::Picture(
                cursor,
                Box::new(viewer(Some(player), Default::default(), self.picture_size)),
            ));
        }
    }

    fn ask(&self, question: Question) {
        if let Some(worker) = &self.worker {
            worker.ask(question);
        }
    }

    fn take_answers(&mut self) {
        if let Some(told) = Job::take_result(&mut self.telling) {
            self.told(told.map_err(|error| error.to_string()).transpose());
        }
        let answers: Vec<Answer> = self.worker.iter().flat_map(Worker::answers).collect();
        for answer in answers {
            match answer {
                Answer::Picture(tick, shapes) => {
                    self.asked.open[PICTURE] &= self.asked.picture.is_some_and(|asked| asked.0 != tick);
                    self.picture = Some((tick, shapes));
                    self.failure = None;
                }
                Answer::Moment(moment) => {
                    self.asked.open[MOMENT] &= self.asked.moment.is_some_and(|asked| asked.0 != moment.tick);
                    self.moment = Some(moment.into());
                }
                Answer::Story(story) => self.told(story.map(Ok)),
                Answer::Resume(tick, resume) => self.resumed = Some(Ok((tick, resume))),
                Answer::Numbers(pins, tick, numbers) if pins == self.pins => {
                    drop(self.points.insert(tick, numbers))
                }
                Answer::Numbers(..) => {}
                Answer::Built(built) => self.built = built,
                Answer::Failed(question, failure) => self.failed(question, failure.to_string()),
            }
        }
    }

    fn told(&mut self, story: Option<Result<Story, String>>) {
        self.story = story.filter(|_| self.press.is_some());
        self.asked.open[STORY] = false;
    }

    fn failed(&mut self, question: Option<Question>, failure: String) {
        match question {
            Some(Question::Picture(..)) => {
                self.failure = Some(failure);
                self.asked.open[PICTURE] = false;
            }
            Some(Question::Moment(_)) => {
                self.moment = None;
                self.asked.open[MOMENT] = false;
            }
            Some(Question::Story(_)) => self.told(Some(Err(failure))),
            Some(Question::Resume(_)) => self.resumed = Some(Err(failure)),
            Some(Question::Numbers(_, ticks)) => {
                self.points.extend(ticks.into_iter().map(|tick| (tick, vec![None; self.pins.len()])))
            }
            Some(Question::Build(_)) | None => self.built = 1.0,
        }
    }
}

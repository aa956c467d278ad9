//! Starting the child process, reading it, and starting it again if it dies.

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::protocol::{Order, Report, Timed, send};
use super::{DesktopError, DesktopOptions, FocusedWindow, Target, Unkept};
use crate::state::ControlState;
use crate::{Captured, EventSource, lock};

/// A child that dies this many times in a row, each within [`SHORT_LIFE`], is given up on.
const DEATHS: u32 = 3;
const SHORT_LIFE: Duration = Duration::from_secs(10);

/// What a [`DesktopCapture`] has to tell, in the order that it happened.
#[derive(Clone, Debug, PartialEq)]
pub enum DesktopNews {
    /// The listener works, and nothing after this is missed. It comes again after an interruption.
    Ready,
    /// A wanted control changed in the game's window.
    Event(Captured),
    /// This window got the focus, or the game lost it. What was held was released at that instant.
    Focus(Instant, Option<FocusedWindow>),
    /// A control that is not wanted was used in the game's window. It comes once for each.
    Unkept(Unkept),
    /// The window had the focus until this instant, and no pause from before it is still to be told.
    StillRecording(Instant),
    /// The picked window has gone, as when its game restarts.
    WindowGone(Instant),
    /// The game has a window again, which is captured from now on.
    WindowBack(Instant),
    /// Capture was paused or carried on. What was held has been released.
    Paused(Instant, bool),
    /// The marker key was pressed.
    Marker(Instant),
    /// The child died and is being started again. What was held has been released.
    Interrupted(Instant),
    /// Capture is over, and nothing follows.
    Failed(DesktopError),
}

/// Captures another program's keyboard and mouse until it is dropped.
#[derive(Debug)]
pub struct DesktopCapture {
    news: Receiver<DesktopNews>,
    link: Arc<Mutex<ChildLink>>,
}

#[derive(Debug, Default)]
struct ChildLink {
    /// The child's stdin. Closing it ends the child.
    orders: Option<ChildStdin>,
    paused: bool,
    dropped: bool,
}

impl DesktopCapture {
    /// Starts `child`, a program that calls [`serve`](super::serve). The first news is
    /// [`DesktopNews::Ready`] or [`DesktopNews::Failed`], and `wake` is called on another thread for each.
    pub fn start(mut child: Command, options: DesktopOptions, wake: impl Fn() + Send + 'static) -> Self {
        child.stdin(Stdio::piped()).stdout(Stdio::piped());
        // Ctrl+C is for the parent, which has a file to finish.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut child, 0);
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut child, CREATE_NO_WINDOW);
        }
        let (sender, news) = mpsc::channel();
        let link = Arc::<Mutex<ChildLink>>::default();
        let mut keeper = Supervisor { child, options, link: link.clone(), sender, wake };
        std::thread::spawn(move || {
            let error = keeper.keep_alive();
            keeper.tell(DesktopNews::Failed(error));
        });
        Self { news, link }
    }

    /// Waits for the first news. Once it has returned without an error, nothing is missed.
    pub fn wait_until_ready(&mut self) -> Result<(), DesktopError> {
        let verdict = self.news.iter().find_map(|news| match news {
            DesktopNews::Ready => Some(Ok(())),
            DesktopNews::Failed(error) => Some(Err(error)),
            _ => None,
        });
        verdict.unwrap_or_else(|| Err(DesktopError::Listener("it has stopped".into())))
    }

    /// The news since the last call.
    pub fn drain(&mut self) -> impl Iterator<Item = DesktopNews> + '_ {
        self.news.try_iter()
    }

    /// Does what the pause key does. [`DesktopNews::Paused`] follows.
    pub fn set_paused(&self, paused: bool) {
        let mut link = lock(&self.link);
        link.paused = paused;
        if let Some(orders) = &mut link.orders {
            // If the child is dead, the next one is given this order when it starts.
            send(orders, &Order::Pause(paused)).ok();
        }
    }
}

impl Drop for DesktopCapture {
    fn drop(&mut self) {
        *lock(&self.link) = ChildLink { dropped: true, ..ChildLink::default() };
    }
}

struct Supervisor<W> {
    child: Command,
    options: DesktopOptions,
    link: Arc<Mutex<ChildLink>>,
    sender: Sender<DesktopNews>,
    wake: W,
}

impl<W: Fn()> Supervisor<W> {
    fn keep_alive(&mut self) -> DesktopError {
        let mut deaths = 0;
        loop {
            let started = Instant::now();
            let mut child = match self.spawn() {
                Ok(child) => child,
                Err(error) => return DesktopError::Listener(format!("its process did not start: {error}")),
            };
            let failure = self.read(&mut child);
            child.kill().ok();
            let status = child.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
            deaths = if started.elapsed() < SHORT_LIFE { deaths + 1 } else { 1 };
            if let Some(error) = failure {
                return error;
            }
            if deaths == DEATHS || lock(&self.link).dropped {
                return DesktopError::Listener(format!("its process keeps dying ({status})"));
            }
            self.tell(DesktopNews::Interrupted(Instant::now()));
        }
    }

    fn spawn(&mut self) -> std::io::Result<Child> {
        let mut child = self.child.spawn()?;
        let mut link = lock(&self.link);
        let start = Order::Start { options: self.options.clone(), paused: link.paused };
        link.orders = child.stdin.take().filter(|_| !link.dropped);
        if let Some(orders) = &mut link.orders {
            // If the child is dead already, reading it finds that out.
            send(orders, &start).ok();
        }
        Ok(child)
    }

    /// Passes on the child's reports until it ends, and gives the reason if it gave one.
    fn read(&mut self, child: &mut Child) -> Option<DesktopError> {
        let mut state = ControlState::default();
        let mut failure = None;
        let mut clock = ChildClock::default();
        let event =
            |control, value, at| Captured { at, source: EventSource::of_desk(control), control, value };
        for line in BufReader::new(child.stdout.take()?).lines().map_while(Result::ok) {
            // rdev prints its complaints to the same pipe.
            let Ok((age, report)) = serde_json::from_str::<Timed>(&line) else { continue };
            let at = clock.instant_of(Duration::from_micros(age.0));
            let news = match report {
                Report::Ready => DesktopNews::Ready,
                Report::Event(control, value) => {
                    state.change(control, value);
                    DesktopNews::Event(event(control, value, at))
                }
                Report::Focus(window) => DesktopNews::Focus(at, window),
                Report::Unkept(unkept) => DesktopNews::Unkept(unkept),
                Report::StillRecording => DesktopNews::StillRecording(at),
                Report::WindowGone => DesktopNews::WindowGone(at),
                Report::WindowBack(window) => {
                    // A child that is started again must look for this window, and not the first.
                    self.options.target = Target::Window(window);
                    DesktopNews::WindowBack(at)
                }
                Report::Paused(paused) => {
                    lock(&self.link).paused = paused;
                    DesktopNews::Paused(at, paused)
                }
                Report::Marker => DesktopNews::Marker(at),
                Report::Failed(error) => {
                    failure = Some(error);
                    break;
                }
            };
            self.tell(news);
        }
        let ended = Instant::now();
        for control in state.held() {
            self.tell(DesktopNews::Event(event(control, 0.0, ended)));
        }
        self.tell(DesktopNews::Focus(ended, None));
        failure
    }

    fn tell(&self, news: DesktopNews) {
        if self.sender.send(news).is_ok() {
            (self.wake)();
        }
    }
}

/// An `Instant` cannot cross a pipe, so the child sends the time since it started. When that was is
/// worked out from the report that has arrived quickest so far.
#[derive(Default)]
struct ChildClock {
    born: Option<Instant>,
    latest: Option<Instant>,
}

impl ChildClock {
    fn instant_of(&mut self, age: Duration) -> Instant {
        let now = Instant::now();
        let born_by = now.checked_sub(age).unwrap_or(now);
        let at = *self.born.insert(self.born.map_or(born_by, |born| born.min(born_by))) + age;
        *self.latest.insert(self.latest.map_or(at, |latest| latest.max(at)))
    }
}

//! A running child, with a thread on each of its pipes so that no full pipe can stop either side.

use std::io::{self, Write};
use std::process::{Child, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use netinput_formats::limits;
use tempfile::TempDir;

use super::group::Group;
use super::output::{self, Heard, Tail};
use super::printed_errors::PrintedErrors;
use super::{Launch, Timeout};

/// How often a silent child is checked on. Its own children can keep its pipes open after it ends.
const POLL: Duration = Duration::from_millis(100);
/// How long a child has to end by itself, and its last words have to arrive.
const GRACE: Duration = Duration::from_millis(500);

pub(super) struct Pipes {
    child: Child,
    /// None once the child has been stopped, as is `stdin`.
    group: Option<Group>,
    stdin: Option<Sender<Vec<u8>>>,
    stdout: Receiver<Heard>,
    /// Never sent to: it disconnects when stderr has been read to its end.
    stderr_open: Receiver<()>,
    stray: Tail,
    log: Tail,
    pub errors: PrintedErrors,
    /// A working directory that goes when the child has.
    _empty_folder: Option<TempDir>,
}

/// Why no reply came.
pub(super) enum Silence {
    TimedOut(Timeout),
    Ended(Option<ExitStatus>),
    EndlessLine,
}

impl std::fmt::Display for Silence {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::TimedOut(timeout) => write!(f, "gave no answer for {} s", timeout.seconds()),
            Self::Ended(Some(status)) => write!(f, "ended ({status})"),
            Self::Ended(None) => f.write_str("closed its stdout"),
            Self::EndlessLine => write!(f, "printed a line of over {} MiB", limits::LINE_BYTES >> 20),
        }
    }
}

impl Pipes {
    pub fn open(launch: &Launch) -> io::Result<Self> {
        let (mut command, empty_folder) = launch.command()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (group, mut child) = Group::spawn(&mut command)?;
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::Error::other("it has no pipes"));
        };
        let errors = PrintedErrors::default();
        let stray = Tail::new(launch.show_output, errors.clone());
        let log = Tail::new(launch.show_output, errors.clone());
        let (requests, to_write) = mpsc::channel::<Vec<u8>>();
        let (heard, replies) = mpsc::sync_channel(1024);
        let (reading, stderr_open) = mpsc::channel();
        let named = |name: &str| thread::Builder::new().name(name.into());
        named("game stdin").spawn(move || to_write.iter().try_for_each(|bytes| stdin.write_all(&bytes)))?;
        let tail = stray.clone();
        named("game stdout")
            .spawn(move || output::read_replies(stdout, &tail, |part| heard.send(part).is_ok()))?;
        let tail = log.clone();
        named("game stderr").spawn(move || {
            output::read_log(stderr, &tail);
            drop(reading);
        })?;
        Ok(Self {
            child,
            group: Some(group),
            stdin: Some(requests),
            stdout: replies,
            stderr_open,
            stray,
            log,
            errors,
            _empty_folder: empty_folder,
        })
    }

    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    /// Never waits. A child that has gone shows in [`Pipes::receive`].
    pub fn send(&self, bytes: Vec<u8>) {
        if let Some(stdin) = &self.stdin {
            let _ = stdin.send(bytes);
        }
    }

    /// Ends the child's stdin, after all that has been sent.
    pub fn close_stdin(&mut self) {
        self.stdin = None;
    }

    /// The next replies, a line each.
    pub fn receive(&mut self, timeout: Timeout) -> Result<String, Silence> {
        let since = Instant::now();
        let mut ended = None;
        loop {
            let left = timeout.0.saturating_sub(since.elapsed());
            match self.stdout.recv_timeout(if ended.is_some() { GRACE } else { left.min(POLL) }) {
                Ok(Heard::Replies(replies)) => return Ok(replies),
                Ok(Heard::EndlessLine) => return Err(Silence::EndlessLine),
                Err(RecvTimeoutError::Disconnected) => return Err(Silence::Ended(self.await_exit())),
                _ if ended.is_some() => return Err(Silence::Ended(ended)),
                _ if left.is_zero() => return Err(Silence::TimedOut(timeout)),
                _ => ended = self.child.try_wait().ok().flatten(),
            }
        }
    }

    /// Stops the child, and gives the last that it printed as the end of a message.
    pub fn last_words(&mut self) -> String {
        self.kill();
        let _ = self.stderr_open.recv_timeout(GRACE);
        self.stray.section("Its last lines on stdout that were no replies")
            + &self.log.section("Its last lines on stderr")
    }

    fn await_exit(&mut self) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if start.elapsed() < GRACE => {
                    thread::sleep(start.elapsed() / 4 + Duration::from_micros(50))
                }
                status => return status.ok().flatten(),
            }
        }
    }

    fn kill(&mut self) {
        self.stdin = None;
        self.group = None;
        // The child is killed by itself too, in case it left its group.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The end of its stdin asks a child to finish, so that it can flush its own logs.
impl Drop for Pipes {
    fn drop(&mut self) {
        self.stdin = None;
        self.await_exit();
        self.kill();
        // A verdict may be about to quote what it printed last.
        let _ = self.stderr_open.recv_timeout(GRACE);
    }
}

//! Requests to one process and its replies, in order and many at a time.

use std::collections::VecDeque;
use std::fmt::Display;

use netinput_formats::Tick;
use netinput_formats::log::ValueReader;
use netinput_formats::text::printable;

use super::dialect::Spelt;
use super::exact::{Exact, write_line};
use super::hello::Hello;
use super::messages::{Op, Request};
use super::output::excerpt;
use super::pipes::{Pipes, Silence};
use super::printed_errors::PrintedErrors;
use super::reply::Reply;
use super::{Launch, Timeout, VERSION};
use crate::game::GameError;

/// Bytes of requests that are written together. The child works on them while more are made.
const BATCH_BYTES: usize = 16 << 10;

/// A request that has not been answered.
#[derive(Clone, Copy)]
pub(super) struct Asked {
    pub op: Op,
    /// The tick that it runs, or else the last that ran.
    pub tick: Option<Tick>,
    /// What a step also asks for: a checksum or a state.
    pub then: Option<Op>,
}

impl Display for Asked {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let op = format!("{:?}", self.op).to_lowercase();
        match (self.op, self.tick) {
            (Op::Hello, _) => f.write_str("before its hello"),
            (Op::Unknown, _) => f.write_str("on this request"),
            (Op::Step, Some(tick)) => write!(f, "on tick {tick}"),
            (_, Some(tick)) => write!(f, "on `{op}` after tick {tick}"),
            (_, None) => write!(f, "on `{op}`"),
        }
    }
}

pub(super) struct Link {
    pub hello: Hello,
    pipes: Pipes,
    name: String,
    timeout: Timeout,
    unsent: Vec<u8>,
    asked: VecDeque<Asked>,
    /// The id of the oldest request that has not been answered.
    due: u64,
    last_tick: Option<Tick>,
    replies: String,
    /// How much of `replies` has been taken.
    taken: usize,
    values: ValueReader,
    failure: Option<GameError>,
}

impl Link {
    /// Starts a process and waits for its hello.
    pub fn open(launch: &Launch) -> Result<Self, GameError> {
        Self::greet(launch, None)
    }

    /// Whether the game's parser takes a bare `NaN`. It asks a process that is started for that alone.
    pub fn takes_nan(launch: &Launch) -> bool {
        Self::greet(launch, Some(Exact(f64::NAN.into()))).is_ok()
    }

    fn greet(launch: &Launch, nan: Option<Exact>) -> Result<Self, GameError> {
        let pipes = Pipes::open(launch)
            .map_err(|cause| GameError::Failed(format!("cannot start `{launch}`: {cause}")))?;
        let mut link = Self {
            hello: Hello::default(),
            pipes,
            name: launch.to_string(),
            timeout: launch.start_timeout,
            unsent: Vec::new(),
            asked: VecDeque::new(),
            due: 0,
            last_tick: None,
            replies: String::new(),
            taken: 0,
            values: ValueReader::default(),
            failure: None,
        };
        link.queue(Request { version: Some(VERSION), nan, ..Request::new(Op::Hello) })?;
        let (asked, reply) = link.next_reply()?;
        let hello = reply.hello.ok_or_else(|| link.bad_reply(asked, "it has no `hello`"))?;
        link.hello = Hello::read(*hello).map_err(|fault| link.bad_hello(fault))?;
        link.timeout = launch.timeout;
        Ok(link)
    }

    /// The errors that the process prints from its start on, or if it has run a match, from now on.
    pub fn printed_errors(&self) -> PrintedErrors {
        let has_run_a_match = self.due > 1;
        if has_run_a_match {
            self.pipes.errors.take();
        }
        self.pipes.errors.clone()
    }

    /// How many requests have not been answered.
    pub fn unanswered(&self) -> usize {
        self.asked.len()
    }

    pub fn process_id(&self) -> u32 {
        self.pipes.process_id()
    }

    /// Waits for every later reply, however long it takes.
    pub fn lift_timeout(&mut self) {
        self.timeout = Timeout(std::time::Duration::MAX);
    }

    /// Fails if the process has failed before.
    pub fn check(&self) -> Result<(), GameError> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Adds a request, without waiting.
    pub fn queue(&mut self, mut request: Request<Spelt<'_>>) -> Result<(), GameError> {
        self.check()?;
        if self.unsent.len() >= BATCH_BYTES {
            self.send();
        }
        request.id = self.next_id();
        write_line(&request, &mut self.unsent).map_err(|error| self.fail(error))?;
        match request.op {
            Op::Start => self.last_tick = None,
            Op::Step => self.last_tick = request.tick,
            _ => {}
        }
        self.asked.push_back(Asked { op: request.op, tick: self.last_tick, then: None });
        Ok(())
    }

    /// The id that the next request must have.
    pub fn next_id(&self) -> u64 {
        self.due + self.asked.len() as u64
    }

    /// Writes any bytes at once. They complete this many `requests`, of an `op` that no game knows.
    pub fn send_raw(&mut self, bytes: &[u8], requests: usize) {
        self.unsent.extend(bytes);
        self.asked.extend(std::iter::repeat_n(Asked { op: Op::Unknown, tick: None, then: None }, requests));
        self.send();
    }

    /// Closes the game's stdin, and says whether it then ends within its time-out.
    pub fn ends_with_stdin(&mut self) -> bool {
        self.pipes.close_stdin();
        matches!(self.pipes.receive(self.timeout), Err(Silence::Ended(_)))
    }

    /// Asks for a checksum or a state: as the answer to the last step, if that has not gone yet.
    pub fn queue_after_step(&mut self, op: Op) -> Result<(), GameError> {
        match self.asked.back_mut() {
            Some(Asked { op: Op::Step, then: then @ None, .. }) if !self.unsent.is_empty() => {
                *then = Some(op);
                self.unsent.truncate(self.unsent.len() - "}\n".len());
                let name = if op == Op::State { "state" } else { "checksum" };
                [",\"then\":\"", name, "\"}\n"].iter().for_each(|part| self.unsent.extend(part.as_bytes()));
                Ok(())
            }
            _ => self.queue(Request::new(op)),
        }
    }

    /// Waits for the reply to the oldest request that has none. There must be such a request.
    pub fn next_reply(&mut self) -> Result<(Asked, Reply), GameError> {
        self.check()?;
        self.send();
        let asked = self.asked[0];
        let mut repeated = false;
        loop {
            if self.taken == self.replies.len() {
                let replies = self.pipes.receive(self.timeout);
                self.replies = replies.map_err(|silence| self.silent(asked, &silence))?;
                self.taken = 0;
            }
            let rest = &self.replies[self.taken..];
            let line = rest.split_once('\n').map_or(rest, |(line, _)| line);
            self.taken += line.len() + 1;
            let fault = match Reply::read(line, &mut self.values) {
                // A game that logs its replies says each twice.
                Ok(reply) if self.due.checked_sub(1) == Some(reply.netinput) && !repeated => {
                    repeated = true;
                    continue;
                }
                Ok(reply) if reply.netinput != self.due => {
                    format!("the reply to request {} is due", self.due)
                }
                Ok(Reply { error: Some(error), .. }) => {
                    let lines: Vec<_> = error.lines().take(40).map(excerpt).collect();
                    return Err(self.fail(format_args!("failed {asked}: {}", lines.join("\n  "))));
                }
                Ok(reply) => {
                    self.due += 1;
                    self.asked.pop_front();
                    return Ok((asked, reply));
                }
                Err(error) => error.to_string(),
            };
            let fault = format!("{fault}, in {}", excerpt(line));
            return Err(self.bad_reply(asked, fault));
        }
    }

    /// Stops the process for a reply that makes no sense.
    pub fn bad_reply(&mut self, asked: Asked, fault: impl Display) -> GameError {
        self.fail(format_args!("gave a bad reply {asked}: {}", printable(&fault.to_string())))
    }

    pub fn bad_hello(&mut self, fault: impl Display) -> GameError {
        self.fail(format_args!("gave a bad hello: {}", printable(&fault.to_string())))
    }

    /// Stops the process. Every later call gives the same error.
    pub fn fail(&mut self, what: impl Display) -> GameError {
        let error = GameError::Failed(format!("the game `{}` {what}{}", self.name, self.pipes.last_words()));
        self.failure.insert(error).clone()
    }

    fn silent(&mut self, asked: Asked, silence: &Silence) -> GameError {
        let latest = self.asked.iter().filter_map(|asked| asked.tick).max();
        let ending = match (silence, latest) {
            (Silence::TimedOut(_), _) if asked.op == Op::Hello => {
                ": does it speak the protocol and flush its stdout? If it is slow to start, raise --start-timeout".into()
            }
            // A Rust game's server sends what it holds back on a timer, even while its tick hangs.
            (Silence::TimedOut(_), Some(latest))
                if self.hello.buffers && !self.hello.is_native() && Some(latest) > asked.tick =>
            {
                format!(", or on a later one up to {latest}: if it is only slow, raise --timeout")
            }
            (Silence::TimedOut(_), _) => ": if it is only slow, raise --timeout".into(),
            (_, Some(latest)) if self.hello.buffers && Some(latest) > asked.tick => {
                format!(", or on a later one up to {latest}")
            }
            _ => String::new(),
        };
        self.fail(format_args!("{silence} {asked}{ending}"))
    }

    fn send(&mut self) {
        if !self.unsent.is_empty() {
            let next = Vec::with_capacity(self.unsent.len().min(2 * BATCH_BYTES) + 256);
            self.pipes.send(std::mem::replace(&mut self.unsent, next));
        }
    }
}

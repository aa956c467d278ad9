//! Requests that need no waiting for, the checksums and states that they owe, and requests that do.

use std::collections::VecDeque;
use std::sync::Arc;

use netinput_formats::log::state_checksum;
use netinput_formats::{Checksum, Value};

use super::dialect::{Dialect, Spelt};
use super::hello::Ability;
use super::idle::IdleProcesses;
use super::link::Link;
use super::messages::{Op, Request};
use super::reply::Reply;
use crate::game::GameError;

/// How far requests may run ahead of replies. It bounds memory on both sides.
const AHEAD: usize = 8192;

pub(super) struct Queue {
    /// None only while it is dropped.
    link: Option<Link>,
    home: Option<IdleProcesses>,
    dialect: Arc<Dialect>,
    checksums: Vec<Checksum>,
    states: Vec<Value>,
    /// For each state that is owed, whether it is wanted itself, and not for its hash.
    keeps_state: VecDeque<bool>,
}

impl Queue {
    pub fn new(link: Link, home: Option<IdleProcesses>, dialect: Arc<Dialect>) -> Self {
        Self {
            link: Some(link),
            home,
            dialect,
            checksums: Vec::new(),
            states: Vec::new(),
            keeps_state: VecDeque::new(),
        }
    }

    pub fn can(&self, ability: Ability) -> bool {
        self.link.as_ref().is_some_and(|link| link.hello.can(ability))
    }

    pub fn process_id(&self) -> u32 {
        self.link.as_ref().map_or(0, Link::process_id)
    }

    pub fn lift_timeout(&mut self) {
        self.link().lift_timeout();
    }

    /// Queues a request whose reply says nothing.
    pub fn tell(&mut self, request: Request<Spelt<'_>>) -> Result<(), GameError> {
        if self.link().unanswered() >= AHEAD {
            self.settle(AHEAD / 2)?;
        }
        self.link().queue(request)
    }

    /// Queues a request for a checksum, or for a state to work one out from.
    pub fn request_checksum(&mut self, from: Op) -> Result<(), GameError> {
        self.keeps_state.extend((from == Op::State).then_some(false));
        self.link().queue_after_step(from)
    }

    /// Queues a request for a state.
    pub fn request_state(&mut self) -> Result<(), GameError> {
        self.keeps_state.push_back(true);
        self.link().queue_after_step(Op::State)
    }

    pub fn take_states(&mut self, out: &mut Vec<Value>) {
        out.append(&mut self.states);
    }

    pub fn take_checksums(&mut self, out: &mut Vec<Checksum>) {
        out.append(&mut self.checksums);
    }

    /// Waits until only `left` queued requests have no reply.
    pub fn settle(&mut self, left: usize) -> Result<(), GameError> {
        self.link().check()?;
        while self.link().unanswered() > left {
            let (asked, reply) = self.link().next_reply()?;
            let op = asked.then.unwrap_or(asked.op);
            if reply.unsupported {
                return Err(self.link().fail(format_args!("cannot {}, {asked}", op.ability())));
            }
            self.keep_answer(op, reply).map_err(|fault| self.link().bad_reply(asked, fault))?;
        }
        Ok(())
    }

    /// Keeps the checksum or the state that a queued request was for, if it was for either.
    fn keep_answer(&mut self, op: Op, reply: Reply) -> Result<(), String> {
        match op {
            Op::Checksum => self.checksums.push(reply.checksum.ok_or("it has no `checksum`")?),
            Op::State => {
                let state = self.dialect.read(reply.state.ok_or("it has no `state`")?)?;
                match self.keeps_state.pop_front() {
                    Some(true) => self.states.push(state),
                    _ => self.checksums.push(state_checksum(&state)),
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Runs the queue and one more request, and reads its reply.
    pub fn ask<T>(
        &mut self,
        request: Request<Spelt<'_>>,
        read: impl FnOnce(Reply) -> Result<T, String>,
    ) -> Result<T, GameError> {
        self.link().queue(request)?;
        self.settle(1)?;
        match self.link().next_reply()? {
            (asked, Reply { unsupported: true, .. }) => Err(GameError::Unsupported(asked.op.ability())),
            (asked, reply) => read(reply).map_err(|fault| self.link().bad_reply(asked, fault)),
        }
    }

    /// Runs the queue and a batch of requests, and reads their replies.
    pub fn ask_all<'a, T>(
        &mut self,
        requests: impl ExactSizeIterator<Item = Request<Spelt<'a>>>,
        read: impl Fn(Reply) -> Result<T, String>,
    ) -> Result<Vec<T>, GameError> {
        let count = requests.len();
        requests.into_iter().try_for_each(|request| self.link().queue(request))?;
        self.settle(count)?;
        let link = self.link();
        let answer = |_| {
            let (asked, reply) = link.next_reply()?;
            read(reply).map_err(|fault| link.bad_reply(asked, fault))
        };
        (0..count).map(answer).collect()
    }

    fn link(&mut self) -> &mut Link {
        self.link.as_mut().expect("the link is only taken by `drop`")
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if let Some(home) = self.home.take()
            && self.settle(0).is_ok()
            && let Some(link) = self.link.take()
        {
            home.lock().push(link);
        }
    }
}

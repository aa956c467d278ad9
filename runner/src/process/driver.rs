//! A [`Game`] whose calls are requests to a process.

use std::collections::HashMap;
use std::sync::Arc;

use netinput_formats::game::{Interface, Probe, Shape, Suspect, Viewer};
use netinput_formats::input::{Command, Frame, Inputs, Word};
use netinput_formats::trace::Header;
use netinput_formats::{Checksum, PlayerSet, SlotSet, Value};

use super::behind_shell::process_behind_shell;
use super::dialect::{Dialect, Spelt};
use super::hello::Ability;
use super::idle::IdleProcesses;
use super::link::Link;
use super::messages::{Op, PresenceText, Request};
use super::queue::Queue;
use super::reply::{ProbeText, Reply};
use super::who::BySlot;
use crate::game::{
    BatchSanitizer, Debuggable, Game, GameError, Playable, ProbeRequest, Probed, Sampled, SaveId,
    if_supported,
};

/// Words of sanitized inputs that are remembered.
const REMEMBERED_WORDS: usize = 1 << 18;
/// A game need have no room for more players than these until a match has them.
const USUAL_PLAYERS: PlayerSet = PlayerSet::first(16);

pub(super) struct Driver {
    queue: Queue,
    interface: Interface,
    dialect: Arc<Dialect>,
    /// Which request gives a checksum: `checksum`, or `state` where states are hashed.
    checksum_from: Op,
    /// The inputs and players that the process was last sent.
    held: Inputs,
    players: Option<PlayerSet>,
    /// The slots that it has ever been sent, and those that it may have rolled back since.
    known: SlotSet,
    unsure: SlotSet,
    has_saved: bool,
    sanitized: HashMap<Vec<Word>, Vec<Word>>,
    probes: ProbeRequest,
    /// Whether the next step is to stop a debugger.
    breaks: bool,
}

impl Driver {
    /// `home` takes the process back afterwards, for another match.
    pub fn new(
        link: Link,
        home: Option<IdleProcesses>,
        interface: Interface,
        dialect: Arc<Dialect>,
        hashed_states: bool,
    ) -> Self {
        Self {
            queue: Queue::new(link, home, dialect.clone()),
            held: Inputs::filled(&interface.input.defaults()),
            interface,
            dialect,
            checksum_from: if hashed_states { Op::State } else { Op::Checksum },
            players: None,
            known: SlotSet::EMPTY,
            unsure: SlotSet::EMPTY,
            has_saved: false,
            sanitized: HashMap::new(),
            probes: ProbeRequest::default(),
            breaks: false,
        }
    }

    fn need(&self, ability: Ability, op: Op) -> Result<(), GameError> {
        if self.queue.can(ability) { Ok(()) } else { Err(GameError::Unsupported(op.ability())) }
    }

    fn ask_state(&mut self, op: Op) -> Result<Value, GameError> {
        self.queue.ask(Request::new(op), |reply| self.dialect.read(reply.state.ok_or("it has no `state`")?))
    }

    fn read_input(dialect: &Dialect, interface: &Interface, reply: &Reply) -> Result<Vec<Word>, String> {
        dialect.read_input(reply.input.as_ref().ok_or("it has no `input`")?, &interface.input)
    }
}

fn read_probes(dialect: &Dialect, probes: Vec<ProbeText>) -> Result<Vec<Probe>, String> {
    probes
        .into_iter()
        .map(|ProbeText { site, value }| Ok(Probe { site, value: dialect.read(value)? }))
        .collect()
}

fn about_save(op: Op, id: SaveId) -> Request<Spelt<'static>> {
    Request { save: Some(id.0), ..Request::new(op) }
}

impl Game for Driver {
    fn interface(&self) -> &Interface {
        &self.interface
    }

    fn start(&mut self, header: &Header) -> Result<(), GameError> {
        let start = &header.start;
        let mut request = Request {
            tick_rate: Some(header.tick_rate),
            tick: Some(start.first_tick),
            local_player: header.local_player.map(|player| self.dialect.who(player)),
            ..Request::new(Op::Start)
        };
        if let Dialect::Native = *self.dialect {
            request.state_rules = header.game.state_rules;
        }
        request.setup = Some(self.dialect.spell(&start.setup).map_err(GameError::Failed)?);
        let last_inputs = start.resume.iter().flat_map(|resume| &resume.inputs);
        let last_inputs: Vec<_> =
            last_inputs.map(|(slot, last)| (*slot, self.interface.input.from_value(last))).collect();
        if let Some(resume) = &start.resume {
            self.need(Ability::Resume, Op::Export)?;
            request.resume = Some(self.dialect.spell(&resume.game).map_err(GameError::Failed)?);
            request.players = Some(self.dialect.players(resume.players));
            request.inputs = BySlot(
                last_inputs
                    .iter()
                    .map(|(slot, last)| (self.dialect.key(*slot), self.dialect.spell_input(last)))
                    .collect(),
            );
        }
        self.held = Inputs::filled(&self.interface.input.defaults());
        self.known = last_inputs.iter().map(|(slot, _)| *slot).collect();
        self.unsure = self.known;
        self.players = None;
        self.queue.ask(request, |_| Ok(()))?;
        self.queue.take_checksums(&mut Vec::new());
        self.queue.take_states(&mut Vec::new());
        Ok(())
    }

    fn step(&mut self, frame: &Frame<'_>) -> Result<(), GameError> {
        let mut request = Request {
            tick: Some(frame.tick),
            guessed: self.dialect.players(frame.guessed),
            breaks: std::mem::take(&mut self.breaks),
            ..Request::new(Op::Step)
        };
        let owed = std::mem::take(&mut self.unsure) | (SlotSet::from(frame.players) - self.known);
        let in_use = frame.inputs.stored() | USUAL_PLAYERS.into();
        if self.players.replace(frame.players) != Some(frame.players) {
            request.players = Some(self.dialect.players(frame.players));
        }
        // A game that sanitizes holds the result, and not the input that a change is to.
        let takes_changes = self.queue.can(Ability::Changes)
            && !self.queue.can(Ability::Sanitize)
            && request.players.is_none();
        let patchable = if takes_changes { SlotSet::from(frame.players) - owed } else { SlotSet::EMPTY };
        let mut sent = SlotSet::EMPTY;
        for slot in (frame.stale & in_use | owed).iter() {
            let input = &frame.inputs[slot];
            let before = if owed.contains(slot) { &[] } else { &self.held[slot] };
            if !owed.contains(slot) && before == input {
                continue;
            }
            let key = self.dialect.key(slot);
            match patchable.contains(slot).then(|| self.dialect.spell_members(input, before)).flatten() {
                Some(members) => request.changes.0.push((key, members)),
                None => request.inputs.0.push((key, self.dialect.spell_change(input, before))),
            }
            sent.set(slot, true);
        }
        let presence = frame.presence.iter();
        request.presence = presence
            .map(|change| PresenceText { player: self.dialect.who(change.player), joined: change.joined })
            .collect();
        request.commands = self.dialect.spell_commands(frame.commands).map_err(GameError::Failed)?;
        if self.probes.is_open() {
            request.probes = true;
            self.probes.close(self.queue.ask(request, |reply| read_probes(&self.dialect, reply.probes))?);
        } else {
            self.queue.tell(request)?;
        }
        self.held.copy_slots(frame.inputs, sent);
        self.known |= sent;
        Ok(())
    }

    fn save(&mut self, id: SaveId) -> Result<(), GameError> {
        self.need(Ability::Save, Op::Save)?;
        if self.has_saved {
            return self.queue.tell(about_save(Op::Save, id));
        }
        // The first save is waited for, so that a game which cannot save says so at once.
        self.queue.ask(about_save(Op::Save, id), |_| Ok(()))?;
        self.has_saved = true;
        Ok(())
    }

    fn load(&mut self, id: SaveId) -> Result<(), GameError> {
        self.unsure = self.known;
        self.players = None;
        self.queue.tell(about_save(Op::Load, id))
    }

    fn forget(&mut self, id: SaveId) {
        if self.has_saved {
            // The link keeps a failure for the next call.
            let _ = self.queue.tell(about_save(Op::Forget, id));
        }
    }

    fn checksum(&mut self, _: &mut Vec<Checksum>) -> Result<(), GameError> {
        match self.checksum_from {
            Op::State if !self.queue.can(Ability::State) => Err(GameError::Unsupported(
                "show its state, from which this match's checksums are worked out",
            )),
            Op::Checksum if !self.queue.can(Ability::Checksum) => {
                Err(GameError::Unsupported("give a checksum, as the game that made this trace did"))
            }
            op => self.queue.request_checksum(op),
        }
    }

    fn flush(&mut self, out: &mut Vec<Checksum>) -> Result<(), GameError> {
        self.queue.settle(0)?;
        self.queue.take_checksums(out);
        Ok(())
    }

    fn state(&mut self) -> Result<Value, GameError> {
        self.need(Ability::State, Op::State)?;
        self.ask_state(Op::State)
    }

    fn hashes_whole_state(&mut self) -> Result<bool, GameError> {
        let Dialect::Native = *self.dialect else { return Ok(false) };
        Ok(if_supported(self.queue.ask(Request::new(Op::WholeHash), |_| Ok(())))?.is_some())
    }

    fn request_state(&mut self, _: &mut Vec<Value>) -> Result<(), GameError> {
        self.need(Ability::State, Op::State)?;
        self.queue.request_state()
    }

    fn flush_states(&mut self, out: &mut Vec<Value>) -> Result<(), GameError> {
        self.queue.settle(0)?;
        self.queue.take_states(out);
        Ok(())
    }

    fn export(&mut self) -> Result<Value, GameError> {
        self.need(Ability::Resume, Op::Export)?;
        self.ask_state(Op::Export)
    }

    fn suspects(&mut self) -> Result<Vec<Suspect>, GameError> {
        match *self.dialect {
            Dialect::Native => self.queue.ask(Request::new(Op::Suspects), |reply| Ok(reply.suspects)),
            _ => Err(GameError::Unsupported(Op::Suspects.ability())),
        }
    }

    fn vary(&mut self, variation: &str) -> Result<(), GameError> {
        self.queue.tell(Request { variation: variation.into(), ..Request::new(Op::Vary) })
    }

    fn debuggable(&mut self) -> Option<&mut dyn Debuggable> {
        Some(self)
    }

    fn probed(&mut self) -> Option<&mut dyn Probed> {
        self.queue.can(Ability::Probes).then_some(&mut self.probes)
    }

    fn batch_sanitizer(&mut self) -> Option<&mut dyn BatchSanitizer> {
        self.queue.can(Ability::Sanitize).then_some(self)
    }

    fn sanitize(&mut self, input: &mut [Word]) -> Result<(), GameError> {
        if self.queue.can(Ability::Sanitize) {
            if !self.sanitized.contains_key(input) {
                self.expect_to_sanitize(vec![input.to_vec()])?;
            }
            input.copy_from_slice(&self.sanitized[&*input]);
        }
        Ok(())
    }
}

impl Playable for Driver {
    fn sample(
        &mut self,
        sampled: &Sampled<'_>,
        input: &mut [Word],
        commands: &mut Vec<Command>,
    ) -> Result<(), GameError> {
        self.need(Ability::Sample, Op::Sample)?;
        let &Sampled { tick, player, devices } = sampled;
        let request = Request {
            tick: Some(tick),
            player: Some(self.dialect.who(player)),
            devices: Some(devices.into()),
            ..Request::new(Op::Sample)
        };
        self.queue.ask(request, |reply| {
            input.copy_from_slice(&Self::read_input(&self.dialect, &self.interface, &reply)?);
            commands.extend(self.dialect.read_commands(tick, Some(player), reply.commands)?);
            Ok(())
        })
    }

    fn set_setting(&mut self, path: &str, value: &Value) -> Result<(), GameError> {
        let setting = (path.into(), self.dialect.spell(value).map_err(GameError::Failed)?);
        self.queue.ask(Request { setting: Some(setting), ..Request::new(Op::Setting) }, |_| Ok(()))
    }

    fn draw(&mut self, viewer: &Viewer, shapes: &mut Vec<Shape>) -> Result<(), GameError> {
        if self.queue.can(Ability::Draw) {
            let request = Request {
                player: viewer.player.map(|player| self.dialect.who(player)),
                devices: Some((&viewer.devices).into()),
                probes: self.probes.is_open(),
                ..Request::new(Op::Draw)
            };
            self.queue.ask(request, |reply| {
                shapes.extend(reply.shapes);
                read_probes(&self.dialect, reply.probes).map(|probes| self.probes.add(probes))
            })?;
        }
        Ok(())
    }
}

impl Debuggable for Driver {
    fn process_id(&self) -> u32 {
        process_behind_shell(self.queue.process_id())
    }

    fn break_before_next_step(&mut self) {
        self.breaks = true;
        self.queue.lift_timeout();
    }
}

impl BatchSanitizer for Driver {
    fn expect_to_sanitize(&mut self, mut inputs: Vec<Vec<Word>>) -> Result<(), GameError> {
        let Self { queue, dialect, interface, sanitized, .. } = self;
        if sanitized.len() * interface.input.fields().len() > REMEMBERED_WORDS {
            sanitized.clear();
        }
        let mut new = std::collections::HashSet::new();
        inputs.retain(|input| !sanitized.contains_key(input) && new.insert(input.clone()));
        let requests = inputs
            .iter()
            .map(|input| Request { input: Some(dialect.spell_input(input)), ..Request::new(Op::Sanitize) });
        let answers = queue.ask_all(requests, |reply| Self::read_input(dialect, interface, &reply))?;
        sanitized.extend(inputs.into_iter().zip(answers));
        Ok(())
    }
}

//! A match in progress: a game, and the input that each slot is holding.

use netinput_formats::game::{Interface, SystemRun};
use netinput_formats::input::{Command, Frame, Inputs, Presence, Word};
use netinput_formats::trace::{Header, Resume};
use netinput_formats::{Checksum, PlayerId, PlayerSet, Slot, SlotSet, Tick};

use crate::game::{Game, GameError, SaveId};
use crate::pipeline::{self, Stage};

/// What a tick is given besides its inputs.
#[derive(Clone, Copy, Debug, Default)]
pub struct TickEvents<'a> {
    /// Joins and leaves, in order.
    pub presence: &'a [Presence],
    /// Commands as they were sent, in order.
    pub commands: &'a [Command],
    /// The players whose input is a guess.
    pub guessed: PlayerSet,
}

/// The one path into a game, which live play, replays, scripts and simulated peers all take.
///
/// Each slot keeps its input until it is set again, so a late input is guessed by not setting it.
pub struct Match {
    game: Box<dyn Game>,
    host: Option<PlayerId>,
    /// How far inputs go through the pipeline before the game is given them.
    stage: Stage,
    now: Slots,
    saves: Vec<Option<Slots>>,
    /// Slots that have ever been set. The rest still hold what they started with, saved or not.
    used: SlotSet,
    /// The slots whose input may have changed since the game's last step: [`Frame::stale`].
    stale: SlotSet,
    revisions: u64,
    commands: Vec<Command>,
    checksum_ticks: Vec<Tick>,
    checksums: Vec<Checksum>,
    start: Slots,
}

/// The part of a match's state that is not the game's.
#[derive(Clone)]
struct Slots {
    next_tick: Tick,
    players: PlayerSet,
    sent: Inputs,
    sanitized: Inputs,
    previous: Inputs,
    /// Slots whose `sanitized` may differ from `previous`.
    changed: SlotSet,
    /// Equal revisions mean equal inputs, which spares most saves and loads the copying.
    revision: u64,
}

const FEW_WORDS: usize = 48;

impl Slots {
    #[inline]
    fn copy_from(&mut self, other: &Self, used: SlotSet) {
        self.next_tick = other.next_tick;
        self.players = other.players;
        if std::mem::replace(&mut self.revision, other.revision) != other.revision {
            self.sent.copy_slots(&other.sent, used);
            self.sanitized.copy_slots(&other.sanitized, used);
            self.previous.copy_slots(&other.previous, used);
            self.changed = other.changed;
        }
    }
}

impl Match {
    /// Starts a game with a header's tick rate, host and start. The input is the game's own.
    pub fn new(mut game: Box<dyn Game>, header: &Header) -> Result<Self, GameError> {
        game.start(header)?;
        let mut input = game.interface().input.defaults();
        let sent = Inputs::filled(&input);
        let stage = if game.batch_sanitizer().is_some() { Stage::Bounded } else { Stage::Sanitized };
        pipeline::run(&mut *game, &mut input, stage)?;
        let sanitized = Inputs::filled(&input);
        let mut previous = sanitized.clone();
        let mut changed = SlotSet::EMPTY;
        for (slot, last) in header.start.resume.iter().flat_map(|resume| &resume.inputs) {
            previous[*slot].copy_from_slice(&game.interface().input.from_value(last));
            changed.set(*slot, true);
        }
        let next_tick = header.start.first_tick;
        let players = header.start.players();
        let start = Slots { next_tick, players, sent, sanitized, previous, changed, revision: 0 };
        Ok(Self {
            game,
            host: header.host,
            stage,
            now: start.clone(),
            saves: Vec::new(),
            used: changed,
            stale: SlotSet::ALL,
            revisions: 0,
            commands: Vec::new(),
            checksum_ticks: Vec::new(),
            checksums: Vec::new(),
            start,
        })
    }

    /// The game, to sample, draw or inspect. Step, save and load through the match.
    pub fn game(&mut self) -> &mut dyn Game {
        &mut *self.game
    }

    /// Gives the game back, to start another match with.
    pub fn into_game(self) -> Box<dyn Game> {
        self.game
    }

    /// What the game takes from its players.
    pub fn interface(&self) -> &Interface {
        self.game.interface()
    }

    /// The tick that the next step runs.
    pub fn next_tick(&self) -> Tick {
        self.now.next_tick
    }

    /// Who is in the match.
    pub fn players(&self) -> PlayerSet {
        self.now.players
    }

    /// What each slot is holding, as it was sent.
    pub fn sent(&self) -> &Inputs {
        &self.now.sent
    }

    /// What each slot is holding, as the match reads it, or only bounded where the game
    /// [sanitizes in its step](crate::game::BatchSanitizer).
    pub fn sanitized(&self) -> &Inputs {
        &self.now.sanitized
    }

    /// Sets a slot's input, as it was sent, from the next tick on. A host's is the server's too.
    #[inline]
    pub fn set_input(&mut self, slot: Slot, sent: &[Word]) -> Result<(), GameError> {
        let Slots { sent: held, sanitized, .. } = &mut self.now;
        let differing = held[slot].iter().zip(sent).fold(0, |bits, (held, sent)| bits | held.0 ^ sent.0);
        if differing == 0 || slot == Slot::Server && self.host.is_some() {
            return Ok(());
        }
        held[slot].copy_from_slice(sent);
        sanitized[slot].copy_from_slice(sent);
        pipeline::run(&mut *self.game, &mut sanitized[slot], self.stage)?;
        let mut changed = SlotSet::from(slot);
        if self.host.is_some() && slot.player() == self.host {
            held.copy_within(slot, Slot::Server);
            sanitized.copy_within(slot, Slot::Server);
            changed.server = true;
        }
        self.now.changed |= changed;
        self.used |= changed;
        self.revise();
        Ok(())
    }

    /// Runs the next tick.
    #[inline]
    pub fn step(&mut self, events: TickEvents<'_>) -> Result<(), GameError> {
        self.run(events, |game, frame| game.step(frame))
    }

    /// Runs the next tick, and tells what each system did. A game that cannot leaves it unrun.
    pub fn step_by_system(&mut self, events: TickEvents<'_>) -> Result<Vec<SystemRun>, GameError> {
        self.run(events, |game, frame| {
            game.declared().ok_or(GameError::Unsupported("step system by system"))?.step_by_system(frame)
        })
    }

    /// Keeps the whole match, each slot's input included, under `id`.
    #[inline]
    pub fn save(&mut self, id: SaveId) -> Result<(), GameError> {
        self.game.save(id)?;
        if self.saves.len() <= id.index() {
            self.saves.resize_with(id.index() + 1, || None);
        }
        self.saves[id.index()].get_or_insert_with(|| self.start.clone()).copy_from(&self.now, self.used);
        Ok(())
    }

    /// The bytes that a save takes besides the game's state: three stages of each slot's input.
    pub fn saved_input_bytes(&self) -> usize {
        3 * self.sent().stored().len() * size_of::<Word>() * self.interface().input.fields().len()
    }

    /// Goes back to what was kept under `id`.
    #[inline]
    pub fn load(&mut self, id: SaveId) -> Result<(), GameError> {
        let Some(Some(saved)) = self.saves.get(id.index()) else {
            return Err(GameError::Failed("a state was loaded that had not been saved".into()));
        };
        self.game.load(id)?;
        self.now.copy_from(saved, self.used);
        self.stale |= self.used;
        Ok(())
    }

    /// Frees what was kept under `id`.
    pub fn forget(&mut self, id: SaveId) {
        self.game.forget(id);
        self.saves.get_mut(id.index()).map(Option::take);
    }

    /// Asks for the checksum of the tick that has just run, without waiting for it.
    #[inline]
    pub fn request_checksum(&mut self) -> Result<(), GameError> {
        self.game.checksum(&mut self.checksums)?;
        self.checksum_ticks.push(self.now.next_tick - 1);
        Ok(())
    }

    /// Waits for the checksums that were asked for, and takes them in order.
    pub fn take_checksums(&mut self) -> Result<impl Iterator<Item = (Tick, Checksum)>, GameError> {
        self.flush()?;
        Ok(self.checksum_ticks.drain(..).zip(self.checksums.drain(..)))
    }

    /// The current state's checksum. A run of ticks is faster with [`Match::request_checksum`].
    pub fn checksum(&mut self) -> Result<Checksum, GameError> {
        self.request_checksum()?;
        self.flush()?;
        self.checksum_ticks.pop();
        Ok(self.checksums.pop().unwrap_or_default())
    }

    /// The match as it stands after a step, for a trace that starts with the next tick.
    pub fn export(&mut self) -> Result<Resume, GameError> {
        let game = self.game.export()?;
        let mut inputs = Vec::new();
        for slot in self.used.iter().filter(|&slot| self.now.previous[slot] != self.start.sanitized[slot]) {
            let mut last = self.now.previous[slot].to_vec();
            if self.stage < Stage::Sanitized {
                self.game.sanitize(&mut last)?;
            }
            inputs.push((slot, self.interface().input.to_value(&last)));
        }
        Ok(Resume { game, players: self.now.players, inputs })
    }

    fn flush(&mut self) -> Result<(), GameError> {
        self.game.flush(&mut self.checksums)?;
        match (self.checksum_ticks.len(), self.checksums.len()) {
            (asked, given) if asked == given => Ok(()),
            (asked, given) => {
                Err(GameError::Failed(format!("the game gave {given} checksums for {asked} ticks")))
            }
        }
    }

    #[inline]
    fn revise(&mut self) {
        self.revisions += 1;
        self.now.revision = self.revisions;
    }

    /// Runs the next tick by `step`, which must end by giving the game that frame.
    #[inline]
    pub(crate) fn run<T>(
        &mut self,
        events: TickEvents<'_>,
        step: impl FnOnce(&mut dyn Game, &Frame<'_>) -> Result<T, GameError>,
    ) -> Result<T, GameError> {
        let mut players = self.now.players;
        for change in events.presence {
            players.set(change.player, change.joined);
        }
        self.commands.clear();
        for command in events.commands {
            self.commands.extend(pipeline::mend_command(&self.game.interface().commands, command));
        }
        // The processor cannot predict which players changed, so for a small input it is quicker to copy all.
        let few = self.used.len() * self.now.sent[Slot::Server].len() <= FEW_WORDS;
        if few && !self.now.changed.is_empty() {
            self.now.changed = self.used;
        }
        let frame = Frame {
            tick: self.now.next_tick,
            inputs: &self.now.sanitized,
            previous: &self.now.previous,
            stale: self.stale | self.now.changed,
            players,
            guessed: events.guessed & players,
            presence: events.presence,
            commands: &self.commands,
        };
        let told = step(&mut *self.game, &frame)?;
        self.now.next_tick += 1;
        self.now.players = players;
        self.stale = std::mem::take(&mut self.now.changed);
        if !self.stale.is_empty() {
            self.now.previous.copy_slots(&self.now.sanitized, self.stale);
            self.revise();
        }
        Ok(told)
    }
}

//! One machine's copy of the match: it guesses what it lacks, and rolls back when it guessed wrong.

use std::collections::VecDeque;

use netinput_formats::game::Viewer;
use netinput_formats::input::{Command, Inputs, Presence, Word};
use netinput_formats::trace::{Header, History, Request};
use netinput_formats::wire::{Envelope, Message};
use netinput_formats::{Checksum, PlayerId, PlayerSet, Slot, Tick};
use netinput_runner::game::{Game, GameError, SaveId};
use netinput_runner::{Match, TickEvents};

use super::known_ticks::{KnownInputs, KnownTicks};
use super::peer_view::Picture;

/// A client's own input, which it uses at once, though the server may not.
pub(super) type OwnInput<'a> = Option<(PlayerId, &'a KnownInputs)>;

pub(super) struct Machine {
    /// None for a peer with no copy of the game, which only counts its guesses and rollbacks.
    pub running: Option<Match>,
    pub next_tick: Tick,
    pub known_ticks: KnownTicks,
    /// The checksum that each tick from `summed_from` on had after its last run.
    pub checksums: VecDeque<Checksum>,
    pub summed_from: Tick,
    /// The last tick's joins, leaves and commands.
    pub presence: Vec<Presence>,
    pub commands: Vec<Command>,
    players: PlayerSet,
    /// Who is in the match after the last join or leave that it has learned of.
    joined: PlayerSet,
    has_checksums: bool,
    /// The first tick that was run with a guess that has turned out wrong.
    wrong: Option<Tick>,
    /// The state before each guessed tick, oldest first.
    saves: VecDeque<(Tick, SaveId)>,
    free_saves: Vec<SaveId>,
    /// Each player's assumed input, as the history last gave it.
    assumed: Inputs,
    /// About the bytes that it has added to its history.
    history_bytes: usize,
}

impl Machine {
    pub fn new(game: Option<Box<dyn Game>>, header: &Header, players: PlayerSet) -> Result<Self, GameError> {
        let defaults = header.input.defaults();
        let first = header.start.first_tick;
        let mut running = game.map(|game| Match::new(game, header)).transpose()?;
        let has_checksums = match running.as_mut().map(Match::checksum) {
            None | Some(Err(GameError::Unsupported(_))) => false,
            Some(given) => given.map(|_| true)?,
        };
        Ok(Self {
            running,
            next_tick: first,
            known_ticks: KnownTicks::new(&defaults, first, players),
            checksums: VecDeque::new(),
            summed_from: first,
            presence: Vec::new(),
            commands: Vec::new(),
            players,
            joined: header.start.players(),
            has_checksums,
            wrong: None,
            saves: VecDeque::new(),
            free_saves: Vec::new(),
            assumed: Inputs::filled(&defaults),
            history_bytes: 0,
        })
    }

    /// About the bytes of its history, and of the inputs in its saved states.
    pub fn kept_bytes(&self) -> usize {
        let saves = self.saves.len() + self.free_saves.len();
        self.history_bytes + saves * self.running.as_ref().map_or(0, Match::saved_input_bytes)
    }

    /// The first tick for which some player's input is not known.
    pub fn known(&self) -> Tick {
        self.players.iter().map(|player| self.known_ticks.track(player).end()).min().unwrap_or_default()
    }

    /// The first tick that may yet be run, or run again.
    pub fn confirmed(&self) -> Tick {
        self.known().min(self.next_tick)
    }

    /// Learns a slot's input for the first tick that it lacked.
    #[inline]
    pub fn learn(&mut self, slot: Slot, input: &[Word], own: OwnInput<'_>) {
        let track = self.known_ticks.track(slot);
        let tick = track.end();
        if tick < self.wrong.unwrap_or(self.next_tick) {
            let own = own.filter(|own| slot == own.0.into());
            if own.map_or(track.last(), |own| own.1.at(tick)) != input {
                self.was_wrong(tick);
            }
        }
        self.known_ticks.track_mut(slot).push(input);
    }

    pub fn learn_message(&mut self, tick: Tick, envelope: Envelope) {
        if tick < self.next_tick {
            self.was_wrong(tick);
        }
        if !matches!(envelope.message, Message::Command(..)) {
            self.joined.set(envelope.player, envelope.message == Message::Join);
        }
        self.known_ticks.add(tick, envelope);
    }

    /// Learns a tick that a server has run, for a client that only counts its rollbacks. It keeps its own
    /// player's input, and of everything else asks only whether the guess of no change was wrong.
    pub fn learn_news(&mut self, server: &Self, tick: Tick, own: (PlayerId, &KnownInputs)) {
        let served = &server.known_ticks;
        let has_changed = |player| player != own.0 && served.track(player).changes_at(tick);
        if tick < self.wrong.unwrap_or(self.next_tick)
            && (server.players.iter().any(has_changed) || served.messages(tick).next().is_some())
        {
            self.was_wrong(tick);
        }
        self.learn(own.0.into(), served.track(own.0).at(tick), Some(own));
    }

    /// Has a player who was disconnected leave, if they are in the match, after everyone else.
    pub fn learn_leave(&mut self, tick: Tick, player: PlayerId) {
        if self.joined.contains(player) {
            let order = u32::MAX - (PlayerId::COUNT - player.index()) as u32;
            self.learn_message(tick, Envelope { player, order, message: Message::Leave });
        }
    }

    /// Corrects any wrong guess, and runs every tick before `end`. Returns how far it rolled back.
    pub fn advance(
        &mut self,
        end: Tick,
        own: OwnInput<'_>,
        mut history: Option<&mut History>,
    ) -> Result<u32, GameError> {
        let position = self.next_tick;
        let mut depth = 0;
        if let Some(wrong) = self.wrong.take() {
            while let Some((tick, id)) = self.saves.pop_back_if(|save| save.0 >= wrong) {
                if let Some(running) = self.running.as_mut().filter(|_| tick == wrong) {
                    running.load(id)?;
                }
                self.free_saves.push(id);
            }
            self.next_tick = wrong;
            depth = (position - wrong) as u32;
            history.iter_mut().for_each(|history| history.push(Request::Load(depth)));
            // Steps are kept as runs, and a rollback begins a few.
            self.history_bytes += if history.is_some() { 4 * size_of::<Request>() } else { 0 };
        }
        if self.running.is_none() && history.is_none() {
            self.next_tick = end.max(position);
            return Ok(depth);
        }
        let known = self.known();
        while let Some((_, id)) = self.saves.pop_front_if(|save| save.0 < known) {
            self.free_saves.push(id);
        }
        while self.next_tick < end.max(position) {
            self.step(own, history.as_deref_mut())?;
        }
        Ok(depth)
    }

    /// Waits for the checksums of the ticks that have run.
    pub fn collect_checksums(&mut self) -> Result<(), GameError> {
        let Some(running) = &mut self.running else { return Ok(()) };
        for (tick, checksum) in running.take_checksums()? {
            self.checksums.truncate((tick - self.summed_from) as usize);
            self.checksums.push_back(checksum);
        }
        Ok(())
    }

    pub fn draw(&mut self, viewer: &Viewer, picture: &mut Picture) -> Result<(), GameError> {
        self.running.as_mut().map_or(Ok(()), |running| picture.draw(running, viewer))
    }

    fn was_wrong(&mut self, tick: Tick) {
        self.wrong = Some(self.wrong.map_or(tick, |earlier| earlier.min(tick)));
    }

    fn step(&mut self, own: OwnInput<'_>, mut history: Option<&mut History>) -> Result<(), GameError> {
        let tick = self.next_tick;
        let guessed: PlayerSet =
            self.players.iter().filter(|&player| self.known_ticks.track(player).end() <= tick).collect();
        let guess = |player: PlayerId| match own {
            Some((local, track)) if local == player => track.at(tick),
            _ => self.known_ticks.track(player).last(),
        };
        if let Some(history) = &mut history {
            for player in guessed.iter() {
                if self.assumed[player] != *guess(player) {
                    self.assumed[player].copy_from_slice(guess(player));
                    history.push(Request::Assume(player, guess(player).into()));
                    self.history_bytes += size_of::<Request>() + size_of_val(guess(player));
                }
            }
            if !guessed.is_empty() {
                history.push(Request::Save);
            }
            history.push(Request::Step(guessed));
        }
        self.next_tick += 1;
        let Some(running) = &mut self.running else { return Ok(()) };
        if !guessed.is_empty() {
            let id = self.free_saves.pop().unwrap_or(SaveId(self.saves.len() as u32));
            running.save(id)?;
            self.saves.push_back((tick, id));
        }
        for player in self.players.iter() {
            let input = if guessed.contains(player) {
                guess(player)
            } else {
                self.known_ticks.track(player).at(tick)
            };
            running.set_input(player.into(), input)?;
        }
        running.set_input(Slot::Server, self.known_ticks.track(Slot::Server).at(tick))?;
        self.presence.clear();
        self.commands.clear();
        for &Envelope { player, ref message, .. } in self.known_ticks.messages(tick) {
            match message {
                Message::Command(name, value) => {
                    self.commands.push(Command { tick, player, name: name.clone(), value: value.clone() });
                }
                _ => self.presence.push(Presence { tick, player, joined: *message == Message::Join }),
            }
        }
        running.step(TickEvents { presence: &self.presence, commands: &self.commands, guessed })?;
        if self.has_checksums { running.request_checksum() } else { Ok(()) }
    }
}

//! The machines, the paths between them, and the clock that they share.
//!
//! Players act on the clock, as they were recorded, whatever their machines are showing. So a
//! machine that stalls falls behind the clock, and catches up when the inputs come.

use netinput_formats::game::Viewer;
use netinput_formats::input::Inputs;
use netinput_formats::trace::{Header, History, Incident, InputTracks, Trace, Trouble};
use netinput_formats::wire::{Endpoint, Envelope, Message};
use netinput_formats::{PlayerId, PlayerSet, Tick};
use netinput_runner::TickEvents;
use netinput_runner::game::{GameError, GameSource, InputsOnly};

use super::machine::Machine;
use super::path::{Path, PathEnd, in_ticks};
use super::recorder::MatchRecorder;
use super::script::Script;
use super::topology::connect;
use super::{Beat, Mode, NetcodeError, Outcome, PeerReport, PeerView, Settings, Stretch};

/// Ticks between comparisons of checksums, which a game in another process gives in batches.
const SETTLE_EVERY: i64 = 128;

/// A match being played over simulated links, a tick at a time.
pub struct Simulation {
    pub(super) settings: Settings,
    pub(super) script: Script,
    /// The clock, in ticks since the match's first. Clients start before it.
    pub(super) now: i64,
    /// Runs only what is certain: the server, or in `rollback` a referee that no peer knows of.
    pub(super) authority: Machine,
    pub(super) peers: Vec<Peer>,
    /// Each peer's endpoint, then the server's.
    pub(super) endpoints: Vec<Endpoint>,
    pub(super) paths: Vec<Path>,
    pub(super) recorder: MatchRecorder,
    pub(super) outcome: Outcome,
    /// Who is in the match by the clock.
    present: PlayerSet,
}

pub(super) struct Peer {
    pub player: PlayerId,
    pub machine: Machine,
    /// How many ticks ahead of the clock it sends its input.
    pub lead: u64,
    /// Whether it is a client with no game and no history. Nothing would read the inputs that the server
    /// sends it, so it does not decode them.
    pub skims: bool,
    /// Its stall, if it is in one: the first tick, whom it waits for, and the ticks waited so far.
    stall: Option<(Tick, Option<PlayerId>, u64)>,
    pub beat: Beat,
}

impl Simulation {
    /// Starts a copy of the game for each of `players`: everyone who will ever join or send anything.
    /// The header must have the game's own input. With no game, only the inputs are simulated.
    pub fn new(
        game: Option<&dyn GameSource>,
        header: &Header,
        players: PlayerSet,
        settings: Settings,
    ) -> Result<Self, NetcodeError> {
        Self::with_copies(game, header, players, settings, |_| true)
    }

    /// [`Simulation::new`], in which a peer that `has_copy` is false of only guesses and rolls back its inputs.
    pub(super) fn with_copies(
        game: Option<&dyn GameSource>,
        header: &Header,
        players: PlayerSet,
        settings: Settings,
        has_copy: impl Fn(PlayerId) -> bool,
    ) -> Result<Self, NetcodeError> {
        let first = header.start.first_tick;
        if players.is_empty() {
            return Err(NetcodeError::NoPlayers);
        }
        settings.check(players, &header.player_ids, &(first..Tick(u64::MAX)))?;
        let everyone = settings.peers(players);
        let open = |source: &dyn GameSource| {
            let game = if settings.isolated { source.open_isolated() } else { source.open() }?;
            if game.interface().input.lanes() != header.input.lanes() {
                return Err(GameError::Failed("the game's input is not the one that was recorded".into()));
            }
            Ok(game)
        };
        let peer = |player: PlayerId| {
            let link = &settings.links[player.index()];
            let ahead =
                in_ticks(link.delay, header.tick_rate).ceil() as u64 + u64::from(settings.margin_of(link));
            let lead =
                u64::from(settings.input_delay).max(if settings.mode == Mode::Server { ahead } else { 0 });
            let copy = game.filter(|_| has_copy(player)).map(open).transpose()?;
            let skims = settings.mode == Mode::Server && copy.is_none() && !settings.keep.contains(player);
            let followed = if skims { PlayerSet::from_iter([player]) } else { everyone };
            let machine = Machine::new(copy, header, followed)?;
            Ok(Peer { player, machine, lead, skims, stall: None, beat: Beat::default() })
        };
        let peers = everyone.iter().map(peer).collect::<Result<Vec<_>, GameError>>()?;
        let report = |player: PlayerId| PeerReport {
            player,
            watching: !players.contains(player),
            history: settings.keep.contains(player).then(History::default),
            ..PeerReport::default()
        };
        let referee = game.map_or_else(|| Ok(Box::new(InputsOnly(header.interface())) as _), open)?;
        let (mut endpoints, paths) = connect(header, everyone, &settings);
        for path in paths.iter().filter(|path| peers.get(path.to.node).is_some_and(|peer| peer.skims)) {
            endpoints[path.to.node].skim(path.to.other);
        }
        Ok(Self {
            script: Script::new(header, everyone, &settings),
            now: -(peers.iter().map(|peer| peer.lead).max().unwrap_or(0) as i64),
            authority: Machine::new(Some(referee), header, everyone)?,
            recorder: MatchRecorder::new(header, everyone),
            outcome: Outcome {
                confirmed: Trace::new(header.clone()),
                sent: InputTracks::default(),
                peers: everyone.iter().map(report).collect(),
                server: (settings.mode == Mode::Server).then(Default::default),
                disagreement: None,
                counted_ticks: 0,
            },
            present: header.start.players(),
            peers,
            endpoints,
            paths,
            settings,
        })
    }

    /// The tick that the next [`Simulation::push`] is for.
    pub fn next_tick(&self) -> Tick {
        self.script.end
    }

    /// Takes the next tick as it was sampled, and moves the clock on by one.
    pub fn push(&mut self, inputs: &Inputs, events: TickEvents<'_>) -> Result<(), NetcodeError> {
        self.feed(inputs, events)?;
        self.recorder.publish(&mut self.outcome);
        Ok(())
    }

    /// [`Simulation::push`] for a caller that does not look at the outcome before the end.
    pub(super) fn feed(&mut self, inputs: &Inputs, events: TickEvents<'_>) -> Result<(), NetcodeError> {
        self.script.push(inputs, events);
        self.beat()
    }

    /// Runs on until every input has arrived or its player is disconnected, and every peer has caught up.
    pub fn finish(mut self) -> Result<Outcome, NetcodeError> {
        self.script.finish();
        while !self.is_over() {
            self.beat()?;
        }
        (0..self.peers.len()).for_each(|index| self.note_stall(index, None));
        self.settle()?;
        Ok(self.outcome)
    }

    /// What has been found so far. Checksums and traffic are brought up to date every 128 ticks.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The match as a player's machine has it now, beside the match as far as it is confirmed.
    pub fn peer_view(&mut self, player: PlayerId, viewer: &Viewer) -> Result<PeerView, GameError> {
        let peer = self.peers.iter_mut().find(|peer| peer.player == player);
        let mut peer_view = PeerView::default();
        self.authority.draw(viewer, &mut peer_view.confirmed)?;
        peer.map_or(&mut self.authority, |peer| &mut peer.machine).draw(viewer, &mut peer_view.seen)?;
        Ok(peer_view)
    }

    fn beat(&mut self) -> Result<(), NetcodeError> {
        self.queue_inputs()?;
        match self.settings.mode {
            Mode::Server => self.server_beat()?,
            Mode::Rollback => self.rollback_beat()?,
        }
        for (peer, report) in self.peers.iter_mut().zip(&mut self.outcome.peers) {
            let beat = std::mem::take(&mut peer.beat);
            report.rollbacks += u64::from(beat.rollback > 0);
            report.ticks_rerun += u64::from(beat.rollback);
            report.deepest = report.deepest.max(beat.rollback.into());
            report.beats.extend((self.now >= 0).then_some(beat));
        }
        self.now += 1;
        self.check_size()?;
        if self.now % SETTLE_EVERY == 0 { self.settle() } else { Ok(()) }
    }

    fn is_over(&self) -> bool {
        let end = self.authority.next_tick;
        let to_server = |path: &Path| path.to.node == self.peers.len() && !path.closed;
        end >= self.script.end
            && self.connected().all(|index| self.peers[index].machine.confirmed() >= end)
            && self.paths.iter().all(|path| !to_server(path) || path.available >= self.script.end)
    }

    /// The tick after the one that is `ahead` of the clock.
    pub(super) fn clock_end(&self, ahead: u64) -> Tick {
        self.outcome.confirmed.body.ticks.start + (self.now + 1 + ahead as i64).max(0) as u64
    }

    /// The same, but no later than the match's end.
    pub(super) fn due_end(&self, ahead: u64) -> Tick {
        self.clock_end(ahead).min(self.script.end)
    }

    pub(super) fn is_connected(&self, index: usize) -> bool {
        self.outcome.peers[index].disconnected.is_none()
    }

    pub(super) fn connected(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.peers.len()).filter(|&index| self.is_connected(index))
    }

    /// Gives each peer's endpoint what its player has done by now.
    fn queue_inputs(&mut self) -> Result<(), NetcodeError> {
        for index in 0..self.peers.len() {
            let Peer { player, lead, .. } = self.peers[index];
            for tick in Tick::each(self.endpoints[index].next_tick()..self.due_end(lead)) {
                // A server decides for itself who is in its match.
                let sent = |envelope: &&Envelope| {
                    envelope.player == player
                        && (self.settings.mode == Mode::Rollback
                            || matches!(envelope.message, Message::Command(..)))
                };
                let known_ticks = &self.script.known_ticks;
                let messages: Vec<Envelope> = known_ticks.messages(tick).filter(sent).cloned().collect();
                let pushed = self.endpoints[index].push(|slot| known_ticks.track(slot).at(tick), &messages);
                pushed.map_err(|fault| NetcodeError::Wire(tick, fault))?;
            }
        }
        Ok(())
    }

    /// Sends this tick's packets along some paths, and delivers those that arrive on it.
    pub(super) fn carry(&mut self, along: impl Fn(&Path) -> bool) -> Result<(), NetcodeError> {
        let now = self.clock_end(0) - 1;
        let started = self.now >= 0;
        let over = self.script.finished && now >= self.script.end;
        let player = |end: PathEnd| self.peers.get(end.node).map(|peer| peer.player);
        let is_out = |player: PlayerId| started && Stretch::any_holds(&self.settings.outages, player, now);
        let mut sizes = vec![0; self.endpoints.len()];
        for path in self.paths.iter_mut().filter(|path| !path.closed && along(path)) {
            let down = [path.from, path.to].into_iter().filter_map(player).any(is_out);
            sizes[path.from.node] += path.send(&mut self.endpoints, down);
        }
        for path in self.paths.iter_mut().filter(|path| !path.closed && along(path)) {
            let received =
                path.deliver(&mut self.endpoints).map_err(|fault| NetcodeError::Wire(now, fault))?;
            let holding =
                |late: &&Stretch| Some(late.player) == player(path.from) && now <= late.last && !over;
            path.available =
                self.settings.late.iter().filter(holding).map(|late| late.first).fold(received, Tick::min);
        }
        self.peers.iter_mut().zip(sizes).for_each(|(peer, size)| peer.beat.bytes += size as u32);
        Ok(())
    }

    /// Notes which inputs have missed the clock's tick and which have come, given the first of each
    /// peer's ticks that is still lacking somewhere.
    pub(super) fn note_arrivals(&mut self, lacking: &[Tick]) {
        let now = self.clock_end(0) - 1;
        let is_due = self.now >= 0 && now < self.script.end;
        if is_due {
            self.script.apply_presence(now, &mut self.present);
        }
        for (report, &end) in self.outcome.peers.iter().zip(lacking) {
            let body = &mut self.outcome.confirmed.body;
            if report.disconnected.is_none() {
                self.recorder.arrived(body, report.player, end, now);
                if is_due && end <= now && self.present.contains(report.player) {
                    // A server never waits.
                    self.recorder.missed(body, report.player, now, self.settings.mode == Mode::Server);
                }
            }
        }
    }

    /// Notes whether a peer is behind the clock, and if so whom it is waiting for.
    pub(super) fn note_stall(&mut self, index: usize, waiting: Option<Option<PlayerId>>) {
        let peer = &mut self.peers[index];
        peer.beat.stalled = waiting.is_some();
        if let Some(waiting_for) = waiting {
            peer.stall.get_or_insert((peer.machine.next_tick, waiting_for, 0)).2 += 1;
        } else if let Some((tick, waiting_for, ticks)) = peer.stall.take() {
            self.note(index, tick, Trouble::Stall { ticks, waiting_for });
        }
    }

    pub(super) fn note(&mut self, index: usize, tick: Tick, trouble: Trouble) {
        let last = self.script.end.max(self.authority.next_tick) - 1;
        let incident = Incident { tick: tick.min(last), player: self.peers[index].player, trouble };
        self.recorder.incident(&mut self.outcome.confirmed.body, incident);
    }

    /// Whether a path has been silent for this share of the timeout.
    pub(super) fn is_silent(&self, path: &Path, share: f64) -> bool {
        let timeout = in_ticks(self.settings.timeout, self.outcome.confirmed.header.tick_rate);
        !path.closed && path.silence as f64 > timeout * share
    }

    /// Takes a peer out of the match for good, from a tick that the confirmed match has not run.
    pub(super) fn disconnect(&mut self, index: usize, tick: Tick) {
        self.outcome.peers[index].disconnected = Some(tick);
        self.note_stall(index, None);
        self.note(index, tick, Trouble::Disconnect);
        for path in self.paths.iter_mut().filter(|path| path.from.node == index || path.to.node == index) {
            path.closed = true;
            self.endpoints[path.from.node].close(path.from.other);
        }
    }

    /// Runs the confirmed match's next tick, whose inputs it has learned.
    pub(super) fn confirm_tick(&mut self) -> Result<(), GameError> {
        self.authority.advance(self.authority.next_tick + 1, None, None)?;
        self.recorder.tick(&mut self.outcome, &self.authority, &self.script.known_ticks);
        Ok(())
    }
}

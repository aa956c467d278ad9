//! One running copy of a game, which can be taken to any kept state.

use netinput_formats::game::Probe;
use netinput_formats::trace::Header;
use netinput_formats::{Checksum, Tick, Value};
use netinput_runner::game::{GameError, GameSource, SaveId, if_supported};
use netinput_runner::playback::InputMap;
use netinput_runner::{Match, RecentTicks};

use super::moves::Move;
use super::saves::{ROLLBACK_SAVE, Saves};
use super::tree::{NodeId, ROOT, Tree};

/// On a long way to a state, one is saved about this often, as other ways will share the beginning.
const TICKS_BETWEEN_SAVES: u64 = 256;

pub(super) struct Instance {
    pub running: Match,
    map: InputMap,
    /// None for a game that cannot keep many states, which starts again to get to one.
    saves: Option<Saves>,
    /// Whether it can go back to the last state that it saved.
    pub can_roll_back: bool,
    pub shows_state: bool,
}

/// What a copy was asked for. A process gives it only once it is [collected](Instance::collect).
#[derive(Default)]
pub(super) struct Readings {
    pub checksums: Vec<Checksum>,
    pub states: Vec<Value>,
    /// The probes of each move.
    pub probes: Vec<Vec<Probe>>,
}

impl Instance {
    /// Starts a match in a copy that shares nothing with any other.
    pub fn open(game: &dyn GameSource, header: &Header) -> Result<Self, GameError> {
        let mut running = Match::new(game.open_isolated()?, header)?;
        let mut saves = Saves::default();
        let root = saves.place_for(ROOT);
        let can_roll_back = if_supported(running.save(root))?.is_some();
        let keeps_many = can_roll_back && load_past_another(&mut running, root).is_ok();
        if can_roll_back && !keeps_many {
            // A process is of no more use after a failed load.
            running = Match::new(game.open_isolated()?, header)?;
        }
        let shows_state =
            if_supported(running.game().state())?.is_some() && !game.ignored().covers_everything();
        let map = InputMap::new(&header.input, &running.interface().input);
        Ok(Self { running, map, saves: keeps_many.then_some(saves), can_roll_back, shows_state })
    }

    pub fn keeps_many_states(&self) -> bool {
        self.saves.is_some()
    }

    /// The same copy at a node: from the nearest state that it has saved, or else from the start.
    pub fn at(mut self, tree: &Tree, node: NodeId, header: &Header) -> Result<Self, GameError> {
        if let Some(declared) = self.running.game().declared() {
            declared.expect_ticks(tree.nodes[node].next_tick - header.start.first_tick);
        }
        let Some(mut saves) = self.saves.take() else {
            self.running = Match::new(self.running.into_game(), header)?;
            tree.moves_to(node).try_for_each(|played| self.play_unseen(played))?;
            return Ok(self);
        };
        let unsaved: Vec<NodeId> =
            tree.lineage(node).take_while(|&node| saves.find(node).is_none()).collect();
        let nearest = unsaved.last().map_or(node, |&first| tree.nodes[first].parent);
        saves.find(nearest).into_iter().try_for_each(|id| self.running.load(id))?;
        let mut last_saved = self.running.next_tick();
        for &passed in unsaved.iter().rev() {
            tree.nodes[passed].moves.iter().try_for_each(|played| self.play_unseen(played))?;
            if passed == node || self.running.next_tick() - last_saved >= TICKS_BETWEEN_SAVES {
                let id = saves.place_for(passed);
                self.running.save(id)?;
                saves.expect_bytes(self.running.game().saved_bytes(id).unwrap_or(0));
                last_saved = self.running.next_tick();
            }
        }
        Ok(Self { saves: Some(saves), ..self })
    }

    /// Plays some moves. It asks for the checksum and the state before them, for the checksum after
    /// each tick, and for the state after each move.
    pub fn play(&mut self, moves: &[Move], with_probes: bool, out: &mut Readings) -> Result<(), GameError> {
        self.running.game().checksum(&mut out.checksums)?;
        self.request_state(out)?;
        for played in moves {
            self.set_inputs(played)?;
            let mut probes = Vec::new();
            for tick in Tick::each(played.ticks.clone()) {
                self.running
                    .game()
                    .probed()
                    .into_iter()
                    .filter(|_| with_probes)
                    .for_each(|game| game.ask_for_probes());
                self.running.step(played.events(tick))?;
                probes.extend(self.running.game().probed().into_iter().flat_map(|game| game.take_probes()));
                self.running.game().checksum(&mut out.checksums)?;
            }
            self.request_state(out)?;
            out.probes.push(probes);
        }
        Ok(())
    }

    /// Plays some moves as a sync test does, going back `distance` ticks after each. It asks for the
    /// state before them and after them.
    ///
    /// Returns, for each checksum that it asked for, how many of the moves' ticks that comes after.
    pub fn play_rolling_back(
        &mut self,
        moves: &[Move],
        distance: usize,
        out: &mut Readings,
    ) -> Result<Vec<usize>, GameError> {
        self.running.game().checksum(&mut out.checksums)?;
        self.request_state(out)?;
        let mut after = vec![0];
        let mut recent = self
            .can_roll_back
            .then(|| RecentTicks::new(&mut self.running, ROLLBACK_SAVE, distance))
            .transpose()?;
        let mut ticks = 0_usize;
        for played in moves {
            self.set_inputs(played)?;
            for tick in Tick::each(played.ticks.clone()) {
                ticks += 1;
                if let Some(recent) = &mut recent {
                    self.running.step_keeping(played.events(tick), recent)?;
                    self.running.run_again(recent, |game| game.checksum(&mut out.checksums))?;
                    after.extend(ticks.saturating_sub(distance) + 1..=ticks);
                } else {
                    self.running.step(played.events(tick))?;
                    self.running.game().checksum(&mut out.checksums)?;
                    after.push(ticks);
                }
            }
        }
        self.request_state(out)?;
        Ok(after)
    }

    /// Waits for all that was asked for.
    pub fn collect(&mut self, out: &mut Readings) -> Result<(), GameError> {
        self.running.game().flush(&mut out.checksums)?;
        self.running.game().flush_states(&mut out.states)?;
        if let Some((saves, state)) = self.saves.as_mut().zip(out.states.last()) {
            saves.expect_bytes(state.memory());
        }
        Ok(())
    }

    fn request_state(&mut self, out: &mut Readings) -> Result<(), GameError> {
        if self.shows_state { self.running.game().request_state(&mut out.states) } else { Ok(()) }
    }

    fn set_inputs(&mut self, played: &Move) -> Result<(), GameError> {
        played
            .inputs
            .iter()
            .try_for_each(|(slot, input)| self.running.set_input(*slot, self.map.convert(input)))
    }

    fn play_unseen(&mut self, played: &Move) -> Result<(), GameError> {
        self.set_inputs(played)?;
        Tick::each(played.ticks.clone()).try_for_each(|tick| self.running.step(played.events(tick)))
    }
}

/// Fails for a game that keeps only one state of each tick, as bevy_ggrs does.
fn load_past_another(running: &mut Match, saved: SaveId) -> Result<(), GameError> {
    running.save(ROLLBACK_SAVE)?;
    running.load(saved)?;
    running.game().flush(&mut Vec::new())
}

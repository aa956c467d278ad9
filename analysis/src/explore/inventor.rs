//! Making up a stretch of play.

use fastrand::Rng;
use netinput_formats::input::{Command, Inputs, Presence, Word};
use netinput_formats::trace::Header;
use netinput_formats::{PlayerId, PlayerSet, Slot, SlotSet, Tick};
use netinput_runner::Match;
use netinput_runner::game::GameSource;

use super::habit::{Change, Habit, Who};
use super::moves::{LONGEST_MOVE, Move};
use super::settings::Settings;
use super::values::Values;

/// No new input begins after this many ticks of a stretch.
const LONGEST_STRETCH: u64 = 128;
/// The longest that the inputs of a stretch are held. Each stretch takes one of these.
const PACES: [u64; 6] = [1, 4, 4, 16, 16, 48];
/// The share of the stretches from a rare value that are only a tap or two, in case it is the middle
/// of a combination.
const BRIEF: f32 = 0.85;
/// How many inputs and commands are kept from the traces, to send again.
const MOST_QUOTED: usize = 1024;
/// How many players a declared game is tried with, unless the traces or the settings have more.
const DECLARED_PLAYERS: usize = 4;

/// All that the players of a match could do.
pub(super) struct Inventor {
    input: Values,
    declared_commands: Vec<(String, Values)>,
    quoted_inputs: Vec<Vec<Word>>,
    quoted_commands: Vec<Command>,
    /// Who may be in the match.
    roster: PlayerSet,
    most_players: usize,
    plays_server: bool,
    pub may_leave: bool,
}

/// What stays the same through one stretch.
struct Style {
    longest_hold: u64,
    /// Picks the player who acts alone.
    player: usize,
    has_commands: bool,
    has_presence: bool,
}

impl Inventor {
    /// Learns from the game, and from the moves of the given traces.
    pub fn new(game: &dyn GameSource, header: &Header, given: &[Vec<Move>], settings: &Settings) -> Self {
        let moves = || given.iter().flatten();
        let inputs = || moves().flat_map(|played| &played.inputs);
        let input = Values::new(&header.input, game.declares_input(), inputs().map(|(_, input)| &input[..]));
        let declared_commands = (header.commands.iter())
            .map(|command| (command.name.clone(), Values::new(&command.fields, true, [].into_iter())))
            .collect();
        let is_declared = game.sandbox().is_some();
        let most_players = game.max_players().unwrap_or(PlayerId::COUNT);
        let seats = settings.players.unwrap_or(if is_declared { DECLARED_PLAYERS } else { 0 });
        // A player with no id cannot be named to a game that goes by ids.
        let seats = if header.player_ids.is_empty() { seats.min(most_players) } else { 0 };
        let joined: PlayerSet =
            moves().flat_map(|played| &played.presence).map(|change| change.player).collect();
        Self {
            input,
            declared_commands,
            quoted_inputs: spread(inputs().map(|(_, input)| input).collect()),
            quoted_commands: spread(moves().flat_map(|played| &played.commands).collect()),
            roster: header.start.players() | joined | PlayerSet::first(seats),
            most_players,
            plays_server: header.host.is_none()
                && (is_declared || inputs().any(|(slot, _)| *slot == Slot::Server)),
            may_leave: settings.leaves,
        }
    }

    /// Whether there is no input to change and no command to send.
    pub fn has_nothing_to_play(&self) -> bool {
        self.input.is_fixed() && !self.has_commands() || self.roster.is_empty() && !self.plays_server
    }

    /// Whether some commands are known, from the game or from the traces.
    pub fn has_commands(&self) -> bool {
        !self.declared_commands.is_empty() || !self.quoted_commands.is_empty()
    }

    /// Some moves that go on from where a match is, after a move that had `habit`. Most stretches are
    /// short, since the first moves from a rare state are the likeliest to lead further.
    pub fn stretch(
        &self,
        from: &Match,
        habit: Option<Habit>,
        has_rare_value: bool,
        rng: &mut Rng,
    ) -> Vec<Move> {
        let is_brief = has_rare_value && rng.f32() < BRIEF;
        let mut players = from.players();
        let mut held = from.sent().clone();
        let mut tick = from.next_tick();
        let style = Style {
            longest_hold: if is_brief { 1 } else { PACES[rng.usize(..PACES.len())] },
            player: rng.u16(..).into(),
            has_commands: self.has_commands() && (self.input.is_fixed() || rng.u8(..3) == 0),
            has_presence: players.is_empty() || rng.u8(..if players == self.roster { 24 } else { 8 }) == 0,
        };
        let mut moves = Vec::new();
        for _ in 0..1 << rng.u32(..).trailing_zeros().min(if is_brief { 1 } else { 5 }) {
            let mut next = Move::default();
            let before = players;
            if style.has_presence && (moves.is_empty() || rng.bool()) {
                next.presence.extend(self.join_or_leave(tick, &mut players, rng));
            }
            if style.has_commands {
                next.commands = self.commands(tick, before & players, rng);
            }
            let habit = habit.filter(|_| rng.u8(..3) < if is_brief { 2 } else { 1 });
            let habit = habit.unwrap_or_else(|| Habit::any(style.player, rng));
            next.inputs = self.inputs(players, &held, habit, rng);
            for newcomer in (players - before).iter().map(Slot::from) {
                if next.inputs.iter().all(|(slot, _)| *slot != newcomer) {
                    next.inputs.push((newcomer, self.input.at_rest.clone()));
                }
            }
            next.inputs.iter().for_each(|(slot, input)| held[*slot].copy_from_slice(input));
            let end = tick + rng.u64(1..=style.longest_hold);
            while tick < end {
                let ticks = tick..end.min(tick + LONGEST_MOVE);
                tick = ticks.end;
                moves.push(Move { ticks, habit: Some(habit), ..std::mem::take(&mut next) });
            }
            if tick - from.next_tick() >= LONGEST_STRETCH {
                break;
            }
        }
        moves
    }

    /// Someone always stays in the match.
    fn join_or_leave(&self, tick: Tick, players: &mut PlayerSet, rng: &mut Rng) -> Option<Presence> {
        let may_join =
            if players.len() < self.most_players { self.roster - *players } else { PlayerSet::EMPTY };
        let may_leave = if self.may_leave && players.len() > 1 { *players } else { PlayerSet::EMPTY };
        let joined = !may_join.is_empty() && (may_leave.is_empty() || rng.u8(..4) > 0);
        let player = any_of(if joined { may_join } else { may_leave }, rng)?;
        players.set(player, joined);
        Some(Presence { tick, player, joined })
    }

    fn commands(&self, tick: Tick, senders: PlayerSet, rng: &mut Rng) -> Vec<Command> {
        let mut commands: Vec<Command> = Vec::new();
        for _ in 0..[0, 1, 1, 2][rng.usize(..4)] {
            let Some(player) = any_of(senders, rng) else { break };
            let quoted =
                rng.choice(&self.quoted_commands).filter(|_| self.declared_commands.is_empty() || rng.bool());
            let repeated = commands.last().filter(|_| rng.bool());
            if let Some(command) = repeated.or(quoted) {
                commands.push(Command { tick, player, ..command.clone() });
            } else if let Some((name, values)) = rng.choice(&self.declared_commands) {
                commands.push(Command { tick, player, name: name.clone(), value: values.any_command(rng) });
            }
        }
        commands.sort_by_key(|command| command.player);
        commands
    }

    fn inputs(
        &self,
        players: PlayerSet,
        held: &Inputs,
        habit: Habit,
        rng: &mut Rng,
    ) -> Vec<(Slot, Vec<Word>)> {
        let slots = SlotSet { players, server: self.plays_server };
        let Some(first) = slots.iter().nth(habit.player % slots.len().max(1)) else { return Vec::new() };
        let input = self.changed(&held[first], habit, rng);
        match habit.who {
            Who::One => vec![(first, input)],
            Who::Each => slots.iter().map(|slot| (slot, self.changed(&held[slot], habit, rng))).collect(),
            Who::AllAlike => slots.iter().map(|slot| (slot, input.clone())).collect(),
        }
    }

    fn changed(&self, held: &[Word], habit: Habit, rng: &mut Rng) -> Vec<Word> {
        let mut input = match habit.change {
            Change::OneMore => held,
            Change::Quote => rng.choice(&self.quoted_inputs).unwrap_or(&self.input.at_rest),
            _ => &self.input.at_rest,
        }
        .to_vec();
        match habit.change {
            Change::LetGo | Change::Quote => {}
            Change::Many(chance) => self.input.change_many(&mut input, chance, rng),
            Change::OneAlone | Change::OneMore => self.input.change_one(habit.lane, &mut input, rng),
        }
        input
    }
}

fn any_of(players: PlayerSet, rng: &mut Rng) -> Option<PlayerId> {
    players.iter().nth(rng.usize(..players.len().max(1)))
}

/// Copies of at most [`MOST_QUOTED`] items, evenly spaced.
fn spread<T: Clone>(items: Vec<&T>) -> Vec<T> {
    let step = items.len().div_ceil(MOST_QUOTED).max(1);
    items.into_iter().step_by(step).cloned().collect()
}

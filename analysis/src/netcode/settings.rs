//! Everything that decides a simulation's outcome, besides the match itself.

use std::ops::Range;

use netinput_formats::{PlayerId, PlayerIds, PlayerSet, Tick};

use super::{BadSetting, Link};

/// What happens to an input that misses its tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// A server runs the match; the last input stands for a late one, for good.
    Server,
    /// Peers guess a late input, then roll back and run again when it arrives.
    Rollback,
}

impl Mode {
    /// The other of the two models.
    pub fn other(self) -> Self {
        if self == Self::Server { Self::Rollback } else { Self::Server }
    }
}

/// Some ticks of one player, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    /// The player.
    pub player: PlayerId,
    /// The first tick.
    pub first: Tick,
    /// The last tick.
    pub last: Tick,
}

/// The model, the links, and what is made to happen on them by hand.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The model.
    pub mode: Mode,
    /// Decides each packet's fate.
    pub seed: u64,
    /// Each player's link.
    pub links: [Link; PlayerId::COUNT],
    /// Ticks between sampling an input or a command and the tick that it is for.
    pub input_delay: u32,
    /// In `rollback`, how many ticks a peer guesses before it stalls.
    pub window: u32,
    /// In `server`, how many ticks a client runs ahead beyond its delay.
    /// None means one tick, or zero on a perfect link.
    pub margin: Option<u32>,
    /// Milliseconds of silence after which a player is disconnected.
    pub timeout: f64,
    /// Inputs that are held back until the tick after the stretch.
    pub late: Vec<Stretch>,
    /// Times in which every packet to or from a player is lost.
    pub outages: Vec<Stretch>,
    /// Times for which a player leaves the match. They send no input and no command meanwhile.
    pub away: Vec<Stretch>,
    /// The peers whose history is kept, for [`Outcome::trace_of`](super::Outcome::trace_of).
    /// On a long match with many players, each takes much memory.
    pub keep: PlayerSet,
    /// Whether each copy of the game must share nothing with the others, as on real machines.
    pub isolated: bool,
}

impl Settings {
    /// The most ticks of input delay, window or margin.
    pub const MOST_TICKS: u32 = 1000;

    /// Perfect links, and no history kept.
    pub fn new(mode: Mode) -> Self {
        Self {
            mode,
            seed: 0,
            links: [Link::default(); PlayerId::COUNT],
            input_delay: 0,
            window: 8,
            margin: None,
            timeout: 5000.0,
            late: Vec::new(),
            outages: Vec::new(),
            away: Vec::new(),
            keep: PlayerSet::EMPTY,
            isolated: false,
        }
    }

    /// The same link for everyone.
    pub fn with_link(self, link: Link) -> Self {
        Self { links: [link; PlayerId::COUNT], ..self }
    }

    /// A [random link](Link::random) for each player, from the seed. The match's inputs stay as they
    /// are in `rollback`, so its checksums should too.
    pub fn random(mode: Mode, seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        Self {
            seed,
            links: std::array::from_fn(|_| Link::random(&mut rng)),
            timeout: 60_000.0,
            ..Self::new(mode)
        }
    }

    /// How many ticks a client on this link runs ahead beyond its delay.
    pub fn margin_of(&self, link: &Link) -> u32 {
        self.margin.unwrap_or(u32::from(!link.is_perfect()))
    }

    /// Who has a machine: the players, and in `rollback` someone to watch a lone one.
    pub fn peers(&self, players: PlayerSet) -> PlayerSet {
        let alone = self.mode == Mode::Rollback && players.len() == 1;
        let watcher = PlayerId::all().find(|&player| alone && !players.contains(player));
        players.iter().chain(watcher).collect()
    }

    /// The peer that is likely to see the most: one whose own inputs are not made late by hand.
    pub fn witness(&self, players: PlayerSet) -> PlayerId {
        let troubled =
            |player: &PlayerId| self.late.iter().chain(&self.outages).any(|it| it.player == *player);
        let peers = self.peers(players);
        let lone = |player: &PlayerId| peers != players && players.contains(*player);
        peers.iter().min_by_key(|player| (lone(player), troubled(player))).unwrap_or_default()
    }

    /// Refuses what is impossible for a match of these players and ticks.
    pub fn check(&self, players: PlayerSet, ids: &PlayerIds, ticks: &Range<Tick>) -> Result<(), BadSetting> {
        self.links.iter().try_for_each(Link::check)?;
        let counts = [
            ("input-delay", self.input_delay),
            ("window", self.window),
            ("margin", self.margin.unwrap_or(0)),
        ];
        for (name, count) in counts {
            BadSetting::unless_within(name, count.into(), 0.0, Self::MOST_TICKS.into(), "ticks")?;
        }
        BadSetting::unless_within("disconnect-after", self.timeout, 1.0, 600_000.0, "ms")?;
        for (name, stretches) in [("late", &self.late), ("outage", &self.outages), ("away", &self.away)] {
            for &Stretch { player, first, last } in stretches {
                if !players.contains(player) {
                    return Err(BadSetting::not_playing(name, &ids.name(player), players, ids));
                }
                let fault = if last < first {
                    "ends before it begins".into()
                } else if first >= ticks.end || last < ticks.start {
                    format!("is outside the trace, which has ticks {} to {}", ticks.start, ticks.end - 1)
                } else {
                    continue;
                };
                return Err(BadSetting {
                    name,
                    fault: format!("{}:{first}-{last} {fault}", ids.show(player)),
                });
            }
        }
        Ok(())
    }
}

impl Stretch {
    /// Whether any of these holds a player's tick.
    pub(super) fn any_holds(stretches: &[Self], player: PlayerId, tick: Tick) -> bool {
        stretches.iter().any(|it| it.player == player && (it.first..=it.last).contains(&tick))
    }
}

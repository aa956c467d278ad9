//! The files that a user would have for a match of some size and shape.

use std::fs;
use std::path::Path;

use anyhow::Context;
use netinput_runner::game::bundled;

use crate::workload::Scale;

/// A size and shape of match, played by bots.
pub struct Case {
    pub name: &'static str,
    pub game: Game,
    pub players: usize,
    pub ticks: u64,
    pub seed: u64,
}

#[derive(Clone, Copy)]
pub enum Game {
    Arena,
    /// Animals that the players drive about, with an input of this many fields.
    Herd {
        entities: usize,
        fields: usize,
    },
}

impl Case {
    /// Three lengths, three numbers of players, many entities and many fields.
    pub fn all(scale: Scale) -> [Self; 8] {
        let case = |name, game, players, ticks| Case { name, game, players, ticks, seed: scale.seed };
        let herd = |entities, fields| Game::Herd { entities, fields };
        let minute = scale.ticks / 60;
        let hour = scale.ticks;
        [
            case("10 s", herd(10, 3), 4, hour / 360),
            case("1 h", herd(10, 3), 4, hour),
            case("10 h", herd(10, 3), 4, 10 * hour),
            case("arena, 1 player, 10 min", Game::Arena, 1, 10 * minute),
            case("arena, 4 players, 10 min", Game::Arena, 4, 10 * minute),
            case("arena, 16 players, 10 min", Game::Arena, 16, 10 * minute),
            case("10,000 entities, 1 min", herd(10_000, 3), 4, minute),
            case("200 fields, 10 min", herd(10, 200), 4, 10 * minute),
        ]
    }

    /// Writes the game, two changed versions of it and a script.
    pub fn write_files(&self, folder: &Path) -> anyhow::Result<()> {
        let game = match self.game {
            Game::Arena => bundled::source("arena").context("the arena is not bundled")?.into(),
            Game::Herd { entities, fields } => herd(entities, fields, self.players),
        };
        let clock = |fields: &str, step: &str| {
            format!(
                "{game}\nsingleton Sundial {{ int ticks; {fields} }}\nsystem Shadow(Time time, mut Sundial dial) {{ dial.ticks += {step}; }}\n"
            )
        };
        fs::write(folder.join("game.purr"), clock("", "1"))?;
        fs::write(folder.join("grown.purr"), clock("int spare;", "1"))?;
        fs::write(
            folder.join("faulty.purr"),
            clock("", &format!("time.tick == {} ? 2 : 1", self.ticks - 2)),
        )?;
        Ok(fs::write(folder.join("script.ron"), self.script())?)
    }

    pub fn script(&self) -> String {
        let players: Vec<_> = (0..self.players as u64).collect();
        let bots: Vec<_> = players
            .iter()
            .map(|player| format!("Bot(player: {player}, seed: {})", self.seed * 100 + player))
            .collect();
        format!("(ticks: {}, players: {players:?}, steps: [{}])", self.ticks, bots.join(", "))
    }
}

fn herd(entities: usize, fields: usize, players: usize) -> String {
    let extras = 3..fields;
    let declared: String =
        extras.clone().map(|n| format!("{} extra{n}; ", if n % 4 == 0 { "float" } else { "bool" })).collect();
    let summed: String =
        extras
            .map(|n| {
                if n % 4 == 0 {
                    format!(" + pad.extra{n}")
                } else {
                    format!(" + (pad.extra{n}.down ? 1 : 0)")
                }
            })
            .collect();
    format!(
        "input Pad {{ [Clamp(-1, 1)] float2 call; bool whistle; {declared}}}
scene Main {{ }}
component Animal {{ float2 at; float2 pace; float fright; }}
event(Spawned) Stock(with Main) {{
    for (var n = 0; n < {entities}; n++) Spawn(Animal {{ at = float2(n % 97, n % 89) }}, Owner {{ player = PlayerID(n % {players}) }});
}}
system Listen(Pad pad, mut Animal animal) {{
    animal.fright = animal.fright * 0.5 + (pad.whistle.down ? 8 : 1){summed};
    animal.pace = animal.pace * 0.9 + pad.call * animal.fright;
}}
system Wander(Time time, mut Animal animal) {{
    animal.at = Math.Clamp(animal.at + animal.pace * time.dt, -100, 100);
}}"
    )
}

//! Two peers playing a match with rollbacks, each in its own process and each recording a trace.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use netinput_formats::Tick;
use netinput_recorder::{Recorder, Recording, Status, bridge};

use crate::exhibit::{Exhibit, Pad};

/// How many ticks an input takes to reach the other peer.
const LAG: usize = 3;
/// Nobody fires before this tick, and until they next move the sticks rest on exact quarters.
const WARM_UP: usize = 100;

/// What a player does. Sticks move every 20 ticks. Player 0 fires on ticks 100 to 102, and every 50 ticks after that.
fn pad(player: usize, tick: usize) -> Pad {
    let moves = (tick + 7 * player) / 20;
    let mut random = fastrand::Rng::with_seed((moves * 2 + player) as u64);
    let stick = if moves * 20 < WARM_UP + 7 * player {
        f32::from(random.i8(-4..=4)) / 4.0
    } else {
        random.f32() * 2.0 - 1.0
    };
    Pad { stick, fire: tick >= WARM_UP && (tick + 13 * player) % 50 < 3 }
}

/// Plays as player 0, against a second process of this program that `guest_arguments` start.
pub fn host<E: Exhibit>(folder: &Path, ticks: usize, guest_arguments: &[String]) -> anyhow::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.envs(E::GUEST_VARIABLES.iter().copied());
    let mut guest = command.args(guest_arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (to, from) = guest.stdin.take().zip(guest.stdout.take()).context("the guest has no pipes")?;
    let desync = play::<E>(0, folder, ticks, BufReader::new(from), to);
    let ended = guest.wait()?;
    match desync? {
        Some(tick) => println!("the peers disagree: their checksums differ at tick {tick}"),
        None => println!("the peers agree on all {ticks} ticks"),
    }
    ensure!(ended.success(), "the guest failed");
    println!("wrote {} and {}", trace_path(folder, 0).display(), trace_path(folder, 1).display());
    Ok(())
}

/// Plays as player 1, with stdin and stdout for a socket.
pub fn guest<E: Exhibit>(folder: &Path, ticks: usize) -> anyhow::Result<()> {
    play::<E>(1, folder, ticks, std::io::stdin().lock(), std::io::stdout().lock()).map(drop)
}

fn trace_path(folder: &Path, player: usize) -> std::path::PathBuf {
    folder.join(format!("peer{player}.ron.zst"))
}

/// Returns the first tick on which the two peers' checksums differ.
fn play<E: Exhibit>(
    player: usize,
    folder: &Path,
    ticks: usize,
    from: impl BufRead,
    mut to: impl Write,
) -> anyhow::Result<Option<usize>> {
    let mut peer = Peer::<E>::start(player, folder)?;
    let mut lines = from.lines();
    let mut exchange = |message: String| {
        writeln!(to, "{message}")?;
        lines.next().context("the other peer has gone")?.map_err(anyhow::Error::from)
    };
    let mut in_flight = Vec::new();
    let mut desync = None;
    for now in 0..ticks + LAG {
        let (played, sent) =
            E::share(now.checked_sub(E::INPUT_DELAY).map_or_else(Pad::default, |read| pad(player, read)));
        let reply = exchange(format!("{} {}", sent.stick, sent.fire))?;
        let (stick, fire) = reply.split_once(' ').context("the other peer sent no input")?;
        in_flight.push(Pad { stick: stick.parse()?, fire: fire.parse()? });
        if let Some(arrived) = now.checked_sub(LAG) {
            peer.receive(in_flight[arrived])?;
            let checksum = peer.runs[arrived].checksum.to_string();
            if exchange(checksum.clone())? != checksum {
                peer.recorder.desync(Tick(arrived as u64));
                desync = desync.or(Some(arrived));
            }
        }
        if now < ticks {
            peer.run(played, E::pad_to_record(played, pad(player, now)), None)?;
            peer.game.present(played);
        }
        // The guest's screen is slower, and shows every other tick.
        if player == 0 || now % 2 == 1 {
            peer.game.draw(&mut Vec::new());
        }
    }
    peer.recorder.finish()?;
    Ok(desync)
}

struct Peer<E> {
    player: usize,
    game: E,
    recorder: Recorder<Pad>,
    /// The other player's inputs that have arrived.
    remote: Vec<Pad>,
    runs: Vec<Run<E>>,
}

/// The latest run of one tick.
struct Run<E> {
    before: E,
    pads: [Pad; 2],
    /// What the trace has for the local player.
    recorded: Pad,
    checksum: u64,
}

impl<E: Exhibit> Peer<E> {
    fn start(player: usize, folder: &Path) -> anyhow::Result<Self> {
        let seed = E::seed(player);
        let mut game = E::start(seed);
        game.seat(player);
        let recording = Recording::new(E::NAME, 60).build(E::BUILD).local_player(player);
        let recorder = recording.setup(&seed).start_state(&game).create(trace_path(folder, player))?;
        Ok(Self { player, game, recorder, remote: Vec::new(), runs: Vec::new() })
    }

    /// Runs the next tick. Where the other player's input has not arrived, their last stands in.
    /// `earlier` is its checksum from before a rollback.
    fn run(&mut self, local: Pad, recorded: Pad, earlier: Option<u64>) -> anyhow::Result<()> {
        let tick = self.runs.len();
        let other = 1 - self.player;
        let mut pads = [local; 2];
        let mut statuses = [Status::Confirmed; 2];
        (pads[other], statuses[other]) = match self.remote.get(tick) {
            Some(&pad) => (pad, Status::Confirmed),
            None => (self.remote.last().copied().unwrap_or_default(), Status::Guessed),
        };
        let before = self.game.clone();
        self.recorder.saved();
        self.game.step(pads);
        let mut in_trace = pads;
        in_trace[self.player] = recorded;
        self.recorder.advanced(in_trace.iter().zip(statuses));
        self.recorder.state(&self.game);
        let own = earlier
            .filter(|_| E::KEEPS_FIRST_CHECKSUM)
            .or(self.game.checksum())
            .inspect(|&own| self.recorder.checksum(own));
        let checksum = own.map_or_else(|| bridge::checksum(&self.game).map(|checksum| checksum.0), Ok)?;
        self.runs.push(Run { before, pads, recorded, checksum });
        Ok(())
    }

    /// Takes the other player's next input, and rolls back if the guess for it was wrong.
    fn receive(&mut self, pad: Pad) -> anyhow::Result<()> {
        let tick = self.remote.len();
        self.remote.push(pad);
        if self.runs[tick].pads[1 - self.player] != pad {
            let undone = self.runs.split_off(tick);
            self.game.load(&undone[0].before);
            self.recorder.loaded(Tick(tick as u64));
            undone
                .iter()
                .try_for_each(|run| self.run(run.pads[self.player], run.recorded, Some(run.checksum)))?;
        }
        self.recorder.confirmed(Tick(tick as u64));
        Ok(())
    }
}

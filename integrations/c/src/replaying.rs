//! A game in C as a [`Game`], for the Rust server to drive.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::sync::Arc;

use anyhow::{Context, Result};
use netinput_formats::game::Interface;
use netinput_formats::input::Frame;
use netinput_formats::state::StateRules;
use netinput_formats::trace::{GameIdentity, Header};
use netinput_formats::{Checksum, PlayerId, TickRate, Value};
use netinput_recorder::bridge::packed;
use netinput_runner::game::{
    Breakpoint, Debuggable, Game, GameError, GameSource, Playable, ProbeRequest, Probed, SaveId,
};
use netinput_runner::process;

use crate::abi::Buffer;
use crate::game::ForeignGame;
use crate::memory::Aligned;

/// Memory may hold pointers and lengths, so a trace, which may be a stranger's, never gets to fill it.
const NO_RESUME: GameError = GameError::Unsupported("carry on from a stored state");

/// Answers the requests on stdin until it ends.
pub fn serve(game: ForeignGame) -> Result<()> {
    game.check_can_replay()?;
    let identity = GameIdentity {
        name: game.name.clone(),
        build: game.build.clone(),
        state_rules: StateRules::CURRENT,
        ..GameIdentity::default()
    };
    let replies = take_stdout().context("cannot set stdout aside")?;
    match process::serve_to::<File>(&Source { identity, game: game.into() }, replies) {
        // The driver has gone, as it does at the first desync.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        ended => ended.context("cannot answer the requests on stdin"),
    }
}

/// Keeps stdout for the replies, and points the game's own at stderr. C's stdio shares no lock with
/// Rust's, so what the game prints could otherwise land in the middle of a reply.
fn take_stdout() -> io::Result<File> {
    #[cfg(unix)]
    let replies = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    #[cfg(windows)]
    let replies = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
    // SAFETY: it takes no pointer, and both descriptors stay open.
    match unsafe { libc::dup2(2, 1) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(replies.into()),
    }
}

/// The server opens one copy of the game and starts it again for each match.
struct Source {
    identity: GameIdentity,
    game: Arc<ForeignGame>,
}

impl GameSource for Source {
    fn identity(&self) -> &GameIdentity {
        &self.identity
    }

    fn open(&self) -> Result<Box<dyn Game>, GameError> {
        Ok(Box::new(Adapter {
            game: self.game.clone(),
            interface: Interface { input: self.game.schema.clone(), ..Interface::default() },
            inputs: Aligned::zeroed(self.game.input.size * PlayerId::COUNT),
            saves: Vec::new(),
            room: Buffer::default(),
            packed: Vec::new(),
            probes: ProbeRequest::default(),
            breakpoint: Breakpoint::default(),
        }))
    }

    fn tick_rate(&self) -> Option<TickRate> {
        Some(self.game.tick_rate)
    }

    fn may_resume(&self) -> bool {
        false
    }
}

struct Adapter {
    game: Arc<ForeignGame>,
    interface: Interface,
    /// Every player's input, as the game's own type.
    inputs: Aligned,
    saves: Vec<Option<Buffer>>,
    /// Room to work a checksum out in.
    room: Buffer,
    packed: Vec<u8>,
    probes: ProbeRequest,
    breakpoint: Breakpoint,
}

fn failed(error: anyhow::Error) -> GameError {
    GameError::Failed(format!("{error:#}"))
}

impl Playable for Adapter {}

impl Game for Adapter {
    fn interface(&self) -> &Interface {
        &self.interface
    }

    fn start(&mut self, header: &Header) -> Result<(), GameError> {
        if header.start.resume.is_some() {
            return Err(NO_RESUME);
        }
        self.saves.clear();
        self.inputs.bytes_mut().fill(0);
        self.game.start(&header.start.setup, header.local_player).map_err(failed)
    }

    fn step(&mut self, frame: &Frame<'_>) -> Result<(), GameError> {
        if !frame.commands.is_empty() {
            return Err(GameError::Unsupported("take commands"));
        }
        // Every input is written again, in case the game changed the last ones in place.
        let places = self.inputs.bytes_mut().chunks_exact_mut(self.game.input.size);
        for (player, place) in frame.inputs.stored().players.iter().zip(places) {
            self.game.input.write(&frame.inputs[player], place);
        }
        self.breakpoint.pass();
        self.probes.during_step(|| self.game.step(frame.tick, &mut self.inputs, frame.players));
        Ok(())
    }

    fn save(&mut self, id: SaveId) -> Result<(), GameError> {
        if self.saves.len() <= id.index() {
            self.saves.resize_with(id.index() + 1, || None);
        }
        self.game.save(self.saves[id.index()].get_or_insert_default()).map_err(failed)
    }

    fn load(&mut self, id: SaveId) -> Result<(), GameError> {
        let saved = self.saves.get(id.index()).and_then(Option::as_ref);
        self.game.load(saved.ok_or(GameError::Unsupported("load a state that it has not saved"))?);
        Ok(())
    }

    fn forget(&mut self, id: SaveId) {
        self.saves.get_mut(id.index()).map(Option::take);
    }

    fn checksum(&mut self, out: &mut Vec<Checksum>) -> Result<(), GameError> {
        out.push(match self.game.own_checksum() {
            Some(own) => Checksum(own),
            None => {
                self.game.layout.pack(self.game.state(&mut self.room).map_err(failed)?, &mut self.packed);
                packed::checksum(&self.packed)
            }
        });
        Ok(())
    }

    fn hashes_whole_state(&mut self) -> Result<bool, GameError> {
        Ok(self.game.own_checksum().is_none())
    }

    fn state(&mut self) -> Result<Value, GameError> {
        self.game.state_value().map_err(failed)
    }

    fn export(&mut self) -> Result<Value, GameError> {
        Err(NO_RESUME)
    }

    fn debuggable(&mut self) -> Option<&mut dyn Debuggable> {
        Some(&mut self.breakpoint)
    }

    fn probed(&mut self) -> Option<&mut dyn Probed> {
        Some(&mut self.probes)
    }
}

//! The functions that `netinput.h` declares, except for the probes.
#![expect(clippy::missing_safety_doc, reason = "each pointer is null, or is as the header says")]

use std::cell::Cell;
use std::ffi::{c_char, c_int, c_void};
use std::io::Write;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};

use crate::abi::{self, Buffer};
use crate::boundary::{guarded, last_error, text};
use crate::game::ForeignGame;
use crate::memory::Memory;
use crate::recording::Session;
use crate::replaying;

/// `netinput_recorder`, which C sees only by its address.
pub struct RecorderHandle(Mutex<Session>);

thread_local! {
    /// Whether this thread holds a recorder, and so is in a callback if it calls again.
    static IS_IN_CALL: Cell<bool> = const { Cell::new(false) };
}

/// Why the last `netinput_record` failed. A game that looks only at `netinput_finish` still learns it.
static START_FAILURE: Mutex<Option<String>> = Mutex::new(None);

const CALLED_BACK: &str = "a callback may not call a recorder";

#[cold]
fn no_recorder() -> anyhow::Error {
    match &*START_FAILURE.lock().unwrap_or_else(PoisonError::into_inner) {
        Some(failure) => anyhow!("the recorder is NULL, and netinput_record failed: {failure}"),
        None => anyhow!("the recorder is NULL"),
    }
}

/// Runs a call on a recorder, which is null or has not been finished.
#[inline]
unsafe fn with_session(recorder: *mut RecorderHandle, call: impl FnOnce(&mut Session) -> Result<()>) -> bool {
    let is_called_back = IS_IN_CALL.replace(true);
    let done = guarded(|| {
        ensure!(!is_called_back, CALLED_BACK);
        // SAFETY: the caller promises that it is null or live.
        let handle = unsafe { recorder.as_ref() }.ok_or_else(no_recorder)?;
        call(&mut *handle.0.lock().ok().context("an earlier call failed inside netinput")?)
    });
    IS_IN_CALL.set(is_called_back);
    done.is_some()
}

/// Starts a trace.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netinput_record(
    game: *const abi::Game,
    path: *const c_char,
    setup: *const c_void,
    local_player: c_int,
) -> *mut RecorderHandle {
    let start = || {
        // SAFETY: the header asks this of the caller.
        let game = unsafe { ForeignGame::new(game) }?;
        // SAFETY: as above.
        let path = unsafe { text(path, "the path") }?;
        ensure!(setup.is_null() || game.setup.size > 0, "a set-up needs a `setup_type`");
        // SAFETY: as above.
        let setup = unsafe { Memory::new(setup, game.setup.size, "the set-up") }?;
        Session::start(game, path.as_ref(), setup, local_player)
    };
    let session = guarded(|| {
        let started = start();
        let failure = started.as_ref().err().map(|error| format!("{error:#}"));
        *START_FAILURE.lock().unwrap_or_else(PoisonError::into_inner) = failure;
        started
    });
    session.map_or(std::ptr::null_mut(), |session| Box::into_raw(Box::new(RecorderHandle(session.into()))))
}

/// The game has run a tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netinput_advanced(
    recorder: *mut RecorderHandle,
    inputs: *const c_void,
    size: usize,
    absent: u64,
) -> bool {
    // SAFETY: the header asks this of the caller.
    unsafe {
        with_session(recorder, |session| {
            session.essential(|session| session.advanced(Memory::new(inputs, size, "`inputs`")?, absent))
        })
    }
}

/// The game has saved its state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netinput_saved(recorder: *mut RecorderHandle, slot: *const c_void) -> bool {
    // SAFETY: the header asks this of the caller.
    unsafe { with_session(recorder, |session| session.essential(|session| session.saved(slot.addr()))) }
}

/// The game has loaded a state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netinput_loaded(recorder: *mut RecorderHandle, slot: *const c_void) -> bool {
    // SAFETY: the header asks this of the caller.
    unsafe { with_session(recorder, |session| session.essential(|session| session.loaded(slot.addr()))) }
}

/// Every tick up to this one is final.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netinput_confirmed(recorder: *mut RecorderHandle, tick: i64) -> bool {
    // SAFETY: the header asks this of the caller.
    unsafe { with_session(recorder, |session| session.confirmed(tick)) }
}

/// Peers disagree about the state after this tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netinput_desync(recorder: *mut RecorderHandle, tick: i64) -> bool {
    // SAFETY: the header asks this of the caller.
    unsafe { with_session(recorder, |session| session.desync(tick)) }
}

/// Leaves a note on the last tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netinput_note(recorder: *mut RecorderHandle, note: *const c_char) -> bool {
    // SAFETY: the header asks this of the caller.
    unsafe { with_session(recorder, |session| session.note(text(note, "the note")?)) }
}

/// Closes the trace, frees the recorder and sets it to null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netinput_finish(recorder: *mut *mut RecorderHandle) -> bool {
    let finish = || {
        ensure!(!IS_IN_CALL.get(), CALLED_BACK);
        // SAFETY: the header asks this of the caller.
        let recorder = unsafe { recorder.as_mut() }.map(std::mem::take).filter(|handle| !handle.is_null());
        // SAFETY: `netinput_record` boxed it, and the game's pointer to it is now null.
        let handle = unsafe { Box::from_raw(recorder.ok_or_else(no_recorder)?) };
        let failed_inside = handle.0.is_poisoned();
        handle.0.into_inner().unwrap_or_else(PoisonError::into_inner).finish()?;
        ensure!(!failed_inside, "the trace ends early, since a call failed inside netinput");
        Ok(())
    };
    guarded(finish).is_some()
}

/// Adds bytes to a save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netinput_write(buffer: *mut Buffer, data: *const c_void, size: usize) -> bool {
    let write = || {
        // SAFETY: the header asks this of the caller.
        let buffer = unsafe { buffer.as_mut() }.context("the buffer is NULL")?;
        let was_broken = std::mem::replace(&mut buffer.is_broken, true);
        // SAFETY: as above.
        let data = unsafe { Memory::new(data, size, "`data`") }?;
        buffer.bytes.try_reserve(size)?;
        buffer.bytes.extend_from_slice(data.whole());
        buffer.is_broken = was_broken;
        Ok(())
    };
    guarded(write).is_some()
}

/// Why this thread's last failed call failed.
#[unsafe(no_mangle)]
pub extern "C" fn netinput_error() -> *const c_char {
    last_error()
}

/// Whether netinput started this process.
#[unsafe(no_mangle)]
pub extern "C" fn netinput_is_replay() -> bool {
    std::env::var_os(netinput_runner::process::ENVIRONMENT).is_some()
}

/// Answers netinput's requests, and gives the exit code.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netinput_serve(game: *const abi::Game) -> c_int {
    let serve = || {
        // SAFETY: the header asks this of the caller.
        let served = unsafe { ForeignGame::new(game) }.and_then(replaying::serve);
        // netinput shows the last lines of a game that exits.
        served.inspect_err(|error| drop(writeln!(std::io::stderr(), "netinput_serve: {error:#}")))
    };
    guarded(serve).map_or(2, |()| 0)
}

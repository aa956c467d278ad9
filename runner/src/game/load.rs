//! Reading a declared game from a file, a folder or a trace.

use std::io;
use std::path::{Path, PathBuf};

use netinput_formats::game::SourceFile;
use netinput_formats::trace::GameIdentity;
use netinput_formats::{limits, text};
#[cfg(feature = "lang")]
use netinput_lang::VERSION;

#[cfg(feature = "lang")]
use super::declared::compile;
use super::{Author, LoadError, SharedGame, bundled};
use crate::folder::source_candidates;

/// How a bundled game's build id begins, by which its traces find it again.
const BUNDLED_BUILD: &str = "bundled-";

/// A program without the language knows no version of it.
#[cfg(not(feature = "lang"))]
const VERSION: u32 = 0;

/// Compiles the game in a file, or in all `.purr` and `.tide` files under a folder.
///
/// Where there is no such file, the bare name of a bundled game, such as `arena`, is that game.
pub fn load_declared(path: &Path) -> Result<SharedGame, LoadError> {
    compile_declared(read_declared(path)?)
}

/// Compiles the source that an identity holds. For the one in a trace, use [`compile_copy`].
pub fn compile_declared(identity: GameIdentity) -> Result<SharedGame, LoadError> {
    compile(identity, Author::User)
}

/// Compiles the copy of a game in a trace, which runs within the limits on a stranger's file.
pub fn compile_copy(identity: GameIdentity) -> Result<SharedGame, LoadError> {
    compile(identity, Author::Stranger)
}

/// Whether a trace carries a copy of its game which [`compile_copy`] can run.
pub fn has_runnable_copy(recorded: &GameIdentity) -> bool {
    cfg!(feature = "lang") && !recorded.source.is_empty()
}

#[cfg(not(feature = "lang"))]
fn compile(_: GameIdentity, _: Author) -> Result<SharedGame, LoadError> {
    Err(LoadError::NoLanguage)
}

/// Reads a game's source as [`load_declared`] does, without compiling it.
pub(crate) fn read_declared(path: &Path) -> Result<GameIdentity, LoadError> {
    let whole = match path.canonicalize() {
        Ok(whole) => whole,
        Err(cause) => {
            return path.to_str().and_then(read_bundled).ok_or(LoadError::Io { path: path.into(), cause });
        }
    };
    // A trace is shared, so it only learns where the game is below the working directory.
    let here = std::env::current_dir().and_then(|here| here.canonicalize()).ok();
    let here = here.filter(|here| whole.starts_with(here) && !reveals_a_home(here, &whole));
    let base = here.as_deref().or(whole.parent()).unwrap_or(&whole);
    let relative = |file: &Path| {
        let parts: Vec<_> =
            file.strip_prefix(base).unwrap_or(file).iter().map(|part| part.to_string_lossy()).collect();
        if parts.is_empty() { ".".into() } else { parts.join("/") }
    };
    let mut source = Vec::new();
    let mut size = 0;
    for file in source_files(&whole)? {
        let failed = |cause| LoadError::Io { path: relative(&file).into(), cause };
        let text = text::read(&file, limits::SOURCE_BYTES).map_err(failed)?;
        size += text.len() as u64;
        if size > limits::SOURCE_BYTES {
            let fault =
                format!("its files are together over the limit of {} MiB", limits::SOURCE_BYTES >> 20);
            return Err(LoadError::Io { path: path.into(), cause: io::Error::other(fault) });
        }
        source.push(SourceFile { path: relative(&file), text });
    }
    if source.is_empty() {
        return Err(LoadError::NoFiles(path.into()));
    }
    let name = if whole.is_dir() { whole.file_name() } else { whole.file_stem() };
    let name = name.unwrap_or_default().to_string_lossy();
    let mut identity = identify(&name, here.is_some().then(|| relative(&whole)), source);
    if bundled_version_of(&identity).is_some() {
        // A user's unchanged copy of a bundled game is still the user's, and may change tomorrow.
        identity.source[0].path.insert_str(0, "./");
    }
    Ok(identity)
}

/// Compiles the bundled game with this name, whatever files there are.
pub fn load_bundled(name: &str) -> Result<SharedGame, LoadError> {
    let absent = || LoadError::Io { path: name.into(), cause: io::ErrorKind::NotFound.into() };
    compile_declared(read_bundled(name).ok_or_else(absent)?)
}

fn read_bundled(name: &str) -> Option<GameIdentity> {
    let file = SourceFile { path: format!("{name}.purr"), text: bundled::source(name)?.into() };
    let mut identity = identify(name, None, vec![file]);
    identity.build.insert_str(0, BUNDLED_BUILD);
    Some(identity)
}

/// Today's version of the bundled game that a trace was recorded with, if it was with one.
pub(crate) fn bundled_version_of(recorded: &GameIdentity) -> Option<GameIdentity> {
    let today = read_bundled(&recorded.name).filter(|_| recorded.path.is_none())?;
    // The first release's traces have no mark in their build id, and are known by their source.
    (recorded.build.starts_with(BUNDLED_BUILD) || recorded.source == today.source).then_some(today)
}

/// The game that a user means by `named`. A bundled game's name means the source file of that name,
/// such as `arena.purr`, if `folder` has one.
pub fn prefer_file(folder: &Path, named: &Path) -> PathBuf {
    if named.to_str().and_then(bundled::source).is_none() || folder.join(named).exists() {
        return named.into();
    }
    let files =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| PathBuf::from(entry.file_name()));
    let is_named = |file: &PathBuf| file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(named));
    files.filter(|file| is_source_file(file) && is_named(file)).min().unwrap_or_else(|| named.into())
}

/// The identity of a declared game. Its build id is a hash of its text.
pub fn identify(name: &str, path: Option<String>, source: Vec<SourceFile>) -> GameIdentity {
    let hash =
        source.iter().fold(0, |hash, file| xxhash_rust::xxh3::xxh3_64_with_seed(file.text.as_bytes(), hash));
    GameIdentity {
        name: name.into(),
        build: format!("{hash:016x}"),
        path,
        source,
        language: VERSION,
        ..GameIdentity::default()
    }
}

/// Whether a file's name is that of a game's source, in any letter case.
pub fn is_source_file(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("purr") || end.eq_ignore_ascii_case("tide"))
}

/// A program started from the desktop can be working in `/`, where a relative path has the user's name in it.
fn reveals_a_home(here: &Path, game: &Path) -> bool {
    // Both paths are canonical, which on Windows puts `\\?\` in front, so the home must be too.
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    here.parent().is_none() || home.is_some_and(|home| game.starts_with(&home) && !here.starts_with(&home))
}

fn source_files(path: &Path) -> Result<Vec<PathBuf>, LoadError> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let files =
        source_candidates(path).map_err(|cause| LoadError::Io { path: path.into(), cause: cause.into() })?;
    Ok(files.into_iter().filter(|file| is_source_file(file)).collect())
}

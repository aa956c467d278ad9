//! Reading a declared game from a file, a folder or a trace.

use std::io;
use std::path::{Path, PathBuf};

use netinput_formats::game::SourceFile;
use netinput_formats::trace::GameIdentity;
use netinput_formats::{limits, text};

use super::{SharedGame, bundled};
use crate::folder::{Links, files_under};

/// Why a declared game cannot run.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// A file or folder could not be read.
    #[error("cannot read the game {}: {cause}", text::printable(&path.to_string_lossy()))]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A folder has no game in it.
    #[error("there is no .purr or .tide file under {}", .0.display())]
    NoFiles(PathBuf),
    /// The source has errors. The text shows each with its place, and is safe to print.
    #[error("the game has errors\n\n{0}")]
    Errors(String),
    /// This program was built without the `lang` feature.
    #[error("this program was built without the game language: use netinput-replay itself")]
    NoLanguage,
}

/// Compiles the game in a file, or in all `.purr` and `.tide` files under a folder.
///
/// Where there is no such file, the bare name of a bundled game, such as `arena`, is that game.
pub fn load_declared(path: &Path) -> Result<SharedGame, LoadError> {
    compile_declared(read_declared(path)?)
}

/// Compiles the source that an identity holds, such as the copy in a trace.
pub fn compile_declared(identity: GameIdentity) -> Result<SharedGame, LoadError> {
    #[cfg(feature = "lang")]
    return super::declared::compile(identity);
    #[cfg(not(feature = "lang"))]
    {
        drop(identity);
        Err(LoadError::NoLanguage)
    }
}

/// Reads a game's source as [`load_declared`] does, without compiling it.
pub(crate) fn read_declared(path: &Path) -> Result<GameIdentity, LoadError> {
    let whole = match (path.canonicalize(), path.to_str().and_then(bundled::source)) {
        (Ok(whole), _) => whole,
        (Err(_), Some(text)) => {
            let name = path.to_string_lossy();
            return Ok(identify(
                &name,
                None,
                vec![SourceFile { path: format!("{name}.purr"), text: text.into() }],
            ));
        }
        (Err(cause), None) => return Err(LoadError::Io { path: path.into(), cause }),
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
    let (mut source, mut size) = (Vec::new(), 0);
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
    Ok(identify(
        &name.unwrap_or_default().to_string_lossy(),
        here.is_some().then(|| relative(&whole)),
        source,
    ))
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
        language: 1,
        ..GameIdentity::default()
    }
}

/// Whether a file's name is that of a game's source, in any letter case.
pub fn is_source_file(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("purr") || end.eq_ignore_ascii_case("tide"))
}

/// A program started from the desktop can be working in `/`, where a relative path has the user's name in it.
fn reveals_a_home(here: &Path, game: &Path) -> bool {
    here.parent().is_none()
        || std::env::home_dir().is_some_and(|home| game.starts_with(&home) && !here.starts_with(&home))
}

fn source_files(path: &Path) -> Result<Vec<PathBuf>, LoadError> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    files_under(path, Links::Leave, is_source_file)
        .map_err(|cause| LoadError::Io { path: path.into(), cause: cause.into() })
}

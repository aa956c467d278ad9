//! A recording whose file another program deletes or replaces.

use std::fs;
use std::path::PathBuf;

use netinput_formats::Tick;
use netinput_formats::output::{Existing, WriteError};
use netinput_formats::trace::{Trace, TraceFile};
use tempfile::TempDir;

use crate::samples::tapping;

/// A recording of `tapping(128)`, of which half has been written.
fn half_recorded() -> (TempDir, PathBuf, TraceFile) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("takes")).unwrap();
    let path = folder.path().join("takes/taps.ron.zst");
    let mut file = TraceFile::create(&path, tapping(128).header, Existing::Refuse).unwrap();
    file.append(tapping(128).body.slice(Tick(0)..Tick(64))).unwrap();
    (folder, path, file)
}

fn record_the_rest(mut file: TraceFile) -> Result<(), WriteError> {
    file.append(tapping(128).body.slice(Tick(64)..Tick(128)))?;
    file.finish()
}

#[test]
fn a_recording_that_is_deleted_with_its_folder_is_put_back() {
    let (folder, path, file) = half_recorded();
    fs::remove_dir_all(folder.path().join("takes")).unwrap();
    record_the_rest(file).unwrap();
    assert_eq!(Trace::open(&path).unwrap(), tapping(128));
}

#[test]
fn a_deleted_recording_is_back_before_it_ends_and_goes_on_growing() {
    let (_folder, path, mut file) = half_recorded();
    fs::remove_file(&path).unwrap();
    file.sync().unwrap();
    assert_eq!(Trace::open(&path).unwrap().ticks(), Tick(0)..Tick(64));
    record_the_rest(file).unwrap();
    assert_eq!(Trace::open(&path).unwrap(), tapping(128));
}

#[test]
fn a_replaced_recording_is_kept_beside_the_file_that_replaced_it() {
    let (_folder, path, file) = half_recorded();
    // Windows lets an open file be moved away, and not be replaced in one step.
    #[cfg(windows)]
    fs::rename(&path, path.with_file_name("moved")).unwrap();
    tapping(5).save(&path, Existing::Replace).unwrap();
    let replacement = fs::read(&path).unwrap();
    let error = record_the_rest(file).unwrap_err();
    assert!(error.to_string().contains("recovered-1-taps.ron.zst"), "{error}");
    assert_eq!(Trace::open(&path.with_file_name("recovered-1-taps.ron.zst")).unwrap(), tapping(128));
    assert_eq!(fs::read(&path).unwrap(), replacement);
}

#[test]
fn a_recording_that_is_written_over_fails_and_adds_nothing() {
    let (_folder, path, file) = half_recorded();
    fs::write(&path, "notes").unwrap();
    let error = record_the_rest(file).unwrap_err();
    assert!(error.to_string().contains("another program wrote into the file"), "{error}");
    assert_eq!(fs::read(&path).unwrap(), b"notes");
}

#[test]
fn a_recording_that_cannot_be_put_back_fails() {
    let (folder, _, file) = half_recorded();
    fs::remove_dir_all(folder.path().join("takes")).unwrap();
    fs::write(folder.path().join("takes"), "a file where the folder was").unwrap();
    assert!(record_the_rest(file).unwrap_err().to_string().contains("is lost"));
}

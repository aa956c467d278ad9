//! A batch's results as JUnit XML.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use netinput_formats::output::{self, Existing, WriteError};
use netinput_formats::trace::{TraceError, TraceReader, is_trace_name};
use netinput_runner::overwrite;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::one::Checked;
use crate::cli::Exit;
use crate::cli::context::shown;

/// Fails now as writing would, or if the file is an input or a recording.
///
/// In `--junit traces/*` the first trace becomes the flag's value, and so is not among the inputs.
pub fn check(path: &Path, existing: Existing, inputs: Vec<PathBuf>) -> anyhow::Result<()> {
    let has_recording_name = |path: &Path| {
        let ends_in = |wanted: &str| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(wanted));
        is_trace_name(path) || ["zst", "zip", "jsonl"].into_iter().any(ends_in)
    };
    let holds_recording = || {
        path.is_file()
            && !matches!(
                TraceReader::open(path),
                Err(TraceError::Foreign | TraceError::Empty | TraceError::Io(_))
            )
    };
    ensure!(
        !has_recording_name(path)
            && !path.canonicalize().is_ok_and(|target| has_recording_name(&target))
            && !holds_recording()
            && !netinput_runner::import::is_log(path),
        "--junit takes the XML file to write, and {} is a recording: write --junit results.xml",
        shown(path)
    );
    Ok(overwrite::check(path, existing, inputs)?)
}

pub fn write(results: &[Checked], path: &Path, existing: Existing) -> Result<(), WriteError> {
    let mut suite = TestSuite::new("traces");
    suite.add_test_cases(results.iter().map(case));
    let cut_short = results.iter().filter(|checked| checked.cut_short).count();
    suite.add_property(("cut_short", cut_short.to_string().as_str()));
    let mut report = Report::new("netinput-replay");
    report.add_test_suite(suite);
    output::write(path, existing, |out| report.serialize(out).map_err(io::Error::other)).map(drop)
}

fn case(checked: &Checked) -> TestCase {
    let mut status = match checked.exit {
        Exit::Ok => TestCaseStatus::success(),
        Exit::Desync => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Exit::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    status.set_message(&checked.headline).set_description(&checked.text);
    status.set_type(checked.fault.as_deref().unwrap_or("error"));
    let mut case = TestCase::new(&checked.trace, status);
    case.set_classname("traces").set_time(checked.time);
    if checked.cut_short {
        case.add_property(("cut_short", "true"));
    }
    if checked.exit == Exit::Ok {
        case.set_system_out(&checked.brief);
    }
    case
}

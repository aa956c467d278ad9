//! A batch's results as JUnit XML.

use std::io;
use std::path::Path;

use netinput_formats::output::{self, Existing, WriteError};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::one::Checked;
use crate::cli::Exit;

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

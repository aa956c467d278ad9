//! Slow work that ends in a file: shrinking, hunting and reporting.

use anyhow::Context as _;
use netinput_analysis::bug_report::{ATTACHMENT_BYTES, BugReport, LeaveOut};
use netinput_analysis::desync::{
    self, Builds, DEFAULT_DISTANCE, DEFAULT_SEEDS, Extent, SearchError, Shrunk, Verdict,
};
use netinput_formats::trace::Trace;

use super::case::Case;
use crate::model::{Chosen, Document, FileKind, FilePrompt, JobStatus, Model};

#[derive(Clone, Copy)]
pub(super) enum Hunt {
    Synctest,
    Sweep,
}

/// Cancelling the job in the status bar keeps the best trace so far.
pub(super) fn shrink(model: &mut Model, case: Case) {
    let Some(game) = case.game().cloned() else { return };
    let document = case.documents[0].clone();
    let mut traces: Vec<_> = case.documents.iter().map(|document| document.trace().clone()).collect();
    traces.rotate_left(case.desync().map_or(0, |desync| desync.traces[0]));
    let work = move |progress: &JobStatus| {
        if let Some([first, second]) = case.builds() {
            return Ok(desync::shrink_against(
                &traces[0],
                Builds { first: &**first, second: &**second },
                progress,
            )?);
        }
        // Of two peers' traces, the one to shrink is the one that the game does not reproduce.
        let mut shrunk = traces.iter().map(|trace| desync::shrink(trace, &*game, progress));
        let failing = shrunk.find(|shrunk| !matches!(shrunk, Err(SearchError::NothingFails)));
        Ok(failing
            .context("the game reproduces each trace by itself, so there is no failing run to shrink")??)
    };
    model.run("Shrinking", work, |model, Shrunk { trace, extent, before, after, .. }| {
        let how = match extent {
            Extent::Minimal | Extent::Stalled => "Shrunk",
            Extent::Interrupted => "Stopped early, having shrunk",
            Extent::TailOnly => "Only the recording shows this fault, so only its tail was cut:",
        };
        model.messages.info(format!("{how} to {after}, from {before}."));
        save_and_open(model, "Save the smaller trace", "-small.ron.zst", document, trace);
    });
}

pub(super) fn hunt(model: &mut Model, case: Case, hunt: Hunt) {
    let Some(game) = case.game().cloned() else { return };
    let document = case.documents[0].clone();
    let trace = document.trace().clone();
    let work = move |progress: &JobStatus| {
        Ok(match hunt {
            Hunt::Synctest => desync::synctest(&trace, &*game, DEFAULT_DISTANCE, progress),
            Hunt::Sweep => desync::sweep(&trace, &*game, DEFAULT_SEEDS, progress),
        }?)
    };
    model.run("Hunting for a desync", work, |model, desync::Hunt { verdict, reproducer }| {
        model.messages.info(format!("{}: {}.", document.name(), verdict.headline()));
        if let Some(trace) = reproducer {
            save_and_open(model, "Save the trace that reproduces it", "-desync.ron.zst", document, trace);
        }
    });
}

fn save_and_open(model: &mut Model, title: &str, ending: &str, from: Document, trace: Trace) {
    let prompt = FilePrompt::save(title, FileKind::TRACE, model.beside(&from.path, ending));
    model.ask_path(prompt.protecting(&from.original), |model, Chosen { path, existing }| {
        let save = move |_: &_| {
            trace.save(&path, existing)?;
            Ok(Document::new(path, trace.into(), from.game().cloned().map_err(Into::into)))
        };
        model.write("Saving", save, |model, document| {
            model.saved(&document.path);
            model.unless_unsaved(|model| model.show_document(document));
        });
    });
}

pub(super) fn report(model: &mut Model, verdict: Option<Verdict>, leave_out: LeaveOut) {
    let documents: Vec<_> = model.document.iter().chain(&model.compared).cloned().collect();
    let Some(first) = documents.first() else { return };
    let prompt =
        FilePrompt::save("Save a bug report", FileKind::REPORT, model.beside(&first.path, "-report.zip"));
    model.ask_path(prompt.protecting(&first.original), move |model, Chosen { path, existing }| {
        let save = move |_: &_| {
            let mut report = BugReport::new(leave_out);
            documents
                .iter()
                .for_each(|document| report.add_trace(&document.path, Trace::clone(document.trace())));
            verdict.into_iter().for_each(|verdict| report.add_verdict(verdict));
            Ok((report.save(&path, existing)?, path, report.summary()))
        };
        model.write("Saving the report", save, |model, (size, path, summary)| {
            model.ctx.copy_text(summary);
            model
                .messages
                .info(format!("Saved {}. Its summary is on the clipboard, to paste.", path.display()));
            if size > ATTACHMENT_BYTES {
                model.messages.warn(
                    "The report is over GitHub's limit of 25 MB. Shrink the trace, or leave parts out.",
                );
            }
        });
    });
}

//! The pictures of a report's playtests, which go in only when they are asked for.

use std::path::Path;

use netinput_formats::report::Attachment;
use netinput_formats::text::counted;
use netinput_formats::trace::Trace;
use netinput_formats::trace::pictures::{EXTENSION, Pictures, PicturesError};

/// Each file's name in the report, and its pictures.
#[derive(Default)]
pub(super) struct ReportPictures(Vec<(String, Pictures)>);

impl ReportPictures {
    /// Adds the pictures of a trace that was read from `path` and is `name` in the report.
    pub fn add(&mut self, name: &str, trace: &Trace, path: &Path) -> Result<(), PicturesError> {
        let mut pictures = Pictures::of(trace, path)?;
        // What was trimmed from a trace must not be seen in its pictures.
        pictures.keep_within(trace);
        self.0.push((format!("{name}.{EXTENSION}"), pictures));
        Ok(())
    }

    /// The line for the summary's list of what is included, if any trace was recorded with pictures.
    pub fn line<'t>(&self, mut traces: impl Iterator<Item = &'t Trace>) -> Option<String> {
        let amount = match self.0.iter().map(|(_, pictures)| pictures.len() as u64).sum() {
            _ if self.0.is_empty() => "left out (`--pictures` includes them)".into(),
            count => counted(count, "picture"),
        };
        let were_taken = traces.any(|trace| trace.header.capture.pictures.is_some());
        were_taken.then(|| format!("- Pictures of the game's window: {amount}\n"))
    }

    pub fn attachments(&self) -> Vec<Attachment<'_>> {
        let mut attachments: Vec<Attachment<'_>> = Vec::new();
        for (name, pictures) in &self.0 {
            attachments.push((name.clone(), Box::new(|out| pictures.write(out))));
        }
        attachments
    }
}

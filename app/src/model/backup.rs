//! A copy of the open trace's unsaved edits in the data folder, which outlives a kill.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use anyhow::{Context as _, anyhow};
use netinput_analysis::edit::Draft;
use netinput_formats::Tick;
use netinput_formats::output::{self, Existing};
use serde::{Deserialize, Serialize};

use super::recordings::{self, Claim};
use super::{Document, Messages, Recordings, Revision};

/// What a backup needs besides its trace to become the document again. It is in a file beside it.
#[derive(Serialize, Deserialize)]
pub(super) struct Edits {
    pub original: PathBuf,
    pub edited_from: Option<Tick>,
    pub cursor: Tick,
}

impl Edits {
    pub fn read(backup: &Path) -> anyhow::Result<Self> {
        let path = recordings::edits_file(backup);
        let read = || anyhow::Ok(ron::from_str(&fs::read_to_string(&path)?)?);
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    fn of(document: &Document) -> Self {
        let original = std::path::absolute(&document.original).unwrap_or_else(|_| document.original.clone());
        // RON cannot hold a path that is not text.
        let original = original.to_string_lossy().into_owned().into();
        Self { original, edited_from: document.draft().edited_from(), cursor: document.cursor() }
    }
}

enum Order {
    Keep(Draft, Edits),
    Delete,
}

/// The backups that are being written or deleted, each on a thread of its own.
#[derive(Default)]
pub(super) struct Backups {
    current: Option<CurrentBackup>,
    threads: Vec<JoinHandle<anyhow::Result<()>>>,
}

struct CurrentBackup {
    document: Revision,
    /// The document's revision as it was last handed over.
    kept: Option<Revision>,
    /// None if the data folder cannot be written, which is said only once.
    orders: Option<Sender<Order>>,
}

impl Backups {
    /// Makes `path` the backup of this document.
    pub fn start(&mut self, document: &Document, path: PathBuf, claim: Claim) {
        self.delete();
        let (orders, ordered) = mpsc::channel();
        self.threads.push(std::thread::spawn(move || {
            let _claim = claim;
            obey(&path, &ordered).context("unsaved edits cannot be kept against a crash")
        }));
        self.current = Some(CurrentBackup { document: document.id(), kept: None, orders: Some(orders) });
    }

    /// Brings the backup up to date, or deletes it once its edits are saved or given up.
    pub fn follow(
        &mut self,
        document: Option<&Document>,
        recordings: &mut Recordings,
        messages: &mut Messages,
    ) {
        for ended in self.threads.extract_if(.., |thread| thread.is_finished()) {
            messages.or_report(join(ended));
        }
        let Some(document) = document.filter(|document| document.unsaved) else {
            return self.delete();
        };
        if self.current.as_ref().is_none_or(|current| current.document != document.id()) {
            self.delete();
            let claimed = recordings.claim(&format!("{}-edited", document.trace().header.game.name));
            match messages.or_report(claimed) {
                Some((path, claim)) => self.start(document, path, claim),
                None => {
                    self.current = Some(CurrentBackup { document: document.id(), kept: None, orders: None })
                }
            }
        }
        if let Some(CurrentBackup { kept, orders: Some(orders), .. }) = &mut self.current
            && kept.replace(document.revision()) != Some(document.revision())
        {
            // A thread that has failed is reported when it is joined.
            let _ = orders.send(Order::Keep(document.draft().clone(), Edits::of(document)));
        }
    }

    /// Waits until the backup holds every unsaved edit, and leaves it for the next start.
    pub fn finish(
        &mut self,
        document: Option<&Document>,
        recordings: &mut Recordings,
        messages: &mut Messages,
    ) -> anyhow::Result<()> {
        // A backup that has failed gets one more try.
        self.current.take_if(|_| self.threads.is_empty());
        self.follow(document, recordings, messages);
        let is_kept = self.current.take().is_none_or(|current| current.orders.is_some());
        let joined: Vec<_> = self.threads.drain(..).map(join).collect();
        joined.into_iter().collect::<anyhow::Result<()>>()?;
        anyhow::ensure!(is_kept, "the unsaved edits could not be kept");
        Ok(())
    }

    fn delete(&mut self) {
        if let Some(orders) = self.current.take().and_then(|current| current.orders) {
            let _ = orders.send(Order::Delete);
        }
    }
}

/// Edits that come while one backup is written are all in the next.
fn obey(path: &Path, orders: &Receiver<Order>) -> anyhow::Result<()> {
    while let Ok(first) = orders.recv() {
        match orders.try_iter().last().unwrap_or(first) {
            Order::Keep(draft, edits) => {
                let text = ron::to_string(&edits)?;
                output::write(&recordings::edits_file(path), Existing::Replace, |out| {
                    std::io::Write::write_all(out, text.as_bytes())
                })?;
                draft.trace().save(path, Existing::Replace)?;
            }
            // It may never have been written.
            Order::Delete => drop(recordings::delete(path)),
        }
    }
    Ok(())
}

fn join(thread: JoinHandle<anyhow::Result<()>>) -> anyhow::Result<()> {
    thread.join().unwrap_or_else(|_| Err(anyhow!("keeping the unsaved edits stopped unexpectedly")))
}

//! A search for a desync, and what it was of.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use netinput_analysis::desync::{self, Builds, Check, Desync, SearchError, Side, SideSeeker, Verdict};
use netinput_formats::trace::Trace;
use netinput_runner::choice::ignoring;
use netinput_runner::game::SharedGame;
use netinput_runner::project_source;

use crate::model::{Document, Games, JobStatus};

/// The most source files that are read for one tick's probes.
const MOST_FILES: usize = 64;

/// One trace or two, and the verdict on them.
#[derive(Clone)]
pub(super) struct Case {
    pub documents: Vec<Document>,
    pub verdict: Verdict,
    /// The first trace's game, with the parts of its state that are ignored.
    game: Option<SharedGame>,
    /// The build that it was run against.
    second_build: Option<SharedGame>,
    seekers: Arc<OnceLock<[SideSeeker; 2]>>,
    /// The text of each file that a probe names, where it is in the project.
    probed_files: Arc<HashMap<String, Option<String>>>,
}

impl Case {
    pub fn search(
        documents: Vec<Document>,
        against: Option<String>,
        games: &Games,
        progress: &JobStatus,
    ) -> anyhow::Result<Self> {
        let (first, name) =
            (&documents[0], |document: &Document| document.path.to_string_lossy().into_owned());
        let ignored = games.ignored(&first.trace().header)?;
        // A game that was attached by hand has not been told what to ignore.
        let game = first.game().map(|game| ignoring(game.clone(), ignored.clone()));
        let second_build = against.as_ref().map(|command| games.second_build(command, &first.trace().header));
        let second_build = second_build.transpose()?.map(|chosen| chosen.game);
        let verdict = match documents.get(1) {
            Some(second) => {
                let game = game.as_deref().ok();
                let verdict = desync::diff_watched(first.trace(), second.trace(), game, &ignored, progress)?;
                Verdict { check: Check::Diff { other: name(second) }, ..verdict }
            }
            None => {
                let game = game.as_deref().map_err(|absent| anyhow::anyhow!("{absent}"))?;
                match second_build.as_deref() {
                    Some(second) => desync::against(first.trace(), Builds { first: game, second }, progress)?,
                    None => desync::verify_watched(first.trace(), game, progress)?,
                }
            }
        };
        Ok(Self {
            probed_files: probed_files(&verdict, &games.folder).into(),
            verdict: Verdict { trace: name(first), against, ..verdict },
            game: game.ok(),
            second_build,
            documents,
            seekers: Arc::default(),
        })
    }

    pub fn desync(&self) -> Option<&Desync> {
        self.verdict.desync()
    }

    pub fn game(&self) -> Option<&SharedGame> {
        self.game.as_ref()
    }

    /// Both builds, where the game was run against a second.
    pub fn builds(&self) -> Option<[&SharedGame; 2]> {
        Some([self.game.as_ref()?, self.second_build.as_ref()?])
    }

    /// The text of one of the game's files, where it is at hand.
    pub fn source(&self, file: &str) -> Option<&str> {
        let declared = self.game.iter().flat_map(|game| &game.identity().source).find(|own| own.path == file);
        declared.map(|own| own.text.as_str()).or_else(|| self.probed_files.get(file)?.as_deref())
    }

    /// What to call the expected side and the actual one.
    pub fn side_names(&self) -> [String; 2] {
        let Some(desync) = self.desync() else { return Default::default() };
        [0, 1].map(|side| match desync.traces[0] == desync.traces[1] {
            true => desync.labels()[side].into(),
            false => self.documents[desync.traces[side]].name(),
        })
    }

    /// Asks both sides something, at the same time.
    pub fn on_both_sides<T: Send + Default>(
        &self,
        ask: impl Fn(&Side<'_>) -> Result<T, SearchError> + Sync,
    ) -> Result<[T; 2], SearchError> {
        let Some(desync) = self.desync() else { return Ok(Default::default()) };
        let traces: Vec<&Trace> = self.documents.iter().map(|document| &**document.trace()).collect();
        let [expected, actual] = match self.builds() {
            Some(builds) => desync.open_build_sides(traces[0], builds)?,
            None => desync.open_sides(&traces, self.game())?,
        };
        let seeker = |trace: usize| SideSeeker::new(self.documents[trace].trace().clone());
        let seekers = self.seekers.get_or_init(|| desync.traces.map(seeker));
        let expected = expected.seeking(&seekers[0]);
        let actual = actual.seeking(&seekers[1]);
        std::thread::scope(|scope| {
            let expected = scope.spawn(|| ask(&expected));
            let actual = ask(&actual);
            Ok([expected.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?, actual?])
        })
    }
}

fn probed_files(verdict: &Verdict, project: &Path) -> HashMap<String, Option<String>> {
    let mut files = HashMap::new();
    let Some(found) = verdict.desync().and_then(|desync| desync.probes.as_ref()) else { return files };
    for probe in [found.probe()].into_iter().chain(found.lists.iter().flatten()) {
        let file = &probe.site.file;
        if files.len() < MOST_FILES && !files.contains_key(file) {
            files.insert(file.clone(), project_source::read(project, file));
        }
    }
    files
}

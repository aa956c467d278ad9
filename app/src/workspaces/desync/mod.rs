//! Where two runs begin to differ: a trace and its game, two peers' traces, or two builds of the game.

mod case;
mod excerpt;
mod picture;
mod plot;
mod probes;
mod rows;
mod source;
mod tasks;
mod toolbar;
mod tree;
mod verdict;
mod view;

use case::Case;
use egui::Ui;
pub(super) use view::DesyncView;

use super::{Cx, Layout, Shortcut, Workspace};
use crate::model::{Document, Job, Model, Tab};
use crate::widgets::{self, Button};

const VERDICT: &str = "Verdict";
const STATES: &str = "States";
const PROBES: &str = "Probes";
const MATCHES: &str = "Both matches";
const PLOT: &str = "Field over time";

impl Workspace for DesyncView {
    fn tab(&self) -> Tab {
        Tab::Desync
    }

    fn layout(&self) -> Layout {
        let column = |top, bottom, share| {
            Layout::Column(vec![(share, Layout::Panels(top)), (1.0 - share, Layout::Panels(bottom))])
        };
        Layout::Row(vec![
            (0.54, column(&[VERDICT], &[STATES], 0.38)),
            (0.46, column(&[MATCHES, PROBES], &[PLOT], 0.6)),
        ])
    }

    fn needs_trace(&self) -> bool {
        true
    }

    fn shortcuts(&self) -> &'static [Shortcut] {
        toolbar::SHORTCUTS
    }

    fn update(&mut self, model: &mut Model) {
        self.follow_documents(model);
        if let Some(found) = Job::take_result(&mut self.searching) {
            // The peer at fault is the one to look at and to shrink, unless the user has swapped the two since.
            let is_new_pair =
                model.document.as_ref().zip(model.compared.as_ref()).is_some_and(|(open, other)| {
                    self.pair
                        .replace([open.id(), other.id()])
                        .is_none_or(|pair| !pair.contains(&open.id()) || !pair.contains(&other.id()))
                });
            match found.as_ref().ok().and_then(Case::desync) {
                Some(desync) if is_new_pair && desync.traces == [1, 1] => model.swap_peers(),
                _ => self.land(found.map_err(|error| format!("{error:#}")), model),
            }
        }
        if let (Some(Ok(case)), Some(document), Tab::Desync) = (&self.found, &model.document, model.tab) {
            self.excerpts.follow(case, document.cursor(), &model.jobs, &mut model.messages);
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        toolbar::draw(self, ui, cx);
    }

    fn panel(&mut self, title: &str, ui: &mut Ui, cx: &mut Cx<'_>) {
        let Some(document) = &cx.model.document else { return };
        match (title, &self.found) {
            (VERDICT, Some(Ok(case))) => verdict::draw(case, ui, cx),
            (VERDICT, _) => self.no_verdict(document, ui, cx),
            (STATES, Some(Ok(case))) if case.desync().is_some() => tree::draw(self, document.cursor(), ui),
            (MATCHES, Some(Ok(case))) if case.desync().is_some() => {
                picture::draw(&mut self.excerpts, case, document.cursor(), ui)
            }
            (PROBES, Some(Ok(case))) if case.desync().is_some() => probes::draw(&mut self.probes, case, ui),
            (PLOT, Some(Ok(case))) if case.desync().is_some() => {
                plot::draw(&self.excerpts, case, self.selected.as_deref(), document.cursor(), ui, cx);
            }
            (_, found) => {
                let passed = matches!(found, Some(Ok(case)) if case.verdict.is_ok());
                let advice = match title {
                    STATES => "When there is a desync, both sides' states are here.",
                    PROBES => "When there is a desync, both sides' probes are here.",
                    MATCHES => "When there is a desync, both matches are drawn here.",
                    _ => "When there is a desync, a field is plotted here on both sides.",
                };
                widgets::empty(ui, if passed { "No desync" } else { "No verdict yet" }, advice, |_| {});
            }
        }
    }
}

impl DesyncView {
    /// Searches again whenever the traces or the game have changed.
    fn follow_documents(&mut self, model: &Model) {
        // An edited trace's checksums are those of its old inputs until it is saved.
        let document = model.document.as_ref().filter(|document| !document.unsaved);
        let against = model.against().map(String::from);
        let compared = model.compared.as_ref().map(Document::revision);
        let subject = document.map(|document| (document.revision(), compared, against.clone()));
        if subject == self.subject {
            return;
        }
        let open = model.document.as_ref().map(Document::id);
        // A trace that passes another check has not been mended.
        let is_same_check = self.subject.as_ref().is_none_or(|(.., earlier)| *earlier == against);
        *self = Self {
            subject,
            leave_out: self.leave_out,
            pair: self.pair,
            failed: self.failed.filter(|&failed| Some(failed) == open && is_same_check),
            ..Self::default()
        };
        let Some(document) = document.filter(|document| document.game().is_ok() || model.compared.is_some())
        else {
            return;
        };
        let documents: Vec<_> = [document].into_iter().chain(&model.compared).cloned().collect();
        let games = model.games.clone();
        self.searching = Some(model.jobs.spawn("Looking for a desync", move |progress| {
            Case::search(documents, against, &games, progress)
        }));
    }

    /// Goes to the first bad tick, unless the user has gone somewhere else in the meantime.
    fn land(&mut self, found: Result<Case, String>, model: &mut Model) {
        if let (Some(desync), Some(document)) =
            (found.as_ref().ok().and_then(Case::desync), &mut model.document)
        {
            self.selected = desync.fields.first().map(|field| field.path.clone());
            self.scroll_to_selected = true;
            let untouched = document.cursor() == document.trace().ticks().start;
            if model.tab == Tab::Desync || model.tab == Tab::Timeline && untouched {
                document.seek(desync.tick);
                model.tab = Tab::Desync;
                model.panel_to_show = Some(if desync.probes.is_some() { PROBES } else { MATCHES });
            } else {
                model.messages.warn(format!(
                    "{} desyncs at tick {}: see the Desync tab.",
                    document.name(),
                    desync.tick
                ));
            }
        }
        if let (Ok(case), Some(document)) = (&found, &model.document) {
            let failed = std::mem::replace(&mut self.failed, case.desync().map(|_| document.id()));
            if failed.is_some()
                && case.verdict.is_ok()
                && model.compared.is_none()
                && document.draft().edited_from().is_none()
            {
                model.messages.info(format!(
                    "{} no longer desyncs: {}.",
                    document.name(),
                    case.verdict.headline()
                ));
            }
        }
        self.found = Some(found);
    }

    fn no_verdict(&mut self, document: &Document, ui: &mut Ui, cx: &mut Cx<'_>) {
        match (&self.found, &self.searching) {
            (_, Some(_)) => widgets::empty(
                ui,
                "Looking for a desync…",
                "The status bar shows how far it has come.",
                |_| {},
            ),
            (Some(Err(error)), _) => widgets::empty(ui, "No verdict", error, |ui| {
                if ui.add(Button::new("Try again")).clicked() {
                    self.subject = None;
                }
            }),
            _ if document.unsaved => {
                widgets::empty(ui, "The trace has edits", "Save it as a new trace to check it.", |_| {})
            }
            _ => {
                let advice = "Attach the game to replay this trace, or compare it with another peer's, which needs no game.";
                widgets::empty(ui, "The game is not at hand", advice, |ui| {
                    if ui.add(Button::new("Attach the game…")).clicked() {
                        cx.act(Model::ask_to_attach_game);
                    }
                });
            }
        }
    }
}

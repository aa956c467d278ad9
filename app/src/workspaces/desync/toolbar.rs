//! Moving between differences, and what can be done about them.

use egui::{Align, Key, Layout, Modifiers, Popup, PopupCloseBehavior, Ui};
use netinput_analysis::bug_report::Part;
use netinput_formats::Tick;

use super::tasks::{self, Hunt};
use super::{Case, DesyncView};
use crate::model::Model;
use crate::theme::{Icon, caption, number};
use crate::widgets::Button;
use crate::workspaces::{Cx, Shortcut};

const PREVIOUS: Shortcut = Shortcut::new(Modifiers::SHIFT, Key::N, "Previous difference");
const NEXT: Shortcut = Shortcut::new(Modifiers::NONE, Key::N, "Next difference");
const BACK: Shortcut = Shortcut::new(Modifiers::NONE, Key::ArrowLeft, "A tick back");
const FORWARD: Shortcut = Shortcut::new(Modifiers::NONE, Key::ArrowRight, "A tick forward");
const FIRST: Shortcut = Shortcut::new(Modifiers::NONE, Key::Home, "First bad tick");
const COMPARE: Shortcut = Shortcut::new(Modifiers::NONE, Key::C, "Compare with another peer's trace");
const AGAINST: Shortcut = Shortcut::new(Modifiers::NONE, Key::B, "Run a second build in step with the game");
const SHRINK: Shortcut = Shortcut::new(Modifiers::NONE, Key::S, "Shrink to the inputs that matter");
const REPORT: Shortcut = Shortcut::new(Modifiers::NONE, Key::R, "Save a bug report");
pub(super) const SHORTCUTS: &[Shortcut] =
    &[NEXT, PREVIOUS, BACK, FORWARD, FIRST, COMPARE, AGAINST, SHRINK, REPORT];

pub(super) fn draw(view: &mut DesyncView, ui: &mut Ui, cx: &mut Cx<'_>) {
    let Some(cursor) = cx.model.document.as_ref().map(crate::model::Document::cursor) else { return };
    ui.spacing_mut().item_spacing.x = 6.0;
    if let Some(tick) = navigation(view, cursor, ui) {
        view.scroll_to_selected = true;
        cx.act(move |model| model.seek(tick));
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        report(view, ui, cx);
        searches(view.case(), ui, cx);
        comparisons(ui, cx);
    });
}

fn comparisons(ui: &mut Ui, cx: &mut Cx<'_>) {
    if cx.model.compared.is_some() || cx.model.against().is_some() {
        if ui.add(Button::new("Stop comparing").icon(Icon::Close)).clicked() {
            cx.act(Model::stop_comparing);
        }
        return;
    }
    let has_game = cx.model.document.as_ref().is_some_and(|document| document.game().is_ok());
    if AGAINST.button(ui, has_game, Button::new("Second build…")) {
        cx.act(Model::ask_for_second_build);
    }
    if COMPARE.button(ui, true, Button::new("Compare with…").icon(Icon::Folder)) {
        cx.act(Model::ask_to_compare);
    }
}

/// Returns the tick to go to.
fn navigation(view: &mut DesyncView, cursor: Tick, ui: &mut Ui) -> Option<Tick> {
    let first = view.case().and_then(Case::desync).map(|desync| desync.tick);
    let mut wanted = None;
    if FIRST.button(ui, first.is_some(), Button::new("First bad tick").icon(Icon::Flag)) {
        wanted = first;
    }
    for (shortcut, icon, forward) in [(PREVIOUS, Icon::Previous, false), (NEXT, Icon::Next, true)] {
        let states = view.excerpts.states_at(cursor);
        let step = states.and_then(|states| states.step(cursor, view.selected.as_deref(), forward));
        if shortcut.button(ui, step.is_some(), Button::new(shortcut.does).icon(icon)) {
            wanted = step.map(|(tick, _)| tick);
            view.selected = step.map(|(_, path)| path.into());
        }
    }
    ui.add_space(10.0);
    for (shortcut, icon, tick) in
        [(BACK, Icon::StepBack, cursor - 1), (FORWARD, Icon::StepForward, cursor + 1)]
    {
        if shortcut.button(ui, first.is_some(), Button::icon_only(icon, shortcut.does)) {
            wanted = Some(tick);
        }
    }
    ui.label(caption("tick"));
    ui.label(number(cursor));
    wanted
}

fn searches(case: Option<&Case>, ui: &mut Ui, cx: &mut Cx<'_>) {
    let Some(case) = case.filter(|case| case.game().is_some()) else { return };
    if case.desync().is_some() {
        if SHRINK.button(ui, true, Button::new("Shrink…").primary()) {
            let case = case.clone();
            cx.act(move |model| tasks::shrink(model, case));
        }
        return;
    }
    if case.documents.len() > 1 || case.builds().is_some() {
        return;
    }
    let hunts = [
        (Hunt::Sweep, "Sweep", "Play it over many bad links"),
        (Hunt::Synctest, "Sync test", "Roll back on every tick and compare"),
    ];
    for (hunt, label, hint) in hunts {
        if ui.add(Button::new(label)).on_hover_text(hint).clicked() {
            let case = case.clone();
            cx.act(move |model| tasks::hunt(model, case, hunt));
        }
    }
}

fn report(view: &mut DesyncView, ui: &mut Ui, cx: &mut Cx<'_>) {
    let mut wanted = REPORT.pressed(ui);
    let button = ui.add(Button::new("Report…").icon(Icon::Save)).on_hover_text(REPORT.hint(ui));
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.label(caption("Besides inputs and checksums, include"));
        for part in Part::ALL {
            let left_out = view.leave_out.switch(part);
            let mut included = !*left_out;
            ui.checkbox(&mut included, part.label());
            *left_out = !included;
        }
        if ui.add(Button::new("Save the report…").primary()).clicked() {
            wanted = true;
            ui.close();
        }
    });
    if wanted {
        let verdict = view.case().map(|case| case.verdict.clone());
        let leave_out = view.leave_out;
        cx.act(move |model| tasks::report(model, verdict, leave_out));
    }
}

//! The Timeline: scrubbing, inspecting and editing the open trace.
//!
//! `session` keeps what is known of the trace and carries out orders. `roll`, `panels` and
//! `transport` draw it, and give the orders.

mod keys;
mod panels;
mod roll;
mod session;
mod transport;

use egui::Ui;
use panels::{BranchPanel, Inspector, PlaytestPanels, Systems, WhatIf};
use roll::Roll;
use session::Session;
use transport::Transport;

use super::{Cx, Layout, Shortcut, Workspace};
use crate::model::{Model, Tab};

/// The Timeline tab.
#[derive(Default)]
pub struct Timeline(Option<Open>);

/// What lasts as long as one document is open.
struct Open {
    session: Session,
    transport: Transport,
    roll: Roll,
    inspector: Inspector,
    systems: Systems,
    what_if: WhatIf,
    playtest: PlaytestPanels,
    branches: BranchPanel,
}

impl Timeline {
    /// Whether everything that it shows has been worked out.
    pub fn is_settled(&self) -> bool {
        self.0.as_ref().is_none_or(|open| open.session.is_settled() && open.roll.is_still())
    }

    /// How many ticks the piano roll has across it, if a trace is open.
    pub fn ticks_in_view(&self) -> Option<f64> {
        self.0.as_ref().map(|open| open.roll.span())
    }
}

impl Workspace for Timeline {
    fn tab(&self) -> Tab {
        Tab::Timeline
    }

    fn layout(&self) -> Layout {
        let above = vec![
            (0.37, Layout::Panels(&["Match"])),
            (0.31, Layout::Panels(&["State", "Systems", "Devices", "Rollback"])),
            (0.32, Layout::Panels(&["Press", "Events", "Marks", "What if", "Branches"])),
        ];
        Layout::Column(vec![
            (0.45, Layout::Row(above)),
            (0.55, Layout::Panels(&["Piano roll", "Both peers"])),
        ])
    }

    fn panel(&mut self, title: &str, ui: &mut Ui, cx: &mut Cx<'_>) {
        let Some(Open { session, roll, inspector, systems, what_if, playtest, branches, .. }) = &mut self.0
        else {
            return;
        };
        match title {
            "Piano roll" => roll.show(ui, session),
            "Match" if PlaytestPanels::has_screen(session) => playtest.screen(ui, session),
            "Devices" => playtest.devices(ui, session),
            "Events" => playtest.events(ui, session),
            "Match" => panels::picture(ui, session, cx),
            "State" => inspector.show(ui, session),
            "Systems" => systems.show(ui, session),
            "Press" => panels::story(ui, session),
            "Both peers" => roll.show_both_peers(ui, session, cx),
            "Rollback" => panels::rollback(ui, session),
            "Branches" => branches.show(ui, session, cx),
            "Marks" => panels::marks(ui, session),
            _ => what_if.show(ui, session, cx),
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let Some(Open { session, transport, playtest, .. }) = &mut self.0 else { return };
        keys::obey(ui.ctx(), session);
        playtest.play_back(ui, session, cx);
        transport.show(ui, session, cx);
    }

    fn update(&mut self, model: &mut Model) {
        let Some(document) = &model.document else { return self.0 = None };
        self.0.take_if(|open| open.session.id != document.id());
        let open = self.0.get_or_insert_with(|| Open {
            session: Session::new(document, model),
            transport: Transport::default(),
            roll: Roll::new(document, model.player),
            inspector: Inspector::default(),
            systems: Systems::default(),
            what_if: WhatIf::default(),
            playtest: PlaytestPanels::new(document),
            branches: BranchPanel::default(),
        });
        open.playtest.update(model);
        open.session.update(model);
    }

    fn shows_panel(&self, title: &str, model: &Model) -> bool {
        match title {
            "Both peers" => model.compared.is_some(),
            "Rollback" => {
                model.document.iter().chain(&model.compared).any(|it| !it.trace().body.history.is_empty())
            }
            _ => true,
        }
    }

    fn needs_trace(&self) -> bool {
        true
    }

    fn shortcuts(&self) -> &'static [Shortcut] {
        keys::list()
    }
}

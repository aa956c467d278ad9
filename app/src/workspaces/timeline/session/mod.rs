//! What the Timeline knows of the open trace. Nothing here draws.

mod clipboard;
mod footage;
mod obey;
mod order;
mod peers;
mod picking;
mod playhead;
mod replay;
mod summaries;
mod take;
mod taking_over;

use std::ops::Range;
use std::sync::Arc;

pub use footage::{Footage, Reel, is_playtest};
use netinput_analysis::edit::{Changed, Clip, Editor, Track};
use netinput_analysis::story::Press;
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, Tick};
pub use order::{Heading, Landmark, Order, Prompt, Remake, Tool, Zoom};
pub use peers::{OtherPeer, PickedRollback};
pub use playhead::{Playhead, SPEEDS};
pub use replay::Replay;
pub use summaries::{Marks, Summaries};
pub use take::Take;

use crate::model::{Document, Job, Model, Revision, Tab};

/// The selected ticks and tracks. A selection on the ruler has no tracks.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    pub tracks: Vec<Track>,
    pub ticks: Range<Tick>,
}

pub struct Session {
    pub id: Revision,
    pub editor: Editor,
    /// The document's cursor, as this frame shows it.
    pub cursor: Tick,
    /// The player whom the panels follow.
    pub player: PlayerId,
    pub playhead: Playhead,
    pub replay: Replay,
    pub summaries: Summaries,
    pub footage: Footage,
    pub selection: Option<Selection>,
    pub tool: Tool,
    /// The text field that a shortcut asked to focus. The panel that draws the field takes this.
    pub prompt: Option<Prompt>,
    /// Changes of view that were asked for. The piano roll takes them.
    pub zooms: Vec<Zoom>,
    /// Whether to unfold every player, or fold them if they are. The piano roll takes this.
    pub unfold: bool,
    pub take: Option<Take>,
    /// The inputs that were last copied.
    pub clip: Option<Clip>,
    pub other_peer: Option<OtherPeer>,
    pub rollback: Option<PickedRollback>,
    revision: Revision,
    orders: Vec<Order>,
    /// A new trace in the making, what undo will call it, and the version that it is made from.
    remaking: Option<(Job<Trace>, &'static str, u64)>,
    ctx: egui::Context,
}

impl Session {
    pub fn new(document: &Document, model: &Model) -> Self {
        Self {
            id: document.id(),
            editor: match document.unsaved {
                true => Editor::resuming(document.draft().clone()),
                false => Editor::new(document.trace().clone()),
            },
            cursor: document.cursor(),
            player: model.player,
            playhead: Playhead::default(),
            replay: Replay::new(document),
            summaries: Summaries::default(),
            footage: Footage::of(document, &model.jobs),
            selection: None,
            tool: Tool::Select,
            prompt: None,
            zooms: Vec::new(),
            unfold: false,
            take: None,
            clip: None,
            other_peer: None,
            rollback: None,
            revision: document.revision(),
            orders: Vec::new(),
            remaking: None,
            ctx: model.ctx.clone(),
        }
    }

    pub fn trace(&self) -> &Arc<Trace> {
        self.editor.trace()
    }

    /// Queues an order, which is carried out before the next frame.
    pub fn order(&mut self, order: Order) {
        self.orders.push(order);
        self.ctx.request_repaint();
    }

    pub fn is_remaking(&self) -> bool {
        self.remaking.is_some()
    }

    pub fn is_settled(&self) -> bool {
        self.orders.is_empty()
            && !self.is_remaking()
            && self.replay.is_settled()
            && self.summaries.is_settled()
            && self.rollback.as_ref().is_none_or(PickedRollback::is_settled)
    }

    pub fn update(&mut self, model: &mut Model) {
        self.follow_document(model);
        for order in std::mem::take(&mut self.orders) {
            self.obey(order, model);
        }
        self.follow_peers(model);
        self.watch_remaking(model);
        self.run_take(model);
        let Some(document) = &mut model.document else { return };
        document.playing &= model.tab != Tab::Live && self.take.is_none();
        self.playhead.advance(document, self.selection.as_ref().map(|selection| &selection.ticks), &self.ctx);
        self.cursor = document.cursor();
        self.player = model.player;
        if model.tab == Tab::Timeline {
            let wanted = self.take.is_none().then_some(self.cursor);
            self.replay.update(self.editor.trace(), wanted, self.player, &model.jobs, &self.ctx);
            self.footage.update(&self.ctx);
            self.summaries.update(document, &model.jobs);
        }
    }

    /// Takes in what other parts of the window did to the document.
    fn follow_document(&mut self, model: &Model) {
        let Some(document) = &model.document else { return };
        if std::mem::replace(&mut self.revision, document.revision()) != document.revision() {
            if !Arc::ptr_eq(document.trace(), self.trace()) {
                self.editor.replace("change", document.trace().clone());
            }
            self.forget_comparisons();
            self.start_over(document);
        }
        if !document.unsaved {
            self.editor.mark_saved(self.editor.version());
        }
    }

    fn start_over(&mut self, document: &Document) {
        self.replay.restart(document);
        self.summaries = Summaries::default();
        self.selection = None;
        self.take = None;
    }

    /// Shows the editor's trace everywhere, and forgets what a change to it made void.
    fn publish(&mut self, changed: Option<Changed>, model: &mut Model) {
        let Some((changed, document)) = changed.zip(model.document.as_mut()) else { return };
        let old = document.trace().clone();
        document.show_draft(self.editor.draft().clone(), self.editor.is_unsaved());
        self.revision = document.revision();
        if changed != Changed::Notes {
            self.forget_comparisons();
        }
        match changed {
            Changed::Notes => {}
            Changed::Inputs { from, columns } => {
                self.replay.edited(self.editor.trace(), from);
                self.summaries.edited(&old, self.editor.trace(), &columns);
            }
            Changed::Ticks { from } => {
                self.replay.edited(self.editor.trace(), from);
                self.replay.follow(None);
                self.summaries = Summaries::default();
                self.selection = None;
            }
            Changed::Everything => {
                self.zooms.push(Zoom::Whole);
                let time = old.header.tick_rate.start_of(self.cursor);
                document.seek(self.trace().header.tick_rate.tick_at(time));
                self.start_over(document);
            }
        }
    }

    fn watch_remaking(&mut self, model: &mut Model) {
        let Some((ref mut job, label, version)) = self.remaking else { return };
        let Some(made) = job.poll() else { return };
        self.remaking = None;
        let Some(trace) = model.messages.or_report(made) else { return };
        if version != self.editor.version() {
            model.messages.warn(format!("The trace was edited in the meantime, so the {label} was dropped."));
        } else if trace == **self.trace() {
            model.messages.info(format!("The {label} changed nothing."));
        } else {
            let changed = self.editor.replace(label, Arc::new(trace));
            self.publish(Some(changed), model);
        }
    }

    /// Selects the run that a track has on a tick, and tells its story.
    fn pick(&mut self, track: Track, tick: Tick) {
        self.selection = Some(Selection { tracks: vec![track], ticks: track.run_at(self.trace(), tick) });
        self.replay.follow(Some(Press::Input(track, tick)));
    }
}

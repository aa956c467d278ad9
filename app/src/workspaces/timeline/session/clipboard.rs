//! Copying and pasting inputs, and inserting and deleting ticks.

use std::ops::Range;

use netinput_analysis::edit::{Clip, Edit, Track};
use netinput_formats::Tick;
use netinput_formats::text::counted;

use super::{Selection, Session, Summaries};
use crate::model::Model;

impl Session {
    /// The selected ticks, or else the cursor's.
    fn chosen_ticks(&self, cursor: Tick) -> Range<Tick> {
        self.selection.as_ref().map_or(cursor..cursor + 1, |selection| selection.ticks.clone())
    }

    /// Copies the selection, and erases it if it is to be `cut`. Ticks with no lanes mean every lane.
    pub(super) fn copy(&mut self, cut: bool, model: &mut Model) {
        let Some(Selection { mut tracks, ticks }) = self.selection.clone() else {
            return model.messages.info("Select some inputs to copy.");
        };
        let trace = self.editor.trace();
        if tracks.is_empty() {
            tracks.extend(Summaries::slots(trace).flat_map(|slot| Track::all_of(trace, slot)));
        }
        self.clip = Some(Clip::of(trace, &tracks, &ticks));
        let what = format!(
            "{} of {}",
            counted(ticks.end - ticks.start, "tick"),
            counted(tracks.len() as u64, "lane")
        );
        model.messages.info(format!("Copied {what}."));
        // The window hears of Ctrl+V only while the system's clipboard has some text.
        self.ctx.copy_text(format!("{what}, from tick {}", ticks.start));
        if cut {
            self.edit(&Edit::Erase { tracks, ticks }, model);
        }
    }

    /// Pastes from the cursor on. One player's inputs go to the player whose lane is selected there.
    pub(super) fn paste(&mut self, cursor: Tick, model: &mut Model) {
        let Some(mut clip) = self.clip.clone() else {
            return model.messages.info("No inputs have been copied.");
        };
        let under_cursor = self.selection.as_ref().filter(|selection| selection.ticks.contains(&cursor));
        if let Some(track) = under_cursor.and_then(|selection| selection.tracks.first()) {
            clip = clip.given_to(track.slot);
        }
        let ticks = cursor..(cursor + clip.length()).min(self.trace().ticks().end);
        let tracks = clip.tracks(self.trace());
        self.edit(&Edit::Paste { clip, first: cursor }, model);
        self.selection = Some(Selection { tracks, ticks });
    }

    /// Puts as many blank ticks before the chosen ones as there are of those.
    pub(super) fn insert_ticks(&mut self, cursor: Tick, model: &mut Model) {
        let ticks = self.chosen_ticks(cursor);
        self.edit(&Edit::InsertTicks { before: ticks.start, count: ticks.end - ticks.start }, model);
        self.selection = Some(Selection { tracks: Vec::new(), ticks });
    }

    pub(super) fn delete_ticks(&mut self, cursor: Tick, model: &mut Model) {
        let ticks = self.chosen_ticks(cursor);
        if ticks == self.trace().ticks() {
            return model.messages.warn("A trace keeps at least one tick.");
        }
        model.seek(ticks.start);
        self.edit(&Edit::DeleteTicks { ticks }, model);
    }
}

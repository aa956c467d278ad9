//! Running a take, and keeping what was played as an edit.

use netinput_analysis::edit::TakeOver;

use super::{Session, Take};
use crate::model::Model;

impl Session {
    pub(super) fn run_take(&mut self, model: &mut Model) {
        let Some(take) = &mut self.take else { return };
        if let (Some(resumed), Ok(game)) = (self.replay.take_resumed(), self.replay.game()) {
            let start = |(tick, resume)| {
                TakeOver::new(&**game, self.editor.trace().clone(), take.player, tick, resume)
                    .map_err(|error| error.to_string())
            };
            take.live = model.messages.or_report(resumed.and_then(start).map_err(anyhow::Error::msg));
            if take.live.is_none() {
                return self.take = None;
            }
        }
        let goes_on = model.messages.or_report(take.play(&mut model.devices));
        if let Some((ticks, document)) =
            take.ticks().filter(|_| take.clock.is_some()).zip(model.document.as_mut())
        {
            document.seek(ticks.end - 1);
            document.unsaved = true;
            self.ctx.request_repaint();
        }
        if goes_on != Some(true) {
            self.end_take(model);
        }
    }

    /// Keeps what was played, as one step that can be undone.
    pub(super) fn end_take(&mut self, model: &mut Model) {
        let Some(Take { live, player, .. }) = self.take.take() else { return };
        model.devices.give_keys_to_interface();
        let ticks = live.as_ref().map(TakeOver::ticks).unwrap_or_default();
        let changed = live.and_then(TakeOver::finish).and_then(|played| self.editor.keep(&played));
        self.publish(changed, model);
        let Some(document) = &mut model.document else { return };
        document.unsaved = self.editor.is_unsaved();
        if !ticks.is_empty() {
            document.seek(ticks.end - 1);
            model.messages.info(format!(
                "Kept ticks {} to {} as player {}'s input.",
                ticks.start,
                ticks.end - 1,
                self.trace().header.player_ids.show(player)
            ));
        }
    }
}

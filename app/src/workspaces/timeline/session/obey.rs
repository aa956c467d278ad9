//! Carrying out what a button, a key or a gesture asked for.

use netinput_analysis::edit::{self, Edit, Track};
use netinput_analysis::rollback::Rollback;
use netinput_analysis::story::Press;
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, Tick};

use super::{Heading, Landmark, Order, Prompt, Remake, Selection, Session, Take};
use crate::model::{JobStatus, Model, Tab};

impl Session {
    pub(super) fn obey(&mut self, order: Order, model: &mut Model) {
        // Whatever else is asked for, what was played is kept first.
        self.end_take(model);
        let Some(document) = &mut model.document else { return };
        match order {
            Order::Seek(tick) => document.seek(tick),
            Order::Go(heading, Landmark::Rollback) => self.go_to_rollback(document.cursor(), heading, model),
            Order::Go(heading, landmark) => match self.find(document.cursor(), heading, landmark) {
                Some(tick) => {
                    document.seek(tick);
                    document.playing &= matches!(landmark, Landmark::Second);
                }
                None => {
                    let side = if heading == Heading::Back { "before" } else { "after" };
                    model.messages.info(format!(
                        "There is no {} {side} the cursor.",
                        format!("{landmark:?}").to_lowercase()
                    ));
                }
            },
            Order::PlayOrPause => {
                document.playing = !document.playing;
                if document.playing && document.cursor() + 1 >= self.trace().ticks().end {
                    document.seek(Tick(0));
                }
            }
            Order::Pace(heading) => self.playhead.pace(heading),
            Order::Loop => self.playhead.looping = !self.playhead.looping,
            Order::Zoom(zoom) => self.zooms.push(zoom),
            Order::Unfold => self.unfold = true,
            Order::Tool(tool) => self.tool = tool,
            Order::Prompt(prompt) => {
                self.prompt = Some(prompt);
                if prompt == Prompt::Branch {
                    model.show_panel(Tab::Timeline, "Branches");
                }
            }
            Order::Copy | Order::Cut => self.copy(order == Order::Cut, model),
            Order::Paste => self.paste(document.cursor(), model),
            Order::InsertTicks => self.insert_ticks(document.cursor(), model),
            Order::DeleteTicks => self.delete_ticks(document.cursor(), model),
            Order::ShowRollback { peer, near } => {
                let nearest = self.peer_trace(peer).and_then(|trace| Rollback::nearest(trace, near));
                nearest.into_iter().for_each(|rollback| self.show_rollback(peer, rollback, model));
            }
            Order::FollowPlayer(player) => model.player = player,
            Order::FollowPress(press) => {
                match press {
                    Press::Input(track, tick) => self.pick(track, tick),
                    Press::Device(..) => self.replay.follow(Some(press)),
                }
                model.show_panel(Tab::Timeline, "Press");
            }
            Order::Edit(edit) => self.edit(&edit, model),
            Order::Deselect => self.selection = None,
            Order::EraseSelection => {
                if let Some(Selection { tracks, ticks }) = self.selection.clone() {
                    self.edit(&Edit::Erase { tracks, ticks }, model);
                }
            }
            Order::MoveSelection(by) => self.move_selection(by, model),
            Order::Undo | Order::Redo => {
                let changed = if order == Order::Undo { self.editor.undo() } else { self.editor.redo() };
                self.publish(changed, model);
            }
            Order::Remake(remake) => self.remake(remake, model),
            Order::TakeOver => {
                self.take = Some(Take::waiting(model.player));
                self.replay.ask_to_resume(document.cursor() + 1);
                model.show_panel(Tab::Timeline, "Match");
            }
            Order::EndTakeOver => {}
            Order::AttachGame => model.ask_to_attach_game(),
            Order::Warn(text) => model.messages.warn(text),
        }
    }

    pub(super) fn edit(&mut self, edit: &Edit, model: &mut Model) {
        let changed = self.editor.apply(edit);
        self.publish(changed, model);
    }

    /// Shortens a move of the selection, so that none of it falls off the trace.
    pub fn room_to_move(&self, by: i64) -> i64 {
        let Some(Selection { ticks, .. }) = &self.selection else { return 0 };
        let all = self.trace().ticks();
        by.clamp(-((ticks.start - all.start) as i64), (all.end - ticks.end) as i64)
    }

    fn move_selection(&mut self, by: i64, model: &mut Model) {
        let by = self.room_to_move(by);
        let Some(Selection { tracks, ticks }) = &mut self.selection else { return };
        let edit = Edit::Move { tracks: tracks.clone(), ticks: ticks.clone(), by };
        *ticks = Tick(ticks.start.0.saturating_add_signed(by))..Tick(ticks.end.0.saturating_add_signed(by));
        if let (Some(Press::Input(track, _)), [only]) = (self.replay.press(), &tracks[..])
            && track == *only
        {
            self.replay.follow(Some(Press::Input(track, ticks.start)));
        }
        self.edit(&edit, model);
    }

    fn find(&mut self, cursor: Tick, heading: Heading, landmark: Landmark) -> Option<Tick> {
        let trace = self.trace().clone();
        let forward = heading == Heading::Forward;
        let stride = |ticks: u64| Some(if forward { cursor + ticks } else { cursor - ticks });
        let nearest = |ticks: &mut dyn Iterator<Item = Tick>| match forward {
            true => ticks.filter(|&tick| tick > cursor).min(),
            false => ticks.filter(|&tick| tick < cursor).max(),
        };
        match landmark {
            Landmark::Tick => stride(1),
            Landmark::Rollback => None,
            Landmark::Second => stride(trace.header.tick_rate.rounded().into()),
            Landmark::End => stride(u64::MAX),
            Landmark::Marker => nearest(&mut trace.body.markers.iter().map(|marker| marker.tick)),
            Landmark::Finding => nearest(&mut self.summaries.findings().iter().map(|finding| finding.tick)),
            Landmark::Press => {
                let press = |track: Track| match forward {
                    true => Some((track.press_after(&trace, cursor)?, track)),
                    false => Some((track.press_before(&trace, cursor)?, track)),
                };
                let presses = pressable(&trace, self.player).into_iter().filter_map(press);
                let (tick, track) = presses.min_by_key(|(tick, _)| tick.0.abs_diff(cursor.0))?;
                self.pick(track, tick);
                Some(tick)
            }
        }
    }

    fn remake(&mut self, remake: Remake, model: &Model) {
        let draft = self.editor.draft().clone();
        let game = self.replay.game().ok().cloned();
        let (doing, label) = match remake {
            Remake::Trim(_) => ("Trimming", "trim"),
            Remake::Resample(_) => ("Replaying the device events", "replay of the device events"),
        };
        let work = move |progress: &JobStatus| {
            let made = match (remake, game.as_deref()) {
                (Remake::Trim(ticks), game) => {
                    draft.finish(game, progress).and_then(|trace| edit::trim(&trace, game, ticks, progress))
                }
                (Remake::Resample(rate), Some(game)) => edit::retime(draft.trace(), game, rate, progress),
                (Remake::Resample(_), None) => Err(edit::EditError::NeedsGame),
            };
            progress.check()?;
            Ok(made?)
        };
        self.remaking = Some((model.jobs.spawn(doing, work), label, self.editor.version()));
    }
}

/// A player's buttons, or every track where the input has none.
fn pressable(trace: &Trace, player: PlayerId) -> Vec<Track> {
    let any_button = trace.header.input.buttons().next().is_some();
    Track::all_of(trace, player.into()).filter(|track| !any_button || track.lane(trace).is_button()).collect()
}

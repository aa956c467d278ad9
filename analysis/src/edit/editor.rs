//! A trace under edit, with undo and redo.

use std::ops::Range;
use std::sync::Arc;

use netinput_formats::input::Command;
use netinput_formats::trace::{Change, Checksums, History, Marker, Span, States, TickProbes, Trace};
use netinput_formats::{Slot, Tick, limits};
use netinput_runner::game::GameSource;
use netinput_runner::progress::Watcher;

use super::shift::Shift;
use super::spans::mark;
use super::track::{Splice, Stroke};
use super::{Edit, EditError, InputsFrom, Take, Track, overlap, rerecord};

/// A trace and the changes made to it. Whoever else holds the trace keeps it as it was.
pub struct Editor {
    draft: Draft,
    done: Vec<UndoStep>,
    undone: Vec<UndoStep>,
    /// Names the present version: undoing back to the saved one leaves nothing unsaved.
    version: u64,
    versions: u64,
    saved: u64,
}

/// An edited trace, which has no checksums yet from its first edited tick on. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Draft {
    trace: Arc<Trace>,
    edited_from: Option<Tick>,
}

/// What an edit, an undo or a redo changed, and so what has to be worked out again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Changed {
    /// Only markers changed.
    Notes,
    /// Inputs changed. The match is as it was before the tick `from`.
    Inputs {
        /// The first tick that may differ.
        from: Tick,
        /// Each slot and field that was written.
        columns: Vec<(Slot, usize)>,
    },
    /// Ticks were inserted or deleted. The match is as it was before the tick `from`.
    Ticks {
        /// The first tick that may differ.
        from: Tick,
    },
    /// It is another trace, perhaps with another header.
    Everything,
}

/// What a change replaced. Swapping it with the draft undoes the change, and swapping again redoes it.
struct UndoStep {
    label: &'static str,
    version: u64,
    edited_from: Option<Tick>,
    patch: Patch,
}

enum Patch {
    Notes(Vec<Marker>),
    Inputs {
        from: Tick,
        splices: Vec<Splice>,
        edited: Vec<Span>,
        rest: Option<TakeOverPatch>,
        void: Option<Box<Observations>>,
    },
    /// The whole trace on the other side of inserting or deleting ticks at `from`.
    Shifted {
        from: Tick,
        other: Arc<Trace>,
    },
    Everything(Arc<Trace>),
}

/// What a trace says of the match that its inputs led to.
struct Observations {
    checksums: Checksums,
    states: States,
    probes: Vec<TickProbes>,
    history: History,
}

impl Observations {
    /// Removes what an edit at this tick invalidates, and returns the observations as they were before.
    fn void(trace: &mut Trace, from: Tick) -> Self {
        let mut kept = Self {
            checksums: trace.body.checksums.slice(&(Tick(0)..from)),
            states: trace.body.states.slice(&(Tick(0)..from)),
            probes: trace.body.probes.iter().take_while(|kept| kept.tick < from).cloned().collect(),
            // A guess that was right for the old inputs would never be rolled back for the new.
            history: History::default(),
        };
        kept.swap(trace);
        kept
    }

    fn swap(&mut self, trace: &mut Trace) {
        std::mem::swap(&mut trace.body.checksums, &mut self.checksums);
        std::mem::swap(&mut trace.body.states, &mut self.states);
        std::mem::swap(&mut trace.body.probes, &mut self.probes);
        std::mem::swap(&mut trace.body.history, &mut self.history);
    }
}

/// What only a take-over changes.
struct TakeOverPatch {
    first: Tick,
    end: Tick,
    commands: Vec<Command>,
}

impl TakeOverPatch {
    fn swap(&mut self, trace: &mut Trace) {
        std::mem::swap(&mut trace.body.ticks.end, &mut self.end);
        std::mem::swap(&mut trace.body.commands, &mut self.commands);
    }
}

impl Draft {
    /// A draft again, from its [`trace`](Self::trace) and its [`edited_from`](Self::edited_from).
    pub fn restored(trace: Arc<Trace>, edited_from: Option<Tick>) -> Self {
        Self { trace, edited_from }
    }

    /// The trace with its edits.
    pub fn trace(&self) -> &Arc<Trace> {
        &self.trace
    }

    /// The first tick whose input was edited. The recorded checksums and states end before it.
    pub fn edited_from(&self) -> Option<Tick> {
        self.edited_from
    }

    /// The trace to save. If no input was edited it keeps its recorded checksums, and so its desync.
    /// Otherwise the game records it again. With no game, only the ticks before the edits can be verified.
    pub fn finish(&self, game: Option<&dyn GameSource>, watcher: Watcher<'_>) -> Result<Trace, EditError> {
        match game.filter(|_| self.edited_from.is_some()) {
            Some(game) => rerecord(&self.trace, game, InputsFrom::Stored, watcher),
            None => Ok(Trace::clone(&self.trace)),
        }
    }
}

impl From<Arc<Trace>> for Draft {
    fn from(trace: Arc<Trace>) -> Self {
        Self { trace, edited_from: None }
    }
}

impl Editor {
    /// An editor with nothing to undo and nothing unsaved.
    pub fn new(trace: Arc<Trace>) -> Self {
        let draft = Draft::from(trace);
        Self { draft, done: Vec::new(), undone: Vec::new(), version: 0, versions: 0, saved: 0 }
    }

    /// An editor that carries on with unsaved edits, which it cannot undo.
    pub fn resuming(draft: Draft) -> Self {
        Self { draft, done: Vec::new(), undone: Vec::new(), version: 1, versions: 1, saved: 0 }
    }

    /// The trace with its edits.
    pub fn trace(&self) -> &Arc<Trace> {
        &self.draft.trace
    }

    /// The present version, to finish and save.
    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    /// A number that only the present version of the trace has.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Whether closing now would lose work.
    pub fn is_unsaved(&self) -> bool {
        self.version != self.saved
    }

    /// Notes that a [`version`](Self::version) is safely in a file.
    pub fn mark_saved(&mut self, version: u64) {
        self.saved = version;
    }

    /// What [`undo`](Self::undo) would take back, such as "paint".
    pub fn next_undo(&self) -> Option<&'static str> {
        self.done.last().map(|step| step.label)
    }

    /// What [`redo`](Self::redo) would do again.
    pub fn next_redo(&self) -> Option<&'static str> {
        self.undone.last().map(|step| step.label)
    }

    /// Makes an edit. One that changes nothing gives None, and leaves nothing to undo.
    pub fn apply(&mut self, edit: &Edit) -> Option<Changed> {
        let trace = &*self.draft.trace;
        let (label, strokes) = match *edit {
            Edit::Note { tick, ref note } => return self.set_note(tick, Some(note)),
            Edit::RemoveNote { tick } => return self.set_note(tick, None),
            Edit::Paint { track, ref ticks, word } => {
                ("paint", vec![(track, ticks.clone(), vec![Change { tick: ticks.start, word }])])
            }
            Edit::Draw { track, first, ref words } => {
                let ticks = first..first + words.len() as u64;
                let values = Tick::each(ticks.clone()).zip(words).map(|(tick, &word)| Change { tick, word });
                ("paint", vec![(track, ticks, values.collect())])
            }
            Edit::Erase { ref tracks, ref ticks } => {
                ("erase", tracks.iter().map(|&track| erased(trace, track, ticks)).collect())
            }
            Edit::Paste { ref clip, first } => ("paste", clip.strokes(trace, first)),
            Edit::InsertTicks { before, count } => {
                let at = before.clamp(trace.body.ticks.start, trace.body.ticks.end);
                let blanks = count.min(limits::TICKS.saturating_sub(trace.body.tick_count()));
                return self.shift("insertion", &Shift { removed: at..at, blanks });
            }
            Edit::DeleteTicks { ref ticks } => {
                return self.shift("deletion", &Shift { removed: overlap(ticks, &trace.ticks()), blanks: 0 });
            }
            Edit::Move { by: 0, .. } => return None,
            Edit::Move { ref tracks, ref ticks, by } => {
                let ticks = overlap(ticks, &trace.ticks());
                let shift = |tick: Tick| Tick(tick.0.saturating_add_signed(by));
                let moved = tracks.iter().map(|&track| {
                    let mut values = track.read(trace, &ticks);
                    values.iter_mut().for_each(|value| value.tick = shift(value.tick));
                    (track, shift(ticks.start)..shift(ticks.end), values)
                });
                ("move", tracks.iter().map(|&track| erased(trace, track, &ticks)).chain(moved).collect())
            }
        };
        self.write(label, strokes, None)
    }

    /// Puts what a player did live in place of what they had done. It can make the trace longer.
    pub fn keep(&mut self, Take { player, played }: &Take) -> Option<Changed> {
        let trace = Arc::make_mut(&mut self.draft.trace);
        let ticks = played.ticks();
        let stroke = |track: Track| {
            let lane = track.lane(trace);
            let new = Track::named(played, track.slot, &lane.name)?;
            (new.lane(played).kind == lane.kind).then(|| (track, ticks.clone(), new.read(played, &ticks)))
        };
        let strokes = Track::all_of(trace, (*player).into()).filter_map(stroke).collect();
        let theirs = |command: &&Command| command.player == *player && ticks.contains(&command.tick);
        let kept = trace.body.commands.iter().filter(|command| !theirs(command));
        let mut commands: Vec<_> = kept.chain(played.body.commands.iter().filter(theirs)).cloned().collect();
        commands.sort_by_key(|command| command.tick);
        let mut rest =
            TakeOverPatch { first: ticks.start, end: ticks.end.max(trace.body.ticks.end), commands };
        rest.swap(trace);
        self.write("take-over", strokes, Some(rest))
    }

    /// Puts a finished trace in place of this one, as a step that can be undone.
    pub fn replace(&mut self, label: &'static str, trace: Arc<Trace>) -> Changed {
        let old = std::mem::replace(&mut self.draft.trace, trace);
        self.record(label, Patch::Everything(old), None)
    }

    /// Takes back the last change.
    pub fn undo(&mut self) -> Option<Changed> {
        let mut step = self.done.pop()?;
        let changed = self.swap(&mut step);
        self.undone.push(step);
        Some(changed)
    }

    /// Makes the last change that was taken back again.
    pub fn redo(&mut self) -> Option<Changed> {
        let mut step = self.undone.pop()?;
        let changed = self.swap(&mut step);
        self.done.push(step);
        Some(changed)
    }

    fn shift(&mut self, label: &'static str, shift: &Shift) -> Option<Changed> {
        if shift.blanks == 0 && (shift.removed.is_empty() || shift.removed == self.trace().ticks()) {
            return None;
        }
        let from = shift.removed.start;
        let other = Arc::clone(self.trace());
        let trace = Arc::make_mut(&mut self.draft.trace);
        Observations::void(trace, from);
        shift.apply(trace);
        let edited_from = self.draft.edited_from.map_or(from, |earlier| earlier.min(from));
        Some(self.record(label, Patch::Shifted { from, other }, Some(edited_from)))
    }

    fn set_note(&mut self, tick: Tick, note: Option<&str>) -> Option<Changed> {
        let mut markers = self.trace().body.markers.clone();
        let place = markers.partition_point(|marker| marker.tick < tick);
        let there = usize::from(markers.get(place).is_some_and(|marker| marker.tick == tick));
        markers.splice(place..place + there, note.map(|note| Marker { tick, note: note.into() }));
        if markers == self.trace().body.markers {
            return None;
        }
        std::mem::swap(&mut Arc::make_mut(&mut self.draft.trace).body.markers, &mut markers);
        Some(self.record("note", Patch::Notes(markers), self.draft.edited_from))
    }

    fn write(
        &mut self,
        label: &'static str,
        strokes: Vec<Stroke>,
        rest: Option<TakeOverPatch>,
    ) -> Option<Changed> {
        let mut splices = Vec::new();
        let edited = self.trace().body.edited.clone();
        for (track, ticks, values) in strokes {
            let ticks = overlap(&ticks, &self.trace().ticks());
            let splice = (!ticks.is_empty()).then(|| track.write(self.trace(), &ticks, &values));
            let Some(mut splice) = splice.filter(|splice| !splice.is_idle(self.trace())) else { continue };
            let trace = Arc::make_mut(&mut self.draft.trace);
            splice.swap(trace);
            mark(&mut trace.body.edited, Span { slot: track.slot, first: ticks.start, end: ticks.end });
            splices.push(splice);
        }
        let from = splices
            .iter()
            .map(|splice| splice.ticks.start)
            .chain(rest.as_ref().map(|rest| rest.first))
            .min()?;
        let edited_from = self.draft.edited_from.map_or(from, |earlier| earlier.min(from));
        let void = (self.draft.edited_from != Some(edited_from))
            .then(|| Box::new(Observations::void(Arc::make_mut(&mut self.draft.trace), from)));
        Some(self.record(label, Patch::Inputs { from, splices, edited, rest, void }, Some(edited_from)))
    }

    fn record(&mut self, label: &'static str, patch: Patch, edited_from: Option<Tick>) -> Changed {
        // The next edit then copies only the columns that it changes.
        Arc::get_mut(&mut self.draft.trace).into_iter().for_each(|trace| trace.body.share());
        self.versions += 1;
        let version = std::mem::replace(&mut self.version, self.versions);
        let edited_from = std::mem::replace(&mut self.draft.edited_from, edited_from);
        let changed = patch.changed();
        self.done.push(UndoStep { label, version, edited_from, patch });
        self.undone.clear();
        changed
    }

    fn swap(&mut self, step: &mut UndoStep) -> Changed {
        std::mem::swap(&mut self.version, &mut step.version);
        std::mem::swap(&mut self.draft.edited_from, &mut step.edited_from);
        let trace = &mut self.draft.trace;
        match &mut step.patch {
            Patch::Notes(markers) => std::mem::swap(&mut Arc::make_mut(trace).body.markers, markers),
            Patch::Shifted { other, .. } | Patch::Everything(other) => std::mem::swap(trace, other),
            Patch::Inputs { splices, edited, rest, void, .. } => {
                let trace = Arc::make_mut(trace);
                // Splices can overlap, so the last one made is the first one taken back.
                splices.reverse();
                splices.iter_mut().for_each(|splice| splice.swap(trace));
                std::mem::swap(&mut trace.body.edited, edited);
                rest.iter_mut().for_each(|rest| rest.swap(trace));
                void.iter_mut().for_each(|void| void.swap(trace));
            }
        }
        step.patch.changed()
    }
}

impl Patch {
    fn changed(&self) -> Changed {
        match self {
            Self::Notes(_) => Changed::Notes,
            Self::Everything(_) => Changed::Everything,
            Self::Shifted { from, .. } => Changed::Ticks { from: *from },
            Self::Inputs { from, splices, .. } => Changed::Inputs {
                from: *from,
                columns: splices.iter().map(|splice| (splice.slot, splice.field)).collect(),
            },
        }
    }
}

fn erased(trace: &Trace, track: Track, ticks: &Range<Tick>) -> Stroke {
    (track, ticks.clone(), vec![Change { tick: ticks.start, word: track.default_word(trace) }])
}

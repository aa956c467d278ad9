//! The first pass over a log, which checks every line and finds what the header must say.

use std::ops::Range;

use netinput_formats::Tick;
use netinput_formats::log::{JsonError, Layout, Line, LogError, Survey};
use netinput_formats::text::{counted, printable};
use netinput_formats::trace::Header;

use super::reading::{LineText, Pass, Read};
use super::roster::{Roster, Seating};
use super::timeline::Timeline;

/// Characters of an engine's own line that a note shows.
const EXCERPT: usize = 60;

/// What is known of a log once it has been read through.
pub(super) struct Outline {
    pub header: Header,
    pub layout: Layout,
    pub seating: Seating,
    /// The ticks that the trace will hold.
    pub ticks: Range<Tick>,
    /// The most ticks that a rollback goes back from the furthest that had run.
    pub reach: u64,
    /// Whether the game rolls back or guesses, and so saves its state before each tick.
    pub saves: bool,
    /// Whether any tick has probes. A tick that has none then reached none.
    pub has_probes: bool,
}

#[derive(Default)]
pub(super) struct FirstPass {
    /// The header, the local player's id and the ticks, once the header has come.
    begun: Option<(Header, Option<String>, Timeline)>,
    survey: Survey,
    roster: Roster,
    has_checksums: bool,
    has_states: bool,
    has_probes: bool,
    foreign_lines: u64,
    /// The number and the start of the first line that is the engine's own.
    first_foreign: Option<(u64, String)>,
}

impl Pass for FirstPass {
    fn take(&mut self, line: LineText<'_, '_>) -> Result<u64, JsonError> {
        let LineText { text, number, .. } = line;
        let line = line.read(&mut |id, json| {
            id.map_or(Ok(()), |id| self.roster.add_sender(id, number))?;
            self.survey.add(json)
        })?;
        match (line, &mut self.begun) {
            (Line::Header(header, local_player), _) => {
                self.roster = Roster::new(header.player_ids.clone());
                local_player.iter().try_for_each(|id| self.roster.add(id))?;
                let timeline = Timeline::new(header.tick_rate);
                self.begun = Some((*header, local_player.map(Into::into), timeline));
            }
            (Line::Play(play), Some((.., timeline))) => {
                timeline.add(&play)?;
                self.roster.add_play(&play, number)?;
                self.has_checksums |= play.checksum.is_some();
                self.has_states |= play.state.is_some();
                self.has_probes |= play.probes.is_some_and(|list| list.contains('"'));
            }
            _ => {
                self.foreign_lines += 1;
                self.first_foreign.get_or_insert_with(|| (number, text.chars().take(EXCERPT).collect()));
            }
        }
        Ok(0)
    }
}

impl FirstPass {
    /// Adds to `notes` whatever the trace will leave out.
    pub fn finish(self, read: &Read, notes: &mut Vec<String>) -> Result<Outline, LogError> {
        let whole = |fault: &str| LogError::Whole(fault.into());
        let Some((mut header, local_player, timeline)) = self.begun else {
            let is_empty = self.foreign_lines == 0 && !read.is_cut_short;
            return Err(whole(if is_empty {
                "it is empty"
            } else {
                r#"it has no header, which is a whole line such as {"game":"duel","tick_rate":60}"#
            }));
        };
        let ticks = timeline.final_ticks().ok_or_else(|| whole("it has no whole line for a tick"))?;
        let why = match timeline.confirms() {
            true => "which no `confirm` line covers",
            false => r#"which a rollback could still have changed: write {"confirm":N} once tick N is final"#,
        };
        let left_out = counted(timeline.position - ticks.end, "tick");
        if ticks.is_empty() {
            return Err(whole(&format!("it has only {left_out}, {why}")));
        } else if ticks.end < timeline.position {
            notes.push(format!("the trace leaves out the log's last {left_out}, {why}."));
        }
        if read.is_cut_short {
            notes.push(format!(
                "the log's last line is cut short, so the trace ends at tick {}.",
                ticks.end - 1
            ));
        }
        if let Some((number, text)) = &self.first_foreign {
            let lines = counted(self.foreign_lines, "line");
            notes.push(format!(
                "passed over {lines} of the engine's own, from line {number}: {}",
                printable(text)
            ));
        }
        if let keys @ [_, ..] = read.reader.extra_keys() {
            let keys = printable(&keys.join("`, `")).into_owned();
            notes.push(format!("passed over keys that are not netinput's: `{keys}`."));
        }
        let layout = Layout::new(self.survey.schema()?)?;
        let seating = self.roster.seat(read.reader.listed_inputs)?;
        header.input = layout.schema().clone();
        header.player_ids = seating.ids.clone();
        header.local_player = local_player.and_then(|id| seating.player(&id).ok());
        header.start.first_tick = ticks.start;
        header.game.hashed_states = self.has_states && !self.has_checksums;
        header.game.quoted_ids = read.reader.quoted_ids;
        let saves = timeline.reach > 0 || timeline.has_guesses;
        Ok(Outline {
            header,
            layout,
            seating,
            ticks,
            reach: timeline.reach,
            saves,
            has_probes: self.has_probes,
        })
    }
}

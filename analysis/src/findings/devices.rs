//! What happened to an input before it was sent.

use netinput_formats::devices::{Control, ControlKind};
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, Tick};
use netinput_runner::pipeline::repair;

use super::finding::{Finding, FindingKind, Found, subject};
use super::runs::Attendance;

/// Taps that the match sees as one press.
#[derive(Clone, Copy)]
struct TapBurst {
    first: Tick,
    last: Tick,
    taps: u64,
    held: bool,
}

/// A button reads as pressed on the tick of its release, so a press on that tick or the next has no edge.
pub(super) fn merged_taps(trace: &Trace, found: &mut Found) {
    for (player, events) in PlayerId::all().zip(trace.body.events.iter()) {
        let mut report = |control: Control, run: Option<TapBurst>| {
            if let Some(TapBurst { first, last, taps: taps @ 2.., .. }) = run {
                let finding = Finding::new(FindingKind::MergedTaps, player, first..last + 1);
                found.push(finding.about(&control.to_string().into()).by(taps));
            }
        };
        let mut runs = [None::<TapBurst>; Control::COUNT];
        for latched in events.stream().filter(|latched| latched.event.control.kind() == ControlKind::Button) {
            let control = latched.event.control;
            let tick = latched.tick;
            let held = latched.event.value >= 0.5;
            match &mut runs[control.index()] {
                Some(run) if run.held == held => {}
                Some(run) if !held || tick - run.last <= 1 => {
                    *run = TapBurst { last: tick, taps: run.taps + u64::from(held), held, ..*run };
                }
                run if held => {
                    report(control, run.replace(TapBurst { first: tick, last: tick, taps: 1, held }))
                }
                _ => {}
            }
        }
        Control::all().for_each(|control| report(control, runs[control.index()]));
    }
}

pub(super) fn repaired(trace: &Trace, attendance: &Attendance, found: &mut Found) {
    for (slot, field, changes) in trace.body.inputs.columns() {
        let Some(field) = trace.header.input.fields().get(field) else { continue };
        let name = subject(&field.name);
        let mut bad_since = None;
        let ticks = changes.stream().map(|change| (change.tick, repair(field, change.word) != change.word));
        for (tick, bad) in ticks.chain([(trace.body.ticks.end, false)]) {
            if bad {
                bad_since.get_or_insert(tick);
            } else if let Some(first) = bad_since.take() {
                for ticks in attendance.during(slot, first..tick) {
                    found.push(Finding::new(FindingKind::Repaired, slot.player(), ticks).about(&name));
                }
            }
        }
    }
}

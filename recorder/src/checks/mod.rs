//! What a device's events say about the device, and about the tick rate that it is read at.

mod button;
mod report_rate;
mod stick;

use std::collections::BTreeMap;

use netinput_formats::devices::{Control, ControlKind, ControlSet, DeviceEvent};
use netinput_formats::{Micros, TickRate};

pub use button::ButtonCheck;
pub use report_rate::ReportRate;
pub use stick::StickCheck;

use report_rate::RateMeter;

const STICKS: [(&str, [Control; 2]); 2] = [
    ("Left stick", [Control::named("gamepad.leftStick.x"), Control::named("gamepad.leftStick.y")]),
    ("Right stick", [Control::named("gamepad.rightStick.x"), Control::named("gamepad.rightStick.y")]),
];

/// Measures one device from its events, live or from a trace, in constant memory.
///
/// ```
/// use netinput_formats::devices::{Control, DeviceEvent};
/// use netinput_formats::{Micros, TickRate};
/// use netinput_recorder::checks::DeviceChecks;
///
/// let control = Control::named("keyboard.space");
/// let mut checks = DeviceChecks::new(TickRate::default());
/// for (ms, value) in [(0, 1.0), (5, 0.0), (25, 1.0), (30, 0.0)] {
///     checks.push(DeviceEvent { time: Micros(ms * 1000), control, value });
/// }
/// let space = &checks.buttons()[&control];
/// assert_eq!((space.short_taps, space.merged), (2, 1));
/// assert_eq!(space.rate_that_keeps_taps(), Some(TickRate::new(100)?));
/// # Ok::<(), netinput_formats::BadTickRate>(())
/// ```
#[derive(Clone, Debug)]
pub struct DeviceChecks {
    rate: TickRate,
    buttons: BTreeMap<Control, ButtonCheck>,
    meters: BTreeMap<Control, RateMeter>,
    sticks: [StickCheck; 2],
    used: ControlSet,
}

impl DeviceChecks {
    /// Starts with nothing seen. Taps are judged against `rate`.
    pub fn new(rate: TickRate) -> Self {
        let (buttons, meters, sticks, used) = Default::default();
        Self { rate, buttons, meters, sticks, used }
    }

    /// Takes the device's next event.
    pub fn push(&mut self, event: DeviceEvent) {
        let DeviceEvent { time, control, value } = event;
        let kind = control.kind();
        if !value.is_finite() || kind == ControlKind::Flag {
            return;
        }
        if kind == ControlKind::Button {
            self.buttons.entry(control).or_default().push(time, value != 0.0, self.rate);
        } else {
            self.meters.entry(control).or_default().push(time);
        }
        if matches!(kind, ControlKind::Button | ControlKind::Stick | ControlKind::Trigger)
            && value.abs() > 0.5
        {
            self.used.set(control, true);
        }
        for (stick, (_, axes)) in self.sticks.iter_mut().zip(STICKS) {
            if let Some(axis) = axes.iter().position(|&axis| axis == control) {
                stick.push(time, axis, value);
            }
        }
    }

    /// Says that there was no event up to `now`, which is how a resting stick looks.
    pub fn advance(&mut self, now: Micros) {
        self.sticks.iter_mut().for_each(|stick| stick.advance(now));
    }

    /// The tick rate that taps are judged against.
    pub fn tick_rate(&self) -> TickRate {
        self.rate
    }

    /// How often the device reports. It takes half a second of steady movement to tell.
    pub fn report_rate(&self) -> Option<ReportRate> {
        let rates = self.meters.values().filter_map(RateMeter::fastest);
        rates.max_by(|a, b| a.per_second.total_cmp(&b.per_second))
    }

    /// Each button that has been used.
    pub fn buttons(&self) -> &BTreeMap<Control, ButtonCheck> {
        &self.buttons
    }

    /// Each stick that has moved, with its name.
    pub fn sticks(&self) -> impl Iterator<Item = (&'static str, &StickCheck)> {
        STICKS.iter().map(|&(name, _)| name).zip(&self.sticks).filter(|(_, stick)| stick.has_moved())
    }

    /// The buttons, sticks and triggers that were used and are not among those that the game `reads`.
    pub fn unread(&self, reads: &ControlSet) -> ControlSet {
        self.used.iter().filter(|&control| !reads.contains(control)).collect()
    }
}

//! What the tester saw at the cursor, with their pointer, clicks and held controls drawn on.

use egui::{Align2, Color32, Painter, Pos2, Rect, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, pos2, vec2};
use netinput_formats::Micros;
use netinput_formats::devices::{Control, ControlKind, Device, DeviceFrame};
use netinput_formats::trace::{Focus, Trace};

use super::super::super::session::{Footage, Session};
use super::histories::{Histories, pointer_in};
use crate::theme::{Palette, SmallText as _, strong_font};
use crate::widgets::empty;

/// How long a click stays on the picture.
const CLICK_LASTS: Micros = Micros(700_000);
/// A stick or a trigger that is pushed this far is listed as held.
const PUSHED: f32 = 0.3;
const WINDOW: [Control; 2] = [Control::named("screen.width"), Control::named("screen.height")];
/// Marks have a dark rim, so that they show on any picture.
const RIM: Color32 = Color32::from_black_alpha(200);

/// The recorded window as it lies in the panel.
#[derive(Clone, Copy)]
struct Placed {
    rect: Rect,
    window: Vec2,
}

impl Placed {
    fn fit(window: Vec2, room: Rect) -> Self {
        Self {
            rect: Rect::from_center_size(room.center(), window * (room.size() / window).min_elem()),
            window,
        }
    }

    fn at(self, [x, y]: [f32; 2]) -> Pos2 {
        self.rect.left_bottom() + vec2(x, -y) * self.rect.size() / self.window
    }
}

pub(super) fn show(ui: &mut Ui, session: &mut Session, devices: &mut Histories) {
    let palette = Palette::of(ui);
    let trace = session.trace().clone();
    let cursor = session.cursor;
    let time = Micros(trace.header.tick_rate.start_of(cursor + 1).0.saturating_sub(1));
    match Focus::at(&trace.body.focus, time) {
        Some(Focus::Paused) => return empty(ui, "The recording was paused", "Nothing was kept.", |_| {}),
        Some(Focus::Lost) => {
            let advice = "No picture, key or click is kept while another window has it.";
            return empty(ui, "The game did not have the focus", advice, |_| {});
        }
        Some(Focus::Held) | None => {}
    }
    let room = ui.available_rect_before_wrap();
    let painter = ui.painter_at(room);
    let frames: Vec<_> = trace
        .players()
        .iter()
        .map(|player| (player, devices.of(&trace, player).on(&trace, cursor)))
        .collect();
    let (placed, label) = match picture(&painter, &mut session.footage, &trace, time, room) {
        Ok(shown) => shown,
        Err(why) => {
            let sizes = frames.iter().map(|(_, frame)| Vec2::from(WINDOW.map(|side| frame.value(side))));
            let window = sizes.into_iter().find(|size| size.min_elem() >= 1.0).unwrap_or(vec2(16.0, 9.0));
            let placed = Placed::fit(window, room);
            painter.rect_filled(placed.rect, 4.0, palette.sunken);
            let text = painter.layout(
                why.clone(),
                egui::FontId::proportional(12.0),
                palette.weak,
                placed.rect.width() - 32.0,
            );
            painter.galley(placed.rect.center() - text.size() / 2.0, text, palette.weak);
            (placed, why)
        }
    };
    let mut held = Vec::new();
    for (player, frame) in &frames {
        let color = palette.player(*player);
        let events = &trace.body.events[player.index()];
        let recent =
            events[..events.partition_point(|latched| latched.tick <= cursor)].iter().enumerate().rev();
        for (index, latched) in
            recent.take_while(|(_, e)| time.0.saturating_sub(e.event.time.0) < CLICK_LASTS.0)
        {
            let control = latched.event.control;
            let is_click = control.device() == Device::Mouse && control.kind() == ControlKind::Button;
            if is_click
                && latched.event.value >= 0.5
                && let Some(position) = devices.pointer_before(&trace, *player, index)
            {
                let age = time.0.saturating_sub(latched.event.time.0) as f32 / CLICK_LASTS.0 as f32;
                click(&painter, placed.at(position), control, age, color);
            }
        }
        if let Some(position) = pointer_in(frame) {
            painter.circle(placed.at(position), 3.5, Color32::WHITE, Stroke::new(1.5, RIM));
        }
        held.extend(held_in(frame).map(|name| (name, color)));
    }
    chips(&painter, placed.rect, &held, palette);
    let names: Vec<_> = held.iter().map(|(name, _)| name.as_str()).collect();
    let held = if names.is_empty() { "nothing".into() } else { names.join(", ") };
    ui.interact(placed.rect, ui.scope_id().with("screen"), Sense::hover())
        .widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("{label} Held: {held}.")));
}

/// Paints the picture of a moment, and gives its place and its description, or why there is none.
fn picture(
    painter: &Painter,
    footage: &mut Footage,
    trace: &Trace,
    time: Micros,
    room: Rect,
) -> Result<(Placed, String), String> {
    let reel = match footage {
        Footage::Open(_) if trace.header.capture.pictures.is_none() => {
            return Err("The pictures no longer fit, since ticks were inserted or deleted.".into());
        }
        Footage::Open(reel) => reel,
        Footage::Opening(_) => return Err("Finding the pictures…".into()),
        Footage::Unavailable(why) => return Err(format!("This playtest shows no pictures: {why}.")),
        Footage::NotTaken => {
            return Err("Recorded without pictures. To see the game here, record with --pictures, or tick \
                        \"Keep pictures of the window\" in the Playtest tab."
                .into());
        }
    };
    reel.show(reel.index_at(trace, time).ok_or("The first picture comes later.")?);
    let still = reel.still.as_ref().ok_or("Reading the picture…")?;
    let still = still.as_ref().map_err(|why| format!("No picture: {why}."))?;
    let placed = Placed::fit(still.window, room);
    let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
    painter.image(still.texture.id(), placed.rect, whole, Color32::WHITE);
    Ok((placed, format!("Picture {} of the game's window.", still.index + 1)))
}

/// A ring that widens as the click grows older, from 0 to 1.
fn click(painter: &Painter, at: Pos2, button: Control, age: f32, color: Color32) {
    let radius = 8.0 + 8.0 * age;
    painter.circle_stroke(at, radius, Stroke::new(4.5, RIM));
    painter.circle_stroke(at, radius, Stroke::new(2.5, color));
    let corner = at + vec2(radius + 5.0, 0.0);
    painter.small_text(corner + vec2(1.0, 1.0), Align2::LEFT_CENTER, button.short_name(), RIM);
    painter.small_text(corner, Align2::LEFT_CENTER, button.short_name(), Color32::WHITE);
}

fn held_in(frame: &DeviceFrame) -> impl Iterator<Item = String> {
    Control::all().filter_map(|control| {
        let value = frame.value(control);
        match control.kind() {
            ControlKind::Button if value != 0.0 && control.device() == Device::Mouse => {
                Some(control.name().into())
            }
            ControlKind::Button if value != 0.0 => Some(control.short_name().into()),
            ControlKind::Stick | ControlKind::Trigger if value.abs() >= PUSHED => {
                Some(format!("{} {value:+.1}", control.short_name()))
            }
            _ => None,
        }
    })
}

/// Lays the held controls along the bottom of the picture, in more rows if they need them.
fn chips(painter: &Painter, picture: Rect, held: &[(String, Color32)], palette: &Palette) {
    let mut corner = picture.left_bottom() + vec2(6.0, -6.0);
    for (name, color) in held {
        let text = painter.layout_no_wrap(name.clone(), strong_font(12.0), palette.on_accent);
        let size = text.size() + vec2(14.0, 6.0);
        if corner.x + size.x > picture.right() {
            corner = pos2(picture.left() + 6.0, corner.y - size.y - 4.0);
        }
        let rect = Align2::LEFT_BOTTOM.anchor_size(corner, size);
        painter.rect(rect, 5.0, *color, Stroke::new(1.0, RIM), egui::StrokeKind::Outside);
        painter.galley(rect.center() - text.size() / 2.0, text, palette.on_accent);
        corner.x += size.x + 5.0;
    }
}

//! Showing which widget has the keyboard's focus.

use egui::{Context, Stroke, StrokeKind};

use crate::theme::Palette;

/// Rings whatever has the focus, so that no stop of the Tab key is invisible, whoever drew it.
/// Call it after everything else in a frame.
pub(super) fn ring(ctx: &Context, palette: &Palette) {
    let focused = ctx.memory(|memory| memory.focused());
    let Some(widget) = focused.and_then(|id| ctx.read_response(id)) else { return };
    // The part that is not scrolled out of sight.
    let visible = widget.interact_rect.intersect(widget.rect);
    if visible.is_positive() {
        let stroke = Stroke::new(2.0, palette.accent);
        ctx.layer_painter(widget.layer_id).rect_stroke(visible, 5.0, stroke, StrokeKind::Outside);
    }
}

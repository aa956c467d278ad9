//! The spans that say where a trace's inputs were edited.

use netinput_formats::trace::Span;

/// Adds a span to a list in tick order, joined with those of its slot that it touches.
pub(super) fn mark(spans: &mut Vec<Span>, mut new: Span) {
    spans.retain(|span| {
        let touches = span.slot == new.slot && span.first <= new.end && new.first <= span.end;
        if touches {
            new.first = new.first.min(span.first);
            new.end = new.end.max(span.end);
        }
        !touches
    });
    spans.insert(spans.partition_point(|span| span.first <= new.first), new);
}

//! The calls of `Draw`, and the blocks that follow some of them.

use netinput_formats::devices::Control;

use super::body::Body;
use super::conversions::widens;
use super::places::{Meaning, Value};
use crate::check::{Checked, Need, Symbol};
use crate::diagnostics::Problem;
use crate::ir::{Label, Scalar};
use crate::model::{Action, CollectionKind, Figure, Type, builtin, memory};
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind, Name, Statement};

#[derive(Clone, Copy)]
enum Parameter {
    Required(Type),
    /// Zero if it is left out.
    Optional(Type),
    ListOf(Type),
}

use Parameter::{ListOf, Optional, Required};

const POINT: Parameter = Required(Type::Float(2));
const NUMBER: Parameter = Required(Type::FLOAT);
const COLOR: Parameter = Required(Type::Color);
const TEXT: Parameter = Required(Type::Text);
/// The width of a line, or the angle of a filled rectangle.
const EXTRA: Parameter = Optional(Type::FLOAT);
const FONT: Parameter = Optional(Type::Enum(builtin::FONT));
const CLIP: &[Parameter] = &[Optional(Type::Record(builtin::RECT))];
const BLEND: &[Parameter] = &[Optional(Type::Enum(builtin::BLEND))];

const CALLS: [(&str, Figure, &[Parameter]); 29] = [
    ("Clear", Figure::Clear, &[COLOR]),
    ("Circle", Figure::Circle { filled: true }, &[POINT, NUMBER, COLOR]),
    ("WireCircle", Figure::Circle { filled: false }, &[POINT, NUMBER, EXTRA, COLOR]),
    ("Ellipse", Figure::Ellipse { filled: true }, &[POINT, POINT, COLOR]),
    ("WireEllipse", Figure::Ellipse { filled: false }, &[POINT, POINT, EXTRA, COLOR]),
    ("Rect", Figure::Rect { filled: true }, &[POINT, POINT, EXTRA, COLOR]),
    ("WireRect", Figure::Rect { filled: false }, &[POINT, POINT, EXTRA, COLOR]),
    ("RoundRect", Figure::RoundRect { filled: true }, &[POINT, POINT, NUMBER, COLOR]),
    ("WireRoundRect", Figure::RoundRect { filled: false }, &[POINT, POINT, NUMBER, EXTRA, COLOR]),
    ("Shape", Figure::Shape, &[Required(Type::Record(builtin::SHAPE))]),
    ("Line", Figure::Line, &[POINT, POINT, EXTRA, COLOR]),
    ("Arc", Figure::Arc, &[POINT, NUMBER, NUMBER, NUMBER, EXTRA, COLOR]),
    ("Mesh", Figure::Mesh, &[ListOf(Type::Record(builtin::VERTEX)), ListOf(Type::INT)]),
    ("Text", Figure::Text, &[TEXT, POINT, NUMBER, COLOR, Optional(Type::Enum(builtin::ANCHOR)), FONT]),
    ("MeasureText", Figure::MeasureText, &[TEXT, NUMBER, FONT]),
    ("ScreenToWorld", Figure::ScreenToWorld, &[POINT]),
    ("WorldToScreen", Figure::WorldToScreen, &[POINT]),
    ("Camera", Figure::Camera, &[POINT, NUMBER]),
    ("SetCamera", Figure::Camera, &[POINT, NUMBER]),
    ("Pixels", Figure::Pixels, &[]),
    ("SetPixels", Figure::Pixels, &[]),
    ("Screen", Figure::Pixels, &[]),
    ("SetScreen", Figure::Pixels, &[]),
    ("Transform", Figure::Transform, &[POINT, EXTRA]),
    ("Tint", Figure::Tint, &[COLOR]),
    ("Clip", Figure::Ignored, CLIP),
    ("SetClip", Figure::Ignored, CLIP),
    ("Blend", Figure::Ignored, BLEND),
    ("SetBlend", Figure::Ignored, BLEND),
];

impl Body<'_, '_> {
    pub(super) fn draw(&mut self, name: &Name, arguments: &[Expr], span: Span) -> Checked<Value> {
        let Some(&(_, figure, parameters)) = CALLS.iter().find(|call| call.0 == name.text) else {
            return self.fail(unknown_call(name));
        };
        let values = self.drawing_arguments(name, parameters, arguments, span)?;
        let mut words: Vec<_> = values.into_iter().flat_map(|value| value.words).collect();
        self.need(Need::Draw, span)?;
        if matches!(figure, Figure::ScreenToWorld | Figure::WorldToScreen | Figure::Pixels) {
            let size = ["screen.width", "screen.height"].map(Control::named);
            words.extend(
                size.map(|control| self.code.load_control(Scalar::Float, memory::DEVICES.into(), control)),
            );
        }
        match figure {
            Figure::Camera => self.need(Need::SetCamera, span)?,
            Figure::ScreenToWorld | Figure::WorldToScreen => self.need(Need::ReadCamera, span)?,
            _ => {}
        }
        let gives_point =
            matches!(figure, Figure::MeasureText | Figure::ScreenToWorld | Figure::WorldToScreen);
        self.act(Action::Draw(figure), &words, if gives_point { Type::Float(2) } else { Type::Void }, span)
    }

    /// A value for each parameter.
    fn drawing_arguments(
        &mut self,
        name: &Name,
        parameters: &[Parameter],
        arguments: &[Expr],
        span: Span,
    ) -> Checked<Vec<Value>> {
        let mut required = Vec::new();
        for &parameter in parameters {
            match parameter {
                Required(ty) => required.push(ty),
                ListOf(item) => required.push(self.checker.collection(CollectionKind::List, item, span)?),
                Optional(_) => {}
            }
        }
        let other_form = || Problem::outside(span, format_args!("`Draw.{}` with these arguments", name.text));
        let given = match arguments.len() {
            count if count <= required.len() => {
                self.arguments(&format!("`Draw.{}`", name.text), &required, arguments, span)?
            }
            _ => arguments.iter().map(|argument| self.value(argument)).collect::<Checked<_>>()?,
        };
        let mut spare = given.len() - required.len();
        let mut given = given.into_iter().peekable();
        let mut required = required.into_iter();
        let mut values = Vec::new();
        for &parameter in parameters {
            let ty = if let Optional(ty) = parameter { ty } else { required.next().unwrap_or(Type::Void) };
            let optional = matches!(parameter, Optional(_));
            values.push(match given.next_if(|value| widens(value.ty, ty) && (spare > 0 || !optional)) {
                Some(value) => {
                    spare -= usize::from(optional);
                    self.widen(value, ty)
                }
                None if optional => self.default_value(ty, span)?,
                None => return self.fail(other_form()),
            });
        }
        if spare > 0 { self.fail(other_form()) } else { Ok(values) }
    }

    /// `Draw.Tint(color) { ... }`: what the calls set lasts until the block is left.
    pub(super) fn drawing_scope(&mut self, calls: &[Expr], body: &[Statement]) -> Checked<()> {
        for call in calls {
            let draws = match &call.kind {
                ExprKind::Call(callee, _) => match &callee.kind {
                    ExprKind::Member(base, _) => {
                        matches!(self.meaning(base)?, Meaning::Symbol(Symbol::Module("Draw")))
                    }
                    _ => false,
                },
                _ => false,
            };
            if !draws {
                return self.fail(Problem::outside(call.span, "`Block` arguments after a call"));
            }
        }
        let span = calls[0].span;
        let saved = self.act(Action::Draw(Figure::Save), &[], Type::INT, span)?.words[0];
        calls.iter().for_each(|call| _ = self.place(call));
        self.drawing_scopes.push((Label(self.code.code.labels), saved));
        self.block(body);
        self.drawing_scopes.pop();
        self.perform(Action::Draw(Figure::Restore), &[saved], span);
        Ok(())
    }

    /// Jumps for `break`, `continue` or `return`, which may leave such blocks.
    pub(super) fn jump_out(&mut self, label: Label, span: Span) {
        if let Some(&(_, saved)) = self.drawing_scopes.iter().find(|(first, _)| label.0 < first.0) {
            self.perform(Action::Draw(Figure::Restore), &[saved], span);
        }
        self.code.jump(label);
    }
}

/// The language has many more calls than netinput, so even a near miss only skips its view.
fn unknown_call(name: &Name) -> Problem {
    let problem = Problem::outside(name.span, format_args!("`Draw.{}`", name.text));
    problem.suggest(&name.text, CALLS.map(|call| call.0))
}

/// The error for a member of `Draw` that is not called.
pub(super) fn not_called(name: &Name, span: Span) -> Problem {
    if CALLS.iter().any(|call| call.0 == name.text) {
        Problem::new(span, "this is a function: call it with `(...)`")
    } else {
        unknown_call(name)
    }
}

//! Reading devices, the screen, and the edges of buttons.

use netinput_formats::devices::{Control, ControlKind};

use super::body::Body;
use super::places::{Place, Value};
use crate::check::{Checked, Need};
use crate::diagnostics::Problem;
use crate::ir::{Op, Operand, Scalar};
use crate::model::{Type, builtin, memory};
use crate::source::Span;
use crate::syntax::ast::{Expr, Keyword, Name};

const EDGES: [(&str, u32); 3] = [("pressed", memory::PRESSED), ("down", memory::DOWN), ("up", memory::UP)];

impl Body<'_, '_> {
    /// `Screen.width` or `Screen.height`.
    pub(super) fn screen_size(&mut self, name: &Name, span: Span) -> Checked<Value> {
        let control =
            self.look_up("Screen", &[("width", "screen.width"), ("height", "screen.height")], name)?;
        self.need(Need::Screen, span)?;
        let size = self.code.load_control(Scalar::Float, memory::DEVICES.into(), Control::named(control));
        Ok(Value::one(Type::FLOAT, size))
    }

    /// `Screen.Flip(point)`, between pixels that count up from the bottom and down from the top.
    pub(super) fn screen_call(&mut self, name: &Name, arguments: &[Expr], span: Span) -> Checked<Value> {
        self.look_up("Screen", &[("Flip", ())], name)?;
        let mut point = self.arguments("`Screen.Flip`", &[Type::Float(2)], arguments, span)?.remove(0);
        let height = self.screen_size(&Name::new("height", span), span)?.words[0];
        point.words[1] = self.code.op(Op::Subtract, height, point.words[1]);
        Ok(point)
    }

    /// `.pressed`, `.down` or `.up`, if the place is a button or a bool.
    pub(super) fn edge(&mut self, place: &Place, name: &Name) -> Checked<Option<Value>> {
        match place.ty {
            Type::Button => {
                let button = self.read(place).words[0];
                let bit = self.look_up("Button", &EDGES, name)?;
                Ok(Some(Value::one(Type::Bool, self.has_bit(button, bit))))
            }
            Type::Bool if EDGES.iter().any(|edge| edge.0 == name.text) => {
                self.input_edge(place, name).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn has_bit(&mut self, button: Operand, bit: u32) -> Operand {
        let masked = self.code.op(Op::And, button, bit);
        self.code.op(Op::NotEqual, masked, 0)
    }

    /// The pointer is the mouse, and its press is the left button.
    fn pointer(&mut self, devices: Operand, name: &Name) -> Checked<Value> {
        self.need(Need::MousePosition, name.span)?;
        let axes = ["mouse.position.x", "mouse.position.y", "mouse.delta.x", "mouse.delta.y"];
        let mut words =
            axes.map(|axis| self.code.load_control(Scalar::Float, devices, Control::named(axis))).to_vec();
        let button = self.code.load_control(Scalar::Int, devices, Control::named("mouse.left"));
        words.extend(EDGES.map(|(_, bit)| self.has_bit(button, bit)));
        Ok(Value { ty: Type::Record(builtin::POINTER), words })
    }

    fn input_edge(&mut self, place: &Place, name: &Name) -> Checked<Value> {
        let Some(before) = place.before.as_ref().filter(|_| name.text != "pressed") else {
            let problem = Problem::new(name.span, format!("this `bool` has no `.{}`", name.text));
            let sampling = self.receiver.as_ref().and_then(|place| self.types().keyword(place.ty))
                == Some(Keyword::Input);
            return self.fail(problem.help(match &*name.text {
                "pressed" => "the bool itself says whether it is held",
                _ if sampling => "send whether it is held: the match works out the edges",
                _ => "only the input's bools have edges, read through the input itself",
            }));
        };
        let now = self.read(place).words[0];
        let before = self.read_cells(before)[0];
        let (lower, higher) = if name.text == "down" { (before, now) } else { (now, before) };
        Ok(Value::one(Type::Bool, self.code.op(Op::Less, lower, higher)))
    }

    /// The parts of a device are read off the controls' names.
    pub(super) fn device_part(&mut self, place: &Place, prefix: &str, name: &Name) -> Checked<Value> {
        let devices = self.read(place).words[0];
        match (prefix, &*name.text) {
            ("", "pointer") => return self.pointer(devices, name),
            // netinput records no touches, so the screen is never connected.
            ("", "touchscreen") => return self.default_value(Type::Record(builtin::TOUCHSCREEN), name.span),
            _ => {}
        }
        let path = format!("{prefix}{}", name.text);
        let below = format!("{path}.");
        if let Some(&(_, ty)) =
            Type::NAMED.iter().find(|named| matches!(named.1, Type::Device(it) if it == below))
        {
            return Ok(Value::one(ty, devices));
        }
        let known = Control::all().filter(|control| !control.name().starts_with("screen"));
        let controls: Vec<_> = known
            .clone()
            .filter(|control| control.name() == path || control.name().starts_with(&below))
            .collect();
        let Some(first) = controls.first() else {
            let names = known.filter_map(|control| control.name().strip_prefix(prefix)?.split('.').next());
            let problem =
                Problem::new(name.span, format!("{} has no `{}`", self.types().name(place.ty), name.text));
            return self.fail(problem.suggest(&name.text, names));
        };
        let ty = match first.kind() {
            ControlKind::Button => Type::Button,
            ControlKind::Flag => Type::Bool,
            _ => Type::vector(Scalar::Float, controls.len()),
        };
        if first.kind() == ControlKind::Position {
            self.need(Need::MousePosition, name.span)?;
        }
        let scalar = self.types().scalars(ty)[0];
        Ok(Value {
            ty,
            words: controls.iter().map(|&control| self.code.load_control(scalar, devices, control)).collect(),
        })
    }
}

//! What names mean in a body, and what comes after a dot.

use netinput_formats::devices::{Control, ControlKind};

use super::body::Body;
use super::places::{Place, Value};
use crate::check::{Checked, Lock, Need, Reported, Symbol};
use crate::diagnostics::Problem;
use crate::ir::{Op, Operand, Scalar};
use crate::model::{Part, Type, builtin, memory};
use crate::syntax::ast::{Expr, ExprKind, Keyword, Name};

const COLORS: [(&str, [f32; 4]); 10] = [
    ("white", [1.0, 1.0, 1.0, 1.0]),
    ("black", [0.0, 0.0, 0.0, 1.0]),
    ("red", [1.0, 0.0, 0.0, 1.0]),
    ("green", [0.0, 1.0, 0.0, 1.0]),
    ("blue", [0.0, 0.0, 1.0, 1.0]),
    ("yellow", [1.0, 1.0, 0.0, 1.0]),
    ("cyan", [0.0, 1.0, 1.0, 1.0]),
    ("magenta", [1.0, 0.0, 1.0, 1.0]),
    ("gray", [0.5, 0.5, 0.5, 1.0]),
    ("clear", [0.0; 4]),
];
const NUMBERS: [(&str, f32); 3] =
    [("PI", std::f32::consts::PI), ("TAU", std::f32::consts::TAU), ("E", std::f32::consts::E)];
const EDGES: [(&str, u32); 3] = [("pressed", memory::PRESSED), ("down", memory::DOWN), ("up", memory::UP)];

pub(super) enum Meaning {
    Place(Place),
    Symbol(Symbol),
    /// As it is written.
    Namespace(String),
}

impl Body<'_, '_> {
    pub(super) fn meaning(&mut self, expr: &Expr) -> Checked<Meaning> {
        self.checker.descend(expr.span)?;
        let meaning = self.resolve(expr);
        self.checker.ascend();
        meaning
    }

    fn resolve(&mut self, expr: &Expr) -> Checked<Meaning> {
        match &expr.kind {
            ExprKind::Name(text) => self.bare_name(&Name { text: text.clone(), span: expr.span }),
            ExprKind::Member(base, name) => match self.meaning(base)? {
                Meaning::Namespace(path) => {
                    self.global(&Name { text: path + "." + &name.text, span: expr.span }, "name")
                }
                Meaning::Symbol(symbol) => self.member_of_symbol(symbol, base, name).map(Meaning::Place),
                Meaning::Place(place) => self.member(&place, name).map(Meaning::Place),
            },
            _ => self.valued_place(expr).map(Meaning::Place),
        }
    }

    fn bare_name(&mut self, name: &Name) -> Checked<Meaning> {
        self.checker.spend(self.bindings.len() / 8, name.span)?;
        if let Some(binding) = self.bindings.iter().rfind(|binding| binding.name.text == name.text) {
            return binding.place.clone().map(Meaning::Place);
        }
        if let Some(receiver) = self.receiver.clone()
            && self.types().part(receiver.ty, &name.text).is_some()
        {
            return self.member(&receiver, name).map(Meaning::Place);
        }
        self.global(name, "name")
    }

    pub(super) fn global(&mut self, name: &Name, what: &str) -> Checked<Meaning> {
        Ok(match self.checker.lookup(name)? {
            Some(Symbol::Constant(declaration)) => {
                let constant = Place::from(self.checker.constant(declaration, name.span)?);
                Meaning::Place(
                    constant.locked(Some(Lock::Always("a constant never changes; use a singleton's field"))),
                )
            }
            Some(symbol) => Meaning::Symbol(symbol),
            None if self.checker.is_namespace(&name.text) => Meaning::Namespace(name.text.clone()),
            None if name.text == "null" => Meaning::Place(Value { ty: Type::Null, words: Vec::new() }.into()),
            None if super::math::names().any(|known| known == name.text) => {
                let problem = Problem::new(name.span, format!("there is no {what} `{}`", name.text));
                return self.fail(problem.help(format!("write `Math.{}`", name.text)));
            }
            None => {
                let mut nearby: Vec<_> =
                    self.bindings.iter().rev().map(|binding| binding.name.text.clone()).collect();
                if let Some(Place { ty, .. }) = self.receiver {
                    nearby.extend(
                        self.types().parts(ty).into_iter().flatten().map(|part| part.name.to_string()),
                    );
                    nearby.extend(self.checker.method_names(ty).map(String::from));
                }
                let nearby: Vec<_> = nearby.iter().map(String::as_str).chain(["Spawn", "Send"]).collect();
                return Err(self.checker.unknown(name, what, &nearby));
            }
        })
    }

    /// A bare type is its defaults, and bare `Devices` is this machine's.
    pub(super) fn as_place(&mut self, meaning: Meaning, expr: &Expr) -> Checked<Place> {
        let what = match meaning {
            Meaning::Place(place) => return Ok(place),
            Meaning::Symbol(Symbol::Type(Type::DEVICES)) => {
                self.need(Need::Devices, expr.span)?;
                return Ok(Value::one(Type::DEVICES, memory::DEVICES).into());
            }
            Meaning::Symbol(Symbol::Type(ty)) => return self.default_value(ty, expr.span).map(Place::from),
            Meaning::Symbol(Symbol::Function(_)) => "a function: call it with `(...)`",
            Meaning::Symbol(_) | Meaning::Namespace(_) => "not a value: name something in it",
        };
        self.fail(Problem::new(expr.span, format!("`{}` is {what}", expr.path().unwrap_or_default().text)))
    }

    fn member_of_symbol(&mut self, symbol: Symbol, base: &Expr, name: &Name) -> Checked<Place> {
        let span = base.span.to(name.span);
        let value = match symbol {
            Symbol::Type(Type::Enum(index)) => {
                Value::one(Type::Enum(index), self.checker.enum_member(index, name)?)
            }
            Symbol::Type(Type::Color) => {
                let color = self.look_up("Color", &COLORS, name)?;
                Value { ty: Type::Color, words: color.map(Operand::from).into() }
            }
            Symbol::Type(Type::Record(record)) => {
                self.part(Type::Record(record), name)?;
                let declared = &self.types().records[record];
                let problem =
                    Problem::new(span, format!("`{}` is a type, not a value to read", declared.name));
                let help = format!(
                    "take it as a parameter, such as `{} it`, and read `it.{}`",
                    declared.name, name.text
                );
                return self.fail(problem.help(help));
            }
            Symbol::Module("Math") if !super::math::names().any(|known| known == name.text) => {
                Value::one(Type::FLOAT, self.look_up("Math", &NUMBERS, name)?)
            }
            Symbol::Module("Screen") => {
                let sizes =
                    [("width", Control::named("screen.width")), ("height", Control::named("screen.height"))];
                let control = self.look_up("Screen", &sizes, name)?;
                self.need(Need::Screen, span)?;
                Value::one(
                    Type::FLOAT,
                    self.code.load_control(Scalar::Float, memory::DEVICES.into(), control),
                )
            }
            Symbol::Module(module) => {
                if module == "Draw" {
                    self.look_up(module, &super::actions::FIGURES, name)?;
                }
                return self.fail(Problem::new(span, "this is a function: call it with `(...)`"));
            }
            _ => {
                let place = self.as_place(Meaning::Symbol(symbol), base)?;
                return self.member(&place, name);
            }
        };
        Ok(value.into())
    }

    /// A member of something built in. One that is nothing like any of ours is taken to be from a
    /// part of the language that netinput leaves out.
    pub(super) fn look_up<T: Copy>(&mut self, owner: &str, table: &[(&str, T)], name: &Name) -> Checked<T> {
        if let Some(entry) = table.iter().find(|entry| entry.0 == name.text) {
            return Ok(entry.1);
        }
        let names: Vec<_> = table.iter().map(|entry| entry.0).collect();
        let misspelt = Problem::new(name.span, format!("`{owner}` has no `{}`", name.text))
            .suggest(&name.text, names.clone());
        if misspelt.help.is_some() {
            return self.fail(misspelt);
        }
        let problem = Problem::outside(name.span, format_args!("`{owner}.{}`", name.text));
        self.fail(problem.help(format!("it has {}", names.join(", "))))
    }

    pub(super) fn part(&mut self, ty: Type, name: &Name) -> Checked<Part> {
        self.checker.spend(self.types().parts(ty).map_or(0, <[_]>::len), name.span)?;
        if let Some(part) = self.types().part(ty, &name.text) {
            return Ok(part.clone());
        }
        if ty == Type::Record(builtin::SESSION) {
            return self.look_up("Session", &[("player", ())], name).and(Err(Reported));
        }
        let problem =
            Problem::new(name.span, format!("{} has no field `{}`", self.types().name(ty), name.text));
        let names: Vec<_> = self.types().parts(ty).into_iter().flatten().map(|part| &*part.name).collect();
        let problem = match ty {
            _ if self.checker.methods(ty, &name.text).is_some() => {
                problem.help("it is a method: call it with `(...)`")
            }
            Type::Entity => problem.help("to reach another entity's components, `Send` it an event"),
            _ if (1..=8).contains(&names.len()) => problem.help(format!("it has {}", names.join(", "))),
            _ => problem,
        };
        self.fail(problem.suggest(&name.text, names.iter().copied().filter(|_| name.text.len() > 1)))
    }

    fn member(&mut self, place: &Place, name: &Name) -> Checked<Place> {
        self.checker.spend(place.cells.len(), name.span)?;
        match place.ty {
            Type::Device(prefix) => return self.device_part(place, prefix, name).map(Place::from),
            Type::Button => {
                let bits = self.read(place).words[0];
                let bit = self.look_up("Button", &EDGES, name)?;
                let masked = self.code.op(Op::And, bits, bit);
                return Ok(Value::one(Type::Bool, self.code.op(Op::NotEqual, masked, 0)).into());
            }
            Type::Bool if EDGES.iter().any(|edge| edge.0 == name.text) => {
                return self.edge(place, name).map(Place::from);
            }
            _ => {}
        }
        if let Some(swizzled) = swizzle(place, &name.text) {
            return Ok(swizzled);
        }
        let part = self.part(place.ty, name)?;
        Ok(place.pick(part.ty, part.offset..part.offset + self.types().size(part.ty)))
    }

    fn edge(&mut self, place: &Place, name: &Name) -> Checked<Value> {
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
    fn device_part(&mut self, place: &Place, prefix: &str, name: &Name) -> Checked<Value> {
        let devices = self.read(place).words[0];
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

fn swizzle(place: &Place, name: &str) -> Option<Place> {
    let (scalar, width) = place.ty.numeric().filter(|shape| shape.1 > 1 && name.len() <= 4)?;
    let letters = if place.ty == Type::Color { "rgba" } else { &"xyzw"[..width] };
    let indexes: Vec<_> = name.chars().map(|letter| letters.find(letter)).collect::<Option<_>>()?;
    let picked = place.pick(Type::vector(scalar, indexes.len()), indexes.iter().copied());
    let repeats = (1..indexes.len()).any(|at| indexes[..at].contains(&indexes[at]));
    Some(if repeats {
        picked.locked(Some(Lock::Always("a swizzle that is written names each component once")))
    } else {
        picked
    })
}

//! What names mean in a body, and what comes after a dot.

use super::body::Body;
use super::places::{Element, Holder, Meaning, Place, Value};
use super::{drawing, quaternions};
use crate::check::{Checked, Lock, Need, Symbol};
use crate::diagnostics::Problem;
use crate::ir::{Address, Op, Operand, Scalar};
use crate::model::{Part, Type, builtin, memory};
use crate::syntax::ast::{Expr, ExprKind, Name};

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

impl Body<'_, '_> {
    pub(super) fn meaning(&mut self, expr: &Expr) -> Checked<Meaning> {
        self.checker.descend(expr.span)?;
        let meaning = self.resolve(expr);
        self.checker.ascend();
        meaning
    }

    fn resolve(&mut self, expr: &Expr) -> Checked<Meaning> {
        match &expr.kind {
            ExprKind::Name(text) => self.bare_name(&Name::new(text, expr.span)),
            ExprKind::Member(base, name) => match self.meaning(base)? {
                Meaning::Namespace(path) => {
                    self.global(&Name::new(path + "." + &name.text, expr.span), "name")
                }
                Meaning::Symbol(symbol) => self.member_of_symbol(symbol, base, name).map(Meaning::Place),
                Meaning::Place(place) => self.member(&place, name).map(Meaning::Place),
                Meaning::Row(parts) => {
                    self.checker.spend(parts.len(), name.span)?;
                    if let Some(part) = parts.iter().find(|part| part.0 == name.text) {
                        return Ok(Meaning::Place(part.1.clone()));
                    }
                    let names: Vec<_> = parts.iter().map(|part| &*part.0).collect();
                    let problem = Problem::new(name.span, format!("this has no `{}`", name.text));
                    self.fail(problem.help(format!("it has {}", names.join(", "))).suggest(&name.text, names))
                }
                query @ Meaning::Query(_) => self.as_place(query, base).map(Meaning::Place),
            },
            _ => self.valued_place(expr).map(Meaning::Place),
        }
    }

    fn bare_name(&mut self, name: &Name) -> Checked<Meaning> {
        self.checker.spend(self.bindings.len() / 8, name.span)?;
        if let Some(binding) = self.bindings.iter().rfind(|binding| binding.name.text == name.text) {
            return binding.meaning.clone();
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
            None if name.text == "Grid2" => {
                let problem = Problem::new(name.span, "the type of this grid is not known here");
                return self.fail(problem.help("write it as in `Grid2<int> cells = Grid2(8, 8);`"));
            }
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
            Meaning::Query(_) => "a query: go through it with `foreach`",
            Meaning::Symbol(_) | Meaning::Namespace(_) | Meaning::Row(_) => {
                "not a value: name something in it"
            }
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
            Symbol::Type(Type::RANDOM) => {
                self.look_up("Random", &[("seed", ())], name)?;
                self.seed(name)?
            }
            Symbol::Type(Type::QUATERNION) => {
                self.look_up("quaternion", &[("identity", ())], name)?;
                Value { ty: Type::QUATERNION, words: quaternions::identity() }
            }
            Symbol::Module("Frame") => {
                self.look_up("Frame", &[("dt", ())], name)?;
                self.need(Need::Frame, span)?;
                Value::one(Type::FLOAT, self.code.load(Scalar::Float, Address::fixed(memory::FRAME_SECONDS)))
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
            Symbol::Module("Screen") => self.screen_size(name, span)?,
            Symbol::Module("Draw") => return self.fail(drawing::not_called(name, span)),
            Symbol::Module(_) => {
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
            return self.look_up("Session", &[("player", ()), ("state", ())], name).and_then(|()| {
                self.fail(
                    Problem::new(name.span, "`state` cannot be set")
                        .help("take `Session session`, and read `session.state`"),
                )
            });
        }
        let problem =
            Problem::new(name.span, format!("{} has no field `{}`", self.types().name(ty), name.text));
        let names: Vec<_> = self.types().parts(ty).into_iter().flatten().map(|part| &*part.name).collect();
        let problem = match ty {
            _ if self.checker.methods(ty, &name.text).is_some() => {
                problem.help("it is a method: call it with `(...)`")
            }
            Type::Entity => {
                problem.help("to reach another entity's components, take a `query` or `Send` it an event")
            }
            _ if (1..=8).contains(&names.len()) => problem.help(format!("it has {}", names.join(", "))),
            _ => problem,
        };
        let problem = problem.suggest(&name.text, names.iter().copied().filter(|_| name.text.len() > 1));
        // The language gives these more fields than netinput does.
        let outside = matches!(ty, Type::Record(builtin::RECT..=builtin::TOUCHSCREEN));
        self.fail(Problem { outside, ..problem })
    }

    fn member(&mut self, place: &Place, name: &Name) -> Checked<Place> {
        self.checker.spend(place.cells.len(), name.span)?;
        if let Some(value) = self.computed_member(place, name)? {
            return Ok(value.into());
        }
        if let Some(field) = self.local_field(place, name)? {
            return Ok(field);
        }
        if let Some(swizzled) = swizzle(place, &name.text) {
            return Ok(swizzled);
        }
        let part = self.part(place.ty, name)?;
        Ok(place.pick(part.ty, part.offset..part.offset + self.types().size(part.ty)))
    }

    /// A `local` field of a component, if it has one of this name.
    fn local_field(&mut self, component: &Place, name: &Name) -> Checked<Option<Place>> {
        let Some(record) = self.checker.local_fields(component.ty) else { return Ok(None) };
        let fields = self.checker.fields(record);
        self.checker.spend(fields.len(), name.span)?;
        if !fields.iter().any(|field| field.name.text == name.text) {
            return Ok(None);
        }
        let Some((entity, lock)) = component.local_fields else {
            let message = format!(
                "`{}` is a `local` field, which only a view that takes the component can reach",
                name.text
            );
            let problem = Problem::new(name.span, message).help("it differs from machine to machine");
            return self.fail(Problem { outside: true, ..problem });
        };
        self.checker.note_use(self.checker.records[record].declaration, name.span);
        self.checker.defaults(record, name.span)?;
        let ty = Type::Record(record);
        let fields = self.element(Element {
            holder: Holder::LocalFields(record),
            ty,
            key: entity.into(),
            span: name.span,
        });
        self.member(&fields.locked(lock), name).map(Some)
    }

    /// The match's seed.
    fn seed(&mut self, name: &Name) -> Checked<Value> {
        self.need(Need::Random, name.span)?;
        Ok(Value::one(Type::INT, self.code.load_int(0, memory::SEED)))
    }

    /// A member that is worked out, so that the types which games may store keep their fields.
    fn computed_member(&mut self, place: &Place, name: &Name) -> Checked<Option<Value>> {
        Ok(Some(match (place.ty, &*name.text) {
            (Type::Record(builtin::TIME), "seed") => self.seed(name)?,
            (Type::Record(builtin::TIME), "t") => {
                let [dt, tick] = self.read(place).pair();
                let tick = self.code.unary(Op::ToFloat, tick);
                Value::one(Type::FLOAT, self.code.op(Op::Multiply, tick, dt))
            }
            (Type::Record(builtin::SESSION), "state") => {
                let connected =
                    self.checker.enum_member(builtin::SESSION_STATE, &Name::new("Connected", name.span))?;
                Value::one(Type::Enum(builtin::SESSION_STATE), connected)
            }
            (Type::Text, _) => {
                let text = self.read(place);
                self.text_member(&text, name)?
            }
            (Type::Collection(index), _) => {
                let collection = self.read(place);
                self.collection_member(index, &collection, name)?
            }
            (Type::Device(prefix), _) => self.device_part(place, prefix, name)?,
            _ => return self.edge(place, name),
        }))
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

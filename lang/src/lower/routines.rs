//! Systems, handlers, views, `Sample` and `Sanitize`: their parameters, and the loop over entities.

use std::collections::HashMap;

use super::rows::Row;
use super::{Body, Context, Lock, Place, Value};
use crate::check::{Checked, Checker, Reported};
use crate::diagnostics::Problem;
use crate::ir::{Address, Inst, Op};
use crate::model::{Query, Role, Routine, Type, builtin, memory};
use crate::syntax::ast::{Block, Item, Keyword, Mode, Name, Parameter};

/// The parts of a routine's declaration.
struct Syntax<'a> {
    name: &'a Name,
    /// What a handler calls its event.
    event: Option<&'a Name>,
    parameters: &'a [Parameter],
    body: &'a Option<Block>,
}

/// Where a parameter's value comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Component(usize),
    Fixed(u32),
    Time,
    Entity,
    Input,
    OwnersDevices,
    LocalDevices,
}

/// A parameter that has been checked.
struct Taken<'a> {
    syntax: &'a Parameter,
    ty: Type,
    source: Source,
    lock: Option<Lock>,
}

pub(crate) fn routines(checker: &mut Checker<'_>) {
    for declaration in 0..checker.declared.len() {
        checker.current = declaration;
        let declared = checker.declared[declaration].syntax;
        match &declared.item {
            Some(Item::Routine { trigger, parameters, body }) => {
                let role = match trigger {
                    Some((event, _)) => handled_event(checker, event).map(Role::Handler),
                    None => Ok(if declared.keyword == Keyword::View { Role::View } else { Role::System }),
                };
                let event = trigger.as_ref().and_then(|trigger| trigger.1.as_ref());
                let name = checker.declared[declaration].name.clone();
                let _ = role.map(|role| {
                    routine(checker, name, role, &Syntax { name: &declared.name, event, parameters, body })
                });
            }
            Some(Item::Record { methods, .. }) if declared.keyword == Keyword::Input => {
                for method in methods.iter().filter(|method| method.returns.is_none()) {
                    let (role, slot) = match &*method.name.text {
                        "Sample" => (Role::Sample, &mut checker.game.sample),
                        "Sanitize" => (Role::Sanitize, &mut checker.game.sanitize),
                        _ => continue,
                    };
                    let name = &method.name;
                    if slot.replace(checker.game.routines.len()).is_some() {
                        checker.report(Problem::new(name.span, format!("`{}` is declared twice", name.text)));
                    }
                    let syntax =
                        Syntax { name, event: None, parameters: &method.parameters, body: &method.body };
                    routine(checker, name.text.clone(), role, &syntax);
                }
            }
            _ => {}
        }
    }
}

fn handled_event(checker: &mut Checker<'_>, name: &Name) -> Checked<usize> {
    let ty = checker.resolve_type(name)?;
    if let (Type::Record(record), Some(Keyword::Event | Keyword::Command)) =
        (ty, checker.game.types.keyword(ty))
    {
        return Ok(record);
    }
    let problem = Problem::new(name.span, format!("`{}` is not an event or a command", name.text));
    Err(checker.report(problem.help("a handler is written `event(Hit hit) Name(parameters) { ... }`")))
}

fn routine(checker: &mut Checker<'_>, name: String, role: Role, syntax: &Syntax<'_>) {
    let mut body = Body::new(checker, Context::Routine(role), syntax.name.span);
    let (taken, query) = body.parameters(role, syntax.parameters);
    let reads_input = taken.iter().any(|taken| matches!(taken.source, Source::Input | Source::OwnersDevices));
    let _ = body.routine(role, syntax, &taken, query);
    let (code, uses) = body.finish();
    checker.game.routines.push(Routine { name, span: syntax.name.span, role, query, reads_input });
    checker.game.routine_code.push(code);
    checker.routine_uses.push((checker.current, uses));
}

impl Body<'_, '_> {
    /// The parameters that hold values, and the entities that they and the filters pick.
    fn parameters<'s>(&mut self, role: Role, parameters: &'s [Parameter]) -> (Vec<Taken<'s>>, Option<usize>) {
        let (mut taken, mut query, mut seen) = (Vec::new(), Query::default(), HashMap::new());
        let mut per_entity = false;
        for syntax in parameters {
            let checked = self.checker.resolve_type(&syntax.ty).and_then(|ty| {
                if let Some(first) = seen.insert(ty, syntax.ty.span) {
                    let problem =
                        Problem::new(syntax.ty.span, format!("{} is taken twice", self.types().name(ty)));
                    return self.fail(problem.related(first, "first here"));
                }
                let (source, lock) = self.source(role, syntax, ty).or_else(|problem| self.fail(problem))?;
                Ok(Taken { syntax, ty, source, lock })
            });
            let Ok(parameter) = checked else {
                per_entity = true;
                syntax.name.iter().for_each(|name| self.bind(name, Err(Reported)));
                continue;
            };
            if let Source::Component(component) = parameter.source {
                per_entity = true;
                if syntax.mode == Mode::Without { &mut query.without } else { &mut query.with }
                    .push(component);
            }
            per_entity |= parameter.source == Source::Entity && !matches!(role, Role::Handler(_));
            taken.extend(matches!(syntax.mode, Mode::Read | Mode::Mut).then_some(parameter));
        }
        query.with.sort_unstable();
        query.without.sort_unstable();
        let checker = &mut *self.checker;
        let number = |query: &Query| {
            checker.game.queries.push(query.clone());
            checker.game.queries.len() - 1
        };
        (taken, per_entity.then(|| *checker.queries.entry(query).or_insert_with_key(number)))
    }

    fn source(&self, role: Role, syntax: &Parameter, ty: Type) -> Result<(Source, Option<Lock>), Problem> {
        let (name, span) = (self.types().name(ty), syntax.ty.span);
        let refuse = |message: String, help: &str| Err(Problem::new(span, message).help(help));
        let home = if let Type::Record(record) = ty { self.types().records[record].home } else { 0 };
        let keyword = self.types().keyword(ty);
        if matches!(syntax.mode, Mode::With | Mode::Without) && keyword != Some(Keyword::Component) {
            return Err(self.wrong_kind(ty, "a component", span));
        }
        let source = match (role, ty, keyword) {
            (Role::Sanitize, ..) => {
                return refuse("`Sanitize` takes no parameters".into(), "it sees the input alone");
            }
            (Role::Sample | Role::View, _, Some(Keyword::LocalSingleton)) => Source::Fixed(home),
            (Role::Sample, Type::DEVICES, _) => Source::LocalDevices,
            (Role::Sample, ..) => {
                return refuse(
                    format!("`Sample` cannot take {name}"),
                    "it runs outside the match, and takes local singletons and `Devices`",
                );
            }
            (_, _, Some(Keyword::LocalSingleton)) => {
                return refuse(
                    format!("the match cannot read the local singleton {name}"),
                    "read it in `Sample`, and send the result in the input",
                );
            }
            (Role::View, Type::DEVICES, _) => {
                return refuse("a view takes no `Devices` parameter".into(), "read `Devices` itself");
            }
            (Role::View, _, Some(Keyword::Input)) => {
                return refuse(
                    "a view cannot read the input".into(),
                    "have a system copy what it shows into a component",
                );
            }
            (Role::View, Type::Record(builtin::SESSION), _) => Source::Fixed(memory::SESSION),
            (_, Type::Record(builtin::SESSION), _) => {
                return refuse(
                    "the match cannot read `Session`".into(),
                    "it differs from machine to machine, so only a view takes it",
                );
            }
            (_, Type::Record(builtin::TIME), _) => Source::Time,
            (_, Type::Entity, _) => Source::Entity,
            (_, Type::DEVICES, _) => Source::OwnersDevices,
            (_, _, Some(Keyword::Input)) => Source::Input,
            (_, _, Some(Keyword::Component)) => Source::Component(home as usize),
            (_, _, Some(Keyword::Singleton)) => Source::Fixed(home),
            _ => {
                let problem = self.wrong_kind(ty, "a parameter that the match can fill", span);
                return Err(
                    problem.help("take components, singletons, `Entity`, `Time`, the input or `Devices`")
                );
            }
        };
        let fixed = match (role, keyword) {
            (Role::View, Some(Keyword::LocalSingleton)) if syntax.mode == Mode::Mut => {
                return Err(Problem::outside(span, "views that write local singletons"));
            }
            (_, Some(Keyword::LocalSingleton)) => "a local singleton is set from outside the game",
            (Role::View, _) => "a view cannot change the match; do that in a system",
            (_, Some(Keyword::Component | Keyword::Singleton)) => {
                let declared = syntax.name.as_ref().map_or(span, |name| span.to(name.span));
                return Ok((source, (syntax.mode != Mode::Mut).then_some(Lock::Declared(declared))));
            }
            _ => "copy it into a `mut` local",
        };
        if syntax.mode == Mode::Mut {
            refuse(format!("{name} cannot be `mut` here"), fixed)
        } else {
            Ok((source, Some(Lock::Always(fixed))))
        }
    }

    fn routine(
        &mut self,
        role: Role,
        syntax: &Syntax<'_>,
        taken: &[Taken<'_>],
        query: Option<usize>,
    ) -> Checked<()> {
        let statements = syntax.body.as_ref().ok_or(Reported)?;
        self.checker.spend(taken.iter().map(|taken| self.types().size(taken.ty)).sum(), syntax.name.span)?;
        self.code.store(Address::fixed(memory::ROUTINE), (self.checker.game.routines.len() as u32).into());
        self.code.push(Inst::Charge(syntax.name.span, 1.into()));
        let subject = Address::fixed(memory::SUBJECT);
        if let (Role::Handler(event), Some(name)) = (role, syntax.event) {
            let event = self.in_memory(Type::Record(event), subject);
            self.bind(name, Ok(event.locked(Some(Lock::Always("copy the event into a `mut` local")))));
        }
        if let Role::Sample | Role::Sanitize = role {
            let input = self.checker.game.input.ok_or(Reported)?;
            self.checker.shape(input, syntax.name.span)?;
            self.receiver = Some(self.in_memory(Type::Record(input), subject));
        }
        let time = self.in_memory(Type::Record(builtin::TIME), Address::fixed(memory::TIME));
        let time = self.read(&time);
        let run = |body: &mut Self, row: Row| {
            body.bind_parameters(taken, &time, row);
            body.until_return(statements, Type::Void);
        };
        let components = taken.iter().filter_map(|taken| match taken.source {
            Source::Component(component) => Some(component),
            _ => None,
        });
        let components: Vec<_> = components.collect();
        match (role, query) {
            (Role::Handler(_), _) => {
                let row = self.target_row(&components);
                run(self, row);
            }
            (_, Some(query)) => self.for_each_row(query, &components, run),
            (_, None) => run(self, Row { entity: None, owner: 0.into(), components: HashMap::new() }),
        }
        Ok(())
    }

    fn bind_parameters(&mut self, taken: &[Taken<'_>], time: &Value, row: Row) {
        let layout = self.checker.game.layout;
        let joined = self.code.op(Op::LessUnsigned, row.owner, memory::SLOTS.len() as u32);
        let owner = self.code.select(joined, row.owner, 0);
        let slot = Address::at(self.code.op(Op::Multiply, owner, layout.slot_size()), layout.slots);
        for &Taken { syntax, ty, source, lock } in taken {
            let place = match source {
                Source::Component(component) => {
                    self.in_memory(ty, Address::at(row.components[&component], 0))
                }
                Source::Fixed(address) => self.in_memory(ty, Address::fixed(address)),
                Source::Time => time.clone().into(),
                Source::Entity => row.entity.clone().unwrap_or_else(Value::null_entity).into(),
                Source::Input => {
                    let before = self.in_memory(ty, slot.word(self.types().size(ty))).cells;
                    Place { before: Some(before), ..self.in_memory(ty, slot) }
                }
                Source::OwnersDevices => {
                    Value::one(ty, self.code.op(Op::Add, slot.base, slot.offset + 2 * layout.input_size))
                        .into()
                }
                Source::LocalDevices => Value::one(ty, memory::DEVICES).into(),
            };
            if let Some(name) = &syntax.name {
                self.bind(name, Ok(place.locked(lock)));
            }
        }
        self.entity = row.entity;
    }
}

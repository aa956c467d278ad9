//! The parameters of systems, handlers, views and `Sample`, and where the value of each comes from.

use std::collections::HashMap;

use super::checker::{Checked, Checker};
use super::symbols::Lock;
use crate::diagnostics::Problem;
use crate::model::{Query, Role, Type, builtin, memory};
use crate::syntax::ast::{Keyword, Mode, Name, Parameter};

/// Where a parameter's value comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Component(usize),
    Fixed(u32),
    Time,
    Entity,
    Input,
    OwnersDevices,
    LocalDevices,
}

/// A parameter that has been checked.
pub(crate) struct Taken<'a> {
    pub syntax: &'a Parameter,
    pub ty: Type,
    pub source: Source,
    pub lock: Option<Lock>,
}

/// What a routine takes.
pub(crate) struct Parameters<'a> {
    pub taken: Vec<Taken<'a>>,
    /// The names of the parameters that have errors.
    pub refused: Vec<&'a Name>,
    /// The entities that it runs for. None if it runs once.
    pub query: Option<usize>,
}

impl Checker<'_> {
    /// The record of the event or command that a handler names.
    pub fn handled_event(&mut self, name: &Name) -> Checked<usize> {
        let ty = self.resolve_type(name)?;
        if let (Type::Record(record), Some(Keyword::Event | Keyword::Command)) =
            (ty, self.game.types.keyword(ty))
        {
            return Ok(record);
        }
        let problem = Problem::new(name.span, format!("`{}` is not an event or a command", name.text));
        Err(self.report(problem.help("a handler is written `event(Hit hit) Name(parameters) { ... }`")))
    }

    /// The parameters that hold values, and the entities that they and the filters pick.
    pub fn parameters<'s>(&mut self, role: Role, parameters: &'s [Parameter]) -> Parameters<'s> {
        let mut taken = Vec::new();
        let mut query = Query::default();
        let mut seen = HashMap::new();
        let mut refused = Vec::new();
        let mut per_entity = false;
        for syntax in parameters {
            let checked = self.resolve_type(&syntax.ty).and_then(|ty| {
                if let Some(first) = seen.insert(ty, syntax.ty.span) {
                    let problem =
                        Problem::new(syntax.ty.span, format!("{} is taken twice", self.game.types.name(ty)));
                    return Err(self.report(problem.related(first, "first here")));
                }
                let (source, lock) = self.source(role, syntax, ty).map_err(|problem| self.report(problem))?;
                Ok(Taken { syntax, ty, source, lock })
            });
            let Ok(parameter) = checked else {
                per_entity = true;
                refused.extend(&syntax.name);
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
        let number = |query: &Query| {
            self.game.queries.push(query.clone());
            self.game.queries.len() - 1
        };
        let query = per_entity.then(|| *self.queries.entry(query).or_insert_with_key(number));
        Parameters { taken, refused, query }
    }

    fn source(&self, role: Role, syntax: &Parameter, ty: Type) -> Result<(Source, Option<Lock>), Problem> {
        let name = self.game.types.name(ty);
        let span = syntax.ty.span;
        let refuse = |message: String, help: &str| Err(Problem::new(span, message).help(help));
        let home = if let Type::Record(record) = ty { self.game.types.records[record].home } else { 0 };
        let keyword = self.game.types.keyword(ty);
        if matches!(syntax.mode, Mode::With | Mode::Without) && keyword != Some(Keyword::Component) {
            return Err(self.game.types.wrong_kind(ty, "a component", span));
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
                let problem = self.game.types.wrong_kind(ty, "a parameter that the match can fill", span);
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
}

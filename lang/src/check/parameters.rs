//! The parameters of systems, handlers, views and `Sample`, and where the value of each comes from.

use std::collections::HashMap;

use super::checker::{Checked, Checker, Reported};
use super::symbols::Lock;
use crate::diagnostics::Problem;
use crate::model::{Query, Role, Type, builtin, memory};
use crate::source::Span;
use crate::syntax::ast::{Keyword, Mode, Name, Parameter, Trigger};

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
    /// The entities that match the query with this index.
    Query(usize),
}

/// A parameter that has been checked.
pub(crate) struct Taken<'a> {
    pub syntax: &'a Parameter,
    pub ty: Type,
    pub source: Source,
    pub lock: Option<Lock>,
    /// The components that each row of a query gives.
    pub columns: Vec<Self>,
}

/// What a routine takes.
pub(crate) struct Parameters<'a> {
    pub taken: Vec<Taken<'a>>,
    /// The names of the parameters that have errors.
    pub refused: Vec<&'a Name>,
    /// The entities that it runs for. None if it runs once.
    pub query: Option<usize>,
    /// Whether those must be, or must not be, this machine's player's.
    pub ownership: Option<bool>,
}

impl Checker<'_> {
    /// The record of the event or command that a handler names.
    pub fn handled_event(&mut self, trigger: &Trigger) -> Checked<usize> {
        let name = &trigger.event;
        let ty = self.resolve_type(name)?;
        let problem = match (ty, self.game.types.keyword(ty), trigger.command) {
            (Type::Record(record), Some(Keyword::Event | Keyword::Command), false) => return Ok(record),
            (Type::Record(record), Some(Keyword::Command), true) => {
                let Some(first) = self.command_handlers.insert(record, name.span) else { return Ok(record) };
                Problem::new(name.span, format!("the command `{}` has two handlers", name.text))
                    .related(first, "the first is here")
                    .help("have one handler send an event to the others")
            }
            (.., true) => Problem::new(name.span, format!("`{}` is not a command", name.text))
                .help("an event's handler is written `event(Hit hit) Name(parameters) { ... }`"),
            (.., false) => Problem::new(name.span, format!("`{}` is not an event or a command", name.text))
                .help("a handler is written `event(Hit hit) Name(parameters) { ... }`"),
        };
        Err(self.report(problem))
    }

    /// The parameters that hold values, and the entities that they and the filters pick.
    pub fn parameters<'s>(&mut self, role: Role, parameters: &'s [Parameter]) -> Parameters<'s> {
        self.gather(role, parameters, false)
    }

    fn gather<'s>(&mut self, role: Role, parameters: &'s [Parameter], in_query: bool) -> Parameters<'s> {
        let mut gathered =
            Parameters { taken: Vec::new(), refused: Vec::new(), query: None, ownership: None };
        let mut query = Query::default();
        let mut seen = HashMap::new();
        let mut per_entity = in_query;
        for syntax in parameters {
            let filter = matches!(syntax.mode, Mode::With | Mode::Without);
            if filter && syntax.ty.text == "ownership" && matches!(self.lookup(&syntax.ty), Ok(None)) {
                if role != Role::View || in_query {
                    let problem =
                        Problem::new(syntax.ty.span, "only a view itself picks entities by `ownership`");
                    self.report(problem.help("it differs from machine to machine; `with Owner` does not"));
                }
                per_entity = true;
                gathered.ownership = Some(syntax.mode == Mode::With);
                continue;
            }
            let checked = match &syntax.query {
                Some(columns) => self.query(role, syntax, columns),
                None => self.routine_parameter(role, syntax, in_query, &mut seen),
            };
            let Ok(parameter) = checked else {
                per_entity = true;
                gathered.refused.extend(&syntax.name);
                continue;
            };
            if let Source::Component(component) = parameter.source {
                per_entity = true;
                if syntax.mode == Mode::Without { &mut query.without } else { &mut query.with }
                    .push(component);
            }
            per_entity |= parameter.source == Source::Entity && !matches!(role, Role::Handler(_));
            gathered.taken.extend((!filter).then_some(parameter));
        }
        query.with.sort_unstable();
        query.without.sort_unstable();
        let number = |query: &Query| {
            self.game.queries.push(query.clone());
            self.game.queries.len() - 1
        };
        gathered.query = per_entity.then(|| *self.queries.entry(query).or_insert_with_key(number));
        gathered
    }

    fn query<'s>(
        &mut self,
        role: Role,
        syntax: &'s Parameter,
        columns: &'s [Parameter],
    ) -> Checked<Taken<'s>> {
        if matches!(role, Role::Sample | Role::Sanitize) {
            return Err(
                self.report(Problem::new(syntax.ty.span, "only systems, handlers and views take a query"))
            );
        }
        let columns = self.gather(role, columns, true);
        let query = columns.query.filter(|_| columns.refused.is_empty()).ok_or(Reported)?;
        Ok(Taken { syntax, ty: Type::Void, source: Source::Query(query), lock: None, columns: columns.taken })
    }

    /// `seen` has the types that are taken already, each with whether it is `verified`.
    fn routine_parameter<'s>(
        &mut self,
        role: Role,
        syntax: &'s Parameter,
        in_query: bool,
        seen: &mut HashMap<(Type, bool), Span>,
    ) -> Checked<Taken<'s>> {
        let ty = self.resolve_type(&syntax.ty)?;
        let types = &self.game.types;
        let span = syntax.ty.span;
        let found = if let Some(first) = seen.insert((ty, syntax.verified), span) {
            Err(Problem::new(span, format!("{} is taken twice", types.name(ty))).related(first, "first here"))
        } else if syntax.verified && role != Role::View {
            Err(Problem::new(span, "only a view takes `verified` state").help("remove `verified`"))
        } else if in_query && types.keyword(ty) != Some(Keyword::Component) {
            Err(types.wrong_kind(ty, "a component", span))
        } else if in_query && role != Role::View {
            const HELP: &str = "a query only reads; to change an entity, `Send` it an event";
            let refusal =
                || Problem::new(span, format!("{} cannot be `mut` in a query", types.name(ty))).help(HELP);
            let found = if syntax.mode == Mode::Mut { Err(refusal()) } else { self.source(role, syntax, ty) };
            found.map(|(source, _)| (source, Some(Lock::Always(HELP))))
        } else {
            self.source(role, syntax, ty)
        };
        let (source, lock) = found.map_err(|problem| self.report(problem))?;
        Ok(Taken { syntax, ty, source, lock, columns: Vec::new() })
    }

    /// The record of a component's `local` fields, if it has any.
    pub fn local_fields(&self, ty: Type) -> Option<usize> {
        if let Type::Record(record) = ty { self.records[record].local_fields } else { None }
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
            (Role::Sample | Role::View, Type::DEVICES, _) => Source::LocalDevices,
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
        let declared = syntax.name.as_ref().map_or(span, |name| span.to(name.span));
        let fixed = match (role, keyword) {
            (Role::Sample, Some(Keyword::LocalSingleton)) => {
                "a local singleton is set by a view, or from outside the game"
            }
            (Role::View, _) if self.local_fields(ty).is_some() => {
                return Ok((source, Some(Lock::Always("a view changes only a component's `local` fields"))));
            }
            (Role::View, Some(Keyword::LocalSingleton))
            | (Role::System | Role::Handler(_), Some(Keyword::Component | Keyword::Singleton)) => {
                return Ok((source, (syntax.mode != Mode::Mut).then_some(Lock::Declared(declared))));
            }
            (Role::View, _) => "a view cannot change the match; do that in a system",
            _ => "copy it into a `mut` local",
        };
        if syntax.mode == Mode::Mut {
            refuse(format!("{name} cannot be `mut` here"), fixed)
        } else {
            Ok((source, Some(Lock::Always(fixed))))
        }
    }
}

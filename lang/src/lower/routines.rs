//! Systems, handlers, views, `Sample` and `Sanitize`: their parameters, and the loop over entities.

use std::collections::HashMap;

use super::body::{Body, Context};
use super::places::{Place, Value};
use super::rows::Row;
use crate::check::{Checked, Checker, Lock, Parameters, Reported, Source, Taken};
use crate::diagnostics::Problem;
use crate::ir::{Address, Inst, Op};
use crate::model::{Role, Routine, Type, builtin, memory};
use crate::syntax::ast::{Block, Item, Keyword, Name, Parameter};

/// The parts of a routine's declaration.
struct Syntax<'a> {
    name: &'a Name,
    /// What a handler calls its event.
    event: Option<&'a Name>,
    parameters: &'a [Parameter],
    body: &'a Option<Block>,
}

pub(super) fn routines(checker: &mut Checker<'_>) {
    for declaration in 0..checker.declared.len() {
        checker.current = declaration;
        let declared = checker.declared[declaration].syntax;
        match &declared.item {
            Some(Item::Routine { trigger, parameters, body }) => {
                let role = match trigger {
                    Some((event, _)) => checker.handled_event(event).map(Role::Handler),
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

fn routine(checker: &mut Checker<'_>, name: String, role: Role, syntax: &Syntax<'_>) {
    let Parameters { taken, refused, query } = checker.parameters(role, syntax.parameters);
    let mut body = Body::new(checker, Context::Routine(role), syntax.name.span);
    refused.into_iter().for_each(|name| body.bind(name, Err(Reported)));
    let reads_input = taken.iter().any(|taken| matches!(taken.source, Source::Input | Source::OwnersDevices));
    let _ = body.routine(role, syntax, &taken, query);
    let (code, uses) = body.finish();
    checker.game.routines.push(Routine { name, span: syntax.name.span, role, query, reads_input });
    checker.game.routine_code.push(code);
    checker.routine_uses.push((checker.current, uses));
}

impl Body<'_, '_> {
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

//! Systems, handlers, views, `Sample` and `Sanitize`: their parameters, and the loop over entities.

use std::collections::HashMap;
use std::rc::Rc;

use super::body::{Body, Context};
use super::places::{Column, Meaning, Place, QueryParameter, Value};
use super::rows::Row;
use crate::check::{Checked, Checker, Lock, Parameters, Reported, Source, Taken};
use crate::diagnostics::Problem;
use crate::ir::{Address, Inst, Op, Operand};
use crate::model::{Role, Routine, Type, builtin, memory};
use crate::syntax::ast::{Block, Item, Keyword, Mode, Name, Parameter, Trigger};

/// The parts of a routine's declaration.
struct Syntax<'a> {
    name: &'a Name,
    trigger: Option<&'a Trigger>,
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
                    Some(trigger) => checker.handled_event(trigger).map(Role::Handler),
                    None => Ok(if declared.keyword == Keyword::View { Role::View } else { Role::System }),
                };
                let trigger = trigger.as_ref();
                let name = checker.declared[declaration].name.clone();
                let _ = role.map(|role| {
                    routine(checker, name, role, &Syntax { name: &declared.name, trigger, parameters, body })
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
                        Syntax { name, trigger: None, parameters: &method.parameters, body: &method.body };
                    routine(checker, name.text.clone(), role, &syntax);
                }
            }
            _ => {}
        }
    }
}

fn routine(checker: &mut Checker<'_>, name: String, role: Role, syntax: &Syntax<'_>) {
    let parameters = checker.parameters(role, syntax.parameters);
    let query = parameters.query;
    let reads_input =
        parameters.taken.iter().any(|taken| matches!(taken.source, Source::Input | Source::OwnersDevices));
    if let (Role::Handler(command), Some(Trigger { command: true, .. }), Some(_)) =
        (role, syntax.trigger, query)
    {
        checker.game.aimed_commands.insert(command);
    }
    let mut body = Body::new(checker, Context::Routine(role), syntax.name.span);
    let _ = body.routine(role, syntax, &parameters);
    let (code, uses) = body.finish();
    checker.game.routines.push(Routine { name, span: syntax.name.span, role, query, reads_input });
    checker.game.routine_code.push(code);
    checker.routine_uses.push((checker.current, uses));
}

impl Body<'_, '_> {
    fn routine(&mut self, role: Role, syntax: &Syntax<'_>, parameters: &Parameters<'_>) -> Checked<()> {
        let Parameters { taken, refused, query, ownership } = parameters;
        refused.iter().for_each(|name| self.bind(name, Err(Reported)));
        self.note_local_state(taken);
        let statements = syntax.body.as_ref().ok_or(Reported)?;
        self.checker.spend(taken.iter().map(|taken| self.types().size(taken.ty)).sum(), syntax.name.span)?;
        self.code.store(Address::fixed(memory::ROUTINE), (self.checker.game.routines.len() as u32).into());
        self.code.push(Inst::Charge(syntax.name.span, 1.into()));
        let subject = Address::fixed(memory::SUBJECT);
        if let (Role::Handler(event), Some(trigger)) = (role, syntax.trigger) {
            let lock = Lock::Always("copy the event into a `mut` local");
            let event = self.in_memory(Type::Record(event), subject).locked(Some(lock));
            if let Some(name) = &trigger.sender {
                let last = event.cells.len() - 1;
                self.bind(name, Ok(event.pick(Type::Player, last..=last)));
            }
            trigger.name.iter().for_each(|name| self.bind(name, Ok(event.clone())));
        }
        if let Role::Sample | Role::Sanitize = role {
            let input = self.checker.game.input.ok_or(Reported)?;
            self.checker.shape(input, syntax.name.span)?;
            self.receiver = Some(self.in_memory(Type::Record(input), subject));
        }
        let time = self.in_memory(Type::Record(builtin::TIME), Address::fixed(memory::TIME));
        let time = self.read(&time);
        let run = |body: &mut Self, row: Row| {
            if let Some(wanted) = *ownership {
                let skipped = body.code.begin_block();
                let owned = body.is_this_machines(row.owner);
                body.code.jump_if(owned, !wanted, skipped);
            }
            body.bind_parameters(taken, &time, row);
            body.until_return(statements, Type::Void);
            if ownership.is_some() {
                body.code.end();
            }
        };
        let components = taken.iter().filter_map(|taken| match taken.source {
            Source::Component(component) => Some(component),
            _ => None,
        });
        let components: Vec<_> = components.collect();
        match (role, *query) {
            (Role::Handler(_), _) => {
                let row = self.target_row(&components);
                run(self, row);
            }
            (_, Some(query)) => self.for_each_row(query, &components, None, |body, row, _| run(body, row)),
            (_, None) => run(self, Row { entity: None, owner: 0.into(), components: HashMap::new() }),
        }
        Ok(())
    }

    fn is_this_machines(&mut self, owner: Operand) -> Operand {
        let player = self.code.load_int(0, memory::SESSION);
        let same = self.code.op(Op::Equal, owner, player);
        self.code.select(owner, same, 0)
    }

    fn note_local_state(&mut self, taken: &[Taken<'_>]) {
        for taken in taken {
            let record = match (taken.ty, self.types().keyword(taken.ty)) {
                (Type::Record(record), Some(Keyword::LocalSingleton)) => Some(record),
                (ty, _) => self.checker.local_fields(ty),
            };
            self.uses.local_state.extend(record.map(|record| (record, taken.syntax.mode == Mode::Mut)));
            self.note_local_state(&taken.columns);
        }
    }

    fn bind_parameters(&mut self, taken: &[Taken<'_>], time: &Value, row: Row) {
        let layout = self.checker.game.layout;
        let joined = self.code.op(Op::LessUnsigned, row.owner, memory::SLOTS.len() as u32);
        let owner = self.code.select(joined, row.owner, 0);
        let slot = Address::at(self.code.op(Op::Multiply, owner, layout.slot_size()), layout.slots);
        for taken in taken {
            let &Taken { syntax, ty, source, lock, .. } = taken;
            let Some(name) = &syntax.name else { continue };
            let place = match source {
                Source::Query(query) => {
                    let columns = taken.columns.iter().filter_map(column).collect();
                    self.bind_meaning(name, Ok(Meaning::Query(Rc::new(QueryParameter { query, columns }))));
                    continue;
                }
                Source::Component(_) => {
                    let Some(column) = column(taken) else { continue };
                    self.column(&column, &row)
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
            self.bind(name, Ok(place.locked(lock)));
        }
        self.entity = row.entity;
    }
}

fn column(&Taken { syntax, ty, source, lock, .. }: &Taken<'_>) -> Option<Column> {
    let Source::Component(component) = source else { return None };
    let name = syntax.name.as_ref().map(|name| name.text.clone());
    let local_lock = (syntax.mode != Mode::Mut).then_some(Lock::Declared(syntax.ty.span));
    Some(Column { name, ty, component, lock, local_lock })
}

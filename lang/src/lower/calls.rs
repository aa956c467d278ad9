//! Calls: finding what is called, and passing arguments to the game's own functions.
//!
//! A `mut` argument is passed in by value and written back from the results. No function can
//! reach its caller's variables by another way, so this is the same as passing a reference.

use std::collections::HashSet;

use netinput_formats::text::counted;

use super::body::Body;
use super::places::{Meaning, Place, Value};
use crate::check::{Checked, Lock, Reported, Symbol, all};
use crate::diagnostics::Problem;
use crate::ir::{Inst, Operand};
use crate::model::{Type, builtin};
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind, Keyword, Name};

impl Body<'_, '_> {
    pub(super) fn call(&mut self, callee: &Expr, arguments: &[Expr], span: Span) -> Checked<Value> {
        let meaning = match &callee.kind {
            ExprKind::Name(text) => {
                let name = Name::new(text, callee.span);
                if let Some(receiver) =
                    self.receiver.clone().filter(|it| self.checker.methods(it.ty, text).is_some())
                {
                    let this = Expr { kind: ExprKind::This, span: callee.span };
                    return self.method(receiver, &this, &name, arguments, span);
                }
                match &**text {
                    "Spawn" if self.checker.lookup(&name)?.is_none() => return self.spawn(arguments, span),
                    "Send" if self.checker.lookup(&name)?.is_none() => {
                        return self.send(None, arguments, span);
                    }
                    _ => self.global(&name, "function")?,
                }
            }
            ExprKind::Member(base, name) => match self.meaning(base)? {
                Meaning::Namespace(_) => self.global(&callee.path().unwrap_or_default(), "function")?,
                Meaning::Symbol(Symbol::Module("Math")) => return self.math(name, arguments, span),
                Meaning::Symbol(Symbol::Module("Draw")) => return self.draw(name, arguments, span),
                Meaning::Symbol(Symbol::Module("Screen")) => return self.screen_call(name, arguments, span),
                Meaning::Symbol(Symbol::Type(Type::RANDOM)) => return self.roll(None, name, arguments, span),
                Meaning::Symbol(Symbol::Type(Type::QUATERNION)) => {
                    return self.make_quaternion(name, arguments, span);
                }
                Meaning::Symbol(Symbol::Type(Type::Record(builtin::SESSION)))
                | Meaning::Place(Place { ty: Type::Record(builtin::SESSION), .. }) => {
                    let problem = Problem::outside(
                        callee.span,
                        format_args!("session calls (`Session.{}`)", name.text),
                    );
                    return self.fail(problem.help("netinput starts the match and joins its players"));
                }
                receiver => {
                    let receiver = self.as_place(receiver, base)?;
                    return self.method(receiver, base, name, arguments, span);
                }
            },
            _ => self.meaning(callee)?,
        };
        match meaning {
            Meaning::Symbol(Symbol::Function(declaration)) => {
                self.refuse_in_constant(span)?;
                let function = *self.checker.function_of.get(&declaration).ok_or(Reported)?;
                self.call_function(function, None, arguments, span)
            }
            Meaning::Symbol(Symbol::Type(ty)) => self.construct(ty, arguments, span),
            _ => self.fail(Problem::new(callee.span, "this is not a function")),
        }
    }

    fn method(
        &mut self,
        receiver: Place,
        base: &Expr,
        name: &Name,
        arguments: &[Expr],
        span: Span,
    ) -> Checked<Value> {
        match receiver.ty {
            Type::Entity => {
                let entity = self.read(&receiver);
                return self.entity_method(entity, name, arguments, span);
            }
            Type::Text => {
                let text = self.read(&receiver);
                return self.text_method(text, name, arguments, span);
            }
            Type::Collection(index) => {
                return self.collection_method(index, &receiver, base, name, arguments, span);
            }
            Type::RANDOM => {
                self.writable(&receiver, base)?;
                return self.roll(Some(receiver), name, arguments, span);
            }
            _ => {}
        }
        let Some(methods) = self.checker.methods(receiver.ty, &name.text) else {
            if name.text == "Snap" && self.types().keyword(receiver.ty) == Some(Keyword::Singleton) {
                return self.snap(arguments, span);
            }
            self.checker.spend(self.checker.functions.len(), span)?;
            let message = format!("{} has no method `{}`", self.types().name(receiver.ty), name.text);
            return self.fail(
                Problem::new(name.span, message).suggest(&name.text, self.checker.method_names(receiver.ty)),
            );
        };
        let function = *methods.first().ok_or(Reported)?;
        let receiver = if self.checker.functions[function].syntax.mutable {
            self.writable(&receiver, base)?;
            receiver
        } else {
            self.copy(&receiver)
        };
        self.call_function(function, Some(receiver), arguments, span)
    }

    pub(super) fn check_count(
        &mut self,
        name: &str,
        wanted: usize,
        arguments: &[Expr],
        span: Span,
    ) -> Checked<()> {
        if arguments.len() == wanted { Ok(()) } else { self.fail(miscount(name, wanted, arguments, span)) }
    }

    /// The arguments of something built in.
    pub(super) fn arguments(
        &mut self,
        name: &str,
        types: &[Type],
        arguments: &[Expr],
        span: Span,
    ) -> Checked<Vec<Value>> {
        if arguments.len() != types.len() {
            let names: Vec<_> = types.iter().map(|&ty| self.types().name(ty)).collect();
            return self.fail(
                miscount(name, types.len(), arguments, span).help(format!("it takes {}", names.join(", "))),
            );
        }
        all(arguments.iter().zip(types).map(|(argument, &ty)| self.value_as(argument, ty)))
    }

    /// What a place holds now, with its edges if it has any.
    pub(super) fn copy(&mut self, place: &Place) -> Place {
        let before =
            place.before.as_ref().map(|before| Value { ty: place.ty, words: self.read_cells(before) });
        Place { before: before.map(|before| Place::from(before).cells), ..self.read(place).into() }
    }

    /// The same, as a type that it widens to.
    pub(super) fn copy_as(&mut self, expr: &Expr, ty: Option<Type>) -> Checked<Place> {
        let place = self.place_for(expr, ty)?;
        let Some(ty) = ty.filter(|&ty| ty != place.ty) else { return Ok(self.copy(&place)) };
        let value = self.read(&place);
        self.convert(value, ty, expr.span).map(Place::from)
    }

    fn call_function(
        &mut self,
        function: usize,
        receiver: Option<Place>,
        arguments: &[Expr],
        span: Span,
    ) -> Checked<Value> {
        let signature = self.checker.functions[function].clone();
        let name = &signature.syntax.name;
        let parameters = &signature.parameters[usize::from(receiver.is_some())..];
        self.checker.spend(parameters.len(), span)?;
        if arguments.len() != parameters.len() {
            let problem = miscount(&format!("`{}`", name.text), parameters.len(), arguments, span);
            return self.fail(problem.related(name.span, "declared here"));
        }
        let places = all(arguments.iter().zip(parameters).map(|(argument, &(ty, mutable))| {
            if !mutable {
                return self.copy_as(argument, Some(ty));
            }
            let place = self.valued_place(argument)?;
            if place.ty != ty {
                let [wanted, found] = [ty, place.ty].map(|ty| self.types().name(ty));
                return self.fail(Problem::new(
                    argument.span,
                    format!("this `mut` parameter takes {wanted}, not {found}"),
                ));
            }
            self.writable(&place, argument).map(|()| place)
        }))?;
        self.invoke(function, receiver.into_iter().chain(places).collect(), span)
    }

    /// Calls a function. The places of its `mut` arguments are unlocked, and the others are copies.
    pub(super) fn invoke(&mut self, function: usize, places: Vec<Place>, span: Span) -> Checked<Value> {
        self.refuse_in_constant(span)?;
        let changed: Vec<_> =
            places.iter().filter(|place| !matches!(place.lock, Some(Lock::Temporary))).collect();
        let mut cells = HashSet::new();
        if !changed.iter().flat_map(|place| &place.cells).all(|cell| cells.insert(cell)) {
            return self.fail(Problem::new(span, "this call passes the same variable as `mut` twice"));
        }
        let signature = &self.checker.functions[function];
        let returns = signature.returns;
        let mut arguments = Vec::new();
        if signature.takes_entity {
            arguments = self.entity.clone().unwrap_or_else(Value::null_entity).words;
        }
        for place in &places {
            arguments.extend(self.read_cells(&place.cells));
            if place.lock.is_some() && self.types().keyword(place.ty) == Some(Keyword::Input) {
                arguments.extend(self.read_cells(place.before.as_ref().unwrap_or(&place.cells)));
            }
        }
        let types = [returns].into_iter().chain(changed.iter().map(|place| place.ty));
        let scalars: Vec<_> = types.flat_map(|ty| self.types().scalars(ty)).copied().collect();
        let results: Vec<_> = scalars.into_iter().map(|scalar| self.code.local(scalar)).collect();
        self.code.push(Inst::Call { function, arguments, results: results.clone() });
        self.uses.calls.push((function, span));
        self.checker.note_use(self.checker.functions[function].declaration, span);
        let mut results = results.into_iter().map(Operand::from);
        let words = results.by_ref().take(self.types().size(returns)).collect();
        changed.into_iter().for_each(|place| self.write(place, results.by_ref().take(place.cells.len())));
        Ok(Value { ty: returns, words })
    }
}

fn miscount(name: &str, wanted: usize, arguments: &[Expr], span: Span) -> Problem {
    let wanted = counted(wanted as u64, "argument");
    Problem::new(span, format!("{name} takes {wanted}, not {}", arguments.len()))
}

//! Expressions, evaluated from left to right.

use std::collections::HashSet;

use super::body::{Body, Context};
use super::conversions::unify;
use super::longs;
use super::places::{Place, Value};
use crate::check::{Checked, all};
use crate::diagnostics::Problem;
use crate::ir::{Inst, Label, Op, Operand};
use crate::model::{CollectionKind, Type};
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind, Name, Operator};

/// The most operations in the two sides of a choice for which both are simply run.
const CHEAP: usize = 12;

/// One side of a choice: its value, and the operations that give it, which are not yet placed.
struct Side {
    insts: Vec<Inst>,
    value: Value,
}

impl Body<'_, '_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Checked<Value> {
        let place = self.valued_place(expr)?;
        Ok(self.read(&place))
    }

    /// The value of an expression that may take its type from where it goes, as `default` does.
    pub(super) fn value_for(&mut self, expr: &Expr, wanted: Option<Type>) -> Checked<Value> {
        let place = self.place_for(expr, wanted)?;
        Ok(self.read(&place))
    }

    pub(super) fn place_for(&mut self, expr: &Expr, wanted: Option<Type>) -> Checked<Place> {
        let Some(ty) = wanted else { return self.valued_place(expr) };
        self.check_size()?;
        self.checker.descend(expr.span)?;
        let value = match (&expr.kind, ty) {
            (ExprKind::Default, _) => Some(self.default_value(ty, expr.span)),
            (ExprKind::List(items), _) => Some(self.list_literal(ty, items, expr.span)),
            (ExprKind::Conditional(parts), _) => Some(self.conditional(parts, wanted, expr.span)),
            (ExprKind::Call(callee, arguments), Type::Collection(index))
                if self.makes_grid(callee, index) =>
            {
                Some(self.new_grid(index, arguments, expr.span))
            }
            _ => None,
        };
        self.checker.ascend();
        value.map_or_else(|| self.valued_place(expr), |value| value.map(Place::from))
    }

    fn makes_grid(&mut self, callee: &Expr, collection: usize) -> bool {
        self.types().collections[collection].kind == CollectionKind::Grid
            && callee
                .path()
                .is_some_and(|name| name.text == "Grid2" && matches!(self.checker.lookup(&name), Ok(None)))
    }

    fn conditional(&mut self, parts: &[Expr; 3], wanted: Option<Type>, span: Span) -> Checked<Value> {
        let condition = self.value_as(&parts[0], Type::Bool)?.words[0];
        let locals = self.code.code.locals;
        // Each side's operations are kept apart, so the one that gives the type can be lowered first.
        let reversed = matches!(parts[1].kind, ExprKind::Default);
        let [first, second] = if reversed { [&parts[2], &parts[1]] } else { [&parts[1], &parts[2]] };
        let first = self.side(|body| body.value_for(first, wanted))?;
        let second = self.side(|body| body.value_for(second, wanted.or(Some(first.value.ty))))?;
        self.choose(condition, if reversed { [second, first] } else { [first, second] }, locals, span)
    }

    pub(super) fn valued_place(&mut self, expr: &Expr) -> Checked<Place> {
        match self.place(expr)? {
            Place { ty: Type::Void, .. } => self.fail(Problem::new(expr.span, "this gives no value")),
            place => Ok(place),
        }
    }

    pub(super) fn place(&mut self, expr: &Expr) -> Checked<Place> {
        self.check_size()?;
        self.checker.descend(expr.span)?;
        let place = match &expr.kind {
            ExprKind::Name(_) | ExprKind::Member(..) => {
                self.meaning(expr).and_then(|it| self.as_place(it, expr))
            }
            ExprKind::This => self.this(expr.span),
            ExprKind::Index(base, indexes) => self.index(base, indexes, expr.span),
            _ => self.compute(expr).map(Place::from),
        };
        self.checker.ascend();
        self.checker.spend(place.as_ref().map_or(0, |place| place.cells.len()), expr.span)?;
        place
    }

    fn compute(&mut self, expr: &Expr) -> Checked<Value> {
        match &expr.kind {
            &ExprKind::Bool(truth) => Ok(Value::one(Type::Bool, i32::from(truth))),
            &ExprKind::Int(int) => Ok(Value::one(Type::INT, int)),
            &ExprKind::Float(float) => Ok(Value::one(Type::FLOAT, float)),
            ExprKind::Text(pieces) => self.text(pieces, expr.span),
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, expr.span),
            ExprKind::Build(ty, fields) => self.build(ty, fields),
            ExprKind::Unary(operator, operand) => {
                let operand = self.value(operand)?;
                self.unary(*operator, operand, expr.span)
            }
            ExprKind::Chain(first, rest) => self.chain(first, rest),
            ExprKind::Conditional(parts) => self.conditional(parts, None, expr.span),
            &ExprKind::Long(long) => {
                Ok(Value { ty: Type::Long, words: longs::constant(long.cast_unsigned()).into() })
            }
            ExprKind::Default | ExprKind::List(_) => {
                let what = if let ExprKind::Default = expr.kind { "`default`" } else { "this list" };
                let problem = Problem::new(expr.span, format!("the type of {what} is not known here"));
                self.fail(problem.help("give it to a local, a field or a parameter whose type is written"))
            }
            ExprKind::Assign { target, operator, value } => self.assign(target, *operator, value, expr.span),
            ExprKind::Step { target, operator, prefix } => {
                let place = self.place(target)?;
                self.writable(&place, target)?;
                let old = self.read(&place);
                let new = self.binary(*operator, old.clone(), Value::one(Type::INT, 1), expr.span)?;
                let new = self.convert(new, place.ty, expr.span)?;
                self.write(&place, new.words.iter().copied());
                Ok(if *prefix { new } else { old })
            }
            ExprKind::Name(_) | ExprKind::Member(..) | ExprKind::This | ExprKind::Index(..) => {
                self.value(expr)
            }
        }
    }

    fn this(&mut self, span: Span) -> Checked<Place> {
        match (&self.entity, &self.receiver, self.context) {
            (Some(entity), _, Context::Routine(_) | Context::ComponentMethod) => Ok(entity.clone().into()),
            (_, Some(receiver), _) => Ok(receiver.clone()),
            (.., Context::Routine(_)) => self.fail(
                Problem::new(span, "there is no `this` here, because it runs once and not for each entity")
                    .help("take a component, a `with` filter or an `Entity`"),
            ),
            _ => self.fail(Problem::new(span, "there is no `this` here").help("take an `Entity` parameter")),
        }
    }

    fn assign(
        &mut self,
        target: &Expr,
        operator: Option<Operator>,
        value: &Expr,
        span: Span,
    ) -> Checked<Value> {
        let place = self.place(target)?;
        let allowed = self.writable(&place, target);
        let old = operator.map(|operator| (operator, self.read(&place)));
        let mut new = self.value_for(value, Some(place.ty))?;
        if let Some((operator, old)) = old {
            new = self.binary(operator, old, new, span)?;
        }
        let new = self.convert(new, place.ty, value.span)?;
        allowed?;
        self.write(&place, new.words.iter().copied());
        Ok(new)
    }

    /// `Name { field = value }`.
    fn build(&mut self, name: &Name, fields: &[(Name, Expr)]) -> Checked<Value> {
        let ty = self.checker.resolve_value_type(name)?;
        let mut built = self.default_value(ty, name.span)?;
        let mut given = HashSet::new();
        all(fields.iter().map(|(field, value)| {
            let part = self.part(ty, field)?;
            if !given.insert(&field.text) {
                return self.fail(Problem::new(field.span, format!("`{}` is given twice", field.text)));
            }
            let words = self.value_as(value, part.ty)?.words;
            built.words[part.offset..][..words.len()].copy_from_slice(&words);
            Ok(())
        }))?;
        Ok(built)
    }

    fn chain(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> Checked<Value> {
        let mut links = rest.iter();
        let mut left = match (&first.kind, links.as_slice()) {
            // In `default == x` the type comes from the right.
            (ExprKind::Default, [(operator, right), ..]) if operator.compares() => {
                links.next();
                let value = self.value(right)?;
                let default = self.default_value(value.ty, first.span)?;
                self.binary(*operator, default, value, first.span.to(right.span))?
            }
            _ => self.value(first)?,
        };
        for (operator, right) in links {
            let span = first.span.to(right.span);
            left = if let Operator::And | Operator::Or = operator {
                let condition = self.convert(left, Type::Bool, first.span)?.words[0];
                let locals = self.code.code.locals;
                let right = self.side(|body| body.value_as(right, Type::Bool))?;
                let known = Side {
                    insts: Vec::new(),
                    value: Value::one(Type::Bool, i32::from(*operator == Operator::Or)),
                };
                let sides = if *operator == Operator::And { [right, known] } else { [known, right] };
                self.choose(condition, sides, locals, span)?
            } else {
                let right = self.value_for(right, Some(left.ty))?;
                self.binary(*operator, left, right, span)?
            };
        }
        Ok(left)
    }

    fn side(&mut self, lower: impl FnOnce(&mut Self) -> Checked<Value>) -> Checked<Side> {
        let start = self.code.code.insts.len();
        let size = self.code.size;
        let value = lower(self)?;
        self.code.forget_stores(size);
        Ok(Side { insts: self.code.code.insts.split_off(start), value })
    }

    /// Runs the first side if the condition holds, and the second if not. The locals that the sides
    /// made for themselves start at `locals`.
    fn choose(
        &mut self,
        condition: Operand,
        mut sides: [Side; 2],
        locals: u32,
        span: Span,
    ) -> Checked<Value> {
        let Some(ty) = unify(sides[0].value.ty, sides[1].value.ty) else {
            let [one, other] = sides.map(|side| self.types().name(side.value.ty));
            return self.fail(Problem::new(
                span,
                format!("one side of this `?:` is {one} and the other is {other}"),
            ));
        };
        let harmless = |inst: &mut Inst| {
            inst.is_pure()
                && inst.written()[0].index >= locals
                && !matches!(inst, Inst::Op(_, Op::Library(_), _))
        };
        let cheap = sides[0].insts.len() + sides[1].insts.len() <= CHEAP
            && sides.iter_mut().flat_map(|side| &mut side.insts).all(harmless);
        let place = |body: &mut Self, side: Side| {
            body.code.code.insts.extend(side.insts);
            body.widen(side.value, ty).words
        };
        let [yes, no] = sides;
        let words = if let Some(truth) = condition.bits() {
            place(self, if truth != 0 { yes } else { no })
        } else if cheap {
            let yes = place(self, yes);
            let no = place(self, no);
            yes.into_iter().zip(no).map(|(yes, no)| self.code.select(condition, yes, no)).collect()
        } else {
            let end = self.code.begin_block();
            let otherwise = self.code.begin_block();
            self.code.jump_if(condition, false, otherwise);
            let results: Vec<_> = place(self, yes).into_iter().map(|word| self.code.variable(word)).collect();
            self.code.jump(end);
            self.code.end();
            place(self, no).into_iter().zip(&results).for_each(|(word, &result)| self.code.set(result, word));
            self.code.end();
            results.into_iter().map(Operand::from).collect()
        };
        Ok(Value { ty, words })
    }

    /// Jumps to `label` if the condition's truth is the one given. `&&` and `||` become jumps too.
    pub(super) fn jump_if(&mut self, condition: &Expr, truth: bool, label: Label) -> Checked<()> {
        let ExprKind::Chain(first, rest) = &condition.kind else { return self.test(condition, truth, label) };
        let deciding = match rest[0].0 {
            Operator::And => false,
            Operator::Or => true,
            _ => return self.test(condition, truth, label),
        };
        let decided = if deciding == truth { label } else { self.code.begin_block() };
        let operands = [&**first].into_iter().chain(rest.iter().map(|link| &link.1));
        let checked = all(operands.enumerate().map(|(index, operand)| {
            if index == rest.len() {
                self.jump_if(operand, truth, label)
            } else {
                self.jump_if(operand, deciding, decided)
            }
        }));
        if deciding != truth {
            self.code.end();
        }
        checked.map(drop)
    }

    fn test(&mut self, condition: &Expr, truth: bool, label: Label) -> Checked<()> {
        let value = self.value_as(condition, Type::Bool);
        // After an error both ways stay open, so that nothing is wrongly called unreachable.
        let word = value.as_ref().map_or_else(|_| self.code.variable(0).into(), |value| value.words[0]);
        self.code.jump_if(word, truth, label);
        value.map(drop)
    }
}

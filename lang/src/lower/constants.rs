//! Everything that is worked out while compiling: constants, enum members, defaults and bounds.

use super::body::{Binding, Body, Context};
use super::places::{Meaning, Value};
use crate::check::{Checked, Checker, Phase, Reported, Symbol, all};
use crate::diagnostics::Problem;
use crate::ir::{CANONICAL_NAN, Op, Operand, Scalar};
use crate::limits;
use crate::model::Type;
use crate::source::Span;
use crate::syntax::ast::{Attribute, Expr, Field, Item, Keyword, Name};

/// The attributes of a field, and which of the lowest and highest value each one's arguments set.
const ATTRIBUTES: [(&str, &[usize], &str); 7] = [
    ("Clamp", &[0, 1], "[Clamp(low, high)]"),
    ("Min", &[0], "[Min(low)]"),
    ("Max", &[1], "[Max(high)]"),
    // These say how to smooth a field between ticks, which netinput does not do.
    ("Snap", &[], "[Snap]"),
    ("Position", &[], "[Position]"),
    ("Rotation", &[], "[Rotation]"),
    ("Absolute", &[], "[Absolute]"),
];

/// Works out every value, whether or not anything uses it.
pub(super) fn constants(checker: &mut Checker<'_>) {
    for declaration in 0..checker.declared.len() {
        checker.current = declaration;
        let span = checker.declared[declaration].syntax.name.span;
        let _ = match checker.declared[declaration].symbol {
            Some(Symbol::Type(Type::Record(record))) => checker.defaults(record, span),
            Some(Symbol::Type(Type::Enum(index))) => checker.enum_members(index, span),
            Some(Symbol::Constant(_)) => checker.constant(declaration, span).map(drop),
            _ => Ok(()),
        };
    }
}

/// The value of a constant expression. In an enum, its earlier members go by their bare names.
pub(super) fn evaluate(
    checker: &mut Checker<'_>,
    expr: &Expr,
    ty: Type,
    within: Option<usize>,
) -> Checked<Value> {
    let mut body = Body::new(checker, Context::Constant, expr.span);
    if let Some(index) = within {
        let members = body.types().enums[index].members.clone();
        body.bindings.extend(members.into_iter().map(|(text, value)| Binding {
            name: Name::new(text, expr.span),
            meaning: Ok(Meaning::Place(Value::one(Type::INT, value).into())),
        }));
    }
    let mut value = body.value_for(expr, Some(ty))?;
    if within.is_some_and(|index| value.ty == Type::Enum(index)) {
        value.ty = Type::INT;
    }
    let value = body.convert(value, ty, expr.span)?;
    body.require_constant(value, expr.span)
}

impl Checker<'_> {
    pub(super) fn constant(&mut self, declaration: usize, span: Span) -> Checked<Value> {
        self.once(declaration, Phase::Values, span, |checker| {
            let Some(Item::Const { ty, value }) = &checker.declared[declaration].syntax.item else {
                return Err(Reported);
            };
            let ty = checker.resolve_value_type(ty)?;
            let value = evaluate(checker, value, ty, None)?;
            checker.constants.insert(declaration, (value.ty, value.words));
            Ok(())
        })?;
        let (ty, words) = self.constants[&declaration].clone();
        Ok(Value { ty, words })
    }

    fn constant_words(&mut self, expr: &Expr, ty: Type) -> Checked<Vec<u32>> {
        let canonical = |word: Operand| match word {
            Operand::Const(bits, Scalar::Float) if f32::from_bits(bits).is_nan() => Some(CANONICAL_NAN),
            word => word.bits(),
        };
        Ok(evaluate(self, expr, ty, None)?.words.into_iter().filter_map(canonical).collect())
    }

    pub(super) fn enum_members(&mut self, index: usize, span: Span) -> Checked<()> {
        self.once(self.enums[index], Phase::Values, span, |checker| {
            let Some(Item::Enum(members)) = &checker.declared[checker.current].syntax.item else {
                return Err(Reported);
            };
            let mut next = Some(0);
            for (count, (name, value)) in members.iter().enumerate() {
                checker.spend(count / 4, name.span)?;
                if let Some(value) = value {
                    next = evaluate(checker, value, Type::INT, Some(index))?.words[0]
                        .bits()
                        .map(u32::cast_signed);
                }
                let known = &mut checker.game.types.enums[index].members;
                let message = match next {
                    _ if count == limits::TYPE_VALUES => format!("an enum may have at most {count} members"),
                    _ if known.iter().any(|member| member.0 == name.text) => {
                        format!("the member `{}` is declared twice", name.text)
                    }
                    None => format!("the value of `{}` does not fit an `int`", name.text),
                    Some(value) => {
                        known.push((name.text.clone(), value));
                        next = value.checked_add(1);
                        continue;
                    }
                };
                return Err(checker.report(Problem::new(name.span, message)));
            }
            Ok(())
        })
    }

    /// A member's value. While an enum is being worked out, its earlier members are known.
    pub(super) fn enum_member(&mut self, index: usize, name: &Name) -> Checked<i32> {
        let find = |checker: &Self| {
            let members = &checker.game.types.enums[index].members;
            members.iter().find(|member| member.0 == name.text).map(|member| member.1)
        };
        self.spend(self.game.types.enums[index].members.len() / 4, name.span)?;
        if find(self).is_none() {
            self.enum_members(index, name.span)?;
        }
        find(self).ok_or_else(|| {
            let known = &self.game.types.enums[index];
            let problem = Problem::new(name.span, format!("`{}` has no member `{}`", known.name, name.text));
            let problem = problem.suggest(&name.text, known.members.iter().map(|member| &*member.0));
            self.report(problem)
        })
    }

    /// Works out a record's defaults and bounds.
    pub(super) fn defaults(&mut self, record: usize, span: Span) -> Checked<()> {
        self.shape(record, span)?;
        self.once(self.records[record].declaration, Phase::Values, span, |checker| {
            let size = checker.game.types.records[record].scalars.len();
            checker.game.types.records[record].defaults = vec![0; size];
            checker.records[record].bounds = vec![[None; 2]; size];
            let fields = checker.fields(record).iter().enumerate();
            all(fields.map(|(index, field)| checker.field_values(record, index, field))).map(drop)
        })
    }

    fn field_values(&mut self, record: usize, index: usize, field: &Field) -> Checked<()> {
        let part = self.game.types.records[record].fields[index].clone();
        let size = self.game.types.size(part.ty);
        let (mut default, mut bounds) = (vec![0; size], vec![[None; 2]; size]);
        if let Type::Record(inner) = part.ty {
            self.defaults(inner, field.ty.span)?;
            default.clone_from(&self.game.types.records[inner].defaults);
            bounds.clone_from(&self.records[inner].bounds);
        }
        if let Some(expr) = &field.default {
            default = self.constant_words(expr, part.ty)?;
        }
        for attribute in field.attributes.iter() {
            self.spend(1, attribute.name.span)?;
            self.apply_attribute(record, attribute, part.ty, &mut bounds)?;
        }
        self.game.types.records[record].defaults[part.offset..][..size].copy_from_slice(&default);
        self.records[record].bounds[part.offset..][..size].copy_from_slice(&bounds);
        Ok(())
    }

    fn apply_attribute(
        &mut self,
        record: usize,
        Attribute { name, arguments }: &Attribute,
        ty: Type,
        bounds: &mut [[Option<u32>; 2]],
    ) -> Checked<()> {
        let problem = |message: String| Problem::new(name.span, message);
        let Some(&(_, ends, form)) = ATTRIBUTES.iter().find(|known| known.0 == name.text) else {
            let unknown = problem(format!("a field has no attribute `{}`", name.text));
            let unknown = unknown
                .help("fields take `Clamp`, `Min`, `Max`, `Snap`, `Position`, `Rotation` and `Absolute`");
            return Err(self.report(unknown.suggest(&name.text, ATTRIBUTES.map(|known| known.0))));
        };
        if arguments.len() != ends.len() {
            let message = format!("`{}` has the wrong number of arguments", name.text);
            return Err(self.report(problem(message).help(format!("write `{form}`"))));
        }
        if ends.is_empty() {
            return Ok(());
        }
        let Some((scalar, _)) = ty.numeric() else {
            let message =
                format!("`{}` bounds numbers and vectors, not {}", name.text, self.game.types.name(ty));
            return Err(self.report(problem(message)));
        };
        for (&end, argument) in ends.iter().zip(arguments) {
            let words = self.constant_words(argument, ty)?;
            bounds.iter_mut().zip(words).for_each(|(bound, word)| bound[end] = Some(word));
        }
        let ordered = |&[low, high]: &[Option<u32>; 2]| {
            low.or(high)
                .zip(high.or(low))
                .is_none_or(|(low, high)| Op::LessEqual.apply(scalar, low, high) == 1)
        };
        if !bounds.iter().all(ordered) {
            return Err(
                self.report(problem("no value is within these bounds".into()).help("the lower comes first"))
            );
        }
        let keyword = self.game.types.records[record].keyword;
        if !matches!(keyword, Keyword::Input | Keyword::Command | Keyword::Struct) {
            let idle = problem(format!("`{}` has no effect in this {}", name.text, keyword.noun()));
            self.warnings
                .push(idle.help("bounds apply to the input and to commands; elsewhere call `Math.Clamp`"));
        }
        Ok(())
    }
}

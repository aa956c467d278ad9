//! The signatures of functions, methods and operators.

use super::checker::{Checked, Checker, all};
use super::symbols::{Signature, Symbol};
use crate::diagnostics::Problem;
use crate::limits;
use crate::model::Type;
use crate::syntax::ast::{Function, Item, Keyword, Mode, Operator, Parameter};

impl<'a> Checker<'a> {
    pub(super) fn declare_functions(&mut self) {
        for declaration in 0..self.declared.len() {
            self.current = declaration;
            match (&self.declared[declaration].syntax.item, self.declared[declaration].symbol) {
                (Some(Item::Function(syntax)), _) => {
                    let function = self.signature(syntax, None);
                    self.function_of.extend(function.map(|function| (declaration, function)));
                }
                (Some(Item::Record { methods, .. }), Some(Symbol::Type(Type::Record(record)))) => {
                    methods.iter().for_each(|syntax| _ = self.declare_method(record, syntax));
                }
                _ => {}
            }
        }
    }

    /// The methods or operators with this name. The list is empty if they have errors.
    pub fn methods(&self, ty: Type, name: &str) -> Option<&[usize]> {
        let Type::Record(record) = ty else { return None };
        self.methods.get(&(record, name.into())).map(Vec::as_slice)
    }

    pub fn method_names(&self, ty: Type) -> impl Iterator<Item = &'a str> {
        let methods =
            self.functions.iter().filter(move |function| function.receiver.map(Type::Record) == Some(ty));
        methods.map(|function| &*function.syntax.name.text)
    }

    fn declare_method(&mut self, record: usize, syntax: &'a Function) -> Checked<()> {
        let name = &syntax.name;
        if syntax.returns.is_none() {
            let in_input = self.game.types.records[record].keyword == Keyword::Input;
            if in_input && matches!(&*name.text, "Sample" | "Sanitize") {
                return Ok(());
            }
            let problem = Problem::new(name.span, format!("the method `{}` needs a result type", name.text));
            let problem = problem.help("write `void` before it if it gives nothing");
            return Err(self.report(
                problem.suggest(&name.text, ["Sample", "Sanitize"].into_iter().filter(|_| in_input)),
            ));
        }
        let key = (record, name.text.clone());
        let others = self.methods.entry(key.clone()).or_default().clone();
        self.spend(others.len(), name.span)?;
        self.shape(record, name.span)?;
        let function = self.signature(syntax, syntax.operator.is_none().then_some(record))?;
        let parameters = &self.functions[function].parameters;
        let clashes =
            |other: &&usize| syntax.operator.is_none() || self.functions[**other].parameters == *parameters;
        if let Some(&first) = others.iter().find(clashes) {
            let problem = Problem::new(name.span, format!("`{}` is declared twice", name.text));
            return Err(
                self.report(problem.related(self.functions[first].syntax.name.span, "first declared here"))
            );
        }
        if let Some(fault) = syntax.operator.and_then(|operator| operator_fault(operator, record, parameters))
        {
            return Err(self.report(Problem::new(name.span, format!("`{}` {fault}", name.text))));
        }
        self.methods.entry(key).or_default().push(function);
        Ok(())
    }

    fn signature(&mut self, syntax: &'a Function, receiver: Option<usize>) -> Checked<usize> {
        let returns = syntax.returns.as_ref().map_or(Ok(Type::Void), |name| self.resolve_type(name));
        let declared = all(syntax.parameters.iter().map(|parameter| self.parameter(parameter)));
        let mut parameters = Vec::from_iter(receiver.map(|record| (Type::Record(record), syntax.mutable)));
        parameters.extend(declared?);
        let types = &self.game.types;
        let returns = returns?;
        let is = |ty: Type, keyword| types.keyword(ty) == Some(keyword);
        // The input travels with the last tick's, for its edges.
        let words = parameters.iter().map(|&(ty, _)| types.size(ty) << usize::from(is(ty, Keyword::Input)));
        if words.sum::<usize>() + types.size(returns) > limits::ARGUMENT_VALUES {
            let limit = limits::ARGUMENT_VALUES;
            let message =
                format!("`{}` takes and gives more than the limit of {limit} values", syntax.name.text);
            return Err(self
                .report(Problem::new(syntax.name.span, message).help("pass only the fields that it needs")));
        }
        let takes_entity = parameters.iter().any(|&(ty, _)| is(ty, Keyword::Component));
        let declaration = self.current;
        self.functions.push(Signature { syntax, declaration, receiver, parameters, returns, takes_entity });
        Ok(self.functions.len() - 1)
    }

    fn parameter(&mut self, Parameter { mode, ty, name, query, .. }: &Parameter) -> Checked<(Type, bool)> {
        if query.is_some() {
            let problem = Problem::outside(ty.span, "queries as parameters of functions");
            return Err(
                self.report(problem.help("go through it in the system, and pass each row's components"))
            );
        }
        let resolved = self.resolve_value_type(ty)?;
        let message = match mode {
            Mode::With | Mode::Without => "only systems, handlers and views take `with` and `without`",
            _ if name.is_none() => "this parameter needs a name after its type",
            _ => return Ok((resolved, *mode == Mode::Mut)),
        };
        Err(self.report(Problem::new(ty.span, message)))
    }
}

fn operator_fault(operator: Operator, record: usize, parameters: &[(Type, bool)]) -> Option<&'static str> {
    match (operator, parameters.len()) {
        (Operator::And | Operator::Or, _) => Some("cannot be declared"),
        (Operator::Not | Operator::Complement, count) if count != 1 => Some("takes one operand"),
        (Operator::Not | Operator::Complement | Operator::Add | Operator::Subtract, 1) | (_, 2) => {
            if parameters.iter().any(|parameter| parameter.1) {
                return Some("cannot take a `mut` operand");
            }
            let own = parameters.iter().any(|parameter| parameter.0 == Type::Record(record));
            (!own).then_some("must take the type that declares it")
        }
        _ => Some("takes both of its operands as parameters"),
    }
}

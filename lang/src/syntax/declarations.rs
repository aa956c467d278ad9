//! The grammar of files and declarations.

use std::collections::HashSet;
use std::rc::Rc;

use super::ast::{
    Attribute, Block, Declaration, Field, File, Function, Item, Keyword, Mode, Name, Operator, Parameter,
    Trigger,
};
use super::parser::{Parsed, Parser};
use super::token::{Kind, tokenize};
use crate::diagnostics::Problem;
use crate::limits;

const KEYWORDS: [(&str, Keyword); 12] = [
    ("input", Keyword::Input),
    ("component", Keyword::Component),
    ("scene", Keyword::Component),
    ("singleton", Keyword::Singleton),
    ("struct", Keyword::Struct),
    ("event", Keyword::Event),
    ("command", Keyword::Command),
    ("local", Keyword::Local),
    ("enum", Keyword::Enum),
    ("const", Keyword::Const),
    ("system", Keyword::System),
    ("view", Keyword::View),
];

/// Parses a file whose first byte is at offset `base`.
pub(crate) fn parse(text: &str, base: u32) -> File {
    let tokens = tokenize(text, base);
    let mut parser = Parser::new(&tokens, 0);
    let mut file = File::default();
    while parser.peek().kind != Kind::End && file.problems.len() <= limits::DIAGNOSTICS {
        let start = parser.at;
        let end = match parser.end_of_item(start) {
            Ok(end) => end.max(start + 1),
            Err(brace) => {
                let last = tokens.len() - 2;
                parser.at = last;
                file.problems.push(if tokens[last].text.starts_with("/*") {
                    parser.unexpected("`}`")
                } else {
                    Problem::new(brace, "this `{` is never closed").help("add a `}` where it should end")
                });
                break;
            }
        };
        if let Err(problem) = parser.top_level(&mut file, end) {
            file.problems.push(problem);
            parser.at = end;
        }
    }
    file
}

/// Takes a component's `local` fields out of it, as a declaration of their own.
fn local_fields(component: &mut Declaration) -> Option<Declaration> {
    let Some(Item::Record { fields, .. }) = &mut component.item else { return None };
    let fields: Vec<_> = fields.extract_if(.., |field| field.local).collect();
    (!fields.is_empty()).then(|| Declaration {
        keyword: Keyword::LocalFields,
        name: component.name.clone(),
        attributes: Vec::new(),
        item: Some(Item::Record { fields, methods: Vec::new() }),
        problems: Vec::new(),
        mentions: component.mentions.clone(),
    })
}

impl Parser<'_> {
    fn top_level(&mut self, file: &mut File, end: usize) -> Parsed<()> {
        if self.eat(";") {
            return Ok(());
        }
        if !self.is("namespace") && !self.is("using") {
            let mut declaration = self.declaration(end)?;
            let local = local_fields(&mut declaration);
            file.declarations.push(declaration);
            file.declarations.extend(local);
            return Ok(());
        }
        let word = self.next();
        let name = self.path("a namespace")?;
        if !file.declarations.is_empty() || word.text == "namespace" && !file.namespace.is_empty() {
            return Err(Problem::new(word.span, format!("`{}` belongs at the top of the file", word.text))
                .help("a file has one namespace, and its `using` lines come before its declarations"));
        }
        if word.text == "using" {
            file.usings.push(name);
        } else {
            file.namespace = name.text;
        }
        self.expect(";")
    }

    /// A declaration whose braces close at token `end`.
    fn declaration(&mut self, end: usize) -> Parsed<Declaration> {
        let start = self.at;
        let attributes = self.attributes()?;
        let keyword = self.keyword()?;
        let mut name = None;
        let item = self.item(keyword, &mut name);
        let mut problems = std::mem::take(&mut self.problems);
        let (item, name) = match (item, name) {
            (Ok(item), Some(name)) => (item, name),
            (Ok(_), None) => return Err(self.unexpected("a name")),
            (Err(problem), name) => {
                // A function whose result is an array still has a name, before its parameters.
                let header = self.tokens[start..end].windows(2).find(|pair| pair[1].text == "(");
                let guessed = header.map(|pair| Name::new(pair[0].text, pair[0].span));
                let Some(name) = name.or(guessed.filter(|_| problem.outside)) else { return Err(problem) };
                problems.push(problem);
                (None, name)
            }
        };
        if !problems.is_empty() {
            self.at = end;
        }
        let mut seen = HashSet::new();
        let mentions = self.tokens[start..self.at]
            .iter()
            .filter(|token| token.kind == Kind::Name && seen.insert(token.text))
            .map(|token| Name::new(token.text, token.span))
            .collect();
        Ok(Declaration { keyword, name, attributes, item, problems, mentions })
    }

    fn keyword(&mut self) -> Parsed<Keyword> {
        let word = self.peek();
        match (word.text, self.ahead(1).text) {
            ("settings", "{") => return Ok(Keyword::Settings),
            ("event" | "command", "(") => return Ok(Keyword::Handler),
            // With no override, a virtual function is a plain one.
            ("virtual", _) if self.ahead(2).text != "(" => {
                self.next();
                return Ok(Keyword::Function);
            }
            ("override", _) if self.ahead(2).text == "Rooms" => return Ok(Keyword::MenuOverride),
            ("override" | "extern", _) if self.ahead(2).text != "(" => {
                return Err(Problem::outside(word.span, format_args!("`{}` functions", word.text)));
            }
            _ => {}
        }
        let Some(&(_, keyword)) = KEYWORDS.iter().find(|keyword| keyword.0 == word.text) else {
            self.refuse_modifier()?;
            if self.is_name(0) && self.ahead(2).text != "{" {
                return Ok(Keyword::Function);
            }
            let problem = self.unexpected("a declaration");
            let help =
                "start one with `input`, `component`, `singleton`, `struct`, `event`, `system` or `view`";
            let problem = if problem.help.is_some() { problem } else { problem.help(help) };
            return Err(problem.suggest(word.text, KEYWORDS.map(|keyword| keyword.0)));
        };
        self.next();
        Ok(match keyword {
            Keyword::Local if self.is("event") && self.ahead(1).text == "(" => Keyword::LocalHandler,
            Keyword::Local if self.eat("singleton") => Keyword::LocalSingleton,
            keyword => keyword,
        })
    }

    fn refuse_modifier(&self) -> Parsed<()> {
        let word = self.peek();
        let modifier = matches!(word.text, "public" | "private" | "internal" | "static" | "readonly");
        if modifier && self.is_name(1) && self.is_name(2) {
            return Err(
                Problem::new(word.span, format!("this language has no `{}`", word.text)).help("remove it")
            );
        }
        Ok(())
    }

    /// What follows the keyword. `name` is set as soon as it is read, so that it outlives an error.
    fn item(&mut self, keyword: Keyword, name: &mut Option<Name>) -> Parsed<Option<Item>> {
        if keyword == Keyword::Settings {
            *name = Some(self.name("`settings`")?);
            return self.settings().map(Some);
        }
        if keyword == Keyword::MenuOverride {
            self.next();
            self.type_name()?;
            return Err(Problem::outside(name.insert(self.path("a function")?).span, "the menus of `Rooms`"));
        }
        let ty =
            matches!(keyword, Keyword::Const | Keyword::Function).then(|| self.type_name()).transpose()?;
        let what = (keyword == Keyword::Local).then(|| self.next());
        let triggered = matches!(keyword, Keyword::Handler | Keyword::LocalHandler);
        let trigger = triggered.then(|| self.trigger()).transpose()?;
        let name = name.insert(self.name(&format!("a name for the {}", keyword.noun()))?).clone();
        if let Some(what) = what {
            return Err(Problem::outside(name.span, format_args!("local {}s (`{}`)", what.text, name.text)));
        }
        if keyword == Keyword::LocalHandler {
            return Err(Problem::outside(name.span, "local handlers"));
        }
        Ok(Some(match (keyword, ty) {
            (Keyword::Const, Some(ty)) => {
                self.expect("=")?;
                let value = self.expression()?;
                self.expect(";")?;
                Item::Const { ty, value }
            }
            (_, Some(_)) if self.is("=") || self.is(";") => {
                return Err(Problem::new(name.span, "a variable cannot stand outside a declaration")
                    .help("make it a `const`, or a field of a `singleton`"));
            }
            (_, Some(ty)) => Item::Function(self.function(name, Some(ty))?),
            (Keyword::Enum, _) => self.enum_members()?,
            (Keyword::System | Keyword::Handler | Keyword::View, _) => {
                Item::Routine { trigger, parameters: self.parameters()?, body: self.body()? }
            }
            _ => return self.members(keyword),
        }))
    }

    fn trigger(&mut self) -> Parsed<Trigger> {
        let command = self.next().text == "command";
        self.expect("(")?;
        self.modifier("verified", self.is_name(1) && self.is_name(2));
        let event = self.path(if command { "a command" } else { "an event" })?;
        let name = self.is_name(0).then(|| self.name("a name")).transpose()?;
        let mut sender = None;
        if command && self.eat(",") {
            self.expect("PlayerID")?;
            sender = Some(self.name("a name for the sender")?);
        }
        self.expect(")")?;
        Ok(Trigger { command, event, name, sender })
    }

    /// Takes a word that is a keyword only where it `applies`.
    fn modifier(&mut self, word: &str, applies: bool) -> bool {
        applies && self.eat(word)
    }

    fn settings(&mut self) -> Parsed<Item> {
        self.expect("{")?;
        let mut settings = Vec::new();
        while self.more_in_braces() {
            settings.extend(self.recovering(|parser| {
                let name = parser.name("a setting")?;
                parser.expect("=")?;
                let value = parser.expression()?;
                parser.expect(";")?;
                Ok((name, value))
            }));
        }
        Ok(Item::Settings(settings))
    }

    fn enum_members(&mut self) -> Parsed<Item> {
        if self.eat(":") {
            self.name("an integer type")?;
        }
        self.expect("{")?;
        self.list("}", |parser| Ok((parser.name("a member")?, parser.initializer()?))).map(Item::Enum)
    }

    fn members(&mut self, keyword: Keyword) -> Parsed<Option<Item>> {
        self.expect("{")?;
        let mut fields = Vec::new();
        let mut methods = Vec::new();
        let mut whole = true;
        while self.more_in_braces() {
            whole &= self.recovering(|parser| parser.member(keyword, &mut fields, &mut methods)).is_some();
        }
        // A `void` before these must not make them ordinary methods, which nothing would ever call.
        for method in methods.iter_mut().filter(|_| keyword == Keyword::Input) {
            if matches!(&*method.name.text, "Sample" | "Sanitize") {
                method.returns.take_if(|ty| ty.text == "void");
            }
        }
        Ok(whole.then_some(Item::Record { fields, methods }))
    }

    fn member(&mut self, owner: Keyword, fields: &mut Vec<Field>, methods: &mut Vec<Function>) -> Parsed<()> {
        let attributes: Rc<[_]> = self.attributes()?.into();
        self.refuse_modifier()?;
        let local =
            self.modifier("local", self.is_name(1) && !matches!(self.ahead(2).text, ";" | "=" | "," | "("));
        if local && owner != Keyword::Component {
            return Err(Problem::new(self.last(), "only a component has `local` fields")
                .help("keep it in a `local singleton`"));
        }
        let mutable = self.eat("mut");
        let ty = if self.ahead(1).text == "(" { None } else { Some(self.type_name()?) };
        let mut name = self.name("a name")?;
        let operator = Operator::from_symbol(self.peek().text).filter(|_| name.text == "operator");
        if operator.is_some() {
            let symbol = self.next();
            name = Name::new(format!("operator {}", symbol.text), name.span.to(symbol.span));
        }
        let ty = match ty {
            Some(ty) if !self.is("(") && operator.is_none() => ty,
            returns => {
                if let Some(attribute) = attributes.first() {
                    return Err(Problem::new(attribute.name.span, "a method takes no attributes"));
                }
                if local {
                    return Err(Problem::new(name.span, "a method cannot be `local`"));
                }
                methods.push(Function { operator, mutable, ..self.function(name, returns)? });
                return Ok(());
            }
        };
        if mutable {
            return Err(Problem::new(name.span, "a field is not declared `mut`")
                .help("put `mut` on the parameter or the method that writes it"));
        }
        loop {
            fields.push(Field {
                attributes: attributes.clone(),
                ty: ty.clone(),
                name,
                default: self.initializer()?,
                local,
            });
            if !self.eat(",") {
                return self.expect(";");
            }
            name = self.name("a name")?;
        }
    }

    fn function(&mut self, name: Name, returns: Option<Name>) -> Parsed<Function> {
        let parameters = self.parameters()?;
        let body = self.body()?;
        Ok(Function { name, operator: None, mutable: false, returns, parameters, body })
    }

    fn body(&mut self) -> Parsed<Option<Block>> {
        let before = self.problems.len();
        let block = self.block()?;
        Ok((self.problems.len() == before && before <= limits::DIAGNOSTICS).then_some(block))
    }

    fn parameters(&mut self) -> Parsed<Vec<Parameter>> {
        self.expect("(")?;
        self.list(")", |parser| {
            if !parser.is("query") || parser.ahead(1).text != "(" {
                return parser.parameter();
            }
            let ty = parser.name("`query`")?;
            parser.next();
            let query = Some(parser.list(")", Self::parameter)?);
            let name = Some(parser.name("a name for the query")?);
            Ok(Parameter { mode: Mode::Read, ty, name, verified: false, query })
        })
    }

    fn parameter(&mut self) -> Parsed<Parameter> {
        let modified = self.is_name(1) && self.is_name(2);
        if modified && matches!(self.peek().text, "previous" | "out") {
            return Err(Problem::outside(
                self.peek().span,
                format_args!("`{}` parameters", self.peek().text),
            ));
        }
        let verified = self.modifier("verified", modified);
        let modes = [("mut", Mode::Mut), ("with", Mode::With), ("without", Mode::Without)];
        let mode = modes.into_iter().find(|mode| self.eat(mode.0)).map_or(Mode::Read, |mode| mode.1);
        let ty = self.type_name()?;
        let named = matches!(mode, Mode::Read | Mode::Mut) && self.is_name(0);
        let name = named.then(|| self.name("a name")).transpose()?;
        Ok(Parameter { mode, ty, name, verified, query: None })
    }

    fn attributes(&mut self) -> Parsed<Vec<Attribute>> {
        let mut attributes = Vec::new();
        while self.eat("[") {
            attributes.extend(self.list("]", |parser| {
                let name = parser.name("an attribute")?;
                let arguments =
                    if parser.eat("(") { parser.list(")", Self::expression)? } else { Vec::new() };
                Ok(Attribute { name, arguments })
            })?);
        }
        Ok(attributes)
    }
}

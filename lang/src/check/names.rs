//! What each name means, and the error for one that means nothing.

use std::collections::HashMap;

use super::checker::{Checked, Checker, Declared, Reported, Stage};
use super::subset::foreign;
use super::symbols::{Details, Symbol};
use crate::diagnostics::Problem;
use crate::limits;
use crate::model::{Enum, Record, Type, builtin};
use crate::syntax::ast::{Declaration, File, Keyword, Name};

/// The names that hold functions and values, and are no types.
const MODULES: [&str; 3] = ["Math", "Draw", "Screen"];

/// Where the prelude's names are that a game may use for its own. No game can write this namespace.
const OPTIONAL: &str = "<optional>";

/// A name that no game can give to anything else.
fn reserved(name: &str) -> Option<Symbol> {
    let ty = Type::NAMED.iter().find(|named| named.0 == name).map(|named| Symbol::Type(named.1));
    ty.or_else(|| MODULES.into_iter().find(|&module| module == name).map(Symbol::Module))
}

fn builtin(name: &str) -> Option<Symbol> {
    let optional = Type::OPTIONAL.iter().find(|named| named.0 == name).map(|named| Symbol::Type(named.1));
    match name {
        "Draw2D" => Some(Symbol::Module("Draw")),
        "Frame" => Some(Symbol::Module("Frame")),
        _ => optional.or_else(|| reserved(name)),
    }
}

fn qualify(namespace: &str, name: &str) -> String {
    if namespace.is_empty() { name.into() } else { format!("{namespace}.{name}") }
}

/// A namespace and those around it, innermost first, without the global one.
fn enclosing(namespace: &str) -> impl Iterator<Item = &str> {
    let innermost = Some(namespace).filter(|namespace| !namespace.is_empty());
    std::iter::successors(innermost, |namespace| Some(namespace.rsplit_once('.')?.0))
}

/// Systems, handlers and views have names of their own, so `system Jump` can stand beside `event Jump`.
pub(super) fn routine_key(name: &str) -> String {
    format!("{name}()")
}

impl<'a> Checker<'a> {
    pub(super) fn declare(&mut self, files: &'a [File]) -> Result<(), Problem> {
        let is_main =
            |syntax: &Declaration| syntax.name.text == "Main" && syntax.keyword == Keyword::Component;
        let declares_main = files[1..].iter().any(|file| file.declarations.iter().any(is_main));
        let builtins = files[0].declarations.len() - usize::from(declares_main);
        let own =
            files[1..].iter().flat_map(|file| file.declarations.iter().map(move |syntax| (file, syntax)));
        if let Some((_, syntax)) = own.clone().nth(limits::DECLARATIONS) {
            let message = format!("a game may have at most {} declarations", limits::DECLARATIONS);
            return Err(Problem::new(syntax.name.span, message));
        }
        self.builtins = builtins;
        let mut main = None;
        for (file, syntax) in
            files[0].declarations[..builtins].iter().map(|syntax| (&files[0], syntax)).chain(own)
        {
            self.current = self.declared.len();
            let name = qualify(&file.namespace, &syntax.name.text);
            let symbol = syntax.item.as_ref().and_then(|_| self.new_symbol(syntax.keyword, &name));
            if let Some(Symbol::Type(Type::Record(record))) = symbol.filter(|_| is_main(syntax)) {
                main.get_or_insert(record);
            }
            let (stages, problems) = ([Stage::Waiting; 2], syntax.problems.clone());
            let users = Vec::new();
            self.declared.push(Declared {
                syntax,
                file,
                name,
                symbol,
                stages,
                problems,
                optional: false,
                users,
            });
            self.claim_name();
        }
        self.game.main = main.unwrap_or_default();
        self.namespaces = files.iter().flat_map(|file| enclosing(&file.namespace)).collect();
        let usings = files.iter().flat_map(|file| &file.usings);
        for using in usings.filter(|using| !self.namespaces.contains(&*using.text)).take(limits::DIAGNOSTICS)
        {
            let problem = Problem::new(using.span, format!("there is no namespace `{}`", using.text));
            self.errors.push(problem.suggest(&using.text, files.iter().map(|file| &*file.namespace)));
        }
        Ok(())
    }

    fn new_symbol(&mut self, keyword: Keyword, name: &str) -> Option<Symbol> {
        let types = &mut self.game.types;
        Some(match keyword {
            Keyword::System | Keyword::Handler | Keyword::View | Keyword::Settings => return None,
            Keyword::Function => Symbol::Function(self.current),
            Keyword::Const => Symbol::Constant(self.current),
            Keyword::Enum => {
                types.enums.push(Enum { name: name.into(), members: Vec::new() });
                self.enums.push(self.current);
                Symbol::Type(Type::Enum(types.enums.len() - 1))
            }
            _ => {
                let record = types.records.len();
                let home = self.game.components.len() as u32;
                self.game.components.extend((keyword == Keyword::Component).then_some(record));
                types.records.push(Record {
                    name: name.into(),
                    keyword,
                    fields: Vec::new(),
                    scalars: Vec::new(),
                    defaults: Vec::new(),
                    values: 1,
                    home,
                    objects: Vec::new(),
                    generators: Vec::new(),
                });
                if keyword == Keyword::LocalFields {
                    self.records[record - 1].local_fields = Some(record);
                }
                self.records.push(Details::new(self.current));
                Symbol::Type(Type::Record(record))
            }
        })
    }

    fn claim_name(&mut self) {
        let Declared { syntax, name, symbol, .. } = &self.declared[self.current];
        let builtins = self.builtins;
        let optional = matches!(symbol, Some(Symbol::Type(Type::Enum(_) | Type::Record(builtin::RANDOM..))));
        let key = match syntax.keyword {
            Keyword::LocalFields | Keyword::LocalHandler | Keyword::MenuOverride => return,
            Keyword::Settings => "settings {}".into(),
            Keyword::System | Keyword::Handler | Keyword::View => routine_key(name),
            Keyword::Struct | Keyword::Enum if optional && self.current < builtins => qualify(OPTIONAL, name),
            _ => name.clone(),
        };
        let is_builtin = reserved(&key).is_some();
        let first = *self.by_name.entry(key).or_insert(self.current);
        let problem = if syntax.keyword == Keyword::Local {
            return;
        } else if is_builtin || first < builtins && first != self.current {
            Problem::new(syntax.name.span, format!("`{name}` is built in")).help("choose another name")
        } else if first != self.current {
            Problem::new(syntax.name.span, format!("`{name}` is declared twice"))
                .related(self.declared[first].syntax.name.span, "first declared here")
        } else {
            return;
        };
        self.errors.push(problem);
    }

    /// The declaration that a key names, as seen from the current one.
    pub(super) fn find(&mut self, key: &str, name: &Name) -> Checked<Option<usize>> {
        let file = self.declared[self.current].file;
        self.spend(1 + 4 * file.usings.len() + file.namespace.len() / 4, name.span)?;
        let within = |namespace: &str| self.by_name.get(&qualify(namespace, key)).copied();
        let own = (self.current < self.builtins).then_some(OPTIONAL);
        if let Some(found) = own.into_iter().chain(enclosing(&file.namespace)).chain([""]).find_map(within) {
            return Ok(Some(found));
        }
        let mut imported = file.usings.iter().filter_map(|using| within(&using.text));
        let Some(found) = imported.next() else {
            // A namespace of the game's comes before an optional name too.
            return Ok(within(OPTIONAL).filter(|_| !self.is_namespace(key)));
        };
        let Some(other) = imported.find(|&other| other != found) else { return Ok(Some(found)) };
        let [one, other] = [found, other].map(|declaration| &self.declared[declaration].name);
        let problem = Problem::new(name.span, format!("`{}` could be `{one}` or `{other}`", name.text));
        Err(self.report(problem.help("write the name with its namespace")))
    }

    pub fn lookup(&mut self, name: &Name) -> Checked<Option<Symbol>> {
        let Some(declaration) = self.find(&name.text, name)? else {
            return Ok(if self.is_namespace(&name.text) {
                reserved(&name.text)
            } else {
                builtin(&name.text)
            });
        };
        self.note_use(declaration, name.span);
        let symbol = self.declared[declaration].symbol.ok_or(Reported)?;
        if let Symbol::Type(Type::Record(record)) = symbol {
            self.shape(record, name.span)?;
        }
        Ok(Some(symbol))
    }

    pub fn is_namespace(&self, path: &str) -> bool {
        let mut around = enclosing(&self.declared[self.current].file.namespace).chain([""]);
        around.any(|namespace| self.namespaces.contains(&*qualify(namespace, path)))
    }

    pub fn resolve_type(&mut self, name: &Name) -> Checked<Type> {
        if !name.arguments.is_empty() {
            return self.resolve_collection(name);
        }
        match self.lookup(name)? {
            Some(Symbol::Type(ty)) => Ok(ty),
            Some(_) => Err(self.report(Problem::new(name.span, format!("`{}` is not a type", name.text)))),
            None => Err(self.unknown(name, "type", &[])),
        }
    }

    /// The type of something that holds a value.
    pub fn resolve_value_type(&mut self, name: &Name) -> Checked<Type> {
        match self.resolve_type(name)? {
            Type::Void => Err(self.report(Problem::new(name.span, "only a function's result can be `void`"))),
            ty => Ok(ty),
        }
    }

    /// Reports a name that means nothing. `nearby` are the locals and fields that it could have meant.
    pub fn unknown(&mut self, name: &Name, what: &str, nearby: &[&str]) -> Reported {
        if let Some(problem) = foreign(name) {
            return self.report(problem);
        }
        if self.spend(10 * (self.declared.len() + nearby.len()), name.span).is_err() {
            return Reported;
        }
        let problem = Problem::new(name.span, format!("there is no {what} `{}`", name.text));
        let symbols = self.declared.iter().filter(|declared| declared.symbol.is_some());
        let renamed = HashMap::from([
            ("Vector2", "float2"),
            ("Vector3", "float3"),
            ("double", "float"),
            ("uint", "int"),
            ("String", "string"),
            ("Quaternion", "quaternion"),
            ("List", "List<int>"),
            ("Map", "Map<int, int>"),
            ("Grid2", "Grid2<int>"),
            ("byte", "int"),
            ("Mathf", "Math"),
        ]);
        let problem = if let Some(ours) = renamed.get(&*name.text) {
            problem.help(format!("use `{ours}`"))
        } else if let Some(hidden) = symbols.clone().find(|declared| declared.syntax.name.text == name.text) {
            problem.help(format!("write `{}`, or add `using {};`", hidden.name, hidden.file.namespace))
        } else {
            let own = symbols.flat_map(|declared| [&*declared.syntax.name.text, &*declared.name]);
            let builtins = Type::NAMED.iter().chain(&Type::OPTIONAL).map(|named| named.0).chain(MODULES);
            problem.suggest(&name.text, nearby.iter().copied().chain(own).chain(builtins))
        };
        self.report(problem)
    }
}

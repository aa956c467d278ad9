//! What the game takes from its players: the input's fields, its commands and the controls it reads.

use netinput_formats::devices::{Control, ControlKind, ControlSet};
use netinput_formats::input::{CommandSchema, Field, Kind, Schema};

use super::checker::{Checked, Checker, Reported};
use crate::diagnostics::Problem;
use crate::model::{Role, Type, input_word};
use crate::source::Span;
use crate::syntax::ast::Keyword;

impl Checker<'_> {
    pub(super) fn describe_interface(&mut self) {
        let role = |routine: usize| self.game.routines[routine].role;
        let with_role =
            |wanted: fn(Role) -> bool| (0..self.game.routines.len()).filter(move |&it| wanted(role(it)));
        let sampled = self.controls_read(self.game.sample.iter().chain(&self.game.input_views).copied());
        let matched = self.controls_read(with_role(|role| matches!(role, Role::System | Role::Handler(_))));
        self.game.view_controls = self.controls_read(with_role(|role| role == Role::View)).iter().collect();
        self.game.sample_controls = sampled.iter().collect();
        self.game.interface.controls = sampled.iter().chain(matched.iter()).collect();
        let devices = matched.iter().map(device_field).collect();
        self.game.interface.input = self.schema(self.game.input, devices).unwrap_or_default();
        for record in 0..self.game.types.records.len() {
            if self.game.types.records[record].keyword == Keyword::Command {
                let aimed = self.game.aimed_commands.contains(&record);
                let target = ["this.index", "this.generation"].map(|name| Field::new(name, Kind::Int(32)));
                let target = if aimed { target.into() } else { Vec::new() };
                let fields = self.schema(Some(record), target).unwrap_or_default();
                let name = self.game.types.records[record].name.to_string();
                self.game.interface.commands.push(CommandSchema { name, fields });
                self.game.commands.push(record);
            }
        }
    }

    fn controls_read(&self, routines: impl Iterator<Item = usize>) -> ControlSet {
        let game = &self.game;
        let mut pending: Vec<_> = routines.map(|routine| &game.routine_code[routine]).collect();
        let mut visited = vec![false; game.function_code.len()];
        let mut controls = ControlSet::default();
        while let Some(code) = pending.pop() {
            code.controls().for_each(|control| controls.set(control, true));
            let fresh = code.callees().filter(|&callee| !std::mem::replace(&mut visited[callee], true));
            pending.extend(fresh.map(|callee| &game.function_code[callee]));
        }
        controls
    }

    /// A record's fields, one for each of its words but a command's sender, and then `extra`.
    fn schema(&mut self, record: Option<usize>, extra: Vec<Field>) -> Checked<Schema> {
        let mut fields = Vec::new();
        let mut span = Span::default();
        if let Some(record) = record {
            span = self.declared[self.records[record].declaration].syntax.name.span;
            self.flatten(Type::Record(record), "", span, &mut fields)?;
            let described = &self.game.types.records[record];
            for (index, field) in fields.iter_mut().enumerate() {
                field.default = input_word(&field.kind, described.defaults[index]);
                [field.min, field.max] = self.records[record].bounds[index]
                    .map(|bound| bound.map(|bits| input_word(&field.kind, bits)));
            }
        }
        fields.extend(extra);
        Schema::new(fields).map_err(|error| {
            self.errors.push(Problem::new(span, error.to_string()));
            Reported
        })
    }

    fn flatten(&mut self, ty: Type, path: &str, span: Span, fields: &mut Vec<Field>) -> Checked<()> {
        self.spend(20 + path.len(), span)?;
        if let Some(parts) = self.game.types.parts(ty).map(<[_]>::to_vec) {
            let dot = if path.is_empty() { "" } else { "." };
            return parts.iter().try_for_each(|part| {
                self.flatten(part.ty, &format!("{path}{dot}{}", part.name), span, fields)
            });
        }
        let kind = match ty {
            Type::Player => return Ok(()),
            Type::Bool => Kind::Bool,
            Type::FLOAT => Kind::F32,
            Type::Enum(index) => {
                self.spend(
                    self.game.types.enums[index].members.iter().map(|member| 20 + member.0.len()).sum(),
                    span,
                )?;
                let members = self.game.types.enums[index].members.iter();
                Kind::Enum(members.map(|(name, value)| (name.clone(), i64::from(*value))).collect())
            }
            _ => Kind::Int(32),
        };
        fields.push(Field::new(path, kind));
        Ok(())
    }
}

fn device_field(control: Control) -> Field {
    let kind = if matches!(control.kind(), ControlKind::Button | ControlKind::Flag) {
        Kind::Bool
    } else {
        Kind::F32
    };
    Field { control: Some(control), ..Field::new(format!("devices.{control}"), kind) }
}

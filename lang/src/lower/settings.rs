//! `settings { name = constant; }`.

use std::collections::HashMap;

use netinput_formats::TickRate;

use super::constants::evaluate;
use crate::check::{Checked, Checker};
use crate::diagnostics::Problem;
use crate::model::Type;
use crate::syntax::ast::{Expr, Item, Name};

/// Those after the first two are for a window and a network that netinput provides itself.
const KNOWN: [&str; 4] = ["tickRate", "maxPlayers", "title", "hostMigration"];

pub(super) fn settings(checker: &mut Checker<'_>) {
    for declaration in 0..checker.declared.len() {
        let Some(Item::Settings(settings)) = &checker.declared[declaration].syntax.item else { continue };
        checker.current = declaration;
        let mut seen = HashMap::new();
        for (name, value) in settings {
            if let Some(first) = seen.insert(&name.text, name.span) {
                let problem = Problem::new(name.span, format!("`{}` is set twice", name.text));
                checker.report(problem.related(first, "first here"));
            }
            let _ = setting(checker, name, value);
        }
    }
}

fn setting(checker: &mut Checker<'_>, name: &Name, value: &Expr) -> Checked<()> {
    checker.spend(100, name.span)?;
    let number = |checker: &mut Checker<'_>| {
        let bits = evaluate(checker, value, Type::INT, None)?.words[0].bits();
        Ok(bits.map_or(0, |bits| bits.cast_signed().max(0).cast_unsigned()))
    };
    match &*name.text {
        "tickRate" => {
            let rate = TickRate::new(number(checker)?);
            let refuse = |_| checker.report(Problem::new(value.span, "`tickRate` is from 1 to 1000"));
            checker.game.tick_rate = Some(rate.map_err(refuse)?);
        }
        "maxPlayers" => match number(checker)? {
            0 => return Err(checker.report(Problem::new(value.span, "`maxPlayers` is at least 1"))),
            players => checker.game.max_players = Some(players as usize),
        },
        known if KNOWN.contains(&known) => {}
        unknown => {
            let misspelt =
                Problem::new(name.span, format!("there is no setting `{unknown}`")).suggest(unknown, KNOWN);
            if misspelt.help.is_some() {
                return Err(checker.report(misspelt));
            }
            let idle = Problem::new(name.span, format!("the setting `{unknown}` has no effect"));
            checker.warnings.push(idle.help("netinput reads `tickRate` and `maxPlayers`"));
        }
    }
    Ok(())
}

//! What the match, `Sample`, `Sanitize` and views may each use, through functions too.

use std::collections::HashSet;

use super::checker::Checker;
use super::symbols::{Need, Uses};
use crate::diagnostics::Problem;
use crate::model::Role;
use crate::source::Span;

impl Checker<'_> {
    /// For each routine, whether it has this need, itself or in a function that it reaches.
    pub(super) fn routines_that_need(&self, need: Need) -> Vec<bool> {
        let has = |uses: &Uses| uses.needs.iter().any(|own| own.0 == need);
        let mut callers = vec![Vec::new(); self.function_uses.len()];
        for (caller, uses) in self.function_uses.iter().enumerate() {
            uses.calls.iter().for_each(|call| callers[call.0].push(caller));
        }
        let mut needy = vec![false; callers.len()];
        let mut pending: Vec<_> =
            (0..callers.len()).filter(|&function| has(&self.function_uses[function])).collect();
        while let Some(function) = pending.pop() {
            needy[function] = true;
            pending.append(&mut callers[function]);
        }
        self.routine_uses
            .iter()
            .map(|(_, uses)| has(uses) || uses.calls.iter().any(|call| needy[call.0]))
            .collect()
    }

    pub(super) fn check_realms(&mut self) {
        if self.version == 1 {
            // Such a view was skipped for something else that it used, or the game was refused.
            let queues = self.routines_that_need(Need::Queue);
            self.game.views.retain(|&view| !queues[view]);
        }
        let mut visited = HashSet::new();
        for (index, (routine, (_, uses))) in self.game.routines.iter().zip(&self.routine_uses).enumerate() {
            if routine.role == Role::View && !self.game.views.contains(&index) {
                continue;
            }
            let realm = if matches!(routine.role, Role::Handler(_)) { Role::System } else { routine.role };
            let mut pending = vec![(uses, None)];
            while let Some((uses, through)) = pending.pop() {
                for problem in uses.needs.iter().filter_map(|&(need, span)| refusal(realm, need, span)) {
                    self.errors.push(match through {
                        Some(call) => {
                            problem.related(call, format!("`{}` gets there through this call", routine.name))
                        }
                        None => problem,
                    });
                }
                let fresh = uses.calls.iter().filter(|call| visited.insert((realm, call.0)));
                pending.extend(
                    fresh.map(|&(callee, span)| (&self.function_uses[callee], through.or(Some(span)))),
                );
            }
        }
    }
}

fn refusal(realm: Role, need: Need, span: Span) -> Option<Problem> {
    const IN_SAMPLE: &str =
        "work out what the match needs in `Sample`, such as an aim direction, and read that from the input";
    let who = match realm {
        Role::Sample => "`Sample`",
        Role::Sanitize => "`Sanitize`",
        Role::View => "a view",
        Role::System | Role::Handler(_) => "the match",
    };
    let (what, help) = match (need, realm) {
        (Need::Queue, Role::System)
        | (Need::Draw | Need::Frame, Role::View)
        // A camera comes with `Draw`, and only a view's `Send` is a `Command`.
        | (Need::SetCamera | Need::ReadCamera | Need::Command, _)
        | (Need::Random, Role::System | Role::Sample | Role::View)
        | (Need::Devices | Need::MousePosition | Need::Screen, Role::Sample | Role::View) => return None,
        (Need::Random, _) => ("use `Random`", "it must give the same result from the input alone"),
        (Need::Frame, _) => ("read `Frame`", "only a view has frames; take `Time time` and read `time.dt`"),
        (Need::Devices | Need::Screen, Role::Sanitize) => {
            ("read this machine's devices", "it runs on every machine; read them in `Sample`")
        }
        (Need::Devices, _) => (
            "read this machine's `Devices`",
            "take a `Devices devices` parameter, which holds those of the entity's owner",
        ),
        (Need::MousePosition, _) => {
            ("read the mouse's position, which is in one machine's window", IN_SAMPLE)
        }
        (Need::Screen, _) => ("read `Screen`, which differs from machine to machine", IN_SAMPLE),
        (Need::Draw, _) => ("draw", "draw in a `view`"),
        (Need::Queue, Role::Sample) => {
            ("change the match", "declare a `command`, send that, and handle it in the match")
        }
        (Need::Queue, _) => ("change the match", "do this in a system or a handler"),
    };
    Some(Problem::new(span, format!("{who} cannot {what}")).help(help))
}

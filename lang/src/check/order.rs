//! The order in which systems, the handlers of each event, and views run.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::checker::{Checked, Checker, Reported};
use super::names::routine_key;
use crate::diagnostics::Problem;
use crate::model::Role;
use crate::source::Span;
use crate::syntax::ast::{Attribute, Expr};

impl Checker<'_> {
    /// Source order, but for `[Before]` and `[After]`: of those free to run, the earliest goes next.
    pub(super) fn order_routines(&mut self) {
        let earlier = self.constraints();
        let mut later = vec![Vec::new(); earlier.len()];
        for (routine, earlier) in earlier.iter().enumerate() {
            earlier.iter().for_each(|&(first, _)| later[first].push(routine));
        }
        let mut waits: Vec<_> = earlier.iter().map(Vec::len).collect();
        let mut free: BinaryHeap<_> =
            (0..waits.len()).filter(|&routine| waits[routine] == 0).map(Reverse).collect();
        let game = &mut self.game;
        game.handlers = vec![Vec::new(); game.types.records.len()];
        while let Some(Reverse(routine)) = free.pop() {
            match game.routines[routine].role {
                // In version 1 it was a system like any other.
                Role::System
                    if self.version > 1
                        && self.declared[self.routine_uses[routine].0].syntax.name.text == "Main" =>
                {
                    game.start.push(routine);
                }
                Role::System => game.systems.push(routine),
                Role::Handler(event) => game.handlers[event].push(routine),
                Role::View => game.views.push(routine),
                Role::Sample | Role::Sanitize => {}
            }
            for &next in &later[routine] {
                waits[next] -= 1;
                free.extend((waits[next] == 0).then_some(Reverse(next)));
            }
        }
        self.report_cycle(&earlier, &waits);
    }

    /// For each routine, those that must run before it, and where that is asked for.
    fn constraints(&mut self) -> Vec<Vec<(usize, Span)>> {
        let routine_of: HashMap<_, _> =
            self.routine_uses.iter().zip(0..).map(|(uses, index)| (uses.0, index)).collect();
        let mut earlier = vec![Vec::new(); self.game.routines.len()];
        for routine in 0..earlier.len() {
            self.current = self.routine_uses[routine].0;
            if matches!(self.game.routines[routine].role, Role::Sample | Role::Sanitize) {
                continue;
            }
            for Attribute { name, arguments } in &self.declared[self.current].syntax.attributes {
                if !matches!(&*name.text, "Before" | "After") || arguments.is_empty() {
                    let problem =
                        Problem::new(name.span, format!("`[{}]` does not order anything", name.text));
                    self.report(problem.help("write `[Before(Name)]` or `[After(Name)]`"));
                    continue;
                }
                for argument in arguments {
                    let Ok(other) = self.peer(routine, argument, &routine_of) else { continue };
                    let (first, second) =
                        if name.text == "Before" { (routine, other) } else { (other, routine) };
                    earlier[second].push((first, argument.span));
                }
            }
        }
        earlier
    }

    /// The routine that an attribute of `routine` names.
    fn peer(
        &mut self,
        routine: usize,
        argument: &Expr,
        routine_of: &HashMap<usize, usize>,
    ) -> Checked<usize> {
        let noun = self.declared[self.current].syntax.keyword.noun();
        let problem = |message: String| Problem::new(argument.span, message);
        let name =
            argument.path().ok_or_else(|| self.report(problem(format!("expected the name of a {noun}"))))?;
        let Some(declaration) = self.find(&routine_key(&name.text), &name)? else {
            self.spend(10 * routine_of.len(), name.span)?;
            let names = self.game.routines.iter().map(|routine| &*routine.name);
            let unknown = problem(format!("there is no {noun} `{}`", name.text)).suggest(&name.text, names);
            return Err(self.report(unknown));
        };
        let other = *routine_of.get(&declaration).ok_or(Reported)?;
        if self.game.routines[other].role == self.game.routines[routine].role {
            return Ok(other);
        }
        let apart = problem(format!("this {noun} cannot be ordered against `{}`", name.text));
        Err(self
            .report(apart.help("systems are ordered among systems, and handlers among those of one event")))
    }

    fn report_cycle(&mut self, earlier: &[Vec<(usize, Span)>], waits: &[usize]) {
        // Whatever still waits, waits for another that does, so going back must come round.
        let back = |routine: usize| earlier[routine].iter().copied().find(|&(first, _)| waits[first] > 0);
        let Some(stuck) = waits.iter().position(|&count| count > 0) else { return };
        let steps: Vec<_> = (0..waits.len()).map(back).collect();
        let mut walk = std::iter::successors(steps[stuck], |step| steps[step.0]).skip(waits.len());
        let Some((start, span)) = walk.next() else { return };
        let mut cycle: Vec<_> = walk.map(|step| step.0).take_while(|&routine| routine != start).collect();
        cycle.push(start);
        cycle.reverse();
        let names = cycle
            .iter()
            .take(20)
            .chain([&start])
            .map(|&routine| format!("`{}`", self.game.routines[routine].name));
        let message = format!("the order has a cycle: {}", names.collect::<Vec<_>>().join(" before "));
        self.errors.push(Problem::new(span, message).help("remove one `Before` or `After`"));
    }
}

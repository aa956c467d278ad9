//! Copies small functions into their callers.

use super::code::{Code, Inst, Local, Operand};
use crate::limits;

/// The most operations that a function may have and be inlined.
const SMALL: usize = 80;
/// How many levels of calls are inlined. Each round can turn callers into functions with no calls.
const ROUNDS: usize = 3;

pub(crate) fn inline_small_functions(functions: &mut [Code], routines: &mut [Code]) {
    let mut allowance = limits::GAME_OPERATIONS / 4;
    for _ in 0..ROUNDS {
        let small =
            |code: &Code| (code.size() <= SMALL && code.callees().next().is_none()).then(|| code.clone());
        let small: Vec<_> = functions.iter().map(small).collect();
        for code in functions.iter_mut().chain(&mut *routines) {
            if code.callees().any(|callee| small[callee].is_some()) {
                code.inline(&small, &mut allowance);
            }
        }
    }
}

impl Code {
    fn inline(&mut self, small: &[Option<Self>], allowance: &mut usize) {
        let mut room = limits::BODY_OPERATIONS.saturating_sub(self.size());
        for inst in std::mem::take(&mut self.insts) {
            if let Inst::Call { function, arguments, results } = &inst
                && let Some(callee) = &small[*function]
                && callee.insts.len() <= room.min(*allowance)
            {
                room -= callee.insts.len();
                *allowance -= callee.insts.len();
                self.append(callee, arguments, results);
            } else {
                self.insts.push(inst);
            }
        }
        self.prune();
    }

    fn append(&mut self, callee: &Self, arguments: &[Operand], results: &[Local]) {
        let locals = self.locals;
        let labels = self.labels;
        self.locals += callee.locals;
        self.labels += callee.labels;
        let moved = |local: Local| Local { index: local.index + locals, ..local };
        self.insts.extend(callee.inputs.iter().zip(arguments).map(|(&to, &from)| Inst::Set(moved(to), from)));
        for mut inst in callee.insts.iter().cloned() {
            inst.for_each_read(|local| *local = moved(*local));
            inst.written().iter_mut().for_each(|local| *local = moved(*local));
            if let Inst::Block(label) | Inst::Loop(label) | Inst::Jump(label) | Inst::JumpIf(.., label) =
                &mut inst
            {
                label.0 += labels;
            }
            self.insts.push(inst);
        }
        self.insts.extend(
            results.iter().zip(&callee.outputs).map(|(&to, &from)| Inst::Set(to, moved(from).into())),
        );
    }
}

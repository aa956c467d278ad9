//! Packs a body's many short-lived locals into few WebAssembly ones.
//!
//! Cranelift's work grows with the number of locals times the number of blocks.

use crate::ir::{Code, Inst, Local, Scalar};

/// For each operation, the index of the `End` that closes the block it opens or stands in.
pub(super) fn block_ends(insts: &[Inst]) -> Vec<usize> {
    let mut open = Vec::new();
    let mut ends = vec![0; insts.len()];
    for (at, inst) in insts.iter().enumerate().rev() {
        if matches!(inst, Inst::End) {
            open.push(at);
        }
        ends[at] = open.last().copied().unwrap_or(insts.len());
        if matches!(inst, Inst::Block(_) | Inst::Loop(_)) {
            open.pop();
        }
    }
    ends
}

/// Renumbers the locals, inputs first, and gives the types of the rest.
pub(super) fn pack(code: &mut Code, ends: &[usize]) -> Vec<Scalar> {
    let last_uses = last_uses(code, ends);
    let mut slots = vec![None; code.locals as usize];
    for (slot, input) in code.inputs.iter().enumerate() {
        slots[input.index as usize] = Some(slot as u32);
    }
    let mut added = Vec::new();
    let mut free = [Vec::new(), Vec::new()];
    let mut freed_after = vec![Vec::new(); code.insts.len() + 1];
    let inputs = code.inputs.len();
    let mut rename = |local: &mut Local, free: &mut [Vec<u32>; 2], freed_after: &mut [Vec<Local>]| {
        let index = local.index as usize;
        local.index = *slots[index].get_or_insert_with(|| {
            let slot = free[local.scalar as usize].pop().unwrap_or_else(|| {
                added.push(local.scalar);
                (inputs + added.len() - 1) as u32
            });
            freed_after[last_uses[index]].push(Local { index: slot, scalar: local.scalar });
            slot
        });
    };
    for (at, inst) in code.insts.iter_mut().enumerate() {
        inst.for_each_read(|local| rename(local, &mut free, &mut freed_after));
        inst.written().iter_mut().for_each(|local| rename(local, &mut free, &mut freed_after));
        freed_after[at].drain(..).for_each(|local| free[local.scalar as usize].push(local.index));
    }
    code.outputs.iter_mut().for_each(|local| rename(local, &mut free, &mut freed_after));
    added
}

/// Where each local is last needed. One that a loop uses from outside is needed to the loop's end.
fn last_uses(code: &mut Code, ends: &[usize]) -> Vec<usize> {
    let mut first = vec![usize::MAX; code.locals as usize];
    let mut last = vec![0; code.locals as usize];
    let mut loops: Vec<usize> = Vec::new();
    for (at, inst) in code.insts.iter_mut().enumerate() {
        loops.pop_if(|start| ends[*start] == at);
        if matches!(inst, Inst::Loop(_)) {
            loops.push(at);
        }
        let mut touch = |local: &mut Local| {
            let index = local.index as usize;
            first[index] = first[index].min(at);
            let entered = loops.get(loops.partition_point(|&start| start < first[index]));
            last[index] = last[index].max(entered.map_or(at, |&start| ends[start]));
        };
        inst.for_each_read(&mut touch);
        inst.written().iter_mut().for_each(touch);
    }
    for output in &code.outputs {
        last[output.index as usize] = code.insts.len();
    }
    last
}

//! A game's bodies as one module.

use wasm_encoder::{
    BlockType, CodeSection, EntityType, ExportKind, ExportSection, Function, FunctionSection, ImportSection,
    MemorySection, MemoryType, Module, TypeSection, ValType,
};

use super::function;
use crate::ir::{Code, Local};
use crate::model::{Blueprint, Role, memory};

/// The routine number that runs every system, or every view, in order.
pub(crate) const ALL: u32 = u32::MAX;
/// The index of `run`, which comes after the imports.
const RUN: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    /// Everything but the views. This module owns the memory.
    Match,
    Views,
}

pub(crate) fn encode(game: &Blueprint, part: Part) -> Vec<u8> {
    let order = if part == Part::Views { &game.views } else { &game.systems };
    let mut routines = order.clone();
    if part == Part::Match {
        let others = |&routine: &usize| !matches!(game.routines[routine].role, Role::System | Role::View);
        routines.extend((0..game.routines.len()).filter(others));
        routines.extend(&game.start);
    }
    let mut bodies: Vec<&Code> = routines.iter().map(|&routine| &game.routine_code[routine]).collect();
    let mut indexes = vec![None; game.function_code.len()];
    let mut next = 0;
    while let Some(&body) = bodies.get(next) {
        for callee in body.callees() {
            indexes[callee].get_or_insert_with(|| {
                bodies.push(&game.function_code[callee]);
                RUN + bodies.len() as u32
            });
        }
        next += 1;
    }

    let mut types = TypeSection::new();
    let mut functions = FunctionSection::new();
    let mut code = CodeSection::new();
    types.ty().function([ValType::I32], []);
    types.ty().function([ValType::F32, ValType::F32, ValType::I32], [ValType::F32]);
    functions.function(0);
    code.function(&dispatcher(game.routines.len(), &routines, order.len()));
    for (index, body) in bodies.into_iter().enumerate() {
        let called = index >= routines.len();
        let of = |locals: &[Local]| {
            locals.iter().map(|local| function::value_type(local.scalar)).collect::<Vec<_>>()
        };
        let mut inputs = of(&body.inputs);
        inputs.extend(called.then_some(ValType::I32));
        functions.function(types.len());
        types.ty().function(inputs, of(&body.outputs));
        code.function(&function::encode(body.clone(), called, &indexes));
    }

    let mut imports = ImportSection::new();
    let mut memories = MemorySection::new();
    let mut exports = ExportSection::new();
    imports.import("host", "act", EntityType::Function(0)).import("host", "math", EntityType::Function(1));
    exports.export("run", ExportKind::Func, RUN);
    let memory = MemoryType {
        minimum: u64::from(game.layout.heap / memory::PAGE + 2),
        maximum: Some((memory::LIMIT / memory::PAGE).into()),
        memory64: false,
        shared: false,
        page_size_log2: None,
    };
    if part == Part::Match {
        memories.memory(memory);
        exports.export("memory", ExportKind::Memory, 0);
    } else {
        imports.import("host", "memory", memory);
    }
    let mut module = Module::new();
    module
        .section(&types)
        .section(&imports)
        .section(&functions)
        .section(&memories)
        .section(&exports)
        .section(&code);
    module.finish()
}

/// `run(routine)`. Any number but those of `routines` runs the first `ordered` of them.
fn dispatcher(count: usize, routines: &[usize], ordered: usize) -> Function {
    let all = routines.len() as u32;
    let mut targets = vec![all; count];
    routines.iter().zip(0..).for_each(|(&routine, position)| targets[routine] = position);
    let mut function = Function::new([]);
    let mut out = function.instructions();
    (0..=all).for_each(|_| _ = out.block(BlockType::Empty));
    out.local_get(0).br_table(targets, all).end();
    (0..all).for_each(|position| _ = out.call(RUN + 1 + position).return_().end());
    (0..ordered as u32).for_each(|position| _ = out.call(RUN + 1 + position));
    out.end();
    function
}

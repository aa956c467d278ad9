//! The language's page in the docs is true.

use netinput_formats::game::Viewer;

use crate::running::{Running, program};

fn page() -> String {
    std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/language.md")).unwrap()
}

/// Each is a whole game.
pub fn examples() -> Vec<String> {
    page().split("```csharp").skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}

#[test]
fn every_example_compiles_with_no_warning_and_runs() {
    let examples = examples();
    assert!(examples.len() >= 5);
    for example in examples {
        let program = program(&example);
        assert!(program.warnings().is_empty(), "{}", program.warnings());
        Running::new(&program).presence(0, true).steps(120).draw(&Viewer::default());
    }
}

#[test]
fn the_stated_limits_are_the_real_ones() {
    use netinput_lang::limits::*;
    let page = page().replace(',', "");
    let counts = [
        NAME,
        NESTING,
        DECLARATIONS,
        STRUCT_DEPTH,
        TYPE_VALUES,
        ARGUMENT_VALUES,
        BODY_OPERATIONS,
        GAME_OPERATIONS,
    ];
    let running = [
        OPERATIONS as usize,
        CALL_DEPTH as usize,
        ENTITIES,
        STATE_VALUES,
        COMPONENT_SETS,
        QUEUED,
        COMMANDS,
        SHAPES,
        COLLECTION_VALUES,
        MADE_VALUES,
    ];
    for limit in counts.into_iter().chain(running) {
        assert!(page.contains(&format!("| {limit} |")), "{limit}");
    }
}

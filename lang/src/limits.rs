//! The sizes past which a game is refused or stopped. Each is far above real use.

/// Characters in a name.
pub const NAME: usize = 200;
/// Levels of brackets, blocks and prefix operators inside one another.
pub const NESTING: usize = 200;
/// Declarations in one game.
pub const DECLARATIONS: usize = 10_000;
/// Levels of structs, lists and maps inside one another.
pub const STRUCT_DEPTH: usize = 16;
/// Values in one type, counting those of the structs and vectors in it; also members of an enum.
pub const TYPE_VALUES: usize = 2048;
/// Values that one call, `Spawn` or piece of text takes, and values that one call gives back.
pub const ARGUMENT_VALUES: usize = 990;
/// Operations that one system, handler, view or function compiles to.
pub const BODY_OPERATIONS: usize = 40_000;
/// Operations that a whole game compiles to.
pub const GAME_OPERATIONS: usize = 500_000;
/// Operations in one tick, one `Sample`, one `Sanitize` or one drawing.
pub const OPERATIONS: i64 = 250_000_000;
/// Calls inside one another.
pub const CALL_DEPTH: i32 = 256;
/// Entities alive at once.
pub const ENTITIES: usize = 250_000;
/// Values in the components of all entities together, in one tick's queue, and in all the lists,
/// maps, grids and strings that the match or one machine keeps.
pub const STATE_VALUES: usize = 16_000_000;
/// Values in one list, map or grid.
pub const COLLECTION_VALUES: usize = 5_000_000;
/// What a list, map, grid or string counts as, besides its contents.
pub const OBJECT_VALUES: usize = 16;
/// Values that one tick, `Sample` or drawing makes or copies for lists, maps, grids and strings.
pub const MADE_VALUES: usize = 64_000_000;
/// Different sets of components.
pub const COMPONENT_SETS: usize = 4096;
/// Events and changes to entities in one tick.
pub const QUEUED: usize = 500_000;
/// Commands from one `Sample`.
pub const COMMANDS: usize = 64;
/// Shapes in one drawing.
pub const SHAPES: usize = 250_000;
/// Bytes of text in one string, and in one drawing.
pub const TEXT_BYTES: usize = 4 << 20;
/// Errors, or warnings, that one compilation reports.
pub const DIAGNOSTICS: usize = 50;

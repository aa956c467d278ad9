//! The games. Each has one bug, which its `MENDED` twin does not.

pub mod different_inputs;
pub mod drawn_random;
pub mod early_inputs;
pub mod extra_draw;
pub mod float_sum;
pub mod guessed_checksums;
pub mod hash_order;
pub mod load_order;
pub mod local_player;
pub mod machine_language;
pub mod rare_tie;
pub mod start_state;
pub mod static_counter;
pub mod unsaved_field;
pub mod wall_clock;
pub mod wrong_bytes;

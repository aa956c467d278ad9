//! A module as machine code.

use std::sync::LazyLock;

use wasmtime::{Config, Engine, Memory, MemoryType, Module, Store};

/// Address space for 64 worlds that each reserve all that a 32-bit address can reach.
const AMPLE_ADDRESS_SPACE: u64 = 256 << 30;

pub(crate) fn compile(wasm: &[u8]) -> wasmtime::Result<Module> {
    static ENGINE: LazyLock<Result<Engine, String>> =
        LazyLock::new(|| engine().map_err(|error| format!("{error:#}")));
    Module::new(ENGINE.as_ref().map_err(|error| wasmtime::Error::msg(error.clone()))?, wasm)
}

/// A world normally reserves over 4 GiB of addresses, which spares its code every bounds check.
/// Where addresses are rationed, as by `ulimit -v`, it reserves little and the code checks.
fn engine() -> wasmtime::Result<Engine> {
    // Faults name their place through memory, so none of wasmtime's own records are needed.
    let mut config = Config::new();
    config.wasm_backtrace_max_frames(None).generate_address_map(false).memory_init_cow(false);
    let mut trial = Store::new(&Engine::new(config.clone().memory_reservation(AMPLE_ADDRESS_SPACE))?, ());
    if Memory::new(&mut trial, MemoryType::new(0, None)).is_err() {
        config.memory_reservation(0).memory_reservation_for_growth(8 << 20).memory_guard_size(64 << 10);
    }
    Engine::new(&config)
}

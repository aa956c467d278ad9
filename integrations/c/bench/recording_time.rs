//! What recording a tick of party costs the game's thread: through the C calls, and with the Rust recorder.

#[expect(dead_code, reason = "only party is played here")]
#[path = "../../../bench/src/workload.rs"]
mod workload;

use std::ffi::{CStr, CString, c_void};
use std::hint::black_box;
use std::mem::offset_of;
use std::time::Instant;

use anyhow::{Result, ensure};
use netinput_c::{abi, netinput_advanced, netinput_finish, netinput_record};
use netinput_formats::trace::Trace;
use netinput_recorder::Recording;
use workload::{Body, Input, Scale, Workload, World};

const RUNS: usize = 15;
const MINUTE: usize = 3600;

fn main() -> Result<()> {
    let setting = |name, default| std::env::var(name).map_or(Ok(default), |number| number.parse());
    let seed = setting("NETINPUT_BENCH_SEED", 4711)?;
    let ticks = setting("NETINPUT_BENCH_TICKS", 60 * MINUTE as u64)?;
    let party = Workload::party(Scale { seed, ticks });
    let folder = tempfile::tempdir()?;
    let rust_path = folder.path().join("rust.ron.zst");
    let c_path = folder.path().join("c.ron.zst");
    let [mut bare, mut in_rust, mut in_c] = <[BestTimes; 3]>::default();
    for _ in 0..RUNS {
        bare.play(&party, &mut World::new(party.bodies), |_, _| {});

        let mut recorder = Recording::new("party", 60).replace_existing().create(&rust_path)?;
        in_rust.play(&party, &mut World::new(party.bodies), |inputs, world| recorder.tick(inputs, world));
        recorder.finish()?;

        play_in_c(&party, &CString::new(c_path.to_string_lossy().as_bytes())?, &mut in_c)?;
    }
    let [rust, c] = [Trace::open(&rust_path)?.body, Trace::open(&c_path)?.body];
    ensure!(c.inputs == rust.inputs, "the recordings have different inputs");
    ensure!(c.checksums.len() == party.ticks().len(), "the recording lost checksums");
    let last = rust.ticks.end - 1;
    ensure!(c.states.get(last)?.is_some(), "the recording has no last state");
    ensure!(c.states.get(last)? == rust.states.get(last)?, "the recordings end in different states");
    let [bare, in_rust, in_c] =
        [bare, in_rust, in_c].map(|best| best.0.iter().sum::<f64>() / party.ticks().len() as f64);
    println!("C: recording a tick, party\t{:e}\t{:e}", in_c - bare, in_rust - bare);
    Ok(())
}

/// Records with the tables that the header's macros would make.
fn play_in_c(party: &Workload, path: &CStr, times: &mut BestTimes) -> Result<()> {
    let scalar = |kind, size| abi::Type { kind, size, ..abi::Type::default() };
    let table = |size, fields: &[abi::Field]| abi::Type {
        fields: fields.as_ptr(),
        field_count: fields.len(),
        ..scalar(abi::KIND_STRUCT, size)
    };
    let row = |name: &CStr, offset, item: &abi::Type| abi::Field {
        name: name.as_ptr(),
        item_type: item,
        offset,
        item_size: item.size,
        ..abi::Field::default()
    };
    let float = scalar(abi::KIND_FLOAT, 4);
    let flag = scalar(abi::KIND_BOOL, 1);
    let byte = scalar(abi::KIND_UINT, 1);
    let input_rows = [
        row(c"move.x", offset_of!(Input, walk.x), &float),
        row(c"move.y", offset_of!(Input, walk.y), &float),
        row(c"aim.x", offset_of!(Input, aim.x), &float),
        row(c"aim.y", offset_of!(Input, aim.y), &float),
        row(c"jump", offset_of!(Input, jump), &flag),
        row(c"fire", offset_of!(Input, fire), &flag),
        row(c"slot", offset_of!(Input, slot), &byte),
    ];
    let body_rows = [
        row(c"x", offset_of!(Body, x), &float),
        row(c"y", offset_of!(Body, y), &float),
        row(c"vx", offset_of!(Body, vx), &float),
        row(c"vy", offset_of!(Body, vy), &float),
        row(c"spin", offset_of!(Body, spin), &float),
    ];
    let body_type = table(size_of::<Body>(), &body_rows);
    let state_rows = [abi::Field { rows: party.bodies, ..row(c"bodies", 0, &body_type) }];
    let input_type = table(size_of::<Input>(), &input_rows);
    let state_type = table(party.bodies * size_of::<Body>(), &state_rows);
    let mut world = World::new(party.bodies);
    let game = abi::Game {
        name: c"party".as_ptr(),
        tick_rate: 60.0,
        input_type: &input_type,
        state_type: &state_type,
        state: world.bodies.as_mut_ptr().cast(),
        replace_existing: true,
        ..abi::Game::default()
    };
    // A C compiler cannot inline the call either.
    let advanced = black_box(netinput_advanced as unsafe extern "C" fn(_, *const c_void, usize, u64) -> bool);
    // SAFETY: the tables describe these types, and the bodies stay where they are until the end.
    let finished = unsafe {
        let mut recorder = netinput_record(&game, path.as_ptr(), std::ptr::null(), 0);
        times.play(party, &mut world, |inputs, _| {
            advanced(recorder, inputs.as_ptr().cast(), size_of_val(inputs), 0);
        });
        netinput_finish(&mut recorder)
    };
    ensure!(finished, "the recording failed");
    Ok(())
}

/// The shortest time that each minute of the match has taken, so that other programs count for little.
#[derive(Default)]
struct BestTimes(Vec<f64>);

impl BestTimes {
    fn play(&mut self, workload: &Workload, world: &mut World, mut record: impl FnMut(&[Input], &World)) {
        let mut ticks = workload.ticks();
        self.0.resize(ticks.len().div_ceil(MINUTE), f64::INFINITY);
        for best in &mut self.0 {
            let start = Instant::now();
            for inputs in ticks.by_ref().take(MINUTE) {
                world.step(inputs.iter().copied());
                record(inputs, black_box(world));
            }
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
}

//! `Random`.

use std::collections::HashSet;
use std::f32::consts::TAU;

use netinput_formats::{Tick, TickRate, Value};
use netinput_lang::Snapshot;

use crate::running::{Running, after, check_values, devices, program, refused, start};

/// PCG-XSH-RR as it is published, giving the bits of the state that it has just stepped to.
struct Pcg(u64);

impl Pcg {
    fn bits(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((((self.0 >> 18) ^ self.0) >> 27) as u32).rotate_right((self.0 >> 59) as u32)
    }

    fn fraction(&mut self) -> f32 {
        (self.bits() >> 8) as f32 / (1 << 24) as f32
    }
}

/// The first number that SplitMix64 gives for the seed 0.
const SEEDED_WITH_ZERO: u64 = 0xe220_a839_7b1d_cdaf;

#[test]
fn a_seed_gives_the_numbers_of_the_published_generator() {
    let rolls = |ty: &str, rolls: &str| {
        after("", &format!("List<{ty}> it"), &format!("mut var r = Random(s.it.count); s.it = [{rolls}];"))
    };
    let mut pcg = Pcg(SEEDED_WITH_ZERO);
    let scaled = |bits: u32, range: u64| ((u64::from(bits) * range) >> 32) as i64;
    let ints = [
        i64::from(pcg.bits() >> 1),
        scaled(pcg.bits(), 6),
        scaled(pcg.bits(), 4_000_000_000) - 2_000_000_000,
        i64::from(pcg.bits() >> 31),
    ];
    assert_eq!(
        rolls("int", "r.NextInt(), r.NextInt(6), r.NextInt(-2000000000, 2000000000), r.NextBool() ? 1 : 0"),
        format!("{ints:?}")
    );
    let mut pcg = Pcg(SEEDED_WITH_ZERO);
    let floats =
        [pcg.fraction(), 3.0 * pcg.fraction(), -1.0 + 5.0 * pcg.fraction(), libm::sinf(pcg.fraction() * TAU)];
    assert_eq!(
        rolls("float", "r.NextFloat(), r.NextFloat(3), r.NextFloat(-1, 4), r.NextFloat2Direction().y"),
        format!("{floats:?}")
    );
    check_values(
        "const Random R = Random(0);",
        &[("long", "R.state", &SEEDED_WITH_ZERO.cast_signed().to_string())],
    );
}

#[test]
fn a_maximum_is_never_reached_and_an_empty_range_gives_its_start() {
    let statements = "mut var r = Random(1);
        for (var i = 0; i < 1000; i++) {
            s.it |= 1 << r.NextInt(1, 4);
            var box = r.NextFloat2(float2(1, 5), float2(2, 6));
            var lengths = float3(Math.Length(r.NextFloat2Direction()), Math.Length(r.NextFloat3Direction()), Math.Length(r.NextQuaternionRotation().value));
            if (r.NextFloat(16777215, 16777216) != 16777215 || r.NextInt(0) != 0 || r.NextInt(5, 2) != 5 || r.NextFloat(2, 1) != 2
                || int(box.x) != 1 || int(box.y) != 5 || Math.Cmax(Math.Abs(lengths - 1)) > 0.00001) s.it = -1;
        }";
    assert_eq!(after("", "int it", statements), 0b1110.to_string());
}

const FIELDS: &str = "struct Inner { Random r; } component C { Random r; Inner inner; } component D { Random r; } scene Main { Random r; }
    singleton S { Random r; int seed; }
    event(Spawned) Setup(with Main, mut S s, Time time) { Spawn(C); Spawn(C).Add(D); Spawn(D { r = Random(0) }); s.seed = Random.seed + time.seed; }";

fn states(game: &Running) -> Vec<String> {
    ["S.r", "#0.Main.r", "#1.C.r", "#1.C.inner.r", "#2.C.r", "#2.D.r"]
        .map(|path| game.get(&format!("{path}.state")))
        .into()
}

#[test]
fn each_field_that_is_left_alone_is_seeded_from_the_match_and_its_entity() {
    let mut game = start(FIELDS);
    let first = states(&game);
    assert_eq!(first, states(&start(FIELDS)));
    assert_eq!(game.get("#3.D.r.state"), SEEDED_WITH_ZERO.cast_signed().to_string());
    game.world.set_seed(21);
    game.world.start(TickRate::default()).unwrap();
    assert_eq!(game.get("S.seed"), "42");
    let all: HashSet<_> = [first, states(&game), vec!["0".into()]].concat().into_iter().collect();
    assert_eq!(all.len(), 13);
}

#[test]
fn rolls_with_no_generator_differ_and_repeat_after_a_load_or_a_resume() {
    let program = program(
        "singleton S { List<int> rolls; } int Roll() { return Random.NextInt(); } input I { int n; Sample() { n = Roll(); } }
         system Run(mut S s) { s.rolls.Add(Random.NextInt()); s.rolls.Add(Roll()); s.rolls.Add(Random.NextInt()); } view V() { Roll(); }",
    );
    let mut game = Running::new(&program);
    let mut snapshot = Snapshot::default();
    game.world.set_seed(5);
    game.world.save(&mut snapshot);
    let exported = game.world.export();
    let Some(Value::List(rolls)) = game.steps(2).world.state().at("S.rolls").cloned() else {
        panic!("no list")
    };
    assert_eq!(rolls.iter().map(Value::to_string).collect::<HashSet<_>>().len(), 6);

    let mut resumed = Running::new(&program);
    resumed.world.resume(TickRate::default(), &exported).unwrap();
    game.world.load(&snapshot).unwrap();
    game.tick = Tick(0);
    for game in [&mut game, &mut resumed] {
        assert_ne!(game.step().sample(0, &devices(&[])), game.sample(1, &devices(&[])));
        game.texts(0);
        assert_eq!(game.step().world.state().at("S.rolls"), Some(&Value::List(rolls.clone())));
    }
}

#[test]
fn a_roll_needs_a_generator_that_can_change() {
    refused("singleton S { Random r; } system Run(S s) { s.r.NextInt(); }", "cannot change `s.r`");
    refused("input I { int n; Sanitize() { n = Random.NextInt(); } }", "`Sanitize` cannot use `Random`");
    refused("const int N = Random.NextInt();", "not a constant");
}

//! Whatever is sent, `Sanitize` only ever sees sound values.

use netinput_formats::devices::Control;
use netinput_formats::input::{Field, Kind, Schema, Word};
use netinput_runner::game::InputsOnly;
use netinput_runner::pipeline::{Rule, Stage, Stages};
use proptest::prelude::*;

fn stages(fields: Vec<Field>, sent: &[Word]) -> (Schema, Stages) {
    let input = Schema::new(fields).unwrap();
    let mut game =
        InputsOnly(netinput_formats::game::Interface { input: input.clone(), ..Default::default() });
    (input, Stages::of(&mut game, sent).unwrap())
}

fn bounded<T: Into<Word>>(name: &str, kind: Kind, default: T, min: T, max: T) -> Field {
    Field { default: default.into(), min: Some(min.into()), max: Some(max.into()), ..Field::new(name, kind) }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..crate::seeded(1) })]

    #[test]
    fn no_input_puts_a_nan_or_an_out_of_bounds_value_into_sanitize(
        (low, span, default) in (-9.0..9.0_f32, 0.0..9.0_f32, -99.0..99.0_f32),
        float in prop::num::f32::ANY, double in prop::num::f64::ANY, int: i32, member in -2..9_i32,
    ) {
        let stick = Field { control: Some(Control::named("gamepad.leftStick.x")), ..Field::new("stick", Kind::F32) };
        let fields = vec![
            bounded("float", Kind::F32, default, low, low + span),
            Field::new("double", Kind::F64),
            bounded("int", Kind::Int(32), 0, -3, 3),
            Field { default: 5.into(), ..Field::new("mode", Kind::Enum(vec![("A".into(), 1), ("B".into(), 5)])) },
            stick,
        ];
        let (_, stages) = stages(fields, &[float.into(), double.into(), int.into(), member.into(), float.into()]);
        let given = stages.at(Stage::Bounded);
        prop_assert_eq!(given[0].f32(), if float.is_finite() { float } else { default }.clamp(low, low + span));
        prop_assert_eq!(given[1].f64(), if double.is_finite() { double } else { 0.0 });
        prop_assert_eq!(given[2].int(), i64::from(int.clamp(-3, 3)));
        prop_assert_eq!(given[3].int(), if member == 1 { 1 } else { 5 });
        prop_assert_eq!(given[4].f32(), if float.is_nan() { 0.0 } else { float.clamp(-1.0, 1.0) });
    }
}

#[test]
fn each_change_is_put_down_to_its_rule() {
    let (schema, stages) = stages(vec![bounded("x", Kind::F32, 5.0_f32, -1.0, 1.0)], &[f32::NAN.into()]);
    let rules = Stage::ALL.map(|stage| stages.rule(&schema, &schema.lanes()[0], stage));
    assert_eq!(rules, [None, Some(Rule::NotFinite), Some(Rule::Max(1.0_f32.into())), None]);
}

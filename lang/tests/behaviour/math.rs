//! Every member of `Math`.

use netinput_formats::Value;

use crate::running::{check_values, refused, start};

#[test]
fn scalar_functions_follow_their_definitions() {
    check_values(
        "",
        &[
            ("float3", "float3(Math.PI, Math.TAU, Math.E)", "{x: 3.1415927, y: 6.2831855, z: 2.7182817}"),
            ("float", "Math.Abs(-2.5 * one)", "2.5"),
            ("int", "Math.Abs(zero - 2)", "2"),
            ("float3", "Math.Sign(float3(-4, 0, 0.1) * one)", "{x: -1.0, y: 0.0, z: 1.0}"),
            ("int2", "int2(Math.Min(zero, -3), Math.Max(zero, -3))", "{x: -3, y: 0}"),
            ("int3", "Math.Clamp(int3(-5, 1, 5) + zero, 0, 2)", "{x: 0, y: 1, z: 2}"),
            ("float2", "Math.Floor(float2(1.5, -1.5) * one)", "{x: 1.0, y: -2.0}"),
            ("float2", "Math.Ceil(float2(1.5, -1.5) * one)", "{x: 2.0, y: -1.0}"),
            ("float2", "Math.Trunc(float2(1.5, -1.5) * one)", "{x: 1.0, y: -1.0}"),
            ("float2", "Math.Frac(float2(1.25, -1.25) * one)", "{x: 0.25, y: 0.75}"),
            ("float2", "float2(Math.Sqrt(16 * one), Math.Rsqrt(16))", "{x: 4.0, y: 0.25}"),
            ("float3", "Math.Saturate(float3(-1, 0.5, 2) * one)", "{x: 0.0, y: 0.5, z: 1.0}"),
            ("float2", "float2(Math.Radians(180 * one), Math.Degrees(Math.PI))", "{x: 3.1415927, y: 180.0}"),
            ("float3", "Math.Step(one, float3(0.5, 1, 2))", "{x: 0.0, y: 1.0, z: 1.0}"),
            ("float2", "Math.Lerp(2, 6, float2(0.25, 2) * one)", "{x: 3.0, y: 10.0}"),
            ("float2", "Math.Unlerp(2, 6, float2(3, 10) * one)", "{x: 0.25, y: 2.0}"),
            ("float3", "Math.SmoothStep(2, 6, float3(0, 3, 9) * one)", "{x: 0.0, y: 0.15625, z: 1.0}"),
        ],
    );
}

#[test]
fn round_ties_to_even() {
    check_values(
        "",
        &[("float4", "Math.Round(float4(0.5, 1.5, 2.5, -3.5) * one)", "{x: 0.0, y: 2.0, z: 2.0, w: -4.0}")],
    );
}

#[test]
fn clamp_takes_nan_to_the_lower_bound_and_min_and_max_pass_it_over() {
    check_values(
        "const float NAN = 0.0 / 0;",
        &[
            ("float", "Math.Clamp(NAN * one, -2, 3)", "-2.0"),
            ("float", "Math.Clamp(NAN, -2, 3)", "-2.0"),
            ("float2", "Math.Min(float2(NAN, 4) * one, float2(5, NAN) * one)", "{x: 5.0, y: 4.0}"),
            ("float2", "Math.Max(float2(NAN, 4) * one, float2(5, NAN) * one)", "{x: 5.0, y: 4.0}"),
        ],
    );
}

#[test]
fn vector_functions_follow_their_definitions() {
    check_values(
        "",
        &[
            ("float", "Math.Dot(float3(1, 2, 3) * one, float3(4, 5, 6))", "32.0"),
            ("float3", "Math.Cross(float3(1, 2, 3) * one, float3(4, 5, 7))", "{x: -1.0, y: 5.0, z: -3.0}"),
            (
                "float2",
                "float2(Math.Length(float2(3, 4) * one), Math.LengthSq(float2(3, 4)))",
                "{x: 5.0, y: 25.0}",
            ),
            ("float", "Math.Distance(float2(1, 1) * one, float2(4, 5))", "5.0"),
            ("float", "Math.DistanceSq(float2(1, 1) * one, float2(4, 5))", "25.0"),
            ("float2", "Math.Normalize(float2(0, -4) * one)", "{x: 0.0, y: -1.0}"),
            ("float2", "Math.Normalize(float2(zero))", "{x: 0.0, y: 0.0}"),
            ("float2", "Math.NormalizeSafe(float2(8, 0) * one)", "{x: 1.0, y: 0.0}"),
            ("float2", "Math.NormalizeSafe(float2(zero))", "{x: 0.0, y: 0.0}"),
            ("float2", "Math.NormalizeSafe(float2(zero), float2(0, 1))", "{x: 0.0, y: 1.0}"),
            ("float2", "Math.Reflect(float2(3, -2) * one, float2(0, 1))", "{x: 3.0, y: 2.0}"),
            (
                "int3",
                "int3(Math.Csum(int4(1, 2, 3, 4)), Math.Cmin(int3(5, 2, 9)), Math.Cmax(int3(5, 2, 9)))",
                "{x: 10, y: 2, z: 9}",
            ),
        ],
    );
    refused("const float3 C = Math.Cross(float2(1), float2(1));", "takes `float3`s");
}

#[test]
fn transcendental_functions_have_the_bits_of_libm() {
    let (x, y) = (0.3, 1.7);
    let functions = [
        ("Sin(s.x)", libm::sinf(x)),
        ("Cos(s.x)", libm::cosf(x)),
        ("Tan(s.x)", libm::tanf(x)),
        ("Asin(s.x)", libm::asinf(x)),
        ("Acos(s.x)", libm::acosf(x)),
        ("Atan(s.x)", libm::atanf(x)),
        ("Atan2(s.x, s.y)", libm::atan2f(x, y)),
        ("Exp(s.x)", libm::expf(x)),
        ("Exp2(s.x)", libm::exp2f(x)),
        ("Log(s.x)", libm::logf(x)),
        ("Log2(s.x)", libm::log2f(x)),
        ("Log10(s.x)", libm::log10f(x)),
        ("Pow(s.x, s.y)", libm::powf(x, y)),
    ];
    for (call, expected) in functions {
        let mut game = start(&format!(
            "singleton S {{ float x = {x}, y = {y}, r; }} system Run(mut S s) {{ s.r = Math.{call}; }}"
        ));
        assert_eq!(game.step().world.state().at("S.r"), Some(&Value::F32(expected)), "{call}");
    }
}

/// From the algorithm's specification, for up to 16 bytes and seed 0.
fn xxhash32(words: &[i32]) -> u32 {
    let [p1, p2, p3, p4, p5] = [0x9E37_79B1_u32, 0x85EB_CA77, 0xC2B2_AE3D, 0x27D4_EB2F, 0x1656_67B1];
    let mut words: Vec<_> = words.iter().map(|word| word.cast_unsigned()).collect();
    let length = 4 * words.len() as u32;
    let mut hash = p5;
    if length == 16 {
        let lanes = words.drain(..).zip([p1.wrapping_add(p2), p2, 0, p1.wrapping_neg()]);
        let lanes = lanes
            .map(|(word, lane)| lane.wrapping_add(word.wrapping_mul(p2)).rotate_left(13).wrapping_mul(p1));
        hash = lanes
            .zip([1, 7, 12, 18])
            .fold(0, |sum: u32, (lane, bits)| sum.wrapping_add(lane.rotate_left(bits)));
    }
    hash = hash.wrapping_add(length);
    for word in words {
        hash = hash.wrapping_add(word.wrapping_mul(p3)).rotate_left(17).wrapping_mul(p4);
    }
    hash = (hash ^ hash >> 15).wrapping_mul(p2);
    hash = (hash ^ hash >> 13).wrapping_mul(p3);
    hash ^ hash >> 16
}

#[test]
fn hash_is_xxhash32_of_the_words_without_its_top_bit() {
    assert_eq!(xxhash32(&[]), 0x02CC_5D05, "the published hash of no bytes");
    let mut rows = Vec::new();
    for words in [&[0][..], &[-7], &[1, 2], &[3, -4, 5], &[6, 7, -8, i32::MAX]] {
        let expected = (xxhash32(words) & 0x7fff_ffff).to_string();
        let ty = if words.len() == 1 { "int".into() } else { format!("int{}", words.len()) };
        let value = format!("{ty}({})", format!("{words:?}").trim_matches(['[', ']']));
        rows.extend(
            ["", " + zero"].map(|unknown| (format!("Math.Hash({value}{unknown})"), expected.clone())),
        );
    }
    check_values("", &rows.iter().map(|row| ("int", &*row.0, &*row.1)).collect::<Vec<_>>());
    check_values("", &[("bool", "Math.Hash(0x200000001L + zero) == Math.Hash(int2(1, 2))", "true")]);
    refused("const int H = Math.Hash(1.5);", "expected an `int` to `int4`");
}

//! Literals, conversions, vectors and operators.

use crate::running::{check_values, logged, logged_by, refused};

fn refused_statement(statement: &str, words: &str) {
    refused(&format!("system S() {{ {statement} }}"), words);
}

#[test]
fn literals_have_their_written_values() {
    check_values(
        "",
        &[
            ("float", "1.5", "1.5"),
            ("float", "1e6", "1000000.0"),
            ("float", "25e-2f", "0.25"),
            ("float", "3f / 2", "1.5"),
            ("float", ".5", "0.5"),
            ("int", "1_000_000", "1000000"),
            ("int", "0xFFFF_FFFF", "-1"),
            ("int", "0x1e+1", "31"),
            ("int", "0b1010", "10"),
            ("int", "-2147483648", "-2147483648"),
            ("int", "1 /* two */ + // three\n 4", "5"),
        ],
    );
    refused_statement("var x = 2147483648;", "too large");
    refused_statement("var x = 0x1_0000_0000;", "more than 32 bits");
    refused_statement("int x = 1e2;", "expected `int`, found `float`");
}

#[test]
fn ints_wrap_and_never_trap() {
    check_values(
        "",
        &[
            ("int", "2147483647 + (1 + zero)", "-2147483648"),
            ("int", "7 / zero", "0"),
            ("int", "7 % zero", "0"),
            ("int", "-2147483648 / (zero - 1)", "-2147483648"),
            ("int", "-2147483648 % (zero - 1)", "0"),
            ("int", "(zero - 7) / 2", "-3"),
            ("int", "(zero - 7) % 2", "-1"),
            ("int", "1 << 33 + zero", "2"),
            ("int", "zero - 8 >> 1", "-4"),
            ("float", "one / 0", "inf"),
            ("float", "-5.5 % (2 * one)", "-1.5"),
        ],
    );
}

#[test]
fn precedence_is_that_of_c_sharp() {
    check_values(
        "",
        &[
            ("int", "2 + 3 * 4", "14"),
            ("int", "20 - 6 - 4", "10"),
            ("int", "64 / 4 / 2 % 5", "3"),
            ("int", "1 << 2 + 1", "8"),
            ("bool", "1 << 2 < 5 == 2 > 1", "true"),
            ("int", "1 | 2 ^ 3 & 6", "1"),
            ("bool", "false & true == false", "false"),
            ("bool", "yes || yes && !yes", "true"),
            ("bool", "true | true && false", "false"),
            ("int", "!yes ? 1 : yes ? 2 : 3", "2"),
            ("int", "-~5", "6"),
        ],
    );
}

#[test]
fn ints_widen_and_explicit_conversions_truncate_and_saturate() {
    check_values(
        "",
        &[
            ("float", "7 / 2", "3.0"),
            ("float", "7 / (2 * one)", "3.5"),
            ("float", "float(7) / 2", "3.5"),
            ("float2", "3", "{x: 3.0, y: 3.0}"),
            ("float2", "int2(1, 2)", "{x: 1.0, y: 2.0}"),
            ("float", "yes ? 1 : 2.5", "1.0"),
            ("int", "int(-2.9 * one)", "-2"),
            ("int", "int(1e20 * one)", "2147483647"),
            ("int", "int(-1e20 * one)", "-2147483648"),
            ("int", "int(zero / 0.0)", "0"),
            ("int3", "int3(float3(1.9, -1.9, 1e20) * one)", "{x: 1, y: -1, z: 2147483647}"),
            ("float3", "float3(int3(1, 2, 3)) / 2", "{x: 0.5, y: 1.0, z: 1.5}"),
        ],
    );
    refused_statement("mut int x = 1; x += 0.5;", "expected `int`, found `float`");
    refused_statement("float2 v = float3(1);", "expected `float2`, found `float3`");
    refused_statement("if (1) {}", "expected `bool`");
}

#[test]
fn vectors_are_built_from_any_mix_and_work_by_component() {
    check_values(
        "",
        &[
            ("float4", "float4(1, float2(2, 3), 4)", "{x: 1.0, y: 2.0, z: 3.0, w: 4.0}"),
            ("int3", "int3(7)", "{x: 7, y: 7, z: 7}"),
            ("float2", "float2(1, 2) * float2(3, 4) + one", "{x: 4.0, y: 9.0}"),
            ("int2", "int2(7, 8) / int2(2, zero)", "{x: 3, y: 0}"),
            ("float2", "-int2(1, 2) * 0.5", "{x: -0.5, y: -1.0}"),
            ("int3", "int4(1, 2, 3, 4).wxx", "{x: 4, y: 1, z: 1}"),
            ("Color", "Color(1, 0.5, 0)", "{r: 1.0, g: 0.5, b: 0.0, a: 1.0}"),
            ("Color", "Color(1, 0.5, 0, 0.5) * 0.5", "{r: 0.5, g: 0.25, b: 0.0, a: 0.25}"),
        ],
    );
    refused_statement("var v = float3(1, 2);", "takes 3 numbers");
    refused_statement("var v = float2(1) + float3(1);", "`+` cannot be used on `float2` and `float3`");
    refused_statement("var b = float2(1) == float2(1);", "`==` cannot be used");
    refused_statement("var z = float2(1).z;", "no field `z`");
}

#[test]
fn swizzles_can_be_assigned() {
    let statements = "mut var v = int3(1, 2, 3); v.xy = v.yx; v.zx += int2(4, 1); log.Add(v.x); log.Add(v.y); log.Add(v.z);";
    assert_eq!(logged_by(statements), "317");
    refused_statement("mut var v = int2(1); v.xx = 2;", "cannot change");
}

#[test]
fn evaluation_is_left_to_right() {
    assert_eq!(logged_by("mut var i = 1; log.Add(i + i++ * i);"), "3");
    assert_eq!(logged_by("mut var i = 1; i += ++i; log.Add(i); log.Add(i--); log.Add(i);"), "332");
    let game = "int Note(mut Log log, int digit) { log.Add(digit); return digit; }
        struct Pair { int a, b; }
        system S(mut Log log) {
            var sum = Note(log, 1) + Note(log, 2) * Note(log, 3);
            var pair = Pair { b = Note(log, 4), a = Note(log, 5) };
            var v = int2(Note(log, 6), Note(log, 7));
        }";
    assert_eq!(logged(game), "1234567");
}

#[test]
fn only_the_needed_side_of_a_choice_runs() {
    let statements = "mut var n = 1; var no = log.digits != 0;
        var a = no && ++n > 0; var b = !no || ++n > 0; var c = no ? n++ : n; log.Add(n);
        if (no && ++n > 0 || ++n > 0 && !no) log.Add(n);
        var d = no & ++n > 0; log.Add(n);";
    assert_eq!(logged_by(statements), "123");
}

#[test]
fn every_compound_assignment_applies_its_operator() {
    let statements = "mut var n = 6; n += 2; n -= 1; n *= 6; n /= 2; n %= 8; log.Add(n);
        n <<= 2; n >>= 1; n &= 14; n |= 1; n ^= 8; log.Add(n);";
    assert_eq!(logged_by(statements), "53");
}

#[test]
fn entities_and_players_compare_and_default_to_null() {
    check_values(
        "struct Ids { Entity entity; PlayerID player; }",
        &[
            ("Ids", "Ids", "{entity: null, player: null}"),
            ("PlayerID", "PlayerID(3)", "3"),
            ("bool", "PlayerID(zero) == PlayerID(0)", "true"),
            ("bool", "PlayerID(zero) == Ids {}.player", "false"),
            ("bool", "Ids {}.player == null", "true"),
            ("bool", "Spawn() != Spawn()", "true"),
            ("bool", "Spawn() == Ids {}.entity", "false"),
        ],
    );
    refused_statement("var b = PlayerID(0) < PlayerID(1);", "`<` cannot be used");
    refused_statement("var b = PlayerID(0) == 0;", "`==` cannot be used");
}

#[test]
fn default_is_the_starting_value_of_the_type_that_is_wanted() {
    check_values(
        "struct P { int hp = 3; } enum E { A, B } PlayerID Nobody() { return default; } int Hp(P p) { return p.hp; }",
        &[
            ("P", "default", "{hp: 3}"),
            ("int", "Hp(default)", "3"),
            ("E", "yes ? default : E.B", "A"),
            ("float", "(yes ? default : 2.5) + (yes ? 1.5 : default)", "1.5"),
            ("PlayerID", "Nobody()", "null"),
            ("bool", "PlayerID(zero) != default && default == Nobody() && zero == default", "true"),
            ("List<int>", "default", "[]"),
        ],
    );
    refused("system S() { var x = default; }", "the type of `default` is not known");
}

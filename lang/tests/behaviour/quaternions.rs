//! Quaternions.

use crate::running::{check_values, refused};

/// `QUARTER` turns x to y about z. Each row says whether two things are the same, but for rounding.
const HELPERS: &str = "const float3 X = float3(1, 0, 0); const float3 Y = float3(0, 1, 0); const float3 Z = float3(0, 0, 1);
    const quaternion QUARTER = quaternion.AxisAngle(Z, Math.PI / 2);
    bool Near(float3 a, float3 b) { return Math.Distance(a, b) < 0.0001; }
    bool Alike(quaternion a, quaternion b) { return Math.Abs(Math.Abs(Math.Dot(a, b)) - 1) < 0.00001; }
    bool LooksAlong(float3 way, float3 up) { var q = quaternion.LookRotation(way, up); return Near(Math.Forward(q), way) && Near(Math.Up(q), up); }
    bool LooksAs(quaternion q) { return LooksAlong(Math.Forward(q), Math.Up(q)); }";

#[test]
fn rotations_turn_vectors_as_geometry_says() {
    let truths = [
        "Near(Math.Rotate(QUARTER, X * one), Y) && Near(Math.Mul(QUARTER, Y), -X)",
        "Near(Math.Right(QUARTER), Y) && Near(Math.Up(QUARTER), -X) && Near(Math.Forward(QUARTER), Z)",
        // The right-hand rotation comes first: x goes to y, and then about x to z.
        "Near(Math.Rotate(Math.Mul(quaternion.AxisAngle(X, Math.PI / 2 * one), QUARTER), X), Z)",
        "Near(Math.Rotate(Math.Inverse(QUARTER), Y), X) && Near(Math.Rotate(Math.Conjugate(QUARTER), Y), X)",
        "Alike(quaternion.Euler(0.3 * one, 0.7, 1.1), Math.Mul(quaternion.AxisAngle(Y, 0.7), Math.Mul(quaternion.AxisAngle(X, 0.3), quaternion.AxisAngle(Z, 1.1))))",
        "Alike(quaternion.Euler(float3(0, 0, Math.PI / 2)), QUARTER)",
        "Alike(Math.Slerp(quaternion.identity, QUARTER, one / 3), quaternion.AxisAngle(Z, Math.PI / 6))",
        "Alike(Math.Slerp(QUARTER, QUARTER, one / 3), QUARTER)",
        "Alike(Math.Nlerp(quaternion(0, 0, 0, -1), QUARTER, one / 2), quaternion.AxisAngle(Z, Math.PI / 4))",
        "Near(Math.Angle(quaternion.identity, QUARTER), Math.PI / 2)",
        "LooksAs(quaternion.Euler(0.2, 0.3, 0.4)) && LooksAs(quaternion.Euler(3, 0.3, 0.4))",
        "LooksAs(quaternion.Euler(0.2, 3, 0.4)) && LooksAs(quaternion.Euler(0.2, 0.3, 3)) && LooksAlong(-Z, Y)",
    ];
    check_values(HELPERS, &truths.map(|truth| ("bool", truth, "true")));
}

#[test]
fn a_quaternion_is_four_floats_and_normalizes_from_zero_to_the_identity() {
    check_values(
        "",
        &[
            (
                "quaternion",
                "Math.Normalize(quaternion(float4(zero)))",
                "{value: {x: 0.0, y: 0.0, z: 0.0, w: 1.0}}",
            ),
            (
                "float4",
                "Math.Normalize(quaternion(0, 4 * one, 0, 0)).value",
                "{x: 0.0, y: 1.0, z: 0.0, w: 0.0}",
            ),
            ("float", "Math.Inverse(quaternion(0, 0, 0, 4)).value.w", "0.25"),
        ],
    );
    refused(
        "system S(Time time) { var q = quaternion.identity * quaternion.identity; }",
        "`*` cannot be used on `quaternion`",
    );
    refused("const float3 V = Math.Forward(1);", "expected `quaternion`");
}

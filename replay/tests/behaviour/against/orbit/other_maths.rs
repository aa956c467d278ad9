//! The sine of another platform's maths library, which is as near as a 32-bit series gets.

/// The sine of an angle from 0 to 1.
pub fn sine(angle: f32) -> f32 {
    let square = angle * angle;
    let series =
        [110.0, 72.0, 42.0, 20.0, 6.0].iter().fold(1.0, |rest, divisor| 1.0 - square / divisor * rest);
    angle * series
}

//! When two scalars are the same, and how far apart two floats are.

use std::mem::discriminant;

use super::value::Value;

/// Whether two values that are not both lists or both maps are the same, whatever their types.
#[inline]
pub(super) fn same_scalar(a: &Value, b: &Value) -> bool {
    if discriminant(a) == discriminant(b) {
        return a == b;
    }
    let as_printed = match (a, b) {
        // What JSON holds of a 32-bit float is its shortest spelling.
        (Value::F32(float), other) | (other, Value::F32(float)) => {
            float.to_string().parse().is_ok_and(|printed| ulps(&Value::F64(printed), other) == Some(0))
        }
        _ => false,
    };
    as_printed || ulps(a, b) == Some(0)
}

/// How many floats lie from one number to the other. None unless they are equal or both finite floats.
///
/// JSON does not say what type a number had, so `1` equals `1.0`, and two numbers that are both
/// how a 32-bit float prints are counted as such.
pub(super) fn ulps(a: &Value, b: &Value) -> Option<u64> {
    match (a, b) {
        // Format 1 stored a big integer as text if it came from Rust, and as a float if from JSON.
        (Value::BigInt(digits), stored) | (stored, Value::BigInt(digits)) => {
            let same = match stored {
                Value::Text(text) => **text == **digits,
                Value::F64(float) => float.is_finite() && digits.parse() == Ok(*float),
                _ => false,
            };
            return same.then_some(0);
        }
        // JSON has no NaN or infinity, so one writer puts in quotes what another does not.
        (Value::Text(text), Value::F64(float)) | (Value::F64(float), Value::Text(text)) => {
            return (!float.is_finite() && *text == float.to_string()).then_some(0);
        }
        (Value::Int(_) | Value::UInt(_), Value::Int(_) | Value::UInt(_)) => return None,
        // An integer has no sign of zero, so JSON's `0` and `-0` are the same.
        (Value::Int(0), float) | (float, Value::Int(0)) if float.as_f64() == Some(0.0) => return Some(0),
        (&Value::Int(int), float) | (float, &Value::Int(int)) if int.unsigned_abs() > 1 << 24 => {
            return float
                .as_f64()
                .filter(|&float| float as i128 == int.into() && float.fract() == 0.0)
                .map(|_| 0);
        }
        _ => {}
    }
    let x = a.as_f64()?;
    let y = b.as_f64()?;
    if !x.is_finite() || !y.is_finite() {
        return (x == y || x.is_nan() && y.is_nan()).then_some(0);
    }
    let rank =
        |negative: bool, magnitude: u64| if negative { -1 - i128::from(magnitude) } else { magnitude.into() };
    let rank32 = |float: f32| rank(float.is_sign_negative(), float.abs().to_bits().into());
    let rank64 = |float: f64| rank(float.is_sign_negative(), float.abs().to_bits());
    let wide = rank64(x).abs_diff(rank64(y));
    let narrow = narrowed(x).zip(narrowed(y)).map(|(x, y)| rank32(x).abs_diff(rank32(y)));
    let one_is_narrow = matches!(a, Value::F32(_)) || matches!(b, Value::F32(_));
    u64::try_from(narrow.filter(|&ulps| ulps > 0 || one_is_narrow).unwrap_or(wide)).ok()
}

/// The 32-bit float that a number was, if it is one exactly or is how one prints.
fn narrowed(wide: f64) -> Option<f32> {
    let narrow = wide as f32;
    (f64::from(narrow) == wide || narrow.to_string().parse() == Ok(wide)).then_some(narrow)
}

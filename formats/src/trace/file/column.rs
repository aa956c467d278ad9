//! A column's values as text: exact to the bit, and as short as they can be while a person can read them.

use serde::{Deserialize, Serialize};

use super::list::List;
use crate::input::{Kind, Word};

/// How finely gamepads divide a stick's travel.
const STICK_STEPS: [u16; 2] = [32767, 32768];

#[derive(Serialize, Deserialize)]
pub(super) enum Values {
    /// A bool's first value. Each later change flips it.
    Toggles(bool),
    Ints(List<i64>),
    Floats(List<f32>),
    Doubles(List<f64>),
    /// Floats that are whole steps of one over the first number, each as steps from the one before.
    Steps(u16, List<i32>),
    /// Raw bits, for what no other form keeps, such as the payload of a NaN.
    Bits(List<u64>),
}

impl Values {
    pub fn encode(kind: &Kind, words: Vec<Word>) -> Self {
        let each = || words.iter().copied();
        match kind {
            Kind::Bool if words.windows(2).all(|pair| pair[0] != pair[1]) => {
                Self::Toggles(words.first().is_some_and(|word| word.bool()))
            }
            Kind::Int(_) | Kind::Enum(_) => Self::Ints(each().map(Word::int).collect()),
            Kind::F32 if each().all(|word| !word.f32().is_nan() || word == f32::NAN.into()) => {
                let steps =
                    STICK_STEPS.into_iter().find_map(|per| Some(Self::Steps(per, steps(&words, per)?)));
                steps.unwrap_or_else(|| Self::Floats(each().map(Word::f32).collect()))
            }
            Kind::F64 if each().all(|word| !word.f64().is_nan() || word == f64::NAN.into()) => {
                Self::Doubles(each().map(Word::f64).collect())
            }
            _ => Self::Bits(each().map(|word| word.0).collect()),
        }
    }

    /// The words, if they are `count` values of this kind.
    #[cfg(feature = "read")]
    pub fn decode(self, kind: &Kind, count: usize) -> Result<Vec<Word>, String> {
        let words: Vec<Word> = match (self, kind) {
            (Self::Toggles(first), Kind::Bool) => {
                (0..count).map(|n| (first == (n % 2 == 0)).into()).collect()
            }
            (Self::Ints(ints), Kind::Int(_) | Kind::Enum(_)) => ints.0.into_iter().map(Word::from).collect(),
            (Self::Floats(floats), Kind::F32) => floats.0.into_iter().map(Word::from).collect(),
            (Self::Doubles(floats), Kind::F64) => floats.0.into_iter().map(Word::from).collect(),
            (Self::Steps(per @ 1.., moves), Kind::F32) => {
                let mut step = 0_i32;
                let mut moved = |by| {
                    step = step.wrapping_add(by);
                    from_step(step, per)
                };
                moves.0.into_iter().map(&mut moved).collect()
            }
            (Self::Bits(bits), _) => bits.0.into_iter().map(Word).collect(),
            _ => return Err(format!("its values are not in a form that {kind} has")),
        };
        if words.len() != count {
            Err(format!("it has {count} changes and {} values", words.len()))
        } else if words.iter().all(|&word| kind.holds(word)) {
            Ok(words)
        } else {
            Err(format!("it has a value that does not fit {kind}"))
        }
    }
}

fn from_step(step: i32, per: u16) -> Word {
    (step as f32 / f32::from(per)).into()
}

fn steps(words: &[Word], per: u16) -> Option<List<i32>> {
    // Round numbers read better as they are, and compress as well.
    if words.iter().all(|word| (word.f32() * 4.0).fract() == 0.0) {
        return None;
    }
    let mut last = 0;
    let moved = |&word: &Word| {
        let step = (f64::from(word.f32()) * f64::from(per)).round() as i32;
        let exact = word.f32().abs() <= 2.0 && from_step(step, per) == word;
        exact.then(|| step - std::mem::replace(&mut last, step))
    };
    words.iter().map(moved).collect()
}

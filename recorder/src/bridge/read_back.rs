//! Refusing a value that a replay would not get back, because its type cannot read what it writes.

use std::mem::discriminant;

use netinput_formats::Value;
use netinput_formats::state::StateRules;
use serde::{Deserialize, Serialize};

use super::error::ValueError;
use super::snapshot::Snapshot;
use super::tokens::Token;
use super::{from_value, to_value};

/// A value as [`to_value`] gives it, once its own type has read it back unchanged.
///
/// A type that borrows, such as `&str`, is not checked: the replay reads it as another type.
pub(crate) fn replayable_value<'de, T: Serialize + Deserialize<'de>>(sent: &T) -> Result<Value, ValueError> {
    let stored = to_value(sent)?;
    let received: T = match from_value(&stored) {
        Ok(received) => received,
        Err(error) if error.wants_to_borrow() => return Ok(stored),
        Err(error) => return Err(ValueError::new(format_args!("its type cannot read it back: {error}"))),
    };
    let written = |value| Snapshot::of(value, StateRules::CURRENT);
    // Two members of an untagged enum can write the very same tokens.
    let is_same_member = discriminant(sent) == discriminant(&received);
    if is_same_member && sorted_tokens(&written(sent)?) == sorted_tokens(&written(&received)?) {
        return Ok(stored);
    }
    Err(ValueError::new(
        "its type reads it back as another value, as an untagged enum does whose members look alike",
    ))
}

/// A container is filled in the stored order, so one that comes back in another is a hash table,
/// whether or not serde shows that.
fn sorted_tokens(snapshot: &Snapshot) -> Vec<(Token, u128, &[u8])> {
    let mut tokens: Vec<_> = snapshot.tokens().collect();
    tokens.sort_unstable();
    tokens
}

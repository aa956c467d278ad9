//! Why a setting is refused.

use netinput_formats::{PlayerIds, PlayerSet, text};

/// An impossible setting.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} {fault}")]
pub struct BadSetting {
    /// The setting, as its flag is called.
    pub name: &'static str,
    /// What is wrong with it.
    pub fault: String,
}

impl BadSetting {
    pub(super) fn unless_within(
        name: &'static str,
        value: f64,
        least: f64,
        most: f64,
        unit: &str,
    ) -> Result<(), Self> {
        if (least..=most).contains(&value) {
            return Ok(());
        }
        Err(Self { name, fault: format!("is {value}, and must be from {least} to {most} {unit}") })
    }

    /// The refusal of a setting that names a player who is not one of `players`.
    pub fn not_playing(name: &'static str, id: &str, players: PlayerSet, ids: &PlayerIds) -> Self {
        let id = text::printable(id);
        let playing: Vec<String> = players.iter().map(|player| ids.show(player).to_string()).collect();
        let fault = format!("names player {id}, who is not in the trace (it has {})", playing.join(", "));
        Self { name, fault }
    }
}

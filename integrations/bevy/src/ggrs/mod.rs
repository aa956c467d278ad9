//! A game on bevy_ggrs.
//!
//! GGRS numbers a state before its input, so its frame `n + 1` holds the state after tick `n`.

mod entities;
mod record;
#[cfg(feature = "replay")]
mod replay;
#[cfg(feature = "replay")]
mod stand_in;

use bevy::prelude::*;
use bevy_ggrs::ggrs::Config;
use netinput_recorder::InputType;
pub use record::record_event;

use crate::settings::Replaying;

pub(crate) fn plugin<C: Config<Input: InputType>>(app: &mut App) {
    entities::plugin(app);
    if !app.world().contains_resource::<Replaying>() {
        record::plugin::<C>(app);
    }
    #[cfg(feature = "replay")]
    app.insert_resource(crate::replay::TickLoopKind::of::<replay::GgrsLoop<C>>());
}

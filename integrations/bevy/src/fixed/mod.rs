//! A game whose tick is `FixedUpdate`, and which never rolls back.

mod entities;
mod record;
#[cfg(feature = "replay")]
mod replay;

use bevy::prelude::*;
pub use entities::Recorded;
use netinput_recorder::InputType;

use crate::settings::Replaying;

pub(crate) fn plugin<I: Resource + InputType>(app: &mut App) {
    entities::plugin(app);
    if !app.world().contains_resource::<Replaying>() {
        record::plugin::<I>(app);
    }
    #[cfg(feature = "replay")]
    app.insert_resource(crate::replay::TickLoopKind::of::<replay::FixedLoop<I>>());
}

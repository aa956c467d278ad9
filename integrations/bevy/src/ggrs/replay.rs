//! Running bevy_ggrs's own schedules as netinput asks.

use std::collections::{BTreeSet, VecDeque};

use bevy::ecs::component::ComponentId;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use bevy_ggrs::ggrs::{Config, InputStatus};
use bevy_ggrs::{
    AdvanceWorld, ConfirmedFrameCount, GgrsPlugin, LoadWorld, LocalPlayers, PlayerInputs, RollbackFrameCount,
    RollbackFrameRate, RollbackId, SaveWorld,
};
use netinput_formats::PlayerId;
use netinput_formats::input::Frame;
use netinput_formats::trace::Header;
use netinput_recorder::InputType;
use netinput_recorder::bridge::InputLayout;
use netinput_runner::game::{GameError, SaveId};

use super::entities;
use super::stand_in::{self, FrameResources, KEPT_SAVES};
use crate::replay::{Copies, Rollbacks, Stepper, TickLoop, failed, input_of};
use crate::settings::EngineSetup;

/// The seats of a match that does not say, such as a script's.
const DEFAULT_PLAYERS: usize = 2;

pub(super) struct GgrsLoop<C: Config> {
    layout: InputLayout,
    players: usize,
    /// It is in the world only while a tick runs.
    inputs: Option<PlayerInputs<C>>,
    /// What bevy_ggrs has snapshots of, oldest first. A load drops all later ones.
    saves: VecDeque<Save>,
}

struct Save {
    /// None once the id has been used again.
    id: Option<SaveId>,
    frame: i32,
    copies: Copies,
}

impl<C: Config<Input: InputType>> TickLoop for GgrsLoop<C> {
    type Input = C::Input;

    fn new(world: &mut World, header: &Header, setup: EngineSetup) -> Result<Self, GameError> {
        if !world.contains_resource::<RollbackFrameCount>() {
            let plugin = std::any::type_name::<GgrsPlugin<C>>();
            return Err(failed(format!("the replay's plugin must add `{}`", ShortName(plugin))));
        }
        let players = setup.players.unwrap_or(DEFAULT_PLAYERS).min(PlayerId::COUNT);
        let FrameResources { inputs, window } = FrameResources::<C>::new()?;
        world.insert_resource(window);
        world.insert_resource(stand_in::session::<C>(players)?);
        world.insert_resource(RollbackFrameRate(header.tick_rate.rounded() as usize));
        world.insert_resource(LocalPlayers(header.local_player.map(PlayerId::index).into_iter().collect()));
        let layout = InputLayout::of::<C::Input>().map_err(failed)?;
        Ok(Self { layout, players, inputs: Some(inputs), saves: VecDeque::new() })
    }
}

impl<C: Config> GgrsLoop<C> {
    /// Drops the saves of this frame and later ones, as bevy_ggrs does.
    fn drop_saves_from(&mut self, world: &mut World, frame: i32) {
        while let Some(dropped) = self.saves.pop_back_if(|save| save.frame >= frame) {
            dropped.copies.discard(world);
        }
    }

    /// bevy_ggrs frees what only a load from before the confirmed frame would need.
    fn confirm_unsaved(&self, world: &mut World) {
        let frame = world.resource::<RollbackFrameCount>().0;
        world.insert_resource(ConfirmedFrameCount(self.saves.front().map_or(frame, |oldest| oldest.frame)));
    }
}

impl<C: Config<Input: InputType>> Stepper for GgrsLoop<C> {
    fn begin_match(&mut self, world: &mut World) {
        entities::begin_match(world);
    }

    fn own_schedules(&self) -> Vec<InternedScheduleLabel> {
        vec![AdvanceWorld.intern(), SaveWorld.intern(), LoadWorld.intern()]
    }

    fn step(&mut self, world: &mut World, frame: &Frame<'_>) -> Result<(), GameError> {
        let mut inputs = self.inputs.take().ok_or_else(|| failed("the game removed `PlayerInputs`"))?;
        inputs.clear();
        for player in PlayerId::all().take(self.players) {
            let status = match player {
                _ if frame.guessed.contains(player) => InputStatus::Predicted,
                _ if frame.players.contains(player) => InputStatus::Confirmed,
                _ => InputStatus::Disconnected,
            };
            inputs.push((input_of(&self.layout, frame, player)?, status));
        }
        self.confirm_unsaved(world);
        world.resource_mut::<RollbackFrameCount>().0 += 1;
        world.insert_resource(inputs);
        world.run_schedule(AdvanceWorld);
        self.inputs = world.remove_resource();
        Ok(())
    }

    fn rollbacks(&mut self) -> Option<&mut dyn Rollbacks> {
        Some(self)
    }
}

impl<C: Config> Rollbacks for GgrsLoop<C> {
    fn save(&mut self, world: &mut World, id: SaveId) {
        let frame = world.resource::<RollbackFrameCount>().0;
        self.drop_saves_from(world, frame);
        self.saves.iter_mut().for_each(|save| save.id = save.id.filter(|&earlier| earlier != id));
        let is_full = self.saves.len() == KEPT_SAVES;
        self.saves.pop_front_if(|_| is_full).into_iter().for_each(|oldest| oldest.copies.discard(world));
        while let Some(unwanted) = self.saves.pop_front_if(|oldest| oldest.id.is_none()) {
            unwanted.copies.discard(world);
        }
        self.confirm_unsaved(world);
        world.run_schedule(SaveWorld);
        self.saves.push_back(Save { id: Some(id), frame, copies: Copies::take(world) });
    }

    fn load(&mut self, world: &mut World, id: SaveId) -> Result<(), GameError> {
        let Some(index) = self.saves.iter().position(|save| save.id == Some(id)) else {
            return Err(GameError::Unsupported(
                "load that state: it only goes back, and by at most 128 saves",
            ));
        };
        let frame = self.saves[index].frame;
        self.drop_saves_from(world, frame + 1);
        world.resource_mut::<RollbackFrameCount>().0 = frame;
        world.run_schedule(LoadWorld);
        self.saves[index].copies.restore(world);
        Ok(())
    }

    fn rolled_back_types(&self, world: &World) -> BTreeSet<String> {
        entities::rolled_back_types(world)
    }

    fn entity_marker(&self, world: &World) -> Option<ComponentId> {
        world.component_id::<RollbackId>()
    }
}

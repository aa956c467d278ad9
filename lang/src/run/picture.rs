//! Running the views.

use netinput_formats::devices::Control;
use netinput_formats::game::{Shape, Viewer};

use super::fault::Fault;
use super::pen::Pen;
use super::slots::{player_word, put_devices};
use super::world::World;
use crate::model::memory::Keeper;
use crate::wasm;

impl World {
    /// Runs the views and adds what they draw to `shapes`. Neither the match nor any input changes,
    /// and the commands that they send are dropped: [`World::sample`] is what sends those.
    ///
    /// The first drawing of a [`Program`](crate::Program) compiles its views.
    pub fn draw(&mut self, viewer: &Viewer, shapes: &mut Vec<Shape>) -> Result<(), Fault> {
        let program = &*self.program.0;
        let game = &*program.game;
        if game.views.is_empty() {
            return Ok(());
        }
        let (bytes, host) = self.live.sandbox.parts();
        put_devices(bytes, &game.view_controls, &viewer.devices);
        host.commands.clear();
        host.pen = Pen::new(viewer.devices.value(Control::named("screen.height")));
        let player = viewer.player.map_or(0, player_word);
        let ran = self
            .live
            .on_machine(game, player, Keeper::Drawing, |live| live.sandbox.run_view(program, wasm::ALL));
        shapes.append(&mut self.live.sandbox.host_mut().pen.shapes);
        ran.map_err(|stop| stop.fault(program))
    }
}

//! Running the views.

use netinput_formats::game::{Shape, Viewer};

use super::fault::Fault;
use super::sandbox::Sandbox;
use super::slots::{player_word, put_devices};
use super::words::Words;
use super::world::World;
use crate::model::memory;

impl World {
    /// Runs the views and adds what they draw to `shapes`. The match does not change.
    ///
    /// The first drawing of a [`Program`](crate::Program) compiles its views.
    pub fn draw(&mut self, viewer: &Viewer, shapes: &mut Vec<Shape>) -> Result<(), Fault> {
        let program = &*self.program.0;
        let sandbox = &mut self.live.sandbox;
        if program.game.views.is_empty() {
            return Ok(());
        }
        let (bytes, _) = sandbox.parts();
        Sandbox::refuel(bytes);
        put_devices(bytes, &program.game.view_controls, &viewer.devices);
        bytes.set_word(memory::SESSION, viewer.player.map_or(0, player_word));
        let ran = sandbox.run_views(program);
        let (_, host) = sandbox.parts();
        shapes.append(&mut host.shapes);
        host.texts.clear();
        host.text_bytes = 0;
        ran.map_err(|stop| stop.fault(program))
    }
}

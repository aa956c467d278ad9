//! The input on its way in: `Sample`, the views that it depends on, and `Sanitize`.

use netinput_formats::devices::DeviceFrame;
use netinput_formats::input::{Field, Kind, Word};
use netinput_formats::{PlayerId, Value};

use super::fault::{Fault, Ran};
use super::pen::Pen;
use super::sandbox::Sandbox;
use super::slots::{declared, narrow, player_word, put_devices, put_slot};
use super::words::Words;
use super::world::{Live, World};
use crate::model::memory::Keeper;
use crate::model::{Blueprint, input_word, memory};

impl Live {
    /// Runs `Sample` or `Sanitize` on the declared fields of an input.
    #[inline]
    fn edit_input(&mut self, game: &Blueprint, routine: Option<usize>, input: &mut [Word]) -> Ran {
        let Some(routine) = routine else { return Ok(()) };
        let input = &mut input[..declared(game)];
        self.sandbox.parts().0.set_words(memory::SUBJECT, narrow(input));
        self.sandbox.run(routine as u32)?;
        let edited = game
            .interface
            .input
            .fields()
            .iter()
            .zip(self.sandbox.bytes().words(memory::SUBJECT, input.len()));
        input.iter_mut().zip(edited).for_each(|(word, (field, bits))| *word = input_word(&field.kind, bits));
        Ok(())
    }

    #[inline]
    fn sanitize(&mut self, game: &Blueprint, input: &mut [Word]) -> Ran {
        if game.sanitize.is_none() {
            return Ok(());
        }
        Sandbox::refuel(self.sandbox.parts().0);
        let ran = self.edit_input(game, game.sanitize, input);
        self.sandbox.host_mut().heap.release();
        ran
    }

    /// The set-up runs before any frame, and reads what every slot starts with.
    pub fn put_default_inputs(&mut self, game: &Blueprint) -> Ran {
        let bounded = |field: &Field| field.bound(field.default);
        let mut input: Vec<_> = game.interface.input.fields().iter().map(bounded).collect();
        self.sanitize(game, &mut input)?;
        memory::SLOTS.iter().for_each(|slot| put_slot(game, self.sandbox.parts().0, slot, &input, &input));
        Ok(())
    }
}

impl World {
    /// Fills `input` with what a player's devices mean: `Sample` run on the defaults, then the controls
    /// that the match reads. Each command is given to `send`, as its name and a flat map of its fields.
    ///
    /// The views that `Sample` depends on, or that send commands, run first. They keep local state,
    /// so call this once a tick for each player.
    pub fn sample(
        &mut self,
        player: PlayerId,
        devices: &DeviceFrame,
        input: &mut [Word],
        mut send: impl FnMut(&str, Value),
    ) -> Result<(), Fault> {
        let program = &*self.program.0;
        let game = &*program.game;
        for (word, field) in input.iter_mut().zip(game.interface.input.fields()) {
            *word = match field.control {
                Some(control) if field.kind == Kind::Bool => (devices.value(control) != 0.0).into(),
                Some(control) => devices.value(control).into(),
                None => field.default,
            };
        }
        let (bytes, host) = self.live.sandbox.parts();
        host.commands.clear();
        put_devices(bytes, &game.sample_controls, devices);
        let ran = self.live.on_machine(game, player_word(player), Keeper::Sampling, |live| {
            if !game.input_views.is_empty() {
                live.sandbox.host_mut().pen = Pen::lifted();
            }
            game.input_views.iter().try_for_each(|&view| live.sandbox.run_view(program, view as u32))?;
            live.edit_input(game, game.sample, input)
        });
        ran.map_err(|stop| stop.fault(program))?;
        for sent in &self.live.sandbox.host().commands {
            let command =
                &game.interface.commands[game.commands.partition_point(|&other| other < sent.record)];
            // Only a command that can be aimed has fields for its target.
            let bits = sent.words.iter().copied().chain([sent.target.index, sent.target.generation]);
            let words: Vec<_> = command
                .fields
                .fields()
                .iter()
                .zip(bits)
                .map(|(field, bits)| input_word(&field.kind, bits))
                .collect();
            send(&command.name, command.fields.to_value(&words));
        }
        Ok(())
    }

    /// Runs `Sanitize` on an input that has been repaired and bounded.
    #[inline]
    pub fn sanitize(&mut self, input: &mut [Word]) -> Result<(), Fault> {
        self.drive(|live, game| live.sanitize(game, input))
    }
}

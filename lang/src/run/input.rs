//! The input on its way in: `Sample` and its settings, `Sanitize`, and the slots that the match reads.

use netinput_formats::devices::DeviceFrame;
use netinput_formats::input::{Field, Kind, Word};
use netinput_formats::{Value, text};

use super::fault::{Fault, Ran};
use super::sandbox::Sandbox;
use super::slots::{declared, narrow, put_devices, put_slot};
use super::words::Words;
use super::world::{Live, World};
use crate::model::{Blueprint, Detail, input_word, memory};
use crate::syntax::ast::Keyword;

impl Live {
    /// Runs `Sample` or `Sanitize` on the declared fields of an input.
    #[inline]
    fn edit_input(&mut self, game: &Blueprint, routine: Option<usize>, input: &mut [Word]) -> Ran {
        let Some(routine) = routine else { return Ok(()) };
        let input = &mut input[..declared(game)];
        let bytes = self.sandbox.parts().0;
        Sandbox::refuel(bytes);
        bytes.set_words(memory::SUBJECT, narrow(input));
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

    /// The set-up runs before any frame, and reads what every slot starts with.
    pub fn put_default_inputs(&mut self, game: &Blueprint) -> Ran {
        let bounded = |field: &Field| field.bound(field.default);
        let mut input: Vec<_> = game.interface.input.fields().iter().map(bounded).collect();
        self.edit_input(game, game.sanitize, &mut input)?;
        memory::SLOTS.iter().for_each(|slot| put_slot(game, self.sandbox.parts().0, slot, &input, &input));
        Ok(())
    }
}

impl World {
    /// Fills `input` with what these devices mean: `Sample` run on the defaults, then the controls
    /// that the match reads. Each command is given to `send`, as its name and a flat map of its fields.
    pub fn sample(
        &mut self,
        devices: &DeviceFrame,
        input: &mut [Word],
        mut send: impl FnMut(&str, Value),
    ) -> Result<(), Fault> {
        self.drive(|live, game| {
            for (word, field) in input.iter_mut().zip(game.interface.input.fields()) {
                *word = match field.control {
                    Some(control) if field.kind == Kind::Bool => (devices.value(control) != 0.0).into(),
                    Some(control) => devices.value(control).into(),
                    None => field.default,
                };
            }
            let (bytes, host) = live.sandbox.parts();
            host.commands.clear();
            put_devices(bytes, &game.sample_controls, devices);
            live.edit_input(game, game.sample, input)?;
            for (record, words) in &live.sandbox.host().commands {
                let command = &game.interface.commands[game.commands.partition_point(|other| other < record)];
                let words: Vec<_> = command
                    .fields
                    .fields()
                    .iter()
                    .zip(words)
                    .map(|(field, &bits)| input_word(&field.kind, bits))
                    .collect();
                send(&command.name, command.fields.to_value(&words));
            }
            Ok(())
        })
    }

    /// Runs `Sanitize` on an input that has been repaired and bounded.
    #[inline]
    pub fn sanitize(&mut self, input: &mut [Word]) -> Result<(), Fault> {
        self.drive(|live, game| live.edit_input(game, game.sanitize, input))
    }

    /// The local singletons, by name.
    pub fn settings(&self) -> Value {
        Value::Map(self.live.singleton_values(
            &self.program.0.game,
            Keyword::LocalSingleton,
            Detail::Generation,
        ))
    }

    /// Sets one leaf of [`World::settings`], such as `Settings.deadZone`.
    pub fn set_setting(&mut self, path: &str, value: &Value) -> Result<(), Fault> {
        let game = &self.program.0.game;
        let leaf = game.singletons(Keyword::LocalSingleton).find_map(|(ty, record)| {
            let mut names = path.strip_prefix(&*record.name)?.strip_prefix('.')?.split('.');
            let descend = |(ty, address), name| {
                game.types.part(ty, name).map(|part| (part.ty, address + 4 * part.offset as u32))
            };
            names.try_fold((ty, record.home), descend).filter(|&(ty, _)| game.types.parts(ty).is_none())
        });
        let Some((ty, address)) = leaf else {
            let known = self.settings().flatten();
            let near = text::suggestion(path, known.entries().iter().map(|entry| &*entry.0));
            return Err(Fault::new(format!("there is no setting `{}`{near}", text::printable(path))));
        };
        let mut words = vec![0; game.types.size(ty)];
        game.types.write(ty, value, &mut words, path).map_err(Fault::new)?;
        self.live.sandbox.parts().0.set_words(address, words);
        Ok(())
    }
}

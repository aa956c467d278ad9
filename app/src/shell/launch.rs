//! What the window starts with.

use std::path::{Path, PathBuf};

use netinput_formats::output::Existing;
use netinput_formats::{Tick, TickRate};
use netinput_runner::choice::GameFlags;
use netinput_runner::game::{SharedGame, bundled};

use crate::model::{Model, Recordings, SecondBuild, Tab};

/// What the command line asked for.
pub struct Launch {
    /// The user's data folder.
    pub data: PathBuf,
    /// A trace, a report or a game to open.
    pub file: Option<PathBuf>,
    /// Another peer's trace, to compare `file` with.
    pub other: Option<PathBuf>,
    /// Where the cursor starts.
    pub tick: Option<Tick>,
    /// The tab to show, in place of the one that suits `file`.
    pub tab: Option<Tab>,
    /// The game to play, and to replay `file` in.
    pub flags: GameFlags,
    /// The command of a second build, to run in step with `file`'s game.
    pub against: Option<String>,
    /// Where a trace's game is looked for. Empty for the working directory.
    pub project: PathBuf,
    /// That game, compiled, and a file to record it to at once.
    pub record: Option<(SharedGame, PathBuf, Existing)>,
    /// How many bots join the live match.
    pub bots: u8,
    /// The live match's tick rate, if it is not to be the game's own.
    pub tick_rate: Option<TickRate>,
    /// A theme in place of the remembered one.
    pub theme: Option<egui::ThemePreference>,
    /// Whether to read the machine's gamepads.
    pub gamepads: bool,
}

impl Launch {
    /// The bundled game, with nobody else in it.
    pub fn new(data: &Path) -> Self {
        let (file, tick, flags, project, record, theme) = Default::default();
        let (bots, tick_rate, tab) = Default::default();
        Self {
            data: data.into(),
            file,
            other: None,
            tick,
            tab,
            flags,
            against: None,
            project,
            record,
            bots,
            tick_rate,
            theme,
            gamepads: false,
        }
    }

    pub(crate) fn game_path(&self) -> PathBuf {
        self.flags
            .game
            .as_deref()
            .map(|named| netinput_runner::game::prefer_file(".".as_ref(), named))
            .unwrap_or_else(|| bundled::GAMES.first().map_or("arena", |game| game.0).into())
    }

    pub(super) fn start(self, ctx: &egui::Context, recent: Vec<PathBuf>) -> anyhow::Result<Model> {
        let mut model = Model::new(ctx, Recordings::in_folder(self.data.join("recordings")));
        model.recent = recent;
        model.restart_live(self.tick_rate);
        (0..self.bots).for_each(|_| model.live.add_bot());
        if self.gamepads
            && let Err(error) = model.devices.start_pads(ctx)
        {
            model.messages.warn_of(error);
        }
        let game_path = self.game_path();
        model.games.flags = self.flags.clone();
        model.games.folder = self.project;
        model.second_build = self.against.map(|command| SecondBuild { command, game: None });
        if let Some((game, path, existing)) = self.record {
            model.follow_game(game_path);
            model.start_game(game);
            model.live.record_to(path, existing, &mut model.devices)?;
        } else if let (Some(command), None) = (&self.flags.exec, &self.file) {
            model.load_process_game(command);
        } else {
            model.load_game(game_path);
        }
        if let Some(file) = self.file {
            model.tab = Tab::Timeline;
            model.open_in(file, self.other, true, self.tick);
        }
        model.tab = self.tab.unwrap_or(model.tab);
        if model.tab == Tab::Live {
            model.devices.give_keys_to_game();
        }
        // A question would take the keys from a recording that has already begun.
        if model.live.recording().is_none() {
            model.offer_to_restore();
        }
        Ok(model)
    }
}

//! What `netinput record` says while it records.

use std::fmt::Display;
use std::io::Write;

use indicatif::{ProgressBar, ProgressStyle};
use netinput_capture::desktop::{self, Target};
use netinput_formats::text;
use netinput_formats::trace::pictures::path_beside;
use netinput_runner::playtest::{Plan, Playtest, Progress};
use netinput_runner::shell::Shell;

/// Notices on stderr, and on a terminal a line that shows that recording is on.
pub(super) struct Console {
    plan: Plan,
    status: ProgressBar,
}

impl Console {
    pub fn new(plan: Plan, progress: &Progress) -> Self {
        let style = ProgressStyle::with_template("{wide_msg:.red.bold}");
        let status = ProgressBar::no_length().with_style(style.expect("the template is well formed"));
        let console = Self { plan, status };
        console.say(format_args!("Recording to {}. Ctrl+C stops.", console.plan.path.display()));
        console.explain(progress);
        console
    }

    pub fn show(&mut self, playtest: &mut Playtest) {
        playtest.take_notices().iter().for_each(|notice| self.say(notice));
        let progress = playtest.progress();
        let status = format!("● {} | {}", progress.summary(), progress.status(self.plan.target.is_some()));
        if self.status.message() != status {
            self.status.set_message(status);
        }
    }

    pub fn finish(self, progress: &Progress, whole: bool) {
        self.status.finish_and_clear();
        if let (Some(Target::Title(title)), false) = (&self.plan.target, progress.ever_focused) {
            let title = text::printable(title);
            self.say(format_args!("warning: no window with \"{title}\" in its title ever had the focus"));
        }
        if let Some(warning) = progress.unkept_warning() {
            self.say(format_args!("warning: {warning} To keep them, give --game FILE or --all-controls."));
        }
        let path = self.plan.path.display();
        if whole {
            let _ = writeln!(std::io::stdout(), "Wrote {path}: {}.", progress.summary());
            let word = Shell::of_user().argument(&path.to_string());
            self.say(format_args!("Look at it with: netinput {word}"));
            self.say(format_args!("Pack it to send with: netinput-replay report {word} -o report.zip"));
            if progress.pictures > 0 {
                self.say("The report has the pictures only if you add --pictures.");
            }
        }
    }

    fn explain(&self, progress: &Progress) {
        let Plan { target, hotkeys, all_controls, pictures, path, .. } = &self.plan;
        match target {
            None if progress.pads == 0 => self.say(
                "warning: there is no gamepad yet, and the keyboard and mouse are only recorded with \
                 --window TITLE",
            ),
            None => self.say("Gamepads only. For the keyboard and mouse too, give --window TITLE."),
            Some(Target::Anywhere) => self.say("warning: keys are stored from every window, passwords too"),
            Some(target) => self.look_for(target),
        }
        if target.is_some() {
            let pause = hotkeys.pause;
            let marker = hotkeys.marker;
            self.say(format_args!("In the game, `{pause}` pauses and `{marker}` drops a marker."));
            for key in self.plan.taken_keys() {
                self.say(format_args!("As a hotkey, `{key}` is never stored."));
            }
        }
        if *pictures {
            let file = path_beside(path);
            self.say(format_args!(
                "Pictures of the window, with any text that it shows, go to {}.",
                file.display()
            ));
        }
        if *all_controls {
            self.say("warning: every control is stored, so whatever is typed can be read from the trace");
        }
    }

    fn look_for(&self, target: &Target) {
        let windows = desktop::open_windows().unwrap_or_default();
        let matching: Vec<_> = windows.iter().filter(|window| target.includes(window)).collect();
        match matching.len() {
            0 => self.say("warning: no window has that title yet. --list-windows prints those that are open"),
            1 => {}
            _ => {
                self.say("warning: several windows have that in their title, and each is recorded:");
                for window in matching {
                    self.say(format_args!("  {}", text::printable(&window.title)));
                }
            }
        }
    }

    /// A terminal that has gone must not stop the file from being finished.
    fn say(&self, line: impl Display) {
        let _ = self.status.suspend(|| writeln!(std::io::stderr(), "{line}"));
    }
}

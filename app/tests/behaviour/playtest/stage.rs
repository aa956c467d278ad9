//! A desktop with a game's window and another program's, and a recorder to point at it.

use std::path::Path;
use std::process::Command;

use netinput_analysis::desync;
use netinput_formats::devices::{Control, ControlKind, Device, DeviceEvent};
use netinput_formats::trace::{Capture, Trace};
use netinput_formats::{Micros, PlayerId, TickRate};
use netinput_runner::game::compile_declared;
use netinput_runner::live::{Driver, Options, Session};
use netinput_runner::playtest::general_controls;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{self, AtomEnum, ConnectionExt as _, InputFocus, PropMode, WindowClass};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use crate::rig::{Desktop, Window, wait_for};

pub const TRACE: &str = "trace.ron.zst";
pub const GAME: &str = "wasd.purr";
const SOURCE: &str = "
input Keys {
    bool w; bool a; bool s; bool d; bool done;
    Sample() {
        var keys = Devices.keyboard;
        w = keys.w.pressed; a = keys.a.pressed; s = keys.s.pressed; d = keys.d.pressed;
        done = keys.end.pressed;
    }
}";

pub struct Stage {
    pub server: RustConnection,
    /// It is 400 by 300, at (100, 50), and starts with the focus.
    pub game: xproto::Window,
    pub other: xproto::Window,
    pub desktop: Desktop,
}

impl Stage {
    pub fn new() -> Self {
        let desktop = Desktop::start();
        std::fs::write(desktop.path(GAME), SOURCE).unwrap();
        let (server, _) = RustConnection::connect(Some(desktop.display())).unwrap();
        let mut stage = Self { server, game: 0, other: 0, desktop };
        stage.game = stage.open("Space Duel 1.0", 100);
        stage.other = stage.open("Bank", 700);
        stage.focus(stage.game);
        stage
    }

    pub fn open(&self, title: &str, left: i16) -> xproto::Window {
        let window = self.server.generate_id().unwrap();
        let root = self.server.setup().roots[0].root;
        let class = WindowClass::INPUT_OUTPUT;
        let plain = Default::default();
        self.server.create_window(0, window, root, left, 50, 400, 300, 0, class, 0, &plain).unwrap();
        self.server.map_window(window).unwrap();
        self.rename(window, title);
        window
    }

    pub fn rename(&self, window: xproto::Window, title: &str) {
        let name = AtomEnum::WM_NAME;
        let text = AtomEnum::STRING;
        self.server.change_property8(PropMode::REPLACE, window, name, text, title.as_bytes()).unwrap();
        self.server.sync().unwrap();
    }

    pub fn focus(&self, window: xproto::Window) {
        self.server.set_input_focus(InputFocus::PARENT, window, x11rb::CURRENT_TIME).unwrap();
        self.server.sync().unwrap();
    }

    /// Fills a window's first columns with a colour.
    pub fn paint(&self, window: xproto::Window, color: u32, width: u16) {
        let pen = self.server.generate_id().unwrap();
        self.server.create_gc(pen, window, &xproto::CreateGCAux::new().foreground(color)).unwrap();
        let columns = xproto::Rectangle { x: 0, y: 0, width, height: 300 };
        self.server.poly_fill_rectangle(window, pen, &[columns]).unwrap().check().unwrap();
    }

    pub fn write(&self, text: &str) {
        self.desktop.tool("xdotool", &["type", "--delay", "1", text]);
    }

    /// `netinput record`, with words that have no spaces in them.
    pub fn recorder(&self, words: &str) -> Command {
        let mut command = self.desktop.command(env!("CARGO_BIN_EXE_netinput"));
        command.arg("record").args(words.split_whitespace()).stdout(std::process::Stdio::null());
        command
    }

    /// Starts recording a game that reads W, A, S, D and End.
    pub fn record(&self, words: &str) -> Window<'_> {
        self.start(&mut self.recorder(&format!("-o {TRACE} --game {GAME} {words}")))
    }

    pub fn start(&self, command: &mut Command) -> Window<'_> {
        let mut recorder = self.desktop.spawn(command);
        wait_for("the trace", || {
            recorder.assert_running();
            self.desktop.path(TRACE).exists().then_some(())
        });
        recorder
    }

    /// Waits until what is on the disk so far has something in it.
    #[track_caller]
    pub fn wait_for_trace(&self, what: &str, has: impl Fn(&Trace) -> bool) {
        wait_for(what, || Trace::open(&self.desktop.path(TRACE)).ok().filter(&has));
    }

    /// Taps End in the window with the focus, and stops once that has arrived: all before it has too.
    pub fn finish(&self, mut recorder: Window<'_>) -> Trace {
        self.desktop.xdotool("key End");
        self.wait_for_trace("the last key", |trace| edges(trace).ends_with("-end"));
        assert!(recorder.end_with("INT").success(), "{}", recorder.errors());
        let trace = verified(&self.desktop.path(TRACE));
        assert!(trace.complete);
        trace
    }
}

/// A playtest with these events, each with its time in milliseconds, that ends just after the last.
pub fn made_trace(events: &[(u64, &str, f32)]) -> Trace {
    let capture = Capture { all_controls: true, ..Capture::default() };
    let options = Options { capture, ..Options::hosted(TickRate::default()) };
    let mut session = Session::new(&*general_controls().unwrap(), options).unwrap();
    session.record_in_memory();
    session.add_player(PlayerId::FIRST, Driver::Devices);
    for &(ms, name, value) in events {
        let event = DeviceEvent { time: Micros(ms * 1000), control: Control::named(name), value };
        session.push_event(PlayerId::FIRST, event);
    }
    session.advance_to(Micros(events.last().unwrap().0 * 1000 + 100_000)).unwrap();
    session.stop_recording().unwrap().unwrap()
}

#[track_caller]
pub fn verified(path: &Path) -> Trace {
    let trace = Trace::open(path).unwrap();
    let verdict = desync::verify(&trace, &*compile_declared(trace.header.game.clone()).unwrap()).unwrap();
    assert!(verdict.is_ok(), "{verdict:?}");
    trace
}

/// Player 0's keys, as `+w -w +end -end`.
pub fn edges(trace: &Trace) -> String {
    let events = trace.body.events[0].iter().map(|latched| latched.event);
    let keys = events.filter(|event| event.control.device() == Device::Keyboard);
    let edge = |value| if value == 0.0 { '-' } else { '+' };
    let words =
        keys.map(|event| format!("{}{}", edge(event.value), &event.control.name()["keyboard.".len()..]));
    words.collect::<Vec<_>>().join(" ")
}

/// What [`edges`] gives for these keys, tapped one after another.
pub fn taps<'a>(keys: impl IntoIterator<Item = &'a str>) -> String {
    keys.into_iter().map(|key| format!("+{key} -{key}")).collect::<Vec<_>>().join(" ")
}

/// A player's events, without the sizes and flags that nobody works.
pub fn events(trace: &Trace, player: usize) -> Vec<(&'static str, f32)> {
    let events = trace.body.events[player].iter().map(|latched| latched.event);
    let worked =
        events.filter(|e| e.control.device() != Device::Screen && e.control.kind() != ControlKind::Flag);
    worked.map(|event| (event.control.name(), event.value)).collect()
}

/// The processes that one has started, from any of its threads.
pub fn children(pid: u32) -> Vec<u32> {
    let parent_of = |process: u32| stat(process)?.split(' ').nth(1)?.parse::<u32>().ok();
    let processes = std::fs::read_dir("/proc")
        .unwrap()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    processes.filter(|&process| parent_of(process) == Some(pid) && is_alive(process)).collect()
}

pub fn is_alive(pid: u32) -> bool {
    stat(pid).is_some_and(|stat| !stat.starts_with('Z'))
}

/// The fields after the name: the state, the parent, and more.
fn stat(pid: u32) -> Option<String> {
    Some(std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?.rsplit_once(") ")?.1.into())
}

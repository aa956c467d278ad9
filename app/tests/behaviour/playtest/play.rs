//! `netinput play`: the same events reach the chosen window, and none reaches another.

use std::fs::File;
use std::io::Write as _;
use std::process::{Command, Stdio};

use netinput_formats::output::Existing;
use x11rb::connection::Connection as _;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{self, ConnectionExt as _, GrabMode22, GrabOwner, GrabType, XIEventMask};
use x11rb::protocol::xproto::{
    self, ChangeWindowAttributesAux, ConnectionExt as _, EventMask, GrabMode, ModMask,
};
use x11rb::wrapper::ConnectionExt as _;

use super::stage::{Stage, TRACE, made_trace};
use crate::rig::{Window, wait_for};

const W: &str = "keyboard.w";
const LEFT: &str = "mouse.left";
/// The pointer, 50 pixels from the left and 40 from the top of a window of 400 by 300.
const POINTER: [(u64, &str, f32); 4] = [
    (0, "screen.width", 400.0),
    (0, "screen.height", 300.0),
    (0, "mouse.position.x", 50.0),
    (0, "mouse.position.y", 260.0),
];
/// W, Shift and the left button, held for a minute.
const LONG_HOLD: [(u64, &str, f32); 4] =
    [(10, "keyboard.leftShift", 1.0), (20, LEFT, 1.0), (30, W, 1.0), (60_000, "keyboard.a", 1.0)];

/// Something to do during a playback, given the player's process id.
type Interrupt<'a> = &'a dyn Fn(&Stage, u32);

/// The stage's two windows, and the presses and releases that each has got, by key code or button.
struct Audience {
    stage: Stage,
    game: Vec<String>,
    other: Vec<String>,
}

impl Audience {
    fn of(events: &[(u64, &str, f32)]) -> Self {
        let stage = Stage::new();
        made_trace(&[&POINTER, events].concat()).save(&stage.desktop.path(TRACE), Existing::Refuse).unwrap();
        let audience = Self { stage, game: Vec::new(), other: Vec::new() };
        audience.listen_to(audience.stage.game);
        audience.listen_to(audience.stage.other);
        audience
    }

    fn listen_to(&self, window: xproto::Window) {
        let keys = EventMask::KEY_PRESS | EventMask::KEY_RELEASE;
        let mask = keys | EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE;
        let attributes = ChangeWindowAttributesAux::new().event_mask(mask);
        self.stage.server.change_window_attributes(window, &attributes).unwrap().check().unwrap();
    }

    fn listen(&mut self) {
        self.stage.server.sync().unwrap();
        while let Some(event) = self.stage.server.poll_for_event().unwrap() {
            let (window, word) = match event {
                Event::KeyPress(key) => (key.event, format!("+{}", key.detail)),
                Event::KeyRelease(key) => (key.event, format!("-{}", key.detail)),
                Event::ButtonPress(b) => (b.event, format!("+b{}@{},{}", b.detail, b.event_x, b.event_y)),
                Event::ButtonRelease(button) => (button.event, format!("-b{}", button.detail)),
                _ => continue,
            };
            if window == self.stage.game { &mut self.game } else { &mut self.other }.push(word);
        }
    }

    /// Plays to the end or until `interrupt`, which is called once W repeats. Gives the exit code and all that was said.
    fn play(&mut self, words: &str, interrupt: Option<Interrupt<'_>>) -> (i32, String) {
        let mut command = player(&self.stage, &format!("--window Duel --yes {words}"));
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        if let Some(interrupt) = interrupt {
            wait_for("W to repeat", || {
                self.listen();
                (self.game.iter().filter(|word| *word == "+25").count() >= 3).then_some(())
            });
            interrupt(&self.stage, child.id());
        }
        let output = child.wait_with_output().unwrap();
        self.listen();
        self.game.dedup();
        let server = &self.stage.server;
        assert_eq!(server.query_keymap().unwrap().reply().unwrap().keys, [0; 32], "a key is still down");
        let buttons = server.query_pointer(self.stage.other).unwrap().reply().unwrap().mask;
        assert_eq!(u16::from(buttons), 0, "a button or a modifier is still down");
        (output.status.code().unwrap(), String::from_utf8([output.stderr, output.stdout].concat()).unwrap())
    }
}

fn player(stage: &Stage, words: &str) -> Command {
    let mut command = stage.desktop.command(env!("CARGO_BIN_EXE_netinput"));
    command.args(["play", TRACE]).args(words.split_whitespace()).stdin(Stdio::null());
    command
}

fn taps(keys: &[&'static str]) -> Vec<(u64, &'static str, f32)> {
    let tap = |(place, &key): (u64, _)| [(20 * place + 10, key, 1.0), (20 * place + 20, key, 0.0)];
    (0..).zip(keys).flat_map(tap).collect()
}

/// Starts xev, a real program that prints its events, and gives it the focus.
fn xev<'s>(stage: &'s Stage, log: &str, place: &str) -> (Window<'s>, String) {
    let mut command = stage.desktop.command("xev");
    command.args(["-name", "Tester", "-geometry", &format!("320x240{place}"), "-event", "keyboard"]);
    command.args(["-event", "button"]).stdout(File::create(stage.desktop.path(log)).unwrap());
    let program = stage.desktop.spawn(&mut command);
    let id = stage.desktop.xdotool("search --sync --onlyvisible --name Tester");
    stage.desktop.xdotool(&format!("windowactivate --sync {id}"));
    (program, id)
}

/// Each key and button event that xev printed: its kind, its code, its modifiers, and where a button was.
fn printed(stage: &Stage, log: &str) -> Vec<String> {
    let describe = |event: &str| {
        let kind = event
            .split_whitespace()
            .next()
            .filter(|kind| kind.ends_with("Press") || kind.ends_with("Release"))?;
        let what: Vec<_> = event.split_once("state ")?.1.split([' ', ',']).take(4).collect();
        let place = event.split_once('(')?.1.split_once(')')?.0;
        Some(format!("{kind} {} {}", what.join(" "), if kind.starts_with("Button") { place } else { "" }))
    };
    std::fs::read_to_string(stage.desktop.path(log)).unwrap().split("\n\n").filter_map(describe).collect()
}

#[test]
fn a_fresh_copy_of_a_real_program_sees_the_same_events_in_the_same_order() {
    let stage = Stage::new();
    let _manager = stage.desktop.start_window_manager();
    let (first, id) = xev(&stage, "first.txt", "+40+400");
    let recorder = stage.start(&mut stage.recorder(&format!("-o {TRACE} --window Tester")));
    stage.desktop.xdotool(&format!(
        "key w Escape p mousemove --window {id} 200 30 sleep 0.1 click 1 sleep 0.1 keydown shift key Left keyup shift \
         mousemove --window {id} 310 230 sleep 0.1 click 3 sleep 0.1 click 4 sleep 0.1 keydown a keydown d keyup a keyup d \
         mousemove_relative -- -100 -20 sleep 0.1 mousedown 1 sleep 0.1 mousemove_relative 9 9 sleep 0.1 mouseup 1 sleep 0.1"
    ));
    stage.finish(recorder);
    let original = printed(&stage, "first.txt");
    assert_eq!(original.len(), 24, "{original:#?}");
    drop(first);

    let (_second, _) = xev(&stage, "second.txt", "+700+420");
    stage.desktop.xdotool(&format!("windowactivate --sync {}", stage.other));
    let played = player(&stage, "--window Tester --yes").output().unwrap();
    assert!(played.status.success(), "{played:?}");
    let again =
        wait_for("the last event", || Some(printed(&stage, "second.txt")).filter(|all| all.len() >= 24));
    assert_eq!(again, original);
}

#[test]
fn when_the_focus_moves_it_stops_and_not_even_a_release_reaches_the_other_window() {
    let mut audience = Audience::of(&LONG_HOLD);
    let move_focus = |stage: &Stage, player: u32| {
        // A player that is slow to notice must not let the held key repeat into the other window.
        stage.server.grab_server().unwrap();
        stage.focus(stage.other);
        stage.desktop.tool("kill", &["-STOP", &player.to_string()]);
        std::thread::sleep(std::time::Duration::from_millis(300));
        stage.desktop.tool("kill", &["-CONT", &player.to_string()]);
        stage.server.ungrab_server().unwrap().check().unwrap();
    };
    let (code, said) = audience.play("", Some(&move_focus));
    assert!(code == 1 && said.contains("lost the focus"), "{said}");
    assert_eq!(audience.game, ["+50", "+b1@50,40", "+25", "-b1"]);
    assert_eq!(audience.other, [""; 0]);
}

#[test]
fn no_key_of_a_fast_stream_follows_the_focus_to_another_window() {
    let mut audience = Audience::of(&Vec::from_iter((0..20_000).map(|ms| (ms, W, (1 - ms % 2) as f32))));
    for _ in 0..5 {
        audience.game.clear();
        assert_eq!(audience.play("", Some(&|stage, _| stage.focus(stage.other))).0, 1);
    }
    assert_eq!(audience.other, [""; 0]);
}

#[test]
fn a_prompt_that_grabs_the_keyboard_stops_it_and_gets_nothing() {
    let mut audience = Audience::of(&LONG_HOLD);
    let prompt = |stage: &Stage, _| {
        let free = GrabMode::ASYNC;
        stage
            .server
            .grab_keyboard(false, stage.other, x11rb::CURRENT_TIME, free, free)
            .unwrap()
            .reply()
            .unwrap();
        wait_for("the button's release", || {
            let held = stage.server.query_pointer(stage.other).unwrap().reply().unwrap().mask;
            (!held.contains(xproto::KeyButMask::BUTTON1)).then_some(())
        });
        stage.focus(stage.other);
        stage.server.ungrab_keyboard(x11rb::CURRENT_TIME).unwrap().check().unwrap();
    };
    assert_eq!(audience.play("", Some(&prompt)).0, 1);
    assert_eq!(audience.other, [""; 0]);
}

#[test]
fn a_key_of_the_users_or_a_signal_stops_it_and_releases_everything() {
    let mut audience = Audience::of(&LONG_HOLD);
    let (code, said) = audience.play("", Some(&|stage, _| drop(stage.desktop.xdotool("key 53"))));
    assert!(code == 1 && said.contains("you pressed a key"), "{said}");
    assert!(["-25", "-50", "-b1"].iter().all(|release| audience.game.iter().any(|word| word == release)));

    audience.game.clear();
    let end = |stage: &Stage, player: u32| drop(stage.desktop.tool("kill", &[&player.to_string()]));
    assert_eq!(audience.play("", Some(&end)).0, 1);
    assert_eq!(audience.game, ["+50", "+b1@50,40", "+25", "-b1", "-25", "-50"]);
}

#[test]
fn a_click_is_not_sent_where_another_window_lies_on_top() {
    let hold = [(10, W, 1.0), (4000, W, 0.0), (4010, LEFT, 1.0), (4020, LEFT, 0.0)];
    let mut audience = Audience::of(&hold);
    let cover = |stage: &Stage, _| {
        let on_top = xproto::ConfigureWindowAux::new().x(120).stack_mode(xproto::StackMode::ABOVE);
        stage.server.configure_window(stage.other, &on_top).unwrap().check().unwrap();
    };
    let (code, said) = audience.play("", Some(&cover));
    assert!(code == 1 && said.contains("another window would have got the mouse"), "{said}");
    assert_eq!(audience.game, ["+25", "-25"]);
    assert_eq!(audience.other, [""; 0]);
}

#[test]
fn no_system_shortcut_is_sent_nor_one_of_this_desktops() {
    let alt = "keyboard.leftAlt";
    let mut events = vec![(5, alt, 1.0), (65, alt, 0.0)];
    events.extend(taps(&[
        "keyboard.tab",
        "keyboard.f4",
        LEFT,
        "keyboard.f12",
        "keyboard.capsLock",
        "keyboard.tab",
    ]));
    events.sort_by_key(|event| event.0);
    let mut audience = Audience::of(&events);
    let server = &audience.stage.server;
    let free = GrabMode::ASYNC;
    let f12 = server.grab_key(false, server.setup().roots[0].root, ModMask::from(0u16), 96, free, free);
    f12.unwrap().check().unwrap();
    let (code, said) = audience.play("", None);
    assert_eq!(code, 0, "{said}");
    assert_eq!(audience.game, ["+64", "-64", "+23", "-23"]);
    assert_eq!(audience.other, [""; 0]);
    assert!(
        said.contains("system shortcuts: tab, capsLock, f4, left.") && said.contains("this desktop: f12."),
        "{said}"
    );
}

#[test]
fn a_selection_starts_with_what_was_held_and_ends_by_releasing_it() {
    let a = "keyboard.a";
    let events =
        [(10, a, 1.0), (20, a, 0.0), (900, W, 1.0), (1100, LEFT, 1.0), (1150, LEFT, 0.0), (1900, a, 1.0)];
    let mut audience = Audience::of(&events);
    // The window is now twice as large, and the click keeps its place in it.
    let larger = xproto::ConfigureWindowAux::new().width(800).height(600);
    audience.stage.server.configure_window(audience.stage.game, &larger).unwrap().check().unwrap();
    assert_eq!(audience.play("--from 60 --to 74", None).0, 0);
    assert_eq!(audience.game, ["+25", "+b1@100,80", "-b1", "-25"]);
}

#[test]
fn it_says_what_it_will_press_and_where_and_waits_for_a_yes() {
    let mut audience = Audience::of(&taps(&[W, W, LEFT]));
    for (answer, code, heard) in [("", 2, 0), ("n\n", 1, 0), ("\n", 1, 0), ("y\r\n", 0, 6)] {
        let mut command = player(&audience.stage, "--window Duel");
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(answer.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        for part in ["\"Space Duel 1.0\"", "Keys: w ×2.", "Mouse: left ×1.", "may drift"] {
            assert!(said.contains(part), "{said}");
        }
        audience.listen();
        assert_eq!((output.status.code(), audience.game.len()), (Some(code), heard), "{said}");
    }
    for (words, error) in [
        ("--window a", "several windows"),
        ("--window Chess", "no window"),
        ("--window Duel --to 9999", "no tick"),
    ] {
        let output = player(&audience.stage, &format!("--yes {words}")).output().unwrap();
        assert!(
            output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(error),
            "{output:?}"
        );
    }
}

#[test]
fn opening_a_trace_plays_nothing() {
    let mut audience = Audience::of(&taps(&[W, LEFT]));
    let stage = &audience.stage;
    let window = stage.desktop.launch(&[TRACE]);
    window.wait_for_title(TRACE);
    stage.desktop.xdotool("key space sleep 1");
    stage.focus(stage.game);
    stage.desktop.xdotool("sleep 1");
    drop(window);
    audience.listen();
    assert_eq!((audience.game.len(), audience.other.len()), (0, 0));
}

#[test]
fn a_shortcut_that_was_claimed_through_xinput_is_not_sent_either() {
    let mut audience = Audience::of(&taps(&["keyboard.f12", W]));
    let server = &audience.stage.server;
    let root = server.setup().roots[0].root;
    let keyboards = xinput::Device::ALL_MASTER;
    let presses = [XIEventMask::KEY_PRESS.into()];
    server.xinput_xi_query_version(2, 2).unwrap().reply().unwrap();
    let claim = server.xinput_xi_passive_grab_device(
        0u32,
        root,
        0,
        96,
        keyboards,
        GrabType::KEYCODE,
        GrabMode22::ASYNC,
        GrabMode::ASYNC,
        GrabOwner::NO_OWNER,
        &presses,
        &[0],
    );
    assert!(claim.unwrap().reply().unwrap().modifiers.is_empty());
    let (code, said) = audience.play("", None);
    assert!(code == 0 && said.contains("this desktop: f12."), "{said}");
    assert_eq!(audience.game, ["+25", "-25"]);
}

#[test]
fn a_game_that_holds_the_pointer_gets_all_of_the_mouses_movement() {
    let audience = Audience::of(&Vec::from_iter((1..=20).map(|step| (10 * step, "mouse.delta.x", 60.5))));
    let Stage { server, game, desktop, .. } = &audience.stage;
    desktop.xdotool("mousemove 200 200");
    let free = GrabMode::ASYNC;
    let grab = server.grab_pointer(false, *game, EventMask::NO_EVENT, free, free, *game, 0u32, 0u32);
    assert_eq!(grab.unwrap().reply().unwrap().status, xproto::GrabStatus::SUCCESS);
    server.xinput_xi_query_version(2, 2).unwrap().reply().unwrap();
    let motion = xinput::EventMask {
        deviceid: xinput::Device::ALL_MASTER.into(),
        mask: vec![XIEventMask::RAW_MOTION],
    };
    server.xinput_xi_select_events(server.setup().roots[0].root, &[motion]).unwrap().check().unwrap();

    assert!(player(&audience.stage, "--window Duel --yes").output().unwrap().status.success());
    server.sync().unwrap();
    let moved = std::iter::from_fn(|| server.poll_for_event().unwrap()).map(|event| match event {
        Event::XinputRawMotion(motion) => motion.axisvalues_raw[0].integral,
        _ => 0,
    });
    assert_eq!(moved.sum::<i32>(), 1210, "that is three times the window's width");
}

#[test]
fn a_key_does_not_overtake_a_click_that_a_slow_window_manager_holds_up() {
    let mut audience = Audience::of(&taps(&[LEFT, W]));
    let stage = &audience.stage;
    let (manager, _) = x11rb::connect(Some(stage.desktop.display())).unwrap();
    let left = xproto::ButtonIndex::M1;
    let claim = manager.grab_button(
        false,
        stage.game,
        EventMask::BUTTON_PRESS,
        GrabMode::SYNC,
        GrabMode::ASYNC,
        0u32,
        0u32,
        left,
        ModMask::ANY,
    );
    claim.unwrap().check().unwrap();
    let slow = std::thread::spawn(move || {
        while !matches!(manager.wait_for_event().unwrap(), Event::ButtonPress(_)) {}
        std::thread::sleep(std::time::Duration::from_millis(200));
        manager.allow_events(xproto::Allow::REPLAY_POINTER, x11rb::CURRENT_TIME).unwrap().check().unwrap();
    });
    assert_eq!(audience.play("", None).0, 0);
    slow.join().unwrap();
    assert_eq!(audience.game, ["+b1@50,40", "-b1", "+25", "-25"]);
}

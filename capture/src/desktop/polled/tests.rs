//! The decisions for Windows and macOS, on a desktop that the test arranges.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use super::desk::{Desk, MacFrames, Modifiers, Placed, Platform};
use super::focus::PolledFocus;
use crate::Viewport;
use crate::desktop::gate::Focus as _;
use crate::desktop::{OpenWindow, Target};

const GAME: u32 = 1;
const PANEL: u32 = 2;
const NONE: Modifiers = Modifiers { system: false, alt: false, ctrl: false };

#[derive(Default)]
struct Arranged {
    active: Cell<u32>,
    from_the_front: RefCell<Vec<u32>>,
    held: Cell<Modifiers>,
}

/// Window `n` is its own program's, and spans `100 * n` to `100 * n + 50` from the left.
fn placed(id: u32) -> Placed {
    let window = OpenWindow { id, title: format!("Window {id}"), process: Some(id), program: String::new() };
    Placed {
        window,
        area: Viewport { left: 100.0 * id as f32, top: 0.0, width: 50.0, height: 50.0, scale: 1.0 },
    }
}

impl Desk for &Arranged {
    fn active(&self) -> Option<Placed> {
        Some(placed(self.active.get()))
    }

    fn content(&self, active: &Placed) -> Option<Viewport> {
        Some(MacFrames { title_bar: 10.0, screen_widths: vec![1440.0] }.content(active.area))
    }

    fn windows(&self) -> Vec<Placed> {
        self.from_the_front.borrow().iter().copied().map(placed).collect()
    }

    fn modifiers(&self) -> Modifiers {
        self.held.get()
    }
}

/// Someone at the desktop, whose clock moves only when they wait.
struct Player<'a> {
    desk: &'a Arranged,
    focus: PolledFocus<&'a Arranged>,
    now: Instant,
}

impl<'a> Player<'a> {
    fn in_game(desk: &'a Arranged, platform: Platform) -> Self {
        let focus = PolledFocus::new(desk, platform, Target::Window(placed(GAME).window));
        let mut player = Self { desk, focus, now: Instant::now() + Duration::from_secs(3600) };
        player.sees(GAME, &[GAME, PANEL]);
        player
    }

    /// Arranges the windows, and lets a second pass.
    fn sees(&mut self, active: u32, from_the_front: &[u32]) {
        self.desk.active.set(active);
        self.desk.from_the_front.replace(from_the_front.into());
        self.focus.poll(self.now);
        self.now += Duration::from_secs(1);
    }

    fn is_recorded(&mut self, key: &str, held: Modifiers) -> bool {
        self.desk.held.set(held);
        self.focus.went_to_game(key.parse().unwrap(), self.now).unwrap()
    }
}

#[test]
fn the_systems_shortcuts_are_not_the_games_keys() {
    let alt = Modifiers { alt: true, ..NONE };
    let ctrl = Modifiers { ctrl: true, ..NONE };
    let system = Modifiers { system: true, ..NONE };
    let cases = [
        (Platform::Windows, "tab", alt, false),
        (Platform::Windows, "escape", ctrl, false),
        (Platform::Windows, "d", system, false),
        (Platform::Windows, "tab", NONE, true),
        (Platform::Windows, "w", alt, true),
        (Platform::Windows, "leftArrow", ctrl, true),
        (Platform::MacOs, "tab", system, false),
        (Platform::MacOs, "leftArrow", ctrl, false),
        (Platform::MacOs, "tab", alt, true),
    ];
    for (platform, key, held, recorded) in cases {
        let desk = Arranged::default();
        let mut player = Player::in_game(&desk, platform);
        assert_eq!(player.is_recorded(key, held), recorded, "{platform:?} {key} {held:?}");
    }
}

#[test]
fn nothing_typed_into_spotlight_is_recorded_even_before_it_shows() {
    let desk = Arranged::default();
    let mut player = Player::in_game(&desk, Platform::MacOs);
    assert!(!player.is_recorded("space", Modifiers { system: true, ..NONE }));
    assert!(!player.is_recorded("s", NONE));
    player.sees(GAME, &[PANEL, GAME]);
    assert!(!player.is_recorded("a", NONE));
    assert_eq!(player.focus.focused(), None);
    player.sees(GAME, &[GAME]);
    assert!(player.is_recorded("w", NONE));
}

#[test]
fn a_panel_that_stays_on_top_has_the_keys_only_from_a_click_in_it_to_a_click_outside() {
    let desk = Arranged::default();
    let mut player = Player::in_game(&desk, Platform::MacOs);
    player.sees(3, &[PANEL, 3, GAME]);
    player.sees(GAME, &[PANEL, GAME]);
    assert!(player.is_recorded("w", NONE));
    for (clicked, recorded) in [(PANEL, false), (GAME, true)] {
        player.focus.clicked([100.0 * clicked as f32 + 25.0, 25.0]);
        player.sees(GAME, &[PANEL, GAME]);
        assert_eq!(player.is_recorded("w", NONE), recorded);
    }
}

#[test]
fn a_title_bar_is_no_part_of_the_game() {
    let desk = Arranged::default();
    let area = Player::in_game(&desk, Platform::MacOs).focus.focused().unwrap().area.unwrap();
    assert!(!area.contains([125.0, 5.0]));
    assert_eq!(area.position_of([125.0, 10.0]), [25.0, 40.0]);
    assert_eq!(area.height, 40.0);
}

#[test]
fn a_full_screen_game_on_a_mac_has_no_title_bar() {
    let frames = MacFrames { title_bar: 28.0, screen_widths: vec![1440.0, 1920.0] };
    let second_screen = Viewport { left: 1440.0, top: 0.0, width: 1920.0, height: 1080.0, scale: 1.0 };
    assert_eq!(frames.content(second_screen), second_screen);
}

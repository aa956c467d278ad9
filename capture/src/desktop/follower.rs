//! Finding a picked window's game again after it has restarted, or has made its window anew.

use super::OpenWindow;

/// A change in which window is the game's.
#[derive(Debug, PartialEq)]
pub(super) enum Change {
    Gone,
    Back(OpenWindow),
}

pub(super) struct Follower {
    game: OpenWindow,
    is_gone: bool,
    /// The windows that the user could have picked and did not, such as another peer's copy of the game.
    passed_over: Vec<OpenWindow>,
}

impl Follower {
    pub fn new(game: OpenWindow, mut open: Vec<OpenWindow>) -> Self {
        open.retain(|window| !window.is(&game));
        Self { game, is_gone: false, passed_over: open }
    }

    /// Takes the windows that are open now. X11 gives a destroyed window's number to the next
    /// program, so `destroyed` counts for more than the list.
    pub fn update(&mut self, open: &[OpenWindow], destroyed: bool) -> Option<Change> {
        if !self.is_gone {
            self.is_gone = destroyed || !open.iter().any(|window| window.is(&self.game));
            return self.is_gone.then_some(Change::Gone);
        }
        self.game = open.iter().find(|window| self.is_successor(window))?.clone();
        self.is_gone = false;
        Some(Change::Back(self.game.clone()))
    }

    /// The same program need not mean the same game: a browser, an interpreter or an editor runs many.
    fn is_successor(&self, window: &OpenWindow) -> bool {
        let game = &self.game;
        if window.program != game.program || self.passed_over.iter().any(|other| other.is(window)) {
            return false;
        }
        match window.process {
            Some(_) if window.is(game) => true,
            Some(_) if window.process != game.process => name_in(&window.title) == name_in(&game.title),
            _ => without_numbers(&window.title) == without_numbers(&game.title),
        }
    }
}

/// The words that a title starts with, before any version, level or frame rate.
fn name_in(title: &str) -> &str {
    let mut parts = title.split(|c: char| !c.is_alphabetic() && c != ' ');
    parts.next().map(str::trim).filter(|name| !name.is_empty()).unwrap_or(title)
}

fn without_numbers(title: &str) -> String {
    title.replace(char::is_numeric, "")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn window(id: u32, process: u32, program: &str, title: &str) -> OpenWindow {
        OpenWindow { id, process: Some(process), program: program.into(), title: title.into() }
    }

    #[test]
    fn only_the_same_game_takes_over_from_a_window_that_has_gone() {
        let game = window(1, 10, "python", "Duel 1.0 - 60 fps");
        let peer = window(2, 20, "python", "Duel 1.0 - 60 fps");
        let cases = [
            (window(3, 30, "python", "Duel 1.1 - Menu"), true),
            (window(1, 30, "python", "Duel"), true),
            (window(3, 10, "python", "Duel 1.0 - 144 fps"), true),
            (window(1, 10, "python", "Shown again"), true),
            (peer.clone(), false),
            (window(3, 30, "editor", "Duel 1.0 - 60 fps"), false),
            (window(1, 30, "python", "Passwords"), false),
            (window(3, 10, "python", "Duel - Sign in"), false),
        ];
        for (opened, follows) in cases {
            let mut follower = Follower::new(game.clone(), vec![game.clone(), peer.clone()]);
            assert_eq!(follower.update(&[opened.clone(), game.clone()], false), None);
            assert_eq!(follower.update(&[], false), Some(Change::Gone));
            let expected = follows.then(|| Change::Back(opened.clone()));
            assert_eq!(follower.update(std::slice::from_ref(&opened), false), expected, "{opened:?}");
        }
    }
}

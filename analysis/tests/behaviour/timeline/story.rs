use std::sync::Arc;

use netinput_analysis::edit::{Edit, Editor};
use netinput_analysis::seek::{DEFAULT_BUDGET, Seeker};
use netinput_analysis::story::{Fate, Press, Step, Story, follow};
use netinput_formats::trace::{Arrival, Trace};
use netinput_formats::{PlayerId, Tick};

use super::walker::{Walker, hold, track};

fn told(trace: &Trace, press: Press) -> Story {
    let mut seeker = Seeker::new(Arc::new(Walker::new()), Arc::new(trace.clone()), DEFAULT_BUDGET).unwrap();
    follow(trace, Some(&mut seeker), press).unwrap().unwrap()
}

fn event(index: usize) -> Press {
    Press::Device(PlayerId::FIRST, index)
}

fn chapter(story: &Story, step: Step) -> (Fate, &str) {
    story
        .chapters
        .iter()
        .find(|chapter| chapter.step == step)
        .map(|chapter| (chapter.fate, &*chapter.text))
        .unwrap()
}

fn lost_at(steps: &str, index: usize) -> Option<Step> {
    told(&Walker::new().play(40, steps), event(index)).lost().map(|chapter| chapter.step)
}

#[test]
fn a_tap_is_followed_from_the_key_to_the_state() {
    let trace = Walker::new().play(40, &(hold("d", 101, 300) + &hold("space", 102, 106)));
    let story = told(&trace, Press::Input(track(&trace, 0, "jump"), Tick(10)));
    assert_eq!(
        chapter(&story, Step::Device).1,
        "keyboard.space went down at 0:00.102 and came up 4.0 ms later."
    );
    assert!(chapter(&story, Step::Latch).1.starts_with("Tick 10 took it, 2.0 ms into its window."));
    assert_eq!(chapter(&story, Step::Sample).1, "Sample turned keyboard.space into jump = true.");
    assert_eq!(chapter(&story, Step::Edge).1, "The match saw jump.down on tick 10 and jump.up on tick 11.");
    let effects: Vec<_> =
        story.effects.iter().map(|e| (&*e.path, e.expected.clone(), e.actual.clone())).collect();
    assert_eq!(effects, [("jumps", Some(0.into()), Some(1.into()))]);
    assert_eq!((story.chapters.len(), story.lost()), (8, None));
}

#[test]
fn a_release_is_followed_on_the_next_tick_and_is_lost_only_if_no_tick_sees_it() {
    let story = told(&Walker::new().play(40, &hold("space", 100, 155)), event(1));
    assert_eq!(chapter(&story, Step::Edge), (Fate::Passed, "The match saw jump.up on tick 16."));
    assert_eq!(lost_at(&hold("d", 100, 155), 1), None);
    assert_eq!(lost_at(&(hold("d", 100, 155) + &hold("d", 162, 200)), 1), Some(Step::Sample));
}

#[test]
fn bounds_are_named_with_the_rule_that_acted() {
    let story = told(&Walker::new().play(40, &hold("d", 100, 300)), event(0));
    assert_eq!(chapter(&story, Step::Bounds), (Fate::Changed, "move went from 2 to 1 (max 1)."));
}

#[test]
fn a_lost_press_names_the_step_that_lost_it() {
    assert_eq!(lost_at(&(hold("space", 100, 102) + &hold("space", 104, 106)), 2), Some(Step::Latch));
    assert_eq!(lost_at(&(hold("space", 100, 102) + &hold("space", 114, 116)), 2), Some(Step::Latch));
    assert_eq!(lost_at(&(hold("space", 100, 102) + &hold("space", 124, 126)), 2), None);
    assert_eq!(lost_at(&hold("j", 100, 102), 0), Some(Step::Sample));
    assert_eq!(lost_at(&(hold("c", 50, 300) + &hold("space", 100, 150)), 1), Some(Step::Sanitize));
    assert_eq!(lost_at(&hold("c", 100, 102), 0), Some(Step::Match));
}

#[test]
fn a_press_that_sanitize_holds_back_is_late_and_not_lost() {
    let story = told(&Walker::new().play(40, &(hold("c", 50, 125) + &hold("space", 100, 155))), event(1));
    assert_eq!(
        chapter(&story, Step::Edge),
        (Fate::Changed, "The match saw jump.down on tick 13 and jump.up on tick 16.")
    );
    assert_eq!(story.lost(), None);
}

#[test]
fn a_tap_whose_tick_came_late_and_was_guessed_for_good_is_lost_on_the_link() {
    let mut trace = Walker::new().play(40, &hold("space", 100, 102));
    trace.body.arrivals.push(Arrival { tick: Tick(10), player: PlayerId::FIRST, late_by: Some(3) });
    assert!(
        chapter(&told(&trace, event(0)), Step::Link).1.starts_with("It arrived 3 ticks late, on tick 13.")
    );
    let tracks = vec![track(&trace, 0, "jump")];
    let mut editor = Editor::new(Arc::new(trace));
    editor.apply(&Edit::Erase { tracks, ticks: Tick(10)..Tick(11) });
    assert_eq!(told(editor.trace(), event(0)).lost().unwrap().step, Step::Link);
}

#[test]
fn without_the_game_the_story_says_what_it_cannot_know() {
    let story = follow(&Walker::new().play(40, &hold("space", 100, 102)), None, event(0)).unwrap().unwrap();
    let unknown = story.chapters.iter().filter(|chapter| chapter.fate == Fate::Unknown);
    assert_eq!(
        unknown.map(|chapter| chapter.step).collect::<Vec<_>>(),
        [Step::Sample, Step::Sanitize, Step::Match]
    );
}

#[test]
fn a_hold_that_outlasts_its_late_ticks_starts_late_whichever_end_it_is_picked_up_by() {
    let mut trace = Walker::new().play(40, &hold("space", 100, 200));
    let late = |tick| Arrival { tick: Tick(tick), player: PlayerId::FIRST, late_by: None };
    trace.body.arrivals = [10, 11, 12].map(late).into();
    let jump = track(&trace, 0, "jump");
    let mut editor = Editor::new(Arc::new(trace));
    editor.apply(&Edit::Erase { tracks: vec![jump], ticks: Tick(10)..Tick(13) });
    for press in [event(0), Press::Input(jump, Tick(15))] {
        let story = told(editor.trace(), press);
        assert_eq!(
            chapter(&story, Step::Link),
            (Fate::Changed, "It never arrived. The input before it stood until tick 13.")
        );
        assert_eq!(
            chapter(&story, Step::Edge).1,
            "The match saw jump.down on tick 13 and jump.up on tick 21."
        );
        assert_eq!((story.chapters.len(), story.lost()), (8, None));
    }
}

//! A trace of 64 players who have ids of their own.

use std::collections::HashSet;

use egui::accesskit::Role;
use egui_kittest::kittest::Queryable as _;
use netinput::model::Tab;
use netinput::theme::Palette;
use netinput_formats::input::{Field, Kind, Presence, Schema, Word};
use netinput_formats::output::Existing;
use netinput_formats::trace::{Header, Trace};
use netinput_formats::{PlayerId, PlayerIds, Tick};

use crate::rig::Simulated;

fn crowd(tab: Tab, local_player: Option<PlayerId>) -> Simulated {
    let input = Schema::new(vec![Field::new("jump", Kind::Bool)]).unwrap();
    let mut trace = Trace::new(Header::new("crowd", "59.94".parse().unwrap(), input));
    trace.header.player_ids = PlayerIds::new((100..164).map(|end| format!("76561198000000{end}"))).unwrap();
    trace.header.local_player = local_player;
    for player in PlayerId::all() {
        trace.body.presence.push(Presence { tick: Tick(0), player, joined: true });
        trace.body.inputs.push(Tick(player.into()), player.into(), &[Word(0)], &[Word(1)]);
    }
    trace.body.ticks.end = Tick(70);
    Simulated::start(|launch, folder| {
        let path = folder.join("crowd.ron.zst");
        trace.save(&path, Existing::Refuse).unwrap();
        launch.file = Some(path);
        launch.tab = Some(tab);
    })
}

#[test]
fn the_timeline_names_its_lanes_by_id() {
    let mut window = crowd(Tab::Timeline, None);
    window.wait_to_show("jump of player 76561198000000100");
    assert!(window.shows("Lanes of player 76561198000000101"));
}

#[test]
fn the_timeline_opens_at_the_lanes_of_the_player_who_recorded_it() {
    let mut window = crowd(Tab::Timeline, PlayerId::all().nth(40));
    window.wait_to_show("jump of player 76561198000000140");
    assert!(!window.shows("Lanes of player 76561198000000100"));
}

#[test]
fn one_of_many_players_is_followed_through_a_menu() {
    let mut window = crowd(Tab::Network, None);
    window.wait_to_show("Inputs of player 76561198000000100");
    window.harness.get_by_role_and_label(Role::ComboBox, "Follow player").click();
    window.click("Player 76561198000000103");
    assert_eq!(window.model().player.index(), 3);
    assert!(window.shows("Only 76561…000103"));
}

#[test]
fn each_of_64_players_has_a_colour_of_their_own() {
    for visuals in [egui::Visuals::dark(), egui::Visuals::light()] {
        let palette = Palette::for_visuals(&visuals);
        assert_eq!(PlayerId::all().map(|player| palette.player(player)).collect::<HashSet<_>>().len(), 64);
    }
}

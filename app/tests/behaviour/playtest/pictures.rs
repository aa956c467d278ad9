//! Pictures of the recorded window: of that window alone, and only while it is being recorded.

use netinput_analysis::bug_report::{BugReport, LeaveOut};
use netinput_capture::pictures::{Decoder, Image};
use netinput_formats::output::Existing;
use netinput_formats::trace::pictures::{Pictures, PicturesError, path_beside};
use netinput_formats::trace::{Focus, Trace};
use x11rb::protocol::xproto::{
    self, ChangeWindowAttributesAux, ConfigureWindowAux, ConnectionExt as _, StackMode,
};
use x11rb::wrapper::ConnectionExt as _;

use super::stage::{Stage, TRACE, verified};
use crate::rig::wait_for;

const RED: u32 = 0xff_0000;
const GREEN: u32 = 0x00_ff00;
const BLUE: u32 = 0x00_00ff;
const WHITE: u32 = 0xff_ffff;

fn images(stage: &Stage) -> Vec<Image> {
    let path = stage.desktop.path(TRACE);
    let pictures = Pictures::of(&Trace::open(&path).unwrap(), &path).unwrap();
    let mut decoder = Decoder::default();
    (0..pictures.len()).map(|index| decoder.image(&pictures, index).unwrap().clone()).collect()
}

/// The share of an image's pixels that are nearest to a pure colour.
fn share(image: &Image, color: u32) -> f32 {
    let wanted = [16, 8, 0].map(|shift| color >> shift & 0xff != 0);
    let pixels = image.pixels.as_chunks::<3>().0;
    pixels.iter().filter(|pixel| pixel.map(|part| part > 127) == wanted).count() as f32 / pixels.len() as f32
}

/// Draws the game's left 200 columns until the newest picture has them, and a window of this width.
fn draw_until_seen(stage: &Stage, color: u32, width: u16) {
    wait_for("the drawing to be in a picture", || {
        stage.paint(stage.game, color, 200);
        std::thread::sleep(std::time::Duration::from_millis(100));
        let last = images(stage).pop()?;
        (last.window[0] == width && (share(&last, color) - 200.0 / f32::from(width)).abs() < 0.02)
            .then_some(())
    });
}

fn configure(stage: &Stage, window: xproto::Window, change: ConfigureWindowAux) {
    stage.server.configure_window(window, &change).unwrap().check().unwrap();
}

/// The game never draws its right part, and has no background, so on the screen that keeps what was there.
fn no_picture_holds_another_window(has_manager: bool) {
    let stage = Stage::new();
    let red = ChangeWindowAttributesAux::new().background_pixel(RED).override_redirect(1);
    stage.server.change_window_attributes(stage.other, &red).unwrap().check().unwrap();
    let _manager = has_manager.then(|| stage.desktop.start_window_manager());
    stage.focus(stage.game);
    let on_top = |left| ConfigureWindowAux::new().x(left).y(60).width(700).stack_mode(StackMode::ABOVE);
    configure(&stage, stage.other, on_top(150));
    stage.server.clear_area(false, stage.other, 0, 0, 0, 0).unwrap().check().unwrap();
    configure(&stage, stage.other, on_top(200));

    let recorder = stage.record("--window Duel --pictures");
    draw_until_seen(&stage, GREEN, 400);
    assert_eq!(recorder.pixel(250, 200), [255, 0, 0], "the other window is on top");
    configure(&stage, stage.game, ConfigureWindowAux::new().width(640));
    draw_until_seen(&stage, BLUE, 640);
    configure(&stage, stage.other, on_top(0));
    draw_until_seen(&stage, GREEN, 640);
    if !has_manager {
        stage.server.unmap_window(stage.game).unwrap();
        stage.server.map_window(stage.game).unwrap();
        stage.focus(stage.game);
        draw_until_seen(&stage, BLUE, 640);
    }
    stage.finish(recorder);
    assert!(images(&stage).iter().all(|image| share(image, RED) == 0.0));
}

#[test]
fn no_picture_holds_a_pixel_of_a_window_that_lies_on_top() {
    no_picture_holds_another_window(false);
}

#[test]
fn nor_does_one_under_a_window_manager() {
    no_picture_holds_another_window(true);
}

#[test]
fn nothing_is_taken_during_a_pause_or_without_the_focus() {
    let stage = Stage::new();
    let recorder = stage.record("--window Duel --pictures");
    let show_a_secret = |focus| {
        stage.paint(stage.game, WHITE, 400);
        stage.wait_for_trace("the mark", |trace| trace.body.focus.last().unwrap().focus == focus);
        stage.desktop.xdotool("sleep 0.4");
        stage.paint(stage.game, 0, 400);
    };
    draw_until_seen(&stage, GREEN, 400);
    stage.desktop.xdotool("key Pause");
    show_a_secret(Focus::Paused);
    stage.desktop.xdotool("key Pause");
    draw_until_seen(&stage, BLUE, 400);
    stage.focus(stage.other);
    show_a_secret(Focus::Lost);
    stage.focus(stage.game);
    draw_until_seen(&stage, GREEN, 400);
    stage.rename(stage.game, "Bank - Browser");
    show_a_secret(Focus::Lost);
    stage.rename(stage.game, "Duel - Browser");
    draw_until_seen(&stage, BLUE, 400);
    stage.finish(recorder);
    assert!(images(&stage).iter().all(|image| share(image, WHITE) == 0.0));
}

#[test]
fn pictures_survive_a_kill_and_go_into_a_report_only_when_asked() {
    let stage = Stage::new();
    let path = stage.desktop.path(TRACE);
    let mut recorder = stage.record("--window Duel --pictures");
    draw_until_seen(&stage, GREEN, 400);
    draw_until_seen(&stage, BLUE, 400);
    let seen = Trace::open(&path).unwrap().body.ticks.end;
    stage.wait_for_trace("the trace to catch up", |trace| trace.body.ticks.end > seen + 90);
    recorder.end_with("KILL");
    stage.server.sync().unwrap();
    let trace = verified(&path);
    assert!(share(images(&stage).last().unwrap(), BLUE) > 0.45);

    let zip = stage.desktop.path("report.zip");
    let count = images(&stage).len();
    let mut report = BugReport::new(LeaveOut::default());
    report.add_trace(&path, trace.clone());
    report.save(&zip, Existing::Refuse).unwrap();
    assert!(report.summary().contains("Pictures of the game's window: left out"));
    report.add_pictures(&path).unwrap();
    report.save(&stage.desktop.path("pictures.zip"), Existing::Refuse).unwrap();

    std::fs::remove_file(path_beside(&path)).unwrap();
    verified(&path);
    assert!(matches!(Pictures::of(&trace, &zip), Err(PicturesError::Missing)));
    let zip = stage.desktop.path("pictures.zip");
    let packed = Pictures::of(&verified(&zip), &zip).unwrap();
    assert_eq!(packed.len(), count);
    assert!(share(Decoder::default().image(&packed, count - 1).unwrap(), BLUE) > 0.45);
}

#[test]
fn pictures_need_one_window_and_replace_nothing_unasked() {
    let stage = Stage::new();
    let code =
        |words| stage.recorder(&format!("-o {TRACE} --seconds 0.1 {words}")).output().unwrap().status.code();
    let pictures = path_beside(&stage.desktop.path(TRACE));
    std::fs::write(&pictures, "mine").unwrap();
    for words in ["--pictures", "--pictures --any-window", "--pictures --window Duel"] {
        assert_eq!(code(words), Some(2), "{words}");
    }
    assert!(!stage.desktop.path(TRACE).exists());
    assert_eq!(std::fs::read_to_string(&pictures).unwrap(), "mine");
}

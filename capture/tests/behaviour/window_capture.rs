//! winit's key events cannot be made outside winit, so the application's tests send real keys.

use netinput_capture::{Viewport, WindowCapture};
use winit::event::ElementState::{Pressed, Released};
use winit::event::{DeviceEvent, DeviceId, ElementState, MouseButton, WindowEvent};

fn capture() -> WindowCapture {
    let mut capture = WindowCapture::default();
    capture.set_viewport(Viewport { left: 10.0, top: 20.0, width: 300.0, height: 200.0, scale: 2.0 });
    assert_eq!(seen(&mut capture), [("screen.width", 300.0), ("screen.height", 200.0)]);
    capture
}

fn seen(capture: &mut WindowCapture) -> Vec<(&'static str, f32)> {
    capture.drain().map(|event| (event.control.name(), event.value)).collect()
}

fn point(capture: &mut WindowCapture, x: f64, y: f64) {
    capture.window_event(&WindowEvent::CursorMoved { device_id: DeviceId::dummy(), position: (x, y).into() });
}

fn click(capture: &mut WindowCapture, state: ElementState) {
    let device_id = DeviceId::dummy();
    let button = MouseButton::Left;
    capture.window_event(&WindowEvent::MouseInput { device_id, state, button });
}

#[test]
fn the_mouse_is_measured_from_the_bottom_left_with_y_up() {
    let mut capture = capture();
    point(&mut capture, 120.0, 400.0);
    capture.device_event(&DeviceEvent::MouseMotion { delta: (0.0, 3.0) });
    let expected = [("mouse.position.x", 50.0), ("mouse.position.y", 20.0), ("mouse.delta.y", -3.0)];
    assert_eq!(seen(&mut capture), expected);
}

#[test]
fn a_click_on_the_interface_is_not_the_games() {
    let mut capture = capture();
    point(&mut capture, 5.0, 100.0);
    seen(&mut capture);
    click(&mut capture, Pressed);
    click(&mut capture, Released);
    assert_eq!(seen(&mut capture), []);
}

#[test]
fn losing_the_focus_or_the_keys_releases_and_then_captures_nothing() {
    let unfocus: fn(&mut WindowCapture) = |capture| capture.window_event(&WindowEvent::Focused(false));
    for lose in [unfocus, |capture| capture.set_listening(false)] {
        let mut capture = capture();
        click(&mut capture, Pressed);
        lose(&mut capture);
        click(&mut capture, Released);
        click(&mut capture, Pressed);
        point(&mut capture, 120.0, 400.0);
        assert_eq!(seen(&mut capture), [("mouse.left", 1.0), ("mouse.left", 0.0)]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_wheel_that_is_a_button_scrolls_once_for_each_notch() {
    use winit::event::{MouseScrollDelta, TouchPhase};

    let mut capture = capture();
    for state in [Pressed, Released, Pressed, Released] {
        capture.device_event(&DeviceEvent::Button { button: 4, state });
        let device_id = DeviceId::dummy();
        let delta = MouseScrollDelta::LineDelta(0.0, 1.0);
        capture.window_event(&WindowEvent::MouseWheel { device_id, delta, phase: TouchPhase::Moved });
    }
    assert_eq!(seen(&mut capture), [("mouse.scroll.y", 1.0); 2]);
}

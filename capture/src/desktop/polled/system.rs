//! What Windows and macOS say about their windows and keys.

use x_win::WindowInfo;

use super::desk::{Desk, Modifiers, Placed, Platform};
use super::focus::PolledFocus;
use crate::Viewport;
use crate::desktop::{DesktopError, OpenWindow, Target};

pub fn open_windows() -> Result<Vec<OpenWindow>, DesktopError> {
    let windows = x_win::get_open_windows().map_err(|error| DesktopError::Focus(error.to_string()))?;
    Ok(windows.iter().map(|info| describe(info).window).filter(|window| !window.title.is_empty()).collect())
}

pub fn watch_focus(target: Target) -> Result<PolledFocus<SystemDesk>, DesktopError> {
    // Without the permission the listener starts and hears no keys. Asking shows the system's prompt.
    #[cfg(target_os = "macos")]
    if !objc2_core_graphics::CGRequestListenEventAccess() {
        return Err(DesktopError::Permission);
    }
    if target != Target::Anywhere {
        x_win::get_active_window().map_err(|error| DesktopError::Focus(error.to_string()))?;
    }
    let platform = if cfg!(target_os = "macos") { Platform::MacOs } else { Platform::Windows };
    let desk = SystemDesk {
        #[cfg(target_os = "macos")]
        frames: mac_frames()?,
    };
    Ok(PolledFocus::new(desk, platform, target))
}

/// macOS hides titles without the Screen Recording permission. The program's name stands in.
fn describe(info: &WindowInfo) -> Placed {
    let title = if info.title.is_empty() { &info.info.name } else { &info.title };
    let window = OpenWindow {
        id: info.id,
        title: title.clone(),
        process: Some(info.info.process_id),
        program: info.info.exec_name.clone(),
    };
    let place = &info.position;
    Placed { window, area: viewport([place.x, place.y, place.width, place.height]) }
}

fn viewport(place: [i32; 4]) -> Viewport {
    let [left, top, width, height] = place.map(|n| n as f32);
    Viewport { left, top, width, height, scale: 1.0 }
}

/// AppKit answers only on the main thread, so it is asked once, before the listener takes that thread.
#[cfg(target_os = "macos")]
fn mac_frames() -> Result<super::desk::MacFrames, DesktopError> {
    use objc2_app_kit::{NSScreen, NSWindow, NSWindowStyleMask};
    let main_thread = objc2::MainThreadMarker::new()
        .ok_or_else(|| DesktopError::Focus("the screens can only be measured on the main thread".into()))?;
    let screens: Vec<_> =
        NSScreen::screens(main_thread).to_vec().iter().map(|screen| screen.frame()).collect();
    let title_bar = screens.first().map_or(0.0, |&frame| {
        let content =
            NSWindow::contentRectForFrameRect_styleMask(frame, NSWindowStyleMask::Titled, main_thread);
        (frame.size.height - content.size.height) as f32
    });
    let screen_widths = screens.iter().map(|frame| frame.size.width as f32).collect();
    Ok(super::desk::MacFrames { title_bar, screen_widths })
}

pub struct SystemDesk {
    #[cfg(target_os = "macos")]
    frames: super::desk::MacFrames,
}

impl Desk for SystemDesk {
    fn active(&self) -> Option<Placed> {
        x_win::get_active_window().ok().as_ref().map(describe)
    }

    #[cfg(target_os = "macos")]
    fn content(&self, active: &Placed) -> Option<Viewport> {
        Some(self.frames.content(active.area))
    }

    #[cfg(windows)]
    fn content(&self, active: &Placed) -> Option<Viewport> {
        let window =
            winsafe::HWND::GetForegroundWindow().filter(|front| front.ptr() as u32 == active.window.id)?;
        let mut facts = winsafe::WINDOWINFO::default();
        window.GetWindowInfo(&mut facts).ok()?;
        let winsafe::RECT { left, top, right, bottom } = facts.rcClient;
        Some(viewport([left, top, right - left, bottom - top]))
    }

    fn windows(&self) -> Vec<Placed> {
        x_win::get_open_windows().unwrap_or_default().iter().map(describe).collect()
    }

    #[cfg(target_os = "macos")]
    fn modifiers(&self) -> Modifiers {
        use objc2_core_graphics::{CGEventFlags, CGEventSource, CGEventSourceStateID};
        let held = CGEventSource::flags_state(CGEventSourceStateID::CombinedSessionState);
        Modifiers {
            system: held.contains(CGEventFlags::MaskCommand),
            alt: held.contains(CGEventFlags::MaskAlternate),
            ctrl: held.contains(CGEventFlags::MaskControl),
        }
    }

    #[cfg(windows)]
    fn modifiers(&self) -> Modifiers {
        use winsafe::GetAsyncKeyState as is_down;
        use winsafe::co::VK;
        Modifiers {
            system: is_down(VK::LWIN) || is_down(VK::RWIN),
            alt: is_down(VK::MENU),
            ctrl: is_down(VK::CONTROL),
        }
    }
}

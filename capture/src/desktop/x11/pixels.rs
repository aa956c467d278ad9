//! Reading one window's pixels, and none of any other's.
//!
//! The screen has whatever lies on top, so the window is given a pixmap of its own to draw into, as
//! under a compositor. The server fills a new pixmap from the screen, and the game may never draw over
//! all of that. So a pixmap is wiped before it is first read, and the game is asked to draw again.
//! A window that is resized or shown again gets another pixmap, and the wiped one is then only old.

use std::fs::File;
use std::os::unix::fs::FileExt as _;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::composite::{ConnectionExt as _, Redirect};
use x11rb::protocol::shm::{ConnectionExt as _, Seg};
use x11rb::protocol::xproto::{
    ChangeWindowAttributesAux, ConnectionExt as _, CreateGCAux, EventMask, ImageFormat, ImageOrder,
    NotifyDetail, Pixmap, Rectangle, Window,
};
use x11rb::wrapper::ConnectionExt as _;

use super::display::{Display, lost};
use crate::desktop::{DesktopError, Target};
use crate::pictures::Frame;

/// The bits of red in the one pixel layout that is read.
const RED: u32 = 0x00ff_0000;

pub struct WindowPixels {
    display: Display,
    target: Target,
    /// The window that draws into a pixmap of its own.
    redirected: Option<Window>,
    surface: Option<Surface>,
}

/// A window's wiped pixmap, and memory that the server copies it into.
struct Surface {
    pixmap: Pixmap,
    size: [u16; 2],
    border: u16,
    segment: Seg,
    memory: File,
}

fn refused(reason: impl std::fmt::Display) -> DesktopError {
    DesktopError::Pictures(reason.to_string())
}

impl WindowPixels {
    pub fn open(target: Target) -> Result<Self, DesktopError> {
        let display = Display::open()?;
        let server = &display.server;
        if server.composite_query_version(0, 4).ok().and_then(|version| version.reply().ok()).is_none() {
            return Err(refused("without the Composite extension, other windows would show in them"));
        }
        let shared = server.shm_query_version().ok().and_then(|version| version.reply().ok());
        if shared.is_none_or(|version| (version.major_version, version.minor_version) < (1, 2)) {
            return Err(refused("the display does not share memory (MIT-SHM 1.2)"));
        }
        Ok(Self { display, target, redirected: None, surface: None })
    }

    /// Reads a window into `frame`. Returns false if it does not have the focus, or cannot be read yet.
    pub fn read(&mut self, window: Window, frame: &mut Frame) -> Result<bool, DesktopError> {
        if !self.is_game_with_focus(window) {
            return Ok(false);
        }
        self.follow_events()?;
        if self.redirected != Some(window) {
            self.redirect(window)?;
        }
        let Some(surface) = &self.surface else {
            self.surface = self.wipe(window)?;
            return Ok(false);
        };
        let [width, height] = surface.size;
        let corner = surface.border as i16;
        let format = ImageFormat::Z_PIXMAP.into();
        let server = &self.display.server;
        let copy = server.shm_get_image(
            surface.pixmap,
            corner,
            corner,
            width,
            height,
            !0,
            format,
            surface.segment,
            0,
        );
        frame.pixels.resize(copy.map_err(lost)?.reply().map_err(refused)?.size as usize, 0);
        frame.size = surface.size;
        surface.memory.read_exact_at(&mut frame.pixels, 0).map_err(refused)?;
        Ok(self.is_game_with_focus(window) && !self.follow_events()?)
    }

    /// A browser's window is the game's only while its title is.
    fn is_game_with_focus(&self, window: Window) -> bool {
        let has_title = || self.display.describe(window).is_some_and(|open| self.target.includes(&open));
        self.display.key_route().is_some_and(|route| route.windows.contains(&window))
            && (!matches!(self.target, Target::Title(_)) || has_title())
    }

    /// Returns whether the window lost the focus or its pixmap since the last call.
    fn follow_events(&mut self) -> Result<bool, DesktopError> {
        let mut disturbed = false;
        while let Some(event) = self.display.server.poll_for_event().map_err(lost)? {
            let shape = self.surface.as_ref().map(|surface| (surface.size, surface.border));
            match event {
                Event::FocusOut(focus) if focus.detail != NotifyDetail::INFERIOR => {}
                Event::ConfigureNotify(new) if shape != Some(([new.width, new.height], new.border_width)) => {
                    self.forget_surface();
                }
                Event::MapNotify(_) | Event::VisibilityNotify(_) => self.forget_surface(),
                Event::DestroyNotify(_) => {
                    self.forget_surface();
                    self.redirected = None;
                }
                _ => continue,
            }
            disturbed = true;
        }
        Ok(disturbed)
    }

    fn redirect(&mut self, window: Window) -> Result<(), DesktopError> {
        self.forget_surface();
        let server = &self.display.server;
        let select = |window, events| {
            let attributes = ChangeWindowAttributesAux::new().event_mask(events);
            server.change_window_attributes(window, &attributes).map(drop).map_err(lost)
        };
        if let Some(last) = self.redirected.replace(window) {
            select(last, EventMask::NO_EVENT)?;
            server.composite_unredirect_window(last, Redirect::AUTOMATIC).map_err(lost)?;
        }
        server.composite_redirect_window(window, Redirect::AUTOMATIC).map_err(lost)?;
        select(window, EventMask::FOCUS_CHANGE | EventMask::STRUCTURE_NOTIFY | EventMask::VISIBILITY_CHANGE)
    }

    /// None if the window has just gone or been hidden.
    fn wipe(&self, window: Window) -> Result<Option<Surface>, DesktopError> {
        let server = &self.display.server;
        let pixmap = server.generate_id().map_err(lost)?;
        let attributes = server.get_window_attributes(window).map_err(lost)?.reply();
        let geometry = server.get_geometry(window).map_err(lost)?.reply();
        let (Ok(attributes), Ok(geometry)) = (attributes, geometry) else { return Ok(None) };
        self.check_colours(attributes.visual, geometry.depth)?;
        if server.composite_name_window_pixmap(window, pixmap).map_err(lost)?.check().is_err() {
            return Ok(None);
        }
        // The window may have been resized since it was measured.
        let whole = server.get_geometry(pixmap).map_err(lost)?.reply().map_err(lost)?;
        let border = geometry.border_width;
        let size = [whole.width, whole.height].map(|side| side.saturating_sub(2 * border).max(1));

        let black = server.generate_id().map_err(lost)?;
        let inside = Rectangle { x: border as i16, y: border as i16, width: size[0], height: size[1] };
        server.create_gc(black, pixmap, &CreateGCAux::new().foreground(0)).map_err(lost)?;
        let filled = server.poly_fill_rectangle(pixmap, black, &[inside]).map_err(lost)?;
        server.free_gc(black).map_err(lost)?;
        self.ask_to_draw(window)?;
        filled.check().map_err(refused)?;

        let segment = server.generate_id().map_err(lost)?;
        let bytes = u32::from(size[0]) * u32::from(size[1]) * 4;
        let shared =
            server.shm_create_segment(segment, bytes, false).map_err(lost)?.reply().map_err(refused)?;
        Ok(Some(Surface { pixmap, size, border, segment, memory: shared.shm_fd.into() }))
    }

    /// Does to a window and all inside it what uncovering them would.
    fn ask_to_draw(&self, window: Window) -> Result<(), DesktopError> {
        let server = &self.display.server;
        let mut windows = vec![window];
        while let Some(window) = windows.pop() {
            server.clear_area(true, window, 0, 0, 0, 0).map_err(lost)?;
            let tree = server.query_tree(window).map_err(lost)?.reply();
            windows.extend(tree.into_iter().flat_map(|tree| tree.children));
        }
        server.sync().map_err(lost)
    }

    fn check_colours(&self, visual: u32, depth: u8) -> Result<(), DesktopError> {
        let setup = self.display.server.setup();
        let depths = setup.roots.iter().flat_map(|screen| &screen.allowed_depths);
        let mut visuals = depths.flat_map(|depth| &depth.visuals);
        let is_usual = visuals.any(|known| known.visual_id == visual && known.red_mask == RED)
            && setup.pixmap_formats.iter().any(|format| format.depth == depth && format.bits_per_pixel == 32)
            && setup.image_byte_order == ImageOrder::LSB_FIRST;
        if is_usual { Ok(()) } else { Err(refused("the window does not have 8 bits for each colour")) }
    }

    fn forget_surface(&mut self) {
        if let Some(surface) = self.surface.take() {
            self.display.server.free_pixmap(surface.pixmap).ok();
            self.display.server.shm_detach(surface.segment).ok();
        }
    }
}

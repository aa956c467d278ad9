//! A stand-in for a game of 1280 by 720, which draws a detailed world sixty times a second.

use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt as _, Gcontext, ImageFormat, Pixmap, Window};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::display::VirtualDisplay;

const SIZE: [u16; 2] = [1280, 720];
/// The world's width and height.
const WORLD: u16 = 2048;
/// The side of a tile of the world, and of a sprite.
const TILE: u16 = 32;
const SPRITES: u32 = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    Sprites,
    Scrolling,
}

pub struct Scene<'d> {
    server: &'d RustConnection,
    window: Window,
    world: Pixmap,
    /// The next frame, which is drawn whole before it is shown.
    back: Pixmap,
    pen: Gcontext,
    motion: Motion,
    frame: u32,
}

impl<'d> Scene<'d> {
    /// Opens the window, with the focus. The world is tiles of random colours, each shaded and grainy.
    pub fn show(display: &'d VirtualDisplay, motion: Motion, seed: u64) -> anyhow::Result<Self> {
        let server = &display.server;
        let window = display.show_window("Game")?;
        display.focus_window()?;
        let world = server.generate_id()?;
        let back = server.generate_id()?;
        let pen = server.generate_id()?;
        server.create_pixmap(24, world, window, WORLD, WORLD)?;
        server.create_pixmap(24, back, window, SIZE[0], SIZE[1])?;
        server.create_gc(pen, window, &x11rb::protocol::xproto::CreateGCAux::new().graphics_exposures(0))?;
        let mut random = fastrand::Rng::with_seed(seed);
        let corners = (0..WORLD as i16).step_by(TILE.into());
        for (left, top) in corners.clone().flat_map(|top| corners.clone().map(move |left| (left, top))) {
            let color = [(); 4].map(|()| random.u8(..160));
            let pixel = |place: u16| {
                let light = (place / TILE + place % TILE) as u8 + random.u8(..24);
                color.map(|part| part + light)
            };
            let pixels: Vec<u8> = (0..TILE * TILE).flat_map(pixel).collect();
            server.put_image(ImageFormat::Z_PIXMAP, world, pen, TILE, TILE, left, top, 0, 24, &pixels)?;
        }
        server.sync()?;
        Ok(Self { server, window, world, back, pen, motion, frame: 0 })
    }

    pub fn run(&mut self, length: Duration) -> anyhow::Result<()> {
        let start = Instant::now();
        for frame in 0..(length.as_secs_f64() * 60.0) as u32 {
            std::thread::sleep((Duration::from_secs(frame.into()) / 60).saturating_sub(start.elapsed()));
            self.draw()?;
        }
        Ok(())
    }

    fn draw(&mut self) -> anyhow::Result<()> {
        self.frame += 1;
        let Self { server, window, world, back, pen, frame, .. } = *self;
        let [width, height] = SIZE;
        let scroll =
            if self.motion == Motion::Scrolling { (3 * frame % u32::from(WORLD - width)) as i16 } else { 0 };
        server.copy_area(world, back, pen, scroll, scroll / 2, 0, 0, width, height)?;
        for sprite in 0..SPRITES {
            let left = (sprite * 211 + frame * (1 + sprite % 4)) % u32::from(width - TILE);
            let top = (sprite * 97 + frame * (sprite % 3)) % u32::from(height - TILE);
            server.copy_area(
                world,
                back,
                pen,
                sprite as i16 * 48,
                1500,
                left as i16,
                top as i16,
                TILE,
                TILE,
            )?;
        }
        server.copy_area(back, window, pen, 0, 0, 0, 0, width, height)?;
        Ok(server.sync()?)
    }
}

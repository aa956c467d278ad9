//! A virtual display, and keys and mouse movements injected into it at known times.

use std::io::{BufRead, BufReader, IoSlice};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::Context;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::xproto::{self, AtomEnum, ConnectionExt as _, InputFocus, MapState, PropMode, Window};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

/// XTEST's FakeInput request.
const FAKE_INPUT: u8 = 2;
const W_KEY: u8 = 25;

/// A process that ends with its owner.
pub struct OwnedProcess(pub Child);

impl Drop for OwnedProcess {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct VirtualDisplay {
    pub name: String,
    server: RustConnection,
    xtest: u8,
    _xvfb: OwnedProcess,
}

impl VirtualDisplay {
    pub fn open() -> anyhow::Result<Self> {
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-screen", "0", "1280x720x24"]);
        let xvfb = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut xvfb = OwnedProcess(xvfb.context("cannot start Xvfb")?);
        let mut number = String::new();
        BufReader::new(xvfb.0.stdout.take().context("Xvfb has no output")?).read_line(&mut number)?;
        let name = format!(":{}", number.trim());
        let (server, _) = RustConnection::connect(Some(&name))?;
        let xtest = server.extension_information("XTEST")?.context("Xvfb has no XTEST")?.major_opcode;
        Ok(Self { name, server, xtest, _xvfb: xvfb })
    }

    /// Opens a window that stands for another program's.
    pub fn show_window(&self, title: &str) -> anyhow::Result<()> {
        let server = &self.server;
        let class = xproto::WindowClass::INPUT_OUTPUT;
        let window = server.generate_id()?;
        server.create_window(0, window, self.root(), 0, 0, 1280, 720, 0, class, 0, &Default::default())?;
        server.change_property8(
            PropMode::REPLACE,
            window,
            AtomEnum::WM_NAME,
            AtomEnum::STRING,
            title.as_bytes(),
        )?;
        Ok(server.map_window(window)?.check()?)
    }

    /// Gives the focus to the window that is showing, if there is one yet.
    pub fn focus_window(&self) -> anyhow::Result<bool> {
        for window in self.server.query_tree(self.root())?.reply()?.children {
            if self.server.get_window_attributes(window)?.reply()?.map_state == MapState::VIEWABLE {
                self.server.set_input_focus(InputFocus::PARENT, window, x11rb::CURRENT_TIME)?.check()?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Presses and releases W, and gives the time of each edge.
    pub fn tap(&self, taps: u32, edge_every: Duration) -> anyhow::Result<Vec<Instant>> {
        let kinds = [xproto::KEY_PRESS_EVENT, xproto::KEY_RELEASE_EVENT];
        self.inject(2 * taps, edge_every, |number| (kinds[number as usize % 2], W_KEY, 0))
    }

    /// Moves the mouse a pixel to and fro.
    pub fn shake(&self, moves: u32, every: Duration) -> anyhow::Result<Vec<Instant>> {
        const RELATIVE: u8 = 1;
        self.inject(moves, every, |number| {
            (xproto::MOTION_NOTIFY_EVENT, RELATIVE, [1, -1][number as usize % 2])
        })
    }

    fn inject(
        &self,
        count: u32,
        every: Duration,
        event: impl Fn(u32) -> (u8, u8, i16),
    ) -> anyhow::Result<Vec<Instant>> {
        let start = Instant::now();
        let mut times = Vec::new();
        for number in 0..count {
            std::thread::sleep((start + every * number).saturating_duration_since(Instant::now()));
            // x11rb has this request behind a feature, which would have the window's crates built twice.
            let (kind, detail, x) = event(number);
            let mut request = [0; 36];
            request[..2].copy_from_slice(&[self.xtest, FAKE_INPUT]);
            request[2..4].copy_from_slice(&9u16.to_ne_bytes());
            request[4..6].copy_from_slice(&[kind, detail]);
            request[24..26].copy_from_slice(&x.to_ne_bytes());
            self.server.send_request_without_reply(&[IoSlice::new(&request)], Vec::new())?;
            times.push(Instant::now());
            self.server.flush()?;
        }
        self.server.sync()?;
        Ok(times)
    }

    fn root(&self) -> Window {
        self.server.setup().roots[0].root
    }
}

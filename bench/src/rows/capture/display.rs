//! A virtual display, and keys and mouse movements injected into it at known times.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{self, AtomEnum, ConnectionExt as _, InputFocus, MapState, PropMode, Window};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

const W_KEY: u8 = 25;

/// A process that ends with its owner.
pub struct OwnedProcess(pub Child);

impl OwnedProcess {
    /// Asks it to end, and fails unless it ends well.
    pub fn finish(mut self) -> anyhow::Result<()> {
        Command::new("kill").arg(self.0.id().to_string()).status()?;
        ensure!(self.0.wait()?.success(), "netinput failed");
        Ok(())
    }

    /// The seconds that its threads have run for so far.
    pub fn processor_time(&self) -> anyhow::Result<f64> {
        /// Linux counts a process's times in hundredths of a second.
        const PER_SECOND: f64 = 100.0;
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.0.id()))?;
        let fields = stat.rsplit_once(") ").context("the process has no name")?.1.split(' ');
        let user_and_system = fields.skip(11).take(2).map(str::parse::<f64>);
        Ok(user_and_system.sum::<Result<f64, _>>()? / PER_SECOND)
    }
}

impl Drop for OwnedProcess {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct VirtualDisplay {
    name: String,
    pub server: RustConnection,
    pub xvfb: OwnedProcess,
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
        Ok(Self { name, server, xvfb })
    }

    /// A command that runs on this display, and prints nothing.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.name).env_remove("WAYLAND_DISPLAY").env_remove("XDG_SESSION_TYPE");
        command.env_remove("WINDOWID").stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    /// The `netinput` that was built with this program.
    pub fn netinput(&self) -> anyhow::Result<Command> {
        Ok(self.command(std::env::current_exe()?.with_file_name("netinput")))
    }

    /// Opens a window that stands for another program's.
    pub fn show_window(&self, title: &str) -> anyhow::Result<Window> {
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
        server.map_window(window)?.check()?;
        Ok(window)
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

    /// Taps W, A, S, D and Space, and clicks within 700 by 500 pixels, with 3 to 25 ms between edges.
    pub fn press_at_random(&self, presses: u32, seed: u64) -> anyhow::Result<()> {
        const KEYS: [u8; 5] = [W_KEY, 38, 39, 40, 65];
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..presses {
            let (kinds, detail) = if random.u8(..4) == 0 {
                let [x, y] = [random.i16(100..700), random.i16(100..500)];
                self.server.warp_pointer(x11rb::NONE, self.root(), 0, 0, 0, 0, x, y)?;
                ([xproto::BUTTON_PRESS_EVENT, xproto::BUTTON_RELEASE_EVENT], random.u8(1..=3))
            } else {
                ([xproto::KEY_PRESS_EVENT, xproto::KEY_RELEASE_EVENT], KEYS[random.usize(..KEYS.len())])
            };
            for kind in kinds {
                self.server.xtest_fake_input(kind, detail, x11rb::CURRENT_TIME, x11rb::NONE, 0, 0, 0)?;
                self.server.flush()?;
                std::thread::sleep(Duration::from_micros(random.u64(3000..25_000)));
            }
            self.wait_for_pointer()?;
        }
        Ok(())
    }

    /// Waits until the window manager has passed on the last click, which a key would otherwise overtake.
    fn wait_for_pointer(&self) -> anyhow::Result<()> {
        let free = xproto::GrabMode::ASYNC;
        let no_events = xproto::EventMask::NO_EVENT;
        let now = x11rb::CURRENT_TIME;
        let grab = || {
            self.server.grab_pointer(false, self.root(), no_events, free, free, x11rb::NONE, x11rb::NONE, now)
        };
        while grab()?.reply()?.status != xproto::GrabStatus::SUCCESS {
            std::thread::sleep(Duration::from_micros(500));
        }
        Ok(self.server.ungrab_pointer(now)?.check()?)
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
            let (kind, detail, x) = event(number);
            self.server.xtest_fake_input(kind, detail, x11rb::CURRENT_TIME, x11rb::NONE, x, 0, 0)?;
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

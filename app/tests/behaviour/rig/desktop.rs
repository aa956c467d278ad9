//! The real program on an X server of its own, driven by xdotool. A missing tool fails the test.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{BufRead as _, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;

use super::wait_for;

/// Windows that draw in software would starve each other, so they take turns.
static TURN: Mutex<()> = Mutex::new(());

/// A process that does not outlive its test.
struct Owned(Child);

impl Owned {
    #[track_caller]
    fn spawn(command: &mut Command) -> Self {
        let child = command.spawn();
        Self(child.unwrap_or_else(|error| {
            panic!("cannot run {:?}, which this test needs: {error}", command.get_program())
        }))
    }

    fn signal(&self, name: &str) {
        Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())]).status().unwrap();
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// An X server, and a folder that stands in for the user's home and working directory.
pub struct Desktop {
    server: Owned,
    display: String,
    folder: TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    /// Starts a server with a screen of 1280 by 720, which the window fills.
    pub fn start() -> Self {
        Self::with_screen("1280x720")
    }

    /// Starts a server with a screen of a size such as `1920x1080`.
    pub fn with_screen(size: &str) -> Self {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-screen", "0", &format!("{size}x24"), "-nolisten", "tcp", "-noreset"]);
        let mut server = Owned::spawn(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()));
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        Self { server, display: format!(":{}", number.trim()), folder: TempDir::new().unwrap(), _turn: turn }
    }

    /// The server's name.
    pub fn display(&self) -> &str {
        &self.display
    }

    /// A path in the folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A command that sees this server and this folder, and nothing of the user's.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).env("DISPLAY", &self.display).env("HOME", self.folder.path());
        command.env("XDG_DATA_HOME", self.path("data")).env("XDG_CONFIG_HOME", self.path("config"));
        command.env("WINIT_X11_SCALE_FACTOR", "1").env("LIBGL_ALWAYS_SOFTWARE", "1");
        command
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("WAYLAND_SOCKET")
            .env_remove("XDG_SESSION_TYPE")
            .env_remove("DBUS_SESSION_BUS_ADDRESS");
        command
    }

    /// Runs a tool to its end, and gives what it printed if it succeeded.
    #[track_caller]
    pub fn try_tool(&self, program: &str, arguments: &[&str]) -> Option<String> {
        let output = self.command(program).args(arguments).output();
        let output =
            output.unwrap_or_else(|error| panic!("cannot run {program}, which this test needs: {error}"));
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    }

    /// Runs a tool that must succeed.
    #[track_caller]
    pub fn tool(&self, program: &str, arguments: &[&str]) -> String {
        self.try_tool(program, arguments).unwrap_or_else(|| panic!("{program} {arguments:?} failed"))
    }

    /// Runs xdotool with words that have no spaces in them.
    #[track_caller]
    pub fn xdotool(&self, words: &str) -> String {
        self.tool("xdotool", &words.split_whitespace().collect::<Vec<_>>())
    }

    /// Starts Openbox with its stock shortcuts, and waits until it manages the windows that are open.
    pub fn start_window_manager(&self) -> impl Drop + use<> {
        let mut openbox = self.command("openbox");
        let manager = Owned::spawn(
            openbox.args(["--startup", "touch managed"]).stdout(Stdio::null()).stderr(Stdio::null()),
        );
        wait_for("the window manager", || self.path("managed").exists().then_some(()));
        manager
    }

    /// Starts `netinput`, waits for its window and gives it the focus.
    #[track_caller]
    pub fn launch(&self, arguments: &[&str]) -> Window<'_> {
        self.launch_command(self.command(env!("CARGO_BIN_EXE_netinput")).args(arguments))
    }

    /// [`Desktop::launch`], for a command that starts `netinput` in its own way.
    #[track_caller]
    pub fn launch_command(&self, command: &mut Command) -> Window<'_> {
        let mut window = self.spawn(command);
        let id = wait_for("the window", || {
            window.assert_running();
            self.try_tool("xdotool", &["search", "--onlyvisible", "--name", "^netinput"])
        });
        match self.path("managed").exists() {
            true => self.xdotool(&format!("windowactivate --sync {id}")),
            false => self.xdotool(&format!("windowmove {id} 0 0 windowfocus --sync {id}")),
        };
        window.id = id;
        window
    }

    /// Starts a command and waits for nothing, for a `netinput` that opens no window.
    #[track_caller]
    pub fn spawn(&self, command: &mut Command) -> Window<'_> {
        let process = Owned::spawn(command.stderr(File::create(self.path("stderr.txt")).unwrap()));
        Window { desktop: self, process, id: String::new() }
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        // Asked rather than killed, it takes its socket with it.
        self.server.signal("TERM");
        let _ = self.server.0.wait();
    }
}

/// A running `netinput`.
pub struct Window<'a> {
    desktop: &'a Desktop,
    process: Owned,
    id: String,
}

impl Window<'_> {
    /// Its process.
    pub fn pid(&self) -> u32 {
        self.process.0.id()
    }

    /// Fails the test if it has ended.
    #[track_caller]
    pub fn assert_running(&mut self) {
        assert!(self.process.0.try_wait().unwrap().is_none(), "netinput ended: {}", self.errors());
    }

    /// Waits until the title has this text in it. The title names the game, the open trace
    /// (with ` *` if it is unsaved) or the recording.
    #[track_caller]
    pub fn wait_for_title(&self, text: &str) {
        wait_for(&format!("the title {text:?}"), || {
            self.desktop.xdotool(&format!("getwindowname {}", self.id)).contains(text).then_some(())
        });
    }

    /// Takes the focus away and gives it back.
    pub fn refocus(&self) {
        let root = self.desktop.xdotool("search --maxdepth 0 --name .*");
        self.desktop.xdotool(&format!("windowfocus --sync {root} windowfocus --sync {}", self.id));
    }

    /// The colour of a pixel of the window.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 3] {
        self.pixels(&format!("1x1+{x}+{y}"))[0]
    }

    /// The pixels of a part of the window, such as `200x100+10+20`, row by row.
    pub fn pixels(&self, part: &str) -> Vec<[u8; 3]> {
        // A process with no window of its own is asked about the screen.
        let window = if self.id.is_empty() { "root" } else { &self.id };
        let arguments = ["-silent", "-window", window, "-crop", part, "-depth", "8", "rgb:-"];
        let output =
            self.desktop.command("import").args(arguments).output().expect("this test needs ImageMagick");
        output.stdout.as_chunks().0.to_vec()
    }

    /// Waits until a colour is in a part of the window, or until it is gone from there.
    #[track_caller]
    pub fn wait_for_color(&self, part: &str, color: egui::Color32, is_there: bool) {
        let color = [color.r(), color.g(), color.b()];
        wait_for(&format!("{color:?} to be in {part}: {is_there}"), || {
            (self.pixels(part).contains(&color) == is_there).then_some(())
        });
    }

    /// Where the window is on the screen, without its frame: left, top, width and height.
    pub fn geometry(&self) -> [i32; 4] {
        // xdotool's own position of a window counts its frame twice, so the pointer finds the corner.
        let id = &self.id;
        let told = self.desktop.xdotool(&format!(
            "mousemove --window {id} 0 0 getmouselocation --shell getwindowgeometry --shell {id}"
        ));
        ["X=", "Y=", "WIDTH=", "HEIGHT="]
            .map(|label| told.lines().find_map(|line| line.strip_prefix(label)?.parse().ok()).unwrap())
    }

    /// Clicks a place in the window.
    pub fn click(&self, x: u32, y: u32) {
        self.desktop.xdotool(&format!("mousemove --window {} {x} {y} sleep 0.2 click 1", self.id));
    }

    /// Saves a picture of the screen in the folder.
    pub fn screenshot(&self, name: &str) -> PathBuf {
        self.desktop.tool("import", &["-silent", "-window", "root", name]);
        self.desktop.path(name)
    }

    /// Presses a shortcut that opens a file prompt, such as `ctrl+s`, and answers it.
    #[track_caller]
    pub fn answer_prompt(&self, shortcut: &str, path: &str) {
        // A dialog dims the whole window, this corner of the top bar included.
        let undimmed =
            wait_for("the first frame", || Some(self.pixel(2, 2)).filter(|&pixel| pixel != [0; 3]));
        self.desktop.xdotool(&format!("key {shortcut}"));
        wait_for("the prompt", || (self.pixel(2, 2) != undimmed).then_some(()));
        self.desktop.tool("xdotool", &["type", path]);
        self.desktop.xdotool("key Return");
        wait_for("the prompt to close", || (self.pixel(2, 2) == undimmed).then_some(()));
    }

    /// What it has written to standard error, which includes every error that it has shown.
    pub fn errors(&self) -> String {
        std::fs::read_to_string(self.desktop.path("stderr.txt")).unwrap()
    }

    /// Sends a signal, such as `STOP`.
    pub fn signal(&self, name: &str) {
        self.process.signal(name);
    }

    /// Sends a signal, such as `TERM`, and waits for the end.
    #[track_caller]
    pub fn end_with(&mut self, signal: &str) -> ExitStatus {
        self.signal(signal);
        self.wait_for_exit()
    }

    /// Waits for the end.
    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        wait_for("netinput to end", || self.process.0.try_wait().unwrap())
    }
}

/// A test that fails leaves a picture of what the window showed.
impl Drop for Window<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let test = std::thread::current().name().unwrap_or_default().replace("::", "-");
            let picture = format!("{}/{test}.png", env!("CARGO_TARGET_TMPDIR"));
            let _ = self.desktop.command("import").args(["-silent", "-window", "root", &picture]).status();
            eprintln!("the screen is in {picture}; exit: {:?}\n{}", self.process.0.try_wait(), self.errors());
        }
    }
}

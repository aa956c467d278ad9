//! The child process: a listener on the main thread, the filter on another, and the parent's pipes.

use std::io::{self, BufWriter, Write};
use std::process::exit;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use super::DesktopError;
use super::gate::{Focus, Gate};
use super::listen::{Heard, listen};
use super::protocol::{Order, Report, send};
use super::system::watch_focus;

/// The longest that a change of focus or an order waits while no device is in use.
const IDLE: Duration = Duration::from_millis(10);
/// How many test events a listener may miss before it counts as broken.
const NUDGES: u32 = 1000;

/// Runs as the child of a [`DesktopCapture`](super::DesktopCapture). Call it on the main thread.
///
/// The process ends when its standard input closes, so it cannot outlive a parent that was killed.
pub fn serve() -> ! {
    let born = Instant::now();
    let (to_filter, orders) = mpsc::channel();
    thread::spawn(move || {
        for order in io::stdin().lines().map_while(|line| serde_json::from_str::<Order>(&line.ok()?).ok()) {
            to_filter.send(order).ok();
        }
        exit(0)
    });
    let Ok(Order::Start { options, paused }) = orders.recv() else { exit(2) };
    let focus = watch_focus(options.target.clone()).unwrap_or_else(|error| fail(born, error));

    let (to_filter, heard) = mpsc::channel();
    thread::spawn(move || {
        let Err(error) = filter(Gate::new(focus, options, paused), &heard, &orders, born);
        fail(born, error)
    });
    fail(born, listen(move |at, heard| to_filter.send((at, heard)).unwrap_or_else(|_| exit(2))))
}

fn filter<F: Focus>(
    mut gate: Gate<F>,
    heard: &Receiver<(Instant, Heard)>,
    orders: &Receiver<Order>,
    born: Instant,
) -> Result<std::convert::Infallible, DesktopError> {
    let mut batch = Vec::from_iter(prove_listener(&mut gate.focus, heard)?);
    gate.begin()?;
    gate.reports.push((Instant::now(), Report::Ready));
    loop {
        batch.extend(heard.try_iter());
        gate.filter(&batch)?;
        batch.clear();
        for order in orders.try_iter() {
            if let Order::Pause(paused) = order {
                gate.set_paused(paused, Instant::now());
            }
        }
        if report(born, gate.reports.drain(..)).is_err() {
            exit(0);
        }
        batch.extend(heard.recv_timeout(IDLE));
    }
}

/// Waits for the listener's first event, where one can be made. Otherwise silence could be recorded.
fn prove_listener<F: Focus>(
    focus: &mut F,
    heard: &Receiver<(Instant, Heard)>,
) -> Result<Option<(Instant, Heard)>, DesktopError> {
    if !F::CAN_NUDGE {
        return Ok(None);
    }
    for _ in 0..NUDGES {
        focus.nudge()?;
        if let Ok(first) = heard.recv_timeout(IDLE) {
            return Ok(Some(first));
        }
    }
    Err(DesktopError::Listener("the display reports no events. It needs the RECORD extension".into()))
}

fn report(born: Instant, reports: impl IntoIterator<Item = (Instant, Report)>) -> io::Result<()> {
    let mut parent = BufWriter::new(io::stdout().lock());
    for (at, report) in reports {
        send(&mut parent, &(netinput_formats::Micros::from(at - born), report))?;
    }
    parent.flush()
}

fn fail(born: Instant, error: DesktopError) -> ! {
    report(born, [(Instant::now(), Report::Failed(error))]).ok();
    exit(2)
}

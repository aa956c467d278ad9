//! Probes: calls inside a tick that let netinput name the line at which two runs part.
//!
//! A game needs only [`probe`]. The rest is for an integration: one that knows a probe's place
//! itself calls [`note`], and one that runs a tick for netinput calls [`collect`].
//!
//! Probes are gathered for each thread apart, so only those on the thread that runs the tick count.

mod notes;

use std::cell::{Cell, RefCell};
use std::panic::Location;
use std::sync::Arc;

use netinput_formats::Value;
use netinput_formats::game::{Probe, ProbeSites};
pub(crate) use notes::Notes;
use serde::Serialize;

thread_local! {
    // These three need no setting up and no destructor, so reading one is a single load.
    /// False only if this thread has no [`Listener`].
    static MAY_BE_WANTED: Cell<bool> = const { Cell::new(false) };
    /// False only if `PENDING` is empty.
    static MAY_HAVE_PENDING: Cell<bool> = const { Cell::new(false) };
    /// The address that this thread's listeners hold, once it has had one.
    static HOME: Cell<*const ()> = const { Cell::new(std::ptr::null()) };

    /// Each of this thread's listeners holds a clone, which it may drop on any thread.
    static LISTENERS: Arc<()> = Arc::new(());
    /// The probes that no listener has taken yet.
    static PENDING: RefCell<Notes> = RefCell::default();
}

/// Notes a name and a value at this line of the game. Two runs part at their first probe that differs.
///
/// It does nothing unless netinput has asked for this tick's probes, or a
/// [`Recorder`](crate::Recorder) on this thread keeps them. In a function that is marked
/// `#[track_caller]`, the line is that of the function's caller:
///
/// ```
/// struct Dice(u64);
///
/// impl Dice {
///     #[track_caller]
///     fn roll(&mut self) -> u64 {
///         self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1);
///         netinput_recorder::probe("roll", &self.0);
///         self.0 >> 33
///     }
/// }
///
/// let (_, probes) = netinput_recorder::probes::collect(|| Dice(0).roll());
/// assert_eq!(probes[0].value, 1.into());
/// ```
#[inline]
#[track_caller]
pub fn probe(name: &str, value: &(impl Serialize + ?Sized)) {
    if MAY_BE_WANTED.get() {
        let caller = Location::caller();
        add(|notes| notes.serialize(name, caller.file(), caller.line(), value));
    }
}

/// A [`probe`] whose place is given, and whose value is made only if it is wanted. An unknown file is
/// empty, and an unknown line is 0.
#[inline]
pub fn note(name: &str, file: &str, line: u32, value: impl FnOnce() -> Value) {
    if MAY_BE_WANTED.get() {
        add(|notes| notes.add(name, file, line, value));
    }
}

/// Whether a probe on this thread would be noted now.
#[inline]
pub fn are_wanted() -> bool {
    MAY_BE_WANTED.get() && has_listener()
}

/// Runs some of the game, and gives the probes that it reached on this thread, in order.
pub fn collect<T>(run: impl FnOnce() -> T) -> (T, Vec<Probe>) {
    let _listener = Listener::new();
    let earlier = PENDING.take();
    let result = run();
    MAY_HAVE_PENDING.set(true);
    (result, PENDING.replace(earlier).to_probes(&mut ProbeSites::default()))
}

#[cold]
#[inline(never)]
fn add(add: impl FnOnce(&mut Notes)) {
    if has_listener() {
        // A probe in the code that serializes another's value finds the notes borrowed, and is left out.
        let _ = PENDING.try_with(|pending| pending.try_borrow_mut().map(|mut notes| add(&mut notes)));
        MAY_HAVE_PENDING.set(true);
    }
}

#[inline(never)]
fn empty_pending(empty: impl FnOnce(&mut Notes)) {
    MAY_HAVE_PENDING.set(false);
    let _ = PENDING.try_with(|pending| empty(&mut pending.borrow_mut()));
}

fn has_listener() -> bool {
    let has_one = LISTENERS.try_with(|listeners| Arc::strong_count(listeners) > 1).unwrap_or(false);
    MAY_BE_WANTED.set(has_one);
    has_one
}

/// Makes one thread's probes count for as long as it lives.
pub(crate) struct Listener(Arc<()>);

impl Listener {
    /// A listener to this thread.
    pub fn new() -> Self {
        MAY_BE_WANTED.set(true);
        let shared = LISTENERS.try_with(Arc::clone).unwrap_or_default();
        HOME.set(Arc::as_ptr(&shared));
        Self(shared)
    }

    /// Moves the pending probes to the end of `notes`. A listener that has come from another thread
    /// has missed some: it gives false, and listens to this thread from now on.
    #[inline]
    pub fn take(&mut self, notes: &mut Notes) -> bool {
        let is_home = HOME.get() == Arc::as_ptr(&self.0);
        if !is_home {
            *self = Self::new();
            self.discard();
        } else if MAY_HAVE_PENDING.get() {
            empty_pending(|pending| notes.append(pending));
        }
        is_home
    }

    /// Forgets the pending probes.
    #[inline]
    pub fn discard(&self) {
        if MAY_HAVE_PENDING.get() {
            empty_pending(Notes::clear);
        }
    }
}

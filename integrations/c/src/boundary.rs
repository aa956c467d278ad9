//! What every call from C goes through: no panic leaves it, and a failure leaves a message.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, Result, anyhow, ensure};

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs one call. None if it failed or panicked.
#[inline]
pub fn guarded<T>(call: impl FnOnce() -> Result<T>) -> Option<T> {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(anyhow!("netinput failed inside: {}", message.unwrap_or("no reason was given")))
    });
    outcome.map_err(keep_error).ok()
}

#[cold]
fn keep_error(error: anyhow::Error) {
    let message = CString::new(format!("{error:#}").replace('\0', " ")).unwrap_or_default();
    // A call from a destructor or `atexit` can come after the thread's own storage has gone.
    let _ = LAST_ERROR.try_with(|last| last.replace(message));
}

/// The message of this thread's last failure. It lasts until the next.
pub fn last_error() -> *const c_char {
    let kept = LAST_ERROR.try_with(|last| last.borrow().as_ptr());
    kept.unwrap_or(c"the reason is not kept while a thread ends".as_ptr())
}

/// A string argument.
///
/// # Safety
///
/// `text` is null, or ends with a NUL and outlives the result.
pub unsafe fn text<'a>(text: *const c_char, what: &str) -> Result<&'a str> {
    ensure!(!text.is_null(), "{what} is NULL");
    // SAFETY: it is not null, and the caller promises the rest.
    unsafe { CStr::from_ptr(text) }.to_str().ok().with_context(|| format!("{what} is not UTF-8"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        assert_eq!(guarded::<()>(|| panic!("out of {}", "range".to_owned())), None);
        // SAFETY: no call has failed since.
        let message = unsafe { text(last_error(), "the error") }.unwrap();
        assert_eq!(message, "netinput failed inside: out of range");
    }
}

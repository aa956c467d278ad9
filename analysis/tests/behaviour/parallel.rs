//! Sharing work among threads.

use std::num::NonZeroUsize;
use std::sync::{Mutex, mpsc};

use netinput_analysis::parallel::in_parallel;

const JOBS: NonZeroUsize = NonZeroUsize::new(3).unwrap();

#[test]
fn results_come_in_order_though_the_first_item_ends_last() {
    let (ended, others) = mpsc::channel();
    let others = Mutex::new(others);
    let work = |item: u32| {
        match item {
            0 => assert_eq!(others.lock().unwrap().iter().take(9).count(), 9),
            _ => ended.send(()).unwrap(),
        }
        item * item
    };
    let mut squares = Vec::new();
    let done = |square| {
        squares.push(square);
        Ok::<_, ()>(())
    };
    in_parallel(0..10, JOBS, work, done).unwrap();
    assert_eq!(squares, [0, 1, 4, 9, 16, 25, 36, 49, 64, 81]);
}

#[test]
fn the_first_error_ends_work_that_would_never_end() {
    let done = |item| if item < 5 { Ok(()) } else { Err(item) };
    assert_eq!(in_parallel(0..usize::MAX, JOBS, |item| item, done), Err(5));
}

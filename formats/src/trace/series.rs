//! A list that grows with a trace's length, and whose older part can leave memory.

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::page::{Page, Pager};

/// Items in a page.
const PAGE_ITEMS: usize = 1024;
/// The newest items always stay in memory, where adding the next one can look at them.
const RECENT_ITEMS: usize = 2;
/// A rollback goes to and fro between two pages, so that many stay unpacked.
const UNPACKED_PAGES: usize = 2;

/// An item that a [`Series`] can move out of memory.
pub trait Packed: Clone {
    /// Adds the items to `numbers`, in a form that compresses well.
    fn pack(items: &[Self], numbers: &mut Vec<u64>);
    /// The items that [`Packed::pack`] was given.
    fn unpack(numbers: &[u64]) -> Vec<Self>;
}

/// A list of input changes, device events or rollback requests.
///
/// It reads as a slice, which brings all of it back into memory if it was
/// [paged out](super::Body::page_out). Code that goes through a trace once uses [`Series::stream`],
/// which holds a page at a time.
#[derive(Clone)]
pub struct Series<T> {
    older: Option<Box<Older<T>>>,
    recent: Recent<T>,
}

/// The items that are in memory. Shared ones are copied only when one of their holders changes them.
#[derive(Clone)]
enum Recent<T> {
    Own(Vec<T>),
    Shared(Arc<Vec<T>>),
}

impl<T> Deref for Recent<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Own(items) => items,
            Self::Shared(items) => items,
        }
    }
}

impl<T: Clone> Recent<T> {
    #[inline]
    fn to_mut(&mut self) -> &mut Vec<T> {
        match self {
            Self::Own(items) => items,
            Self::Shared(items) => Arc::make_mut(items),
        }
    }
}

struct Older<T> {
    /// Each page, with its last item to search by.
    pages: Vec<(Page, T)>,
    /// The pages that were last looked at, each with its number.
    unpacked: Mutex<Vec<(usize, Arc<[T]>)>>,
    /// Every item of the series, once it has been read as a slice.
    whole: OnceLock<Arc<[T]>>,
}

impl<T> Older<T> {
    fn new(pages: Vec<(Page, T)>) -> Self {
        Self { pages, unpacked: Mutex::default(), whole: OnceLock::new() }
    }
}

impl<T: Clone> Clone for Older<T> {
    fn clone(&self) -> Self {
        Self { whole: self.whole.clone(), ..Self::new(self.pages.clone()) }
    }
}

impl<T: Packed> Older<T> {
    fn page(&self, number: usize) -> Arc<[T]> {
        let mut unpacked = self.unpacked.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, items)) = unpacked.iter().find(|page| page.0 == number) {
            return Arc::clone(items);
        }
        let bytes = self.pages[number].0.read();
        let numbers: Vec<u64> = bytes.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight)).collect();
        let items: Arc<[T]> = T::unpack(&numbers).into();
        unpacked.truncate(UNPACKED_PAGES - 1);
        unpacked.insert(0, (number, Arc::clone(&items)));
        items
    }
}

/// Reads a [`Series`] by index, keeping hold of the page that it is in.
#[derive(Clone, Debug)]
pub struct SeriesReader<T> {
    page: Option<(usize, Arc<[T]>)>,
}

impl<T> Default for SeriesReader<T> {
    fn default() -> Self {
        Self { page: None }
    }
}

impl<T: Packed> SeriesReader<T> {
    /// An item of the series, which must be the same one in every call.
    #[inline]
    pub fn get<'a>(&'a mut self, series: &'a Series<T>, index: usize) -> Option<&'a T> {
        let Some(older) = &series.older else { return series.recent.get(index) };
        let number = index / PAGE_ITEMS;
        if number >= older.pages.len() {
            return series.recent.get(index - series.paged_items());
        }
        self.page.take_if(|page| page.0 != number);
        self.page.get_or_insert_with(|| (number, older.page(number))).1.get(index % PAGE_ITEMS)
    }
}

impl<T> Series<T> {
    /// A series with nothing in it.
    pub const fn new() -> Self {
        Self { older: None, recent: Recent::Own(Vec::new()) }
    }

    /// How many items it has.
    #[inline]
    pub fn len(&self) -> usize {
        self.paged_items() + self.recent.len()
    }

    /// Whether it has no items.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The newest item.
    pub fn last(&self) -> Option<&T> {
        self.recent.last()
    }

    /// Adds an item.
    #[inline]
    pub fn push(&mut self, item: T)
    where
        T: Clone,
    {
        self.recent_mut().push(item);
    }

    /// The newest items, of which there are at least two if the series has that many.
    #[inline]
    pub(super) fn recent_mut(&mut self) -> &mut Vec<T>
    where
        T: Clone,
    {
        if let Some(older) = &mut self.older {
            older.whole.take();
        }
        self.recent.to_mut()
    }

    /// Makes it cheap to clone.
    pub(super) fn share(&mut self) {
        if let Recent::Own(items) = &mut self.recent
            && !items.is_empty()
        {
            self.recent = Recent::Shared(std::mem::take(items).into());
        }
    }

    /// About how much memory the items take that are not paged out.
    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.recent[..])
    }

    #[inline]
    fn paged_items(&self) -> usize {
        self.older.as_ref().map_or(0, |older| older.pages.len() * PAGE_ITEMS)
    }
}

impl<T: Packed> Series<T> {
    /// Every item in order, a page at a time.
    pub fn stream(&self) -> impl Iterator<Item = T> + Clone {
        self.stream_range(0..self.len())
    }

    /// The items with these indexes, a page at a time.
    pub fn stream_range(&self, indexes: Range<usize>) -> impl Iterator<Item = T> + Clone {
        let mut reader = SeriesReader::default();
        indexes.map_while(move |index| reader.get(self, index).cloned())
    }

    /// How many items it begins with that the other series begins with too.
    pub fn shared_length(&self, other: &Self) -> usize
    where
        T: PartialEq,
    {
        match self.older.is_none() && other.older.is_none() {
            true => self.recent.iter().zip(other.recent.iter()).take_while(|(a, b)| a == b).count(),
            false => self.stream().zip(other.stream()).take_while(|(a, b)| a == b).count(),
        }
    }

    /// How many items come before the first that `is_before` is false of, as for a slice.
    pub fn partition_point(&self, is_before: impl Fn(&T) -> bool) -> usize {
        if let Some(older) = &self.older {
            let number = older.pages.partition_point(|page| is_before(&page.1));
            if number < older.pages.len() {
                return number * PAGE_ITEMS + older.page(number).partition_point(is_before);
            }
        }
        self.paged_items() + self.recent.partition_point(is_before)
    }

    /// The items whose keys are in a range. The series must be in the order of those keys.
    pub fn between<K: Ord>(&self, keys: &Range<K>, key: impl Fn(&T) -> K) -> impl Iterator<Item = T> + Clone {
        self.stream_range(self.indexes_between(keys, key))
    }

    /// The indexes of [`Series::between`]'s items.
    pub(super) fn indexes_between<K: Ord>(&self, keys: &Range<K>, key: impl Fn(&T) -> K) -> Range<usize> {
        self.partition_point(|item| key(item) < keys.start)..self.partition_point(|item| key(item) < keys.end)
    }

    /// All of it in memory, to edit.
    pub fn to_mut(&mut self) -> &mut Vec<T> {
        if self.older.is_some() {
            *self = self.stream().collect();
        }
        self.recent.to_mut()
    }

    /// Moves each full page of items to the pager's file.
    pub(super) fn page_out(&mut self, pager: &mut Pager) {
        let full = self.recent.len().saturating_sub(RECENT_ITEMS) / PAGE_ITEMS * PAGE_ITEMS;
        if full == 0 {
            return;
        }
        let older = self.older.get_or_insert_with(|| Box::new(Older::new(Vec::new())));
        let mut numbers = Vec::new();
        for items in self.recent[..full].chunks(PAGE_ITEMS) {
            numbers.clear();
            T::pack(items, &mut numbers);
            let bytes: Vec<[u8; 8]> = numbers.iter().map(|number| number.to_le_bytes()).collect();
            let mut page = Page::new(bytes.as_flattened());
            pager.store(&mut page);
            older.pages.push((page, items[PAGE_ITEMS - 1].clone()));
        }
        self.recent = Recent::Own(self.recent[full..].to_vec());
    }
}

impl<T: Packed> Deref for Series<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.older {
            None => &self.recent,
            Some(older) => older.whole.get_or_init(|| self.stream().collect()),
        }
    }
}

impl<T> Default for Series<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> From<Vec<T>> for Series<T> {
    fn from(recent: Vec<T>) -> Self {
        Self { older: None, recent: Recent::Own(recent) }
    }
}

impl<T> FromIterator<T> for Series<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<T: Clone> Extend<T> for Series<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        self.recent_mut().extend(items);
    }
}

impl<T: Packed + PartialEq> PartialEq for Series<T> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.shared_length(other) == self.len()
    }
}

impl<T: Packed + fmt::Debug> fmt::Debug for Series<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.stream()).finish()
    }
}

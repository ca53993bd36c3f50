//! A table that remembers its latest edits, so that a copy of it can catch up cheaply.

use std::collections::{BTreeSet, VecDeque};
use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

/// A table remembers an edit for every two of its items, within these bounds. A reader that falls
/// further behind starts over, which by then costs it about as much as catching up.
const FEWEST_EDITS: usize = 64;
const MOST_EDITS: usize = 1 << 16;

/// A number that no other table has.
pub fn fresh_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Lets a cache learn that its owner has been dropped. A clone has a life of its own.
#[derive(Default)]
pub struct Life(Arc<()>);

impl Life {
    pub fn watch(&self) -> Weak<()> {
        Arc::downgrade(&self.0)
    }
}

impl Clone for Life {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// How far a reader has got in which table. The default has seen nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    /// A number that no other table has.
    pub table: u64,
    pub(crate) edits: u64,
}

impl Cursor {
    /// The end of a table that never changes.
    pub fn constant(table: u64) -> Self {
        Self { table, edits: 0 }
    }
}

/// A table's latest edits.
#[derive(Debug)]
pub struct Journal {
    end: Cursor,
    edits: VecDeque<Range<u32>>,
}

impl Journal {
    /// Where a reader is that has seen them all.
    pub fn cursor(&self) -> Cursor {
        self.end
    }

    /// The items edited since `cursor`, or `None` if any may have been.
    pub fn since(&self, cursor: Cursor) -> Option<impl Iterator<Item = Range<usize>>> {
        let missed = self.end.edits.checked_sub(cursor.edits).filter(|_| cursor.table == self.end.table)?;
        let first = self.edits.len().checked_sub(usize::try_from(missed).ok()?)?;
        Some(self.edits.range(first..).map(|edit| edit.start as usize..edit.end as usize))
    }
}

/// A table that remembers its latest edits, so that a copy of it can catch up cheaply.
#[derive(Debug)]
pub struct Tracked<T> {
    items: Vec<T>,
    journal: Journal,
}

impl<T> Tracked<T> {
    /// One with no edits yet.
    pub fn new(items: Vec<T>) -> Self {
        Self { items, journal: Journal { end: Cursor::constant(fresh_id()), edits: VecDeque::new() } }
    }

    /// Its latest edits.
    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    pub(crate) fn edit(&mut self, range: Range<usize>) -> &mut [T] {
        let journal = &mut self.journal;
        if journal.edits.len() >= (self.items.len() / 2).clamp(FEWEST_EDITS, MOST_EDITS) {
            journal.edits.pop_front();
        }
        journal.edits.push_back(range.start as u32..range.end as u32);
        journal.end.edits += 1;
        &mut self.items[range]
    }

    pub(crate) fn edit_all(&mut self) -> &mut Vec<T> {
        self.journal.edits.clear();
        self.journal.end.edits += 1;
        &mut self.items
    }
}

impl<T: Copy + Default + PartialEq> Tracked<T> {
    /// Overwrites the items from `start` on, and appends those that reach past the end.
    #[inline]
    pub fn write(&mut self, start: usize, items: &[T]) {
        self.items.resize(self.items.len().max(start + items.len()), T::default());
        self.edit(start..start + items.len()).copy_from_slice(items);
    }

    /// Makes these all of its items.
    pub(crate) fn replace(&mut self, items: &[T]) {
        self.items.resize(items.len(), T::default());
        self.edit_all().copy_from_slice(items);
    }

    /// [`Self::write`] for one item.
    pub fn put(&mut self, index: usize, item: T) {
        self.write(index, &[item]);
    }

    /// [`Self::put`], unless the item is there already.
    pub fn update(&mut self, index: usize, item: T) {
        if self.items.get(index) != Some(&item) {
            self.put(index, item);
        }
    }
}

impl<T> Default for Tracked<T> {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl<T: Clone> Clone for Tracked<T> {
    /// The copy is a new table, since its edits will differ.
    fn clone(&self) -> Self {
        Self::new(self.items.clone())
    }
}

impl<T> Deref for Tracked<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

/// A table that is handed out in runs, whose room is used again.
#[derive(Clone, Debug, Default)]
pub struct Runs<T> {
    pub items: Tracked<T>,
    /// The length and the start of each run that nothing has.
    free: BTreeSet<(u32, u32)>,
}

impl<T: Copy + Default + PartialEq> Runs<T> {
    /// Frees one run and fills another, whose start it returns.
    pub fn replace(&mut self, old: Range<u32>, items: &[T]) -> u32 {
        self.free.extend((!old.is_empty()).then_some((old.end - old.start, old.start)));
        let length = items.len() as u32;
        if length == 0 {
            return 0;
        }
        let fitting = self.free.range((length, 0)..(length + 1, 0)).next().copied();
        let first = fitting.and_then(|run| self.free.take(&run)).map_or(self.items.len() as u32, |(_, first)| first);
        self.items.write(first as usize, items);
        first
    }
}

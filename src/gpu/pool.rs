//! A storage buffer that mirrors host tables, and uploads only what has changed in them.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use gridcast_core::Result;
use gridcast_core::kernel::{Cursor, Journal, Tracked};
use gridcast_core::support::invalid;

use super::context::{BINDING_WORDS, Context};

/// Edits this close together, in words, go up as one.
const GAP_WORTH_COPYING: usize = 8;

/// A buffer may always grow to this size to keep tables that the current call does not use.
const ROOMY_WORDS: usize = 8 << 20;
/// The most ids of dropped tables that are remembered.
const MOST_DROPPED: usize = 1 << 16;

/// A host table, or with no bytes a region that only the GPU writes.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub id: u64,
    pub words: usize,
    bytes: &'a [u8],
    journal: Option<(&'a Journal, usize)>,
}

impl<'a> Source<'a> {
    pub const NONE: Self = Self::scratch(0, 0);

    pub fn tracked<T: bytemuck::Pod>(table: &'a Tracked<T>) -> Self {
        let journal = table.journal();
        Self { journal: Some((journal, size_of::<T>())), ..Self::constant(journal.cursor().table, table) }
    }

    pub fn constant<T: bytemuck::Pod>(id: u64, items: &'a [T]) -> Self {
        Self { id, words: size_of_val(items) / 4, bytes: bytemuck::cast_slice(items), journal: None }
    }

    pub const fn scratch(id: u64, words: usize) -> Self {
        Self { id, words, bytes: &[], journal: None }
    }

    /// Its words with room to grow by a share of them. What only the GPU writes gets a new region when it grows.
    fn with_spare(&self, share: usize) -> usize {
        self.words + self.bytes.len() / 4 / share
    }

    fn cursor(&self) -> Cursor {
        self.journal.map_or(Cursor::constant(self.id), |(journal, _)| journal.cursor())
    }

    /// The words that differ from a copy made at `seen`.
    fn changes(&self, seen: Cursor) -> Vec<Range<usize>> {
        let edits = self.journal.and_then(|(journal, size)| {
            Some(journal.since(seen)?.map(move |edit| edit.start * size / 4..(edit.end * size).div_ceil(4)))
        });
        let Some(edits) = edits else { return std::iter::once(0..self.bytes.len() / 4).collect() };
        let mut edits: Vec<Range<usize>> = edits.collect();
        edits.sort_unstable_by_key(|edit| edit.start);
        edits.dedup_by(|next, kept| {
            let joins = next.start <= kept.end + GAP_WORTH_COPYING;
            if joins {
                kept.end = kept.end.max(next.end);
            }
            joins
        });
        edits
    }
}

struct Region {
    words: Range<usize>,
    seen: Cursor,
    /// Whether it has been made anew since [`Pool::take_is_blank`] last asked.
    is_blank: bool,
}

pub struct Pool {
    context: Context,
    pub buffer: wgpu::Buffer,
    /// Words at the start that are never handed out.
    reserved: usize,
    used: usize,
    regions: HashMap<u64, Region>,
    /// Tables that were dropped for room, and whether one of them has been wanted since the last drop.
    dropped: HashSet<u64>,
    is_too_small: bool,
    pub uploaded_bytes: u64,
    /// How often it has started over.
    pub epoch: u64,
}

impl Pool {
    pub fn new(context: &Context, reserved: usize) -> Self {
        Self {
            context: context.clone(),
            buffer: context.storage(1024),
            reserved,
            used: reserved,
            regions: HashMap::new(),
            dropped: HashSet::new(),
            is_too_small: false,
            uploaded_bytes: 0,
            epoch: 0,
        }
    }

    /// Zero for an empty table.
    pub fn address(&self, source: &Source<'_>) -> u32 {
        self.regions.get(&source.id).map_or(0, |region| region.words.start as u32)
    }

    /// Whether what kernels have written in a region has been lost since this was last asked.
    pub fn take_is_blank(&mut self, source: &Source<'_>) -> bool {
        self.regions.get_mut(&source.id).is_none_or(|region| std::mem::take(&mut region.is_blank))
    }

    pub fn forget(&mut self) {
        self.regions.clear();
        self.epoch += 1;
        self.used = self.reserved;
    }

    /// Gives each source a region and records the copies that bring it up to date. They go through
    /// the encoder, so work recorded earlier still sees the earlier contents.
    pub fn sync(&mut self, encoder: &mut wgpu::CommandEncoder, sources: &[Source<'_>]) -> Result<()> {
        if !self.place(sources, true) {
            // Starting over drops the tables that are no longer used.
            let distinct: HashMap<u64, &Source<'_>> = sources.iter().map(|source| (source.id, source)).collect();
            let needed = distinct.values().map(|source| source.words).fold(self.reserved, usize::saturating_add);
            let ample = distinct.values().map(|source| source.with_spare(1)).fold(self.reserved, usize::saturating_add);
            let unused = self.regions.keys().filter(|id| !distinct.contains_key(id));
            if self.dropped.len() > MOST_DROPPED {
                self.dropped.clear();
            }
            self.dropped.extend(unused);
            self.forget();
            if needed > BINDING_WORDS {
                let [bytes, limit] = [needed, BINDING_WORDS].map(|words| words as u64 * 4);
                return Err(invalid!("the world needs {bytes} bytes in one GPU buffer, but the limit is {limit}"));
            }
            // Worlds used by turns must come to fit together, but old ones must not pile up for ever.
            let most = if std::mem::take(&mut self.is_too_small) { BINDING_WORDS } else { ROOMY_WORDS };
            let doubled = (self.buffer.size() as usize / 2).min(most);
            let size = ample.max(doubled).min(BINDING_WORDS);
            if size > self.buffer.size() as usize / 4 {
                self.buffer = self.context.storage(size);
            }
            self.place(sources, size >= ample);
        }
        let (mut bytes, mut copies) = (Vec::new(), Vec::new());
        for source in sources {
            let Some(region) = self.regions.get_mut(&source.id).filter(|region| region.seen != source.cursor()) else {
                continue;
            };
            let seen = std::mem::replace(&mut region.seen, source.cursor());
            for change in source.changes(seen).into_iter().filter(|change| !change.is_empty()) {
                copies.push((bytes.len(), (region.words.start + change.start) * 4, change.len() * 4));
                bytes.extend_from_slice(&source.bytes[change.start * 4..change.end * 4]);
            }
        }
        if !bytes.is_empty() {
            let staging = self.context.filled(wgpu::BufferUsages::COPY_SRC, &bytes);
            for (from, to, size) in copies {
                encoder.copy_buffer_to_buffer(&staging, from as u64, &self.buffer, to as u64, size as u64);
            }
            self.uploaded_bytes += bytes.len() as u64;
        }
        Ok(())
    }

    /// Returns whether everything fits. With `spare`, a table gets room to grow by half.
    fn place(&mut self, sources: &[Source<'_>], spare: bool) -> bool {
        for source in sources {
            if self.regions.get(&source.id).map_or(0, |region| region.words.len()) < source.words {
                let words = self.used..self.used + if spare { source.with_spare(2) } else { source.words };
                self.used = words.end;
                self.is_too_small |= self.dropped.remove(&source.id);
                self.regions.insert(source.id, Region { words, seen: Cursor::default(), is_blank: true });
            }
        }
        self.used <= self.buffer.size() as usize / 4
    }
}

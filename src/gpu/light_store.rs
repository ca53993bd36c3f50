//! The room on the device for all worlds' patches of light. `shaders/light/store.wgsl` has its layout.

use gridcast_core::kernel::Plans;

use super::context::Context;
use super::pool::Source;
use super::shaders::{FIRST_SLICE, ORDER_WORDS, PATCH_WORDS, PATCHES_A_SLICE, SLOT_WORDS};

/// The store then takes under half of the scene buffer.
const MOST_SLICES: u32 = 12;
pub const ORDERS_WORDS: usize = (FIRST_SLICE + 3 * MOST_SLICES) as usize;
/// No table has this id.
const STORE_ID: u64 = u64::MAX;

pub struct LightStore {
    pub plans: Plans,
    /// The patches that it has room for. It never shrinks.
    pub room: u32,
    /// The request kernel writes it, and the dispatches that fill patches take their sizes from it.
    pub orders: wgpu::Buffer,
}

impl LightStore {
    pub fn new(context: &Context) -> Self {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT | wgpu::BufferUsages::COPY_DST;
        Self { plans: Plans::default(), room: 0, orders: context.buffer(usage, ORDERS_WORDS * 4) }
    }

    /// Makes room for the worlds that have plans. Returns whether it has grown.
    pub fn fit(&mut self) -> bool {
        let slices = self.plans.patches().div_ceil(PATCHES_A_SLICE as usize).min(MOST_SLICES as usize);
        let before = self.room;
        self.room = before.max(slices as u32 * PATCHES_A_SLICE);
        self.room > before
    }

    pub fn slots(&self) -> u32 {
        (2 * self.room).next_power_of_two()
    }

    /// The count and the slots, which begin as zeros.
    pub fn table_words(&self) -> u32 {
        1 + self.slots() * SLOT_WORDS
    }

    pub fn source(&self) -> Source<'static> {
        Source::scratch(STORE_ID, (self.table_words() + self.room * (ORDER_WORDS + PATCH_WORDS)) as usize)
    }
}

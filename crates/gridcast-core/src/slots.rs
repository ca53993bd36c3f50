//! Things that are known by ids. An id is a slot, which is reused, and above that the slot's generation, which is not.
//! So the id of a thing that has been removed names nothing.

use crate::error::{Result, invalid, within};
use crate::record::constants;

constants! {
    /// The bits of an id that are its slot.
    SLOT_MASK = 0xffff;
}

/// Ids stay below this, so that a pixel's id can mark a sprite's by its top bit.
const IDS: u32 = 1 << 31;

#[inline(always)]
pub fn slot_of(id: u32) -> usize {
    (id & SLOT_MASK) as usize
}

/// The ids of one kind of thing, as a saved game keeps them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ids {
    /// Those of the things, in their order.
    pub used: Vec<u32>,
    /// Those that new things will get, the last first.
    pub free: Vec<u32>,
    /// Slots that have had every generation. They start again only when no other is left.
    pub worn: Vec<u32>,
}

impl Ids {
    /// What a slot's id gains each time that its thing is removed.
    pub const ONE_GENERATION: u32 = SLOT_MASK + 1;
}

/// There are at most `MOST` slots.
#[derive(Clone, Debug)]
pub struct Slots<T, const MOST: usize> {
    slots: Vec<Option<(u32, T)>>,
    free: Vec<u32>,
    worn: Vec<u32>,
}

impl<T, const MOST: usize> Default for Slots<T, MOST> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new(), worn: Vec::new() }
    }
}

impl<T, const MOST: usize> Slots<T, MOST> {
    /// No things yet, but the first to be added get `ids.used`.
    pub fn expecting(ids: Ids) -> Result<Self> {
        let count = within("the number of ids", ids.used.len() + ids.free.len() + ids.worn.len(), 0..=MOST)?;
        let mut is_taken = vec![false; count];
        for &id in ids.used.iter().chain(&ids.free).chain(&ids.worn) {
            let slot = is_taken.get_mut(slot_of(id)).filter(|is_taken| !**is_taken && id < IDS);
            *slot.ok_or_else(|| invalid!("the id {id} does not fit among the others"))? = true;
        }
        let slots = std::iter::repeat_with(|| None).take(count).collect();
        Ok(Self { slots, free: ids.free.into_iter().chain(ids.used.into_iter().rev()).collect(), worn: ids.worn })
    }

    pub fn ids(&self) -> Ids {
        Ids { used: self.iter().map(|(id, _)| id).collect(), free: self.free.clone(), worn: self.worn.clone() }
    }

    pub fn count(&self) -> usize {
        self.slots.len() - self.free.len() - self.worn.len()
    }

    /// The id that [`Self::insert`] will give. `what` names the count, for the error.
    pub fn next_id(&self, what: &str) -> Result<u32> {
        within(what, self.count() + 1, 0..=MOST)?;
        let worn = self.worn.last().filter(|_| self.slots.len() == MOST);
        Ok(self.free.last().or(worn).copied().unwrap_or(self.slots.len() as u32))
    }

    /// Takes the id that [`Self::next_id`] gave.
    pub fn insert(&mut self, id: u32, thing: T) {
        if slot_of(id) == self.slots.len() {
            self.slots.push(None);
        } else if self.free.pop().is_none() {
            self.worn.pop();
        }
        self.slots[slot_of(id)] = Some((id, thing));
    }

    pub fn get(&self, id: u32) -> Option<&T> {
        let (own, thing) = self.slots.get(slot_of(id))?.as_ref()?;
        (*own == id).then_some(thing)
    }

    /// The id must name a thing.
    pub fn replace(&mut self, id: u32, thing: T) {
        self.slots[slot_of(id)] = Some((id, thing));
    }

    pub fn remove(&mut self, id: u32) -> Option<T> {
        let (_, thing) = self.slots.get_mut(slot_of(id))?.take_if(|(own, _)| *own == id)?;
        match id + Ids::ONE_GENERATION {
            next if next < IDS => self.free.push(next),
            _ => self.worn.push(id & SLOT_MASK),
        }
        Some(thing)
    }

    /// In the order of their slots.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        self.slots.iter().flatten().map(|(id, thing)| (*id, thing))
    }
}

#[test]
fn no_id_comes_twice_until_every_slot_is_worn() {
    let mut slots = Slots::<(), 2>::default();
    let mut issue = || {
        let id = slots.next_id("things").unwrap();
        slots.insert(id, ());
        slots.remove(id).unwrap();
        slots = Slots::expecting(slots.ids()).unwrap();
        id
    };
    let generations = IDS / Ids::ONE_GENERATION;
    let ids = std::collections::HashSet::<u32>::from_iter((0..2 * generations).map(|_| issue()));
    assert_eq!(ids.len() as u32, 2 * generations);
    assert_eq!(issue(), 1);
}

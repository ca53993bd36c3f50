//! Names the properties of the convention that have had no effect.

use std::collections::BTreeSet;

use super::keys::is_same;
use super::properties::Properties;
use crate::reading::Reading;

/// The keys named so far. Each is named once, with the first thing that has it.
#[derive(Default)]
pub struct Unread(BTreeSet<&'static str>);

impl Unread {
    /// This comes after all has been built, since a property that is inherited is idle only if no heir has used it.
    /// `level_only` are further keys that this kind of owner has in our own format.
    pub fn check(
        &mut self,
        properties: &Properties,
        level_only: &[&'static str],
        owner: impl Fn() -> String,
        reading: &mut Reading,
    ) {
        for key in properties.never_read().filter(|key| self.0.insert(key)) {
            reading.warn(format_args!("the property {key} is left to the game: it has no effect on {}", owner()));
        }
        // The allowance bounds this search as it does the gathering of the same data.
        if reading.allowance.is_spent() {
            return;
        }
        for &key in level_only {
            if !self.0.contains(key) && properties.data.entries().any(|(name, _)| is_same(name, key)) {
                self.0.insert(key);
                reading.warn(format_args!(
                    "the property {key} of {} is left to the game: only our own level format can set it",
                    owner()
                ));
            }
        }
    }
}

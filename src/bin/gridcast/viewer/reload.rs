//! Notices when a map's files are saved.
//!
//! It looks at the files by name, so it needs no folder to exist or to last, follows links wherever they
//! lead today, and works on network drives, none of which holds for the system's own notices.

use std::fs::Permissions;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// Editors save in several steps, so a change counts once the files are the same at the next look.
const BETWEEN_LOOKS: Duration = Duration::from_millis(120);
/// However slow looking or loading is, it is left undone for this many times as long as it took.
const IDLE_SHARE: u32 = 20;

/// When to repeat what began at `start` and has just ended.
pub fn next_turn(start: Instant, least_pause: Duration) -> Instant {
    Instant::now() + least_pause.max(start.elapsed() * IDLE_SHARE)
}

/// When a file was modified and created, its length and its permissions.
type Stamp = (Option<SystemTime>, Option<SystemTime>, u64, Permissions);

fn stamp(file: &Path) -> Option<Stamp> {
    let found = file.metadata().ok()?;
    Some((found.modified().ok(), found.created().ok(), found.len(), found.permissions()))
}

pub struct Watch {
    files: Vec<PathBuf>,
    stamps: Vec<Option<Stamp>>,
    next_look: Instant,
    changed: bool,
}

impl Watch {
    /// `read_at` is when the reading of the files began; one that was saved meanwhile counts as changed.
    pub fn new(files: Vec<PathBuf>, read_at: SystemTime) -> Self {
        let stamps: Vec<_> = files.iter().map(|file| stamp(file)).collect();
        let meanwhile = read_at..=SystemTime::now();
        let changed = stamps.iter().flatten().filter_map(|&(modified, ..)| modified).any(|at| meanwhile.contains(&at));
        Self { files, stamps, next_look: Instant::now() + BETWEEN_LOOKS, changed }
    }

    /// True once after each save.
    pub fn is_due(&mut self, now: Instant) -> bool {
        if now < self.next_look {
            return false;
        }
        let start = Instant::now();
        let stamps: Vec<_> = self.files.iter().map(|file| stamp(file)).collect();
        self.next_look = next_turn(start, BETWEEN_LOOKS);
        let was_changed = std::mem::replace(&mut self.changed, stamps != self.stamps);
        self.stamps = stamps;
        was_changed && !self.changed
    }
}

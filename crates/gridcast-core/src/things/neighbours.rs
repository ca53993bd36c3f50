//! Finds which of some circles overlap, in time that grows with their number and not with its square.

use glam::DVec2;

#[derive(Clone, Copy)]
struct Entry {
    row: i64,
    centre: DVec2,
    radius: f64,
    index: usize,
}

/// Sorted into rows as wide as the widest circle, and along each from west to east.
pub struct Neighbours {
    entries: Vec<Entry>,
    width: f64,
}

impl Neighbours {
    /// Each circle comes with its index, centre and radius.
    pub fn new(circles: impl Iterator<Item = (usize, DVec2, f64)>) -> Self {
        let mut entries =
            Vec::from_iter(circles.map(|(index, centre, radius)| Entry { row: 0, centre, radius, index }));
        let width = 2.0 * entries.iter().map(|entry| entry.radius).fold(f64::MIN_POSITIVE, f64::max);
        entries.iter_mut().for_each(|entry| entry.row = (entry.centre.y / width).floor() as i64);
        entries.sort_unstable_by(|a, b| a.row.cmp(&b.row).then(a.centre.x.total_cmp(&b.centre.x)));
        Self { entries, width }
    }

    /// Visits the indices of each two that overlap, once.
    pub fn each_pair(&self, mut visit: impl FnMut(usize, usize)) {
        let mut below = 0;
        for (place, own) in self.entries.iter().enumerate() {
            let next_row = own.row.saturating_add(1);
            let is_before = |other: &Entry| (other.row, other.centre.x) < (next_row, own.centre.x - self.width);
            below += self.entries[below..].iter().take_while(|other| is_before(other)).count();
            for (first, row) in [(place + 1, own.row), (below.max(place + 1), next_row)] {
                let is_near = |other: &&Entry| other.row == row && other.centre.x <= own.centre.x + self.width;
                for other in self.entries[first..].iter().take_while(is_near) {
                    if own.centre.distance_squared(other.centre) <= (own.radius + other.radius).powi(2) {
                        visit(own.index, other.index);
                    }
                }
            }
        }
    }
}

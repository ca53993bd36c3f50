//! A value for each cell round a centre.

use glam::IVec2;

pub struct Disc<T> {
    pub centre: IVec2,
    pub radius: i32,
    /// Of the square that holds it, row by row.
    values: Vec<T>,
}

impl<T: Clone + Default> Disc<T> {
    pub fn new(centre: IVec2, radius: u32) -> Self {
        Self { centre, radius: radius as i32, values: vec![T::default(); (2 * radius as usize + 1).pow(2)] }
    }

    fn index(&self, cell: IVec2) -> usize {
        (cell - self.centre + self.radius).dot(IVec2::new(1, 2 * self.radius + 1)) as usize
    }

    /// `None` outside it.
    pub fn get(&self, cell: IVec2) -> Option<&T> {
        let is_within = (cell - self.centre).as_i64vec2().length_squared() <= i64::from(self.radius).pow(2);
        is_within.then(|| &self.values[self.index(cell)])
    }

    /// The cell must be within it.
    pub fn at(&mut self, cell: IVec2) -> &mut T {
        let index = self.index(cell);
        &mut self.values[index]
    }
}

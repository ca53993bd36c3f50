//! Many bodies, each of which looks only at its neighbours.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec2, IVec2};

use super::body::Body;
use crate::error::{Result, invalid};
use crate::world::World;

/// Bodies that slide round each other. A move costs the same however many are far away.
///
/// ```
/// use gridcast_core::{Body, Crowd, World};
///
/// let world = World::new(9, 9)?;
/// let mut crowd = Crowd::new(vec![Body::new(&world, [2.0, 4.0]), Body::new(&world, [4.0, 4.0])]);
/// crowd.slide(0, &world, [3.0, 0.0])?;
/// assert!((crowd.bodies()[0].position.x - 3.6).abs() < 1e-6);
/// # Ok::<(), gridcast_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Crowd {
    bodies: Vec<Body>,
    /// The bodies' numbers, by the squares that hold their centres. Each size of body has a size of square, which
    /// is a power of two.
    grids: BTreeMap<i32, HashMap<IVec2, Vec<usize>>>,
}

/// The exponent of the side of the least square that is wider than a body.
fn scale_of(body: &Body) -> i32 {
    libm::frexp(2.0 * body.radius).1
}

fn square_of(point: DVec2, scale: i32) -> IVec2 {
    (point / libm::ldexp(1.0, scale)).floor().as_ivec2()
}

impl Crowd {
    /// The bodies are known by their places in the list.
    pub fn new(bodies: Vec<Body>) -> Self {
        let mut crowd = Self { bodies, grids: BTreeMap::new() };
        (0..crowd.bodies.len()).for_each(|number| crowd.list(number));
        crowd
    }

    /// Where they are now.
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// [`Body::slide_among`] all the others.
    pub fn slide(&mut self, number: usize, world: &World, way: impl Into<DVec2>) -> Result<()> {
        let mut body = *self.body(number)?;
        body.slide_round(world, way.into(), |point, reach| self.near(point, reach))?;
        self.unlist(number);
        self.bodies[number] = body;
        self.list(number);
        Ok(())
    }

    /// [`Body::fall`].
    pub fn fall(&mut self, number: usize, world: &World, gravity: f64, seconds: f64) -> Result<bool> {
        self.body(number)?.fall(world, gravity, seconds)
    }

    fn body(&mut self, number: usize) -> Result<&mut Body> {
        self.bodies.get_mut(number).ok_or_else(|| invalid!("there is no body {number} in this crowd"))
    }

    fn list(&mut self, number: usize) {
        let scale = scale_of(&self.bodies[number]);
        let square = square_of(self.bodies[number].position, scale);
        self.grids.entry(scale).or_default().entry(square).or_default().push(number);
    }

    fn unlist(&mut self, number: usize) {
        let scale = scale_of(&self.bodies[number]);
        let square = square_of(self.bodies[number].position, scale);
        let grid = self.grids.entry(scale).or_default();
        let numbers = grid.entry(square).or_default();
        numbers.retain(|&other| other != number);
        if numbers.is_empty() {
            grid.remove(&square);
        }
    }

    /// In the order of the list, which settles ties.
    fn near(&self, point: DVec2, reach: f64) -> impl Iterator<Item = &Body> {
        let mut numbers = Vec::<usize>::new();
        for (&scale, grid) in &self.grids {
            let reach = reach + libm::ldexp(0.5, scale);
            let first = square_of(point - reach, scale);
            let last = square_of(point + reach, scale);
            let squares = (last.as_dvec2() - first.as_dvec2() + 1.0).element_product();
            if squares > grid.len() as f64 {
                let is_near = |square: IVec2| square.clamp(first, last) == square;
                numbers.extend(grid.iter().filter(|(square, _)| is_near(**square)).flat_map(|(_, numbers)| numbers));
            } else {
                let squares = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y)));
                numbers.extend(squares.filter_map(|square| grid.get(&square)).flatten());
            }
        }
        numbers.sort_unstable();
        numbers.into_iter().map(|number| &self.bodies[number])
    }
}

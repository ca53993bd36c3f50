//! The peers that are not crates: what a careful programmer writes from the usual tutorial.

use gridcast::glam::{DVec2, IVec2};
use gridcast::{Camera, Terrain, World};

const TEXTURE: usize = 128;

/// A byte a cell: zero is open, and any other a wall's texture.
pub struct Map {
    pub cells: Vec<u8>,
    pub size: IVec2,
}

impl Map {
    pub fn of(terrain: &impl Terrain, kind: impl Fn(IVec2) -> u8) -> Self {
        let cells = gridcast::cells_in_rectangle(terrain, IVec2::ZERO, IVec2::MAX);
        Self {
            cells: cells.map(|cell| if terrain.material(cell).is_solid() { kind(cell) } else { 0 }).collect(),
            size: terrain.size().as_ivec2(),
        }
    }

    #[inline]
    pub fn get(&self, x: i32, y: i32) -> Option<u8> {
        ((x as u32) < self.size.x as u32 && (y as u32) < self.size.y as u32)
            .then(|| self.cells[(y * self.size.x + x) as usize])
    }

    /// The plain DDA: the distance in lengths of the ray, the wall, and whether it is a north or south face.
    #[inline]
    pub fn cast(&self, from: DVec2, ray: DVec2) -> Option<(f64, u8, bool)> {
        let (mut x, mut y, stride) = (from.x as i32, from.y as i32, ray.recip().abs());
        let (step_x, mut next_x) =
            if ray.x < 0.0 { (-1, from.x.fract() * stride.x) } else { (1, (1.0 - from.x.fract()) * stride.x) };
        let (step_y, mut next_y) =
            if ray.y < 0.0 { (-1, from.y.fract() * stride.y) } else { (1, (1.0 - from.y.fract()) * stride.y) };
        loop {
            let (distance, side) = if next_x < next_y { (next_x, false) } else { (next_y, true) };
            if side {
                (y, next_y) = (y + step_y, next_y + stride.y);
            } else {
                (x, next_x) = (x + step_x, next_x + stride.x);
            }
            match self.get(x, y)? {
                0 => {}
                wall => return Some((distance, wall, side)),
            }
        }
    }

    /// A blast by a Bresenham line to every cell of the disc, each line ending at the first wall.
    pub fn blast(&self, centre: IVec2, radius: i32, mut reach: impl FnMut(IVec2)) {
        for dy in -radius..=radius {
            let half = (radius * radius - dy * dy).isqrt();
            for dx in -half..=half {
                let (goal, mut cell, mut error) = (centre + IVec2::new(dx, dy), centre, dx.abs() - dy.abs());
                while let Some(wall) = self.get(cell.x, cell.y) {
                    if cell == goal {
                        reach(cell);
                    }
                    if cell == goal || wall != 0 {
                        break;
                    }
                    let (moves_x, moves_y) = (i32::from(2 * error > -dy.abs()), i32::from(2 * error < dx.abs()));
                    cell += IVec2::new(moves_x * dx.signum(), moves_y * dy.signum());
                    error += moves_y * dx.abs() - moves_x * dy.abs();
                }
            }
        }
    }
}

/// f64, one thread, floors by row and walls by column. It has no fog, mipmaps or light.
pub struct Renderer {
    map: Map,
    /// By tile: walls are stored a column at a time, which is how they are read.
    walls: Vec<Vec<u32>>,
    flats: [Vec<u32>; 2],
}

impl Renderer {
    pub fn new(world: &World) -> Self {
        let texels = |id: gridcast::TextureId| -> Vec<u32> {
            bytemuck::pod_collect_to_vec(world.texture(id).map_or(&[][..], |texture| texture.rgba()))
        };
        let turned = |texels: Vec<u32>| {
            (0..TEXTURE * TEXTURE)
                .map(|index| texels[(index % TEXTURE * TEXTURE + index / TEXTURE) % texels.len()])
                .collect()
        };
        let empty = world.tile_at([-1, -1]);
        Self {
            map: Map::of(world, |cell| world.cell(cell).index() as u8),
            walls: world.tiles().map(|(_, tile)| turned(texels(tile.walls[0]))).collect(),
            flats: [empty.floor, empty.ceiling.unwrap_or(empty.floor)].map(texels),
        }
    }

    pub fn draw(&self, camera: &Camera, frame: &mut [u32], width: usize) {
        let (height, eye, forward, plane) =
            (frame.len() / width, camera.pose.position, camera.pose.direction(), camera.plane());
        let (focal, wrap) =
            (width as f64 / 2.0 / plane.length(), |place: f64| (place * TEXTURE as f64) as i64 as usize % TEXTURE);
        let (above, below) = frame.split_at_mut(height / 2 * width);
        for (row, (floor, ceiling)) in
            below.chunks_exact_mut(width).zip(above.chunks_exact_mut(width).rev()).enumerate()
        {
            let depth = 0.5 * focal / (row as f64 + 0.5);
            let (mut place, step) = (eye + (forward - plane) * depth, plane * 2.0 * depth / width as f64);
            for (floor, ceiling) in floor.iter_mut().zip(ceiling) {
                let texel = wrap(place.y) * TEXTURE + wrap(place.x);
                (*floor, *ceiling) = (self.flats[0][texel], self.flats[1][texel]);
                place += step;
            }
        }
        for column in 0..width {
            let ray = forward + plane * (2.0 * (column as f64 + 0.5) / width as f64 - 1.0);
            let Some((depth, wall, side)) = self.map.cast(eye, ray) else { continue };
            let (tall, point) = (focal / depth, eye + ray * depth);
            let texels =
                &self.walls[usize::from(wall)][wrap(if side { point.x } else { point.y }) * TEXTURE..][..TEXTURE];
            let (top, step) = ((height as f64 - tall) / 2.0, 1.0 / tall);
            let mut v = (top.max(0.0) - top) * step;
            for row in top.max(0.0) as usize..((top + tall) as usize).min(height) {
                let texel = texels[wrap(v)];
                frame[row * width + column] = if side { texel >> 1 & 0x7f_7f7f } else { texel };
                v += step;
            }
        }
    }
}

use glam::{DVec2, DVec3, IVec2, UVec2};

use super::target::check_frame_size;
use crate::error::{Result, finite, invalid, within};
use crate::fixed::{self, bit_length, mul_div, mul_shift_capped, mul_signed, ticks};
use crate::pose::Pose;
use crate::record::{constants, record};
use crate::world::World;
use crate::world::map::pictures::NO_PICTURE;
use crate::world::scenery::Scenery;
use crate::world::settings::Atmosphere;
use crate::world::sprites::sprite::SpriteId;

constants! {
    /// `View::build`: see [`Needs`](crate::kernel::Needs). The last two are the same build.
    LEAN_BUILD = 0;
    RICH_BUILD = 1;
    TALL_BUILD = 2;
    WITH_MIRRORS = 3;
    NO_SPRITE = u32::MAX;
}

/// Where a frame is seen from, and how. It is checked when it is used.
///
/// ```
/// # use gridcast_core::*;
/// # let mut world = World::new(5, 3)?;
/// # let wall = world.add_tile(Tile::wall(TextureId::GREY))?;
/// # world.set_cell([4, 1], wall)?;
/// let mut camera = Camera::new(Pose::new(1.5, 1.5, 0.0));
/// camera.fov = 90.0;
/// assert_eq!(world.hitscan(&camera, Stops::Sight)?.unwrap().depth, 2.5);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Position and heading.
    pub pose: Pose,
    /// The horizontal field of view, from 1 to 179 degrees; 66 unless set. Pixels are square.
    pub fov: f64,
    /// Degrees above the horizontal, within ±80. The picture shears, so walls stay upright.
    pub pitch: f64,
    /// The height of the eye above zero. `None` puts it the world's eye height above [the floor](World::floor_height).
    pub eye: Option<f64>,
    /// Nothing deeper than this is drawn; infinite unless set.
    pub draw_distance: f64,
    /// Whether surfaces fade into the world's fog with depth; on unless cleared.
    pub depth_shading: bool,
    /// Whether distant surfaces use smaller copies of their textures; on unless cleared.
    pub mipmaps: bool,
    /// The sprite of whoever looks. It shows only in mirrors, and shots pass it.
    pub own_sprite: Option<SpriteId>,
}

record! {
    /// A camera, its frame's size and its world's atmosphere, as the kernels read them.
    pub struct View {
        eye: IVec2,
        /// The direction, with `bits` fraction bits: as many as keep every column's ray within 2²⁹.
        forward: IVec2,
        /// What half a pixel adds to the ray, with `bits + column_bits` fraction bits.
        across: IVec2,
        /// The direction again, Q29.
        facing: IVec2,
        /// The length of `across`; negative if that points to the left.
        spread: i32,
        bits: u32,
        column_bits: u32,
        eye_height: i32,
        width: u32,
        height: u32,
        /// In pixels, Q12, under 2³¹.
        focal: u32,
        /// In half pixels from the top, within 2¹⁹.
        horizon: i32,
        /// A depth (Q16) times this, shifted, is half a pixel's size there (Q32).
        pixel: u32,
        pixel_shift: u32,
        range: u32,
        /// Textures a cell, Q16.
        repeat: u32,
        /// Three bytes, where 128 is full light.
        ambient: u32,
        fog: u32,
        /// Q8; zero for no depth shading.
        fog_distance: u32,
        sky: u32,
        /// The heights of the sky's picture that a climb of one in one reaches, Q16.
        sky_scale: u32,
        /// The last entry of the mip table to use.
        last_mip: u32,
        /// Seconds, Q8.
        time: u32,
        /// Light is sampled every `1 << light_rows` rows.
        light_rows: u32,
        /// Which world: its index on the CPU, and the address of its tables on the GPU.
        world: u32,
        /// The top of all that the world holds.
        highest: i32,
        /// How many of rich, tall and having mirrors its world is.
        build: u32,
        is_smooth: u32,
        /// The id of a sprite that is not drawn.
        hidden: u32,
        padding: u32,
    }
}

impl Camera {
    /// A level camera at the world's eye height.
    pub fn new(pose: Pose) -> Self {
        Self {
            pose,
            fov: 66.0,
            pitch: 0.0,
            eye: None,
            draw_distance: f64::INFINITY,
            depth_shading: true,
            mipmaps: true,
            own_sprite: None,
        }
    }

    /// A level camera at the world's [start](World::start), an eye height over the [start's height](World::start_height).
    pub fn at_start(world: &World) -> Option<Self> {
        let eye = world.start_height().map(|feet| feet + world.atmosphere().eye_height);
        Some(Self { eye, ..Self::new(world.start()?) })
    }

    /// The camera of the classic formula, in which column `c` of `W` casts
    /// `direction + plane × (2(c + ½)/W − 1)`. The plane is taken to point to the right.
    pub fn from_plane(
        position: impl Into<DVec2>,
        direction: impl Into<DVec2>,
        plane: impl Into<DVec2>,
    ) -> Result<Self> {
        let direction = direction.into();
        let unit = fixed::normalized(direction)?;
        let pose = Pose { position: position.into(), yaw: libm::atan2(unit.y, unit.x).to_degrees() };
        Ok(Self { fov: 2.0 * libm::atan2(plane.into().length(), direction.length()).to_degrees(), ..Self::new(pose) })
    }

    /// The camera plane: to the right of the pose's direction, and `tan(fov/2)` long.
    pub fn plane(&self) -> DVec2 {
        self.pose.direction().perp() * tangent(self.fov / 2.0)
    }

    /// The ray through the centre of a column, in a frame `width` pixels wide.
    pub fn ray(&self, column: u32, width: u32) -> DVec2 {
        self.pose.direction() + self.plane() * (2.0 * (f64::from(column) + 0.5) / f64::from(width) - 1.0)
    }

    pub(crate) fn view(&self, world: &Scenery<'_>, size: UVec2) -> Result<View> {
        let eye = fixed::position(self.pose.position)?;
        let direction = fixed::unit(finite("the yaw", self.pose.yaw)?);
        let half = fixed::unit(within("the field of view", self.fov, 1.0..=179.0)? / 2.0);
        let (plane, atmosphere) = (half.y / half.x, world.atmosphere());
        let eye_height = match self.eye {
            Some(eye) => fixed::height("the eye height", eye)?,
            None => world.ground(eye.as_dvec2() / 65536.0) + fixed::length(atmosphere.eye_height),
        };
        let bits = 29 - bit_length((1.0 / half.x) as u32);
        let column_bits = bit_length(size.x - 1);
        let spread = plane * f64::from(1 << column_bits) / f64::from(size.x);
        let focal = f64::from(size.x) / 2.0 / plane;
        let shear = (tangent(within("the pitch", self.pitch, -80.0..=80.0)?) * focal).clamp(-131_072.0, 131_072.0);
        let focal = fixed::round_to(focal, 12) as u32;
        let needs = world.needs();
        let pixel_shift = bit_length(focal) + 3;
        let pack = |[red, green, blue]: [u8; 3]| u32::from_le_bytes([red, green, blue, 0]);
        let sky = atmosphere.sky.map(|sky| world.atlas.get(sky)).transpose()?;
        let sky_shape = sky.map_or(DVec2::ONE, |(texture, _)| texture.size().as_dvec2());
        Ok(View {
            eye,
            forward: fixed::vector(direction, bits),
            across: fixed::vector(direction.perp() * spread, bits),
            facing: fixed::vector(direction, 29),
            spread: fixed::round_to(spread, bits),
            bits,
            column_bits,
            eye_height,
            width: size.x,
            height: size.y,
            focal,
            horizon: size.y as i32 + 2 * fixed::round_to(shear, 0),
            pixel: ((1u64 << (27 + pixel_shift)) / u64::from(focal)) as u32,
            pixel_shift,
            range: fixed::range("the draw distance", self.draw_distance)?,
            repeat: atmosphere.repeat(),
            ambient: Atmosphere::gain(atmosphere.ambient),
            fog: pack(world.settings.fog),
            fog_distance: if self.depth_shading { fixed::round_to(atmosphere.fog_distance, 8) as u32 } else { 0 },
            sky: sky.map_or(NO_PICTURE, |&(_, picture)| picture),
            sky_scale: fixed::length(sky_shape.x / sky_shape.y / std::f64::consts::TAU) as u32,
            last_mip: if self.mipmaps { 15 } else { 0 },
            time: ticks(world.time()),
            light_rows: bit_length(size.y >> 9).min(3),
            world: 0,
            highest: needs.highest,
            build: u32::from(needs.is_rich) + u32::from(needs.is_tall) + u32::from(needs.has_mirrors),
            is_smooth: atmosphere.smooth.into(),
            hidden: self.own_sprite.map_or(NO_SPRITE, SpriteId::index),
            padding: 0,
        })
    }
}

impl World {
    /// Where a point (x, y and height) appears in a `size` frame: pixels across, pixels down, and its depth.
    /// It may lie off the frame or be hidden; `None` if it is not in front of the camera.
    pub fn project(&self, camera: &Camera, size: impl Into<UVec2>, point: impl Into<DVec3>) -> Result<Option<DVec3>> {
        let size = size.into();
        let point = point.into();
        let view = camera.view(&self.into(), check_frame_size(size.x, size.y)?)?;
        fixed::position(point.truncate())?;
        let drop = f64::from(view.eye_height) / 65536.0 - finite("the height", point.z)?;
        let way = point.truncate() - camera.pose.position;
        let depth = camera.pose.direction().dot(way);
        let middle = DVec2::new(size.x.into(), view.horizon.into()) / 2.0;
        let off = DVec2::new(camera.pose.direction().perp_dot(way), drop) * (f64::from(view.focal) / 4096.0);
        Ok((depth > 0.0).then(|| (middle + off / depth).extend(depth)))
    }
}

/// Checks the cameras and deals them out to the worlds in equal runs.
pub fn make_views(worlds: &[Scenery<'_>], cameras: &[Camera], size: UVec2, views: &mut Vec<View>) -> Result<()> {
    if !cameras.len().is_multiple_of(worlds.len()) {
        return Err(invalid!("{} cameras cannot be shared equally among {} worlds", cameras.len(), worlds.len()));
    }
    views.clear();
    for (index, camera) in cameras.iter().enumerate() {
        let world = index / (cameras.len() / worlds.len());
        let view = camera.view(&worlds[world], size);
        let view =
            view.map_err(|error| if cameras.len() > 1 { error.at(format_args!("camera {index}")) } else { error })?;
        views.push(View { world: world as u32, ..view });
    }
    Ok(())
}

fn tangent(degrees: f64) -> f64 {
    let unit = fixed::unit(degrees);
    unit.y / unit.x
}

/// Twins of the functions in `shaders/shared/view.wgsl`.
impl View {
    /// Half pixels from the middle of the frame to the centre of a column.
    #[inline(always)]
    pub fn sideways(&self, column: u32) -> i32 {
        2 * column as i32 + 1 - self.width as i32
    }

    /// Half pixels from the horizon down to the centre of a row.
    #[inline(always)]
    pub fn downward(&self, row: u32) -> i32 {
        2 * row as i32 + 1 - self.horizon
    }

    /// The direction of a column's ray.
    #[inline(always)]
    pub fn ray(&self, column: u32) -> IVec2 {
        self.forward + self.across.map(|part| fixed::product(part, self.sideways(column), self.column_bits))
    }

    /// The first row whose centre is at or below where a height at a depth appears. It may lie off the frame.
    #[inline(always)]
    pub fn row(&self, height: i32, depth: u32) -> i32 {
        let drop = self.eye_height - height;
        let offset = mul_div(drop.unsigned_abs(), self.focal, depth).clamp(1, 1 << 30) as i32;
        (self.horizon * 2048 + offset * drop.signum() + 2047) >> 12
    }

    /// How much of a texture (Q32) half a pixel covers at a depth, with `scale` textures a cell (Q16).
    #[inline(always)]
    pub fn half_pixel(&self, depth: u32, scale: u32) -> u32 {
        mul_shift_capped(mul_shift_capped(depth, scale, 16), self.pixel, self.pixel_shift)
    }

    /// How far down a texture that stands on a height the horizon is, Q32.
    #[inline(always)]
    pub fn v_origin(&self, base: i32, scale: u32) -> u32 {
        ((base - self.eye_height) as u32).wrapping_mul(scale)
    }

    /// The entry of the mip table for a half pixel whose size (Q32) has this many bits.
    #[inline(always)]
    pub fn mip(&self, bits: u32) -> u32 {
        (bits.max(18) - 18).min(self.last_mip)
    }

    /// How much of a surface shows through the fog, Q8.
    #[inline(always)]
    pub fn clearness(&self, depth: u32) -> u32 {
        if self.fog_distance == 0 { 256 } else { (self.fog_distance << 8) / (self.fog_distance + (depth >> 8)) }
    }

    /// How far ahead of the eye a point lies, and how far to its right. Both wrap, which is harmless
    /// for the only points asked about: those close to a ray.
    #[inline(always)]
    pub fn ahead_and_right(&self, point: IVec2) -> (u32, i32) {
        let place = fixed::along_and_across(point - self.eye, self.facing);
        (place.x as u32, place.y)
    }

    /// How far to the right a column's ray is at a depth.
    #[inline(always)]
    pub fn right_at(&self, column: u32, depth: u32) -> i32 {
        mul_signed(fixed::product(self.spread, self.sideways(column), self.column_bits), depth, self.bits)
    }

    /// Whether any of a disc, in cells, can lie in the field of view, or show in a mirror.
    pub fn may_see(&self, centre: DVec2, radius: f64) -> bool {
        let (way, facing) = (centre - self.eye.as_dvec2() / 65536.0, self.facing.as_dvec2() / f64::from(1 << 29));
        let edge = DVec2::new(f64::from(self.focal) / 4096.0, f64::from(self.width) / 2.0).normalize();
        let is_ahead = facing.dot(way) >= -radius;
        self.build == WITH_MIRRORS
            || is_ahead && facing.perp_dot(way).abs() * edge.x - facing.dot(way) * edge.y <= radius
    }
}

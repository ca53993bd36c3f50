//! What readers, tasks and bindings share with the core, so that each rule is kept in one place: its checks, its way of
//! writing files, and the state that a saved world holds. It may change in any release.

pub use crate::area::check_centres;
pub use crate::art::texture::{Missing, check_texture_size};
pub use crate::batch::{check_room, total, total_of};
pub use crate::data::objects::extremes;
pub use crate::error::{finite, invalid, printable, within};
#[cfg(feature = "png")]
pub use crate::file::{folder_of, write_png, write_whole};
pub use crate::grid::{all_cells, check_inside, check_size};
#[cfg(feature = "render")]
pub use crate::render::target::check_frame_size;
pub use crate::slots::Ids;
pub use crate::tile::UNEXPLORED_TILE;
pub use crate::world::movers::{Door, Pushwall, Travel};

//! The arguments that name a map, and loading it by them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use gridcast::formats::{Loaded, Options};
use gridcast::{Terrain, World};

use crate::table::{Space, Units};
use crate::{output, overlap};

#[derive(Args, Clone, Default)]
pub struct MapArgs {
    /// A level, plain grid, image, or Moving AI, ROS, Tiled, LDtk or cub3D map [default: the built-in level]
    pub map: Option<PathBuf>,
    /// The Tiled or LDtk layer that holds the walls
    #[arg(long, value_name = "LAYER")]
    walls: Option<String>,
    /// The level of an LDtk project [default: the first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Tile numbers that are not walls
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    empty_tiles: Vec<u32>,
    /// In a text grid, exactly these symbols are walls
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    wall_symbols: Option<String>,
    /// Make walls of a ROS map's unexplored cells
    #[arg(long)]
    unknown_solid: bool,
}

impl MapArgs {
    #[cfg(feature = "viewer")]
    pub fn of(path: PathBuf) -> Self {
        Self { map: Some(path), ..Self::default() }
    }

    /// Reads a map file with the chosen options.
    pub fn read(&self, path: &Path) -> Result<Loaded> {
        let mut options = Options::default();
        (options.walls, options.level) = (self.walls.clone(), self.level.clone());
        (options.empty_tiles, options.unknown_is_solid) = (self.empty_tiles.clone(), self.unknown_solid);
        options.wall_symbols = self.wall_symbols.clone();
        Ok(options.load(path)?)
    }

    pub fn warn(&self, warnings: &[String]) {
        warnings.iter().for_each(|warning| output::warn(format_args!("{}: {warning}", self.name())));
    }

    /// The world, and the files that it came from.
    pub fn load_with_files(&self) -> Result<(World, Vec<PathBuf>)> {
        let Some(path) = &self.map else { return Ok((gridcast::builtin_level()?, Vec::new())) };
        let loaded = self.read(path)?;
        self.warn(&loaded.warnings);
        Ok((loaded.world, loaded.files))
    }

    pub fn load(&self) -> Result<World> {
        Ok(self.load_with_files()?.0)
    }

    /// Loads the map for a command that also reads `tables`, and refuses `outputs` that would write over either.
    pub fn load_sparing<'a>(&self, tables: impl IntoIterator<Item = &'a Path>, outputs: &[&Path]) -> Result<World> {
        let (world, mut inputs) = self.load_with_files()?;
        inputs.extend(tables.into_iter().map(Path::to_owned));
        overlap::check(outputs, &inputs).map(|()| world)
    }

    /// The frame that poses on this map are given in.
    pub fn space(&self, world: &World, is_metric: bool) -> Result<Space> {
        let frame = world.metric_frame();
        if is_metric && frame.is_none() {
            bail!("{}: --metric needs a map with a resolution, such as a ROS map", self.name());
        }
        let units = if is_metric { Units::MetresAndRadians } else { Units::CellsAndDegrees };
        Ok(Space { frame, rows: world.size().y, units })
    }

    pub fn name(&self) -> String {
        self.map.as_ref().map_or("the built-in level".to_owned(), |path| path.display().to_string())
    }
}

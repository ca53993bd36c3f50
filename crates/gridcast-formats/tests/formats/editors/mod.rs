//! What Tiled and LDtk show beyond plain tiles on a grid.

mod classes;
mod game_data;
mod ldtk;
mod lua;
mod outlines;
mod samples;
mod settings;
mod tiled;
mod walls;
mod xml;

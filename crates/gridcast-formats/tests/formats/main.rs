//! Every map format, through the public API.

mod archives;
mod common;
mod cub;
mod damage;
mod editors;
mod errors;
mod files;
mod height;
mod keys;
mod ldtk;
mod level;
mod light;
mod plain;
mod resaved;
mod robots;
mod saving;
mod sources;
mod tiled;
mod trust;
mod version_2;

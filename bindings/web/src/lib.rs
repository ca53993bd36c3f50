//! What the page calls. The viewer, the lab, `verify` and `bench` are `gridcast::app`'s, as on the desktop.

#![cfg(target_arch = "wasm32")]

mod files;
mod lab;
mod level;
mod measure;
mod previews;
mod screen;
mod settings;
mod stage;
mod values;

//! Tasks for training agents, stepped and observed in batches.
//!
//! ```
//! use gridcast_envs::{Envs, Seeds, Settings, Task};
//! use gridcast_core::Engine;
//!
//! let mut engine = Engine::new();
//! let mut envs = Envs::new(Settings::new(Task::Maze), 8)?;
//! let mut pixels = vec![0; 8 * envs.observation_size()];
//! envs.reset(&engine, |env| Some(Seeds::stream(env as u64)))?;
//! let actions = envs.expert_actions();
//! envs.step(&engine, &actions)?;
//! envs.views(&mut engine, &Vec::from_iter(0..8), &mut pixels)?;
//! assert!(envs.statuses().all(|status| status.steps == 1));
//! # Ok::<(), gridcast_core::Error>(())
//! ```
//!
//! An environment's trajectory depends only on its settings, seeds and actions: not on the size of
//! its batch, the threads or the backend.

#![warn(missing_docs)]
#![forbid(unsafe_code)]

mod art;
mod batch;
mod episode;
mod expert;
mod level;
mod maze;
mod observe;
mod paths;
mod people;
mod settings;
mod stage;
mod survey;

pub use batch::{Envs, Seeds};
pub use episode::{Action, STATE_BYTES, Status};
pub use maze::maze;
pub use observe::Measures;
pub use settings::{Settings, Task};

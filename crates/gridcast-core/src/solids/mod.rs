//! What is solid. This is the only code that knows what a tile's heights, roof and shape mean.
//!
//! What a cell holds is compiled once into a [`Stack`](records::Stack) of [`Solid`](records::Solid)s, and pictures,
//! picks, traces, bodies and paths all read that.

pub mod compile;
pub mod content;
pub mod fitting;
pub mod outline;
pub mod pile;
pub mod records;
pub mod table;

//! Tuned rays.

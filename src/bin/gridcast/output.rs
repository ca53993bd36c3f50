//! Writes results: each file whole or not at all.

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use gridcast::app::draw::canvas::Canvas;
use gridcast::{Frame, formats::printable};
use image::ImageEncoder;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::sink::{Sink, hold_signals_for};

/// Lets `write` fill a file, or standard output if there is no path.
pub fn to(path: Option<&Path>, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut sink = path.map_or_else(|| Ok(Sink::standard_output()), Sink::file)?;
    write(&mut sink)?;
    sink.finish()
}

/// Writes an opaque canvas as a PNG file.
pub fn save_canvas(canvas: &Canvas, path: &Path) -> Result<()> {
    let mut png = Vec::new();
    let encoder = image::codecs::png::PngEncoder::new(&mut png);
    encoder.write_image(canvas.0.data(), canvas.0.width(), canvas.0.height(), image::ExtendedColorType::Rgba8)?;
    to(Some(path), |out| Ok(out.write_all(&png)?))
}

pub fn save_frame(frame: &Frame, path: &Path) -> Result<()> {
    let _hold = hold_signals_for(path);
    Ok(frame.save_png(path)?)
}

/// The first of `gridcast-001.png` and its like that nothing has.
pub fn free_picture_name() -> PathBuf {
    let mut names = (1..).map(|number| PathBuf::from(format!("gridcast-{number:03}.png")));
    names.find(|name| is_free(name)).unwrap_or_default()
}

pub fn is_free(path: &Path) -> bool {
    path.symlink_metadata().is_err()
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// A device or a pipe, whose name cannot say what format it wants.
pub fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev") && path.extension().is_none()
}

/// A bar on standard error, shown only on a terminal.
pub fn progress(count: usize, unit: &str) -> Result<ProgressBar> {
    let style =
        ProgressStyle::with_template(&format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left"))?;
    Ok(ProgressBar::new(count as u64).with_style(style).with_finish(ProgressFinish::AndClear))
}

/// Messages quote names and files, which must not steer the terminal.
pub fn warn(message: impl Display) {
    eprintln!("warning: {}", printable(&message.to_string()));
}

pub fn report_error(message: &str) {
    eprintln!("error: {}", printable(message));
}

/// An error and its causes. The library's messages already say what their sources do.
pub fn describe(error: &anyhow::Error) -> String {
    let length = error.chain().position(|cause| cause.is::<gridcast::Error>()).map_or(usize::MAX, |last| last + 1);
    error.chain().take(length).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

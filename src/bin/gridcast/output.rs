//! Writes results: each file whole or not at all.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use gridcast::app::draw::canvas::Canvas;
use image::ImageEncoder;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Lets `write` fill a file, or standard output if there is no path.
pub fn to(path: Option<&Path>, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let buffered = |sink: &mut dyn Write| {
        let mut sink = BufWriter::with_capacity(1 << 16, sink);
        write(&mut sink)?;
        Ok(sink.flush()?)
    };
    let Some(path) = path else { return buffered(&mut std::io::stdout().lock()) };
    // A failure to write is the file's; any other keeps its own message.
    let mut other = None;
    let written = gridcast::formats::write_whole(path, |file| {
        buffered(file).map_err(|error: anyhow::Error| {
            error.downcast::<std::io::Error>().unwrap_or_else(|error| {
                other = Some(error);
                std::io::ErrorKind::Other.into()
            })
        })
    });
    other.map_or_else(|| Ok(written?), Err)
}

/// Lets `write` fill a file that may not have been asked for.
pub fn maybe_to(path: Option<&Path>, write: impl FnOnce(Option<&mut dyn Write>) -> Result<()>) -> Result<()> {
    if path.is_some() { to(path, |sink| write(Some(sink))) } else { write(None) }
}

/// Writes an opaque canvas as a PNG file.
pub fn save_canvas(canvas: &Canvas, path: &Path) -> Result<()> {
    to(Some(path), |out| {
        let encoder = image::codecs::png::PngEncoder::new(out);
        Ok(encoder.write_image(
            canvas.0.data(),
            canvas.0.width(),
            canvas.0.height(),
            image::ExtendedColorType::Rgba8,
        )?)
    })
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

pub fn warn_of_overflow(overflowed: bool) {
    if overflowed {
        eprintln!("warning: a column held more surfaces or sprites than the limits allow, so the farthest are missing");
    }
}

/// An error and its causes. The library's messages already say what their sources do.
pub fn describe(error: &anyhow::Error) -> String {
    let length = error.chain().position(|cause| cause.is::<gridcast::Error>()).map_or(usize::MAX, |last| last + 1);
    error.chain().take(length).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

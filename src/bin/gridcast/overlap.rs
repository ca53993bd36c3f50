//! Keeps a command's outputs off its inputs and off each other.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;
/// Stands for an output with no name, which the shell may have sent to a file.
pub const STANDARD_OUTPUT: &str = "/dev/stdout";

/// Where a write to `path` lands, even if nothing is there yet.
fn destination(path: &Path) -> Option<PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let end = std::iter::successors(std::path::absolute(path).ok(), follow).take(MOST_LINKS + 1).last()?;
    Some(end.parent()?.canonicalize().ok()?.join(end.file_name()?))
}

/// Only regular files are compared, since that opens them, and opening a pipe waits for its other end.
fn is_one_file(first: &Path, second: &Path) -> bool {
    first.is_file() && second.is_file() && same_file::is_same_file(first, second).unwrap_or(false)
}

pub fn check(outputs: &[&Path], inputs: &[PathBuf]) -> Result<()> {
    for (index, output) in outputs.iter().enumerate() {
        if let Some(input) = inputs.iter().find(|input| is_one_file(output, input)) {
            bail!("{}: this would write over the input {}; choose another output", output.display(), input.display());
        }
        let place = destination(output);
        let clashes = |other: &Path| is_one_file(output, other) || (place.is_some() && place == destination(other));
        if let Some(other) = outputs[..index].iter().find(|other| clashes(other)) {
            let both = format!("{} and {}", other.display(), output.display());
            bail!("{both} are one file, but the outputs each need a file of their own");
        }
    }
    Ok(())
}

//! Notices when a map's files are saved.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{RecursiveMode, Watcher};

/// Editors save in several steps, so a change counts once the files have been quiet this long.
const SETTLING: Duration = Duration::from_millis(120);

pub struct Watch {
    _watcher: Option<notify::RecommendedWatcher>,
    events: Receiver<notify::Result<notify::Event>>,
    files: Vec<PathBuf>,
    changed: Option<Instant>,
}

impl Watch {
    pub fn new(files: &[PathBuf]) -> Self {
        // Folders are watched, not files: many editors save by renaming a new file over the old.
        let resolve = |file: &PathBuf| {
            let file = file.canonicalize().or_else(|_| std::path::absolute(file)).ok()?;
            Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?))
        };
        let (files, (sender, events)) = (Vec::from_iter(files.iter().filter_map(resolve)), channel());
        let watcher = notify::recommended_watcher(sender).and_then(|mut watcher| {
            files
                .iter()
                .filter_map(|file| file.parent())
                .try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?;
            Ok(watcher)
        });
        let watcher =
            watcher.inspect_err(|cause| eprintln!("warning: the map will not reload when it is saved: {cause}")).ok();
        Self { _watcher: watcher, events, files, changed: None }
    }

    /// True once after each save.
    pub fn is_due(&mut self) -> bool {
        let matters =
            |event: &notify::Event| !event.kind.is_access() && event.paths.iter().any(|path| self.files.contains(path));
        if self.events.try_iter().flatten().filter(matters).count() > 0 {
            self.changed = Some(Instant::now());
        }
        self.changed.take_if(|changed| changed.elapsed() >= SETTLING).is_some()
    }
}

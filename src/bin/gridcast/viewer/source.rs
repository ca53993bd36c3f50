//! The map that the viewer shows: loads it, and loads it again when it is saved or mended.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use gridcast::{Camera, World};

use super::reload::{Watch, next_turn};
use crate::args::ViewArgs;
use crate::map::MapArgs;
use crate::output::describe;

const BETWEEN_RETRIES: Duration = Duration::from_millis(400);

pub struct Opened {
    pub world: World,
    pub camera: Camera,
    pub is_reloaded: bool,
    pub warnings: Vec<String>,
}

/// A load that failed does not tell all the files that it depends on, so it is simply tried again.
struct Failure {
    message: String,
    /// The file that was dropped on the window, unless it is the present map that failed.
    dropped: Option<PathBuf>,
    retry_at: Instant,
}

pub struct Source {
    pub args: ViewArgs,
    watch: Watch,
    failure: Option<Failure>,
}

impl Source {
    pub fn new(args: ViewArgs, files: Vec<PathBuf>) -> Self {
        Self { args, watch: Watch::new(files, SystemTime::now()), failure: None }
    }

    /// Why the last load failed.
    pub fn problem(&self) -> Option<&str> {
        self.failure.as_ref().map(|failure| failure.message.as_str())
    }

    /// The new level, if one is due and loads. A map that is only reloaded keeps `camera`.
    pub fn poll(&mut self, now: Instant, camera: Camera) -> Option<Opened> {
        if self.watch.is_due(now) {
            return self.load(None, camera);
        }
        let dropped = self.failure.as_ref().filter(|failure| now >= failure.retry_at)?.dropped.clone();
        self.load(dropped, camera)
    }

    /// Loads a dropped file, or else the present map. The layer and level chosen for one do not carry over to another.
    pub fn load(&mut self, dropped: Option<PathBuf>, mut camera: Camera) -> Option<Opened> {
        let mut args = self.args.clone();
        if let Some(path) = &dropped {
            args.common.map = MapArgs::of(path.clone());
            args.camera.pose = None;
        }
        camera.eye = args.camera.eye;
        let path = args.common.map.map.as_ref()?;
        let start = Instant::now();
        let read_at = SystemTime::now();
        let mut read = || -> Result<_> {
            let mut loaded = args.common.map.read(path)?;
            args.resistance.apply(&mut loaded.world)?;
            if dropped.is_some() {
                camera = args.camera.camera(&loaded.world, &args.common.map)?;
            }
            Ok(loaded)
        };
        match read() {
            Ok(loaded) => {
                *self = Self { args, watch: Watch::new(loaded.files, read_at), failure: None };
                self.args.common.map.warn(&loaded.warnings);
                Some(Opened { world: loaded.world, camera, is_reloaded: dropped.is_none(), warnings: loaded.warnings })
            }
            Err(error) => {
                let message = describe(&error);
                if self.problem() != Some(&message) {
                    crate::output::report_error(&message);
                }
                self.failure = Some(Failure { message, dropped, retry_at: next_turn(start, BETWEEN_RETRIES) });
                None
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use clap::Parser;
    use gridcast::Terrain;

    use super::*;

    fn watching(map: &Path) -> Source {
        let args = crate::args::Cli::parse_from(["gridcast".as_ref(), map]).view;
        let (_, files) = args.common.map.load_with_files().unwrap();
        Source::new(args, files)
    }

    /// The width of the level that comes up once every pause has passed.
    fn next_width(source: &mut Source) -> Option<u32> {
        let later = || Instant::now() + Duration::from_secs(3600);
        let opened = (0..3).filter_map(|_| source.poll(later(), Camera::new(Default::default()))).last();
        opened.map(|opened| opened.world.size().x)
    }

    #[test]
    fn a_file_that_a_broken_save_named_is_read_once_it_is_mended() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
        let yaml = |image| format!("image: {image}\nresolution: 1\norigin: [0, 0, 0]\n");
        write("map.yaml", &yaml("a.pgm"));
        write("a.pgm", "P2 1 1 255 255");
        let mut source = watching(&folder.path().join("map.yaml"));
        assert_eq!(next_width(&mut source), None);

        write("map.yaml", &yaml("new/b.pgm"));
        assert_eq!(next_width(&mut source), None);
        assert!(source.problem().unwrap().contains("b.pgm"));
        fs::create_dir(folder.path().join("new")).unwrap();
        write("new/b.pgm", "P2 2 1");
        assert_eq!(next_width(&mut source), None);
        write("new/b.pgm", "P2 2 1 255 255 255");
        assert_eq!(next_width(&mut source), Some(2));
        assert_eq!(source.problem(), None);
        write("new/b.pgm", "P2 3 1 255 255 255 255");
        assert_eq!(next_width(&mut source), Some(3));
        assert_eq!(next_width(&mut source), None);
    }

    #[test]
    fn a_folder_that_is_made_anew_is_still_watched() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("maps");
        let map = folder.join("map.txt");
        let make = |width| {
            fs::create_dir_all(&folder).unwrap();
            fs::write(&map, format!("{0}\n{1}\n{0}\n", "#".repeat(width), ".".repeat(width))).unwrap();
        };
        make(3);
        let mut source = watching(&map);
        for (width, is_seen_missing) in [(4, false), (5, true)] {
            fs::remove_dir_all(&folder).unwrap();
            if is_seen_missing {
                assert_eq!(next_width(&mut source), None);
            }
            make(width);
            assert_eq!(next_width(&mut source), Some(width as u32));
        }
        make(6);
        assert_eq!(next_width(&mut source), Some(6));
    }

    #[test]
    fn a_broken_file_that_was_dropped_opens_once_it_is_mended() {
        let folder = tempfile::tempdir().unwrap();
        let map = folder.path().join("map.txt");
        let mut source = Source::new(crate::args::Cli::parse_from(["gridcast"]).view, Vec::new());
        assert!(source.load(Some(map.clone()), Camera::new(Default::default())).is_none());
        fs::write(&map, "###\n#P#\n###").unwrap();
        assert_eq!(next_width(&mut source), Some(3));
        assert_eq!(source.args.common.map.map, Some(map));
    }
}

//! An output that is being written. A file takes its place only when it is finished.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Result, anyhow};

use crate::signals::Hold;

const BUFFER_BYTES: usize = 1 << 16;
/// How often an unfinished file looks whether the program was told to stop.
const SIGNAL_CHECK: Duration = Duration::from_millis(20);

/// Holds signals back for a file that is written by way of a temporary one. A pipe has none, and may block for ever.
pub fn hold_signals_for(path: &Path) -> Option<Hold> {
    (path.is_file() || !path.exists()).then(Hold::new)
}

/// A thread that keeps a temporary file, so that it can throw it away however busy the command is.
struct Keeper {
    /// `true` puts the file in its place.
    verdict: Sender<bool>,
    thread: Option<JoinHandle<gridcast::Result<()>>>,
}

impl Keeper {
    fn open(path: &Path) -> Result<(Self, File)> {
        let path = path.to_owned();
        let (hand_over, opened) = channel();
        let (verdict, verdicts) = channel();
        let thread = std::thread::Builder::new().spawn(move || {
            let hold = hold_signals_for(&path);
            gridcast::formats::write_whole(&path, |file| {
                let _ = hand_over.send(file.try_clone()?);
                while !hold.as_ref().is_some_and(Hold::is_keeping_a_signal) {
                    match verdicts.recv_timeout(SIGNAL_CHECK) {
                        Ok(true) => return Ok(()),
                        Err(RecvTimeoutError::Timeout) => {}
                        _ => break,
                    }
                }
                Err(ErrorKind::Interrupted.into())
            })
        })?;
        let mut keeper = Self { verdict, thread: Some(thread) };
        let file = opened.recv().or_else(|gone| keeper.close(false).and(Err(gone.into())))?;
        Ok((keeper, file))
    }

    fn close(&mut self, keep: bool) -> Result<()> {
        let Some(thread) = self.thread.take() else { return Ok(()) };
        let _ = self.verdict.send(keep);
        Ok(thread.join().map_err(|_| anyhow!("a file could not be closed"))??)
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        let _ = self.close(false);
    }
}

/// Its errors name it. Dropped unfinished, it leaves the old file as it was.
pub struct Sink {
    name: String,
    out: BufWriter<Box<dyn Write>>,
    keeper: Option<Keeper>,
}

impl Sink {
    pub fn file(path: &Path) -> Result<Self> {
        let (keeper, file) = Keeper::open(path)?;
        let out = BufWriter::with_capacity(BUFFER_BYTES, Box::new(file) as _);
        Ok(Self { name: path.display().to_string(), out, keeper: Some(keeper) })
    }

    pub fn standard_output() -> Self {
        let out = BufWriter::with_capacity(BUFFER_BYTES, Box::new(io::stdout().lock()) as _);
        Self { name: "standard output".to_owned(), out, keeper: None }
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        drop(self.out);
        self.keeper.map_or(Ok(()), |mut keeper| keeper.close(true))
    }

    fn blame(&self, cause: io::Error) -> io::Error {
        // Only standard output may be cut short by its reader without that being a failure.
        let kind = if self.keeper.is_none() { cause.kind() } else { ErrorKind::Other };
        io::Error::new(kind, format!("{}: cannot be written: {cause}", self.name))
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write_all(bytes).map(|()| bytes.len()).map_err(|cause| self.blame(cause))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().map_err(|cause| self.blame(cause))
    }
}

//! Holds back Ctrl-C and its like until no temporary file is left.

use std::ffi::c_int;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::consts::signal::*;
use signal_hook::{flag, low_level};

/// The signals that are sent to end a program, and that it can catch.
#[cfg(unix)]
const FATAL: &[c_int] = &[SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU, SIGXFSZ];
#[cfg(not(unix))]
const FATAL: &[c_int] = &[SIGINT, SIGTERM];

struct Signals {
    /// The signal that is being held back, or 0.
    caught: Arc<AtomicUsize>,
    /// While this is set, a signal ends the program at once.
    unheld: Arc<AtomicBool>,
    holds: Mutex<usize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals { caught: Arc::default(), unheld: Arc::new(true.into()), holds: Mutex::new(0) };
    for &signal in FATAL.iter().filter(|&&signal| !is_ignored(signal)) {
        // A signal that cannot be caught just keeps its usual effect.
        let _ = flag::register_conditional_default(signal, Arc::clone(&signals.unheld))
            .and_then(|_| flag::register_usize(signal, Arc::clone(&signals.caught), signal as usize));
    }
    signals
});

/// A signal that the parent has switched off, as `nohup` does, must stay so.
#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: the structure is plain data, and with no new action the call only fills it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}

/// While one of these exists, a signal waits. The last to be dropped lets it end the program.
pub struct Hold(());

impl Hold {
    pub fn new() -> Self {
        let mut holds = SIGNALS.holds.lock().unwrap_or_else(PoisonError::into_inner);
        *holds += 1;
        SIGNALS.unheld.store(false, SeqCst);
        Self(())
    }

    pub fn is_keeping_a_signal(&self) -> bool {
        SIGNALS.caught.load(SeqCst) != 0
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let mut holds = SIGNALS.holds.lock().unwrap_or_else(PoisonError::into_inner);
        *holds -= 1;
        SIGNALS.unheld.store(*holds == 0, SeqCst);
        if *holds == 0 && self.is_keeping_a_signal() {
            // Dying of the signal, unlike exiting, also stops the loop of a shell that ran us.
            let _ = low_level::emulate_default_handler(SIGNALS.caught.load(SeqCst) as c_int);
        }
    }
}

//! How the automatic backend picks: by timing both on the caller's own work, readback included.

use std::collections::HashMap;
use std::time::Duration;

/// Opening a device and compiling kernels takes about this long, so the CPU must have spent as much
/// on one kind of call before the GPU is tried.
const WORTH_A_TRIAL: Duration = Duration::from_secs(1);
/// The first run compiles and uploads, so the best of a few counts.
const TRIALS: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Views,
    Rays,
    Scans,
    Sight,
    Blasts,
}

#[derive(Default)]
struct Record {
    cpu_total: Duration,
    gpu_runs: u32,
    /// The best seconds for a unit of work on the CPU, then on the GPU.
    best: [Option<f64>; 2],
}

/// Calls of one job whose sizes are within a factor of two count as one kind.
#[derive(Default)]
pub struct Chooser(HashMap<(Kind, u32), Record>);

impl Chooser {
    fn record(&mut self, kind: Kind, work: usize) -> &mut Record {
        self.0.entry((kind, work.max(1).ilog2())).or_default()
    }

    pub fn prefers_gpu(&mut self, kind: Kind, work: usize) -> bool {
        let record = self.record(kind, work);
        record.cpu_total >= WORTH_A_TRIAL && (record.gpu_runs < TRIALS || record.best[1] < record.best[0])
    }

    pub fn note(&mut self, kind: Kind, work: usize, on_gpu: bool, time: Duration) {
        let (record, rate) = (self.record(kind, work), time.as_secs_f64() / work.max(1) as f64);
        let best = &mut record.best[usize::from(on_gpu)];
        *best = Some(best.map_or(rate, |best| best.min(rate)));
        if on_gpu {
            record.gpu_runs = record.gpu_runs.saturating_add(1);
        } else {
            record.cpu_total += time;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choices(gpu_milliseconds: u64) -> String {
        let mut chooser = Chooser::default();
        let call = |_| {
            let on_gpu = chooser.prefers_gpu(Kind::Views, 1000);
            chooser.note(Kind::Views, 1000, on_gpu, Duration::from_millis(if on_gpu { gpu_milliseconds } else { 400 }));
            if on_gpu { 'g' } else { 'c' }
        };
        (0..9).map(call).collect()
    }

    #[test]
    fn the_gpu_is_tried_late_and_kept_only_if_it_is_faster() {
        assert_eq!(choices(100), "cccgggggg");
        assert_eq!(choices(900), "cccgggccc");
    }
}

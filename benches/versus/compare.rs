//! Today's library against an earlier one. Run it by `scripts/bench-against`.

// The same jobs are built on each library.
#[path = "."]
mod before {
    use earlier as gridcast;
    pub mod jobs;
}
#[path = "."]
mod now {
    use today as gridcast;
    #[allow(clippy::duplicate_mod)]
    pub mod jobs;
}

use std::time::{Duration, Instant};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
/// Does the work once. If it is given a list, it also puts its results there.
type Run = Box<dyn FnMut(Option<&mut Vec<u8>>) -> Result>;
/// A row's name, and how to set its work up.
type Job = (String, Box<dyn FnOnce() -> Result<Run>>);

const TURN: Duration = Duration::from_millis(15);
const RACE: Duration = Duration::from_millis(2000);
const FEWEST_TURNS: u32 = 4;

/// The best seconds of each.
fn race(runs: &mut [Run; 2]) -> Result<[f64; 2]> {
    let start = Instant::now();
    let mut best = [f64::MAX; 2];
    for _ in (0..).take_while(|&turns| turns < FEWEST_TURNS || start.elapsed() < RACE) {
        for (run, best) in runs.iter_mut().zip(&mut best) {
            let turn = Instant::now();
            while turn.elapsed() < TURN {
                let one = Instant::now();
                run(None)?;
                *best = best.min(one.elapsed().as_secs_f64());
            }
        }
    }
    Ok(best)
}

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let maps: Vec<&str> = arguments.iter().filter_map(|argument| argument.strip_prefix("--map=")).collect();
    let words = arguments.iter().filter(|argument| !argument.starts_with("--map="));
    println!("| job | earlier, ms | today, ms | speed-up |\n|---|--:|--:|--:|");
    let mut rows = 0;
    let mut differing = 0;
    for ((name, earlier), (_, today)) in before::jobs::all(&maps)?.into_iter().zip(now::jobs::all(&maps)?) {
        if !words.clone().all(|word| name.to_lowercase().contains(&word.to_lowercase())) {
            continue;
        }
        let mut runs = [earlier()?, today()?];
        let mut results = [Vec::new(), Vec::new()];
        runs.iter_mut().zip(&mut results).try_for_each(|(run, result)| run(Some(result)))?;
        let note = if results[0] == results[1] { "" } else { " (the results differ)" };
        differing += usize::from(results[0] != results[1]);
        let [earlier, today] = race(&mut runs)?.map(|seconds| seconds * 1e3);
        println!("| {name}{note} | {earlier:.3} | {today:.3} | {:.2}× |", earlier / today);
        rows += 1;
    }
    match (rows, differing) {
        (0, _) => Err("no job has all those words".into()),
        (_, 0) => Ok(()),
        _ => Err(format!("the results of {differing} jobs differ").into()),
    }
}

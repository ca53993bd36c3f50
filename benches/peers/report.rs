//! Timing, tables and the chart.

use std::time::{Duration, Instant};

use crate::Result;

const TURN: Duration = Duration::from_millis(20);
const FEWEST_ROUNDS: u32 = 3;

/// The best seconds of each contender. They take turns, so that a busy spell hurts all alike.
pub fn race<const N: usize>(seconds: f64, mut contenders: [&mut dyn FnMut() -> Result; N]) -> Result<[f64; N]> {
    let start = Instant::now();
    let mut best = [f64::MAX; N];
    for _ in (0..).take_while(|&rounds| rounds < FEWEST_ROUNDS || start.elapsed().as_secs_f64() < seconds) {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            // A short one runs several times, so that its threads and caches are warm too.
            let turn = Instant::now();
            while turn.elapsed() < TURN {
                let run = Instant::now();
                contender()?;
                *best = best.min(run.elapsed().as_secs_f64());
            }
        }
    }
    Ok(best)
}

/// Makes a contender of work that cannot fail.
pub fn surely(mut work: impl FnMut()) -> impl FnMut() -> Result {
    move || {
        work();
        Ok(())
    }
}

/// Passes on how alike two contenders' outputs are, from 0 to 1, unless they did different work.
pub fn agreement(name: &str, likeness: f64, least: f64) -> Result<f64> {
    if likeness >= least {
        return Ok(likeness);
    }
    Err(format!("{name}: the outputs agree by {likeness:.3}, and must by {least}").into())
}

pub fn heading(title: &str, columns: &[&str]) {
    println!("\n### {title}\n\n| {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len() - 1));
}

fn times(ratio: f64) -> String {
    format!("{ratio:.*}×", usize::from(ratio < 100.0) + usize::from(ratio < 3.0))
}

/// Prints a row of figures, then of ratios.
pub fn row(name: &str, figures: &[f64], ratios: &[f64]) {
    let round = |value: f64| format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 3.0) as usize);
    let cells = figures.iter().copied().map(round).chain(ratios.iter().copied().map(times));
    println!("| {name} | {} |", cells.collect::<Vec<_>>().join(" | "));
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

/// Speed-ups over peers, on one thread each.
#[derive(Default)]
pub struct Report(Vec<(String, f64)>);

impl Report {
    pub fn add(&mut self, name: impl Into<String>, ratio: f64) {
        self.0.push((name.into(), ratio));
    }

    /// Bars on a logarithmic axis. They start at 1×, so a loss points left.
    pub fn chart(&self) -> String {
        const NAMES_END: f64 = 410.0;
        const EVEN: f64 = 560.0;
        const PIXELS_A_DECADE: f64 = 170.0;
        let bottom = 50 + 26 * self.0.len();
        let x = |ratio: f64| EVEN + ratio.log10() * PIXELS_A_DECADE;
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="960" height="{}" font-family="sans-serif" font-size="13">"#,
            bottom + 30
        );
        svg += "\n<rect width='100%' height='100%' fill='white'/>\n<text x='12' y='26' font-size='16'>gridcast's speed over a peer's, on one thread each unless stated (orange: gridcast is slower)</text>\n";
        for ratio in [0.3, 1.0, 3.0, 10.0, 30.0, 100.0] {
            svg += &format!(
                "<path d='M{0:.0} 44V{bottom}' stroke='#ddd'/><text x='{0:.0}' y='{1}' text-anchor='middle'>{ratio}×</text>\n",
                x(ratio),
                bottom + 18
            );
        }
        for ((name, ratio), y) in self.0.iter().zip((48..).step_by(26)) {
            let colour = if *ratio >= 1.0 { "#3b82b8" } else { "#d9772b" };
            let name = name.replace('&', "&amp;").replace('<', "&lt;");
            let left = x(*ratio).min(EVEN);
            let right = x(*ratio).max(EVEN);
            svg += &format!("<text x='{NAMES_END}' y='{}' text-anchor='end'>{name}</text>", y + 14);
            svg += &format!("<rect x='{left:.0}' y='{y}' width='{:.0}' height='18' fill='{colour}'/>", right - left);
            svg += &format!("<text x='{:.0}' y='{}'>{}</text>\n", right + 6.0, y + 14, times(*ratio));
        }
        svg + "</svg>\n"
    }
}

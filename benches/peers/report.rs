//! Timing, tables and the chart.

use std::time::{Duration, Instant};

/// The best seconds of each contender. They take turns, so that a busy spell hurts all alike.
pub fn race<const N: usize>(seconds: f64, mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let (start, mut best, mut rounds) = (Instant::now(), [f64::MAX; N], 0);
    while rounds < 3 || start.elapsed().as_secs_f64() < seconds {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            // A short one runs several times, so that its threads and caches are warm too.
            let turn = Instant::now();
            while turn.elapsed() < Duration::from_millis(20) {
                let run = Instant::now();
                contender();
                *best = best.min(run.elapsed().as_secs_f64());
            }
        }
        rounds += 1;
    }
    best
}

pub fn heading(title: &str, columns: &[&str]) {
    println!("\n### {title}\n\n| {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len() - 1));
}

/// Prints a row of figures, then of ratios.
pub fn row(name: &str, figures: &[f64], ratios: &[f64]) {
    let round = |value: f64| format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 3.0) as usize);
    let cells = figures.iter().map(|&figure| round(figure)).chain(
        ratios.iter().map(|&ratio| format!("{ratio:.*}×", usize::from(ratio < 100.0) + usize::from(ratio < 3.0))),
    );
    println!("| {name} | {} |", cells.collect::<Vec<_>>().join(" | "));
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

/// Speed-ups over peers, with their targets.
#[derive(Default)]
pub struct Report(Vec<(String, f64, f64)>);

impl Report {
    pub fn add(&mut self, name: impl Into<String>, ratio: f64, target: f64) {
        self.0.push((name.into(), ratio, target));
    }

    /// Bars on a logarithmic axis, each with a tick at its target.
    pub fn chart(&self) -> String {
        let (left, bottom) = (370.0, 50 + 26 * self.0.len());
        let x = |ratio: f64| left + ratio.max(1.0).log10() * 170.0;
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="880" height="{}" font-family="sans-serif" font-size="13">"#,
            bottom + 30
        );
        svg += "\n<rect width='100%' height='100%' fill='white'/>\n<text x='12' y='26' font-size='16'>Times faster than the peer (black tick: the target)</text>\n";
        for ratio in [1.0, 3.0, 10.0, 30.0, 100.0, 300.0] {
            svg += &format!(
                "<path d='M{0:.0} 44V{bottom}' stroke='#ddd'/><text x='{0:.0}' y='{1}' text-anchor='middle'>{ratio}×</text>\n",
                x(ratio),
                bottom + 18
            );
        }
        for ((name, ratio, target), y) in self.0.iter().zip((48..).step_by(26)) {
            let (colour, name) =
                (if ratio >= target { "#3b82b8" } else { "#d9772b" }, name.replace('&', "&amp;").replace('<', "&lt;"));
            svg += &format!("<text x='{}' y='{}' text-anchor='end'>{name}</text>", left - 8.0, y + 14);
            svg += &format!("<rect x='{left}' y='{y}' width='{:.0}' height='18' fill='{colour}'/>", x(*ratio) - left);
            svg += &format!("<path d='M{:.0} {}v22' stroke='black' stroke-width='2'/>", x(*target), y - 2);
            svg += &format!("<text x='{:.0}' y='{}'>{ratio:.1}×</text>\n", x(ratio.max(*target)) + 6.0, y + 14);
        }
        svg + "</svg>\n"
    }
}

//! A coarse check that a peer draws our scene.

const BLOCKS_ACROSS: usize = 60;
pub const LEAST_LIKENESS: f64 = 0.5;

/// Each block's colour, less the mean of its row of blocks. A plain ceiling over a plain floor is then nothing at all.
fn detail(frame: &[u8], width: usize) -> Vec<f64> {
    let side = width / BLOCKS_ACROSS;
    let row_of_blocks = |bytes: &[u8]| {
        let mut channels = [[0.0; BLOCKS_ACROSS]; 3];
        for (pixel, colour) in bytes.chunks_exact(4).enumerate() {
            channels.iter_mut().zip(colour).for_each(|(sums, &byte)| sums[pixel % width / side] += f64::from(byte));
        }
        channels.map(|sums| sums.map(|sum| sum - sums.iter().sum::<f64>() / BLOCKS_ACROSS as f64))
    };
    frame.chunks_exact(4 * width * side).flat_map(row_of_blocks).flatten().collect()
}

/// The correlation of two RGBA frames, over blocks since the contenders filter differently. It is zero if either has no detail.
pub fn likeness(frames: [&[u8]; 2], width: usize) -> f64 {
    let [first, second] = frames.map(|frame| detail(frame, width));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(&first, &second) / (dot(&first, &first) * dot(&second, &second)).sqrt().max(1.0)
}

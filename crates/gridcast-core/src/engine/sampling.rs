//! Smooths edges by drawing colour at a multiple of a view's size, and taking the mean of each square of samples.

use fearless_simd::dispatch;

use crate::render::{PixelLayout, Target};
use crate::threads::{PerThread, Threads};

pub struct Sampling {
    pub each_way: u32,
    pub samples: Vec<[u8; 4]>,
    /// For layouts whose rows cannot be written in place.
    means: Vec<[u8; 4]>,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { each_way: 1, samples: Vec::new(), means: Vec::new() }
    }
}

impl Sampling {
    /// Fills a target's colour from the samples.
    pub fn resolve(&mut self, threads: &Threads, mut target: Target<'_>) {
        let Self { each_way, samples, means } = self;
        let each_way = *each_way as usize;
        let width = target.size.x as usize;
        let pixels = target.pixels_per_view();
        let find_means = |means: &mut [[u8; 4]]| {
            let rows = means.chunks_mut(width).zip(samples.chunks(width * each_way * each_way));
            threads.share(&mut PerThread::default(), rows, |(), (row, samples)| {
                dispatch!(threads.level, _simd => if each_way == 2 { find_row::<2>(row, samples) } else { find_row::<3>(row, samples) });
            });
        };
        let Some((_, layout, bytes)) = target.wanted().next() else { return };
        if layout == PixelLayout::Rgba {
            return find_means(bytes.as_chunks_mut().0);
        }
        means.resize(bytes.len() / layout.bytes_per_pixel(), [0; 4]);
        find_means(means);
        for (view, means) in bytes.chunks_mut(pixels * layout.bytes_per_pixel()).zip(means.chunks(pixels)) {
            means.iter().enumerate().for_each(|(pixel, &mean)| layout.put(view, pixel, u32::from_le_bytes(mean)));
        }
    }
}

#[inline(always)]
fn find_row<const N: usize>(row: &mut [[u8; 4]], samples: &[[u8; 4]]) {
    let squares = samples.as_chunks::<N>().0;
    let lines: [_; N] = std::array::from_fn(|line| &squares[line * row.len()..][..row.len()]);
    for (column, pixel) in row.iter_mut().enumerate() {
        let mut sums = [0; 2];
        for sample in lines.iter().flat_map(|line| line[column]).map(u32::from_le_bytes) {
            sums[0] += sample & 0xff_00ff;
            sums[1] += sample >> 8 & 255;
        }
        let mean = |sum: u32| ((sum & 0xffff) + (N * N / 2) as u32) / (N * N) as u32;
        *pixel = (mean(sums[0]) | mean(sums[1]) << 8 | mean(sums[0] >> 16) << 16 | 0xff00_0000).to_le_bytes();
    }
}

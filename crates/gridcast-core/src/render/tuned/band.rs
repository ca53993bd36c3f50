//! Some rows of one view in the caller's memory, and how sixteen pixels are written there.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32};

use super::lanes::{Array, LANES, Lanes, load, splat, texel_offset};
use crate::render::layout::{GREY_BLUE, GREY_GREEN, GREY_RED, PixelLayout};
use crate::render::target::Target;
use crate::simd::{pack_rgb, prefetch, split_channels};

/// One plane's part of a band. Only channels that come apart use the second and third run of bytes.
pub struct Plane<'a> {
    pub number: u32,
    pub layout: PixelLayout,
    runs: [&'a mut [u8]; 3],
}

pub struct Band<'a> {
    pub rows: std::ops::Range<u32>,
    pub planes: [Option<Plane<'a>>; 3],
}

/// Cuts one view into bands of a height.
pub fn bands<'a>(target: Target<'a>, height: usize) -> impl ExactSizeIterator<Item = Band<'a>> {
    let size = target.size;
    let layouts = [0, 1, 2].map(|plane| target.layout_of(plane));
    let mut numbers = 0..;
    let mut rest = target.planes.map(|bytes| {
        let number = numbers.next()?;
        let layout = layouts[number as usize];
        let mut bytes = bytes?;
        let run = if layout == PixelLayout::ChannelsFirst { bytes.len() / 3 } else { bytes.len() };
        Some(Plane { number, layout, runs: [(); 3].map(|()| bytes.split_off_mut(..run).unwrap_or_default()) })
    });
    (0..size.y).step_by(height).map(move |top| {
        let rows = top..size.y.min(top + height as u32);
        let pixels = rows.len() * size.x as usize;
        Band { rows, planes: rest.each_mut().map(|plane| plane.as_mut().map(|plane| plane.take(pixels))) }
    })
}

impl<'a> Plane<'a> {
    #[inline(always)]
    pub fn reborrow(&mut self) -> Plane<'_> {
        Plane { number: self.number, layout: self.layout, runs: self.runs.each_mut().map(|run| &mut **run) }
    }

    /// The pixels of a plane that has four bytes for each.
    pub fn words(&mut self) -> &mut [[u8; 4]] {
        self.runs[0].as_chunks_mut().0
    }

    fn take(&mut self, pixels: usize) -> Self {
        let each = if self.layout == PixelLayout::ChannelsFirst { 1 } else { self.layout.bytes_per_pixel() };
        let runs = self.runs.each_mut().map(|run| run.split_off_mut(..pixels * each).unwrap_or_default());
        Self { runs, ..*self }
    }

    /// Writes the first `count` lanes, from a pixel of the band on.
    #[inline(always)]
    pub fn put<S: Simd>(&mut self, pixel: usize, count: usize, colours: Lanes<S>) {
        // With one call, whole strips too would go by way of the memory that parts of strips are cut from.
        if count == LANES {
            self.write(pixel, LANES, colours);
        } else {
            self.write(pixel, count, colours);
        }
    }

    #[inline(always)]
    fn write<S: Simd>(&mut self, pixel: usize, count: usize, colours: Lanes<S>) {
        let [first, second, third] = &mut self.runs;
        match self.layout {
            PixelLayout::Rgba => copy::<{ 4 * LANES }>(first, pixel, count, &colours.bitcast::<u8x64<S>>().to_array()),
            PixelLayout::Rgb => copy::<{ 3 * LANES }>(first, pixel, count, &pack_rgb(colours)),
            PixelLayout::ChannelsFirst => {
                let [red, green, blue] = split_channels(colours);
                copy::<LANES>(first, pixel, count, &red);
                copy::<LANES>(second, pixel, count, &green);
                copy::<LANES>(third, pixel, count, &blue);
            }
            PixelLayout::Grey => {
                let simd = colours.token();
                let green: Lanes<S> = (colours.bitcast::<u16x32<S>>() >> 8).bitcast();
                let sum = texel_offset(colours & 0xff_00ff, splat(simd, GREY_RED | GREY_BLUE << 16))
                    + texel_offset(green, splat(simd, GREY_GREEN));
                copy::<LANES>(first, pixel, count, &split_channels(sum + 128)[1]);
            }
        }
    }

    /// Writes a line to each row, from column `left` on.
    #[inline(always)]
    pub fn put_down<S: Simd>(&mut self, simd: S, lines: &[Array], left: usize, count: usize, width: usize) {
        for (row, line) in lines.iter().enumerate() {
            let pixel = row * width + left;
            // The next strip's memory arrives while its tile is painted.
            self.prefetch(pixel + 2 * LANES - 1);
            self.put(pixel, count, load(simd, line));
        }
    }

    /// Asks for the memory of a pixel ahead of its use.
    #[inline(always)]
    pub fn prefetch(&self, pixel: usize) {
        match self.layout {
            PixelLayout::ChannelsFirst => self.runs.iter().for_each(|run| prefetch(run, pixel)),
            layout => prefetch(self.runs[0], pixel * layout.bytes_per_pixel()),
        }
    }
}

#[inline(always)]
fn copy<const BYTES: usize>(run: &mut [u8], pixel: usize, count: usize, bytes: &[u8; BYTES]) {
    let each = BYTES / LANES;
    if count == LANES {
        run[pixel * each..][..BYTES].copy_from_slice(bytes);
    } else {
        // A call to copy any number of bytes would make the loop around it keep its vectors in memory.
        let mut left = count;
        for pixels in [8, 4, 2, 1] {
            if left >= pixels {
                left -= pixels;
                run[(pixel + left) * each..][..pixels * each].copy_from_slice(&bytes[left * each..][..pixels * each]);
            }
        }
    }
}

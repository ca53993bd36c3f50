// A sight window has a bit for each cell of the square round a disc, in rows padded to 64 bits.

// In 32-bit words.
fn window_stride(radius: u32) -> u32 {
    return ((2u * radius + 64u) >> 6u) * 2u;
}

pub(crate) fn simd_level() -> fearless_simd::Level {
    fearless_simd::Level::new()
}

// The pixel pass's output when a pixel is a whole word: RGBA, depth or ids.

@group(0) @binding(4) var<storage, read_write> output: array<u32>;

fn put(row: u32, value: u32) {
    output[job.output + first_pixel + column + row * view.width] = value;
}

fn painted(row: u32) -> u32 {
    return output[job.output + first_pixel + column + row * view.width];
}

fn finish(index: u32) {}

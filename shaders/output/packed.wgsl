// The pixel pass's output when pixels share words: RGB, channels first, or grey. A workgroup paints into
// a tile, then writes each of the tile's rows as a run of bytes. Twin of the core's render/layout.rs.

@group(0) @binding(4) var<storage, read_write> output: array<atomic<u32>>;

var<workgroup> tile: array<u32, BAND * WORKGROUP>;

fn place_in_tile(row: u32) -> u32 {
    return (row - band) * WORKGROUP + (column & (WORKGROUP - 1u));
}

fn put(row: u32, value: u32) {
    tile[place_in_tile(row)] = value;
}

fn painted(row: u32) -> u32 {
    return tile[place_in_tile(row)];
}

fn grey(colour: u32) -> u32 {
    return (dot(channels(colour), vec3(GREY_RED, GREY_GREEN, GREY_BLUE)) + 128u) >> 8u;
}

// Up to four pixels from a column of the tile on. Those past the row's ends are never written.
fn four_pixels(row: u32, first: u32) -> vec4<u32> {
    let at = row * WORKGROUP + ((first + vec4(0u, 1u, 2u, 3u)) & vec4(WORKGROUP - 1u));
    return vec4(tile[at.x], tile[at.y], tile[at.z], tile[at.w]);
}

fn word_of(bytes: vec4<u32>) -> u32 {
    return bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u);
}

// Writes the bytes of a word that lie in a run. Its other bytes are another workgroup's.
fn write(word: u32, value: u32, run: vec2<u32>) {
    let first = 4u * word;
    if first >= run.x && first + 4u <= run.y {
        atomicStore(&output[job.output + word], value);
    } else if first + 4u > run.x && first < run.y {
        let mask = (FAR << (8u * (max(run.x, first) - first))) & (FAR >> (8u * (first + 4u - min(run.y, first + 4u))));
        atomicAnd(&output[job.output + word], ~mask);
        atomicOr(&output[job.output + word], value & mask);
    }
}

fn finish(index: u32) {
    workgroupBarrier();
    let left = column - index;
    let width = min(WORKGROUP, view.width - left);
    let height = min(BAND, view.height - band);
    // Four pixels make one word of each channel. A run that starts within a word reaches into one more.
    let is_aligned = ((job.first_byte | view.width) & 3u) == 0u;
    let fours = (width + select(6u, 3u, is_aligned)) >> 2u;
    for (var item = index; item < fours * height; item += WORKGROUP) {
        let row = item / fours;
        let four = item - row * fours;
        let pixel = (band + row) * view.width + left;
        if job.pixel_layout == LAYOUT_RGB {
            let start = job.first_byte + 3u * (first_pixel + pixel);
            // Going back one pixel goes back three bytes, so this many pixels before the run a word begins.
            let back = (0u - start) & 3u;
            let colours = four_pixels(row, 4u * four - back) & vec4(0xffffffu);
            let word = ((start + 12u - 3u * back) >> 2u) + 3u * four;
            let run = vec2(start, start + 3u * width);
            write(word - 3u, colours.x | (colours.y << 24u), run);
            write(word - 2u, (colours.y >> 8u) | (colours.z << 16u), run);
            write(word - 1u, (colours.z >> 16u) | (colours.w << 8u), run);
        } else if job.pixel_layout == LAYOUT_GREY {
            let start = job.first_byte + first_pixel + pixel;
            let colours = four_pixels(row, 4u * four - (start & 3u));
            let greys = vec4(grey(colours.x), grey(colours.y), grey(colours.z), grey(colours.w));
            write((start >> 2u) + four, word_of(greys), vec2(start, start + width));
        } else {
            var colours = vec4(0u);
            for (var channel = 0u; channel < 3u; channel += 1u) {
                let start = job.first_byte + 3u * first_pixel + channel * view.width * view.height + pixel;
                if channel == 0u || !is_aligned {
                    colours = four_pixels(row, 4u * four - (start & 3u));
                }
                write((start >> 2u) + four, word_of((colours >> vec4(8u * channel)) & vec4(255u)), vec2(start, start + width));
            }
        }
    }
}

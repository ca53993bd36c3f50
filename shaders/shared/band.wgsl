// A band of rows of one column, and the spans that cross it.

// The band's first row.
var<private> band: u32;
var<private> ray: vec2<i32>;
// How many of the column's spans are surfaces, and how many it has in all.
var<private> surfaces: u32;
var<private> spans: u32;
// Whether the view is that of the last span, and not the camera's.
var<private> has_own_view: bool;

fn open_band(group: vec3<u32>, index: u32) {
    var counts = 0u;
    if open_view(group, index) {
        counts = work[column_word(0u)];
    }
    band = group.y * BAND;
    ray = column_ray();
    surfaces = counts & 0xffffu;
    spans = surfaces + (counts >> 16u);
}

// Spans are numbered in the order in which they are painted.
fn slot_of_span(number: u32) -> u32 {
    var slot = job.slots - 1u - number;
    if number >= surfaces {
        slot = work[column_word(spans - number)];
    }
    return slot;
}

// The first row of a span within the band, and the row after its last.
fn rows_in_band(slot: u32) -> vec2<u32> {
    let rows = work[span_address(slot)];
    return vec2(max(rows & 0xffffu, band), min(rows >> 16u, band + BAND));
}

fn is_in_band(number: u32) -> bool {
    let rows = rows_in_band(slot_of_span(number));
    return rows.x < rows.y;
}

// The first span from a number on that crosses the band. Neighbouring columns then paint together, whatever their numbers.
fn next_in_band(first: u32) -> u32 {
    var number = first;
    while number < spans && !is_in_band(number) {
        number += 1u;
    }
    return number;
}

// Also takes its view.
fn open_span(slot: u32) -> Span {
    let span = load_Span(span_address(slot));
    if TALL && (has_own_view || needs_own_view(span)) {
        has_own_view = needs_own_view(span);
        look_through(span.lens, vec2(span.eye_x, span.eye_y));
        ray = column_ray();
    }
    return span;
}

fn is_slope(span: Span) -> bool {
    return TALL && (span.style & 3u) == SLOPE;
}

fn needs_own_view(span: Span) -> bool {
    return TALL && (span.lens & OWN_VIEW) != 0u;
}

//! Joins the shaders from their pieces, with the constants and structs that Rust declares.

use std::fmt::Write;

use glam::IVec2;
use gridcast_core::kernel::{
    Bake, Beam, Billboard, FAR, Field, Lamp, Layout, Link, MIP_ENTRIES, Matter, Mip, ONE, STRAIGHT, Solid, Span, Stack,
    StoreyPictures, TilePictures, View, Wedge, constants, record,
};
use gridcast_core::{kernel, limits};

constants! {
    WORKGROUP = 64;
    /// The rows that one invocation paints.
    BAND = 32;
    /// What a waiting part of a ray takes.
    FORK_WORDS = 9;
}

/// The words of a span that only the tall kernels keep are its last.
pub const SHORT_SPAN_WORDS: u32 = std::mem::offset_of!(Span, lens) as u32 / 4;
pub const TALL_SPAN_WORDS: u32 = Span::LAYOUT.words as u32;

record! {
    /// What one dispatch is to do. Addresses count 32-bit words.
    pub struct Job {
        /// The rectangle of a field of summed blasts.
        corner: IVec2,
        extent: IVec2,
        /// The first item and the number of items: columns, rays, lamps or chunks.
        first: u32,
        count: u32,
        /// In the work buffer.
        tables: u32,
        input: u32,
        second_input: u32,
        scratch: u32,
        /// In the output buffer.
        output: u32,
        /// The byte of the first output word at which packed pixels begin, and their `PixelLayout`.
        first_byte: u32,
        pixel_layout: u32,
        /// The first view, and how many columns of each view there are.
        first_view: u32,
        columns: u32,
        /// The room in each column for spans of any kind, and for layers among them.
        slots: u32,
        layers: u32,
        /// The room for the parts of its ray that wait.
        forks: u32,
        padding: u32,
        /// Whether to do only the strips whose spans did not fit before.
        is_redo: u32,
        plane: u32,
        /// The beams in a scan; zero for plain rays.
        beams: u32,
        /// Whether area queries go into one result instead of a window each.
        merged: u32,
        /// In the work buffer: which of the tables each beam or chunk uses. Zero if all beams use the first.
        table_numbers: u32,
    }
}

record! {
    /// Where one world's tables are. In the scene buffer, address zero means that there is none.
    pub struct Tables {
        size: IVec2,
        light_size: IVec2,
        cells: u32,
        texels: u32,
        /// How many texels lie at `texels`, and where the rest would begin if they too were numbered from zero.
        shared_texels: u32,
        own_texels: u32,
        matters: u32,
        clearance: u32,
        stacks: u32,
        solids: u32,
        pictures: u32,
        mips: u32,
        billboards: u32,
        links: u32,
        heads: u32,
        lists_across: u32,
        light_chunks: u32,
        light_store: u32,
        storeys: u32,
        pieces: u32,
    }
}

record! {
    /// A sight or a blast.
    pub struct Query {
        centre: IVec2,
        radius: u32,
        /// Where its result goes, from the job's output.
        window: u32,
        /// For sight, where its open cells go, from the job's scratch.
        scratch: u32,
        force: u32,
        nodes: u32,
        leaves: u32,
        leaf_count: u32,
        weights: u32,
        weight_count: u32,
        /// Which of the job's tables are its world's.
        table: u32,
    }
}

record! {
    /// A buffer of pixels to blit.
    pub struct Picture {
        size: IVec2,
        first: u32,
        decode: u32,
    }
}

#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    Columns,
    Pixels,
    PackedPixels,
    /// The same three for a [rich](kernel::Needs::is_rich) world.
    RichColumns,
    RichPixels,
    RichPackedPixels,
    /// The same for a [tall](kernel::Needs::is_tall) one.
    TallColumns,
    TallPixels,
    TallPackedPixels,
    SweepLight,
    FindMask,
    SumSample,
    Cast,
    /// The same for a grid with wedges, doors that split or cells of several pieces.
    RichCast,
    Sweep,
    Sight,
    Blast,
}

macro_rules! pieces {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl"))),*) };
}

const IN_SCENE: [Layout; 8] = [
    Matter::LAYOUT,
    Stack::LAYOUT,
    Solid::LAYOUT,
    TilePictures::LAYOUT,
    StoreyPictures::LAYOUT,
    Mip::LAYOUT,
    Billboard::LAYOUT,
    Link::LAYOUT,
];
const IN_WORK: [Layout; 7] =
    [Tables::LAYOUT, View::LAYOUT, Beam::LAYOUT, Query::LAYOUT, Wedge::LAYOUT, Lamp::LAYOUT, Bake::LAYOUT];

#[allow(missing_docs)]
impl Kernel {
    pub const ALL: [Self; 17] = [
        Self::Columns,
        Self::Pixels,
        Self::PackedPixels,
        Self::RichColumns,
        Self::RichPixels,
        Self::RichPackedPixels,
        Self::TallColumns,
        Self::TallPixels,
        Self::TallPackedPixels,
        Self::SweepLight,
        Self::FindMask,
        Self::SumSample,
        Self::Cast,
        Self::RichCast,
        Self::Sweep,
        Self::Sight,
        Self::Blast,
    ];

    pub fn entry_point(self) -> &'static str {
        match self {
            Self::FindMask => "find_mask",
            Self::SumSample => "sum_sample",
            _ => "main",
        }
    }

    pub fn source(self) -> String {
        let body = match self {
            Self::Columns | Self::RichColumns | Self::TallColumns => pieces!(
                "shared/grid",
                "shared/walk",
                "shared/view",
                "shared/lens",
                "columns/main",
                "columns/seek",
                "columns/forks",
                "columns/mirrors",
                "columns/slopes",
                "columns/window",
                "columns/faces",
                "columns/billboards",
                "columns/sort"
            ),
            Self::Pixels | Self::RichPixels | Self::TallPixels => {
                pieces!("shared/colour", "shared/view", "shared/lens", "texels", "pixels", "runs", "output/words")
            }
            Self::PackedPixels | Self::RichPackedPixels | Self::TallPackedPixels => {
                pieces!("shared/colour", "shared/view", "shared/lens", "texels", "pixels", "runs", "output/packed")
            }
            Self::SweepLight => pieces!("shared/grid", "shared/opaque_fine", "shared/window", "shared/sector", "sweep"),
            Self::FindMask | Self::SumSample => {
                pieces!("shared/grid", "shared/opaque_fine", "shared/window", "shared/seen", "shared/colour", "light")
            }
            Self::Cast | Self::RichCast => pieces!("shared/grid", "shared/walk", "cast"),
            Self::Sweep => pieces!("shared/grid", "shared/opaque_cells", "shared/window", "shared/sector", "sweep"),
            Self::Sight => {
                pieces!("shared/grid", "shared/opaque_cells", "shared/window", "shared/seen", "shared/wedge", "sight")
            }
            Self::Blast => pieces!("shared/grid", "shared/wedge", "blast"),
        };
        let is_rich = !matches!(self, Self::Columns | Self::Pixels | Self::PackedPixels | Self::Cast);
        let is_tall = matches!(self, Self::TallColumns | Self::TallPixels | Self::TallPackedPixels);
        let span_words = if is_tall { TALL_SPAN_WORDS } else { SHORT_SPAN_WORDS };
        let prelude = prelude(matches!(self, Self::Columns | Self::RichColumns | Self::TallColumns), span_words);
        format!(
            "const RICH = {is_rich};\nconst TALL = {is_tall};\n{prelude}{}{body}",
            pieces!("shared/job", "shared/fixed")
        )
    }

    pub(super) fn reads_texels(self) -> bool {
        BUILDS.iter().any(|[_, pixels @ ..]| pixels.contains(&self))
    }
}

/// For a lean, a rich and a tall world: the kernels for columns, for pixels that are words, and for packed pixels.
pub const BUILDS: [[Kernel; 3]; 3] = [
    [Kernel::Columns, Kernel::Pixels, Kernel::PackedPixels],
    [Kernel::RichColumns, Kernel::RichPixels, Kernel::RichPackedPixels],
    [Kernel::TallColumns, Kernel::TallPixels, Kernel::TallPackedPixels],
];

pub const TICKET_SOURCE: &str = pieces!("ticket");

pub fn blit_source() -> String {
    declaration(&Picture::LAYOUT) + pieces!("blit")
}

/// A device can keep what it reads from a read-only buffer in registers that all invocations share.
fn prelude(writes_work: bool, span_words: u32) -> String {
    let own = [
        ("FAR", FAR),
        ("MIP_ENTRIES", MIP_ENTRIES),
        ("STRAIGHT", STRAIGHT.into()),
        ("SPAN_WORDS", span_words),
        ("REFLECTIONS", limits::REFLECTIONS),
        ("COLUMN_LAYERS", limits::COLUMN_LAYERS),
        ("COLUMN_FORKS", limits::COLUMN_FORKS),
        ("COLUMN_DETOURS", limits::COLUMN_DETOURS),
        ("COLUMN_SPRITE_TESTS", limits::COLUMN_SPRITE_TESTS),
    ];
    let mut text = format!("const ONE: i32 = {};\n", ONE);
    for (name, value) in [&own, CONSTANTS, &kernel::CONSTANTS.concat()].concat() {
        let _ = writeln!(text, "const {name}: u32 = {value}u;");
    }
    for (buffer, layouts) in [("scene", &IN_SCENE[..]), ("work", &IN_WORK)] {
        for layout @ Layout { name, words, .. } in layouts {
            let members = members(layout, |word| format!("{buffer}[table + index * {words}u + {word}u]"));
            let _ = writeln!(
                text,
                "{}fn load_{name}(table: u32, index: u32) -> {name} {{ return {name}({members}); }}",
                declaration(layout)
            );
        }
    }
    // A span's words lie a whole dispatch apart; see `column_word`.
    let is_kept = |word: usize| word < span_words as usize;
    let word =
        |word: usize| if is_kept(word) { format!("work[address + {word}u * job.count]") } else { "0u".to_owned() };
    let kept = Span::LAYOUT.fields.iter().filter(|field| is_kept(field.offset / 4));
    let stores: String =
        kept.map(|field| format!("{} = bitcast<u32>(span.{}); ", word(field.offset / 4), field.name)).collect();
    let _ = writeln!(text, "fn load_Span(address: u32) -> Span {{ return Span({}); }}", members(&Span::LAYOUT, word));
    if writes_work {
        let _ = writeln!(text, "fn store_Span(address: u32, span: Span) {{ {stores}}}");
    }
    let access = if writes_work { "read_write" } else { "read" };
    let _ = writeln!(text, "@group(0) @binding(3) var<storage, {access}> work: array<u32>;");
    text + &declaration(&Span::LAYOUT) + &declaration(&Job::LAYOUT)
}

fn declaration(layout: &Layout) -> String {
    let member = |field: &Field| format!("{}: {}, ", field.name, field.kind.replace("IVec2", "vec2<i32>"));
    format!("struct {} {{ {}}}\n", layout.name, layout.fields.iter().map(member).collect::<String>())
}

/// The arguments that build a struct from words.
fn members(layout: &Layout, word: impl Fn(usize) -> String) -> String {
    let members = layout.fields.iter().map(|field| match (field.kind, field.offset / 4) {
        ("u32", at) => word(at),
        ("i32", at) => format!("bitcast<i32>({})", word(at)),
        (_, at) => format!("bitcast<vec2<i32>>(vec2({}, {}))", word(at), word(at + 1)),
    });
    members.collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests;

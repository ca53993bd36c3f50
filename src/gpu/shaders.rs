//! Joins the shaders from their pieces, with the constants and structs that Rust declares.

use std::fmt::Write;

use glam::IVec2;
use gridcast_core::kernel::{
    Beam, Billboard, Bucket, Caster, Edit, FAR, Field, Lamp, Layout, Lighting, Link, MIP_ENTRIES, Matter, Mip, ONE,
    SKY_WAYS, STRAIGHT, Solid, Span, Stack, StoreyPictures, TilePictures, View, Wedge, constants, record,
};
use gridcast_core::{kernel, limits};

constants! {
    WORKGROUP = 64;
    /// The rows that one invocation paints.
    BAND = 32;
    /// What a waiting part of a ray takes.
    FORK_WORDS = 9;
    /// What a slot, an order and a patch take in the store of light.
    SLOT_WORDS = 5;
    ORDER_WORDS = 2;
    PATCH_WORDS = 64;
    EMPTYING_WORKGROUPS = 64;
    /// One dispatch fills no more patches than this, with no more lamps: a fraction of a second on a small GPU.
    PATCHES_A_SLICE = 1 << 14;
    LAMPS_A_ROUND = 32;
    /// The word of the orders at which the size of the first slice's dispatch is.
    FIRST_SLICE = 2;
}

/// The words of a span that the lean, the rich and the tall kernels keep.
pub const SPAN_WORDS: [u32; 3] = [
    std::mem::offset_of!(Span, plane) as u32 / 4,
    std::mem::offset_of!(Span, lens) as u32 / 4,
    Span::LAYOUT.words as u32,
];

record! {
    /// What one dispatch is to do. Addresses count 32-bit words.
    pub struct Job {
        /// The rectangle of a field of summed blasts.
        corner: IVec2,
        extent: IVec2,
        /// The first item and the number of items: columns, rays or queries.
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
        /// Whether to do only the strips whose spans did not fit before.
        is_redo: u32,
        plane: u32,
        /// The beams in a scan; zero for plain rays.
        beams: u32,
        /// Whether area queries go into one result instead of a window each.
        merged: u32,
        /// In the work buffer: which of the tables each beam uses. Zero if all beams use the first.
        table_numbers: u32,
        /// In the scene buffer: the store of light. It has a power of two of slots, and room for so many patches.
        light_store: u32,
        light_slots: u32,
        light_room: u32,
        /// Whether the store was full, and has been emptied.
        is_asking_again: u32,
        /// In the queue of patches, and in each patch's list of lamps.
        first_patch: u32,
        first_lamp: u32,
        padding: u32,
    }
}

record! {
    /// Where one world's tables are. In the scene buffer, address zero means that there is none.
    pub struct Tables {
        size: IVec2,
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
        storeys: u32,
        pieces: u32,
        lighting: u32,
        edits: u32,
        lamps: u32,
        casters: u32,
        buckets: u32,
        listed: u32,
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
        padding: u32,
    }
}

record! {
    /// A buffer of pixels to blit.
    pub struct Picture {
        size: IVec2,
        first: u32,
        decode: u32,
        /// Each way, for one pixel of the target.
        samples: u32,
        padding: u32,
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
    /// Ask for the light that rich and tall pixels will read.
    RichRequest,
    TallRequest,
    EmptyLight,
    FillLight,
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

const IN_SCENE: [Layout; 13] = [
    Matter::LAYOUT,
    Stack::LAYOUT,
    Solid::LAYOUT,
    TilePictures::LAYOUT,
    StoreyPictures::LAYOUT,
    Mip::LAYOUT,
    Billboard::LAYOUT,
    Link::LAYOUT,
    Lighting::LAYOUT,
    Edit::LAYOUT,
    Lamp::LAYOUT,
    Caster::LAYOUT,
    Bucket::LAYOUT,
];
const IN_WORK: [Layout; 5] = [Tables::LAYOUT, View::LAYOUT, Beam::LAYOUT, Query::LAYOUT, Wedge::LAYOUT];

#[allow(missing_docs)]
impl Kernel {
    pub const ALL: [Self; 18] = [
        Self::Columns,
        Self::Pixels,
        Self::PackedPixels,
        Self::RichColumns,
        Self::RichPixels,
        Self::RichPackedPixels,
        Self::TallColumns,
        Self::TallPixels,
        Self::TallPackedPixels,
        Self::RichRequest,
        Self::TallRequest,
        Self::EmptyLight,
        Self::FillLight,
        Self::Cast,
        Self::RichCast,
        Self::Sweep,
        Self::Sight,
        Self::Blast,
    ];

    pub fn source(self) -> String {
        let body = match self {
            Self::Columns | Self::RichColumns | Self::TallColumns => pieces!(
                "shared/grid",
                "shared/walk",
                "shared/view",
                "shared/lens",
                "shared/rise",
                "columns/main",
                "columns/planes",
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
                pieces!(
                    "shared/colour",
                    "shared/view",
                    "shared/lens",
                    "shared/band",
                    "light/store",
                    "light/shine",
                    "light/patch",
                    "texels",
                    "pixels",
                    "runs",
                    "output/words"
                )
            }
            Self::PackedPixels | Self::RichPackedPixels | Self::TallPackedPixels => {
                pieces!(
                    "shared/colour",
                    "shared/view",
                    "shared/lens",
                    "shared/band",
                    "light/store",
                    "light/shine",
                    "light/patch",
                    "texels",
                    "pixels",
                    "runs",
                    "output/packed"
                )
            }
            Self::RichRequest | Self::TallRequest => pieces!(
                "shared/grid",
                "shared/rise",
                "shared/colour",
                "shared/view",
                "shared/lens",
                "shared/band",
                "light/store",
                "light/shine",
                "light/surface",
                "light/sum",
                "light/ray",
                "light/staleness",
                "light/request"
            ),
            Self::EmptyLight => pieces!("light/store", "light/empty"),
            Self::FillLight => pieces!(
                "shared/grid",
                "shared/rise",
                "shared/colour",
                "texels",
                "light/store",
                "light/surface",
                "light/sum",
                "light/ray",
                "light/rays",
                "light/casters",
                "light/fill"
            ),
            Self::Cast | Self::RichCast => pieces!("shared/grid", "shared/walk", "cast"),
            Self::Sweep => pieces!("shared/grid", "shared/opaque_cells", "shared/window", "shared/sector", "sweep"),
            Self::Sight => {
                pieces!("shared/grid", "shared/opaque_cells", "shared/window", "shared/seen", "shared/wedge", "sight")
            }
            Self::Blast => pieces!("shared/grid", "shared/wedge", "blast"),
        };
        let is_rich = !matches!(self, Self::Columns | Self::Pixels | Self::PackedPixels | Self::Cast);
        let is_tall = matches!(self, Self::TallColumns | Self::TallPixels | Self::TallPackedPixels | Self::TallRequest);
        let prelude = prelude(self, SPAN_WORDS[usize::from(is_rich) + usize::from(is_tall)]);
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
fn prelude(kernel: Kernel, span_words: u32) -> String {
    let is_request = matches!(kernel, Kernel::RichRequest | Kernel::TallRequest);
    let writes_work =
        is_request || kernel == Kernel::EmptyLight || BUILDS.iter().any(|[columns, ..]| *columns == kernel);
    let read = |buffer: &str, address: &str| match buffer {
        "scene" if is_request => format!("atomicLoad(&scene[{address}])"),
        _ => format!("{buffer}[{address}]"),
    };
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
    let ways = SKY_WAYS.map(|[x, y, z]| format!("vec3<i32>({x}, {y}, {z})"));
    let _ = writeln!(text, "const SKY_WAYS = array({});", ways.join(", "));
    let _ = writeln!(text, "fn scene_word(address: u32) -> u32 {{ return {}; }}", read("scene", "address"));
    for (buffer, layouts) in [("scene", &IN_SCENE[..]), ("work", &IN_WORK)] {
        for layout @ Layout { name, words, .. } in layouts {
            let members = members(layout, |word| read(buffer, &format!("table + index * {words}u + {word}u")));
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

//! Joins the shaders from their pieces, with the constants and structs that Rust declares.

use std::fmt::Write;

use glam::IVec2;
use gridcast_core::internal::{
    Bake, Beam, Billboard, FAR, Field, KERNEL_CONSTANTS, Lamp, Layout, Link, Look, MIP_ENTRIES, Matter, Mip, ONE,
    STRAIGHT, Span, View, Wedge, constants, record,
};
use gridcast_core::limits;

constants! {
    WORKGROUP = 64;
    ROWS_AN_INVOCATION = 16;
    SPAN_WORDS = Span::LAYOUT.words as u32;
}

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
        /// The room for layers in each column.
        layers: u32,
        plane: u32,
        /// The beams in a scan; zero for plain rays.
        beams: u32,
        /// Whether area queries go into one result instead of a window each.
        merged: u32,
        padding: u32,
    }
}

record! {
    /// Where one world's tables are. In the scene buffer, address zero means that there is none.
    pub struct Tables {
        size: IVec2,
        light_size: IVec2,
        cells: u32,
        texels: u32,
        matters: u32,
        clearance: u32,
        looks: u32,
        mips: u32,
        billboards: u32,
        links: u32,
        heads: u32,
        lists_across: u32,
        light_chunks: u32,
        light_store: u32,
    }
}

record! {
    /// A sight or a blast.
    pub struct Query {
        centre: IVec2,
        radius: u32,
        /// Where its result goes, from the job's output.
        window: u32,
        force: u32,
        nodes: u32,
        leaves: u32,
        leaf_count: u32,
        weights: u32,
        weight_count: u32,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    Columns,
    Pixels,
    FindMask,
    SumSample,
    Cast,
    Sight,
    Blast,
}

macro_rules! pieces {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl"))),*) };
}

const IN_SCENE: [Layout; 5] = [Matter::LAYOUT, Look::LAYOUT, Mip::LAYOUT, Billboard::LAYOUT, Link::LAYOUT];
const IN_WORK: [Layout; 7] =
    [Tables::LAYOUT, View::LAYOUT, Beam::LAYOUT, Query::LAYOUT, Wedge::LAYOUT, Lamp::LAYOUT, Bake::LAYOUT];

impl Kernel {
    pub fn entry_point(self) -> &'static str {
        match self {
            Self::FindMask => "find_mask",
            Self::SumSample => "sum_sample",
            _ => "main",
        }
    }

    pub fn source(self) -> String {
        let body = match self {
            Self::Columns => pieces!("shared/grid", "shared/walk", "shared/view", "columns"),
            Self::Pixels => pieces!("shared/colour", "shared/view", "pixels"),
            Self::FindMask | Self::SumSample => pieces!("shared/grid", "shared/colour", "shared/line", "light"),
            Self::Cast => pieces!("shared/grid", "shared/walk", "cast"),
            Self::Sight => pieces!("shared/grid", "shared/wedge", "shared/line", "sight"),
            Self::Blast => pieces!("shared/grid", "shared/wedge", "blast"),
        };
        [&prelude(), pieces!("shared/job", "shared/fixed"), body].concat()
    }
}

pub fn blit_source() -> String {
    declaration(&Picture::LAYOUT) + pieces!("blit")
}

fn prelude() -> String {
    let own = [
        ("FAR", FAR),
        ("MIP_ENTRIES", MIP_ENTRIES),
        ("STRAIGHT", STRAIGHT.into()),
        ("COLUMN_LAYERS", limits::COLUMN_LAYERS),
        ("COLUMN_SPRITE_TESTS", limits::COLUMN_SPRITE_TESTS),
    ];
    let mut text = format!("const ONE: i32 = {};\n", ONE);
    for (name, value) in [&own, CONSTANTS, &KERNEL_CONSTANTS.concat()].concat() {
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
    let word = |word: usize| format!("work[address + {word}u * job.count]");
    let stores: String =
        Span::LAYOUT.fields.iter().map(|field| format!("{} = span.{}; ", word(field.offset / 4), field.name)).collect();
    let _ = writeln!(text, "fn load_Span(address: u32) -> Span {{ return Span({}); }}", members(&Span::LAYOUT, word));
    let _ = writeln!(text, "fn store_Span(address: u32, span: Span) {{ {stores}}}");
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

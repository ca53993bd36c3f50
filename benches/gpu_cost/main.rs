//! Counts the instructions of each kernel as compiled for a real AMD chip. Run it by `scripts/gpu-cost`,
//! which chooses the driver. It writes each kernel's assembly and HLSL into the folder that it is given.

mod radv;

use std::ops::Range;
use std::path::Path;

use gridcast::gpu::Kernel;
use naga::back::{hlsl, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const STATISTICS: [&str; 5] = ["Instructions", "VGPRs", "LDS size", "Spilled VGPRs", "Spilled SGPRs"];
/// The tall kernel's innermost loops that write pixels, in the order of `runs.wgsl` and then `paint`, and whether each
/// is within a loop that samples light.
const PIXEL_LOOPS: [(&str, bool); 12] = [
    ("lit sprite, pane or mirror", true),
    ("lit wall, or its reflection", true),
    ("unlit sprite, pane or mirror", false),
    ("sky", false),
    ("unlit wall", false),
    ("sprite that lies flat", true),
    ("slope", true),
    ("floor that shares no rows with its neighbours", true),
    ("lit water", true),
    ("lit floor, or its reflection", true),
    ("unlit floor or water", false),
    ("smooth textures, depth and ids: every branch", false),
];
const ROWS_A_SAMPLE_AT_1080P: usize = 4;

struct PixelLoop {
    row: usize,
    /// What the loop round it adds.
    round: usize,
}

/// SPIR-V and HLSL as wgpu makes them, with bounded loops and restricted indices.
fn translate(kernel: Kernel) -> Result<(Vec<u32>, String)> {
    let module = naga::front::wgsl::parse_str(&kernel.source())?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module)?;
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        bounds_check_policies: BoundsCheckPolicies { index: BoundsCheckPolicy::Restrict, ..Default::default() },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: true,
        ..Default::default()
    };
    let mut text = String::new();
    let direct = hlsl::Options { zero_initialize_workgroup_memory: false, ..Default::default() };
    hlsl::Writer::new(&mut text, &direct, &hlsl::PipelineOptions::default()).write(&module, &info, None)?;
    Ok((spv::write_vec(&module, &info, &options, None)?, text))
}

/// The vector instructions of each innermost loop that stores to a buffer, over all its branches.
fn storing_loops(assembly: &str) -> Vec<PixelLoop> {
    let lines: Vec<&str> = assembly.lines().map(str::trim).collect();
    let backward = |(end, line): (usize, &&str)| {
        let label =
            line.split_whitespace().nth(1).filter(|_| line.starts_with("s_branch") || line.starts_with("s_cbranch"))?;
        Some(lines[..end].iter().position(|line| line.strip_suffix(':') == Some(label))?..end)
    };
    let loops: Vec<_> = lines.iter().enumerate().filter_map(backward).collect();
    let holds = |outer: &Range<usize>, inner: &Range<usize>| inner.start > outer.start && inner.end < outer.end;
    let count = |range: &Range<usize>, prefix: &str| {
        lines[range.clone()].iter().filter(|line| line.starts_with(prefix)).count()
    };
    let innermost = Vec::from_iter(loops.iter().filter(|outer| !loops.iter().any(|inner| holds(outer, inner))));
    let own = |outer: &Range<usize>| {
        let inner = innermost.iter().filter(|inner| holds(outer, inner));
        count(outer, "v_") - inner.map(|inner| count(inner, "v_")).sum::<usize>()
    };
    let measure = |range: &&Range<usize>| PixelLoop {
        row: count(range, "v_"),
        round: loops.iter().filter(|outer| holds(outer, range)).min_by_key(|outer| outer.len()).map_or(0, own),
    };
    innermost.iter().filter(|range| count(range, "buffer_store") > 0).map(measure).collect()
}

fn main() -> Result {
    // `cargo bench` and `cargo test --all-targets` run this too, without the driver.
    let Some(folder) = std::env::args().find_map(|argument| Some(argument.strip_prefix("--into=")?.to_owned())) else {
        return Ok(());
    };
    let compiler = radv::Compiler::new()?;
    println!(
        "Counts, not times, for {}.\n\n| kernel | {} |\n|---|{}",
        compiler.chip,
        STATISTICS.join(" | "),
        "--:|".repeat(STATISTICS.len())
    );
    let mut spills = 0;
    let mut pixel_loops = Vec::new();
    for kernel in Kernel::ALL {
        let (spirv, direct) = translate(kernel)?;
        let compiled = compiler.compile(&spirv)?;
        let stem = Path::new(&folder).join(format!("{kernel:?}"));
        std::fs::write(stem.with_added_extension("isa"), &compiled.assembly)?;
        std::fs::write(stem.with_added_extension("hlsl"), direct)?;
        print!("| {kernel:?} |");
        for name in STATISTICS {
            let (_, value) =
                compiled.statistics.iter().find(|(found, _)| found == name).ok_or(format!("no statistic {name}"))?;
            spills += if name.starts_with("Spilled") { *value } else { 0 };
            print!(" {value} |");
        }
        println!();
        if kernel == Kernel::TallPixels {
            pixel_loops = storing_loops(&compiled.assembly);
        }
    }
    if pixel_loops.len() != PIXEL_LOOPS.len() {
        return Err(format!("the pixel kernel has {} loops, not those of {PIXEL_LOOPS:?}", pixel_loops.len()).into());
    }
    println!("\n| vector instructions | each row | each sample of light | a pixel at 1080p |\n|---|--:|--:|--:|");
    for ((name, samples_light), PixelLoop { row, round }) in PIXEL_LOOPS.into_iter().zip(pixel_loops) {
        let sample = if samples_light { round.to_string() } else { String::new() };
        let pixel = row + usize::from(samples_light) * round.div_ceil(ROWS_A_SAMPLE_AT_1080P);
        println!("| {name} | {row} | {sample} | {pixel} |");
    }
    if spills == 0 { Ok(()) } else { Err(format!("the kernels spill {spills} registers").into()) }
}

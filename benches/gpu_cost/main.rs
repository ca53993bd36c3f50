//! Counts the instructions of each kernel as compiled for a real AMD chip. Run it by `scripts/gpu-cost`,
//! which chooses the driver. It writes each kernel's assembly and HLSL into the folder that it is given.

mod radv;

use std::path::Path;

use gridcast::gpu::Kernel;
use naga::back::{hlsl, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const STATISTICS: [&str; 5] = ["Instructions", "VGPRs", "LDS size", "Spilled VGPRs", "Spilled SGPRs"];
/// The rich kernel's loops that write pixels, in the order of `runs.wgsl` and then `paint`.
const PIXEL_LOOPS: [&str; 7] =
    ["lit wall or layer", "sprite or pane", "sky", "wall", "lit floor", "unlit floor", "any other, every branch"];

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
fn storing_loops(assembly: &str) -> Vec<usize> {
    let lines: Vec<&str> = assembly.lines().map(str::trim).collect();
    let backward = |(end, line): (usize, &&str)| {
        let label =
            line.split_whitespace().nth(1).filter(|_| line.starts_with("s_branch") || line.starts_with("s_cbranch"))?;
        Some(lines[..end].iter().position(|line| line.strip_suffix(':') == Some(label))?..end)
    };
    let loops: Vec<_> = lines.iter().enumerate().filter_map(backward).collect();
    let innermost =
        loops.iter().filter(|outer| !loops.iter().any(|inner| inner.start > outer.start && inner.end < outer.end));
    let bodies = innermost.map(|range| &lines[range.clone()]);
    let storing = bodies.filter(|body| body.iter().any(|line| line.starts_with("buffer_store")));
    storing.map(|body| body.iter().filter(|line| line.starts_with("v_")).count()).collect()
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
        if kernel == Kernel::RichPixels {
            pixel_loops = storing_loops(&compiled.assembly);
        }
    }
    if pixel_loops.len() != PIXEL_LOOPS.len() {
        return Err(format!("the pixel kernel's loops, {pixel_loops:?}, are not those of {PIXEL_LOOPS:?}").into());
    }
    println!("\n| pixel | vector instructions in its loop |\n|---|--:|");
    PIXEL_LOOPS.iter().zip(pixel_loops).for_each(|(name, count)| println!("| {name} | {count} |"));
    if spills == 0 { Ok(()) } else { Err(format!("the kernels spill {spills} registers").into()) }
}

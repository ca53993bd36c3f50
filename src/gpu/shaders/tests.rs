use naga::back::{glsl, hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, Scalar, TypeInner, VectorSize};

use super::*;
use crate::gpu::adapters::adapters;
use crate::gpu::context::{Context, required_limits};
use crate::gpu::readback::Readback;
use crate::gpu::submitter::Submitter;

fn validate(source: &str) -> (Module, ModuleInfo) {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    (module, info.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source))))
}

#[test]
fn every_shader_translates_to_every_language() {
    for source in Kernel::ALL.map(Kernel::source).into_iter().chain([blit_source()]) {
        let (module, info) = validate(&source);
        assert!(!spv::write_vec(&module, &info, &spv::Options::default(), None).unwrap().is_empty());

        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (_, metal) = msl::write_string(&module, &info, &options, &msl::PipelineOptions::default()).unwrap();
        assert!(metal.entry_point_names.iter().all(Result::is_ok));

        let (mut text, options, pipeline) = (String::new(), hlsl::Options::default(), hlsl::PipelineOptions::default());
        let direct = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap();
        assert!(direct.entry_point_names.iter().all(Result::is_ok));

        for entry in &module.entry_points {
            let (mut text, options) = (String::new(), glsl::Options::default());
            let pipeline =
                glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
            glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default())
                .unwrap()
                .write()
                .unwrap();
            assert!(text.contains("void main"));
        }
    }
}

fn matches_rust(module: &Module, layout: &Layout) -> bool {
    let (_, found) = module.types.iter().find(|(_, kind)| kind.name.as_deref() == Some(layout.name)).unwrap();
    let TypeInner::Struct { members, span } = &found.inner else { return false };
    let in_wgsl = members.iter().map(|member| {
        let kind = match module.types[member.ty].inner {
            TypeInner::Scalar(Scalar::U32) => "u32",
            TypeInner::Scalar(Scalar::I32) => "i32",
            TypeInner::Vector { size: VectorSize::Bi, scalar: Scalar::I32 } => "IVec2",
            _ => "other",
        };
        (member.name.as_deref().unwrap(), kind, member.offset as usize)
    });
    *span as usize == layout.words * 4
        && in_wgsl.eq(layout.fields.iter().map(|field| (field.name, field.kind, field.offset)))
}

#[test]
fn struct_members_have_rusts_names_types_and_offsets() {
    let (module, _) = validate(&Kernel::Columns.source());
    for layout in IN_SCENE.iter().chain(&IN_WORK).chain(&[Span::LAYOUT, Job::LAYOUT]) {
        assert!(matches_rust(&module, layout), "{}", layout.name);
    }
    assert!(matches_rust(&validate(&blit_source()).0, &Picture::LAYOUT));
}

#[test]
fn the_layout_check_catches_a_misaligned_member() {
    record! {
        struct Crooked {
            first: u32,
            second: IVec2,
        }
    }
    let source = declaration(&Crooked::LAYOUT) + "var<private> used: Crooked;";
    assert!(!matches_rust(&validate(&source).0, &Crooked::LAYOUT));
}

const FIXED: &str = include_str!("../../../shaders/shared/fixed.wgsl");
const ARITHMETIC: &str = "
    @group(0) @binding(0) var<storage, read_write> cases: array<vec4<u32>>;

    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
        let given = cases[invocation.x];
        cases[invocation.x] = vec4(
            mul_div(given.x, given.y, given.z),
            mul_shift(given.x, given.y, given.w),
            mul_shift_capped(given.x, given.y, given.w),
            to_cells(given.x),
        );
    }";

fn some_adapters() -> Vec<wgpu::Adapter> {
    let adapters = adapters();
    assert!(!adapters.is_empty(), "no GPU adapter; scripts/test installs software ones");
    adapters
}

/// Runs an invocation for each case, with the cases in binding 0, and returns what they have become.
fn run_on_cases(adapter: &wgpu::Adapter, source: &str, cases: &[[u32; 4]]) -> Vec<[u32; 4]> {
    let (device, queue) = pollster::block_on(
        adapter.request_device(&wgpu::DeviceDescriptor { required_limits: required_limits(), ..Default::default() }),
    )
    .unwrap();
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let context = Context { device: device.clone(), queue: queue.clone() };
    let mut readback = Readback::new(Submitter::new(context.clone()));
    let output = readback.output(cases.len() * 4);
    queue.write_buffer(&output.storage, 0, bytemuck::cast_slice(cases));
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: output.storage.as_entire_binding() }],
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(cases.len() as u32 / 64, 1, 1);
    drop(pass);
    let (flag, mut results) = (context.storage(1), Vec::new());
    let flight = readback.submit(encoder, vec![output], &flag).unwrap();
    pollster::block_on(readback.land(flight, |_, words| results = words.as_chunks().0.to_vec())).unwrap();
    results
}

#[test]
fn wide_arithmetic_from_32_bit_parts_is_exact_on_every_adapter() {
    let random = &mut fastrand::Rng::with_seed(1);
    let mut case = |index: u32| {
        // Halves that are nearly empty or nearly full are where carries and roundings go wrong.
        let mut half = || [0, 1, 0x7fff, 0x8000, 0xfffe, 0xffff, random.u32(..0x1_0000)][random.usize(0..7)];
        let [a, b, divisor] = [(); 3].map(|()| half() << 16 | half());
        let [a, b, divisor] = match index % 4 {
            0 => [a, b, divisor],
            1 => [a, divisor.wrapping_sub(random.u32(0..3)), divisor],
            _ => [(); 3].map(|()| random.u32(..) >> random.u32(0..32)),
        };
        [a, b, divisor, random.u32(0..64)]
    };
    let cases: Vec<[u32; 4]> = (0..1 << 18).map(&mut case).collect();
    let source = format!("const FAR = {FAR}u;\n{FIXED}{ARITHMETIC}");
    for adapter in some_adapters() {
        for (&[a, b, divisor, shift], found) in cases.iter().zip(run_on_cases(&adapter, &source, &cases)) {
            let (wide, capped) = (u64::from(a) * u64::from(b), |value: u64| u32::try_from(value).unwrap_or(FAR));
            let nearest = (f64::from(a) / 65536.0) as f32;
            let cells = if f64::from(nearest) * 65536.0 > f64::from(a) { nearest.next_down() } else { nearest };
            let expected = [
                wide.checked_div(divisor.into()).map_or(FAR, capped),
                (wide >> shift) as u32,
                capped(wide >> shift),
                if a == FAR { f32::INFINITY } else { cells }.to_bits(),
            ];
            assert_eq!(found, expected, "{a} × {b}, over {divisor} or shifted by {shift}, on {:?}", adapter.get_info());
        }
    }
}

const NARROW_ARITHMETIC: &str = "
    @group(0) @binding(0) var<storage, read_write> cases: array<vec4<u32>>;

    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
        let given = cases[invocation.x];
        let pair = mul_signed_pair(bitcast<vec2<i32>>(given.xy), given.z, given.w);
        cases[invocation.x] = vec4(bitcast<vec2<u32>>(pair), small_quotient(given.x, given.y), 0u);
    }";

#[test]
fn the_narrow_forms_are_exact_within_their_ranges() {
    let random = &mut fastrand::Rng::with_seed(2);
    let case = |_| {
        let divisor = (random.u32(..) >> random.u32(0..32)).max(1);
        let multiple = random.u32(..=(u32::MAX / divisor).min(1 << 17)) * divisor;
        let value = multiple.saturating_add([0, divisor - 1, random.u32(..divisor)][random.usize(..3)]);
        [value, divisor, random.u32(..), random.u32(1..32)]
    };
    let cases: Vec<[u32; 4]> = (0..1 << 17).map(case).collect();
    let source = format!("const FAR = {FAR}u;\n{FIXED}{NARROW_ARITHMETIC}");
    for adapter in some_adapters() {
        for (&[a, b, factor, shift], found) in cases.iter().zip(run_on_cases(&adapter, &source, &cases)) {
            let scaled = |value: u32| (i64::from(value.cast_signed()) * i64::from(factor) / (1 << shift)) as u32;
            assert_eq!(found, [scaled(a), scaled(b), a / b, 0], "{a}, {b}, {factor}, {shift}");
        }
    }
}

const COUNTING_SWEEP: &str = "
    @group(0) @binding(0) var<storage, read_write> cases: array<vec4<u32>>;
    var<private> steps: u32;

    fn is_opaque(cell: vec2<i32>) -> bool {
        steps += 1u;
        return false;
    }

    fn mark_seen(offset: vec2<i32>) {}

    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
        sweep_sector(vec2(0), i32(cases[invocation.x].x), invocation.x);
        cases[invocation.x].y = steps;
    }";

#[test]
fn a_sweep_of_open_ground_reads_cells_in_proportion_to_its_area() {
    let source = format!("{}{COUNTING_SWEEP}", include_str!("../../../shaders/shared/sector.wgsl"));
    for radius in [32, 64, 512] {
        let counted = run_on_cases(&adapters()[0], &source, &vec![[radius, 0, 0, 0]; 8 * radius as usize]);
        let steps: u32 = counted.iter().map(|case| case[1]).sum();
        println!("radius {radius}: {steps} steps");
        assert!(steps > 3 * radius * radius && steps <= 15_000 * (radius / 32).pow(2), "radius {radius}: {steps}");
    }
}

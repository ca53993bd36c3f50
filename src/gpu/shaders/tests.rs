use naga::back::{glsl, hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, Scalar, TypeInner, VectorSize};

use super::*;

const KERNELS: [Kernel; 6] =
    [Kernel::Columns, Kernel::Pixels, Kernel::FindMask, Kernel::Cast, Kernel::Sight, Kernel::Blast];

fn validate(source: &str) -> (Module, ModuleInfo) {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    (module, info.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source))))
}

#[test]
fn every_shader_translates_to_every_language() {
    for source in KERNELS.map(Kernel::source).into_iter().chain([blit_source()]) {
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

//! Compiles SPIR-V with Mesa's RADV driver, which can imitate an AMD chip that is not there.

use std::ffi::CStr;

use ash::khr::pipeline_executable_properties as executables;
use ash::vk;

use crate::Result;

/// Every kernel's first and last binding is a uniform, and the others are storage buffers.
const BINDINGS: u32 = 6;
const MOST_TEXT_BYTES: usize = 16 << 20;
/// The driver gives its intermediate forms, and last the assembly.
const FORMS: usize = 3;

pub struct Compiled {
    pub statistics: Vec<(String, u64)>,
    pub assembly: String,
}

/// Its Vulkan objects live until the process ends.
pub struct Compiler {
    _library: ash::Entry,
    device: ash::Device,
    executables: executables::Device,
    layout: vk::PipelineLayout,
    pub chip: String,
}

impl Compiler {
    pub fn new() -> Result<Self> {
        // SAFETY: each call gets handles from the ones before, and structures that outlive it.
        unsafe {
            let library = ash::Entry::load()?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
            let instance =
                library.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let physical = *instance.enumerate_physical_devices()?.first().ok_or("the driver offers no device")?;
            let chip = instance
                .get_physical_device_properties(physical)
                .device_name_as_c_str()?
                .to_string_lossy()
                .into_owned();
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let extensions = [executables::NAME.as_ptr()];
            let features = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
            let mut statistics =
                vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default().pipeline_executable_info(true);
            let description = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions)
                .enabled_features(&features)
                .push_next(&mut statistics);
            let device = instance.create_device(physical, &description, None)?;
            let binding = |number: u32| {
                let is_uniform = number == 0 || number == BINDINGS - 1;
                vk::DescriptorSetLayoutBinding::default()
                    .binding(number)
                    .descriptor_type(if is_uniform {
                        vk::DescriptorType::UNIFORM_BUFFER
                    } else {
                        vk::DescriptorType::STORAGE_BUFFER
                    })
                    .descriptor_count(1)
                    .stage_flags(vk::ShaderStageFlags::COMPUTE)
            };
            let bindings: Vec<_> = (0..BINDINGS).map(binding).collect();
            let sets = [device.create_descriptor_set_layout(
                &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
                None,
            )?];
            let layout =
                device.create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&sets), None)?;
            Ok(Self {
                executables: executables::Device::new(&instance, &device),
                _library: library,
                device,
                layout,
                chip,
            })
        }
    }

    pub fn compile(&self, spirv: &[u32]) -> Result<Compiled> {
        // SAFETY: as in `new`. The driver writes no more of each text than the size that it is told.
        unsafe {
            let module = self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(spirv), None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(module)
                .name(c"main");
            let flags = vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR
                | vk::PipelineCreateFlags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR;
            let description = vk::ComputePipelineCreateInfo::default().flags(flags).stage(stage).layout(self.layout);
            let pipelines = self.device.create_compute_pipelines(vk::PipelineCache::null(), &[description], None);
            let executable =
                vk::PipelineExecutableInfoKHR::default().pipeline(pipelines.map_err(|(_, error)| error)?[0]);

            let mut statistics = Vec::new();
            for statistic in self.executables.get_pipeline_executable_statistics(&executable)? {
                statistics.push((statistic.name_as_c_str()?.to_string_lossy().into_owned(), statistic.value.u64));
            }
            let mut texts = vec![vec![0u8; MOST_TEXT_BYTES]; FORMS];
            let mut forms: Vec<_> = texts
                .iter_mut()
                .map(|text| vk::PipelineExecutableInternalRepresentationKHR::default().data(text))
                .collect();
            let mut count = FORMS as u32;
            let fetch = self.executables.fp().get_pipeline_executable_internal_representations_khr;
            fetch(self.device.handle(), &executable, &mut count, forms.as_mut_ptr()).result()?;
            let assembly = CStr::from_bytes_until_nul(&texts[count as usize - 1])?.to_string_lossy().into_owned();
            Ok(Compiled { statistics, assembly })
        }
    }
}

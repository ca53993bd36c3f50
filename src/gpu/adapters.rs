//! Finds the adapters that can run the kernels.

use super::context::shortfall;
use super::waiting::CAN_BLOCK;

/// The adapters that can run the kernels, the most promising first. `WGPU_BACKEND` and
/// `WGPU_ADAPTER_NAME` narrow the list. In a browser it is empty: await `wgpu::Instance::request_adapter` there.
pub fn adapters() -> Vec<wgpu::Adapter> {
    adapters_on(wgpu::Backends::all())
}

/// [`adapters`] on some backends only.
pub fn adapters_on(backends: wgpu::Backends) -> Vec<wgpu::Adapter> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    descriptor.backends &= backends;
    best_first(&instances(descriptor))
}

/// As `wgpu::Instance::new`, but outside a desktop session Vulkan gets an instance of its own, so that its drivers print
/// no complaints. In a browser there is none.
#[allow(unused_mut)]
pub fn instances(mut descriptor: wgpu::InstanceDescriptor) -> Vec<wgpu::Instance> {
    let mut instances = Vec::new();
    #[cfg(target_os = "linux")]
    if descriptor.backends.contains(wgpu::Backends::VULKAN) && super::vulkan::is_outside_session() {
        descriptor.backends -= wgpu::Backends::VULKAN;
        instances.extend(super::vulkan::instance_without_wayland(&descriptor));
    }
    instances.extend(CAN_BLOCK.then(|| wgpu::Instance::new(descriptor)));
    instances
}

/// [`adapters`] among those of your own instance, such as one that has a window's surface.
pub fn adapters_of(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    best_first(std::slice::from_ref(instance))
}

fn best_first(instances: &[wgpu::Instance]) -> Vec<wgpu::Adapter> {
    if !CAN_BLOCK {
        return Vec::new();
    }
    let name = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
    let found = instances.iter().map(|instance| pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all())));
    let mut adapters = Vec::from_iter(found.flatten());
    adapters.retain(|adapter| {
        shortfall(&adapter.limits()).is_none() && adapter.get_info().name.to_lowercase().contains(&name)
    });
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        (is_software(&info), info.device_type != wgpu::DeviceType::DiscreteGpu, info.backend == wgpu::Backend::Gl)
    });
    adapters
}

/// Whether an adapter is the CPU imitating a GPU.
pub fn is_software(info: &wgpu::AdapterInfo) -> bool {
    info.device_type == wgpu::DeviceType::Cpu
}

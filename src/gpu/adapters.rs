//! Finds the adapters that can run the kernels.

use super::context::required_limits;
use super::waiting::CAN_BLOCK;

/// The adapters that can run the kernels, the most promising first. `WGPU_BACKEND` and
/// `WGPU_ADAPTER_NAME` narrow the list. In a browser it is empty: await `wgpu::Instance::request_adapter` there.
pub fn adapters() -> Vec<wgpu::Adapter> {
    adapters_of(&wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()))
}

/// [`adapters`] among those of your own instance, such as one that has a window's surface.
pub fn adapters_of(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    if !CAN_BLOCK {
        return Vec::new();
    }
    let name = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| {
        required_limits().check_limits(&adapter.limits()) && adapter.get_info().name.to_lowercase().contains(&name)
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

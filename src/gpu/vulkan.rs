//! Opens Vulkan where there is no desktop session, without its drivers' complaints.

use wgpu::hal::vulkan;

/// Without this variable no Wayland display can be reached. Mesa tries all the same if an instance could draw on one,
/// and prints an error each time.
pub fn is_outside_session() -> bool {
    std::env::var_os("XDG_RUNTIME_DIR").is_none_or(|folder| !std::path::Path::new(&folder).is_absolute())
}

/// An instance that cannot draw on a Wayland display; `None` if there is no Vulkan.
#[allow(unsafe_code)]
pub fn instance_without_wayland(descriptor: &wgpu::InstanceDescriptor) -> Option<wgpu::Instance> {
    let descriptor = wgpu::hal::InstanceDescriptor {
        name: "gridcast",
        flags: descriptor.flags,
        memory_budget_thresholds: descriptor.memory_budget_thresholds,
        backend_options: descriptor.backend_options.clone(),
        telemetry: None,
        display: None,
    };
    let leave_out = Box::new(|arguments: vulkan::CreateInstanceCallbackArgs<'_, '_, '_>| {
        arguments.extensions.retain(|&name| name != c"VK_KHR_wayland_surface");
    });
    // SAFETY: wgpu asks that no extension be removed, since it may rely on them. This one it drops itself wherever the
    // loader lacks it, and it looks for it in this same list before its only use. wgpu then owns the instance.
    unsafe {
        let instance = vulkan::Instance::init_with_callback(&descriptor, Some(leave_out)).ok()?;
        Some(wgpu::Instance::from_hal::<vulkan::Api>(instance))
    }
}

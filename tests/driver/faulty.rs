//! A Vulkan driver that hands every call to Mesa's lavapipe, and fails as real ones do. It calls itself a discrete GPU.
//!
//! `FAULT` says how it fails: `wait` and `submit` lose the device there, and `dispatch` silently runs no kernel.
//! It does so while the file that `FAULT_WHEN` names exists, or always if that is unset. To the file that `FAULT_LOG`
//! names it adds a line for each submission, with the number of its command buffers.

#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_void};
use std::io::Write;
use std::mem::transmute_copy;
use std::sync::{LazyLock, Mutex};

use ash::vk;

static LAVAPIPE: LazyLock<libloading::Library> =
    LazyLock::new(|| unsafe { libloading::Library::new("libvulkan_lvp.so") }.unwrap());
/// Lavapipe's own versions of the calls that are wrapped.
static WRAPPED: Mutex<BTreeMap<CString, unsafe extern "system" fn()>> = Mutex::new(BTreeMap::new());

fn exported<F: Copy>(name: &CStr) -> F {
    *unsafe { LAVAPIPE.get(name.to_bytes_with_nul()) }.unwrap()
}

fn real<F>(name: &CStr) -> F {
    unsafe { transmute_copy(&WRAPPED.lock().unwrap()[name]) }
}

fn fails_to(act: &str) -> bool {
    let is_time = std::env::var_os("FAULT_WHEN").is_none_or(|path| std::path::Path::new(&path).exists());
    is_time && std::env::var("FAULT").is_ok_and(|fault| fault == act)
}

fn wrap(name: *const c_char, found: vk::PFN_vkVoidFunction) -> vk::PFN_vkVoidFunction {
    let name = unsafe { CStr::from_ptr(name) }.to_str().unwrap().trim_end_matches("KHR");
    let ours = match name {
        "vkGetDeviceProcAddr" => device_call as *const c_void,
        "vkGetPhysicalDeviceProperties" => properties as _,
        "vkGetPhysicalDeviceProperties2" => extended_properties as _,
        "vkWaitSemaphores" => wait as _,
        "vkQueueSubmit" => submit as _,
        "vkCmdDispatch" => dispatch as _,
        _ => return found,
    };
    WRAPPED.lock().unwrap().insert(CString::new(name).unwrap(), found?);
    unsafe { transmute_copy(&ours) }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn vk_icdNegotiateLoaderICDInterfaceVersion(version: *mut u32) -> vk::Result {
    let negotiate: unsafe extern "system" fn(*mut u32) -> vk::Result =
        exported(c"vk_icdNegotiateLoaderICDInterfaceVersion");
    unsafe { negotiate(version) }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn vk_icdGetInstanceProcAddr(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    wrap(name, unsafe { exported::<vk::PFN_vkGetInstanceProcAddr>(c"vk_icdGetInstanceProcAddr")(instance, name) })
}

unsafe extern "system" fn device_call(device: vk::Device, name: *const c_char) -> vk::PFN_vkVoidFunction {
    wrap(name, unsafe { real::<vk::PFN_vkGetDeviceProcAddr>(c"vkGetDeviceProcAddr")(device, name) })
}

fn disguise(properties: &mut vk::PhysicalDeviceProperties) {
    *properties = properties.device_type(vk::PhysicalDeviceType::DISCRETE_GPU).device_name(c"Faulty").unwrap();
}

unsafe extern "system" fn properties(device: vk::PhysicalDevice, out: *mut vk::PhysicalDeviceProperties) {
    unsafe {
        real::<vk::PFN_vkGetPhysicalDeviceProperties>(c"vkGetPhysicalDeviceProperties")(device, out);
        disguise(&mut *out);
    }
}

unsafe extern "system" fn extended_properties(device: vk::PhysicalDevice, out: *mut vk::PhysicalDeviceProperties2) {
    unsafe {
        real::<vk::PFN_vkGetPhysicalDeviceProperties2>(c"vkGetPhysicalDeviceProperties2")(device, out);
        disguise(&mut (*out).properties);
    }
}

unsafe extern "system" fn wait(device: vk::Device, what: *const vk::SemaphoreWaitInfo, timeout: u64) -> vk::Result {
    let result = unsafe { real::<vk::PFN_vkWaitSemaphores>(c"vkWaitSemaphores")(device, what, timeout) };
    if fails_to("wait") { vk::Result::ERROR_DEVICE_LOST } else { result }
}

unsafe extern "system" fn submit(
    queue: vk::Queue,
    count: u32,
    batches: *const vk::SubmitInfo,
    fence: vk::Fence,
) -> vk::Result {
    if let Some(log) = std::env::var_os("FAULT_LOG") {
        let buffers: u32 = (0..count as usize).map(|batch| unsafe { (*batches.add(batch)).command_buffer_count }).sum();
        writeln!(std::fs::File::options().append(true).create(true).open(log).unwrap(), "{buffers}").unwrap();
    }
    if fails_to("submit") {
        return vk::Result::ERROR_DEVICE_LOST;
    }
    unsafe { real::<vk::PFN_vkQueueSubmit>(c"vkQueueSubmit")(queue, count, batches, fence) }
}

unsafe extern "system" fn dispatch(commands: vk::CommandBuffer, x: u32, y: u32, z: u32) {
    if !fails_to("dispatch") {
        unsafe { real::<vk::PFN_vkCmdDispatch>(c"vkCmdDispatch")(commands, x, y, z) }
    }
}

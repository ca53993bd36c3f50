//! Opens a device in browsers that are older than wgpu.

use js_sys::wasm_bindgen::closure::Closure;
use js_sys::wasm_bindgen::{JsCast, JsValue};
use js_sys::{Array, Function, Object, Proxy, Reflect};

const REQUEST_DEVICE: &str = "requestDevice";

fn member(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

/// wgpu asks for every limit that it knows, and a browser refuses the device if it does not know one of them, as Chrome
/// before 146 and Safari before 27 do not. wgpu has no way to leave one out, so for the moment that `request` takes to
/// make its promise, the browser's own method is wrapped in one that does.
pub fn asking_for_known_limits<T>(request: impl FnOnce() -> T) -> T {
    let prototype_of = |class: &str| member(&member(&js_sys::global(), class), "prototype");
    let adapters = prototype_of("GPUAdapter");
    let known = prototype_of("GPUSupportedLimits");
    let original = member(&adapters, REQUEST_DEVICE);
    if !original.is_function() {
        return request();
    }
    let apply = move |method: Function, adapter: JsValue, arguments: Array| {
        let limits: Object = member(&arguments.get(0), "requiredLimits").unchecked_into();
        for name in Object::keys(&limits).iter().filter(|name| Reflect::has(&known, name) != Ok(true)) {
            Reflect::delete_property(&limits, &name)?;
        }
        method.apply(&adapter, &arguments)
    };
    let apply = Closure::<dyn Fn(Function, JsValue, Array) -> Result<JsValue, JsValue>>::new(apply);
    let handler = Object::new();
    let _ = Reflect::set(&handler, &"apply".into(), apply.as_ref());
    let _ = Reflect::set(&adapters, &REQUEST_DEVICE.into(), &Proxy::new(&original, &handler));
    let promise = request();
    let _ = Reflect::set(&adapters, &REQUEST_DEVICE.into(), &original);
    promise
}

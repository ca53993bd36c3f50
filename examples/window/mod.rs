//! A window for the examples that draw on the CPU: sixty ticks a second, stretched to fit.

use std::collections::HashSet;
use std::error::Error;
use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::{Duration, Instant};

use gridcast::glam::{IVec2, UVec2, Vec2};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
pub use winit::event::MouseButton;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
pub use winit::keyboard::KeyCode;
use winit::keyboard::PhysicalKey;
use winit::window::{CursorGrabMode, Window, WindowId};

/// A virtual machine reports positions as motion, and those are larger than this.
const MOST_MOTION: f64 = 1000.0;

pub type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

#[derive(Default)]
pub struct Controls {
    pub keys: HashSet<KeyCode>,
    pub buttons: HashSet<MouseButton>,
    /// In the picture's pixels.
    pub cursor: IVec2,
    /// How far the mouse has moved since the last tick, while the window holds it.
    pub motion: Vec2,
}

struct App<F> {
    size: UVec2,
    tick: F,
    wants_mouse: bool,
    holds_mouse: bool,
    pixels: Vec<[u8; 4]>,
    controls: Controls,
    title: String,
    due: Instant,
    surface: Option<softbuffer::Surface<Rc<Window>, Rc<Window>>>,
    outcome: Result,
}

/// `tick` fills the picture and returns the window's title. With `wants_mouse`, a click takes hold of the mouse.
pub fn run(size: UVec2, wants_mouse: bool, tick: impl FnMut(&Controls, &mut [[u8; 4]]) -> Result<String>) -> Result {
    let mut app = App {
        size,
        tick,
        wants_mouse,
        holds_mouse: false,
        pixels: vec![[0; 4]; size.element_product() as usize],
        controls: Controls::default(),
        title: String::new(),
        due: Instant::now(),
        surface: None,
        outcome: Ok(()),
    };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

impl<F: FnMut(&Controls, &mut [[u8; 4]]) -> Result<String>> App<F> {
    fn frame(&mut self, events: &ActiveEventLoop) -> Result {
        let surface = match &mut self.surface {
            Some(surface) => surface,
            None => {
                let window = Rc::new(
                    events.create_window(Window::default_attributes().with_inner_size(LogicalSize::new(960, 540)))?,
                );
                self.surface.insert(softbuffer::Surface::new(&softbuffer::Context::new(window.clone())?, window)?)
            }
        };
        let title = (self.tick)(&self.controls, &mut self.pixels)?;
        self.controls.motion = Vec2::ZERO;
        if title != self.title {
            surface.window().set_title(&title);
            self.title = title;
        }
        let window = surface.window().inner_size();
        let (Some(width), Some(height)) = (NonZeroU32::new(window.width), NonZeroU32::new(window.height)) else {
            return Ok(());
        };
        surface.resize(width, height)?;
        let mut buffer = surface.buffer_mut()?;
        for (line, y) in buffer.chunks_exact_mut(window.width as usize).zip(0..) {
            let source = &self.pixels[(y * self.size.y / height * self.size.x) as usize..];
            line.iter_mut()
                .zip(0..)
                .for_each(|(pixel, x)| *pixel = u32::from_be_bytes(source[(x * self.size.x / width) as usize]) >> 8);
        }
        Ok(buffer.present()?)
    }

    fn hold_mouse(&mut self, holds: bool) {
        let Some(window) = self.surface.as_ref().map(|surface| surface.window()) else { return };
        // Each platform has only one of the two ways to hold it.
        let modes = if holds { [CursorGrabMode::Locked, CursorGrabMode::Confined] } else { [CursorGrabMode::None; 2] };
        self.holds_mouse = modes.into_iter().any(|mode| window.set_cursor_grab(mode).is_ok()) && holds;
        window.set_cursor_visible(!self.holds_mouse);
    }
}

fn hold<T: Eq + std::hash::Hash>(held: &mut HashSet<T>, item: T, is_down: bool) {
    if is_down {
        held.insert(item)
    } else {
        held.remove(&item)
    };
}

impl<F: FnMut(&Controls, &mut [[u8; 4]]) -> Result<String>> ApplicationHandler for App<F> {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &self.surface) {
            (WindowEvent::CloseRequested, _) => events.exit(),
            (WindowEvent::Focused(false), _) => {
                self.controls = Controls::default();
                self.hold_mouse(false);
            }
            (WindowEvent::MouseInput { button, state, .. }, _) => {
                self.hold_mouse(self.wants_mouse);
                hold(&mut self.controls.buttons, button, state.is_pressed())
            }
            (WindowEvent::KeyboardInput { event, .. }, _) => {
                if let PhysicalKey::Code(key) = event.physical_key {
                    hold(&mut self.controls.keys, key, event.state.is_pressed());
                }
            }
            (WindowEvent::CursorMoved { position, .. }, Some(surface)) => {
                let share = Vec2::from_array(position.into()) / Vec2::from_array(surface.window().inner_size().into());
                self.controls.cursor =
                    (share * self.size.as_vec2()).as_ivec2().clamp(IVec2::ZERO, self.size.as_ivec2() - 1);
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event
            && self.holds_mouse
            && x.abs().max(y.abs()) < MOST_MOTION
        {
            self.controls.motion += Vec2::new(x as f32, y as f32);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if Instant::now() >= self.due && self.outcome.is_ok() {
            self.due = Instant::now().max(self.due + Duration::from_secs(1) / 60);
            self.outcome = self.frame(events);
        }
        if self.outcome.is_err() || self.controls.keys.contains(&KeyCode::Escape) {
            events.exit();
        }
        events.set_control_flow(ControlFlow::WaitUntil(self.due));
    }
}

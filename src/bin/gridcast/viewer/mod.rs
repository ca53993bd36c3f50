//! The window. This file turns its events into calls on the other parts.

mod reload;
mod screen;
mod session;
mod surfaces;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridcast::glam::DVec2;
use gridcast::{Camera, World};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::{DeviceEvent, DeviceId, ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{CursorGrabMode, Fullscreen, Window, WindowId};

use crate::args::ViewArgs;
use screen::Screen;
use session::Session;

/// Paces frames where presenting does not wait for the display.
const SHORTEST_FRAME: Duration = Duration::from_micros(8333);
/// Degrees for each count of the mouse.
const SENSITIVITY: f64 = 0.12;

/// `None` if there is no display.
pub fn connect() -> Option<EventLoop<()>> {
    EventLoop::new().ok()
}

pub fn run(events: EventLoop<()>, args: &ViewArgs, world: World, camera: Camera, files: Vec<PathBuf>) -> Result<()> {
    let session = Session::new(args.clone(), world, camera, files);
    let mut app =
        App { session, screen: None, grabbed: false, last_frame: Instant::now(), title: String::new(), failure: None };
    events.run_app(&mut app)?;
    app.failure.map_or(Ok(()), Err)
}

struct App {
    session: Session,
    screen: Option<Screen>,
    grabbed: bool,
    last_frame: Instant,
    title: String,
    failure: Option<anyhow::Error>,
}

impl App {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let args = &self.session.args;
        let size: Size =
            args.size.map_or(LogicalSize::new(1280, 720).into(), |size| PhysicalSize::new(size.x, size.y).into());
        let window =
            Arc::new(events.create_window(Window::default_attributes().with_title("gridcast").with_inner_size(size))?);
        self.screen = Some(Screen::new(window, events.owned_display_handle(), args.common.backend)?);
        Ok(())
    }

    fn grab(&mut self, window: &Window, wanted: bool) {
        let modes: &[CursorGrabMode] =
            if wanted { &[CursorGrabMode::Locked, CursorGrabMode::Confined] } else { &[CursorGrabMode::None] };
        // Looking about still works where the cursor cannot be held.
        let _held = modes.iter().any(|&mode| window.set_cursor_grab(mode).is_ok());
        window.set_cursor_visible(!wanted);
        self.grabbed = wanted;
    }

    fn handle(&mut self, events: &ActiveEventLoop, screen: &mut Screen, event: WindowEvent) -> Result<()> {
        let (window, session) = (&*Arc::clone(&screen.window), &mut self.session);
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::RedrawRequested => self.frame(screen)?,
            WindowEvent::DroppedFile(path) => session.open(path),
            WindowEvent::Focused(false) => {
                session.held.clear();
                session.workbench.brush = None;
                self.grab(window, false);
            }
            WindowEvent::CursorMoved { position, .. } => {
                session.workbench.cursor = Some(DVec2::new(position.x, position.y))
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => {
                session.scroll(lines.into())
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
                session.scroll(pixels.y / 40.0)
            }
            WindowEvent::MouseInput { state: ElementState::Released, .. } => session.workbench.brush = None,
            WindowEvent::MouseInput { button, .. } => {
                session.click(button == MouseButton::Left, screen)?;
                self.grab(window, !self.session.in_lab);
            }
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                let PhysicalKey::Code(key) = event.physical_key else { return Ok(()) };
                if event.state == ElementState::Released {
                    session.held.remove(&key);
                    return Ok(());
                }
                session.held.insert(key);
                match key {
                    _ if event.repeat || is_synthetic => {}
                    KeyCode::Escape if self.grabbed => self.grab(window, false),
                    KeyCode::Escape => events.exit(),
                    KeyCode::F11 | KeyCode::KeyF => {
                        window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)))
                    }
                    _ => {
                        session.press(key, screen)?;
                        if self.session.in_lab {
                            self.grab(window, false);
                        }
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn frame(&mut self, screen: &mut Screen) -> Result<()> {
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.session.update(elapsed.as_secs_f64(), screen)?;
        if screen.size().min_element() > 0 {
            self.session.draw(screen)?;
        }
        let title = self.session.title();
        if title != self.title {
            screen.window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }

    fn stop_on(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        if let Err(error) = result {
            self.failure.get_or_insert(error);
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.screen.is_none() {
            let opened = self.open(events);
            self.stop_on(events, opened);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(mut screen) = self.screen.take() {
            let handled = self.handle(events, &mut screen, event);
            self.screen = Some(screen);
            self.stop_on(events, handled);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta }, true) = (event, self.grabbed) {
            self.session.play.turn(delta.0 * SENSITIVITY, -delta.1 * SENSITIVITY);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let due = self.last_frame + SHORTEST_FRAME;
        match &self.screen {
            Some(screen) if Instant::now() >= due => {
                screen.window.request_redraw();
                events.set_control_flow(ControlFlow::Wait);
            }
            _ => events.set_control_flow(ControlFlow::WaitUntil(due)),
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // Surfaces must go while the display is still open.
        self.screen = None;
    }
}

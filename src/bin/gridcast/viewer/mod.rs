//! The window. This file turns its events into calls on the other parts.

mod mouse;
mod reload;
mod screen;
mod session;
mod source;
mod spare_time;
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
use mouse::Mouse;
use screen::Screen;
use session::Session;

/// Paces frames where presenting does not wait for the display.
const SHORTEST_FRAME: Duration = Duration::from_micros(8333);

/// `None` if there is no display.
pub fn connect() -> Option<EventLoop<()>> {
    EventLoop::new().ok()
}

pub fn run(events: EventLoop<()>, args: &ViewArgs, world: World, camera: Camera, files: Vec<PathBuf>) -> Result<()> {
    let session = Session::new(args.clone(), world, camera, files);
    let mut app = App {
        session,
        screen: None,
        mouse: Mouse::default(),
        width: 0,
        grabbed: false,
        last_frame: Instant::now(),
        title: String::new(),
        failure: None,
    };
    events.run_app(&mut app)?;
    app.failure.map_or(Ok(()), Err)
}

struct App {
    session: Session,
    screen: Option<Screen>,
    mouse: Mouse,
    /// The window's width at the last frame. On X11, asking for it waits for the server.
    width: u32,
    grabbed: bool,
    last_frame: Instant,
    title: String,
    failure: Option<anyhow::Error>,
}

impl App {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let args = &self.session.source.args;
        let size: Size =
            args.size.map_or(LogicalSize::new(1280, 720).into(), |size| PhysicalSize::new(size.x, size.y).into());
        let window =
            Arc::new(events.create_window(Window::default_attributes().with_title("gridcast").with_inner_size(size))?);
        self.screen = Some(Screen::new(window, events.owned_display_handle(), args.common.backend)?);
        Ok(())
    }

    /// Moves to a new window like the old one.
    fn replace_window(&mut self, events: &ActiveEventLoop, screen: &mut Screen) -> Result<()> {
        let old = &screen.window;
        self.let_go(old);
        let mut attributes = Window::default_attributes()
            .with_title(&self.title)
            .with_inner_size(old.inner_size())
            .with_maximized(old.is_maximized())
            .with_fullscreen(old.fullscreen());
        attributes.position = old.outer_position().ok().map(Into::into);
        screen.move_to(Arc::new(events.create_window(attributes)?));
        Ok(())
    }

    /// Forgets the keys and buttons whose release this window will not hear of.
    fn let_go(&mut self, window: &Window) {
        self.session.viewer.let_go();
        self.grab(window, false);
    }

    fn look(&mut self, turn: DVec2) {
        if self.grabbed {
            self.session.viewer.play.turn(turn.x, turn.y);
        }
    }

    fn grab(&mut self, window: &Window, wanted: bool) {
        // A cursor that the view follows must move, and on Windows a hidden one that is held does not.
        let follows_cursor = self.mouse.reports_positions;
        let modes: &[CursorGrabMode] = match (wanted, follows_cursor) {
            (true, false) => &[CursorGrabMode::Locked, CursorGrabMode::Confined],
            (true, true) => &[CursorGrabMode::Confined, CursorGrabMode::None],
            (false, _) => &[CursorGrabMode::None],
        };
        // Looking about still works where the cursor cannot be held.
        let _held = modes.iter().any(|&mode| window.set_cursor_grab(mode).is_ok());
        window.set_cursor_visible(!wanted || follows_cursor);
        self.grabbed = wanted;
    }

    fn handle(&mut self, events: &ActiveEventLoop, screen: &mut Screen, event: WindowEvent) -> Result<()> {
        let (window, session) = (&*Arc::clone(&screen.window), &mut self.session);
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::RedrawRequested => self.frame(events, screen)?,
            WindowEvent::DroppedFile(path) => session.open(path),
            WindowEvent::Focused(false) => self.let_go(window),
            WindowEvent::CursorMoved { position, .. } => {
                let cursor = DVec2::new(position.x, position.y);
                session.cursor = Some(cursor);
                let turn = self.mouse.pointed(cursor, self.width);
                self.look(turn);
            }
            WindowEvent::MouseWheel { delta, .. } => session.viewer.scroll(match delta {
                MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                MouseScrollDelta::PixelDelta(pixels) => pixels.y / 40.0,
            }),
            WindowEvent::MouseInput { state: ElementState::Released, .. } => session.viewer.workbench.painter.end(),
            WindowEvent::MouseInput { button, .. } => {
                let clicked =
                    session.point().and_then(|()| session.viewer.click(button == MouseButton::Left, screen.cpu()));
                session.carry_on(clicked);
                self.grab(window, !self.session.viewer.in_lab);
            }
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                let PhysicalKey::Code(key) = event.physical_key else { return Ok(()) };
                // winit names the keys as browsers do.
                let name = format!("{key:?}");
                session.viewer.hold(&name, event.state == ElementState::Pressed);
                match key {
                    _ if event.state == ElementState::Released || event.repeat || is_synthetic => {}
                    KeyCode::Escape if self.grabbed => self.grab(window, false),
                    KeyCode::Escape => events.exit(),
                    KeyCode::F11 | KeyCode::KeyF => {
                        window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)))
                    }
                    _ => {
                        let pressed = session.press(&name, screen);
                        session.carry_on(pressed);
                        if self.session.viewer.in_lab {
                            self.grab(window, false);
                        }
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn frame(&mut self, events: &ActiveEventLoop, screen: &mut Screen) -> Result<()> {
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        let updated = self.session.update(elapsed.as_secs_f64(), screen);
        self.session.carry_on(updated);
        let size = screen.size();
        self.width = size.x;
        if size.min_element() > 0 {
            self.session.draw(screen)?;
        }
        if screen.needs_new_window {
            self.replace_window(events, screen)?;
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

    fn window_event(&mut self, events: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        if let Some(mut screen) = self.screen.take_if(|screen| screen.window.id() == id) {
            let handled = self.handle(events, &mut screen, event);
            self.screen = Some(screen);
            self.stop_on(events, handled);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        let DeviceEvent::MouseMotion { delta } = event else { return };
        let reported_positions = self.mouse.reports_positions;
        let turn = self.mouse.moved(delta.into());
        self.look(turn);
        if self.mouse.reports_positions != reported_positions
            && let Some(window) = self.screen.as_ref().map(|screen| Arc::clone(&screen.window))
        {
            self.grab(&window, self.grabbed);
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

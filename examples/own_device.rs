//! Draws the built-in level inside a program that has its own wgpu device, surface and loop.
//! gridcast only records into the program's encoder; the frame never leaves the GPU.

use std::sync::Arc;
use std::time::Instant;

use gridcast::gpu::{Blitter, Planes, Recorder};
use gridcast::{Camera, Pose, World, wgpu};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const SIZE: [u32; 2] = [960, 540];

struct Graphics {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    recorder: Recorder,
    blitter: Blitter,
    frame: wgpu::Buffer,
}

impl Graphics {
    async fn new(events: &ActiveEventLoop) -> Result<Self> {
        let attributes = Window::default_attributes().with_inner_size(winit::dpi::LogicalSize::<u32>::from(SIZE));
        let window = Arc::new(events.create_window(attributes.with_title("gridcast in your own device"))?);
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(
            events.owned_display_handle(),
        )));
        let surface = instance.create_surface(window.clone())?;
        let adapter = instance
            .request_adapter(&wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() })
            .await?;
        let required_limits = gridcast::gpu::required_limits().using_resolution(adapter.limits());
        let (device, queue) =
            adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }).await?;
        let config = surface.get_default_config(&adapter, 0, 0).ok_or("the adapter cannot draw in the window")?;
        let frame = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("frame"),
            size: u64::from(SIZE[0] * SIZE[1] * 4),
            usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let (recorder, blitter) = (Recorder::new(&device, &queue)?, Blitter::new(&device, &queue, config.format));
        Ok(Self { window, surface, config, device, queue, recorder, blitter, frame })
    }

    fn draw(&mut self, world: &World, camera: Camera) -> Result {
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 {
            return Ok(());
        }
        if (size.width, size.height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size.into();
            self.surface.configure(&self.device, &self.config);
        }
        let (wgpu::CurrentSurfaceTexture::Success(texture) | wgpu::CurrentSurfaceTexture::Suboptimal(texture)) =
            self.surface.get_current_texture()
        else {
            // Makes the next frame configure the surface again.
            self.config.width = 0;
            return Ok(());
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.recorder.views(
            &mut encoder,
            &[world],
            &[camera],
            Planes::new(SIZE[0], SIZE[1])?.with_colour(self.frame.slice(..)),
        )?;

        let view = &texture.texture.create_view(&Default::default());
        let attachment =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        self.blitter.draw(&mut pass, self.frame.slice(..), SIZE)?;
        // Your own interface would be drawn here, in the same pass.
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.queue.present(texture);
        Ok(())
    }
}

struct App {
    world: World,
    started: Instant,
    graphics: Option<Graphics>,
    outcome: Result,
}

impl App {
    fn frame(&mut self, events: &ActiveEventLoop) -> Result {
        let graphics = match &mut self.graphics {
            Some(graphics) => graphics,
            None => self.graphics.insert(pollster::block_on(Graphics::new(events))?),
        };
        let seconds = self.started.elapsed().as_secs_f64();
        self.world.advance((seconds - self.world.time()).max(0.0))?;
        graphics.window.request_redraw();
        graphics.draw(&self.world, Camera::new(Pose::new(4.5, 11.5, seconds * 15.0)))
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.window_event(events, WindowId::dummy(), WindowEvent::RedrawRequested);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::RedrawRequested && self.outcome.is_ok() {
            self.outcome = self.frame(events);
        }
        if event == WindowEvent::CloseRequested || self.outcome.is_err() {
            self.graphics = None;
            events.exit();
        }
    }
}

fn main() -> Result {
    let mut app = App { world: gridcast::builtin_level()?, started: Instant::now(), graphics: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

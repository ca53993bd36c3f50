//! Submits work to a device of our own and waits for it, and turns every way in which that can fail into an error.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use gridcast_core::{Error, Result};

use super::context::Context;
use super::shaders::TICKET_SOURCE;
use super::waiting::CAN_BLOCK;

pub const LOST: &str = "the device was lost";
/// How long to wait for one submission.
const PATIENCE: Duration = Duration::from_secs(120);

thread_local! {
    /// Whether this thread is in [`Submitter::wait`].
    static IS_WAITING: Cell<bool> = const { Cell::new(false) };
}

#[derive(Clone, Debug)]
pub struct Submitter {
    pub context: Context,
    /// The first thing that went wrong. A device that has failed is not trusted again.
    failure: Arc<OnceLock<String>>,
    /// The submissions so far, as the host and the device have counted them.
    issued: Arc<AtomicU32>,
    pub counted: wgpu::Buffer,
    counter: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
}

impl Submitter {
    pub fn new(context: Context) -> Self {
        let failure = Arc::new(OnceLock::new());
        let on_error = Arc::clone(&failure);
        let on_loss = Arc::clone(&failure);
        context.device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_error.set(error.to_string()))));
        context.device.set_device_lost_callback(move |reason, detail| {
            drop(on_loss.set(format!("{LOST} ({reason:?}) {detail}")));
            // wgpu's next act in a wait is to panic. Unwinding first prints nothing.
            if IS_WAITING.get() && reason != wgpu::DeviceLostReason::Destroyed {
                resume_unwind(Box::new(()));
            }
        });
        let counted = context.storage(1);
        let counter = context.pipeline(TICKET_SOURCE);
        let group = context.bind(&counter.get_bind_group_layout(0), [Some(counted.as_entire_binding())]);
        Self { context, failure, issued: Arc::default(), counted, counter, group }
    }

    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(self.fail(cause)))
    }

    pub fn fail(&self, cause: impl ToString) -> Error {
        Error::Gpu(self.failure.get_or_init(|| cause.to_string()).trim().to_owned())
    }

    /// Submits an encoder, with a ticket after its kernels and then what `last` records. Returns the ticket, which
    /// [`Self::counted`] holds by then if the device has run all its work, and the submission. A browser names none.
    pub fn submit(
        &self,
        mut encoder: wgpu::CommandEncoder,
        last: impl FnOnce(&mut wgpu::CommandEncoder),
    ) -> Result<(u32, Option<wgpu::SubmissionIndex>)> {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.counter);
        pass.set_bind_group(0, &self.group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);
        last(&mut encoder);
        let ticket = self.issued.fetch_add(1, Ordering::Relaxed).wrapping_add(1);
        let submission = self.context.queue.submit([encoder.finish()]);
        if submission.is_none() && CAN_BLOCK {
            return Err(self.fail("the device took no work"));
        }
        self.check().map(|()| (ticket, submission))
    }

    /// In a browser it returns at once.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        if CAN_BLOCK {
            let poll = || self.context.device.poll(wgpu::PollType::Wait { submission_index, timeout: Some(PATIENCE) });
            IS_WAITING.set(true);
            let polled = catch_unwind(AssertUnwindSafe(poll));
            IS_WAITING.set(false);
            polled.map_err(|_| self.fail(LOST))?.map_err(|cause| self.fail(cause))?;
        }
        self.check()
    }
}

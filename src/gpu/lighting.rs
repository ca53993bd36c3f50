use gridcast_core::kernel::{Plan, View, Work, in_any_view};

/// What the host knows of a world's light on the device.
#[derive(Default)]
pub struct Lighting {
    pub plan: Plan,
    /// That of the region in which the light store was last filled.
    generation: u64,
}

impl Lighting {
    pub fn bytes(&self) -> usize {
        self.plan.bytes()
    }

    /// The work that these views need of a store that lies in a region of this generation.
    pub fn take_work(&mut self, generation: u64, views: &[View]) -> Work {
        if std::mem::replace(&mut self.generation, generation) != generation {
            self.plan.forget_results();
        }
        self.plan.schedule(in_any_view(views));
        std::mem::take(&mut self.plan.work)
    }
}

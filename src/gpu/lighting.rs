use gridcast_core::internal::Plan;

/// What the host knows of a world's light on the device.
#[derive(Default)]
pub struct Lighting {
    pub plan: Plan,
    /// That of the region in which the light store was last filled.
    pub generation: u64,
}

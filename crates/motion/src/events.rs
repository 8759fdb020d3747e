use surefoot_collide::Tag;

/// What happened during one tick, for sounds, effects and the camera. A replay of the tick reports the same again.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Events {
    /// Whether the character jumped.
    pub jumped: bool,
    /// If it landed, how fast it was falling, in m/s.
    pub landed: Option<f32>,
    /// How far steps moved its feet up, or down if negative, in metres. A camera smooths this out.
    pub stepped: f32,
    /// The surface that it now stands on, if it stood on another or on none before.
    pub surface: Option<Tag>,
}

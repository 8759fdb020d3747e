use glam::Vec2;
use surefoot_collide::math;

use crate::{ArenaSettings, MassRules, SettingsError, State};
use surefoot_collide::Bounds2d;

/// What a camera shows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The point of the world in the middle of the window.
    pub centre: Vec2,
    /// Above 1 it is closer, and below 1 further out.
    pub zoom: f32,
    /// How much of the world it shows.
    pub size: Vec2,
}

impl View {
    /// The part of the world that it shows.
    pub fn bounds(&self) -> Bounds2d {
        Bounds2d::around(self.centre, self.size)
    }

    /// Pixels to a unit, in a window of this size. A window of another shape crops the view, so that none sees further.
    pub fn scale(&self, window: impl Into<Vec2>) -> f32 {
        (window.into() / self.size).max_element()
    }

    /// The point of the world under a pixel, which is counted from the window's top left.
    pub fn to_world(&self, pixel: impl Into<Vec2>, window: impl Into<Vec2>) -> Vec2 {
        let window = window.into();
        self.centre + (pixel.into() - window / 2.0) / self.scale(window)
    }

    /// The pixel over a point of the world.
    pub fn to_pixel(&self, point: impl Into<Vec2>, window: impl Into<Vec2>) -> Vec2 {
        let window = window.into();
        (point.into() - self.centre) * self.scale(window) + window / 2.0
    }

    fn inside_world(settings: &ArenaSettings, centre: Vec2, zoom: f32) -> Self {
        let size = Vec2::new(settings.view_width, settings.view_height) / zoom;
        Self { centre: settings.bounds().shrunk(size / 2.0).nearest(centre), zoom, size }
    }
}

/// Follows a player, zooms out as it grows or spreads, and stays inside the world. It is no part of the simulation.
#[derive(Clone, Debug)]
pub struct CameraRig {
    rules: MassRules,
    view: View,
    is_following: bool,
}

impl CameraRig {
    /// A camera on the middle of the world.
    pub fn new(settings: &ArenaSettings) -> Result<Self, SettingsError> {
        let rules = MassRules::new(settings)?;
        let zoom = 1f32.clamp(settings.min_zoom, settings.max_zoom);
        Ok(Self { rules, view: View::inside_world(settings, settings.bounds().centre(), zoom), is_following: false })
    }

    /// Moves it for a frame of this many seconds. It holds still while the player has no piece, and then jumps.
    pub fn follow<const PIECES: usize>(&mut self, player: &State<PIECES>, seconds: f32) -> View {
        let (settings, target) = (&self.rules.settings, framing(&self.rules, player));
        self.view = match target {
            Some(target) if self.is_following => {
                let share = |rate: f32| 1.0 - math::exp(-rate * math::max(0.0, seconds));
                let centre = self.view.centre.lerp(target.centre, share(settings.follow_rate));
                let zoom = self.view.zoom + (target.zoom - self.view.zoom) * share(settings.zoom_rate);
                View::inside_world(settings, centre, zoom)
            }
            _ => target.unwrap_or(self.view),
        };
        self.is_following = target.is_some();
        self.view
    }

    /// Makes the next [`follow`](Self::follow) jump to the player, as after a teleport.
    pub fn snap(&mut self) {
        self.is_following = false;
    }

    /// What it shows now.
    pub fn view(&self) -> View {
        self.view
    }
}

/// Where a camera comes to rest. The server works it out too, for interest.
pub(crate) fn framing<const PIECES: usize>(rules: &MassRules, player: &State<PIECES>) -> Option<View> {
    let (settings, pieces) = (&rules.settings, rules.bounds(player)?);
    let centre = Some(player.centre()).filter(|centre| centre.is_finite())?;
    let by_size = (settings.zoom_radius / rules.radius(player.mass())).sqrt();
    let reach = (pieces.max - centre).max(centre - pieces.min);
    let to_fit = (Vec2::new(settings.view_width, settings.view_height) / (2.0 * reach)).min_element();
    let zoom = math::min(settings.max_zoom, math::max(settings.min_zoom, math::min(by_size, to_fit)));
    Some(View::inside_world(settings, centre, zoom))
}

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use surefoot::motion::{self, FirstPersonView, Frame, Look, Orbit, OrbitSettings, SettingsError, ViewSettings};

use crate::characters::Driver;
use crate::colliders::{Alike, turn_of};
use crate::{CharacterState, CharacterStepped, CollisionWorld, Drawn, PlayerInput, SurefootError, reflection};

/// The height over the width of the window in which a field of view is measured. A wider one shows more at the sides.
const REFERENCE_SHAPE: f32 = 3.0 / 4.0;

/// Looks out of a character's eyes. It smooths stairs, dips on a landing and widens with speed.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Clone, Debug)]
#[require(Transform)]
pub struct FirstPersonCamera {
    /// The character.
    #[entities]
    pub target: Entity,
    /// Its field of view is the width of a 4:3 window.
    #[reflect(remote = reflection::ViewSettings)]
    pub settings: ViewSettings,
    #[reflect(ignore, clone)]
    rig: Built<ViewSettings, FirstPersonView>,
}

/// Circles a character on a spring arm, which never enters a solid.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Clone, Debug)]
#[require(Transform)]
pub struct OrbitCamera {
    /// The character.
    #[entities]
    pub target: Entity,
    /// Its field of view is the width of a 4:3 window.
    #[reflect(remote = reflection::OrbitSettings)]
    pub settings: OrbitSettings,
    #[reflect(ignore, clone)]
    rig: Built<OrbitSettings, Orbit>,
}

/// The last settings that were tried, and the last rig that came of any.
#[derive(Clone, Debug)]
struct Built<S, R>(Option<S>, Option<R>);

impl FirstPersonCamera {
    /// With the default settings.
    pub fn new(target: Entity) -> Self {
        Self { target, settings: default(), rig: default() }
    }
}

impl OrbitCamera {
    /// With the default settings.
    pub fn new(target: Entity) -> Self {
        Self { target, settings: default(), rig: default() }
    }

    /// Goes over to the other shoulder.
    pub fn swap_shoulder(&mut self) {
        self.rig.1.iter_mut().for_each(Orbit::swap_shoulder);
    }
}

impl<S, R> Default for Built<S, R> {
    fn default() -> Self {
        Self(None, None)
    }
}

impl<S: Clone + PartialEq, R> Built<S, R> {
    fn refresh(
        &mut self,
        settings: &S,
        build: fn(S) -> Result<R, SettingsError>,
        camera: Entity,
        commands: &mut Commands,
    ) {
        if self.0.as_ref() != Some(settings) {
            self.0 = Some(settings.clone());
            match build(settings.clone()) {
                Ok(rig) => self.1 = Some(rig),
                Err(error) => SurefootError::of(camera, error).report(commands),
            }
        }
    }
}

type Target = (&'static Drawn<CharacterState>, &'static Driver<CharacterState>, Option<&'static mut PlayerInput>);
type Lens = (Entity, &'static mut Transform, Option<&'static mut Projection>);

#[derive(SystemParam)]
pub(super) struct Subjects<'w, 's> {
    targets: Query<'w, 's, Target>,
    solids: Res<'w, CollisionWorld>,
    time: Res<'w, Time>,
    fixed: Res<'w, Time<Fixed>>,
}

impl Subjects<'_, '_> {
    fn film(&self, target: Entity, film: impl FnOnce(&Frame) -> motion::Camera) -> Option<motion::Camera> {
        let (character, driver, input) = self.targets.get(target).ok()?;
        let body = driver.controller.as_ref()?.body(character)?;
        let frame =
            Frame::new(character, &body, input.map_or(character.look, |input| input.look), self.time.delta_secs());
        Some(film(&frame.at_tick_fraction(self.solids.ledger().fraction(&self.fixed))))
    }
}

pub(super) fn move_eyes(
    mut cameras: Query<(&mut FirstPersonCamera, Lens)>,
    mut steps: MessageReader<CharacterStepped>,
    subjects: Subjects,
    mut commands: Commands,
) {
    let steps: Vec<_> = steps.read().collect();
    for (mut camera, (entity, transform, projection)) in &mut cameras {
        let FirstPersonCamera { target, settings, rig } = camera.bypass_change_detection();
        rig.refresh(settings, FirstPersonView::new, entity, &mut commands);
        let Some(view) = &mut rig.1 else { continue };
        steps.iter().filter(|step| step.entity == *target).for_each(|step| view.follow(&step.events));
        aim(subjects.film(*target, |frame| view.update(frame)), transform, projection);
    }
}

pub(super) fn move_orbits(
    mut cameras: Query<(&mut OrbitCamera, Lens)>,
    mut subjects: Subjects,
    mut commands: Commands,
) {
    for (mut camera, (entity, transform, projection)) in &mut cameras {
        let OrbitCamera { target, settings, rig } = camera.bypass_change_detection();
        rig.refresh(settings, Orbit::new, entity, &mut commands);
        let Some(orbit) = &mut rig.1 else { continue };
        // Otherwise the look would run on past where the camera stops.
        if let Ok((.., Some(mut input))) = subjects.targets.get_mut(*target) {
            let limits = orbit.limit(default());
            input.look = Look::new(input.look.yaw(), input.look.pitch().clamp(limits.min_pitch, limits.max_pitch));
        }
        aim(subjects.film(*target, |frame| orbit.update(frame, &subjects.solids.now())), transform, projection);
    }
}

fn aim(camera: Option<motion::Camera>, mut transform: Mut<Transform>, projection: Option<Mut<Projection>>) {
    let Some(camera) = camera else { return };
    (transform.translation, transform.rotation) = (camera.position, turn_of(camera.rotation));
    if let Some(Projection::Perspective(perspective)) = projection.map(Mut::into_inner) {
        perspective.fov = 2.0 * ((camera.field_of_view.to_radians() / 2.0).tan() * REFERENCE_SHAPE).atan();
    }
}

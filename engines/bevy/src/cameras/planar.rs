use std::iter::successors;

use bevy::camera::ScalingMode;
use bevy::prelude::*;
use surefoot::arena::{ArenaSettings, CameraRig};

use crate::characters::Driver;
use crate::colliders::flip_y;
use crate::schedule::InTurn;
use crate::{ArenaState, Drawn, PlayerInput, SurefootSystems, Teleported};

/// Follows an entity in a side view or from above.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Clone, Debug)]
#[require(Transform)]
pub struct FollowCamera2d {
    /// What it follows.
    #[entities]
    pub target: Entity,
    /// How far the target can be from the middle before the camera moves, in the world's units. Default: 16 across and 32
    /// up or down.
    pub dead_zone: Vec2,
    /// How quickly it catches up, as e-foldings a second. Default: 8.
    pub rate: f32,
    /// What it keeps its view inside, such as a level, in Bevy's axes.
    pub bounds: Option<Rect>,
    #[reflect(ignore)]
    followed: Option<(Entity, Vec2)>,
}

/// Follows an arena's player, zooms out as it grows, and stays inside the arena, as the player's settings say. The
/// player's pointer is measured in its view.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Clone, Debug)]
#[require(Transform)]
pub struct ArenaCamera {
    /// The player.
    #[entities]
    pub target: Entity,
    #[reflect(ignore, clone)]
    rig: Option<(ArenaSettings, CameraRig)>,
}

impl FollowCamera2d {
    /// With no bounds.
    pub fn new(target: Entity) -> Self {
        Self { target, dead_zone: Vec2::new(16.0, 32.0), rate: 8.0, bounds: None, followed: None }
    }

    /// Keeps its view inside this rectangle.
    #[must_use]
    pub fn within(self, bounds: Rect) -> Self {
        Self { bounds: Some(bounds), ..self }
    }
}

impl ArenaCamera {
    /// It starts on the player.
    pub fn new(target: Entity) -> Self {
        Self { target, rig: None }
    }
}

pub(super) fn move_followers(
    mut cameras: Query<(&mut FollowCamera2d, &mut Transform, Option<&Projection>)>,
    targets: Query<(&Transform, Option<&ChildOf>), Without<FollowCamera2d>>,
    time: Res<Time>,
) {
    for (mut camera, mut transform, projection) in &mut cameras {
        let lineage = successors(targets.get(camera.target).ok(), |(_, above)| targets.get((*above)?.parent()).ok());
        let Some(target) = lineage.map(|(transform, _)| *transform).reduce(|below, above| above * below) else {
            continue;
        };
        let (camera, here, target) =
            (camera.bypass_change_detection(), transform.translation.xy(), target.translation.xy());
        let view =
            if let Some(Projection::Orthographic(lens)) = projection { Some(lens.area.half_size()) } else { None };
        // A client is not told of a teleport, but nothing walks half a screen in a frame.
        let is_near = |last: Vec2| view.is_none_or(|view| (target - last).abs().cmple(view).all());
        let last = camera.followed.replace((camera.target, target));
        let mut centre = if last.is_some_and(|(entity, place)| entity == camera.target && is_near(place)) {
            let (offset, slack) = (target - here, camera.dead_zone.abs());
            here + (offset - offset.max(-slack).min(slack)) * (1.0 - (-camera.rate.max(0.0) * time.delta_secs()).exp())
        } else {
            target
        };
        if let (Some(bounds), Some(view)) = (camera.bounds, view) {
            let room = (bounds.half_size() - view).max(Vec2::ZERO);
            centre = bounds.center() + (centre - bounds.center()).max(-room).min(room);
        }
        transform.translation = centre.extend(transform.translation.z);
    }
}

pub(super) fn snap(
    teleport: On<Teleported>,
    mut followers: Query<&mut FollowCamera2d>,
    mut arenas: Query<&mut ArenaCamera>,
) {
    followers
        .iter_mut()
        .filter(|camera| camera.target == teleport.entity)
        .for_each(|mut camera| camera.followed = None);
    arenas.iter_mut().filter(|camera| camera.target == teleport.entity).for_each(|mut camera| camera.rig = None);
}

pub(crate) fn follow_arenas<const PIECES: usize>(app: &mut App) {
    app.in_turn(PostUpdate, SurefootSystems::Cameras, move_arena_cameras::<PIECES>);
}

type Player<S> = (&'static Drawn<S>, &'static Driver<S>, Option<&'static mut PlayerInput>);

fn move_arena_cameras<const PIECES: usize>(
    mut cameras: Query<(&mut ArenaCamera, &mut Transform, Option<&mut Projection>)>,
    mut players: Query<Player<ArenaState<PIECES>>>,
    time: Res<Time>,
) {
    for (mut camera, mut transform, projection) in &mut cameras {
        let Ok((player, Driver { controller: Some(rules), .. }, input)) = players.get_mut(camera.target) else {
            continue;
        };
        let rig = &mut camera.bypass_change_detection().rig;
        if rig.as_ref().is_none_or(|(settings, _)| *settings != rules.settings) {
            *rig = CameraRig::new(&rules.settings).ok().map(|rig| (rules.settings.clone(), rig));
        }
        let Some((_, rig)) = rig else { continue };
        if rig.view().bounds().nearest(player.centre()) != player.centre() {
            rig.snap();
        }
        let view = rig.follow(player, time.delta_secs());
        transform.translation = flip_y(view.centre).extend(transform.translation.z);
        if let Some(Projection::Orthographic(lens)) = projection.map(Mut::into_inner) {
            lens.scaling_mode = ScalingMode::AutoMax { max_width: view.size.x, max_height: view.size.y };
        }
        if let Some(mut input) = input {
            input.outlook = Some((view, player.centre()));
        }
    }
}

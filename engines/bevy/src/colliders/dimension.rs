//! What differs between 3D and 2D solids.

use std::sync::Arc;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use serde::Serialize;
use surefoot::collide::{
    self, Moment, Path, Path2d, Pose, Pose2d, Rotation, Scene, Scene2d, ShapeError, Solid, Solid2d, SolidId, World2d,
    math,
};
use surefoot::motion::Controller;
use surefoot::net::{Client, Server, Tick};
use surefoot::wire::Value;
use surefoot::{ChangeError, Players, Players2d};

use super::collider::{self, Recipe};
use super::ledger::Ledger;
use super::placement::Placement;
use super::{Collider, Collider2d, CollisionWorld, CollisionWorld2d, collider_2d};
use crate::net::Planar;

/// How much of a scale may leak into the other axis before a 2D shape counts as sheared.
const SHEAR: f32 = 1e-4;

pub enum Change<D: Dimension> {
    Add(D::Solid),
    Remove(SolidId),
    Move(SolidId, D::Pose, D::Path),
    Teleport(SolidId, D::Pose),
}

/// The resource that holds the solids of a dimension.
pub trait Dimension: Resource<Mutability = Mutable> + Default + Alike + Shaped {}

impl Dimension for CollisionWorld {}
impl Dimension for CollisionWorld2d {}

/// The part that both dimensions write with the same words.
pub trait Alike: Sized {
    type Collider: Component;
    type Solid: Clone + Serialize + Send + Sync;
    type Pose: Copy + PartialEq + Send + Sync;
    type Path: Default;
    type Scene: Send + Sync;
    type Players: Send + Sync;

    fn ledger(&self) -> &Ledger<Self>
    where
        Self: Dimension;
    fn ledger_mut(&mut self) -> &mut Ledger<Self>
    where
        Self: Dimension;
    fn recipe(collider: &Self::Collider) -> &Recipe<Self::Solid>;
    fn nothing() -> Self::Solid;
    fn path(solid: &Self::Solid) -> Option<Self::Path>;
    fn scene(solids: Vec<Self::Solid>, tick_rate: u32) -> Result<Self::Scene, ShapeError>;
    fn scene_of(players: &Self::Players) -> &Self::Scene;
    fn next_id(scene: &Self::Scene) -> SolidId;
    fn displaced(scene: &Self::Scene, tick: u64) -> Vec<SolidId>;
    fn pose_at(scene: &Self::Scene, solid: SolidId, tick: u64) -> Option<Self::Pose>;
    fn change(scene: &mut Self::Scene, change: Change<Self>, tick: u64) -> Result<(), ShapeError>
    where
        Self: Dimension;
    fn serve(players: &mut Self::Players, change: Change<Self>, tick: Tick) -> Result<(), ChangeError>
    where
        Self: Dimension;
    fn steer(
        players: &mut Self::Players,
        solid: SolidId,
        tick: Tick,
        poses: [Self::Pose; 2],
    ) -> Result<bool, ChangeError>;
    fn serve_settings(players: &mut Self::Players, settings: &impl Serialize, tick: Tick) -> Result<(), ChangeError>;
    fn send(players: &mut Self::Players, server: &mut Server<impl Value>) -> Result<(), ChangeError>;
    fn receive(players: &mut Self::Players, client: &mut Client<impl Value>) -> Result<(), ChangeError>;
}

/// The part that takes geometry.
pub trait Shaped: Alike {
    /// Where a placement puts a solid, and how it stretches its shape.
    fn place(solid: &Self::Solid, placement: Placement) -> (Self::Pose, Mat3);
    fn stretched(solid: Self::Solid, stretch: Mat3) -> Result<Self::Solid, String>;
    fn posed(solid: Self::Solid, pose: Self::Pose) -> Self::Solid;
    fn to_transform(pose: Self::Pose) -> Transform;
    /// Whether it is no trigger and not one-way. A character can be inside any other, and its state then holds the id.
    fn is_firm(solid: &Self::Solid) -> bool;

    /// The solid of an entity's mesh, if it has one that has loaded.
    fn from_mesh(_: &World, _: &super::survey::Site, _: &Recipe<Self::Solid>) -> Result<Option<Self::Solid>, String> {
        Ok(None)
    }
}

macro_rules! alike {
    ($resource:ident, $collider:ident, $nothing:path, $solid:ident, $pose:ident, $path:ident, $scene:ident, $world:ty, $players:ty) => {
        impl Alike for $resource {
            type Collider = $collider;
            type Solid = $solid;
            type Pose = $pose;
            type Path = $path;
            type Scene = $scene;
            type Players = $players;

            fn ledger(&self) -> &Ledger<Self> {
                &self.0
            }

            fn ledger_mut(&mut self) -> &mut Ledger<Self> {
                &mut self.0
            }

            fn recipe(collider: &$collider) -> &Recipe<$solid> {
                &collider.0
            }

            fn nothing() -> $solid {
                $nothing()
            }

            fn path(solid: &$solid) -> Option<$path> {
                solid.path().cloned()
            }

            fn scene(solids: Vec<$solid>, tick_rate: u32) -> Result<$scene, ShapeError> {
                $scene::new(<$world>::new(solids)?, tick_rate)
            }

            fn scene_of(players: &$players) -> &$scene {
                players.scene()
            }

            fn next_id(scene: &$scene) -> SolidId {
                scene.next_id()
            }

            fn displaced(scene: &$scene, tick: u64) -> Vec<SolidId> {
                scene.at(Moment(tick)).displaced().collect()
            }

            fn pose_at(scene: &$scene, solid: SolidId, tick: u64) -> Option<$pose> {
                scene.at(Moment(tick)).pose(solid)
            }

            fn change(scene: &mut $scene, change: Change<Self>, tick: u64) -> Result<(), ShapeError> {
                match change {
                    Change::Add(solid) => scene.add(solid, Moment(tick)).map(drop),
                    Change::Remove(id) => scene.remove(id, Moment(tick)),
                    Change::Move(id, pose, path) => scene.move_along(id, Moment(tick), pose, path),
                    Change::Teleport(id, pose) => scene.teleport(id, Moment(tick), pose),
                }
            }

            fn serve(players: &mut $players, change: Change<Self>, tick: Tick) -> Result<(), ChangeError> {
                match change {
                    Change::Add(solid) => players.add_solid(solid, tick).map(drop),
                    Change::Remove(id) => players.remove_solid(id, tick),
                    Change::Move(id, pose, path) => players.move_solid_along(id, tick, pose, path),
                    Change::Teleport(id, pose) => players.teleport_solid(id, tick, pose),
                }
            }

            fn steer(
                players: &mut $players,
                solid: SolidId,
                tick: Tick,
                [before, after]: [$pose; 2],
            ) -> Result<bool, ChangeError> {
                players.steer_solid(solid, tick, before, after)
            }

            fn serve_settings(
                players: &mut $players,
                settings: &impl Serialize,
                tick: Tick,
            ) -> Result<(), ChangeError> {
                players.change_settings(settings, tick)
            }

            fn send(players: &mut $players, server: &mut Server<impl Value>) -> Result<(), ChangeError> {
                players.send_changes(server)
            }

            fn receive(players: &mut $players, client: &mut Client<impl Value>) -> Result<(), ChangeError> {
                players.receive_changes(client)
            }
        }
    };
}

alike!(
    CollisionWorld,
    Collider,
    collider::nothing,
    Solid,
    Pose,
    Path,
    Scene,
    collide::World,
    Players<Arc<dyn Controller>>
);
alike!(
    CollisionWorld2d,
    Collider2d,
    collider_2d::nothing,
    Solid2d,
    Pose2d,
    Path2d,
    Scene2d,
    World2d,
    Players2d<Planar>
);

impl Shaped for CollisionWorld {
    fn place(solid: &Solid, placement: Placement) -> (Pose, Mat3) {
        let own = solid.pose();
        if placement == Placement::IDENTITY {
            return (own, Mat3::IDENTITY);
        }
        let all = placement.then(Placement::rigid(own.position, own.rotation));
        (Pose::at(all.position).turned(all.rotation), all.stretch)
    }

    fn stretched(solid: Solid, stretch: Mat3) -> Result<Solid, String> {
        let shape = solid.shape().stretched([stretch.x_axis, stretch.y_axis, stretch.z_axis]);
        Ok(solid.with_shape(shape.map_err(|error| error.to_string())?))
    }

    fn posed(solid: Solid, pose: Pose) -> Solid {
        solid.at(pose.position).turned(pose.rotation)
    }

    fn to_transform(pose: Pose) -> Transform {
        Transform::from_translation(pose.position).with_rotation(turn_of(pose.rotation))
    }

    fn is_firm(solid: &Solid) -> bool {
        !solid.is_trigger()
    }

    #[cfg(feature = "mesh")]
    fn from_mesh(world: &World, site: &super::survey::Site, recipe: &Recipe<Solid>) -> Result<Option<Solid>, String> {
        super::meshes::solid_at(world, site, recipe)
    }
}

impl Shaped for CollisionWorld2d {
    fn place(solid: &Solid2d, placement: Placement) -> (Pose2d, Mat3) {
        let own = solid.pose();
        if placement == Placement::IDENTITY {
            return (own, Mat3::IDENTITY);
        }
        let all =
            placement.then(Placement::rigid(flip_y(own.position).extend(0.0), Rotation::about(Vec3::NEG_Z, own.angle)));
        // However it was mirrored, its own up stays +Y, which a one-way solid depends on.
        let up = all.stretch.y_axis.y.signum();
        let signs = Vec3::new(up * (all.rotation * Vec3::Z).z.signum(), up, 1.0);
        let right = all.rotation * Vec3::X * signs.x;
        let pose = Pose2d::at(flip_y(all.position.xy())).turned(math::atan2(0.0 - right.y, right.x));
        (pose, Mat3::from_diagonal(signs) * all.stretch)
    }

    fn stretched(solid: Solid2d, stretch: Mat3) -> Result<Solid2d, String> {
        let scale = Vec2::new(stretch.x_axis.x, stretch.y_axis.y);
        if stretch.x_axis.y.abs() + stretch.y_axis.x.abs() > SHEAR * scale.length() {
            return Err("a 2D collider cannot be turned inside an uneven scale, which would shear it".into());
        }
        let shape = solid.shape().scaled(scale).map_err(|error| error.to_string())?;
        let solid = solid.with_shape(shape).turned(0.0);
        Ok(match solid.one_way_normal() {
            Some(normal) if normal.x != 0.0 => solid.one_way(normal / scale),
            _ => solid,
        })
    }

    fn posed(solid: Solid2d, pose: Pose2d) -> Solid2d {
        solid.at(pose.position).turned(pose.angle)
    }

    fn to_transform(pose: Pose2d) -> Transform {
        Transform::from_translation(flip_y(pose.position).extend(0.0))
            .with_rotation(Quat::from_rotation_z(-pose.angle.to_radians()))
    }

    fn is_firm(solid: &Solid2d) -> bool {
        solid.one_way_normal().is_none()
    }
}

/// Takes a point or a direction from Bevy's plane, in which +Y is up, to the library's, in which it is down, or back.
pub fn flip_y(point: Vec2) -> Vec2 {
    // Negation would turn a zero into -0.
    Vec2::new(point.x, 0.0 - point.y)
}

pub(crate) fn turn_of(rotation: Rotation) -> Quat {
    Quat::from_array(rotation.to_quaternion())
}

//! Lets one ledger and one tick serve 2D and 3D.

use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use serde::Serialize;
use surefoot::collide::{
    Crowd, Crowd2d, Moment, Path, Path2d, Pose, Pose2d, Scene, Scene2d, Shape, Shape2d, Solid, Solid2d, SolidId, World,
    World2d,
};
use surefoot::glam::{Mat3, Vec3};
use surefoot::motion::Controller;
use surefoot::net::{Client, Server, Tick};
use surefoot::wire::Value;
use surefoot::{Players, Players2d};

use super::bodies::Survey;
use super::platforms::{SurefootPlatform2D, SurefootPlatform3D};
use super::{Realm, Stage, SurefootWorld2D, SurefootWorld3D, shapes_2d, shapes_3d};
use crate::controllers::PlanarController;
use crate::placement::{Across, Placement};
use crate::report::Outcome;

pub(crate) struct Spatial;
pub(crate) struct Planar;

pub(crate) enum Change<D: Dimension> {
    Add(D::Solid),
    Remove(SolidId),
    /// From a pose to a pose.
    Move(SolidId, [D::Pose; 2]),
    Teleport(SolidId, D::Pose),
}

pub(crate) trait Dimension: Sized + 'static {
    type Node: Inherits<Node>;
    type Solid: Clone + Serialize;
    type Pose: Copy + Default + PartialEq;
    type Path: Clone;
    type Scene;
    type Players;
    type Crowd: Default;

    const WORLD: &str;

    fn realm(world: &Gd<Node>) -> Option<Rc<Realm<Self>>>;
    fn is_body(node: &Gd<Node>) -> bool;
    fn survey(survey: &mut Survey<Self>);
    fn path_of(body: &Gd<Node>) -> Option<(Self::Path, bool)>;

    fn placement(node: &Gd<Self::Node>) -> Placement;
    /// Relative to its parent, which is quicker to read, and tells whether a script has moved it.
    fn local_placement(node: &Gd<Self::Node>) -> Placement;
    fn place(node: &mut Gd<Self::Node>, placement: Placement);
    fn split(placement: Placement) -> Option<(Self::Pose, Mat3)>;
    fn join(pose: Self::Pose) -> Placement;

    fn nothing() -> Self::Solid;
    fn pose(solid: &Self::Solid) -> Self::Pose;
    fn posed(solid: Self::Solid, pose: Self::Pose) -> Self::Solid;
    fn on_path(solid: Self::Solid, path: Option<Self::Path>) -> Self::Solid;

    fn scene(solids: Vec<Self::Solid>, tick_rate: u32) -> Outcome<Self::Scene>;
    fn scene_of(stage: &Stage<Self>) -> &Self::Scene;
    fn next_id(scene: &Self::Scene) -> SolidId;
    fn pose_at(scene: &Self::Scene, solid: SolidId, tick: u64) -> Option<Self::Pose>;
    fn displaced(scene: &Self::Scene, tick: u64) -> Vec<SolidId>;
    /// Has a solid that a new scene holds set out on its path at another tick than 0.
    fn delay(scene: &mut Self::Scene, id: SolidId, solid: &Self::Solid, tick: u64) -> Outcome;
    fn change(stage: &mut Stage<Self>, change: Change<Self>, tick: u64) -> Outcome;

    fn leave_crowd(crowd: &mut Self::Crowd, number: u32);

    fn change_settings(players: &mut Self::Players, settings: &impl Serialize, tick: Tick) -> Outcome;
    fn send(players: &mut Self::Players, server: &mut Server<impl Value>) -> Outcome;
    fn receive(players: &mut Self::Players, client: &mut Client<impl Value>) -> Outcome;
}

/// The part that both dimensions write with the same words.
macro_rules! alike {
    ($world_node:ident, $platform:ident, $shapes:ident, $solid:ident, $pose:ident, $path:ident, $scene:ident, $world:ident) => {
        type Solid = $solid;
        type Pose = $pose;
        type Path = $path;
        type Scene = $scene;

        const WORLD: &str = stringify!($world_node);

        fn realm(world: &Gd<Node>) -> Option<Rc<Realm<Self>>> {
            Some(world.clone().try_cast::<$world_node>().ok()?.bind().realm.clone())
        }

        fn is_body(node: &Gd<Node>) -> bool {
            $shapes::is_body(node)
        }

        fn survey(survey: &mut Survey<Self>) {
            $shapes::survey(survey);
        }

        fn path_of(body: &Gd<Node>) -> Option<($path, bool)> {
            $platform::path_of(body)
        }

        fn pose(solid: &$solid) -> $pose {
            solid.pose()
        }

        fn on_path(solid: $solid, path: Option<$path>) -> $solid {
            path.into_iter().fold(solid, $solid::on_path)
        }

        fn scene(solids: Vec<$solid>, tick_rate: u32) -> Outcome<$scene> {
            Ok($scene::new($world::new(solids)?, tick_rate)?)
        }

        fn scene_of(stage: &Stage<Self>) -> &$scene {
            match stage {
                Stage::Own(scene) => scene,
                Stage::Served(players) | Stage::Followed(players) => players.scene(),
            }
        }

        fn next_id(scene: &$scene) -> SolidId {
            scene.next_id()
        }

        fn pose_at(scene: &$scene, solid: SolidId, tick: u64) -> Option<$pose> {
            scene.at(Moment(tick)).pose(solid)
        }

        fn displaced(scene: &$scene, tick: u64) -> Vec<SolidId> {
            scene.at(Moment(tick)).displaced().collect()
        }

        fn delay(scene: &mut $scene, id: SolidId, solid: &$solid, tick: u64) -> Outcome {
            let Some(path) = solid.path().filter(|_| tick > 0) else { return Ok(()) };
            scene.teleport(id, Moment(tick - 1), solid.pose())?;
            Ok(scene.move_along(id, Moment(tick), solid.pose(), path.clone())?)
        }

        fn change(stage: &mut Stage<Self>, change: Change<Self>, tick: u64) -> Outcome {
            match stage {
                Stage::Own(scene) => match change {
                    Change::Add(solid) => scene.add(solid, Moment(tick)).map(drop),
                    Change::Remove(id) => scene.remove(id, Moment(tick)),
                    Change::Move(_, [before, after]) if before == after => Ok(()),
                    Change::Move(id, [_, after]) => scene.move_to(id, Moment(tick), after),
                    Change::Teleport(id, pose) => scene.teleport(id, Moment(tick), pose),
                }?,
                Stage::Served(players) => match change {
                    Change::Add(solid) => players.add_solid(solid, Tick(tick)).map(drop),
                    Change::Remove(id) => players.remove_solid(id, Tick(tick)),
                    Change::Move(id, [before, after]) => players.steer_solid(id, Tick(tick), before, after).map(drop),
                    Change::Teleport(id, pose) => players.teleport_solid(id, Tick(tick), pose),
                }?,
                Stage::Followed(_) => {}
            }
            Ok(())
        }

        fn leave_crowd(crowd: &mut Self::Crowd, number: u32) {
            crowd.remove(number);
        }

        fn change_settings(players: &mut Self::Players, settings: &impl Serialize, tick: Tick) -> Outcome {
            Ok(players.change_settings(settings, tick)?)
        }

        fn send(players: &mut Self::Players, server: &mut Server<impl Value>) -> Outcome {
            Ok(players.send_changes(server)?)
        }

        fn receive(players: &mut Self::Players, client: &mut Client<impl Value>) -> Outcome {
            Ok(players.receive_changes(client)?)
        }
    };
}

impl Dimension for Spatial {
    type Node = Node3D;
    type Players = Players<Arc<dyn Controller>>;
    type Crowd = Crowd;

    alike!(SurefootWorld3D, SurefootPlatform3D, shapes_3d, Solid, Pose, Path, Scene, World);

    fn placement(node: &Gd<Node3D>) -> Placement {
        if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() }.across()
    }

    fn local_placement(node: &Gd<Node3D>) -> Placement {
        node.get_transform().across()
    }

    fn place(node: &mut Gd<Node3D>, placement: Placement) {
        if node.is_inside_tree() {
            node.set_global_transform(placement.across());
        } else {
            node.set_transform(placement.across());
        }
    }

    fn split(placement: Placement) -> Option<(Pose, Mat3)> {
        placement.split()
    }

    fn join(pose: Pose) -> Placement {
        Placement::of_pose(pose)
    }

    fn nothing() -> Solid {
        Solid::new(Shape::mesh([Vec3::ZERO], []).expect("a mesh may be empty"))
    }

    fn posed(solid: Solid, pose: Pose) -> Solid {
        solid.at(pose.position).turned(pose.rotation)
    }
}

impl Dimension for Planar {
    type Node = Node2D;
    type Players = Players2d<PlanarController>;
    type Crowd = Crowd2d;

    alike!(SurefootWorld2D, SurefootPlatform2D, shapes_2d, Solid2d, Pose2d, Path2d, Scene2d, World2d);

    fn placement(node: &Gd<Node2D>) -> Placement {
        Placement::of_global_2d(node)
    }

    fn local_placement(node: &Gd<Node2D>) -> Placement {
        Placement::of_local_2d(node)
    }

    fn place(node: &mut Gd<Node2D>, placement: Placement) {
        node.set_global_transform(placement.to_2d());
    }

    fn split(placement: Placement) -> Option<(Pose2d, Mat3)> {
        placement.split_2d()
    }

    fn join(pose: Pose2d) -> Placement {
        Placement::of_pose_2d(pose)
    }

    fn nothing() -> Solid2d {
        Solid2d::new(Shape2d::union([]).expect("a union may be empty"))
    }

    fn posed(solid: Solid2d, pose: Pose2d) -> Solid2d {
        solid.at(pose.position).turned(pose.angle)
    }
}

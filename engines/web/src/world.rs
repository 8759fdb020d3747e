//! Worlds in time, of either dimension.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use serde::Serialize;
use surefoot::collide::{self, Layers, Moment, Queries2d, Scene, Scene2d, SceneAt, SceneAt2d, SolidId};
use surefoot::motion::{Controller, Controller2d};
use surefoot::{Players, Players2d};
use wasm_bindgen::prelude::*;

use crate::solids::{Placed, Solids};
use crate::solids_2d::{Placed2d, Solids2d};
use crate::values::{Outcome, Touch, Xy, Xyz, Xyzw, read, show};

/// A game's own scene, or that of a match, which follows the server's changes.
pub(crate) enum Stage<S, P> {
    Own(S),
    Followed(Rc<RefCell<P>>),
}

macro_rules! world {
    ($name:ident: $world:ident, $scene:ident, $at:ident, $players:ty, $solids:ident, $placed:ident) => {
        #[wasm_bindgen]
        pub struct $name(pub(crate) Stage<$scene, $players>);

        #[wasm_bindgen]
        impl $name {
            #[wasm_bindgen(constructor)]
            pub fn new(solids: $solids, tick_rate: u32) -> Outcome<Self> {
                Ok(Self(Stage::Own($scene::new(collide::$world::new(solids.0)?, tick_rate)?)))
            }

            pub fn solid_count(&self) -> u32 {
                self.with_scene(|scene| scene.next_id().number())
            }

            pub fn add(&mut self, mut solids: $solids, tick: f64) -> Outcome<u32> {
                Ok(self.own()?.add(solids.0.pop().ok_or("there is no solid")?, Moment(tick as u64))?.number())
            }

            pub fn remove(&mut self, solid: u32, tick: f64) -> Outcome {
                Ok(self.own()?.remove(SolidId::new(solid), Moment(tick as u64))?)
            }

            pub fn place(&mut self, solid: u32, tick: f64, pose: &str, carries: bool) -> Outcome {
                let place = if carries { $scene::move_to } else { $scene::teleport };
                Ok(place(self.own()?, SolidId::new(solid), Moment(tick as u64), read::<$placed>(pose)?.pose()?)?)
            }
        }

        impl $name {
            pub(crate) fn with_scene<R>(&self, work: impl FnOnce(&$scene) -> R) -> R {
                match &self.0 {
                    Stage::Own(scene) => work(scene),
                    Stage::Followed(players) => work(players.borrow().scene()),
                }
            }

            pub(crate) fn at<R>(&self, tick: f64, work: impl FnOnce($at) -> R) -> R {
                self.with_scene(|scene| work(scene.at(Moment(tick as u64))))
            }

            fn own(&mut self) -> Outcome<&mut $scene> {
                match &mut self.0 {
                    Stage::Own(scene) => Ok(scene),
                    Stage::Followed(_) => Err("only the server changes the world of a match".into()),
                }
            }
        }
    };
}

world!(World: World, Scene, SceneAt, Players<Arc<dyn Controller>>, Solids, Placed);
world!(World2d: World2d, Scene2d, SceneAt2d, Players2d<Arc<dyn Controller2d>>, Solids2d, Placed2d);

#[derive(Serialize)]
struct Pose {
    position: Xyz,
    rotation: Xyzw,
}

#[derive(Serialize)]
struct Pose2d {
    position: Xy,
    angle: f32,
}

#[derive(Serialize)]
struct Part {
    points: Vec<Xy>,
    radius: f32,
}

#[wasm_bindgen]
impl World {
    pub fn pose(&self, solid: u32, tick: f64) -> Outcome<JsValue> {
        let pose = self.at(tick, |scene| scene.pose(SolidId::new(solid)));
        show(&pose.map(|pose| Pose { position: pose.position.into(), rotation: pose.rotation.into() }))
    }

    /// `line` is the origin and then the motion.
    pub fn ray(&self, line: &[f32], layers: u32, tick: f64) -> Outcome<JsValue> {
        let (&[origin, motion], _) = line.as_chunks::<3>() else { return Err("a ray has six numbers".into()) };
        show(&self.at(tick, |scene| scene.ray(origin, motion, Layers::from_bits(layers))).map(|hit| {
            let collide::Hit { fraction, point, normal, solid, surface, .. } = hit;
            Touch::<Xyz> { fraction, point: point.into(), normal: normal.into(), solid, surface }
        }))
    }

    pub fn triangles(&self, solid: u32) -> Option<Vec<f32>> {
        self.with_scene(|scene| {
            let corners = scene.world().solid(SolidId::new(solid))?.shape().triangles().flatten();
            Some(corners.flat_map(|corner| corner.to_array()).collect())
        })
    }
}

#[wasm_bindgen]
impl World2d {
    pub fn pose(&self, solid: u32, tick: f64) -> Outcome<JsValue> {
        let pose = self.at(tick, |scene| scene.pose(SolidId::new(solid)));
        show(&pose.map(|pose| Pose2d { position: pose.position.into(), angle: pose.angle }))
    }

    /// `line` is the origin and then the motion.
    pub fn ray(&self, line: &[f32], layers: u32, tick: f64) -> Outcome<JsValue> {
        let (&[origin, motion], _) = line.as_chunks::<2>() else { return Err("a ray has four numbers".into()) };
        show(&self.at(tick, |scene| scene.ray(origin, motion, Layers::from_bits(layers))).map(|hit| {
            let collide::Hit2d { fraction, point, normal, solid, surface, .. } = hit;
            Touch::<Xy> { fraction, point: point.into(), normal: normal.into(), solid, surface }
        }))
    }

    pub fn parts(&self, solid: u32) -> Outcome<JsValue> {
        let part =
            |(points, radius): (Vec<_>, f32)| Part { points: points.into_iter().map(Xy::from).collect(), radius };
        show(&self.with_scene(|scene| {
            scene.world().solid(SolidId::new(solid)).map(|solid| solid.parts().map(part).collect::<Vec<_>>())
        }))
    }
}

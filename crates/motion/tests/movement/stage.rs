//! A fixture for any controller in a scene that moves.

use glam::Vec3;
use surefoot_collide::{Layers, Moment, Queries, Scene, Solid, World};
use surefoot_motion::*;

pub(crate) struct Stage {
    pub(crate) controller: Box<dyn Controller>,
    pub(crate) kinematic: Option<Kinematic>,
    pub(crate) scene: Scene,
    pub(crate) state: Character,
    pub(crate) events: Vec<Events>,
}

impl Stage {
    pub(crate) fn new(controller: impl Controller + 'static, solids: impl IntoIterator<Item = Solid>) -> Self {
        let scene = Scene::new(World::new(solids).unwrap(), controller.tick_rate()).unwrap();
        Self {
            controller: Box::new(controller),
            kinematic: None,
            scene,
            state: Character::default(),
            events: Vec::new(),
        }
    }

    pub(crate) fn kinematic(settings: KinematicSettings, rate: u32, solids: impl IntoIterator<Item = Solid>) -> Self {
        let kinematic = Kinematic::new(settings, rate).unwrap();
        Self { kinematic: Some(kinematic.clone()), ..Self::new(kinematic, solids) }
    }

    /// The same scene for first person, third person, a kinematic capsule and a kinematic box.
    pub(crate) fn each(rate: u32, solids: &[Solid]) -> [Self; 4] {
        [
            Self::new(FirstPerson::new(FirstPersonSettings::default(), rate).unwrap(), solids.to_vec()),
            Self::new(ThirdPerson::new(ThirdPersonSettings::default(), rate).unwrap(), solids.to_vec()),
            Self::kinematic(KinematicSettings::default(), rate, solids.to_vec()),
            Self::kinematic(KinematicSettings::with(|s| s.shape = ShapeKind::Box), rate, solids.to_vec()),
        ]
    }

    pub(crate) fn from(mut self, position: impl Into<Vec3>) -> Self {
        self.state.position = position.into();
        self
    }

    pub(crate) fn now(&self) -> Moment {
        Moment(self.events.len() as u64)
    }

    /// The state after each tick. A kinematic character takes the command as 4 m/s and a jump of 6 m/s. No tick may end
    /// inside a solid, unless that crushes the character.
    #[track_caller]
    pub(crate) fn run(&mut self, seconds: f32, command: Command) -> Vec<Character> {
        let mut path = Vec::new();
        for _ in 0..(seconds * self.scene.tick_rate() as f32).round().clamp(1.0, 1e6) as u32 {
            if let Some(kinematic) = &self.kinematic {
                let intent = command.intent(Buttons::NONE);
                let velocity = self.state.rotation() * intent.direction() * 4.0;
                kinematic.set_velocity(&mut self.state, velocity);
                kinematic.jump(&mut self.state, if intent.held.contains(Buttons::JUMP) { 6.0 } else { 0.0 });
            }
            let world = self.scene.at(Moment(self.now().0 + 1));
            let events = self.controller.step(&mut self.state, command, &world);
            let inside =
                world.overlaps(&self.controller.body(&self.state).unwrap(), self.state.position, Layers::DEFAULT);
            assert!(!inside || events.crushed_by.is_some(), "tick {} ended inside a solid", self.events.len());
            self.events.push(events);
            path.push(self.state);
        }
        path
    }
}

#[track_caller]
pub(crate) fn assert_near(actual: Vec3, wanted: impl Into<Vec3>, within: f32) {
    let wanted = wanted.into();
    assert!(actual.distance(wanted) <= within, "{actual} is not within {within} of {wanted}");
}

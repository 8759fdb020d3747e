//! One character in a scene.

use glam::Vec2;
use surefoot_collide::{Moment, Scene2d, Shape2d, Solid2d, World2d};
use surefoot_motion::*;

pub(crate) const UP: [f32; 2] = [0.0, -1.0];
/// The height of the centre of any of the shapes as it stands on y = 0.
pub(crate) const STANDING: f32 = -12.1;
pub(crate) const SHAPES: [BodyShape2d; 3] = [
    BodyShape2d::Box { size: [12.0, 24.0] },
    BodyShape2d::Circle { radius: 12.0 },
    BodyShape2d::Capsule { radius: 6.0, height: 24.0 },
];

pub(crate) struct Rig<C> {
    pub(crate) controller: C,
    pub(crate) scene: Scene2d,
    pub(crate) me: Character2d,
    pub(crate) tick: u64,
    /// After each tick.
    pub(crate) log: Vec<(Character2d, Events2d)>,
}

pub(crate) fn block([left, right]: [f32; 2], [top, bottom]: [f32; 2]) -> Solid2d {
    Solid2d::new(Shape2d::rectangle([right - left, bottom - top]).unwrap())
        .at([(left + right) / 2.0, (top + bottom) / 2.0])
}

pub(crate) fn ground() -> Solid2d {
    block([-2000.0, 2000.0], [0.0, 32.0])
}

pub(crate) fn polygon<const N: usize>(points: [[f32; 2]; N]) -> Solid2d {
    Solid2d::new(Shape2d::polygon(points).unwrap())
}

/// Each a solid of its own, so that nothing merges them.
pub(crate) fn loose_tiles(columns: std::ops::Range<i32>, rows: std::ops::Range<i32>) -> Vec<Solid2d> {
    let span = |cell: i32| [cell as f32 * 16.0, (cell + 1) as f32 * 16.0];
    rows.flat_map(|row| columns.clone().map(move |column| block(span(column), span(row)))).collect()
}

#[track_caller]
pub(crate) fn assert_near(actual: Vec2, expected: [f32; 2]) {
    assert!(actual.abs_diff_eq(expected.into(), 0.03), "{actual} should be {expected:?}");
}

pub(crate) fn kinematic(
    solids: impl IntoIterator<Item = Solid2d>,
    adjust: impl FnOnce(&mut Kinematic2dSettings),
) -> Rig<Kinematic2d> {
    Rig::new(Kinematic2d::new(Kinematic2dSettings::with(adjust), 60).unwrap(), solids)
}

pub(crate) fn platformer(
    solids: impl IntoIterator<Item = Solid2d>,
    adjust: impl FnOnce(&mut PlatformerSettings),
) -> Rig<Platformer> {
    Rig::new(Platformer::new(PlatformerSettings::with(adjust), 60).unwrap(), solids)
}

impl<C: Controller2d> Rig<C> {
    pub(crate) fn new(controller: C, solids: impl IntoIterator<Item = Solid2d>) -> Self {
        let scene = Scene2d::new(World2d::new(solids).unwrap(), controller.tick_rate()).unwrap();
        Self { controller, scene, me: Character2d::at([0.0, STANDING]), tick: 0, log: Vec::new() }
    }

    pub(crate) fn at(mut self, position: [f32; 2]) -> Self {
        self.me = Character2d::at(position);
        self
    }

    pub(crate) fn press(&mut self, ticks: u32, movement: [f32; 2], buttons: Buttons) -> &mut Self {
        for _ in 0..ticks {
            self.tick += 1;
            let events = self.controller.step(
                &mut self.me,
                Command2d::new(movement, buttons),
                &self.scene.at(Moment(self.tick)),
            );
            self.log.push((self.me, events));
        }
        self
    }

    pub(crate) fn run(&mut self, ticks: u32, stick: f32) -> &mut Self {
        self.press(ticks, [stick, 0.0], Buttons::NONE)
    }

    pub(crate) fn jump(&mut self, ticks: u32, stick: f32) -> &mut Self {
        self.press(ticks, [stick, 0.0], Buttons::JUMP)
    }

    pub(crate) fn go(&mut self, ticks: u32, velocity: [f32; 2]) -> &mut Self {
        self.me.velocity = velocity.into();
        self.run(ticks, 0.0)
    }

    pub(crate) fn count(&self, holds: impl Fn(&Character2d, &Events2d) -> bool) -> usize {
        self.log.iter().filter(|(me, events)| holds(me, events)).count()
    }

    pub(crate) fn was_always_grounded(&self) -> bool {
        self.count(|me, _| !me.is_grounded()) == 0
    }

    /// How far above standing on y = 0 it has been.
    pub(crate) fn highest(&self) -> f32 {
        self.log.iter().map(|(me, _)| STANDING - me.position.y).max_by(f32::total_cmp).unwrap()
    }

    pub(crate) fn events(&self) -> &Events2d {
        &self.log.last().unwrap().1
    }
}

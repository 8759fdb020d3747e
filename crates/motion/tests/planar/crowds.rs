use rand::{RngExt, SeedableRng};
use surefoot_collide::{Crowd2d, Layers, Queries2d, World2d};
use surefoot_motion::*;

use crate::rig::{SHAPES, STANDING, assert_near, block, ground};

struct Throng {
    controller: Platformer,
    world: World2d,
    crowd: Crowd2d,
    members: Vec<Character2d>,
}

impl Throng {
    fn new(shape: BodyShape2d, is_blocked: bool, places: &[[f32; 2]]) -> Self {
        let settings = PlatformerSettings::with(|it| (it.shape, it.blocked_by_characters) = (shape, is_blocked));
        let walls = [[-220.0, -200.0], [200.0, 220.0]].map(|span| block(span, [-900.0, 0.0]));
        let mut throng = Self {
            controller: Platformer::new(settings, 60).unwrap(),
            world: World2d::new(walls.into_iter().chain([ground()])).unwrap(),
            crowd: Crowd2d::default(),
            members: places.iter().copied().map(Character2d::at).collect(),
        };
        (0..places.len()).for_each(|member| throng.put(member));
        throng
    }

    fn put(&mut self, member: usize) {
        let me = &self.members[member];
        self.crowd.put(member as u32, self.controller.body(me).unwrap(), me.position);
    }

    fn step(&mut self, member: usize, stick: f32, buttons: Buttons) -> Events2d {
        let (me, command) = (&mut self.members[member], Command2d::new([stick, 0.0], buttons));
        let events = self.controller.step(me, command, &self.crowd.around(member as u32, &self.world));
        self.put(member);
        events
    }

    fn run(&mut self, member: usize, stick: f32) -> Events2d {
        (0..60).map(|_| self.step(member, stick, Buttons::NONE)).reduce(|_, last| last).unwrap()
    }
}

#[test]
fn a_walker_stops_at_another_whom_the_impact_names() {
    let places = [[0.0, STANDING], [50.0, STANDING]];
    let mut throng = Throng::new(SHAPES[0], true, &places);
    let events = throng.run(0, 1.0);
    let wall = events.impacts().iter().find(|impact| impact.kind == ImpactKind::Wall).unwrap();
    assert_eq!(wall.solid.as_character(), Some(1));
    assert_near(throng.members[0].position, [37.9, STANDING]);

    let mut ghosts = Throng::new(SHAPES[0], false, &places);
    ghosts.run(0, 1.0);
    assert_near(ghosts.members[0].position, [150.0, STANDING]);
}

#[test]
fn one_stands_on_another_until_that_walks_away() {
    let mut throng = Throng::new(SHAPES[0], true, &[[0.0, -80.0], [0.0, STANDING]]);
    throng.run(0, 0.0);
    assert_eq!(throng.members[0].ground().unwrap().solid().as_character(), Some(1));
    assert_near(throng.members[0].position, [0.0, STANDING - 24.1]);
    throng.run(1, 1.0);
    throng.run(0, 0.0);
    assert_near(throng.members[0].position, [0.0, STANDING]);
}

#[test]
fn two_that_start_in_one_place_can_part() {
    for (shape, stick) in SHAPES.into_iter().flat_map(|shape| [(shape, -1.0), (shape, 1.0)]) {
        let mut throng = Throng::new(shape, true, &[[0.0, STANDING]; 2]);
        throng.run(0, stick);
        assert!(throng.members[0].position.x * stick > 100.0, "{shape:?} {:?}", throng.members[0]);
    }
}

#[test]
fn nobody_in_a_jostling_crowd_is_ever_inside_another_or_a_wall() {
    for (shape, seed) in SHAPES.into_iter().zip(0..) {
        let places: Vec<_> = (-5..=5).map(|place| [place as f32 * 30.0, STANDING]).collect();
        let (mut throng, mut random) = (Throng::new(shape, true, &places), rand_pcg::Pcg32::seed_from_u64(seed));
        let (mut sticks, mut meetings) = (vec![0.0; places.len()], 0);
        for member in (0..places.len()).cycle().take(20_000) {
            sticks[member] = if random.random_ratio(1, 30) { random.random_range(-1.0..1.0) } else { sticks[member] };
            let events = throng.step(member, sticks[member], Buttons::JUMP.when(random.random_ratio(1, 40)));
            meetings += events.impacts().iter().filter(|impact| impact.solid.as_character().is_some()).count();
            let (me, others) = (&throng.members[member], throng.crowd.around(member as u32, &throng.world));
            assert!(
                !others.overlaps(&throng.controller.body(me).unwrap(), me.position, Layers::ALL),
                "{shape:?} {me:?}"
            );
        }
        assert!(meetings > 1000, "{meetings}");
    }
}

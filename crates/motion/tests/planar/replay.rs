use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot_collide::{Moment, Path2d};
use surefoot_motion::*;
use surefoot_wire::Wire;

use crate::rig::*;

/// Flies by the stick, in a smaller body.
struct Moth(Kinematic2d);

impl Controller2d for Moth {
    fn tick_rate(&self) -> u32 {
        60
    }

    fn drive(&self, character: &mut Character2d, tick: &Drive2d) -> Events2d {
        character.velocity += (tick.intent.movement * 90.0 - character.velocity) * 0.2;
        self.0.advance(character, tick.world)
    }

    fn activate(&self, character: &mut Character2d) {
        *character = Character2d::default();
    }

    fn body(&self, character: &Character2d) -> Option<surefoot_collide::Body2d> {
        self.0.body(character)
    }
}

fn playground() -> Rig<Switch2d> {
    let small = Kinematic2dSettings::with(|settings| {
        (settings.shape, settings.motion_mode) = (BodyShape2d::Circle { radius: 4.0 }, MotionMode::Free)
    });
    let switch = Switch2d::new("legs", Platformer::new(PlatformerSettings::agile(), 60).unwrap());
    let switch = switch.with("moth", Moth(Kinematic2d::new(small, 60).unwrap())).unwrap().cycling_on(Buttons::ABILITY);
    let ferry = Path2d::default().to(1.0, [60.0, -30.0], 10.0).to(1.0, [0.0, 0.0], 0.0).eased().looped();
    let solids = [
        ground(),
        block([-140.0, -120.0], [-999.0, 0.0]),
        block([120.0, 140.0], [-999.0, 0.0]),
        polygon([[-120.0, 0.0], [-120.0, -30.0], [-60.0, 0.0]]),
        block([-60.0, 10.0], [-40.0, -36.0]).one_way(UP),
        block([20.0, 60.0], [-30.0, -26.0]).on_path(ferry),
    ];
    Rig::new(switch, solids)
}

fn commands(count: usize) -> Vec<Command2d> {
    let (mut random, mut held) = (Pcg32::seed_from_u64(1), ([0.0; 2], Buttons::NONE));
    let next = |_| {
        held.0 = if random.random_bool(0.04) { [0; 2].map(|_| random.random_range(-1.5..1.5)) } else { held.0 };
        held.1 = if random.random_bool(0.15) { Buttons::JUMP.when(random.random()) } else { held.1 };
        Command2d::new(held.0, held.1 | Buttons::ABILITY.when(random.random_bool(0.004)))
    };
    (0..count).map(next).collect()
}

#[test]
fn a_mixed_run_replays_bit_for_bit_from_every_tick_but_not_with_another_moment() {
    let (Rig { controller, scene, mut me, .. }, commands) = (playground(), commands(6000));
    let step = |me: &mut Character2d, tick: usize, late: u64| {
        controller.step(me, commands[tick], &scene.at(Moment(tick as u64 + 1 + late)))
    };
    let log: Vec<_> = (0..commands.len()).map(|tick| (me.to_word_vec(), step(&mut me, tick, 0), me)).collect();
    let replays = |from: usize, late: u64| {
        let mut me = Character2d::load(&log[from].0);
        (from..from + 40).all(|tick| step(&mut me, tick, late) == log[tick].1 && me.to_word_vec() == log[tick + 1].0)
    };
    assert!((0..5950).all(|from| replays(from, 0)) && !(0..5950).all(|from| replays(from, 1)));

    let happens = |holds: &dyn Fn(&Events2d, &Character2d) -> bool| log.iter().any(|(_, events, me)| holds(events, me));
    assert!(happens(&|events, _| events.wall_jumped) && happens(&|events, _| events.wall_slid));
    assert!(happens(&|events, _| events.carried.x != 0.0) && happens(&|_, me| controller.active(me) == "moth"));
    assert!(happens(&|_, me| me.ground().is_some_and(|ground| ground.is_one_way())));
}

#[test]
fn a_switch_hands_over_position_velocity_and_a_freeze_and_makes_room_for_a_larger_body() {
    let mut rig = playground();
    let before = rig.run(10, 1.0).me;
    rig.me.frozen = true;
    rig.controller.select(&mut rig.me, "moth").unwrap();
    assert_eq!((rig.me.position, rig.me.velocity, rig.me.frozen), (before.position, before.velocity, true));
    rig.me.frozen = false;
    assert!(rig.press(30, [-0.5, 1.0], Buttons::NONE).me.position.y > -4.2);
    assert!((rig.press(9, [0.0; 2], Buttons::ABILITY).me.position.y - STANDING).abs() < 0.03);
    assert_eq!(rig.controller.active(&rig.me), "legs");
    assert!(rig.controller.select(&mut rig.me, "moht").unwrap_err().to_string().contains("did you mean `moth`?"));
}

#[test]
fn a_tick_allocates_nothing() {
    let (Rig { controller, scene, mut me, .. }, commands) = (playground(), commands(3000));
    controller.step(&mut me, commands[0], &scene.at(Moment(1)));
    let play = || {
        (2..)
            .zip(&commands)
            .for_each(|(tick, command)| drop(controller.step(&mut me, *command, &scene.at(Moment(tick)))))
    };
    assert_eq!(allocation_counter::measure(play).count_total, 0);
    assert!(allocation_counter::measure(|| drop(playground())).count_total > 0);
}

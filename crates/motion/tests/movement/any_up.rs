use glam::Vec3;
use surefoot_collide::{Pose, Rotation, Shape, Solid};
use surefoot_motion::{Buttons, Character};

use crate::rig::*;
use crate::stage::{Stage, assert_near};

#[test]
fn a_scene_plays_the_same_however_it_is_turned() {
    let stairs = (0..5).map(|n| n as f32).map(|n| block([2.0 + 0.4 * n, 7.0], [0.0, 0.25 + 0.25 * n], [-9.0, 9.0]));
    let solids: Vec<Solid> = stairs.chain([floor(), block([11.0, 12.0], [0.0, 9.0], [-90.0, 90.0])]).collect();
    let play = |stage: &mut Stage| {
        let script = [
            (0.3, hold(NONE)),
            (1.5, go(0.0, NONE)),
            (0.0, go(0.0, Buttons::JUMP)),
            (2.5, go(20.0, NONE)),
            (1.0, hold(NONE)),
        ];
        script.into_iter().flat_map(|(seconds, command)| stage.run(seconds, command)).collect::<Vec<_>>()
    };
    for up in [Vec3::X, Vec3::NEG_Y, Vec3::new(1.0, -2.0, 3.0)] {
        let start = Character::default().with_up(up);
        let turn = start.rotation();
        let turned = solids.iter().map(|solid| {
            let Pose { position, rotation } = solid.pose();
            solid.clone().at(turn * position).turned(turn * rotation)
        });
        for (mut plain, mut tilted) in
            Stage::each(60, &solids).into_iter().zip(Stage::each(60, &turned.collect::<Vec<_>>()))
        {
            tilted.state = start;
            let path = play(&mut tilted);
            for (plain, tilted) in play(&mut plain).iter().zip(&path) {
                assert_near(turn.inverse() * tilted.position, plain.position, 0.01);
                assert_eq!(tilted.is_grounded(), plain.is_grounded());
            }
            assert!(rests(&path[path.len() - 20..]));
        }
    }
}

#[test]
fn a_character_walks_round_a_small_planet_and_rests_on_it() {
    for stage in Stage::each(60, &[Solid::new(Shape::sphere(6.0).unwrap())]) {
        let mut stage = stage.from([0.0, 6.0, 0.0]);
        let mut run = |ticks: usize, command| {
            let tick = |_| {
                stage.state.set_up(stage.state.position);
                stage.run(0.0, command)[0]
            };
            (0..ticks).map(tick).collect::<Vec<_>>()
        };
        let lap = run(700, go(0.0, NONE));
        assert!(stays_grounded(&lap) && lap.iter().all(|state| state.position.z.abs() < 0.01));
        assert!(
            lap.iter().any(|state| state.position.y < -5.9) && lap[400..].iter().any(|state| state.position.y > 5.9)
        );
        assert!(rests(&run(90, hold(NONE))[60..]));
    }
}

#[test]
fn turning_gravity_over_lands_a_character_on_the_ceiling_still_looking_the_same_way() {
    for mut stage in Stage::each(60, &[floor(), block([-9.0, 9.0], [4.0, 5.0], [-9.0, 9.0])]) {
        stage.run(0.2, hold(NONE));
        stage.state.set_up([0.0, -3.0, 0.0]);
        stage.state.set_up([0.0; 3]);
        assert_near(stage.run(0.0, hold(NONE))[0].position, [0.0, 1.8, 0.0], 0.03);
        stage.run(1.0, hold(NONE));
        assert_eq!(stage.state.ground().map(|ground| ground.solid().number()), Some(1));
        assert_near(stage.state.position, [0.0, 4.0, 0.0], 0.03);
        assert_near(stage.state.rotation() * stage.state.look.forward(), Vec3::NEG_Z, 1e-5);
    }
}

#[test]
fn a_turn_waits_for_room() {
    let corridor = [-1.0, 1.0].map(|side| block([-9.0, 3.0], [0.0, 9.0], [side * 1.0 - 0.5, side * 1.0 + 0.5]));
    for mut stage in
        Stage::each(60, &[&corridor[..], &[floor(), block([-90.0, 90.0], [0.0, 90.0], [-6.0, -5.0])]].concat())
    {
        stage.state.set_up(Vec3::Z);
        stage.run(1.0, hold(NONE));
        assert!(stage.state.up().y > 0.7, "{}", stage.state.up());
        stage.state.teleport([6.0, 2.0, 0.0]);
        stage.run(1.5, hold(NONE));
        assert_near(stage.state.up(), Vec3::Z, 1e-3);
        assert!(stage.state.is_grounded() && Rotation::IDENTITY != stage.state.rotation());
    }
}

use glam::Vec3;
use surefoot_collide::{World, math};
use surefoot_motion::{Buttons, Camera, Character, Controller, Events, FirstPersonView, Frame, Look, ViewSettings};

use crate::rig::{NONE, block, floor, go, hold};
use crate::stage::{Stage, first, near};

const EYES: f32 = 1.65;

fn view() -> FirstPersonView {
    FirstPersonView::new(ViewSettings::default()).unwrap()
}

fn draw(view: &mut FirstPersonView, character: &Character, seconds: f32, fraction: f32) -> Camera {
    let body = first(60).body(character).unwrap();
    view.update(&Frame::new(character, &body, Look::default(), seconds).at_tick_fraction(fraction))
}

#[test]
fn the_eyes_follow_a_crouch_and_the_up() {
    let mut stage = Stage::new(first(60), &[floor()]);
    stage.run(0.2, hold(Buttons::CROUCH));
    near(draw(&mut view(), &stage.state, 0.01, 1.0).position.y, 0.755, 1e-3);
    let camera = draw(&mut view(), &Character::default().with_up(Vec3::X), 0.01, 1.0);
    near(camera.position.distance(Vec3::X * EYES) + (camera.rotation * Vec3::Y).distance(Vec3::X), 0.0, 1e-4);
}

#[test]
fn level_speed_widens_the_view_and_a_fall_does_not() {
    for (velocity, widening) in
        [(Vec3::X * 7.0, 0.0), (Vec3::Z * 13.5, 7.5), (Vec3::X * 90.0, 15.0), (Vec3::Y * -40.0, 0.0)]
    {
        for frames in [2, 100] {
            let (mut view, mut character) = (view(), Character::default());
            character.velocity = velocity;
            let cameras: Vec<_> = (0..frames).map(|_| draw(&mut view, &character, 0.4 / frames as f32, 1.0)).collect();
            near(cameras[frames - 1].field_of_view, 90.0 + 0.95 * widening, 0.01);
        }
    }
}

/// The height of the eyes in each frame of a run up a step, with the ticks blended.
fn up_a_step(frames_a_tick: usize, follows: bool) -> Vec<f32> {
    let world = World::new([floor(), block([2.0, 20.0], [0.0, 0.38], [-9.0, 9.0])]).unwrap();
    let (mut view, mut character, mut heights) = (view(), Character::at([0.0, 0.005, 0.0]), Vec::new());
    for _ in 0..30 {
        let (last, events) = (character.position, first(30).step(&mut character, go(0.0, NONE), &world));
        view.follow(&if follows { events } else { Events::default() });
        for frame in 1..=frames_a_tick {
            let (fraction, mut drawn) = (frame as f32 / frames_a_tick as f32, character);
            drawn.position = last.lerp(character.position, fraction);
            heights.push(draw(&mut view, &drawn, 1.0 / (30 * frames_a_tick) as f32, fraction).position.y);
        }
    }
    heights
}

#[test]
fn a_step_is_smoothed_alike_at_any_frame_rate() {
    let (slow, fast) = (up_a_step(1, true), up_a_step(8, true));
    slow.iter().zip(fast.chunks(8)).for_each(|(slow, fast)| near(*slow, fast[7], 1e-3));
    let steepest = |heights: &[f32]| heights.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, math::max);
    assert!(steepest(&fast) < 0.7 * steepest(&up_a_step(8, false)));
    assert!(fast.windows(2).all(|pair| pair[1] > pair[0] - 1e-4));
    near(slow[29], EYES + 0.385, 1e-3);
}

#[test]
fn a_landing_dips_by_its_speed_up_to_a_limit_and_recovers() {
    for (speed, depth) in [(0.0, 0.0), (10.0, 0.12), (300.0, 0.25)] {
        for frames in [1, 20] {
            let (mut view, mut events, character) = (view(), Events::default(), Character::default());
            events.landed = Some(speed);
            view.follow(&events);
            let cameras: Vec<_> = (0..frames).map(|_| draw(&mut view, &character, 0.07 / frames as f32, 1.0)).collect();
            near(cameras[frames - 1].position.y, EYES - depth, 1e-3);
            near(draw(&mut view, &character, 1.0, 1.0).position.y, EYES, 1e-3);
        }
    }
}

#[test]
fn senseless_numbers_leave_no_trace() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX] {
        let (mut view, mut events, mut character) = (view(), Events::default(), Character::default());
        (events.stepped, events.landed, character.velocity.x) = (bad, Some(bad), bad);
        view.follow(&events);
        view.follow(&events);
        assert!(draw(&mut view, &character, bad, bad).position.is_finite());
        view.follow(&Events::default());
        draw(&mut view, &Character::default(), 0.01, 1.0);
        let camera = draw(&mut view, &Character::default(), 5.0, 1.0);
        near(camera.position.y + camera.field_of_view, EYES + 90.0, 1e-3);
    }
}

use glam::Vec2;
use surefoot_motion::{Action, Buttons, Command, Events, Sampler, StickSettings, TouchLayout, Zone};

use crate::rig::NONE;
use crate::stage::near;

fn movement(sampler: &mut Sampler) -> Vec2 {
    sampler.command().intent(NONE).movement
}

/// Whether jump is down in each of the next commands.
fn jumps<const TICKS: usize>(sampler: &mut Sampler) -> [u8; TICKS] {
    [(); TICKS].map(|()| sampler.command().buttons().contains(Buttons::JUMP).into())
}

fn phone() -> Sampler {
    let mut sampler = Sampler::default();
    let jump = Zone::new([700.0, 300.0], [800.0, 400.0]);
    sampler.set_touch_layout(TouchLayout::halves([800.0, 400.0]).with_button(jump, Buttons::JUMP)).unwrap();
    sampler
}

#[test]
fn a_release_and_a_press_between_ticks_still_make_an_edge_and_a_repeat_does_not() {
    let mut sampler = Sampler::default();
    sampler.key("Space", true);
    assert_eq!(jumps(&mut sampler), [1]);
    sampler.key("Space", true);
    assert_eq!(jumps(&mut sampler), [1]);
    sampler.key("Space", false);
    sampler.key("Space", true);
    assert_eq!(jumps(&mut sampler), [0, 1, 1]);
}

#[test]
fn a_spun_wheel_presses_on_every_other_tick_and_soon_stops() {
    let mut sampler = Sampler::default();
    sampler.bind("WheelDown", Some(Action::Hold(Buttons::JUMP)));
    (0..1000).for_each(|_| sampler.tap("WheelDown"));
    assert_eq!(jumps(&mut sampler), [1, 0, 1, 0, 0, 0]);
}

#[test]
fn a_tap_of_a_direction_between_ticks_moves_for_one() {
    let mut sampler = Sampler::default();
    sampler.tap("KeyA");
    assert_eq!([movement(&mut sampler), movement(&mut sampler)], [Vec2::NEG_X, Vec2::ZERO]);
}

#[test]
fn two_keys_for_one_action_hold_it_until_both_are_up() {
    let mut sampler = Sampler::default();
    ["KeyW", "ArrowUp", "Space", "GamepadSouth"].into_iter().for_each(|key| sampler.key(key, true));
    for (released, wanted) in [(["KeyW", "Space"], 1), (["ArrowUp", "GamepadSouth"], 0)] {
        sampler.command();
        released.into_iter().for_each(|key| sampler.key(key, false));
        assert_eq!((jumps(&mut sampler), movement(&mut sampler).y), ([wanted], f32::from(wanted)));
    }
}

#[test]
fn losing_focus_lets_go_of_everything() {
    let mut sampler = phone();
    sampler.key("KeyW", true);
    sampler.set_sticks([1.0, 0.0], [1.0, 0.0]);
    sampler.touch_down(0, [750.0, 350.0]);
    sampler.release_all();
    sampler.advance(0.1);
    assert_eq!(sampler.command(), Command::default());
}

#[test]
fn the_dead_zone_is_round_and_the_push_starts_from_its_rim() {
    let (mut sampler, way) = (Sampler::default(), Vec2::new(0.28, 0.96));
    for (push, wanted) in [(0.14, 0.0), (0.2, 0.0625), (0.55, 0.5), (0.96, 1.0), (5.0, 1.0)] {
        sampler.set_sticks(way * push, Vec2::ZERO);
        near(movement(&mut sampler).distance(way * wanted), 0.0, 0.023);
    }
    assert!(sampler.set_stick_settings(StickSettings::with(|it| it.full_zone = 0.1)).is_err());
}

#[test]
fn the_look_stick_turns_alike_at_any_frame_rate_and_a_platform_turns_the_view() {
    for rate in [10, 300] {
        let (mut sampler, mut events) = (Sampler::default(), Events::default());
        sampler.set_sticks(Vec2::ZERO, [0.55, 0.0]);
        (0..rate).for_each(|_| sampler.advance(1.0 / rate as f32));
        events.turned = 5.0;
        sampler.follow(&events);
        near(sampler.look.yaw(), -220.0 / 4.0 + 5.0, 0.01);
    }
}

#[test]
fn input_that_is_no_number_does_nothing() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let mut sampler = phone();
        sampler.move_pointer([bad, 1.0]);
        sampler.set_sticks([bad, 1.0], [1.0, bad]);
        sampler.advance(0.1);
        sampler.advance(bad);
        for (finger, x) in [(0, 100.0), (1, 500.0), (2, bad)] {
            sampler.touch_down(finger, [x, 100.0]);
            sampler.touch_move(finger, [bad, bad]);
        }
        assert_eq!(sampler.command(), Command::default());
        sampler.touch_move(0, [100.0, 50.0]);
        assert_eq!(movement(&mut sampler), Vec2::Y);
    }
}

#[test]
fn fingers_steer_look_and_jump_at_once() {
    let mut sampler = phone();
    for (finger, at) in [[100.0, 200.0], [500.0, 100.0], [750.0, 350.0], [50.0, 50.0]].into_iter().enumerate() {
        sampler.touch_down(finger as u64, at);
    }
    // The stick's finger strays into the look zone, and a second one in the stick's zone does nothing.
    for (finger, at) in [(0, [450.0, 200.0]), (1, [600.0, 100.0]), (2, [760.0, 350.0]), (3, [50.0, 0.0])] {
        sampler.touch_move(finger, at);
    }
    assert_eq!((movement(&mut sampler), jumps(&mut sampler)), (Vec2::X, [1]));
    near(sampler.look.yaw(), -45.0, 1e-3);

    sampler.touch_up(1);
    sampler.touch_move(2, [660.0, 350.0]);
    near(sampler.look.yaw(), 0.0, 1e-3);
    sampler.touch_move(0, [350.0, 200.0]);
    assert_eq!(movement(&mut sampler), Vec2::NEG_X, "the centre followed the finger");
    (0..50).for_each(|finger| sampler.touch_down(finger, [750.0, 350.0]));
    (0..50).for_each(|finger| sampler.touch_up(finger));
    assert_eq!((jumps::<4>(&mut sampler)[3], movement(&mut sampler)), (0, Vec2::ZERO));
}

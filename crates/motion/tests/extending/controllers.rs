use glam::Vec3;
use surefoot_collide::Tag;
use surefoot_motion::{
    Buttons, Character, Command, Controller, Drive, Events, Look, Modifier, Noclip, Rulebook, Switch,
};

use crate::rig::{NONE, flat_speed, floor, go, hold};
use crate::stage::{Stage, first, near, only, third};

/// Flies, counts its presses of jump, and wipes the character when it takes over.
struct Drone;

impl Controller for Drone {
    fn tick_rate(&self) -> u32 {
        60
    }

    fn drive(&self, character: &mut Character, tick: &Drive) -> Events {
        character.set_data(&(character.data::<u32>() + u32::from(tick.intent.pressed.contains(Buttons::JUMP))));
        character.teleport(character.position + tick.intent.direction() * (6.0 * tick.dt));
        Events::default()
    }

    fn activate(&self, character: &mut Character) {
        *character = Character::default();
        character.set_data(&100_u32);
    }
}

fn switch(rulebook: &Rulebook) -> Switch {
    let switch = Switch::new("first", first(60).with_rulebook(rulebook.clone())).cycling_on(Buttons::USE);
    switch.with("third", third(60, |_| {}).with_rulebook(rulebook.clone())).unwrap().with("drone", Drone).unwrap()
}

#[test]
fn a_controller_of_ones_own_gets_edges_the_look_and_the_freeze() {
    let mut stage = Stage::new(Drone, &[]);
    stage.run(0.5, go(0.0, Buttons::JUMP));
    near(stage.state.position.x, 3.0, 1e-3);
    stage.state.frozen = true;
    stage.step(hold(NONE));
    stage.run(0.5, go(90.0, Buttons::JUMP));
    near(stage.state.position.distance(Vec3::X * 3.0), 0.0, 1e-3);
    assert_eq!((stage.state.data::<u32>(), stage.state.look.yaw()), (1, -180.0));
}

#[test]
fn the_handover_comes_after_activation() {
    let (switch, mut character) = (switch(&Rulebook::default()), Character::at([1.0, 2.0, 3.0]));
    (character.velocity, character.look, character.frozen) = (Vec3::X, Look::new(20.0, 10.0), true);
    let before = character;
    switch.select(&mut character, "drone").unwrap();
    let carried = |state: &Character| (state.position, state.velocity, state.look, state.frozen);
    assert_eq!((carried(&character), character.data::<u32>()), (carried(&before), 100));

    character.set_data(&7_u32);
    switch.select(&mut character, "drone").unwrap();
    assert_eq!(character.data::<u32>(), 7);
    switch.select(&mut character, "first").unwrap();
    assert_eq!((switch.active(&character), character.data::<u32>()), ("first", 0));
}

#[test]
fn one_press_cycles_once_however_long_it_is_held() {
    let switch = switch(&Rulebook::default());
    let mut stage = Stage::new(switch.clone(), &[floor()]);
    for name in ["third", "drone", "first"] {
        assert!(stage.run(0.1, hold(Buttons::USE)).iter().all(|state| switch.active(state) == name), "{name}");
        stage.step(hold(NONE));
    }
}

#[test]
fn a_frozen_player_falls_and_slides_to_a_stop_across_a_switch() {
    let switch = switch(&Rulebook::default());
    for (from, to) in [("first", "third"), ("third", "first")] {
        let mut stage = Stage::new(switch.clone(), &[floor()]);
        switch.select(&mut stage.state, from).unwrap();
        (stage.state.position.y, stage.state.velocity.x, stage.state.frozen) = (0.3, 9.0, true);
        switch.select(&mut stage.state, to).unwrap();
        let struggle = Command::new([0.0, 1.0], 0.0, 0.0, Buttons::JUMP | Buttons::USE);
        assert!(stage.run(1.5, struggle).iter().any(|state| state.is_grounded() && state.velocity.x > 1.0));
        assert_eq!((switch.active(&stage.state), stage.jumps(), stage.state.velocity), (to, 0, Vec3::ZERO));
        assert_eq!(stage.state.position.z, 0.0);
    }
}

#[test]
fn a_switch_keeps_modifiers_and_reports_the_mode_that_it_drops() {
    let mut rulebook = only("noclip", Noclip::default());
    let stun = rulebook.add_modifier("stun", Modifier::with(|stun| (stun.ticks, stun.deny_move) = (32, true))).unwrap();
    let mut stage = Stage::new(switch(&rulebook), &[floor()]);
    stage.state.apply_modifier(stun);
    stage.state.set_mode(Tag::new("noclip"));
    stage.step(go(0.0, NONE));
    assert_eq!(stage.step(go(0.0, Buttons::USE)).mode, Some(Tag::NONE));
    stage.run(0.5, go(0.0, NONE));
    assert_eq!(flat_speed(&stage.state), 0.0);
    stage.step(go(0.0, NONE));
    assert!(flat_speed(&stage.state) > 0.0);
}

#[test]
fn a_switch_refuses_what_cannot_work_and_says_why() {
    let switch = switch(&Rulebook::default());
    let refusal = |name, rate| switch.clone().with(name, first(rate)).unwrap_err().to_string();
    assert_eq!(refusal("slow", 30), "tick_rate is 30; it must be 60, as for the other controllers");
    assert_eq!(refusal("third", 60), "the name `third` is empty or taken");
    let error = switch.select(&mut Character::default(), "thrid").unwrap_err();
    assert_eq!(error.to_string(), "there is no controller `thrid`; did you mean `third`?");
}

#[test]
fn a_switch_between_skins_of_two_widths_never_leaves_the_ground() {
    let kinematic = surefoot_motion::Kinematic::new(Default::default(), 60).unwrap();
    let switch = Switch::new("first", first(60)).with("kinematic", kinematic).unwrap().cycling_on(Buttons::USE);
    let mut stage = Stage::new(switch, &[floor()]);
    let mut heights = vec![stage.run(0.2, hold(NONE))[11].position.y];
    for _ in 0..2 {
        let path = stage.run(0.2, hold(Buttons::USE));
        assert!(path.iter().all(Character::is_grounded) && stage.events.iter().all(|events| events.landed.is_none()));
        heights.push(stage.run(0.1, hold(NONE))[5].position.y);
    }
    heights.into_iter().zip([0.005, 0.02, 0.005]).for_each(|(height, skin)| near(height, skin, 0.002));
}

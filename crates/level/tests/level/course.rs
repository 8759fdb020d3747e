//! Each feature of the built-in course, played with the default first-person settings.

use glam::{Vec3, vec3};
use surefoot_collide::{Body, Layers, Queries, Tag};
use surefoot_level::Level;
use surefoot_motion::{Buttons, Character, Command, Controller, FirstPerson, FirstPersonSettings};

const NORTH: f32 = 0.0;
const EAST: f32 = -90.0;
const SOUTH: f32 = 180.0;
const FORWARD: [f32; 2] = [0.0, 1.0];
const NO_BUTTONS: Buttons = Buttons::NONE;

/// The state after each tick of a run from rest.
fn play(start: Vec3, seconds: u32, mut input: impl FnMut(&Character) -> Command) -> Vec<Character> {
    let (course, motor) = (Level::course(), FirstPerson::new(FirstPersonSettings::default(), 60).unwrap());
    let mut state = Character::at(start + Vec3::Y * 0.02);
    let tick = |_| {
        let command = input(&state);
        motor.step(&mut state, command, course.world());
        state
    };
    (0..60 * seconds).map(tick).collect()
}

fn run(start: Vec3, seconds: u32, yaw: f32, buttons: impl Fn(&Character) -> Buttons) -> Vec<Character> {
    play(start, seconds, |state| Command::new(FORWARD, yaw, 0.0, buttons(state)))
}

fn press_if(condition: bool, buttons: Buttons) -> Buttons {
    if condition { buttons } else { NO_BUTTONS }
}

/// The name of the solid under each state that is on the ground, without repeats.
fn parts_stood_on(states: &[Character]) -> Vec<String> {
    let course = Level::course();
    let under = |state: &Character| {
        let hit = course.world().ray(state.position + Vec3::Y * 0.1, Vec3::NEG_Y * 0.4, Layers::ALL)?;
        Some(course.solids().nth(hit.solid.number() as usize)?.0.to_owned())
    };
    let mut names: Vec<_> = states.iter().filter(|state| state.is_grounded()).filter_map(under).collect();
    names.dedup();
    names
}

fn reaches(states: &[Character], part: &str) -> bool {
    parts_stood_on(states).iter().any(|name| name == part)
}

#[test]
fn thirty_two_spawns_stand_apart_with_a_clear_run_ahead() {
    let (course, player) = (Level::course(), Body::capsule(0.35, 1.8).unwrap());
    assert_eq!(course.spawns().len(), 32);
    for (index, spawn) in course.spawns().iter().enumerate() {
        assert!(!course.world().overlaps(&player, spawn.position, Layers::ALL), "{spawn:?}");
        assert!(course.spawns()[..index].iter().all(|other| other.position.distance(spawn.position) > 3.0));
        let end = run(spawn.position, 1, spawn.yaw, |_| NO_BUTTONS).pop().unwrap();
        assert!(end.is_grounded() && end.position.distance(spawn.position) > 5.0, "{spawn:?}");
    }
}

#[test]
fn every_solid_has_a_name_and_a_surface() {
    assert!(Level::course().solids().all(|(name, solid)| !name.is_empty() && solid.surface() != Tag::NONE));
}

#[test]
fn the_stairs_lead_to_the_terrace_and_the_tower() {
    assert!(reaches(&run(vec3(-28.0, 0.0, -5.0), 2, EAST, |_| NO_BUTTONS), "terrace"));
    assert!(reaches(&run(vec3(-34.0, 0.0, 0.0), 5, NORTH, |_| NO_BUTTONS), "tower"));
}

#[test]
fn only_the_slopes_under_the_limit_can_be_walked_up() {
    for (x, slope) in [(-19.5, "slope_15"), (-14.0, "slope_30"), (-8.5, "slope_45")] {
        assert_eq!(parts_stood_on(&run(vec3(x, 0.0, 7.0), 4, NORTH, |_| NO_BUTTONS))[..3], ["floor", slope, "terrace"]);
    }
    for x in [-17.0, -11.0] {
        assert!(!reaches(&run(vec3(x, 0.0, -13.0), 4, SOUTH, |_| NO_BUTTONS), "terrace"));
    }
}

#[test]
fn each_ledge_takes_the_move_that_it_is_named_for_and_no_less() {
    let moves: [fn(&Character) -> Buttons; 3] = [
        |_| NO_BUTTONS,
        |state| press_if(state.position.z > -1.2, Buttons::JUMP),
        |state| press_if(state.position.z > -1.2, Buttons::JUMP) | press_if(state.position.y > 0.3, Buttons::CROUCH),
    ];
    for (needed, (x, ledge)) in
        [(10.0, "ledge_step"), (16.0, "ledge_jump"), (22.0, "ledge_crouch_jump")].into_iter().enumerate()
    {
        let climbs = |buttons| reaches(&run(vec3(x, 0.0, -4.5), 2, SOUTH, buttons), ledge);
        assert!(climbs(moves[needed]), "{ledge}");
        assert!(!moves[..needed].iter().copied().any(climbs), "{ledge}");
    }
}

#[test]
fn the_duct_lets_a_player_through_only_crouched() {
    let end = |buttons| run(vec3(6.0, 0.0, -7.0), 6, EAST, |_| buttons).pop().unwrap().position;
    assert!(end(Buttons::CROUCH).x > 20.0);
    assert!(end(NO_BUTTONS).x < 8.0);
}

#[test]
fn the_pads_can_be_hopped_and_a_walker_falls_out_of_the_world() {
    let at_an_edge =
        |state: &Character| [10.0, 15.0, 20.5, 26.5].iter().any(|edge| (edge - 0.6..*edge).contains(&state.position.x));
    let start = vec3(6.0, 0.0, 19.0);
    let hops = run(start, 5, EAST, |state| press_if(at_an_edge(state), Buttons::JUMP));
    assert_eq!(parts_stood_on(&hops), ["floor", "pad_1", "pad_2", "pad_3", "floor", "pool"]);
    assert!(run(start, 5, EAST, |_| NO_BUTTONS).pop().unwrap().position.y < Level::course().bounds().min.y);
}

#[test]
fn holding_into_the_ramps_surfs_from_the_tower_to_the_landing() {
    let ride = |holds: bool| {
        play(vec3(-35.0, 8.0, -21.0), 10, |state| {
            let on_the_ramps = (-27.0..22.0).contains(&state.position.x);
            // The south faces rise to the left; letting go near the ridge keeps the rider from crossing it.
            let lean = if holds && state.position.z > -21.0 { -1.0 } else { 0.0 };
            Command::new(if on_the_ramps { [lean, 0.0] } else { FORWARD }, EAST, 0.0, NO_BUTTONS)
        })
    };
    assert_eq!(parts_stood_on(&ride(true)), ["tower", "landing"]);
    assert_eq!(parts_stood_on(&ride(false))[..2], ["tower", "floor"]);
}

#[test]
fn the_dome_can_be_walked_over() {
    assert_eq!(parts_stood_on(&run(vec3(-27.0, 0.0, 13.0), 3, SOUTH, |_| NO_BUTTONS)), ["floor", "dome", "floor"]);
}

#[test]
fn the_walls_hold_even_a_crouch_jump_from_the_tower() {
    for yaw in [NORTH, 45.0, 90.0] {
        let leap = |state: &Character| if state.is_grounded() { Buttons::JUMP } else { Buttons::CROUCH };
        let end = run(vec3(-31.0, 8.0, -23.0), 5, yaw, leap).pop().unwrap().position;
        assert!(end.x > -36.0 && end.z > -28.0 && end.y >= 8.0, "{end}");
    }
}

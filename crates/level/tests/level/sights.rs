//! The parts of the course that need a rulebook or a scene, each played with and without it.

use glam::{Vec3, vec3};
use surefoot_collide::{Moment, Scene, Tag};
use surefoot_level::Level;
use surefoot_motion::*;

const NORTH: f32 = 0.0;
const WEST: f32 = 90.0;
const SOUTH: f32 = 180.0;

pub(crate) fn rulebook() -> Rulebook {
    let mut rulebook = Rulebook::default();
    rulebook.add_surface("ice", Surface::with(|ice| ice.friction = 0.1)).unwrap();
    rulebook.add_modifier("launcher", Modifier::with(|pad| pad.impulse = [0.0, 14.0, 0.0])).unwrap();
    rulebook.add_mode("ladder", Ladder::default()).unwrap();
    rulebook.add_mode("swim", Swim::default()).unwrap();
    rulebook
}

/// The state after each tick: in a scene with a rulebook, and then in the bare world. A script is seconds and commands.
fn live_and_bare(start: Vec3, script: &[(f32, Command)]) -> [Vec<Character>; 2] {
    let scene = Scene::new(Level::course().into_world(), 60).unwrap();
    let bare = FirstPerson::new(FirstPersonSettings::default(), 60).unwrap();
    let live = bare.clone().with_rulebook(rulebook());
    let commands =
        script.iter().flat_map(|&(seconds, command)| std::iter::repeat_n(command, (seconds * 60.0) as usize));
    let mut states = [Character::at(start); 2];
    let tick = |(command, tick)| {
        live.step(&mut states[0], command, &scene.at(Moment(tick)));
        bare.step(&mut states[1], command, scene.world());
        (states[0], states[1])
    };
    let both: (Vec<_>, Vec<_>) = commands.zip(1..).map(tick).unzip();
    both.into()
}

fn run(seconds: f32, yaw: f32) -> (f32, Command) {
    (seconds, Command::new([0.0, 1.0], yaw, 0.0, Buttons::NONE))
}

fn wait(seconds: f32) -> (f32, Command) {
    (seconds, Command::default())
}

fn end(states: &[Character]) -> Vec3 {
    states.last().unwrap().position
}

fn peak(states: &[Character]) -> f32 {
    states.iter().map(|state| state.position.y).max_by(f32::total_cmp).unwrap()
}

#[test]
fn the_pool_is_deep_enough_to_swim_in_and_only_a_swimmer_gets_out() {
    let tread_water = (1.5, Command::new([0.0; 2], NORTH, 0.0, Buttons::JUMP));
    let [live, bare] = live_and_bare(vec3(33.5, 0.0, 19.0), &[tread_water, run(3.0, NORTH)]);
    assert!(live[89].mode() == Tag::new("swim") && !live[89].is_grounded());
    assert!(end(&live).z < 14.0 && end(&live).y >= 0.0, "{}", end(&live));
    assert!(bare.last().unwrap().is_in(Tag::new("water")) && end(&bare).y < -2.9, "{}", end(&bare));
}

#[test]
fn a_runner_who_lets_go_on_the_ice_slides_on() {
    let slid =
        live_and_bare(vec3(25.0, 0.0, -14.0), &[run(0.6, SOUTH), wait(1.0)]).map(|s| end(&s).z - s[35].position.z);
    assert!(slid[0] > 4.0 && slid[1] < 1.5, "{slid:?}");
}

#[test]
fn the_launcher_throws_whoever_walks_onto_it() {
    let peaks = live_and_bare(vec3(5.25, 0.0, 0.0), &[run(1.2, NORTH)]).map(|states| peak(&states));
    assert!((peaks[0] - 4.95).abs() < 0.05 && peaks[1] < 0.1, "{peaks:?}");
}

#[test]
fn the_ladder_leads_to_the_top_of_the_tower() {
    let [live, bare] = live_and_bare(vec3(-30.0, 0.0, -16.0), &[run(3.5, NORTH)]);
    assert!(live.iter().any(|state| state.mode() == Tag::new("ladder")));
    assert!((end(&live).y - 8.0).abs() < 0.02 && end(&live).z < -19.0, "{}", end(&live));
    assert!(peak(&bare) < 0.1);
}

#[test]
fn the_platform_lifts_its_rider_to_the_terrace_and_comes_back() {
    let start = vec3(-4.25, 0.1, -5.0);
    let [live, bare] = live_and_bare(start, &[wait(3.0), run(1.0, WEST)]);
    assert!((end(&live).y - 2.0).abs() < 0.02 && end(&live).x < -8.0, "{}", end(&live));
    assert!(peak(&bare) < 0.2);

    let [round_trip, _] = live_and_bare(start, &[wait(5.5)]);
    assert!(round_trip.iter().all(Character::is_grounded));
    assert!(peak(&round_trip) > 1.99 && end(&round_trip).distance(start) < 0.02);
}

#[test]
fn the_turntable_takes_its_rider_a_quarter_turn_to_the_left_in_two_seconds() {
    let (centre, arm) = (vec3(-28.5, 0.2, 4.0), 2.0);
    let [live, bare] = live_and_bare(centre + Vec3::X * arm, &[wait(2.5)]);
    // Put down at rest, it slips a little before it has the deck's speed.
    let from = live[29].position - centre;
    assert!((from.length() - arm).abs() < 0.05, "{from}");
    assert!(end(&live).distance(centre + vec3(from.z, from.y, -from.x)) < 0.005, "{from} to {}", end(&live));
    assert!(end(&bare).distance(centre + Vec3::X * arm) < 0.01, "{}", end(&bare));
}

use glam::Vec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot_collide::{Moment, Path, Scene, Tag, World};
use surefoot_motion::*;
use surefoot_wire::Wire;

use crate::rig::*;

const TICKS: usize = 600;
const CONTROLLERS: [&str; 3] = ["first", "third", "kinematic"];

/// What the player and the game do before a tick.
#[derive(Clone, Copy)]
struct Input {
    command: Command,
    deed: u32,
}

struct Run {
    switch: Switch,
    kinematic: Kinematic,
    scene: Scene,
    inputs: Vec<Input>,
    /// Before each tick and after the last.
    snapshots: Vec<Vec<u32>>,
    events: Vec<Events>,
}

fn rulebook() -> Rulebook {
    let mut rulebook = Rulebook::default();
    rulebook.add_surface("ice", Surface::with(|ice| ice.friction = 0.1)).unwrap();
    rulebook.add_surface("belt", Surface::with(|belt| belt.conveyor = [2.0, 0.0, 1.0])).unwrap();
    rulebook
        .add_modifier("pad", Modifier::with(|pad| (pad.ticks, pad.speed, pad.impulse) = (50, 1.4, [1.0, 5.0, 0.0])))
        .unwrap();
    rulebook.add_modifier("stun", Modifier::with(|stun| (stun.ticks, stun.deny_move) = (15, true))).unwrap();
    rulebook.add_mode("ladder", Ladder::default()).unwrap();
    rulebook.add_mode("swim", Swim::default()).unwrap();
    rulebook.add_mode("slide", CrouchSlide::with(|slide| slide.start_speed = 3.5)).unwrap();
    rulebook.add_mode("noclip", Noclip::with(|noclip| noclip.speed = 1.0)).unwrap();
    rulebook
}

/// A yard so small that a random walk meets all that is in it.
fn yard() -> Scene {
    let (tag, still) = (Tag::new, Vec3::ZERO);
    let walls = [-4.0, 3.0]
        .map(|near| [near, near + 1.0])
        .map(|ends| [block(ends, [-1.0, 40.0], [-4.0, 4.0]), block([-4.0, 4.0], [-1.0, 40.0], ends)]);
    let things = [
        block([-3.0, 0.0], [-1.0, 0.0], [-3.0, 3.0]).with_surface(tag("ice")),
        block([0.0, 3.0], [-1.0, 0.0], [-3.0, 3.0]).with_surface(tag("belt")),
        block([-2.5, 0.5], [0.0, 0.2], [-1.5, 1.5]).on_path(Path::steady(still, [0.0, 70.0, 0.0])),
        block([1.0, 3.0], [-1.0, 0.1], [-3.0, -1.0])
            .on_path(Path::default().to(1.0, [0.0, 0.8, 1.0], still).to(1.0, still, still).looped()),
        block([1.0, 3.0], [0.0, 2.0], [1.0, 3.0]).as_trigger(tag("water")),
        block([-3.0, -1.0], [0.0, 1.0], [-3.0, -1.5]).as_trigger(tag("pad")),
    ];
    let solids = walls.into_iter().flatten().map(|wall| wall.with_surface(tag("ladder"))).chain(things);
    Scene::new(World::new(solids).unwrap(), 60).unwrap()
}

impl Run {
    /// Starts under one controller, and changes now and then.
    fn record(seed: u64) -> Self {
        let mut random = Pcg32::seed_from_u64(seed);
        let shape = KinematicSettings::with(|s| s.shape = [ShapeKind::Box, ShapeKind::Capsule][seed as usize % 2]);
        let kinematic = Kinematic::new(shape, 60).unwrap().with_rulebook(rulebook());
        let first = FirstPerson::new(FirstPersonSettings::default(), 60).unwrap().with_rulebook(rulebook());
        let third =
            ThirdPerson::new(ThirdPersonSettings::with(|s| s.air_jumps = 1), 60).unwrap().with_rulebook(rulebook());
        let switch =
            Switch::new("first", first).with("third", third).unwrap().with("kinematic", kinematic.clone()).unwrap();
        let commands: Vec<Command> =
            (0..).flat_map(|n| vec![random_command(&mut random); 1 + n % 23]).take(TICKS).collect();
        let inputs = commands.into_iter().map(|command| Input { command, deed: random.random_range(0..400) }).collect();

        let mut state = Character::at([0.0, 0.5, 0.0]);
        switch.select(&mut state, CONTROLLERS[seed as usize % 3]).unwrap();
        let mut run =
            Self { switch, kinematic, scene: yard(), inputs, snapshots: vec![state.to_word_vec()], events: Vec::new() };
        for tick in 0..TICKS {
            run.events.push(run.step(&mut state, tick, tick));
            run.snapshots.push(state.to_word_vec());
        }
        run
    }

    fn step(&self, state: &mut Character, input: usize, tick: usize) -> Events {
        let Input { command, deed } = self.inputs[input];
        match deed {
            0..3 => self.switch.select(state, CONTROLLERS[deed as usize]).unwrap(),
            3 => _ = state.apply_modifier(Tag::new("stun")),
            4 => state.set_up(Vec3::new(0.1, 1.0, 0.0)),
            5 => state.set_mode(Tag::new("noclip")),
            6 => state.frozen = true,
            7..40 if state.frozen => state.frozen = false,
            7..40 if state.mode() == Tag::new("noclip") => state.set_mode(Tag::NONE),
            40..50 => _ = self.kinematic.jump(state, 5.0),
            50..90 => _ = self.kinematic.set_velocity(state, command.intent(NONE).direction() * 5.0),
            _ => {}
        }
        self.switch.step(state, command, &self.scene.at(Moment(tick as u64 + 1)))
    }

    /// Whether every later state and event is as it was, given how a replay finds its input and its world.
    fn replays(&self, mut state: Character, from: usize, lookup: impl Fn(usize) -> (usize, usize)) -> bool {
        (from..TICKS).all(|tick| {
            let (input, moment) = lookup(tick);
            self.step(&mut state, input, moment) == self.events[tick] && state.to_word_vec() == self.snapshots[tick + 1]
        })
    }

    fn state(&self, tick: usize) -> Character {
        Character::load(&self.snapshots[tick])
    }
}

#[test]
fn a_mixed_run_replays_bit_for_bit_from_the_snapshot_of_every_tick() {
    let runs: Vec<Run> = (0..6).map(Run::record).collect();
    for (seed, run) in runs.iter().enumerate() {
        assert!((0..TICKS).all(|from| run.replays(run.state(from), from, |tick| (tick, tick))), "seed {seed}");
    }
    for controller in CONTROLLERS {
        let ticks =
            runs.iter().flat_map(|run| (0..TICKS).map(move |tick| (run, run.state(tick + 1), &run.events[tick])));
        let ticks: Vec<_> = ticks.filter(|(run, state, _)| run.switch.active(state) == controller).collect();
        let met = |what: &str, happens: &dyn Fn(&Character, &Events) -> bool| {
            assert!(ticks.iter().any(|(_, state, events)| happens(state, events)), "{controller} never met {what}");
        };
        met("a platform", &|_, events| events.turned != 0.0);
        met("a surface", &|_, events| events.surface.is_some_and(|tag| tag != Tag::NONE));
        met("a modifier", &|state, _| state.modifiers().count() > 0);
        met("water", &|state, _| state.mode() == Tag::new("swim"));
        met("a jump", &|_, events| events.jumped);
    }
    for mode in ["ladder", "slide", "noclip"] {
        assert!(runs.iter().flat_map(|run| &run.events).any(|events| events.mode == Some(Tag::new(mode))), "{mode}");
    }
}

#[test]
fn a_replay_that_reuses_one_input_forgets_the_timers_or_does_not_rewind_the_world_is_noticed() {
    let run = Run::record(0);
    assert!(!run.replays(run.state(5), 5, |tick| (5, tick)));
    assert!(!run.replays(run.state(5), 5, |tick| (tick, TICKS)));
    let forgetful = |from: &usize| {
        let mut visible = Character::at(run.state(*from).position);
        visible.velocity = run.state(*from).velocity;
        !run.replays(visible, *from, |tick| (tick, tick))
    };
    assert!((0..TICKS).filter(forgetful).count() > TICKS / 2);
}

#[test]
fn any_words_are_a_state_that_steps_without_a_panic() {
    let (run, mut random) = (Run::record(1), Pcg32::seed_from_u64(9));
    for _ in 0..3000 {
        let tick = random.random_range(0..TICKS);
        let mut words = run.snapshots[tick].clone();
        for _ in 0..random.random_range(1..30) {
            let odd = [0, 1, u32::MAX, f32::INFINITY.to_bits(), 1e30f32.to_bits(), random.random()];
            words[random.random_range(0..Character::WORDS)] = odd[random.random_range(0..odd.len())];
        }
        let mut state = Character::load(&words);
        (0..3).for_each(|_| _ = run.step(&mut state, tick, tick));
        assert!(state.velocity.is_finite(), "{state:?}");
    }
}

//! A tick allocates nothing.

use surefoot_collide::{Moment, Path, Scene, Shape, Solid, Tag, World};
use surefoot_motion::*;

#[test]
fn only_the_first_tick_on_a_thread_allocates() {
    let stair = |n: i32| {
        Solid::new(Shape::cuboid([30.0, 0.2, 30.0]).unwrap()).at([0.0, n as f32 * 0.2 - 0.1, n as f32 * -0.3 - 14.5])
    };
    let world = World::new((0..20).map(stair)).unwrap();
    let motor = FirstPerson::new(FirstPersonSettings::default(), 60).unwrap();
    let mut state = Character::default();
    let mut run = |ticks: u8| {
        let command = |tick: u8| Command::new([0.0, 1.0], f32::from(tick) / 4.0, 0.0, Buttons::from_bits(tick / 16));
        allocation_counter::measure(|| (0..ticks).for_each(|tick| _ = motor.step(&mut state, command(tick), &world)))
            .count_total
    };
    assert!(run(1) > 0);
    assert_eq!(run(150), 0);
    assert!(state.position.y > 3.0);
}

/// A deck that travels and spins, with a wall that sweeps over it, a launcher that travels along, and still water.
fn fairground() -> Scene {
    let block = |size: [f32; 3], at: [f32; 3], speed: f32, spin: f32| {
        Solid::new(Shape::cuboid(size).unwrap()).at(at).on_path(Path::steady([speed, 0.0, 0.0], [0.0, spin, 0.0]))
    };
    let solids = [
        block([60.0, 1.0, 60.0], [0.0, -0.5, 0.0], 0.5, 5.0),
        block([1.0, 20.0, 40.0], [-2.0, 10.0, 0.0], 3.0, 0.0),
        block([1.0, 1.0, 40.0], [3.0, 0.5, 0.0], 0.5, 0.0).as_trigger(Tag::new("launcher")),
        Solid::new(Shape::cuboid([2.0, 3.0, 40.0]).unwrap()).at([10.0, 1.5, 0.0]).as_trigger(Tag::new("water")),
    ];
    Scene::new(World::new(solids).unwrap(), 60).unwrap()
}

#[test]
fn platforms_pushers_triggers_modifiers_and_modes_allocate_nothing() {
    let mut rulebook = Rulebook::default();
    rulebook.add_modifier("launcher", Modifier::with(|pad| pad.impulse = [0.0, 6.0, 0.0])).unwrap();
    rulebook.add_mode("swim", Swim::default()).unwrap();
    let kinematic = |shape| Kinematic::new(KinematicSettings::with(|s| s.shape = shape), 60).unwrap();
    let controllers: [&dyn Controller; 4] = [
        &FirstPerson::new(FirstPersonSettings::default(), 60).unwrap().with_rulebook(rulebook.clone()),
        &ThirdPerson::new(ThirdPersonSettings::default(), 60).unwrap().with_rulebook(rulebook.clone()),
        &kinematic(ShapeKind::Capsule).with_rulebook(rulebook.clone()),
        &kinematic(ShapeKind::Box).with_rulebook(rulebook),
    ];
    let scene = fairground();
    for (index, controller) in controllers.into_iter().enumerate() {
        let (mut state, mut seen) = (Character::default(), [false; 5]);
        let mut tick = |tick| {
            let events = controller.step(&mut state, Command::default(), &scene.at(Moment(tick)));
            let now = [
                events.turned != 0.0,
                events.impacts().iter().any(|impact| impact.solid.number() == 1),
                events.triggers().iter().any(|event| event.phase == Phase::Exit),
                state.velocity.y > 5.0,
                state.mode() == Tag::new("swim"),
            ];
            seen = std::array::from_fn(|n| seen[n] || now[n]);
        };
        tick(1);
        assert_eq!(allocation_counter::measure(|| (2..360).for_each(tick)).count_total, 0, "controller {index}");
        assert_eq!(seen, [true; 5], "controller {index}: turned, pushed, left a trigger, launched, swam");
    }
}

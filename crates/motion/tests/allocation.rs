//! A tick allocates nothing.

use surefoot_collide::{Shape, Solid, World};
use surefoot_motion::{Buttons, Character, Command, Controller, FirstPerson, FirstPersonSettings};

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

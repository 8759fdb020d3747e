//! Faults of random sizes at random places, each beside a twin that is just on the sound side.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::yard::{HALF, Plan, WALL, WHOLE, Yard};

fn for_each_seed(count: u64, case: impl Fn(&mut Pcg32, Yard, &str)) {
    for seed in 0..count {
        let mut random = Pcg32::seed_from_u64(seed);
        let yard = Yard::turned(random.random_range(0.0..360.0)).spawn([-4.4, 0.0, -4.4]);
        case(&mut random, yard, &format!("--seed {seed}"));
    }
}

fn anywhere(random: &mut Pcg32, [width, length]: [f32; 2]) -> (Plan, [f32; 2]) {
    let [x, z] = [width, length].map(|size| random.random_range(-3.0..HALF - size));
    ([x, z, x + width, z + length], [x + width / 2.0, z + length / 2.0])
}

#[test]
fn any_hole_that_a_body_fits_is_found_and_no_narrower_one() {
    for_each_seed(8, |random, yard, seed| {
        let yard = yard.walls(WHOLE, [0.0, WALL]);
        let size = [random.random_range(0.72..0.8), random.random_range(0.72..3.0)];
        let (hole, [x, z]) = anywhere(random, size);
        let outcome = yard.clone().floor_around(hole).check(seed);
        outcome.assert_faults(&[("fall_out", yard.place([x, 0.0, z]))], 1.0);
        assert!(outcome.replay(0)[1] < -20.0);
        yard.floor_around([hole[0], hole[1], hole[0] + 0.68, hole[3]]).check(seed).assert_sound();
    });
}

#[test]
fn any_crack_in_a_wall_that_a_body_fits_is_found_and_no_narrower_one() {
    for_each_seed(8, |random, yard, seed| {
        let sides = [[-HALF, -HALF, -HALF, HALF], [-HALF, HALF, HALF, HALF], [HALF, HALF, HALF, -HALF]];
        let yard = sides.into_iter().fold(yard.floor(WHOLE, 0.0), |yard, side| yard.wall(side, [0.0, WALL]));
        let x = random.random_range(-4.0..4.0);
        let with_crack = |width: f32| {
            let parts = [[-HALF, -HALF, x, -HALF], [x + width, -HALF, HALF, -HALF]];
            parts.into_iter().fold(yard.clone(), |yard, part| yard.wall(part, [0.0, WALL])).check(seed)
        };
        let crack = yard.place([x + 0.4, 0.0, -HALF]);
        with_crack(random.random_range(0.72..0.9)).assert_faults(&[("fall_out", crack)], 0.7);
        with_crack(0.68).assert_sound();
    });
}

#[test]
fn any_pit_is_a_trap_until_the_jump_is_high_enough() {
    for_each_seed(4, |random, yard, seed| {
        let (size, depth) = ([(); 2].map(|()| random.random_range(0.8..4.0)), random.random_range(2.5..5.0));
        let (pit, [x, z]) = anywhere(random, size);
        let yard = yard.walls(WHOLE, [0.0, WALL]).pit(pit, depth);
        let outcome = yard.check(seed);
        outcome.assert_faults(&[("stuck", yard.place([x, -depth, z]))], 1.0);
        assert!(outcome.replay(0)[1] < 0.1 - depth);
        yard.check(&format!("{seed} --fps-jump-height {}", depth - 0.8)).assert_sound();
    });
}

#[test]
fn a_spawn_in_any_crate_is_found_and_one_beside_it_is_not() {
    for_each_seed(4, |random, yard, seed| {
        let (size, height) = ([(); 2].map(|()| random.random_range(0.4..4.0)), random.random_range(0.6..4.0));
        let (plan, [x, z]) = anywhere(random, size);
        let yard = yard.walls(WHOLE, [0.0, WALL]).floor(WHOLE, 0.0).block("crate", plan, [0.0, height]);
        let yard = yard.spawn([plan[0] - 0.35, 0.0, z]).spawn([x, 0.0, z]);
        yard.check(seed).assert_faults(&[("spawn_in_solid", yard.place([x, 0.0, z]))], 0.001);
    });
}

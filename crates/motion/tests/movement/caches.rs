//! No cache, batch or thread may change a bit of a result.

use glam::Vec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot_collide::{
    Cache, Crowd, FlatWorld, Gather, Geometry, Layers, Moment, Path, Scene, Shape, Solid, SolidId, Tag, World, math,
};
use surefoot_motion::*;

use crate::rig::{NONE, hold, random_command, random_scene};

/// Bumpy ground, with squares from a few centimetres to several metres wide.
fn hills(random: &mut Pcg32, centre: Vec3) -> Solid {
    let (side, height) = ([12u32, 30, 90][random.random_range(0..3)], random.random_range(0.0..0.8));
    let grid = |side: u32| (0..side * side).map(move |index| [index % side, index / side]);
    let vertices = grid(side + 1).map(|cell| {
        let [x, z] = cell.map(|index| index as f32 / side as f32 * 18.0 - 9.0);
        centre + Vec3::new(x, 0.3 + height * math::sin_cos(x * 50.0).0 * math::sin_cos(z * 37.0).1, z)
    });
    let corners = grid(side).map(|[x, z]| z * (side + 1) + x);
    let triangles = corners.flat_map(|at| [[at, at + side + 1, at + 1], [at + 1, at + side + 1, at + side + 2]]);
    Solid::new(Shape::mesh(vertices, triangles).unwrap())
}

fn room(random: &mut Pcg32, centre: Vec3) -> Scene {
    let mut solids = random_scene(random, centre);
    solids.extend(random.random_bool(0.6).then(|| hills(random, centre)));
    let block = Solid::new(Shape::cuboid([5.0, 1.0, 5.0]).unwrap());
    solids.push(block.clone().at(centre + Vec3::X * 3.0).on_layers(Layers::from_bits(2)).with_surface(Tag::new("ice")));
    solids.push(block.clone().at(centre - Vec3::X * 3.0).as_trigger(Tag::new("water")));
    let lift = Path::default().to(2.0, Vec3::Y * 3.0, Vec3::ZERO).to(2.0, Vec3::ZERO, Vec3::ZERO).looped();
    solids.extend(random.random_bool(0.3).then(|| block.at(centre + Vec3::Z * 5.0).on_path(lift)));
    Scene::new(World::new(solids).unwrap(), 60).unwrap()
}

fn controllers() -> [Box<dyn Controller>; 3] {
    [
        Box::new(FirstPerson::new(FirstPersonSettings::with(|s| s.blocked_by_characters = true), 60).unwrap()),
        Box::new(
            FirstPerson::new(FirstPersonSettings::with(|s| (s.layers, s.radius) = (Layers::DEFAULT, 0.3)), 60).unwrap(),
        ),
        Box::new(ThirdPerson::new(ThirdPersonSettings::default(), 60).unwrap()),
    ]
}

/// Steps with a cache that has lived through the run, with an empty one and with the thread's, and requires the same of all.
fn step_alike(
    controller: &dyn Controller,
    state: &mut Character,
    cache: &mut Cache,
    command: Command,
    world: &dyn Geometry,
) {
    let (mut afresh, mut plainly) = (*state, *state);
    let events = cache.serve(|| controller.step(state, command, world));
    let fresh_events = Cache::new().serve(|| controller.step(&mut afresh, command, world));
    let plain_events = controller.step(&mut plainly, command, world);
    assert_eq!((*state, &events), (afresh, &fresh_events));
    assert_eq!((*state, &events), (plainly, &plain_events));
    assert_eq!(state.position.to_array().map(f32::to_bits), afresh.position.to_array().map(f32::to_bits));
}

#[test]
fn a_cache_changes_nothing_as_solids_layers_worlds_and_ticks_change_under_it() {
    let (controllers, mut cache, mut grounded) = (controllers(), Cache::new(), 0);
    let scenes = std::env::var("SUREFOOT_SCENES").map_or(150, |number| number.parse().unwrap());
    for seed in 0..scenes {
        let mut random = Pcg32::seed_from_u64(seed);
        // Some lie across the borders of the cells that pieces are measured from.
        let centre = Vec3::new(1.0, 0.1, -1.0) * [0.0, 4.0, 40.0, 5000.0][random.random_range(0..4)];
        let mut scenes = [room(&mut random, centre), room(&mut random, centre)];
        let (mut state, mut crowd, mut tick) = (Character::at(centre + Vec3::Y * 4.0), Crowd::default(), 100);
        for _ in 0..30 {
            let (controller, scene) =
                (&*controllers[random.random_range(0..3)], &mut scenes[usize::from(random.random_bool(0.1))]);
            match random.random_range(0..12) {
                0 => state.position += Vec3::new(random.random_range(-0.2..0.2), 0.01, 0.0),
                1 => tick -= 3,
                // What it stands on goes, unless that is the room itself.
                2 | 3 => {
                    let solid = state.ground().map(Ground::solid).filter(|solid| *solid != SolidId::new(0));
                    solid.into_iter().for_each(|solid| _ = scene.remove(solid, Moment(tick + 2)));
                }
                4 => {
                    _ = scene.add(
                        Solid::new(Shape::sphere(0.3).unwrap()).at(state.position + Vec3::X * 0.6),
                        Moment(tick + 2),
                    )
                }
                5 => crowd.put(1, controller.body(&state).unwrap(), state.position + Vec3::Z),
                _ => {}
            }
            let command = if random.random_bool(0.2) { hold(NONE) } else { random_command(&mut random) };
            for _ in 0..random.random_range(1..40) {
                tick += 1;
                step_alike(controller, &mut state, &mut cache, command, &crowd.around(0, scene.at(Moment(tick))));
                grounded += u64::from(state.is_grounded());
            }
        }
    }
    assert!(grounded > 150 * scenes, "only {grounded} ticks on the ground");
}

#[test]
fn a_character_at_rest_falls_when_its_floor_goes_and_stands_again_in_a_replay() {
    let floor = Solid::new(Shape::cuboid([9.0, 1.0, 9.0]).unwrap()).at([0.0, -0.5, 0.0]);
    let (mut scene, [controller, ..]) = (Scene::new(World::new([floor]).unwrap(), 60).unwrap(), controllers());
    scene.remove(SolidId::new(0), Moment(30)).unwrap();
    let (mut state, mut cache) = (Character::default(), Cache::new());
    (1..30).for_each(|tick| step_alike(&*controller, &mut state, &mut cache, hold(NONE), &scene.at(Moment(tick))));
    let mut replay = state;
    step_alike(&*controller, &mut state, &mut cache, hold(NONE), &scene.at(Moment(30)));
    step_alike(&*controller, &mut replay, &mut cache, hold(NONE), &scene.at(Moment(29)));
    assert!(replay.is_grounded() && !state.is_grounded());
}

/// A game's own geometry: an endless floor and then a world, with another world's solids for triggers.
struct Patchwork(Option<FlatWorld>, World, World);

impl Geometry for Patchwork {
    fn gather(&self, gather: &mut Gather) {
        self.0.iter().for_each(|floor| floor.gather(gather));
        self.1.gather(gather);
    }

    fn gather_triggers(&self, gather: &mut Gather) {
        self.2.gather(gather);
    }
}

#[test]
fn a_cache_changes_nothing_in_a_geometry_that_is_made_of_others() {
    let sheet = Shape::mesh([[-50.0, 0.0, 9.0], [50.0, 0.0, 9.0], [0.0, 0.0, -50.0]], [[0, 1, 2]]).unwrap();
    let ice = World::new([Solid::new(sheet).with_surface(Tag::new("ice"))]).unwrap();
    let zones = World::new([Solid::new(Shape::sphere(0.5).unwrap()).at([0.0, 1.0, -3.0])]).unwrap();
    // The floor and the ice have the same ids, so only their order tells which is underfoot.
    for floor in [None, Some(FlatWorld::at(0.0))] {
        let (world, [controller, ..]) = (Patchwork(floor, ice.clone(), zones.clone()), controllers());
        let (mut state, mut cache, mut ticks_in_zone) = (Character::default(), Cache::new(), 0);
        for _ in 0..60 {
            step_alike(&*controller, &mut state, &mut cache, Command::new([0.0, 1.0], 0.0, 0.0, NONE), &world);
            ticks_in_zone += u32::from(state.is_in(Tag::NONE));
        }
        assert!(ticks_in_zone > 5);
    }
}

#[test]
fn a_cache_is_small_and_allocates_only_when_it_is_made() {
    let (mut random, [controller, ..]) = (Pcg32::seed_from_u64(3), controllers());
    let worlds: Vec<World> = (0..8).map(|_| World::new([hills(&mut random, Vec3::ZERO)]).unwrap()).collect();
    let walk = |cache: &mut Cache| {
        for world in &worlds {
            let mut state = Character::at([0.0, 1.5, 8.0]);
            (0..120).for_each(|_| {
                _ = cache.serve(|| controller.step(&mut state, Command::new([0.0, 1.0], 0.0, 0.0, NONE), world))
            });
        }
    };
    walk(&mut Cache::new());
    let mut cache = None;
    assert!((1..=14_000).contains(&allocation_counter::measure(|| cache = Some(Cache::new())).bytes_total));
    assert_eq!(allocation_counter::measure(|| walk(cache.as_mut().unwrap())).count_total, 0);
}

/// Plays 300 characters one by one, and in a batch with `step`.
fn compare_with_single_steps(
    mut step: impl FnMut(&dyn Controller, &mut [Character], &[Command], &World) -> Vec<Events>,
) {
    let (mut random, [controller, ..]) = (Pcg32::seed_from_u64(1), controllers());
    let world = room(&mut random, Vec3::ZERO).world().clone();
    let mut single: Vec<Character> =
        (0..300).map(|index| Character::at([index as f32 / 30.0 - 5.0, 6.0, 0.0])).collect();
    let mut batch = single.clone();
    for round in 0..8 {
        let commands: Vec<Command> = single.iter().map(|_| random_command(&mut random)).collect();
        // The list shrinks, grows and changes its order.
        let count = [300, 17, 0, 250][round % 4];
        single.rotate_left(round);
        batch.rotate_left(round);
        for _ in 0..20 {
            let steps = single[..count]
                .iter_mut()
                .zip(&commands)
                .map(|(state, command)| controller.step(state, *command, &world));
            assert_eq!(steps.collect::<Vec<_>>(), step(&*controller, &mut batch[..count], &commands, &world));
            assert_eq!(single, batch);
        }
    }
    assert!(batch.iter().filter(|state| state.is_grounded()).count() > 30);
}

#[test]
fn a_batch_steps_as_its_characters_do_one_by_one() {
    let mut stepper = Stepper::new();
    compare_with_single_steps(|controller, all, commands, world| {
        stepper.step(controller, all, |index| commands[index], world).to_vec()
    });
}

#[cfg(feature = "parallel")]
#[test]
fn a_batch_has_the_same_bits_on_any_number_of_threads() {
    for threads in [1, 2, 3, 8] {
        let (pool, mut stepper) =
            (rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap(), Stepper::new());
        compare_with_single_steps(|controller, all, commands, world| {
            pool.install(|| stepper.step_in_parallel(controller, all, |index| commands[index], world).to_vec())
        });
    }
}

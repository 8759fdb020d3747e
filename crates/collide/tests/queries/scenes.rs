//! Solids that come, move and go.

use glam::Vec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot_collide::*;

const NONE: Vec3 = Vec3::ZERO;

fn cube() -> Solid {
    Solid::new(Shape::cuboid([2.0; 3]).unwrap())
}

fn scene(solids: impl IntoIterator<Item = Solid>) -> Scene {
    Scene::new(World::new(solids).unwrap(), 60).unwrap()
}

fn position(scene: &Scene, solid: SolidId, tick: u64) -> Option<Vec3> {
    scene.at(Moment(tick)).pose(solid).map(|pose| pose.position)
}

/// The height of the top at the origin, on which a ray and a sweep must agree.
#[track_caller]
fn top(scene: &Scene, tick: u64) -> Option<f32> {
    let (now, from, down) = (scene.at(Moment(tick)), Vec3::Y * 20.0, Vec3::NEG_Y * 40.0);
    let [ray, sweep] =
        [now.ray(from, down, Layers::ALL), now.sweep(&Body::sphere(0.2).unwrap(), from, down, Layers::ALL)]
            .map(|hit| hit.map(|hit| ((hit.point.y * 1e3).round() / 1e3, hit.solid)));
    assert_eq!(ray, sweep);
    ray.map(|(height, _)| height)
}

#[test]
fn the_past_stays_as_it_was_when_solids_are_added_moved_and_removed() {
    let mut scene = scene([cube()]);
    let added = scene.add(cube().at([0.0, 5.0, 0.0]), Moment(10)).unwrap();
    scene.remove(added, Moment(20)).unwrap();
    scene.move_to(SolidId::new(0), Moment(30), Pose::at([0.0, -2.0, 0.0])).unwrap();
    scene.remove(SolidId::new(0), Moment(40)).unwrap();
    let expected = [Some(1.0), Some(6.0), Some(6.0), Some(1.0), Some(1.0), Some(-1.0), Some(-1.0), None];
    assert_eq!([9, 10, 19, 20, 29, 30, 39, 40].map(|tick| top(&scene, tick)), expected);
    assert_eq!([added, scene.add(cube(), Moment(500)).unwrap()].map(SolidId::number), [1, 2]);
}

#[test]
fn a_path_gives_a_pose_for_any_tick_in_any_order() {
    let trip = Path::default().to(2.0, [0.0, 4.0, 0.0], NONE).wait(1.0).to(1.0, NONE, NONE);
    let [plain, looped, eased] =
        [trip.clone(), trip.clone().looped(), trip.eased()].map(|path| scene([cube().on_path(path)]));
    assert_eq!([150, 30, 210, 0, 9000].map(|tick| top(&plain, tick).unwrap()), [5.0, 2.0, 3.0, 1.0, 1.0]);
    // A year on, a tick is as sharp as ever.
    assert_eq!([30, 31].map(|tick| top(&looped, 240 * 8_000_000 + tick)), [30, 31].map(|tick| top(&plain, tick)));
    assert_eq!([30, 60].map(|tick| top(&eased, tick).unwrap()), [1.625, 3.0]);
}

#[test]
fn a_free_solid_keeps_its_history_and_coasts_beyond_it() {
    let mut scene = scene([cube()]);
    let id = SolidId::new(0);
    for tick in (1..=600).map(|tick| tick ^ 1).chain([600]) {
        let pose = Pose::at(Vec3::X * tick as f32);
        scene.move_along(id, Moment(tick), pose, Path::coasting([60.0, 0.0, 0.0], NONE)).unwrap();
    }
    let x = |tick| position(&scene, id, tick).unwrap().x;
    assert_eq!([x(400), x(599), x(611), x(5000)], [400.0, 599.0, 611.0, 631.0]);
    assert_eq!(x(100), 361.0, "only four seconds are kept");
}

#[test]
fn triggers_block_nothing_and_layers_filter_both_kinds() {
    let (water, ghosts) = (Tag::new("water"), Layers::from_bits(2));
    let pool = Solid::new(Shape::cuboid([10.0; 3]).unwrap()).as_trigger(water);
    let mut scene = scene([pool.clone(), cube().at([20.0, 0.0, 0.0]).on_layers(ghosts)]);
    scene.add(pool.at([40.0, 0.0, 0.0]).on_layers(ghosts).on_path(Path::steady(Vec3::X, NONE)), Moment(0)).unwrap();
    let (now, body) = (scene.at(Moment(600)), Body::capsule(0.3, 1.8).unwrap());
    let ids = |x: f32, layers| {
        now.triggers(&body, [x, 0.0, 0.0], layers).iter().map(|(id, _)| id.number()).collect::<Vec<_>>()
    };
    assert_eq!([0.0, 5.2, 5.4, 40.0, 50.0].map(|x| ids(x, Layers::ALL)), [vec![0], vec![0], vec![], vec![], vec![2]]);
    assert!(ids(50.0, Layers::DEFAULT).is_empty() && !now.overlaps(&body, NONE, Layers::ALL));
    let through = |layers| now.sweep(&body, [-9.0, 0.0, 0.0], [80.0, 0.0, 0.0], layers).map(|hit| hit.solid.number());
    assert_eq!([through(Layers::DEFAULT), through(ghosts)], [None, Some(1)]);
}

#[test]
fn bad_changes_are_refused_and_change_nothing() {
    let mut scene = scene([cube()]);
    let (id, now) = (SolidId::new(0), Moment(5));
    for (error, message) in [
        (scene.remove(SolidId::new(9), now), "no solid 9"),
        (scene.move_to(id, now, Pose::at([f32::NAN; 3])), "must be finite"),
        (scene.move_along(id, now, Pose::default(), Path::default().wait(0.0)), "times above 0"),
        (scene.add(cube().on_path(Path::steady([f32::INFINITY; 3], NONE)), now).map(drop), "the path of solid 1"),
        (Scene::new(scene.world().clone(), 0).map(drop), "tick_rate is 0"),
    ] {
        assert!(error.clone().unwrap_err().to_string().contains(message), "{error:?}");
    }
    assert_eq!(top(&scene, 10), Some(1.0));
}

#[test]
fn there_is_a_limit_to_changing_solids_and_removed_ones_give_their_room_back() {
    let mut scene = scene([]);
    let ball = Solid::new(Shape::sphere(1.0).unwrap());
    let ids: Vec<SolidId> = (0..Scene::MAX_CHANGING).map(|_| scene.add(ball.clone(), Moment(0)).unwrap()).collect();
    scene.remove(ids[7], Moment(1)).unwrap();
    assert!(scene.add(ball.clone(), Moment(2)).unwrap_err().to_string().contains("more than 4096"));
    assert!(scene.add(ball, Moment(300)).is_ok());
}

#[test]
fn a_path_and_a_trigger_are_part_of_the_fingerprint() {
    let paths = [1.0, 2.0].map(|speed| cube().on_path(Path::steady(Vec3::X * speed, NONE)));
    let solids = [cube(), cube().as_trigger(Tag::NONE)].into_iter().chain(paths);
    let prints: std::collections::BTreeSet<u64> =
        solids.map(|solid| World::new([solid]).unwrap().fingerprint()).collect();
    assert_eq!(prints.len(), 4);
}

#[test]
fn ids_may_be_skipped_but_never_reused() {
    let mut scene = scene([cube()]);
    scene.add_as(SolidId::new(5), &cube(), Moment(0)).unwrap();
    assert_eq!(scene.add(cube(), Moment(0)), Ok(SolidId::new(6)));
    let mut why = |id| scene.add_as(id, &cube(), Moment(0)).unwrap_err().to_string();
    assert_eq!(why(SolidId::new(3)), "solid 3 cannot be added: that id or a higher one has been used");
    assert_eq!(why(SolidId::new(u32::MAX)), "there are more than 2147483648 solids ever added");
}

#[test]
fn a_course_goes_on_as_if_nothing_had_changed() {
    let mut scene = scene([cube().on_path(Path::steady(Vec3::X, NONE)), cube().at([0.0, 9.0, 0.0])]);
    let [mover, still] = [0, 1].map(|solid| scene.at(Moment(0)).course(SolidId::new(solid)).unwrap());
    scene.remove(SolidId::new(0), Moment(1)).unwrap();
    assert!(scene.at(Moment(1)).course(SolidId::new(0)).is_none());
    let point = |x, y| Bounds { min: Vec3::new(x, y, 0.0), max: Vec3::new(x, y, 0.0) };
    assert_eq!([500, 600, 700].map(|tick| mover.meets(point(10.0, 0.0), Moment(tick))), [false, true, false]);
    assert_eq!([7.9, 8.1, 10.1].map(|y| still.meets(point(0.0, y), Moment(9))), [false, true, false]);
}

#[test]
fn each_of_many_changing_solids_is_found_where_it_is_and_nowhere_else() {
    let mut random = Pcg32::seed_from_u64(1);
    let block = |x: f32| Solid::new(Shape::cuboid([1.0; 3]).unwrap()).at([x, 0.0, 0.0]);
    let mut places: Vec<Option<f32>> = (0..60).map(|index| Some(index as f32 * 3.0)).collect();
    let mut scene = Scene::new(World::new(places.iter().flatten().map(|x| block(*x))).unwrap(), 10).unwrap();
    for tick in 1..400 {
        let (index, free, now) = (random.random_range(0..places.len()), 1000.0 + tick as f32 * 3.0, Moment(tick));
        let (solid, old) = (SolidId::new(index as u32), places[index]);
        match (random.random_range(0..3), old) {
            (0, Some(_)) => places[index] = scene.remove(solid, now).map(|()| None).unwrap(),
            (1, Some(_)) => {
                places[index] = scene.teleport(solid, now, Pose::at([free, 0.0, 0.0])).map(|()| Some(free)).unwrap()
            }
            _ => places.push(scene.add(block(free), now).map(|_| Some(free)).unwrap()),
        }
        let solid_at = |x: f32| scene.at(now).ray([x, 2.0, 0.0], Vec3::NEG_Y * 2.0, Layers::ALL).map(|hit| hit.solid);
        for (number, x) in (0..).zip(&places).filter_map(|(number, x)| Some((number, (*x)?))) {
            assert_eq!(solid_at(x), Some(SolidId::new(number)), "tick {tick}");
        }
        assert!(old == places[index] || old.and_then(solid_at).is_none(), "tick {tick}");
    }
}

#[test]
fn a_solid_is_displaced_from_its_first_change_on() {
    let ball = Solid::new(Shape::sphere(1.0).unwrap());
    let on_path = ball.clone().on_path(Path::steady([1.0, 0.0, 0.0], [0.0; 3]));
    let mut scene = Scene::new(World::new([ball.clone(), on_path, ball.clone(), ball.clone()]).unwrap(), 60).unwrap();
    scene.remove(SolidId::new(2), Moment(5)).unwrap();
    scene.teleport(SolidId::new(3), Moment(9), Pose::at([4.0, 0.0, 0.0])).unwrap();
    scene.add(ball, Moment(1)).unwrap();
    let displaced = |tick| scene.at(Moment(tick)).displaced().map(SolidId::number).collect::<Vec<_>>();
    assert_eq!([4, 5, 9].map(displaced), [vec![1], vec![1, 2], vec![1, 2, 3]]);
}

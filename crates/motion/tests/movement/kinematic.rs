use glam::Vec3;
use surefoot_collide::{Crowd, FlatWorld, Layers, Queries, Shape, Solid, SolidId, Tag, World};
use surefoot_motion::*;

use crate::rig::*;
use crate::stage::{Stage, assert_near};

/// A capsule, a sphere, a box, and hulls with a flat base and with a pointed one.
pub(crate) fn shapes() -> [KinematicSettings; 5] {
    let ring = |radius: f32, y: f32| [[radius, y, 0.0], [-radius, y, 0.0], [0.0, y, radius], [0.0, y, -radius]];
    let hull = |base: f32| {
        KinematicSettings::with(|s| {
            (s.shape, s.points) = (ShapeKind::Hull, [ring(base, 0.0), ring(0.45, 0.6), ring(0.2, 1.6)].concat())
        })
    };
    let plain = |shape| KinematicSettings::with(|s| s.shape = shape);
    [plain(ShapeKind::Capsule), plain(ShapeKind::Sphere), plain(ShapeKind::Box), hull(0.3), hull(0.0)]
}

fn each(solids: &[Solid]) -> impl Iterator<Item = Stage> {
    shapes()
        .into_iter()
        .flat_map(|shape| [20, 60, 240].map(|rate| Stage::kinematic(shape.clone(), rate, solids.to_vec())))
}

fn name(stage: &Stage) -> String {
    let settings = stage.kinematic.as_ref().unwrap().settings();
    format!(
        "{:?} {:?} at {} Hz: {}",
        settings.shape,
        settings.points.first(),
        stage.scene.tick_rate(),
        stage.state.position
    )
}

#[test]
fn the_velocity_holds_until_changed_and_the_largest_jump_wins_but_not_in_the_air() {
    let (kinematic, mut robot) = (Kinematic::new(KinematicSettings::default(), 60).unwrap(), Character::default());
    let run = |robot: &mut Character, ticks| {
        (0..ticks).filter(|_| kinematic.advance(robot, &FlatWorld::default()).jumped).count()
    };
    assert!(kinematic.set_velocity(&mut robot, [3.0, 9.0, 0.0]) && !kinematic.set_velocity(&mut robot, [f32::NAN; 3]));
    run(&mut robot, 60);
    assert_near(robot.position, [3.0, 0.02, 0.0], 1e-4);
    assert_eq!(robot.ground().unwrap().solid(), SolidId::new(0));

    assert_eq!(
        [2.0, 7.0, 4.0, -1.0, f32::NAN].map(|speed| kinematic.jump(&mut robot, speed)),
        [true, true, true, false, false]
    );
    assert_eq!(run(&mut robot, 1), 1);
    assert_near(robot.velocity, [3.0, 7.0 - 0.3, 0.0], 1e-4);
    assert!(kinematic.jump(&mut robot, 20.0));
    assert_eq!(run(&mut robot, 120), 0);
}

#[test]
fn every_shape_takes_a_step_up_to_the_limit_and_no_higher() {
    for (height, climbs) in [(0.1, true), (0.35, true), (0.37, false)] {
        for heading in [0.0, 50.0] {
            for mut stage in each(&[floor(), block([1.0, 90.0], [0.0, height], [-90.0, 90.0])]) {
                let path = stage.run(2.0, go(heading, NONE));
                let is_right = if climbs { stage.state.position.x > 5.0 } else { highest(&path) < 0.03 };
                assert!(is_right && stays_grounded(&path), "{height} m at {heading}°, {}", name(&stage));
            }
        }
    }
}

#[test]
fn every_shape_creeps_down_a_step_without_leaving_the_ground() {
    for height in [0.1, 0.3] {
        for (stick, yaw) in [(0.1, -90.0), (0.1, -150.0), (0.4, -90.0), (1.0, -140.0)] {
            for mut stage in each(&[floor(), block([-90.0, 0.1], [0.0, height], [-90.0, 90.0])]) {
                stage.state.position.y = height + 0.02;
                let path = stage.run(4.0, Command::new([0.0, stick], yaw, 0.0, NONE));
                let is_down = stage.state.position.y < 0.03;
                assert!(is_down && stays_grounded(&path), "{height} m at {stick}, {yaw}°, {}", name(&stage));
            }
        }
    }
}

#[test]
fn every_shape_takes_stairs_and_hills_at_full_speed() {
    let stairs =
        (0..8).map(|n| n as f32).map(|n| block([2.0 + 0.3 * n, 9.0 - 0.3 * n], [0.0, 0.2 + 0.2 * n], [-9.0, 9.0]));
    let hill = profile(&[[10.0, 0.0], [13.0, 2.4], [14.0, 2.4], [17.0, 0.0]]);
    for mut stage in each(&stairs.chain([hill, floor()]).collect::<Vec<_>>()) {
        let path = stage.run(5.0, go(0.0, NONE));
        assert!(stays_grounded(&path) && highest(&path) > 2.4, "{}", name(&stage));
        assert!(stage.state.position.distance(Vec3::new(20.0, 0.02, 0.0)) < 0.1, "{}", name(&stage));
    }
}

#[test]
fn no_shape_feels_the_seams_of_a_floor_or_a_wall() {
    let tiles = (0..24)
        .map(|n| n as f32 / 2.0 - 1.0)
        .flat_map(|x| [block([x, x + 0.5], [-1.0, 0.0], [-2.0, 1.0]), block([x, x + 0.5], [-1.0, 3.0], [1.0, 2.0])]);
    for mut stage in each(&tiles.collect::<Vec<_>>()) {
        let path = stage.run(2.5, go(30.0, NONE));
        assert!(
            stays_grounded(&path) && path.iter().all(|state| (state.velocity.x - 3.464).abs() < 2e-3),
            "{}",
            name(&stage)
        );
    }
}

#[test]
fn no_shape_walks_or_jumps_up_a_steep_face_or_holds_on_to_it() {
    for degrees in [47.0, 70.0] {
        for mut stage in each(&[floor(), profile(&[[1.0, 0.0], [1.0 + 20.0 / tan(degrees), 20.0]])]) {
            assert!(highest(&stage.run(2.0, go(0.0, NONE))) < 0.03, "{}", name(&stage));
            let apex = highest(&stage.run(5.0, go(0.0, Buttons::JUMP)));
            // A jump is 1 m, from a skin or two above the floor.
            assert!(apex < 1.05, "{apex} on {degrees}°, {}", name(&stage));
            stage.state.teleport([0.4 + 6.0 / tan(degrees), 6.5, 0.0]);
            stage.run(2.0, go(0.0, NONE));
            assert!(stage.state.position.y < 0.03, "{}", name(&stage));
        }
    }
}

#[test]
fn an_offset_moves_the_shape_and_not_the_position() {
    for shape in shapes() {
        let (centred, aside) = (Some([0.0; 3]), Some([1.0, 2.0, 0.0]));
        let [centred, aside] = [centred, aside].map(|offset| {
            let mut settings = shape.clone();
            settings.offset = offset;
            let mut stage = Stage::kinematic(settings, 60, [floor(), block([5.0, 6.0], [0.0, 9.0], [-9.0, 9.0])])
                .from([0.0, 2.0, 0.0]);
            stage.run(3.0, go(0.0, NONE)).pop().unwrap().position
        });
        assert_near(centred - aside, [1.0, 2.0, 0.0], 0.011);
    }
}

#[test]
fn a_shape_that_cannot_work_is_refused_with_the_reason() {
    for (settings, reason) in [
        (KinematicSettings::with(|s| s.height = 0.5), "at least as high as it is wide"),
        (KinematicSettings::with(|s| s.shape = ShapeKind::Hull), "a hull needs four points"),
        (KinematicSettings::with(|s| (s.shape, s.size) = (ShapeKind::Box, [1.0, 0.0, 1.0])), "size.y is 0"),
        (KinematicSettings::with(|s| s.offset = Some([f32::NAN; 3])), "offset is"),
        (KinematicSettings::with(|s| s.gravity = -18.0), "gravity is -18"),
        (KinematicSettings::with(|s| s.skin_width = 0.2), "a quarter of the radius"),
    ] {
        let error = Kinematic::new(settings, 60).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn running_into_a_solid_reports_enough_to_push_it() {
    let wood = Tag::new("wood");
    for mut stage in each(&[floor(), block([2.0, 3.0], [0.0, 2.0], [-9.0, 9.0]).with_surface(wood)]) {
        stage.run(1.5, go(60.0, NONE));
        assert!(stage.events[2].impacts().is_empty());
        let [impact] = stage.events.last().unwrap().impacts() else { panic!("{}", name(&stage)) };
        assert_eq!((impact.solid, impact.surface), (SolidId::new(1), wood));
        assert!((impact.speed() - 2.0).abs() < 1e-3 && (impact.point.x - 2.0).abs() < 1e-4, "{impact:?}");
        assert!((impact.point.z - stage.state.position.z).abs() < 0.6, "{impact:?}");
    }
}

#[test]
fn triggers_are_entered_stayed_in_and_left_however_fast_or_suddenly() {
    let zone = block([2.0, 6.0], [0.0, 9.0], [-9.0, 9.0]).as_trigger(Tag::new("zone"));
    let line = profile(&[[30.0, 0.0], [30.0, 9.0]]).as_trigger(Tag::new("line"));
    let history = |stage: &Stage| {
        let mut all: Vec<_> =
            stage.events.iter().flat_map(Events::triggers).map(|event| (event.trigger.number(), event.phase)).collect();
        all.dedup();
        all
    };
    let visit = [(1, Phase::Enter), (1, Phase::Stay), (1, Phase::Exit)];
    for mut stage in each(&[floor(), zone, line]) {
        stage.run(1.0, go(0.0, NONE));
        assert!(stage.state.is_in(Tag::new("zone")));
        stage.run(1.0, go(0.0, NONE));
        assert_eq!(history(&stage), visit);

        stage.events.clear();
        stage.state.teleport([4.0, 0.02, 0.0]);
        stage.run(0.2, hold(NONE));
        stage.state.teleport([20.0, 0.02, 0.0]);
        let kinematic = stage.kinematic.take().unwrap();
        kinematic.set_velocity(&mut stage.state, [390.0, 0.0, 0.0]);
        stage.run(0.1, hold(NONE));
        let crossing = history(&stage).into_iter().filter(|event| *event != (2, Phase::Stay)).collect::<Vec<_>>();
        assert_eq!(crossing, [&visit[..], &[(2, Phase::Enter), (2, Phase::Exit)]].concat());
    }
}

#[test]
fn layers_decide_what_blocks() {
    let gate = block([2.0, 3.0], [0.0, 9.0], [-9.0, 9.0]).on_layers(Layers::from_bits(4));
    let passes = |layers: u32| {
        let mut stage = Stage::kinematic(
            KinematicSettings::with(|s| s.layers = Layers::from_bits(layers)),
            60,
            [floor(), gate.clone()],
        );
        stage.run(2.0, go(0.0, NONE)).pop().unwrap().position.x > 7.0
    };
    assert_eq!([passes(1), passes(5)], [true, false]);
}

#[test]
fn characters_block_each_other_only_by_the_setting_and_never_press_one_into_a_wall() {
    let world = World::new([floor(), Solid::new(Shape::cuboid([1.0, 9.0, 9.0]).unwrap()).at([4.5, 0.0, 0.0])]).unwrap();
    for (mut settings, blocks) in shapes().into_iter().flat_map(|shape| [(shape.clone(), true), (shape, false)]) {
        settings.blocked_by_characters = blocks;
        let (kinematic, mut crowd) = (Kinematic::new(settings, 60).unwrap(), Crowd::default());
        // Two begin in the same place.
        let mut queue = [3.0, 3.0, 1.0, -1.0].map(|x| Character::at([x, 0.0, 0.0]));
        let mut bumps = 0;
        for tick in 0..180 {
            for (number, character) in (0..).zip(&mut queue) {
                kinematic.set_velocity(character, [4.0, 0.0, 0.0]);
                let events = kinematic.advance(character, &crowd.around(number, &world));
                let body = kinematic.body(character).unwrap();
                let layers = if blocks && tick > 5 { Layers::ALL } else { Layers::DEFAULT };
                assert!(
                    !crowd.around(number, &world).overlaps(&body, character.position, layers)
                        && events.crushed_by.is_none(),
                    "{:?} {number} at tick {tick}: {}",
                    kinematic.settings().shape,
                    character.position
                );
                bumps += events.impacts().iter().filter(|impact| impact.solid.as_character().is_some()).count();
                crowd.put(number, body, character.position);
            }
        }
        assert_eq!(
            (bumps > 0, queue[3].position.distance(queue[0].position) > 0.5),
            (blocks, blocks),
            "{:?}",
            kinematic.settings().shape
        );
    }
}

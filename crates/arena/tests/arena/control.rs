use surefoot_arena::{CameraRig, Circle, Control, Controller, Sampler};

use crate::*;

const WINDOW: Vec2 = Vec2::new(1920.0, 1080.0);

fn camera() -> CameraRig {
    CameraRig::new(&ArenaSettings::blob()).unwrap()
}

#[test]
fn the_camera_zooms_out_with_size_and_stays_inside_the_world_and_the_interest() {
    let zooms = [1.0, 64.0, 1024.0].map(|mass| camera().follow(&blob(mass), 0.0).zoom);
    assert_eq!(zooms, [2.0, 1.0, 0.5]);

    let (settings, mut camera, mut player) = (ArenaSettings::blob(), camera(), blob(300.0));
    let (arena, motor) = (Arena::new(&settings).unwrap(), motor(&settings));
    for command in random_commands(&mut rng(1), 2000).into_iter().chain([pointing([900.0, 900.0]); 3000]) {
        motor.step(&mut player, command, &arena);
        let shown = camera.follow(&player, 1.0 / 60.0).bounds();
        for outer in [arena.bounds().grown(0.01), arena.interest(&player).unwrap()] {
            assert!(outer.min.cmple(shown.min).all() && outer.max.cmpge(shown.max).all());
        }
    }
    assert!(camera.view().bounds().max.distance(arena.bounds().max) < 0.1);
}

#[test]
fn the_camera_glides_alike_at_any_frame_rate_and_jumps_when_told() {
    let mut moved = blob(22.0);
    moved.pieces[0].as_mut().unwrap().position.x = 100.0;
    for frames in [1, 12] {
        let mut camera = camera();
        camera.follow(&blob(22.0), 0.0);
        camera.follow(&moved, f32::NAN);
        (0..frames).for_each(|_| _ = camera.follow(&moved, 0.1 / frames as f32));
        assert_near(camera.view().centre.x, 63.212, 0.01);
        camera.snap();
        assert_eq!(camera.follow(&moved, 0.0).centre.x, 100.0);
    }
}

#[test]
fn the_pointer_is_resolved_from_the_player_through_the_zoom_whatever_the_window() {
    let (view, mut sampler) = (camera().follow(&blob(1024.0), 0.0), Sampler::default());
    for window in [WINDOW, WINDOW / 3.0, Vec2::new(3000.0, 700.0)] {
        sampler.point_at(window * Vec2::new(0.75, 0.5), window);
        assert_eq!(sampler.command(&view, [128.0, 0.0]), pointing([512.0, 0.0]));
        assert!(view.to_pixel([640.0, 0.0], window).distance(window * Vec2::new(0.75, 0.5)) < 0.01);
    }
    sampler.aim_with_stick([0.0, 1.0]);
    assert_eq!(sampler.command(&view, [128.0, 0.0]), pointing([0.0, -720.0]));
    sampler.aim_with_stick([0.0, 0.1]);
    assert_eq!(sampler.command(&view, [128.0, 0.0]), Command::default());
}

#[test]
fn a_tap_between_two_ticks_is_kept_and_forward_is_up() {
    let (view, mut sampler) = (camera().view(), Sampler::default());
    sampler.controls.tap("Space");
    ["KeyW", "KeyD"].into_iter().for_each(|key| sampler.controls.key(key, true));
    assert_eq!(sampler.command(&view, Vec2::ZERO), moving([1.0, -1.0]).holding(SPLIT));
    sampler.release_all();
    assert_eq!(sampler.command(&view, Vec2::ZERO), Command::default());
}

#[test]
fn a_commanded_entity_repeats_a_local_one_and_a_remote_one_only_shows_it() {
    let (motor, mut sampler) = (motor(&ArenaSettings::blob()), Sampler::default());
    sampler.point_at([1900.0, 540.0], WINDOW);
    sampler.controls.tap("Space");
    let controls = [Control::local(sampler, camera().view()), Control::Commanded(Command::default()), Control::Remote];
    let [mut local, mut commanded, mut remote] = controls.map(|control| Controller::new(blob(100.0), control));
    for _ in 0..30 {
        let (before, events) = (local.state, local.tick(&motor, &()));
        commanded.control = Control::Commanded(local.command());
        assert_eq!((commanded.tick(&motor, &()), commanded.state), (events, local.state));
        remote.receive(commanded.state);
        assert_eq!(remote.tick(&motor, &()), None);
        let [from, half, to] =
            [before, remote.interpolated(0.5), local.state].map(|it| it.pieces[0].unwrap().position.x);
        assert_near(half, from.midpoint(to), 0.001);
    }
    assert_eq!(local.state.iter().count(), 2);
    remote.teleport(blob(22.0));
    assert_eq!(remote.interpolated(0.0), blob(22.0));
}

#[test]
fn spawn_points_avoid_walls_and_whatever_the_game_says() {
    let (arena, danger) = (cluttered(&ArenaSettings::blob(), &mut rng(1)), Circle::new([0.0, 0.0], 1500.0));
    for seed in 0..300 {
        let spawn = Circle::new(arena.spawn_point(seed, 50.0, |place| !place.overlaps(danger)).unwrap(), 50.0);
        assert!(!arena.overlaps(spawn) && !spawn.overlaps(danger));
    }
    assert_eq!([arena.spawn_point(0, 2001.0, |_| true), arena.spawn_point(0, 1.0, |_| false)], [None; 2]);
}

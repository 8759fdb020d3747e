use crate::*;

fn speed<const N: usize>(player: &State<N>) -> f32 {
    player.pieces[0].unwrap().velocity.length()
}

#[test]
fn top_down_speeds_up_brakes_and_faces_its_travel() {
    let motor = motor(&ArenaSettings::top_down());
    let mut player: State = motor.spawn(Vec2::ZERO);
    run(&motor, &mut player, moving([1.0, 1.0]), &(), 3);
    assert_near(speed(&player), 120.0, 0.01);
    run(&motor, &mut player, moving([1.0, 1.0]).pointing([-50.0, 0.0]), &(), 30);
    assert_near(speed(&player), 300.0, 0.01);
    run(&motor, &mut player, Command::default(), &(), 5);
    assert_near(speed(&player), 150.0, 0.01);
    run(&motor, &mut player, Command::default(), &(), 6);
    assert_eq!(speed(&player), 0.0);
    assert_near(player.facing, 45.0, 0.01);
}

#[test]
fn thrust_turns_at_its_rate_and_brakes_only_when_coasting() {
    let motor = motor(&ArenaSettings::thrust());
    let mut player: State = motor.spawn(Vec2::ZERO);
    run(&motor, &mut player, moving([1.0, 0.0]), &(), 30);
    assert_near(player.facing.to_radians(), 2.0, 0.001);
    run(&motor, &mut player, moving([0.0, -1.0]), &(), 30);
    assert_near(speed(&player), 250.0, 0.01);
    run(&motor, &mut player, moving([0.0, -1.0]), &(), 60);
    assert_near(speed(&player), 400.0, 0.01);
    run(&motor, &mut player, Command::default(), &(), 60);
    assert_near(speed(&player), 340.0, 0.01);
    assert!(player.centre().x < 0.0 && player.centre().y > 0.0);
}

#[test]
fn either_can_face_the_pointer() {
    for mut settings in [ArenaSettings::top_down(), ArenaSettings::thrust()] {
        settings.faces_pointer = true;
        let mut player: State = motor(&settings).spawn(Vec2::ZERO);
        run(&motor(&settings), &mut player, pointing([0.0, -9.0]).moving([1.0, 0.0]), &(), 30);
        assert_near(player.facing, -90.0, 0.001);
    }
}

#[test]
fn a_blob_ramps_up_with_the_pointers_distance_and_slows_with_mass() {
    let motor = motor(&ArenaSettings::blob());
    let cases =
        [(22.0, 4.0, 0.0), (22.0, 62.0, 210.0), (22.0, 900.0, 420.0), (88.0, 900.0, 228.21), (9e3, 900.0, 92.4)];
    for (mass, distance, expected) in cases {
        let mut player = blob(mass);
        run(&motor, &mut player, pointing([0.0, distance]), &(), 1);
        assert_near(speed(&player), expected, 0.01);
    }
    let mut player = blob(22.0);
    run(&motor, &mut player, moving([-1.0, 0.0]).pointing([900.0, 0.0]), &(), 60);
    assert_near(player.centre().x, -420.0, 0.01);
}

#[test]
fn a_switch_hands_over_the_motion_and_a_held_button_switches_once() {
    let (motor, mut player) = (switching_motor(&ArenaSettings::blob()), blob(22.0));
    run(&motor, &mut player, pointing([0.0, 500.0]), &(), 10);
    let before = player;
    motor.select(&mut player, "ship").unwrap();
    assert_eq!((player.pieces, player.facing), (before.pieces, before.facing));
    run(&motor, &mut player, moving([0.0, -1.0]), &(), 1);
    assert_near(speed(&player), 419.0, 0.01);

    let cycle = Command::default().holding(Buttons::ABILITY);
    assert_eq!([(); 3].map(|()| motor.step(&mut player, cycle, &()).switched), [true, false, false]);
    assert_eq!(motor.active(&player), "default");
    assert_eq!(
        motor.select(&mut player, "shp").unwrap_err().to_string(),
        "there is no feel `shp`; did you mean `ship`?"
    );
    assert!(motor.with_feel("ship", &ArenaSettings::blob()).is_err());
}

#[test]
fn a_freeze_stops_everything_and_outlasts_a_switch() {
    let (motor, mut player) = (switching_motor(&ArenaSettings::blob()), blob(900.0));
    run(&motor, &mut player, pointing([500.0, 0.0]).holding(SPLIT), &(), 5);
    player.frozen = true;
    motor.select(&mut player, "walk").unwrap();
    let before = player;
    for command in random_commands(&mut rng(1), 600) {
        assert_eq!(motor.step(&mut player, command, &()), Default::default());
    }
    assert_eq!((player.pieces, motor.active(&player)), (before.pieces, "walk"));
}

use surefoot_arena::{MassRules, Piece};

use crate::*;

fn tap(motor: &Motor, player: &mut State<16>, buttons: Buttons) -> surefoot_arena::Events<16> {
    motor.step(player, pointing([500.0, 0.0]), &());
    motor.step(player, pointing([500.0, 0.0]).holding(buttons), &())
}

#[test]
fn eating_needs_both_the_ratio_and_the_overlap() {
    let (rules, eater) = (MassRules::new(&ArenaSettings::blob()).unwrap(), Piece::new([0.0, 0.0], 100.0));
    assert_eq!(rules.radius(100.0), 40.0);
    let meals = [(35.9, 80.0), (36.1, 80.0), (0.0, 80.1), (0.0, f32::NAN), (f32::NAN, 1.0)];
    let eaten = meals.map(|(x, mass)| rules.can_eat(&eater, &Piece::new([x, 0.0], mass)));
    assert_eq!(eaten, [true, false, false, false, false]);
}

#[test]
fn feeding_reports_what_it_really_changed() {
    let (rules, mut piece) = (MassRules::new(&ArenaSettings::blob()).unwrap(), Piece::new([0.0, 0.0], 65_000.0));
    let changes = [f32::NAN, 0.001, f32::INFINITY, -1e9].map(|mass| rules.feed(&mut piece, mass));
    assert_eq!(changes, [0.0, 0.0, 536.0, MassRules::GRAIN - 65_536.0]);
}

#[test]
fn a_split_needs_the_mass_a_fresh_press_and_room() {
    let motor = motor(&ArenaSettings::blob());
    assert_eq!([34.9, 35.0].map(|mass| tap(&motor, &mut blob(mass), SPLIT).splits), [0, 1]);
    let mut player = blob(5000.0);
    run(&motor, &mut player, Command::default().holding(SPLIT), &(), 30);
    assert_eq!([(); 4].map(|()| tap(&motor, &mut player, SPLIT).splits), [2, 4, 8, 0]);

    let (motor, mut player) = (crate::motor(&ArenaSettings::with(|settings| settings.max_pieces = 3)), blob(160.0));
    tap(&motor, &mut player, SPLIT);
    player.pieces[1].as_mut().unwrap().mass = 100.0;
    tap(&motor, &mut player, SPLIT);
    assert_eq!(player.iter().map(|(_, piece)| piece.mass).collect::<Vec<_>>(), [80.0, 50.0, 50.0]);
}

#[test]
fn a_launch_carries_as_far_at_any_tick_rate_and_steering_does_not_undo_it() {
    for rate in [20, 60, 240] {
        let motor = Motor::new(&ArenaSettings::blob(), rate).unwrap();
        let mut piece = Piece::new([0.0, 0.0], 24.0);
        piece.launch = Vec2::X * 700.0;
        (0..5 * rate).for_each(|_| _ = motor.coast(&mut piece, &()));
        assert_near(piece.position.x, 700.0 / 3.0, 0.3);
        assert_eq!(piece.launch, Vec2::ZERO);
    }
    let (motor, mut player) = (motor(&ArenaSettings::blob()), blob(100.0));
    tap(&motor, &mut player, SPLIT);
    run(&motor, &mut player, pointing([-5000.0, 0.0]), &(), 60);
    assert!(player.pieces[1].unwrap().position.x - player.pieces[0].unwrap().position.x > 200.0);
}

#[test]
fn pieces_keep_apart_for_the_merge_time_and_then_join() {
    let (motor, mut player) = (motor(&ArenaSettings::blob()), blob(200.0));
    (0..3).for_each(|_| _ = tap(&motor, &mut player, SPLIT));
    run(&motor, &mut player, Command::default(), &(), 14 * 60);
    let circles: Vec<_> = player.iter().map(|(_, piece)| motor.rules().circle(piece)).collect();
    assert_eq!(circles.len(), 8);
    for (index, a) in circles.iter().enumerate() {
        assert!(circles[..index].iter().all(|b| a.centre.distance(b.centre) > 0.9 * (a.radius + b.radius)));
    }
    let merges: u32 = (0..180).map(|_| motor.step(&mut player, Command::default(), &()).merges).sum();
    assert_eq!((merges, player.iter().count(), player.mass()), (7, 1, 200.0));
}

#[test]
fn ejecting_costs_more_than_flies_out_and_the_lump_starts_out_of_reach() {
    let (motor, mut player) = (motor(&ArenaSettings::blob()), blob(90.0));
    let events = tap(&motor, &mut player, EJECT);
    let lump = events.ejected[0].unwrap();
    assert_eq!((events.spent, player.mass(), lump.mass, lump.launch), (32.0, 58.0, 24.0, Vec2::X * 700.0));
    assert!(!motor.rules().can_eat(&player.pieces[0].unwrap(), &lump));
    assert_eq!(tap(&motor, &mut player, EJECT).ejected[0], None);
}

#[test]
fn only_mass_above_the_threshold_decays() {
    for (mass, expected) in [(1000.0, 980.18), (200.5, 200.0), (150.0, 150.0)] {
        let mut player = blob(mass);
        run(&motor(&ArenaSettings::blob()), &mut player, Command::default(), &(), 600);
        assert_near(player.mass(), expected, 0.08);
    }
}

#[test]
fn the_events_account_for_every_grain() {
    let (settings, mut merges) = (ArenaSettings::with(|settings| settings.merge_time = 0.5), 0);
    for seed in 0..20 {
        let rng = &mut rng(seed);
        let (arena, motor, mut player) = (cluttered(&settings, rng), switching_motor(&settings), blob(3001.0));
        for command in random_commands(rng, 1000) {
            let (before, events) = (player.mass(), motor.step(&mut player, command, &arena));
            assert_eq!(player.mass(), before - events.decayed - events.spent);
            merges += events.merges;
        }
    }
    assert!(merges > 100, "{merges}");
}

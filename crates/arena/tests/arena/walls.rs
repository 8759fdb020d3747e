use surefoot_arena::{Circle, Piece, Solids};
use surefoot_collide::{Layers, Shape2d, Solid2d, World2d};

use crate::*;

fn arena_with(obstacles: impl IntoIterator<Item = Obstacle>) -> Arena {
    Arena::new(&ArenaSettings::blob()).unwrap().with_obstacles(obstacles)
}

#[test]
fn a_player_slides_along_the_edge_and_rests_in_the_corner() {
    let (arena, motor) = (arena_with([]), motor(&ArenaSettings::top_down()));
    let mut player: State = motor.spawn([1980.0, 0.0]);
    run(&motor, &mut player, moving([1.0, 1.0]), &arena, 60);
    assert_eq!(motor.step(&mut player, moving([1.0, 1.0]), &arena).hits[0].unwrap().normal, -Vec2::X);
    assert!(player.pieces[0].unwrap().velocity.x == 0.0 && player.centre().y > 150.0);
    run(&motor, &mut player, moving([1.0, 1.0]), &arena, 900);
    let rest = player.centre();
    run(&motor, &mut player, moving([1.0, 1.0]), &arena, 7);
    assert!(player.centre() == rest && rest.distance(Vec2::splat(1984.0)) < 0.02, "{rest}");
}

#[test]
fn the_seams_of_a_row_of_boxes_and_the_curve_of_a_disc_stop_nothing() {
    let row = arena_with((-40..40).map(|x| Obstacle::rectangle([x as f32 * 32.0, 50.0], [32.0; 2]).unwrap()));
    let (motor, mut player) = (motor(&ArenaSettings::blob()), blob(22.0));
    run(&motor, &mut player, pointing([500.0, 500.0]), &row, 180);
    assert_near(player.centre().x, 3.0 * 420.0 * 0.5f32.sqrt(), 1.0);

    let (disc, mut player) = (arena_with(Obstacle::circle([400.0, 10.0], 200.0)), blob(22.0));
    run(&motor, &mut player, pointing([500.0, 0.0]), &disc, 240);
    assert!(player.centre().x > 600.0, "{}", player.centre());
}

#[test]
fn growth_is_moved_out_of_the_walls_again() {
    let (arena, motor) = (arena_with(Obstacle::rectangle([0.0, 0.0], [100.0; 2])), motor(&ArenaSettings::blob()));
    for (start, end) in [(1980.0, 1960.0), (70.0, 90.0)] {
        let mut player: State = motor.spawn([start, 0.0]);
        motor.rules().feed(player.pieces[0].as_mut().unwrap(), 78.0);
        motor.step(&mut player, Command::default(), &arena);
        assert_near(player.centre().x, end, 0.02);
    }
}

/// Counts the ticks in which a piece that is knocked about passes through one of the arena's obstacles, or ends in one.
fn trespasses(arena: &Arena, walls: &impl Walls, rng: &mut Pcg32) -> usize {
    let motor = motor(&ArenaSettings::blob());
    let mut piece = Piece::new(arena.spawn_point(rng.random(), 20.0, |_| true).unwrap(), 22.0);
    let is_trespass = |tick: &u32| {
        if tick.is_multiple_of(20) {
            piece.launch = point(rng, 30_000.0);
        }
        let (from, hit) = (piece.position, motor.coast(&mut piece, walls));
        let checked = if hit.is_some() { 0 } else { 60 };
        (0..=checked).any(|back| arena.overlaps(Circle::new(piece.position.lerp(from, back as f32 / 60.0), 18.75)))
    };
    (0..1000).filter(is_trespass).count()
}

#[test]
fn nothing_tunnels_or_overlaps_in_random_scenes() {
    for seed in 0..30 {
        let arena = cluttered(&ArenaSettings::blob(), &mut rng(seed));
        assert_eq!(trespasses(&arena, &arena, &mut rng(seed)), 0, "seed {seed}");
        assert!(trespasses(&arena, &arena_with([]), &mut rng(seed)) > 0, "the check must be able to fail");
    }
}

#[test]
fn no_split_push_or_ejected_lump_crosses_a_wall_of_no_thickness() {
    let (arena, motor) = (arena_with(Obstacle::rectangle([300.0, 0.0], [0.0, 4000.0])), motor(&ArenaSettings::blob()));
    let (mut player, mut lumps) = (blob(4000.0), 0);
    for tick in 0..900 {
        let command = pointing([900.0, 0.0]).holding(SPLIT.when(tick % 100 == 50) | EJECT.when(tick % 100 == 99));
        let events = motor.step(&mut player, command, &arena);
        assert!(player.pieces.iter().chain(&events.ejected).flatten().all(|piece| piece.position.x < 300.0));
        lumps += events.ejected.iter().flatten().count();
    }
    assert!(lumps > 20 && player.iter().count() == 16);
}

#[test]
fn the_solids_of_a_world_block_as_the_same_obstacles_do() {
    for seed in 0..30 {
        let rng = &mut rng(seed);
        let boxes: Vec<_> = (0..40).map(|_| (point(rng, 1700.0), point(rng, 200.0).abs() + 1.0)).collect();
        let arena = arena_with(boxes.iter().map(|&(centre, size)| Obstacle::rectangle(centre, size).unwrap()));
        let solids = boxes.iter().map(|&(centre, size)| Solid2d::new(Shape2d::rectangle(size).unwrap()).at(centre));
        let world = World2d::new(solids).unwrap();
        let [solid, ignored] = [Layers::ALL, Layers::NONE].map(|layers| (arena_with([]), Solids::new(&world, layers)));
        assert_eq!(trespasses(&arena, &solid, rng), 0, "seed {seed}");
        assert!(trespasses(&arena, &ignored, rng) > 0);
    }
}

#[test]
fn a_blob_slides_along_tiles_as_it_grows_and_passes_a_one_way_side_in_one_direction() {
    let tiles = Solid2d::new(Shape2d::tiles([32.0; 2], (-9..90).map(|x| [x, 1])).unwrap());
    let gate = Solid2d::new(Shape2d::rectangle([4.0, 900.0]).unwrap()).at([400.0, 0.0]).one_way([1.0, 0.0]);
    let world = World2d::new([tiles, gate]).unwrap();
    let (walls, motor, mut player) = (Solids::new(&world, Layers::ALL), motor(&ArenaSettings::blob()), blob(22.0));
    run(&motor, &mut player, pointing([500.0, 500.0]), &walls, 180);
    assert_near(player.centre().x, 3.0 * 420.0 * 0.5f32.sqrt(), 1.0);
    for _ in 0..8 {
        motor.rules().feed(player.pieces[0].as_mut().unwrap(), 1.0);
        run(&motor, &mut player, pointing([-500.0, 500.0]), &walls, 30);
    }
    assert_near(player.centre().y, 32.0 - motor.rules().radius(30.0), 0.02);
    assert_near(player.centre().x, 422.0, 3.0);
}

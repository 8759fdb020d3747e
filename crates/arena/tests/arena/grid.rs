use std::collections::BTreeMap;

use surefoot_arena::Circle;
use surefoot_collide::Bounds2d;

use crate::*;

#[test]
fn queries_agree_with_a_search_of_everything_through_moves_and_removals() {
    let mut found = 0;
    for (seed, cell_size) in [(1, 8.0), (2, 256.0), (3, 9000.0)] {
        let (rng, settings) = (&mut rng(seed), ArenaSettings::with(|settings| settings.cell_size = cell_size));
        let (mut grid, mut all) = (Arena::new(&settings).unwrap().grid::<u32>(), BTreeMap::new());
        let circle = |rng: &mut Pcg32| {
            let most = [1.0, 30.0, 30.0, 300.0, 3000.0][rng.random_range(0..5)];
            Circle::new(point(rng, 2600.0), rng.random_range(0.0..most))
        };
        for turn in 0..6000 {
            let (id, new) = (rng.random_range(0..400), circle(rng));
            match rng.random_range(0..4) {
                _ if turn == 3000 => (_, _) = (grid.clear(), all.clear()),
                0 => assert_eq!(grid.forget(id), all.remove(&id)),
                _ => assert_eq!(grid.place(id, new), all.insert(id, new).is_none()),
            }
            assert_eq!((grid.len(), grid.get(id)), (all.len(), all.get(&id).copied()));
            if turn % 10 == 0 {
                let (probe, area) = (circle(rng), Bounds2d::around(point(rng, 2600.0), point(rng, 900.0).abs()));
                let search = |test: &dyn Fn(Circle) -> bool| -> Vec<u32> {
                    all.iter().filter(|(_, other)| test(**other)).map(|(id, _)| *id).collect()
                };
                let sorted = |hits: &mut dyn Iterator<Item = (u32, Circle)>| {
                    let mut ids: Vec<u32> = hits.map(|(id, _)| id).collect();
                    ids.sort_unstable();
                    ids
                };
                assert_eq!(sorted(&mut grid.overlapping(probe)), search(&|other| other.overlaps(probe)));
                let inside = search(&|other| area.nearest(other.centre).distance(other.centre) <= other.radius);
                assert_eq!(sorted(&mut grid.within(area)), inside);
                found += inside.len();
            }
        }
    }
    assert!(found > 10_000, "{found}");
}

#[test]
fn senseless_circles_harm_nothing_else() {
    let mut grid = Arena::new(&ArenaSettings::blob()).unwrap().grid();
    grid.place(0, Circle::new([5.0, 5.0], 1.0));
    for (id, bad) in (1..).zip([f32::NAN, f32::INFINITY, f32::MIN]) {
        for circle in [Circle::new([bad, 0.0], 1.0), Circle::new([0.0, 0.0], bad)] {
            grid.place(id, circle);
            grid.overlapping(circle).for_each(drop);
            assert!(grid.overlapping(Circle::new([5.0, 6.5], 1.0)).any(|(id, _)| id == 0));
        }
    }
}

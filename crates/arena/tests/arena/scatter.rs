use surefoot_arena::{Circle, Pellet, Revision, Scatter};

use crate::*;

fn field() -> Scatter {
    Scatter::new(&ArenaSettings::blob()).unwrap()
}

fn pellets(scatter: &Scatter) -> Vec<(Pellet, Circle)> {
    scatter.iter().map(|pellet| (pellet, scatter.grid().get(pellet).unwrap())).collect()
}

#[test]
fn a_field_refills_within_its_budget_evenly_and_outside_the_walls() {
    let (arena, mut scatter) = (cluttered(&ArenaSettings::blob(), &mut rng(1)), field());
    let laid: Vec<u32> = (0..120).map(|_| scatter.refill(&arena)).collect();
    assert!(laid.iter().all(|&count| count <= 8) && laid[..90].contains(&7) && laid[119] == 0);
    let mut quarters = [0; 4];
    for (_, circle) in pellets(&scatter) {
        assert!(!arena.overlaps(circle));
        quarters[circle.centre.cmplt(Vec2::ZERO).bitmask() as usize] += 1;
    }
    assert!(scatter.len() == 800 && quarters.iter().all(|&count| count > 160), "{quarters:?}");

    let solid = Arena::new(&ArenaSettings::blob()).unwrap().with_obstacles(Obstacle::circle([0.0, 0.0], 9e3));
    assert_eq!(field().fill(&solid), 0);
}

#[test]
fn a_pellet_is_eaten_once_and_adopted_in_the_same_place() {
    let (mut scatter, mut peer) = (field(), field());
    scatter.fill(&());
    let meal = scatter.iter().nth(70).unwrap();
    assert!(scatter.remove(meal) && scatter.refill(&()) == 1 && !scatter.remove(meal));
    pellets(&scatter).into_iter().rev().for_each(|(pellet, _)| peer.adopt(pellet).unwrap());
    assert_eq!(pellets(&peer), pellets(&scatter));

    let mut smaller = Scatter::new(&ArenaSettings::with(|settings| settings.pellets = 10)).unwrap();
    assert!(smaller.adopt(meal).unwrap_err().to_string().starts_with("a pellet's slot is 70; it must be below 20"));
}

#[test]
fn a_new_field_lies_beside_the_old_until_that_is_removed() {
    let mut scatter = field();
    scatter.fill(&());
    scatter.reseed(7);
    assert_eq!((scatter.fill(&()), scatter.len()), (800, 1600));
    assert_eq!(scatter.remove_old(), 800);
    assert!(scatter.iter().all(|pellet| pellet.seed() == 7 && pellet.index() >= 800));
}

#[test]
fn followers_end_equal_however_late_they_join_and_however_little_gets_through() {
    for seed in 0..10 {
        let (rng, mut scatter) = (&mut rng(seed), field());
        let mut followers =
            [(0, 1), (0, 900), (200, 30), (400, 900)].map(|terms| (terms, field(), Revision::default()));
        for tick in 0..4000 {
            if tick < 400 {
                let meals: Vec<_> = scatter.iter().filter(|_| rng.random_ratio(1, 100)).collect();
                meals.into_iter().for_each(|meal| assert!(scatter.remove(meal)));
                match rng.random_range(0..100) {
                    0 => scatter.reseed(rng.random()),
                    1 => _ = scatter.remove_old(),
                    _ => _ = scatter.refill(&()),
                }
            }
            for ((joins, most), follower, sent) in &mut followers {
                let mut bytes = Vec::new();
                let reached = scatter.write_changes(*sent, *most, &mut bytes);
                assert!(bytes.len() <= 14.max(*most));
                if tick >= *joins && rng.random() {
                    follower.apply(&bytes).unwrap();
                    *sent = reached;
                }
            }
        }
        for (_, follower, sent) in &followers {
            assert_eq!((pellets(follower), *sent), (pellets(&scatter), scatter.revision()));
        }
    }
}

#[test]
fn a_whole_field_is_under_three_bytes_a_pellet_and_damaged_bytes_change_nothing() {
    let (mut scatter, mut peer, mut bytes, rng) = (field(), field(), Vec::new(), &mut rng(1));
    scatter.fill(&());
    scatter.write_changes(Revision::default(), usize::MAX, &mut bytes);
    assert!(bytes.len() < 3 * 800, "{}", bytes.len());
    assert!((0..bytes.len()).step_by(7).all(|len| peer.apply(&bytes[..len]).is_err() && peer.is_empty()));
    for _ in 0..20_000 {
        let (before, noise): (_, [u8; 6]) = (peer.revision(), rng.random());
        assert!(peer.apply(&noise).is_ok() || peer.revision() == before);
    }
}

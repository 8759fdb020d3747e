use glam::{DVec3, Vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot_collide::__private::{Contacts, Nearby};
use surefoot_collide::{Body, Cache, Layers, Queries, Rotation, Shape, Solid, World};

use crate::oracle::{Obstacle, least, minimum};

const TOLERANCE: f64 = 1e-4;

struct Scene {
    random: Pcg32,
    world: World,
    obstacles: Vec<Obstacle>,
    body: Body,
}

/// Half of all points lie on a grid, which makes level, upright and parallel features common.
pub(crate) fn point(random: &mut Pcg32, size: f32) -> Vec3 {
    let point = Vec3::from_array([(); 3].map(|()| random.random_range(-1.0..1.0)));
    size * if random.random_bool(0.5) { (point * 2.0).round() / 2.0 } else { point }
}

impl Scene {
    fn new(seed: u64, solids: usize, spread: f32) -> Self {
        let mut random = Pcg32::seed_from_u64(seed);
        let (mut all, mut obstacles) = (Vec::new(), Vec::new());
        for _ in 0..solids {
            let centre = point(&mut random, spread);
            let turn = Rotation::about(point(&mut random, 1.0), random.random_range(-3..4) as f32 * 30.0);
            let (radius, length) = (random.random_range(0.05..0.8), random.random_range(0..3) as f32);
            let shape = match random.random_range(0..8) {
                0 => Shape::cuboid(point(&mut random, 1.0).abs() + 0.1),
                1 => Shape::hull([(); 6].map(|()| point(&mut random, 1.0))).or(Shape::cuboid(Vec3::ONE)),
                2 | 3 => {
                    let end = turn * Vec3::Y * (length / 2.0);
                    obstacles.push(Obstacle::new([centre - end, centre + end, centre + end], radius));
                    Shape::capsule(radius, length + 2.0 * radius)
                }
                4 => Shape::mesh([Vec3::ZERO, Vec3::X * 3.0, Vec3::new(1.0, 0.0, 0.002)], [[0, 1, 2]]),
                _ => Shape::mesh([(); 3].map(|()| point(&mut random, 2.0)), [[0, 1, 2]]),
            };
            let solid = Solid::new(shape.unwrap()).at(centre).turned(turn);
            let has_area = |[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).length() > 1e-5;
            obstacles.extend(solid.triangles().filter(has_area).map(|corners| Obstacle::new(corners, 0.0)));
            all.push(solid);
        }
        let radius = random.random_range(0.1..0.6);
        let body = Body::capsule(radius, 2.0 * radius + random.random_range(0..3) as f32 * 0.7).unwrap();
        Self { random, world: World::new(all).unwrap(), obstacles, body }
    }

    fn gap_to(&self, obstacle: &Obstacle, feet: DVec3) -> f64 {
        obstacle.gap(feet, self.body.radius().into(), self.body.height().into())
    }

    fn gap(&self, feet: DVec3) -> f64 {
        least(self.obstacles.iter().map(|obstacle| self.gap_to(obstacle, feet)))
    }

    fn least_gap_along(&self, feet: DVec3, motion: DVec3) -> f64 {
        least(self.obstacles.iter().map(|obstacle| minimum(|share| self.gap_to(obstacle, feet + motion * share))))
    }
}

#[test]
fn a_sweep_stops_exactly_where_the_body_first_touches() {
    let (mut hits, mut edge_hits, mut misses, mut caught_overshooting) = (0, 0, 0, 0);
    for seed in 0..2500 {
        let mut scene = Scene::new(seed, 4, 1.5);
        let feet = point(&mut scene.random, 3.5);
        let motion = point(&mut scene.random, 3.0) - if seed % 4 == 0 { Vec3::ZERO } else { feet };
        let (from, by) = (feet.as_dvec3(), motion.as_dvec3());
        if scene.gap(from) < TOLERANCE {
            continue;
        }
        let hit = scene.world.sweep(&scene.body, feet, motion, Layers::ALL);
        let free = by * hit.map_or(1.0, |hit| hit.fraction.into());
        assert!(scene.least_gap_along(from, free) > -TOLERANCE, "seed {seed}: went through");
        let Some(hit) = hit else {
            misses += 1;
            continue;
        };
        assert!(scene.gap(from + free) < TOLERANCE, "seed {seed}: stopped early");
        assert!(
            least(scene.obstacles.iter().map(|obstacle| obstacle.distance(hit.point.as_dvec3()).abs())) < TOLERANCE
        );
        let on_axis = hit.point + hit.normal * scene.body.radius() - (from + free).as_vec3();
        assert!(on_axis.with_y(0.0).length() < 1e-3 && hit.normal.is_normalized(), "seed {seed}: {hit:?}");
        hits += 1;
        edge_hits += usize::from(hit.on_edge);
        // The control: the oracle notices a sweep that goes a millimetre too far.
        caught_overshooting += usize::from(scene.gap(from + free + by.normalize() * 1e-3) < -TOLERANCE);
    }
    assert!(hits > 500 && misses > 300 && edge_hits > 150, "{hits} {misses} {edge_hits}");
    assert!(caught_overshooting > hits * 9 / 10);
}

#[test]
fn overlaps_agree_with_the_true_distance() {
    let mut counts = [0, 0];
    for seed in 0..300 {
        let mut scene = Scene::new(seed, 30, 4.0);
        for _ in 0..10 {
            let feet = point(&mut scene.random, 4.0);
            let (gap, overlaps) = (scene.gap(feet.as_dvec3()), scene.world.overlaps(&scene.body, feet, Layers::ALL));
            // A small body fits wholly inside the largest boxes, where no triangle is near.
            let may_be_enclosed = scene.body.height() < 1.1;
            assert!(gap.abs() < TOLERANCE || overlaps == (gap < 0.0) || (overlaps && may_be_enclosed), "seed {seed}");
            counts[usize::from(overlaps)] += 1;
        }
    }
    assert!(counts[0] > 500 && counts[1] > 500, "{counts:?}");
}

#[test]
fn a_body_pushed_out_of_one_solid_is_clear_by_its_skin() {
    let mut pushed = 0;
    for seed in 0..3000 {
        let mut scene = Scene::new(seed, 1, 0.5);
        let feet = point(&mut scene.random, 0.8) - Vec3::Y * scene.body.height() / 2.0;
        let clear = scene.world.depenetrate(&scene.body, feet, 0.02, Layers::ALL);
        let gap = scene.gap(clear.as_dvec3());
        assert!(gap > 0.014 && !scene.world.overlaps(&scene.body, clear, Layers::ALL), "seed {seed}: {gap}");
        assert_eq!(scene.world.depenetrate(&scene.body, clear, 0.02, Layers::ALL), clear, "seed {seed}");
        pushed += usize::from(clear != feet);
    }
    assert!(pushed > 1000, "{pushed}");
}

#[test]
fn a_ray_stops_at_the_first_surface_of_a_crowded_world() {
    let mut hits = 0;
    for seed in 0..40 {
        let mut scene = Scene::new(seed, 150, 12.0);
        for _ in 0..25 {
            let (origin, motion) = (point(&mut scene.random, 12.0) + 0.013, point(&mut scene.random, 25.0));
            let (from, hit) = (origin.as_dvec3(), scene.world.ray(origin, motion, Layers::ALL));
            let free = motion.as_dvec3() * hit.map_or(1.0, |hit| hit.fraction.into());
            if let Some(hit) = hit {
                assert!(least(scene.obstacles.iter().map(|obstacle| obstacle.distance(from + free))) < TOLERANCE);
                assert!(hit.fraction == 0.0 || hit.normal.dot(motion) <= 0.0);
                hits += 1;
            }
            if free.length() > 0.1 {
                let before = free - free.normalize() * 0.05;
                let nearest =
                    least(scene.obstacles.iter().map(|obstacle| minimum(|t| obstacle.distance(from + before * t))));
                assert!(nearest > 1e-5, "seed {seed}: went through");
            }
        }
    }
    assert!(hits > 150, "{hits}");
}

#[test]
fn a_glide_keeps_its_distance_and_ends_with_exactly_the_contacts_of_a_fresh_query() {
    const SKIN: f32 = 0.02;
    let (mut along_a_face, mut past_all, mut refused) = (0, 0, 0);
    for seed in 0..4000 {
        let mut scene = Scene::new(seed, 4, 1.5);
        // It starts a skin's width from something, and mostly goes along that.
        let (from, way) = (point(&mut scene.random, 3.5), point(&mut scene.random, 0.4));
        let Some(hit) = scene.world.sweep(&scene.body, from, -from, Layers::ALL) else { continue };
        let feet = from - from * hit.fraction + hit.normal * SKIN;
        let motion = if seed % 4 == 0 { way } else { way.reject_from_normalized(hit.normal) };
        if scene.gap(feet.as_dvec3()) < f64::from(SKIN) * 0.9 {
            continue;
        }
        let nearby = || Nearby::new(&scene.world, Layers::ALL, &scene.body, feet);
        let (mut glided, mut found) = (Contacts::default(), Contacts::default());
        if !Cache::new().serve(|| nearby().glide(&scene.body, Vec3::ZERO, motion, SKIN, &mut glided)) {
            refused += 1;
            continue;
        }
        assert!(scene.least_gap_along(feet.as_dvec3(), motion.as_dvec3()) > f64::from(SKIN) * 0.75, "seed {seed}");
        assert_eq!(Cache::new().serve(|| nearby().depenetrate(&scene.body, motion, SKIN, &mut found)), motion);
        assert_eq!(glided[..], found[..], "seed {seed}");
        *(if glided.is_empty() { &mut past_all } else { &mut along_a_face }) += 1;
    }
    assert!(along_a_face > 100 && past_all > 100 && refused > 100, "{along_a_face} {past_all} {refused}");
}

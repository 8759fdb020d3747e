//! Boxes and hulls as bodies, against distances that are found by brute force.

use glam::{DVec3, Vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot_collide::{Body, Layers, Queries, Rotation, Shape, Solid, World};

use crate::against_oracle::point;
use crate::oracle::{Obstacle, least, minimum};

const TOLERANCE: f64 = 1e-4;

struct Pair {
    random: Pcg32,
    body: Body,
    /// The body's surface, relative to its position.
    faces: Vec<Obstacle>,
    world: World,
    obstacle: Obstacle,
}

impl Pair {
    fn new(seed: u64) -> Self {
        let mut random = Pcg32::seed_from_u64(seed);
        let box_shape = Shape::cuboid(point(&mut random, 0.5).abs() + 0.3).unwrap();
        let hull = Shape::hull([(); 6].map(|()| point(&mut random, 0.7))).ok().filter(|_| seed.is_multiple_of(2));
        let collider = Solid::new(hull.unwrap_or(box_shape)).at(point(&mut random, 0.5));
        let turn = Rotation::about(point(&mut random, 1.0), [0.0, 0.0, 90.0, 35.0][random.random_range(0..4)]);
        let faces =
            collider.triangles().map(|corners| Obstacle::new(corners.map(|corner| turn * corner), 0.0)).collect();

        let corners = [(); 3].map(|()| point(&mut random, 2.0));
        let (solid, obstacle) =
            if (corners[1] - corners[0]).cross(corners[2] - corners[0]).length() < 0.1 || seed % 7 == 3 {
                let end = Vec3::Y * 0.5;
                (Shape::capsule(0.4, 1.8), Obstacle::new([-end, end, end], 0.4))
            } else {
                (Shape::mesh(corners, [[0, 1, 2]]), Obstacle::new(corners, 0.0))
            };
        let (body, world) =
            (Body::from_solids(&[collider]).unwrap().turned(turn), World::new([Solid::new(solid.unwrap())]));
        Self { random, body, faces, world: world.unwrap(), obstacle }
    }

    /// Two surfaces are nearest on an edge of one of them.
    fn gap(&self, position: DVec3) -> f64 {
        let from_edges = |of: &Obstacle, to: &Obstacle, shift: DVec3| {
            let [a, b, c] = of.corners.map(|corner| corner + shift);
            least([(a, b), (b, c), (c, a)].map(|(from, end)| minimum(|t| to.distance(from.lerp(end, t))))) - of.radius
        };
        least(
            self.faces.iter().flat_map(|face| {
                [from_edges(face, &self.obstacle, position), from_edges(&self.obstacle, face, -position)]
            }),
        )
    }
}

#[test]
fn a_box_or_a_hull_stops_exactly_where_it_first_touches() {
    let (mut hits, mut edge_hits, mut misses, mut caught_overshooting) = (0, 0, 0, 0);
    for seed in 0..1100 {
        let mut pair = Pair::new(seed);
        let start = point(&mut pair.random, 1.0).normalize_or(Vec3::Y) * 5.5;
        let motion = point(&mut pair.random, 1.5) - start;
        let hit = pair.world.sweep(&pair.body, start, motion, Layers::ALL);
        let (from, free) = (start.as_dvec3(), motion.as_dvec3() * hit.map_or(1.0, |hit| hit.fraction.into()));
        // Where it passed, the surfaces are apart and the overlap test agrees. A step is little longer than the gap.
        let mut gone = 0.0;
        while gone < free.length() - 0.01 {
            let gap = pair.gap(from + free.normalize() * gone);
            assert!(gap > -TOLERANCE, "seed {seed}: went in");
            let at = (from + free.normalize() * gone).as_vec3();
            let grazes = || pair.world.depenetrate(&pair.body, at, 1e-3, Layers::ALL).distance(at) < 2e-3;
            assert!(
                if gap > TOLERANCE { !pair.world.overlaps(&pair.body, at, Layers::ALL) } else { grazes() },
                "seed {seed}"
            );
            gone += gap + 0.03;
        }
        let Some(hit) = hit else {
            misses += 1;
            continue;
        };
        assert!(pair.gap(from + free).abs() < TOLERANCE, "seed {seed}: {}", pair.gap(from + free));
        assert!(pair.obstacle.distance(hit.point.as_dvec3()).abs() < TOLERANCE, "seed {seed}: {hit:?}");
        // The normal is the way in which the gap opens fastest, and the touch is the first: just before it there is a gap.
        let backed_off = pair.gap(from + free + hit.normal.as_dvec3() * 0.01);
        assert!((backed_off - 0.01).abs() < TOLERANCE, "seed {seed}: {backed_off} {hit:?}");
        assert!(hit.normal.dot(motion) < 0.0, "seed {seed}");
        hits += 1;
        edge_hits += usize::from(hit.on_edge);
        caught_overshooting +=
            usize::from(pair.world.overlaps(&pair.body, start + motion * (hit.fraction + 1e-3), Layers::ALL));
    }
    assert!(hits > 250 && misses > 100 && edge_hits > 80, "{hits} {misses} {edge_hits}");
    assert!(caught_overshooting > hits * 9 / 10);
}

#[test]
fn a_box_or_a_hull_is_pushed_out_to_its_skin() {
    let mut pushed = 0;
    for seed in 0..1100 {
        let mut pair = Pair::new(seed);
        let start = point(&mut pair.random, 0.8);
        let clear = pair.world.depenetrate(&pair.body, start, 0.02, Layers::ALL);
        assert!(
            pair.gap(clear.as_dvec3()) > 0.014 && !pair.world.overlaps(&pair.body, clear, Layers::ALL),
            "seed {seed}"
        );
        pushed += usize::from(clear != start);
    }
    assert!(pushed > 200, "{pushed}");
}

#[test]
fn colliders_that_cannot_be_a_character_are_refused_with_the_reason() {
    let capsule = Solid::new(Shape::capsule(0.35, 1.7).unwrap()).at([0.0, 0.85, 0.0]);
    let trigger = capsule.clone().as_trigger(Default::default());
    let mesh = Solid::new(Shape::mesh(Vec3::AXES, [[0, 1, 2]]).unwrap());
    for (colliders, reason) in [
        (vec![], "it has no shape"),
        (vec![trigger.clone()], "its only shape is a trigger"),
        (vec![capsule.clone(), capsule.clone()], "several shapes"),
        (vec![mesh], "its shape is a mesh"),
        (vec![capsule.clone().turned(Rotation::about(Vec3::X, 90.0))], "not upright"),
    ] {
        let error = Body::from_solids(&colliders).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
    let body = Body::from_solids(&[trigger, capsule]).unwrap();
    assert!(body.to_world(Vec3::ZERO).length() < 1e-6 && (body.height() - 1.7).abs() < 1e-6);
}

#[test]
fn a_box_gets_clear_of_its_twin_however_far_they_overlap() {
    let size = [0.7, 1.8, 0.7];
    let twin = Solid::new(Shape::cuboid(size).unwrap()).at([0.0, 0.9, 0.0]);
    let floor = Solid::new(Shape::cuboid([9.0, 1.0, 9.0]).unwrap()).at([0.0, -0.5, 0.0]);
    let (world, body) = (World::new([floor, twin]).unwrap(), Body::cuboid(size).unwrap());
    for x in [0.0, 0.07, 0.3, 0.5, 0.69, 0.7] {
        let free = world.depenetrate(&body, [x, 0.0, 0.0], 0.02, Layers::ALL);
        assert!((0.71..0.75).contains(&free.x.abs()) && (0.01..0.03).contains(&free.y), "{x}: {free}");
    }
}

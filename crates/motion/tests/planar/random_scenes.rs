//! Characters in random scenes, judged by brute force. `SUREFOOT_SCENES` sets how many.

use glam::Vec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot_collide::{Body2d, Layers, Moment, Path2d, Queries2d, Scene2d, Shape2d, Solid2d, World2d, math};
use surefoot_motion::*;

use crate::oracle::Figure;
use crate::rig::block;

const SKIN: f64 = 0.1;
/// Of the closed room, whose walls are mere lines.
const HALF: f32 = 160.0;

struct Trial {
    random: Pcg32,
    centre: Vec2,
    shape: BodyShape2d,
    still: Vec<Solid2d>,
    figures: Vec<Figure>,
}

fn seeds(usual: u64) -> std::ops::Range<u64> {
    let number = |name: &str| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let first = number("SUREFOOT_SEED").unwrap_or(0);
    first..first + number("SUREFOOT_SCENES").unwrap_or(usual)
}

impl Trial {
    fn new(seed: u64) -> Self {
        let mut random = Pcg32::seed_from_u64(seed);
        let centre = [Vec2::ZERO, Vec2::new(20_000.0, -7000.0)][usize::from(seed.is_multiple_of(4))];
        let [width, height] = [0; 2].map(|_| random.random_range(4.0..30.0));
        let shape = match seed % 3 {
            0 => BodyShape2d::Box { size: [width, height] },
            1 => BodyShape2d::Circle { radius: width / 2.0 },
            _ => BodyShape2d::Capsule { radius: width / 2.0, height: width + height },
        };
        let mut trial = Self { random, centre, shape, still: Vec::new(), figures: Vec::new() };
        let walls = Shape2d::polyline([[-HALF, -HALF], [HALF, -HALF], [HALF, HALF], [-HALF, HALF], [-HALF, -HALF]]);
        trial.still = (0..12).map(|_| trial.solid()).chain([Solid2d::new(walls.unwrap()).at(centre)]).collect();
        trial.figures = trial.still.iter().flat_map(Figure::of_solid).collect();
        trial
    }

    fn vector(&mut self, most: f32) -> Vec2 {
        Vec2::from([0; 2].map(|_| self.random.random_range(-most..most)))
    }

    fn direction(&mut self) -> Vec2 {
        let (sin, cos) = math::sin_cos(self.random.random_range(0.0..360.0));
        Vec2::new(cos, sin)
    }

    fn solid(&mut self) -> Solid2d {
        let size = self.vector(60.0).abs() + 0.5;
        let shape = match self.random.random_range(0..7) {
            0 => Shape2d::circle(size.x / 2.0),
            1 => Shape2d::capsule(size.x / 4.0, size.x + size.y),
            2 => Shape2d::segment(-size, size),
            3 => Shape2d::polygon([Vec2::ZERO, size * 2.0, size * 2.0 + Vec2::Y]),
            4 => Shape2d::polygon([-size, size.with_y(-size.y), Vec2::Y * size.y]),
            5 => Shape2d::tiles([16.0; 2], (0..14).map(|_| [0; 2].map(|_| self.random.random_range(0..5)))),
            _ => Shape2d::rectangle(size),
        };
        let angle =
            [0.0, 0.0, 90.0, 1e-6, 45.0, self.random.random_range(0.0..360.0), self.random.random_range(0.0..360.0)];
        let angle = angle[self.random.random_range(0..angle.len())];
        Solid2d::new(shape.unwrap()).at(self.centre + self.vector(HALF)).turned(angle)
    }

    fn gap(&self, at: Vec2) -> f64 {
        self.gap_of(&Figure::of_body(self.shape, at))
    }

    /// Exact up to 1.
    fn gap_of(&self, body: &Figure) -> f64 {
        let near = self.figures.iter().filter(|figure| !figure.is_far_from(body));
        near.map(|figure| body.gap(figure)).min_by(f64::total_cmp).unwrap_or(1.0)
    }

    fn free_place(&mut self) -> Vec2 {
        loop {
            let place = self.centre + self.vector(HALF);
            if self.gap(place) > 0.5 {
                return place;
            }
        }
    }

    fn body(&self) -> Body2d {
        let settings = Kinematic2dSettings::with(|settings| settings.shape = self.shape);
        Kinematic2d::new(settings, 60).unwrap().body(&Character2d::default()).unwrap()
    }

    fn controller(&mut self, rate: u32) -> (Box<dyn Controller2d>, bool) {
        let (shape, step, snap) =
            (self.shape, [0.0, 6.0][self.random.random_range(0..2)], self.random.random_range(0.0..6.0));
        let up = if self.random.random() { [0.0, -1.0] } else { self.direction().into() };
        if self.random.random() {
            let mut settings =
                if self.random.random() { PlatformerSettings::agile() } else { PlatformerSettings::default() };
            (settings.shape, settings.step_height, settings.ground_snap_distance, settings.up) =
                (shape, step, snap, up);
            return (Box::new(Platformer::new(settings, rate).unwrap()), false);
        }
        let mut settings = Kinematic2dSettings::default();
        (settings.shape, settings.step_height, settings.ground_snap_distance, settings.up) = (shape, step, snap, up);
        settings.motion_mode = if self.random.random() { MotionMode::Free } else { MotionMode::Surface };
        (Box::new(Kinematic2d::new(settings, rate).unwrap()), true)
    }

    /// Returns how many ticks ended on ground or a wall.
    fn play(&mut self, seed: u64) -> usize {
        let (rate, has_movers) = ([20, 60, 240][self.random.random_range(0..3)], seed.is_multiple_of(5));
        let mut solids = self.still.clone();
        for _ in 0..if has_movers { 3 } else { 0 } {
            let path = Path2d::default().to(1.0, self.vector(150.0), 90.0).to(1.0, [0.0; 2], 0.0).looped();
            solids.push(self.solid().on_path(path));
        }
        let scene = Scene2d::new(World2d::new(solids).unwrap(), rate).unwrap();
        let (mut me, (controller, is_kinematic), mut tick, mut touches) =
            (Character2d::at(self.free_place()), self.controller(rate), 0, 0);
        if has_movers {
            // Placed before they start, or one of them could bury it and the way out lead through the room's wall.
            controller.step(&mut me, Command2d::default(), &World2d::new(self.still.clone()).unwrap());
        }
        for _ in 0..12 {
            let speed = [30.0, 300.0, 30_000.0][self.random.random_range(0..3)];
            let (velocity, stick, jumps) = (self.direction() * speed, self.vector(1.5), self.random.random());
            let mut path = vec![me.position];
            for _ in 0..40 {
                tick += 1;
                me.velocity = if is_kinematic { velocity } else { me.velocity };
                let before = me;
                let events =
                    controller.step(&mut me, Command2d::new(stick, Buttons::JUMP.when(jumps)), &scene.at(Moment(tick)));
                let context = || {
                    format!(
                        "scene {seed}, tick {tick}: {:?} went from {} at {} to {} with {events:?}",
                        self.shape, before.position, before.velocity, me.position
                    )
                };
                let gap = self.gap(me.position);
                assert!(gap > -0.01, "overlap of {gap} in {}", context());
                assert!((me.position - self.centre).abs().max_element() < HALF, "tunnelling in {}", context());
                if !has_movers {
                    self.check_hits(&events, me.position, &context);
                    let allowed = (before.velocity.length() + 700.0 * f32::from(!is_kinematic)) / rate as f32;
                    assert!(me.position.distance(before.position) <= 2.5 * allowed + 12.5, "a leap in {}", context());
                }
                touches += usize::from(me.is_grounded() || me.is_on_wall());
                path.push(me.position);
            }
            let turns = path[20..]
                .windows(3)
                .filter(|three| (three[1] - three[0]).dot(three[2] - three[1]) < -0.05 * 0.05)
                .count();
            assert!(
                has_movers || speed > 300.0 && is_kinematic || turns < 6,
                "shaking in scene {seed} before tick {tick}, {:?} {:?}: {:?}",
                self.shape,
                controller.fingerprint().fields().collect::<Vec<_>>(),
                &path[28..]
            );
        }
        touches
    }

    /// Each hit must be of something real, which the body could touch there: no inner face or seam.
    fn check_hits(&self, events: &Events2d, end: Vec2, context: &dyn Fn() -> String) {
        for hit in events.impacts() {
            let outside = Figure(vec![(hit.point + hit.normal * 0.05).as_dvec2()], 0.0);
            let gap = self.gap_of(&outside);
            assert!(
                (-0.004..0.06).contains(&gap),
                "a false wall, {gap} from a surface, ending at {end} in {}",
                context()
            );
        }
    }
}

#[test]
fn no_character_overlaps_tunnels_shakes_or_meets_a_false_wall() {
    let seeds = seeds(300);
    let (count, touches) = (seeds.clone().count(), seeds.map(|seed| Trial::new(seed).play(seed)).sum::<usize>());
    assert!(touches > count * 100, "{touches}");
}

#[test]
fn sweeps_and_overlaps_agree_with_brute_force() {
    let mut hits = 0;
    for seed in seeds(150) {
        let mut trial = Trial::new(seed);
        let (world, body) = (World2d::new(trial.still.clone()).unwrap(), trial.body());
        for _ in 0..20 {
            let anywhere = trial.centre + trial.vector(HALF);
            let gap = trial.gap(anywhere);
            assert!(gap.abs() < 0.01 || world.overlaps(&body, anywhere, Layers::ALL) == (gap < 0.0), "scene {seed}");

            let (from, motion) = (trial.free_place(), trial.vector(120.0));
            let hit = world.sweep(&body, from, motion, Layers::ALL);
            let end = hit.map_or(1.0, |hit| hit.fraction);
            assert!((0..=60).all(|part| trial.gap(from + motion * end * part as f32 / 60.0) > -0.01), "scene {seed}");
            if let Some(hit) = hit {
                let (there, point) = (from + motion * end, Figure(vec![hit.point.as_dvec2()], 0.0));
                assert!(
                    trial.gap(there) < 0.01 && Figure::of_body(trial.shape, there).gap(&point).abs() < 0.01,
                    "scene {seed}: {hit:?} for {:?} at {there}",
                    trial.shape
                );
                assert!(
                    hit.normal.dot(motion) < 0.0 && trial.gap(there - hit.normal * 0.05) < 0.003,
                    "scene {seed}: {hit:?} for {:?} at {there}",
                    trial.shape
                );
                hits += 1;
            }
        }
    }
    assert!(hits > 1000);
}

#[test]
fn a_character_put_anywhere_is_out_after_one_tick() {
    let mut buried = 0;
    for seed in seeds(150) {
        let mut trial = Trial::new(seed);
        let (world, (controller, _)) = (World2d::new(trial.still.clone()).unwrap(), trial.controller(60));
        for _ in 0..20 {
            let mut me = Character2d::at(trial.centre + trial.vector(HALF));
            let start = me.position;
            buried += u32::from(trial.gap(start) < 0.0);
            controller.step(&mut me, Command2d::default(), &world);
            assert!(
                trial.gap(me.position) > -0.01,
                "scene {seed}: {} for {:?} from {start}",
                trial.gap(me.position),
                trial.shape
            );
        }
    }
    assert!(buried > 500);
}

/// A floor of any mix of touching and overlapping pieces must be the same as one block.
#[test]
fn a_floor_cut_at_random_and_turned_to_any_slope_is_walked_like_a_whole_one() {
    for seed in seeds(200) {
        let mut trial = Trial::new(seed);
        let (angle, centre, body) = (trial.random.random_range(-40.0..40.0), trial.centre, trial.body());
        let (mut pieces, mut left) = (Vec::new(), -400.0);
        while left < 400.0 {
            let (width, depth) = (trial.random.random_range(1.0..40.0), trial.random.random_range(0.5..30.0));
            let right: f32 = left + width;
            pieces.push(Shape2d::polygon([[left, 0.0], [right, 0.0], [right, depth]]).unwrap());
            left = right - if trial.random.random() { 0.0 } else { width / 2.0 };
        }
        let whole = Shape2d::polygon([[-400.0, 0.0], [400.0, 0.0], [0.0, 99.0]]).unwrap();
        let settings = PlatformerSettings::with(|settings| {
            (settings.shape, settings.step_height) = (trial.shape, (seed % 2) as f32 * 6.0)
        });
        let platformer = Platformer::new(settings, 60).unwrap();
        let [cut, whole] = [pieces, vec![whole]].map(|shapes| {
            let world =
                World2d::new(shapes.into_iter().map(|shape| Solid2d::new(shape).at(centre).turned(angle))).unwrap();
            let mut me = Character2d::at(centre - Vec2::Y * body.size().length());
            let step = |tick: u32| {
                let stick = [0.0, 0.9, -1.0, 0.05][tick as usize / 60];
                platformer.step(&mut me, Command2d::new([stick, 0.0], Buttons::NONE), &world);
                me
            };
            (0..240).map(step).collect::<Vec<_>>()
        });
        for (tick, (cut, whole)) in cut.iter().zip(&whole).enumerate().skip(40) {
            let is_alike = cut.position.distance(whole.position) < 0.3 && cut.is_grounded() && !cut.is_on_wall();
            assert!(is_alike, "scene {seed}, tick {tick}, {angle}°, {:?}: {cut:?} against {whole:?}", trial.shape);
        }
    }
}

#[test]
fn the_judge_sees_an_overlap_and_a_skin() {
    let floor = &Figure::of_solid(&block([-50.0, 50.0], [0.0, 20.0]))[0];
    for shape in crate::rig::SHAPES {
        let gap = |y: f32| Figure::of_body(shape, Vec2::Y * y).gap(floor);
        assert!((gap(-12.1) - SKIN).abs() < 1e-5 && (gap(-9.0) + 3.0).abs() < 1e-5);
    }
}

//! What blocks the way, and the slide along it.

mod obstacle;
mod solids;

use glam::Vec2;
use surefoot_collide::math;

pub use self::obstacle::Obstacle;
pub use self::solids::Solids;
use crate::Circle;

/// A move ends after it has met this many walls.
const SLIDES: usize = 4;
/// The skin is at least this share of a coordinate: some steps of an `f32`.
const ROUNDING: f32 = 1e-6;
/// A motion that closes on a wall by less than this share of its length runs along it.
const GRAZING: f32 = 1e-5;
/// Normals that are more alike than this differ by rounding, and make no corner.
const SAME_WALL: f32 = 0.9999;
/// How often a circle is pushed out of one thing after another, since each push may end in the next.
pub(crate) const PUSHES: usize = 4;

/// Where a moving circle first touches a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The share of the motion that is free, from 0 to 1.
    pub fraction: f32,
    /// Out of the wall, of length 1.
    pub normal: Vec2,
}

impl Hit {
    /// For [`Walls`] of your own.
    #[inline]
    pub fn new(fraction: f32, normal: impl Into<Vec2>) -> Self {
        Self { fraction, normal: normal.into() }
    }

    /// A hit, unless the motion ends before it or does not close on the wall.
    #[inline]
    pub(crate) fn blocking(fraction: f32, normal: Vec2, motion: Vec2) -> Option<Self> {
        (fraction <= 1.0 && closes(motion, normal)).then(|| Self::new(math::max(0.0, fraction), normal))
    }

    #[inline]
    pub(crate) fn sooner(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        match (one, other) {
            (Some(one), Some(other)) if other.fraction < one.fraction => Some(other),
            _ => one.or(other),
        }
    }
}

/// What a [`Motor`](crate::Motor) collides with. [`Arena`](crate::Arena) is one, `()` is open space, and a pair is both
/// of its halves. For prediction, the answers must have the same bits on the client and the server.
pub trait Walls {
    /// The first wall that `circle` meets along `motion`. One that it overlaps already blocks only motion further in.
    fn sweep(&self, circle: Circle, motion: Vec2) -> Option<Hit>;

    /// The nearest centre at which `circle` overlaps nothing: its own, if it is clear. With no room, the best there is.
    fn push_out(&self, circle: Circle) -> Vec2;

    /// Whether `circle` is in a wall.
    fn overlaps(&self, circle: Circle) -> bool {
        self.push_out(circle) != circle.centre
    }
}

impl Walls for () {
    fn sweep(&self, _: Circle, _: Vec2) -> Option<Hit> {
        None
    }

    fn push_out(&self, circle: Circle) -> Vec2 {
        circle.centre
    }
}

impl<W: Walls + ?Sized> Walls for &W {
    fn sweep(&self, circle: Circle, motion: Vec2) -> Option<Hit> {
        W::sweep(self, circle, motion)
    }

    fn push_out(&self, circle: Circle) -> Vec2 {
        W::push_out(self, circle)
    }

    fn overlaps(&self, circle: Circle) -> bool {
        W::overlaps(self, circle)
    }
}

/// Where the two disagree about a circle with no room, the first wins.
impl<A: Walls, B: Walls> Walls for (A, B) {
    fn sweep(&self, circle: Circle, motion: Vec2) -> Option<Hit> {
        Hit::sooner(self.0.sweep(circle, motion), self.1.sweep(circle, motion))
    }

    fn push_out(&self, circle: Circle) -> Vec2 {
        self.0.push_out(Circle { centre: self.1.push_out(circle), ..circle })
    }

    fn overlaps(&self, circle: Circle) -> bool {
        self.0.overlaps(circle) || self.1.overlaps(circle)
    }
}

/// Frees a circle and moves it. Returns where it ends and its first hit, and takes from `velocities` what walls stop.
#[inline]
pub(crate) fn slide<const N: usize>(
    walls: &(impl Walls + ?Sized),
    circle: Circle,
    mut motion: Vec2,
    skin: f32,
    mut velocities: [&mut Vec2; N],
) -> (Vec2, Option<Hit>) {
    let skin = math::max(skin, ROUNDING * (circle.centre.x.abs() + circle.centre.y.abs() + circle.radius));
    // Half the skin, so that what has stopped at the whole of it is left alone.
    let mut centre = walls.push_out(Circle { radius: circle.radius + skin / 2.0, ..circle });
    let (mut first, mut last_normal) = (None, None);
    for _ in 0..SLIDES {
        if motion == Vec2::ZERO {
            break;
        }
        // Swept with its skin, so that it stops that far from a wall at any angle.
        let Some(hit) = walls.sweep(Circle::new(centre, circle.radius + skin), motion) else {
            return (centre + motion, first);
        };
        centre += motion * hit.fraction;
        motion *= 1.0 - hit.fraction;
        for vector in velocities.iter_mut().map(|velocity| &mut **velocity).chain([&mut motion]) {
            *vector = along(*vector, hit.normal, last_normal);
        }
        (first, last_normal) = (first.or(Some(hit)), Some(hit.normal));
    }
    (centre, first)
}

/// What is left of `vector` on a wall: nothing, if that would lead back into the one before.
fn along(vector: Vec2, normal: Vec2, last_normal: Option<Vec2>) -> Vec2 {
    if vector.dot(normal) >= 0.0 {
        return vector;
    }
    let left = normal.perp() * vector.dot(normal.perp());
    if last_normal.is_some_and(|last| last.dot(normal) < SAME_WALL && closes(left, last)) { Vec2::ZERO } else { left }
}

#[inline]
fn closes(motion: Vec2, normal: Vec2) -> bool {
    motion.dot(normal) < -GRAZING * (motion.x.abs() + motion.y.abs())
}

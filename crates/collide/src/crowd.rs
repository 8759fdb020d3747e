use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use crate::error::in_range;
use crate::{Body, Bounds, Gather, Geometry, Layers, Pose, SolidId, Tag, math};

/// The width of a column of space, in metres.
const CELL: f32 = 4.0;

/// Characters as things that block each other, on [`Layers::CHARACTERS`].
///
/// [`put`](Self::put) each character back as soon as it has stepped, and no two ever take the same space. They neither
/// push nor carry each other.
#[derive(Clone, Debug, Default)]
pub struct Crowd {
    members: BTreeMap<u32, Member>,
    /// Each member under the cell of its middle.
    cells: BTreeSet<([i32; 2], u32)>,
    /// The furthest that any member has reached from its middle.
    widest: f32,
}

#[derive(Clone, Debug)]
struct Member {
    body: Body,
    position: Vec3,
    bounds: Bounds,
}

struct Around<'a, G> {
    crowd: &'a Crowd,
    world: G,
    me: u32,
}

impl Crowd {
    /// Adds or moves the character with this number. Events name it as [`SolidId::character`]. One whose position is not
    /// finite, or is out of range, blocks nobody.
    pub fn put(&mut self, character: u32, body: Body, position: impl Into<Vec3>) {
        self.remove(character);
        let (position, stance) = (position.into(), body.stance.unwrap_or_default());
        let bounds = body.bounds().moved(stance.feet).turned(stance.rotation).moved(position);
        if in_range(bounds.min) && in_range(bounds.max) {
            self.widest = math::max(self.widest, (bounds.max - bounds.centre()).length());
            self.cells.insert((cell(bounds.centre()), character));
            self.members.insert(character, Member { body, position, bounds });
        }
    }

    /// Takes a character away, if it is there.
    pub fn remove(&mut self, character: u32) {
        if let Some(member) = self.members.remove(&character) {
            self.cells.remove(&(cell(member.bounds.centre()), character));
        }
    }

    /// What the character `me` moves through: a world, and everyone else.
    pub fn around<G: Geometry>(&self, me: u32, world: G) -> impl Geometry {
        Around { crowd: self, world, me }
    }

    fn within(&self, bounds: Bounds) -> impl Iterator<Item = (u32, &Member)> {
        let [[west, north], [east, south]] = [bounds.min - self.widest, bounds.max + self.widest].map(cell);
        let rows = (west..=east).take_while(move |_| north <= south);
        let near = rows.flat_map(move |x| self.cells.range(([x, north], 0)..=([x, south], u32::MAX)));
        near.map(|(_, character)| (*character, &self.members[character])).filter(move |(_, m)| m.bounds.meets(bounds))
    }
}

fn cell(point: Vec3) -> [i32; 2] {
    [point.x, point.z].map(|metres| ((metres / CELL).floor() as i16).into())
}

impl<G: Geometry> Geometry for Around<'_, G> {
    fn gather(&self, gather: &mut Gather) {
        self.world.gather(gather);
        if !gather.layers().intersects(Layers::CHARACTERS) {
            return;
        }
        for (character, Member { body, position, .. }) in self.crowd.within(gather.bounds()).filter(|m| m.0 != self.me)
        {
            gather.solid(SolidId::character(character), Tag::NONE);
            // Counting as a thing that moves, it can never squeeze anyone into a wall.
            gather.moved(Pose::default(), Pose::default());
            let place = |point: Vec3| *position + body.to_world(point);
            match &body.polytope {
                Some(polytope) => {
                    polytope.triangles.iter().for_each(|corners| gather.triangle(corners.map(place)));
                    // Its triangles alone would hold a body of the same shape inside it.
                    if polytope.encloses(body.stance.unwrap_or_default().to_own(gather.centre() - *position)) {
                        gather.bury();
                    }
                }
                None => {
                    let [from, to] = [body.radius, body.radius + body.length()].map(|height| place(Vec3::Y * height));
                    gather.capsule(from, to, body.radius);
                }
            }
        }
    }

    fn gather_triggers(&self, gather: &mut Gather) {
        self.world.gather_triggers(gather);
    }

    fn may_have_triggers(&self) -> bool {
        self.world.may_have_triggers()
    }
}

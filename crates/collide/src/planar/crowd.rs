use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;

use super::{Body2d, Bounds2d, Gather2d, Geometry2d, Shape2d, Solid2d};
use crate::{Layers, MAX_COORDINATE, SolidId, math};

/// 2D characters as things that block each other, on [`Layers::CHARACTERS`]. One can stand on another.
///
/// [`put`](Self::put) each character back as soon as it has stepped, and none ever moves into another. They neither push
/// nor carry each other, and two that were put in one place pass through each other until they have parted.
#[derive(Clone, Debug, Default)]
pub struct Crowd2d {
    members: BTreeMap<u32, (Body2d, Solid2d)>,
    /// Each member under the column of its centre.
    columns: BTreeSet<(i32, u32)>,
    /// The furthest that any member has reached to a side.
    widest: f32,
}

struct Around<'a, G> {
    crowd: &'a Crowd2d,
    world: G,
    me: u32,
}

impl Crowd2d {
    /// Adds or moves the character with this number. Events name it as [`SolidId::character`]. One whose position is not
    /// finite, or is out of range, blocks nobody.
    pub fn put(&mut self, character: u32, body: Body2d, position: impl Into<Vec2>) {
        let (position, old) = (position.into(), self.take(character));
        let kept = old.filter(|(shape, _)| *shape == body).map(|(_, solid)| solid);
        let made = || Some(Solid2d::new(Shape2d::of_body(body).ok()?).on_layers(Layers::CHARACTERS).dynamic());
        if let Some(solid) = kept.or_else(made).filter(|_| position.abs().cmple(Vec2::splat(MAX_COORDINATE)).all()) {
            self.widest = math::max(self.widest, body.extent(Vec2::X));
            self.columns.insert((column(position.x), character));
            self.members.insert(character, (body, solid.at(position)));
        }
    }

    /// Takes a character away, if it is there.
    pub fn remove(&mut self, character: u32) {
        self.take(character);
    }

    /// What the character `me` moves through: a world, and everyone else.
    pub fn around<G: Geometry2d>(&self, me: u32, world: G) -> impl Geometry2d {
        Around { crowd: self, world, me }
    }

    fn take(&mut self, character: u32) -> Option<(Body2d, Solid2d)> {
        let member = self.members.remove(&character)?;
        self.columns.remove(&(column(member.1.pose().position.x), character));
        Some(member)
    }
}

/// One unit wide, since the game's scale is not known.
fn column(x: f32) -> i32 {
    x.floor() as i32
}

impl<G: Geometry2d> Geometry2d for Around<'_, G> {
    fn gather(&self, gather: &mut Gather2d) {
        self.world.gather(gather);
        let (Crowd2d { members, columns, widest }, bounds) = (self.crowd, gather.bounds());
        let [west, east] = [bounds.min.x - widest, bounds.max.x + widest].map(column);
        if gather.layers().intersects(Layers::CHARACTERS) {
            // From so deep inside, every way but one would count as deeper.
            let inside = members.get(&self.me).map(|(body, me)| Bounds2d::around(me.pose().position, body.size()));
            let near = columns.range((west, 0)..).take_while(|(column, _)| *column <= east);
            for &(_, character) in near {
                let solid = &members[&character].1;
                let centre = solid.pose().position;
                if inside.is_none_or(|inside| inside.nearest(centre) != centre) {
                    gather.add(SolidId::character(character), solid);
                }
            }
        }
    }
}

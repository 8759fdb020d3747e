//! How a script's wishes reach each controller.

use std::fmt::Debug;

use surefoot::collide::{Cache, Geometry, Geometry2d};
use surefoot::glam::Vec2;
use surefoot::motion::{Character, Character2d, Events, Events2d, Ground, Kinematic, Kinematic2d, Platformer, Stride};

use crate::board::{Status, Wish};

/// A controller that scripts can steer: [`Kinematic`], [`Platformer`] or [`Kinematic2d`]. It is not for other types.
pub trait Scripted {
    /// [`Character`] or [`Character2d`].
    type Character: Debug;
    /// [`Events`] or [`Events2d`].
    type Events: Debug + Default;
    /// Any [`Geometry`], or any [`Geometry2d`].
    type World<'a>: ?Sized;
    #[doc(hidden)]
    type Cache: Debug + Default;

    /// The names of `set_velocity`'s arguments after the id.
    #[doc(hidden)]
    const AXES: &[&str];
    #[doc(hidden)]
    const JUMPS: bool = true;

    #[doc(hidden)]
    fn obey(
        &self,
        character: &mut Self::Character,
        wish: Wish,
        world: &Self::World<'_>,
        cache: &mut Self::Cache,
    ) -> Self::Events;

    #[doc(hidden)]
    fn status(character: &Self::Character) -> Status;
}

impl Scripted for Kinematic {
    type Character = Character;
    type Events = Events;
    type World<'a> = dyn Geometry + 'a;
    type Cache = Cache;

    const AXES: &[&str] = &["vx", "vy", "vz"];

    fn obey(&self, character: &mut Character, wish: Wish, world: &Self::World<'_>, cache: &mut Cache) -> Events {
        self.set_velocity(character, wish.velocity);
        self.jump(character, wish.jump);
        cache.serve(|| self.advance(character, world))
    }

    fn status(character: &Character) -> Status {
        Status { velocity: character.velocity, ground: character.ground().map(Ground::solid), touches: None }
    }
}

impl Scripted for Platformer {
    type Character = Character2d;
    type Events = Events2d;
    type World<'a> = dyn Geometry2d + 'a;
    type Cache = ();

    const AXES: &[&str] = &["vx", "vy"];

    fn obey(&self, character: &mut Character2d, wish: Wish, world: &Self::World<'_>, (): &mut ()) -> Events2d {
        let stride = if character.frozen { Stride::default() } else { Stride::new(wish.velocity.x, wish.jump) };
        self.advance(character, stride, world)
    }

    fn status(character: &Character2d) -> Status {
        Status {
            velocity: character.velocity.extend(0.0),
            ground: character.ground().map(|ground| ground.solid()),
            touches: Some([character.is_on_wall(), character.is_on_ceiling()]),
        }
    }
}

impl Scripted for Kinematic2d {
    type Character = Character2d;
    type Events = Events2d;
    type World<'a> = dyn Geometry2d + 'a;
    type Cache = ();

    const AXES: &[&str] = Platformer::AXES;
    const JUMPS: bool = false;

    fn obey(&self, character: &mut Character2d, wish: Wish, world: &Self::World<'_>, (): &mut ()) -> Events2d {
        character.velocity = if character.frozen { Vec2::ZERO } else { wish.velocity.truncate() };
        self.advance(character, world)
    }

    fn status(character: &Character2d) -> Status {
        Platformer::status(character)
    }
}

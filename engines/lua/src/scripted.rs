//! How a script's wishes reach each controller.

use std::fmt::Debug;

use surefoot::collide::{Cache, Crowd, Crowd2d, Geometry, Geometry2d};
use surefoot::glam::Vec2;
use surefoot::motion::{
    Character, Character2d, Controller, Controller2d, Events, Events2d, Ground, Kinematic, Kinematic2d, Platformer,
    Stride, TriggerEvent,
};

use crate::board::{Status, Wish};

/// A controller that scripts can steer: [`Kinematic`], [`Platformer`] or [`Kinematic2d`].
///
/// It is sealed, and its three types are all that it shows:
///
/// ```compile_fail,E0624
/// fn jumps<C: surefoot_lua::Scripted>() -> bool {
///     C::JUMPS
/// }
/// ```
#[expect(private_bounds, reason = "a bound would lend users the items of a trait that is only unnamed")]
pub trait Scripted: Steered {
    /// [`Character`] or [`Character2d`].
    type Character: Debug;
    /// [`Events`] or [`Events2d`].
    type Events: Debug + Default;
    /// Any [`Geometry`], or any [`Geometry2d`].
    type World<'a>: ?Sized;
}

/// What a character moves through in a step.
pub(crate) struct Surroundings<'a, 'w, C: Scripted + ?Sized> {
    pub(crate) world: &'a C::World<'w>,
    pub(crate) crowd: &'a C::Crowd,
    /// Its own number in the crowd.
    pub(crate) me: u32,
    pub(crate) cache: &'a mut C::Cache,
}

pub(crate) trait Steered {
    type Cache: Debug + Default;
    type Crowd: Debug + Default;

    /// The names of `set_velocity`'s arguments after the id.
    const AXES: &[&str];
    const JUMPS: bool = true;
    const MEETS_TRIGGERS: bool = false;

    fn obey(&self, character: &mut Self::Character, wish: Wish, around: Surroundings<Self>) -> Self::Events
    where
        Self: Scripted;

    /// Has the character with this number block others where it now is.
    fn join(&self, crowd: &mut Self::Crowd, number: u32, character: &Self::Character)
    where
        Self: Scripted;

    fn leave(crowd: &mut Self::Crowd, number: u32);

    fn status(character: &Self::Character) -> Status
    where
        Self: Scripted;

    fn triggers(_: &Self::Events) -> &[TriggerEvent]
    where
        Self: Scripted,
    {
        &[]
    }
}

impl Scripted for Kinematic {
    type Character = Character;
    type Events = Events;
    type World<'a> = dyn Geometry + 'a;
}

impl Steered for Kinematic {
    type Cache = Cache;
    type Crowd = Crowd;

    const AXES: &[&str] = &["vx", "vy", "vz"];
    const MEETS_TRIGGERS: bool = true;

    fn obey(&self, character: &mut Character, wish: Wish, around: Surroundings<Self>) -> Events {
        let Surroundings { world, crowd, me, cache } = around;
        self.set_velocity(character, wish.velocity);
        self.jump(character, wish.jump);
        cache.serve(|| self.advance(character, &crowd.around(me, world)))
    }

    fn join(&self, crowd: &mut Crowd, number: u32, character: &Character) {
        match self.body(character) {
            Some(body) => crowd.put(number, body, character.position),
            None => crowd.remove(number),
        }
    }

    fn leave(crowd: &mut Crowd, number: u32) {
        crowd.remove(number);
    }

    fn status(character: &Character) -> Status {
        Status { velocity: character.velocity, ground: character.ground().map(Ground::solid), touches: None }
    }

    fn triggers(events: &Events) -> &[TriggerEvent] {
        events.triggers()
    }
}

/// The 2D controllers differ only in how they obey.
macro_rules! planar {
    ($controller:ty { $($own:item)+ }) => {
        impl Scripted for $controller {
            type Character = Character2d;
            type Events = Events2d;
            type World<'a> = dyn Geometry2d + 'a;
        }

        impl Steered for $controller {
            type Cache = ();
            type Crowd = Crowd2d;

            const AXES: &[&str] = &["vx", "vy"];

            $($own)+

            fn join(&self, crowd: &mut Crowd2d, number: u32, character: &Character2d) {
                match self.body(character).filter(|_| !character.disabled) {
                    Some(body) => crowd.put(number, body, character.position),
                    None => crowd.remove(number),
                }
            }

            fn leave(crowd: &mut Crowd2d, number: u32) {
                crowd.remove(number);
            }

            fn status(character: &Character2d) -> Status {
                Status {
                    velocity: character.velocity.extend(0.0),
                    ground: character.ground().map(|ground| ground.solid()),
                    touches: Some([character.is_on_wall(), character.is_on_ceiling()]),
                }
            }
        }
    };
}

planar!(Platformer {
    fn obey(&self, character: &mut Character2d, wish: Wish, around: Surroundings<Self>) -> Events2d {
        let stride = if character.frozen { Stride::default() } else { Stride::new(wish.velocity.x, wish.jump) };
        self.advance(character, stride, &around.crowd.around(around.me, around.world))
    }
});

planar!(Kinematic2d {
    const JUMPS: bool = false;

    fn obey(&self, character: &mut Character2d, wish: Wish, around: Surroundings<Self>) -> Events2d {
        character.velocity = if character.frozen { Vec2::ZERO } else { wish.velocity.truncate() };
        self.advance(character, &around.crowd.around(around.me, around.world))
    }
});

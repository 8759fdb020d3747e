//! The components that travel together as one kind of entity.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use surefoot::wire::Wire;

/// A tuple of one to eight components that are `Wire`, `Clone` and `PartialEq`, such as `(CharacterState, Health)`.
pub trait NetBundle: Parts {}

impl<B: Parts> NetBundle for B {}

/// Nothing outside the crate can name it, so it can change.
pub trait Parts: Bundle + Wire {
    type First;

    const COUNT: usize;

    fn first(&mut self) -> &mut Self::First;
    fn is_on(entity: EntityRef) -> bool;
    fn read(entity: EntityRef) -> Option<Self>;
    fn has_changed(entity: EntityRef, since: Tick, now: Tick) -> bool;
    /// Only those that differ count as changed.
    fn write(self, entity: &mut EntityWorldMut);
}

fn write<C: Component<Mutability = Mutable> + PartialEq>(value: C, entity: &mut EntityWorldMut) {
    match entity.get_mut::<C>() {
        // Zeros of opposite sign are equal, and prediction needs the very bits.
        Some(mut own) if *own == value => *own.bypass_change_detection() = value,
        Some(mut own) => *own = value,
        None => drop(entity.insert(value)),
    }
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),+))*) => {$(
        impl<$($type: Component<Mutability = Mutable> + Wire + Clone + PartialEq),+> Parts for ($($type,)+) {
            type First = A;

            const COUNT: usize = [$($index),+].len();

            fn first(&mut self) -> &mut A {
                &mut self.0
            }

            fn is_on(entity: EntityRef) -> bool {
                $(entity.contains::<$type>())&&+
            }

            fn read(entity: EntityRef) -> Option<Self> {
                Some(($(entity.get::<$type>()?.clone(),)+))
            }

            fn has_changed(entity: EntityRef, since: Tick, now: Tick) -> bool {
                $(entity.get_change_ticks::<$type>().is_some_and(|ticks| ticks.is_changed(since, now)))||+
            }

            fn write(self, entity: &mut EntityWorldMut) {
                $(write(self.$index, entity);)+
            }
        }
    )*};
}

tuples! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}

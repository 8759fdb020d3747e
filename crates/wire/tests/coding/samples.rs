//! Types that use every option and every kind of field.

use glam::{Vec2, Vec3};
use surefoot_wire::{Codec, Schema, Space, Wire};

#[derive(Wire, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Stance {
    #[default]
    Standing,
    Sliding(#[wire(range = 1.0..=3.0, bits = 8, interpolate)] f32),
    Hanging {
        ledge: u16,
        left: bool,
    },
}

#[derive(Wire, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Hero {
    #[wire(position, interpolate)]
    pub(crate) position: Vec3,
    #[wire(velocity, bits = 10)]
    pub(crate) drift: Vec2,
    #[wire(angle, interpolate)]
    pub(crate) yaw: f32,
    #[wire(bits = 5)]
    pub(crate) lean: [i8; 2],
    #[wire(bits = 7)]
    pub(crate) health: u32,
    pub(crate) stance: Stance,
    pub(crate) score: i64,
    #[wire(owner_only)]
    pub(crate) target: Option<u32>,
}

pub(crate) fn codec<T: Wire>() -> Codec {
    Codec::new(Schema::of::<T>().unwrap(), &Space::default()).unwrap()
}

//! The quantisers, through which both ends pass every input, and the blends that a rewind repeats.

use anyhow::Result;
use glam::{Vec2, Vec3};
use surefoot_wire::{Codec, Schema, Space, Wire};

use crate::Trace;
use crate::dice::Dice;

#[derive(Wire)]
struct Sample {
    #[wire(position, interpolate)]
    position: Vec3,
    #[wire(velocity, interpolate)]
    velocity: Vec2,
    #[wire(angle, interpolate)]
    yaw: f32,
    #[wire(angle, bits = 24)]
    fine_angle: f32,
    #[wire(rotation, interpolate)]
    facing: [f32; 4],
    #[wire(range = -0.3..=1.7, bits = 7, interpolate)]
    coarse: f32,
    #[wire(range = 0.0..=1e6, bits = 32)]
    fine: f32,
    #[wire(bits = 9, interpolate)]
    count: i32,
}

pub(crate) fn quantisers(trace: &mut Trace) -> Result<()> {
    let space = Space::default().centred_on([trace.nudged(700.3), 0.0, -41.0]);
    let (codec, mut dice) = (Codec::new(Schema::of::<Sample>()?, &space)?, Dice::new(0));
    // The handshake compares it.
    trace.add(&codec.schema().hash());
    let (mut codes, mut earlier) = (vec![0; codec.shared().columns()], sample(&mut dice).to_word_vec());
    codec.zero_non_finite(&mut earlier);
    for _ in 0..4000 {
        let mut words = sample(&mut dice).to_word_vec();
        let is_clamped = codec.quantise(&words, &mut codes).is_some();
        trace.count("clamped", is_clamped);
        trace.count("in_range", !is_clamped);
        codec.dequantise(&codes, &mut words);

        let (mut between, mut beyond) = (earlier.clone(), words.clone());
        codec.blend(&mut between, &words, dice.within(1.0).abs());
        codec.extrapolate(&mut beyond, &earlier, dice.within(2.0).abs());
        trace.add_all([&words, &between, &beyond].map(|words| Sample::load(words)));
        earlier = words;
    }
    Ok(())
}

fn sample(dice: &mut Dice) -> Sample {
    let mut number = |reach| match dice.one_in(60) {
        true => dice.pick(&[0.0, -0.0, 1e-42, f32::MAX, f32::NEG_INFINITY, f32::NAN, -f32::NAN]),
        false => dice.within(reach),
    };
    Sample {
        position: [1400.0; 3].map(&mut number).into(),
        velocity: [102.0; 2].map(&mut number).into(),
        yaw: number(900.0),
        fine_angle: number(180.0),
        facing: [1.0; 4].map(&mut number),
        coarse: 0.7 + number(1.02),
        fine: number(1e6).abs(),
        count: number(260.0) as i32,
    }
}

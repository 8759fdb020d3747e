use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use glam::Vec3;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::piece::Piece;
use crate::{Contacts, math};

fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::fallback(), Level::baseline(), best];
    #[cfg(target_arch = "x86_64")]
    levels.extend([best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)].into_iter().flatten());
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

fn answers(level: Level, pieces: &[(Piece, Source)], capsule: &Capsule, motion: Vec3) -> String {
    let (mut batch, mut found, mut contacts, mut glided) =
        (Batch::default(), Vec::new(), Contacts::default(), Contacts::default());
    pieces.iter().for_each(|(piece, source)| batch.push(piece, Vec3::ZERO, *source));
    lay_out(level, &mut batch);
    let (blocks, query) = (Blocks::of(None, &batch), Query { capsule: *capsule, margin: 0.0, motion });
    let hit = first_hit(level, &blocks, &query);
    let glides = glide(level, &blocks, &Query { margin: 0.01, motion: motion / 16.0, ..query }, 0.005, &mut glided);
    find_contacts(level, &blocks, &Query { margin: 0.3, ..query }, &mut found);
    contacts.keep_distinct(&mut found);
    // Debug prints floats without loss, and tells 0 from -0.
    format!("{hit:?} {contacts:?} {glides} {glided:?}")
}

#[test]
fn every_instruction_set_and_every_order_of_pieces_gives_the_same_bits() {
    let mut random = rand_pcg::Pcg32::seed_from_u64(7);
    let mut hits = 0;
    for _ in 0..1000 {
        // Points on a coarse grid make exact ties and zeros common.
        let mut point = || Vec3::from_array([(); 3].map(|()| random.random_range(-4..=4) as f32 / 2.0));
        let (centres, motion) = ([(); 20].map(|()| point() * 1.5), point());
        let mut pieces: Vec<(Piece, Source)> = (0..)
            .zip(centres)
            .map(|(index, centre)| {
                let corners = [(); 3].map(|()| centre + point() * 0.5);
                let piece = Piece::triangle(corners).unwrap_or(Piece::capsule(corners[0], corners[1], 0.25));
                (piece, Source { index, ..Source::default() })
            })
            .collect();
        let capsule = Capsule { base: Vec3::ZERO, length: 1.0, radius: 0.25 };
        let expected = answers(Level::fallback(), &pieces, &capsule, motion);
        hits += usize::from(expected.starts_with("Some"));
        for level in levels() {
            pieces.rotate_left(3);
            assert_eq!(answers(level, &pieces, &capsule, motion), expected, "{level:?}");
        }
    }
    assert!(hits > 300);
}

#[test]
fn every_instruction_set_picks_alike_between_zeros_and_nans() {
    let values = std::hint::black_box([0.0, -0.0, f32::NAN, 1.0, f32::NEG_INFINITY]);
    for (level, a) in levels().into_iter().flat_map(|level| values.map(|a| (level, a))) {
        for b in values {
            let picked = dispatch!(level, simd => {
                let (a, b) = (f32x8::splat(simd, a), f32x8::splat(simd, b));
                [lanes::least(a, b)[0], lanes::greatest(a, b)[0]]
            });
            let wanted = [math::min(b, a), math::max(b, a)];
            assert_eq!(picked.map(f32::to_bits), wanted.map(f32::to_bits), "{level:?} {a} {b}");
        }
    }
}

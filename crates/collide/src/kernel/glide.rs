//! The usual move in one pass: past everything, or along a single face.

use fearless_simd::prelude::*;

use super::closest::on_face;
use super::lanes::{Boxes, Vectors, least, set_lanes};
use super::view::{Path, View};
use super::{Blocks, Query};
use crate::Contacts;

/// The query's capsule is where a move ends, and its motion leads back to the start. Returns whether nothing comes nearer than
/// `least_gap` on the way, and nothing but one face is within the margin at the end. Only then does it set `contacts`.
///
/// They are kept in place of those of [`find_contacts`](super::closest::find_contacts), so must have the same bits. It
/// therefore makes the same tests of the end, and gives up wherever that would go on to the edges.
#[inline(always)]
pub(super) fn glide<S: Simd>(simd: S, blocks: &Blocks, query: &Query, least_gap: f32, contacts: &mut Contacts) -> bool {
    let (padded, back) = (query.padded(), Vectors::splat(simd, query.motion));
    let at_end = Boxes::around(simd, &padded);
    let (on_the_way, mut face) = (at_end.swept(back), None);
    for block in blocks.iter() {
        let near = block.within(&on_the_way);
        if near == 0 {
            continue;
        }
        let view = View::new(simd, block, &padded);
        let nearest =
            least(view.plane_distance, view.plane_distance + block.face.normal.load(simd).dot(back) * view.side);
        let near = near & nearest.simd_le(view.reach).to_bitmask();
        if near == 0 {
            continue;
        }
        let spot = view.spot(simd, block);
        let least_distance = view.reach + (least_gap - query.margin);
        let mut in_the_way = near & !nearest.simd_ge(least_distance).to_bitmask();
        if in_the_way != 0 {
            in_the_way &= !view.passes(simd, block, &spot, &Path::new(simd, block, back), least_distance).to_bitmask();
            if in_the_way != 0 {
                return false;
            }
        }
        let (near, over_face) = (
            block.within(&at_end) & view.plane_distance.simd_le(view.reach).to_bitmask(),
            view.over_face(&spot).to_bitmask(),
        );
        if near & !over_face != 0 && near & !over_face & !view.clears(simd, block, &spot).to_bitmask() != 0 {
            return false;
        }
        for lane in set_lanes(near & over_face) {
            if face.replace(on_face(block, lane, &query.capsule, &view, &spot)).is_some() {
                return false;
            }
        }
    }
    contacts.set(face);
    true
}

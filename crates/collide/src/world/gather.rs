//! How a world answers a gather: from what a cache has kept, or from its tree.

use fearless_simd::{Level, dispatch};
use glam::Vec3;

use super::{FILLING, World};
use crate::bvh::Bvh;
use crate::geometry::Findings;
use crate::kept::{Key, MOST_PIECES, Plan};
use crate::kernel::{self, Record, Source};
use crate::region::Region;
use crate::{Bounds, Gather, Geometry, Pose, SolidId};

/// Which of a world's solids a gather is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Blocking,
    Triggers,
}

impl World {
    #[inline(always)]
    pub(crate) fn gather_among(&self, part: Part, gather: &mut Gather, exists: impl Fn(SolidId) -> bool) {
        if self.tree(part).is_empty() {
            return;
        }
        let key = Key { world: self.fingerprint, layers: gather.layers, origin: gather.origin };
        let Findings { kept, batch, .. } = gather.findings;
        let plan = match gather.keeper.take() {
            Some(_) if part == Part::Triggers && kept.has_no_triggers(key, gather.bounds) => return,
            // Queries see kept pieces first, and order settles a tie between two geometries' pieces with the same ids.
            Some(position) if part == Part::Blocking && gather.asked_for == part && batch.is_empty() => {
                kept.plan(key, position, gather.bounds, &exists)
            }
            _ => Plan::Bypass,
        };
        let is_kept = match plan {
            Plan::Reuse => true,
            Plan::Keep(covered) => self.keep(key, covered, gather.findings, &exists),
            Plan::Bypass => false,
        };
        if !is_kept {
            return self.gather_afresh(part, gather, &exists);
        }
        let Findings { kept, uses_kept, enclosing, .. } = gather.findings;
        *uses_kept = true;
        for filling in self.blocking.items(&kept.fillings) {
            if self.fills(filling, &gather.centre.into()) && filling.piece().bounds().meets(gather.bounds.into()) {
                enclosing.push((filling.source().solid, filling.source().surface));
            }
        }
    }

    #[inline(never)]
    fn gather_afresh(&self, part: Part, gather: &mut Gather, exists: &impl Fn(SolidId) -> bool) {
        let (tree, Findings { batch, search, enclosing, .. }) = (self.tree(part), &mut *gather.findings);
        dispatch!(Level::new(), simd => {
            let items = tree.items(tree.search(simd, gather.bounds.into(), search));
            batch.extend(simd, items, gather.origin.into(), #[inline(always)] |item| {
                let Source { solid, surface, index } = item.source();
                let counts = self.is_on(solid, gather.layers) && exists(solid);
                if index == FILLING && counts && self.fills(item, &gather.centre.into()) {
                    enclosing.push((solid, surface));
                }
                index != FILLING && counts
            });
        });
    }

    /// Keeps what is in `covered`, and returns whether there was room.
    #[inline(never)]
    fn keep(&self, key: Key, covered: Region, findings: &mut Findings, exists: &impl Fn(SolidId) -> bool) -> bool {
        let (level, Findings { kept, search, .. }) = (Level::new(), findings);
        let fits = dispatch!(level, simd => {
            let has_triggers = !self.triggers.is_empty() && !self.triggers.search(simd, covered.into(), search).is_empty();
            let found = self.blocking.search(simd, covered.into(), search);
            kept.restart(key, covered, found.len(), has_triggers);
            let fits = found.len() <= MOST_PIECES && self.blocking.items(found).all(|item| kept.note(item, exists));
            if fits {
                let mut indices = found.iter();
                kept.batch.extend(simd, self.blocking.items(found), key.origin.into(), #[inline(always)] |item| {
                    let (Source { solid, index, .. }, place) = (item.source(), indices.next());
                    let counts = self.is_on(solid, key.layers) && exists(solid);
                    if index == FILLING && counts {
                        kept.fillings.extend(place.copied());
                    }
                    index != FILLING && counts
                });
            }
            fits
        });
        if fits {
            kernel::lay_out(level, &mut kept.batch);
            kept.finish();
        }
        fits
    }

    /// Gathers a world of one solid as if it were at `pose`, and were the gather's present solid. Its pieces are never rounded
    /// to the world's coordinates.
    pub(crate) fn gather_placed(&self, part: Part, gather: &mut Gather, pose: Pose) {
        let (tree, bounds) = (self.tree(part), gather.bounds().moved(-pose.position).turned(pose.rotation.inverse()));
        let Findings { batch, search, enclosing, .. } = gather.findings;
        for item in tree.items(dispatch!(Level::new(), simd => tree.search(simd, bounds, search))) {
            let source = Source { index: item.source().index, ..gather.next };
            if source.index != FILLING {
                batch.push(&item.piece().turned(pose.rotation), Vec3::from(gather.origin) - pose.position, source);
            } else if self.fills(item, &pose.to_own(gather.centre.into())) {
                enclosing.push((source.solid, source.surface));
            }
        }
    }

    #[inline(always)]
    fn tree(&self, part: Part) -> &Bvh<Record> {
        if part == Part::Blocking { &self.blocking } else { &self.triggers }
    }

    #[inline(never)]
    fn fills(&self, filling: &Record, &point: &Vec3) -> bool {
        let [min, max, _] = filling.piece().corners;
        Bounds { min, max }.contains(Bounds { min: point, max: point })
            && self.solid(filling.source().solid).is_some_and(|solid| solid.encloses(point))
    }
}

impl Geometry for World {
    fn gather(&self, gather: &mut Gather) {
        self.gather_among(Part::Blocking, gather, |_| true);
    }

    fn gather_triggers(&self, gather: &mut Gather) {
        self.gather_among(Part::Triggers, gather, |_| true);
    }

    fn may_have_triggers(&self) -> bool {
        !self.triggers.is_empty()
    }
}

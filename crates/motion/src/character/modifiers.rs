use surefoot_collide::Tag;
use surefoot_wire::Wire;

const SLOTS: usize = 6;
/// Stands for the whole duration of a modifier that has not had its first tick, and so owes its impulse.
const FRESH: u16 = u16::MAX;

/// The modifiers that a character is under, in the order of their tags. Empty slots are last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
pub(crate) struct Modifiers([Slot; SLOTS]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
pub(crate) struct Slot {
    tag: u32,
    #[wire(owner_only)]
    ticks_left: u16,
}

impl Slot {
    pub(crate) fn tag(&self) -> Tag {
        Tag::from_bits(self.tag)
    }

    pub(crate) fn is_fresh(&self) -> bool {
        self.ticks_left == FRESH
    }

    /// Uses up a tick, and returns whether any is left.
    pub(crate) fn spend_tick(&mut self, duration: u16) -> bool {
        self.ticks_left = self.ticks_left.min(duration).saturating_sub(1);
        self.ticks_left > 0
    }
}

impl Modifiers {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0[0].tag == 0
    }

    pub(crate) fn tags(&self) -> impl Iterator<Item = Tag> {
        self.0.into_iter().filter(|slot| slot.tag != 0).map(|slot| slot.tag())
    }

    pub(crate) fn start(&mut self, tag: Tag) -> bool {
        self.extend(tag, FRESH)
    }

    /// Makes a modifier last at least this many more ticks, with no new impulse. Returns whether there was a slot.
    pub(crate) fn extend(&mut self, tag: Tag, ticks: u16) -> bool {
        let Some(slot) = self.0.iter_mut().find(|slot| slot.tag == tag.bits() || slot.tag == 0) else { return false };
        *slot = Slot { tag: tag.bits(), ticks_left: slot.ticks_left.max(ticks) };
        self.retain(|_| true);
        true
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&mut Slot) -> bool) {
        for slot in &mut self.0 {
            if slot.tag == 0 || !keep(slot) {
                *slot = Slot::default();
            }
        }
        self.0.sort_unstable_by_key(|slot| (slot.tag.wrapping_sub(1), slot.ticks_left));
    }
}

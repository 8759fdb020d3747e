use surefoot_collide::{SolidId, Tag};
use surefoot_wire::Wire;

use crate::{Events, Phase, TriggerEvent};

pub(crate) const MAX_TRIGGERS: usize = 8;

/// The trigger volumes that a character is in. Tags are kept too, since a volume may be gone by the time it is left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Wire)]
pub(crate) struct Triggers {
    count: u8,
    ids_and_tags: [[u32; 2]; MAX_TRIGGERS],
}

impl Triggers {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (SolidId, Tag)> {
        self.ids_and_tags.into_iter().take(self.count.into()).map(|[id, tag]| (SolidId::new(id), Tag::from_bits(tag)))
    }

    /// Takes the volumes that the character is in now, and reports the difference.
    pub(crate) fn update(&mut self, now: &[(SolidId, Tag)], events: &mut Events) {
        let phase =
            |volume: &(SolidId, Tag)| if self.all().any(|old| old == *volume) { Phase::Stay } else { Phase::Enter };
        let left = self.all().filter(|volume| !now.contains(volume)).map(|volume| (volume, Phase::Exit));
        let all = left.chain(now.iter().map(|volume| (*volume, phase(volume))));
        events.triggers.extend(all.map(|((trigger, tag), phase)| TriggerEvent { trigger, tag, phase }));

        *self = Self { count: now.len() as u8, ..Self::default() };
        for (slot, (id, tag)) in self.ids_and_tags.iter_mut().zip(now) {
            *slot = [id.number(), tag.bits()];
        }
    }
}

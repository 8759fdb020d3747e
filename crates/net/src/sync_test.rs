use surefoot_wire::Value;

use crate::effects::Ledger;
use crate::ids::Lineage;
use crate::rows::ZEROS;
use crate::step::{Actor, Deeds, Stage};
use crate::{ClientId, Entity, Error, Kind, Protocol, Step, Tick};

/// How far it rolls back after a tick, at most.
const DEPTH: usize = 8;

/// One tick, as it first went.
struct Take {
    tick: Tick,
    before: Vec<u32>,
    input: Vec<u32>,
    after: Vec<u32>,
    deeds: Deeds,
}

impl<I: Value> Protocol<I> {
    /// Looks for non-determinism in a game's step, with no network. It steps `start` through `inputs` as the server
    /// would, and after each tick replays up to 8 as a client would. The first tick that comes out differently is an
    /// [`Error::Desync`], which names the field.
    ///
    /// That finds state outside the schema, clocks, random numbers, and a result that depends on `is_replay`, `once` or an
    /// `others_only` field. It runs on one machine, so it cannot find arithmetic that differs between platforms.
    pub fn sync_test<T: Value>(
        &self,
        kind: Kind<T>,
        start: &T,
        inputs: impl IntoIterator<Item = I>,
        mut step: impl FnMut(&mut T, &I, &Step),
    ) -> Result<(), Error> {
        let codec = &self.rules.codecs[self.rules.index_of(kind).ok_or(Error::UnknownKind)?];
        let (stage, entity) = (Stage::with_ledger(Ledger::new(self.settings())), Entity::from_bits(0));
        let actor = Actor { entity, owner: ClientId(0), lineage: Lineage::of(entity) };
        let mut run = |turn: (Tick, bool), words: &mut [u32], input: &[u32]| {
            stage.run(&self.rules, actor, turn, words, |state, context| step(state, &self.input.decode(input), context))
        };
        let as_owner = |words: &[u32]| {
            let mut words = words.to_vec();
            codec.hide_from_owner(&mut words);
            words
        };

        let mut words = ZEROS[..codec.schema().words()].to_vec();
        start.to_words(&mut words);
        let mut takes: Vec<Take> = Vec::new();
        for (input, tick) in inputs.into_iter().zip((self.settings().start_tick.0 + 1..).map(Tick)) {
            let (before, mut codes) = (as_owner(&words), self.input.neutral.clone());
            self.input.encode(&input, &mut codes);
            let deeds = run((tick, false), &mut words, &codes);
            takes.push(Take { tick, before, input: codes, after: as_owner(&words), deeds });
            takes.drain(..takes.len().saturating_sub(DEPTH));

            for take in &takes[tick.0 as usize % takes.len()..] {
                let mut again = take.before.clone();
                let deeds = run((take.tick, true), &mut again, &take.input);
                let desync = |field: String, first, again| Err(Error::Desync { tick: take.tick, field, first, again });
                if let Some(difference) = codec.schema().first_difference(&take.after, &as_owner(&again)) {
                    return desync(difference.field, difference.left, difference.right);
                }
                if deeds != take.deeds {
                    return desync(
                        "spawn, despawn or teleport".into(),
                        format!("{:?}", take.deeds),
                        format!("{deeds:?}"),
                    );
                }
            }
        }
        Ok(())
    }
}

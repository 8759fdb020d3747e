//! Runs the game's step on the server, and does what the step asks for.

use surefoot_wire::Value;

use super::Server;
use super::peer::{Peer, Player};
use super::peers::player_at;
use super::prefetch::prefetch;
use super::tape::Tape;
use super::world::{Live, World};
use crate::ids::Lineage;
use crate::limits::MAX_OWNED;
use crate::protocol::Rules;
use crate::step::{Actor, Deeds, Spawn, Stage};
use crate::{Entity, Kind, Protocol, Step, Tick};

impl<I: Value> Server<I> {
    /// Runs `step` on each owned entity of `kind`, for each of its owner's inputs that is due. That is usually one:
    /// none while an input is missing, and several when it has come.
    ///
    /// Call it in every tick, for each kind that clients predict. A second call in one tick does nothing.
    pub fn step<T: Value>(&mut self, kind: Kind<T>, step: impl FnMut(&mut T, &I, &Step)) {
        if let Some(kind) = self.begin_steps(kind) {
            self.step_in_order(kind, step, |_| Progress::None);
        }
    }

    /// The index of `kind`, if a tick is open in which it has not been stepped.
    pub(super) fn begin_steps<T>(&mut self, kind: Kind<T>) -> Option<usize> {
        let (kind, stepped) = (self.protocol.rules.index_of(kind)?, self.stepped_kinds.as_mut()?);
        let is_due =
            *stepped & 1 << kind == 0 && self.tape.reel.as_mut().is_none_or(|reel| reel.take(kind as u8).is_some());
        *stepped |= u64::from(is_due) << kind;
        is_due.then(|| self.note(|recorder, _| recorder.step(kind))).map(|()| kind)
    }

    /// Runs the steps that remain after each entity's `progress`.
    pub(super) fn step_in_order<T: Value>(
        &mut self,
        kind: usize,
        mut step: impl FnMut(&mut T, &I, &Step),
        mut progress: impl FnMut(&Live) -> Progress,
    ) {
        let (rules, peers) = (&self.protocol.rules, self.peers.as_mut_slice());
        for client in 0..peers.len() {
            look_ahead(&peers[client..], &self.world);
            let Some(player) = peers[client].player_mut() else { continue };
            // By place, since steps add to the list and take from it.
            let mut place = 0;
            while let Some(&entity) = player.owned.get(place) {
                let live = self.world.get_mut(entity).filter(|live| live.kind == kind);
                let ticks = match live.map(|live| (progress(live), player.inputs.due(live.owed.take()))) {
                    Some((Progress::None, due)) => due,
                    Some((Progress::Until(tick, deeds), due)) => {
                        carry_out(deeds, rules, (&mut self.world, &mut self.tape), player, entity, tick);
                        tick.0 + 1..due.end
                    }
                    Some((Progress::All, _)) | None => 0..0,
                };
                for tick in ticks.map(Tick) {
                    let Some(live) = self.world.get_mut(entity).filter(|live| live.kind == kind) else { break };
                    let deeds = step_once(&self.protocol, &self.stage, player, live, tick, &mut step);
                    carry_out(deeds, rules, (&mut self.world, &mut self.tape), player, entity, tick);
                }
                place += usize::from(player.owned.get(place) == Some(&entity));
            }
        }
        self.play_reel();
    }
}

/// How far an entity has been stepped through the inputs that are due.
#[cfg_attr(not(feature = "parallel"), allow(dead_code, reason = "only threads get ahead"))]
pub(super) enum Progress {
    None,
    /// Through this tick, whose deeds have yet to be carried out.
    Until(Tick, Deeds),
    All,
}

#[inline]
pub(super) fn step_once<I: Value, T: Value>(
    Protocol { rules, input }: &Protocol<I>,
    stage: &Stage,
    owner: &Player,
    live: &mut Live,
    tick: Tick,
    step: impl FnOnce(&mut T, &I, &Step),
) -> Deeds {
    let actor =
        Actor { entity: live.entity, owner: owner.id, lineage: live.origin.unwrap_or(Lineage::of(live.entity)) };
    let input = input.decode(owner.inputs.codes(tick));
    live.dirty = true;
    stage.run(rules, actor, (tick, false), &mut live.words, |state, context| step(state, &input, context))
}

/// Each of the next clients gets one link further along the way to its first entity's state.
fn look_ahead(peers: &[Peer], world: &World) {
    let first_owned = |ahead| player_at(peers, ahead)?.owned.first().copied();
    player_at(peers, 4).inspect(|player| prefetch(&player.owned));
    player_at(peers, 3).inspect(|player| prefetch(&player.owned[..]));
    first_owned(2).inspect(|&entity| world.prefetch(entity));
    first_owned(1).and_then(|entity| world.get(entity)).inspect(|live| prefetch(&live.words[..]));
}

fn carry_out(
    deeds: Deeds,
    rules: &Rules,
    (world, tape): (&mut World, &mut Tape),
    player: &mut Player,
    doer: Entity,
    tick: Tick,
) {
    for spawn in deeds.spawns {
        let child = add_child(spawn, rules, (world, tape), player, doer, tick);
        player.stats.spawns_refused += u64::from(child.is_none());
        tape.recorder.iter_mut().for_each(|recorder| recorder.birth(child));
    }
    if deeds.teleported {
        world.note_teleport(doer);
    }
    if deeds.despawned {
        world.despawn(doer);
        player.owned.retain(|&owned| owned != doer);
    }
}

fn add_child(
    spawn: Spawn,
    rules: &Rules,
    (world, tape): (&mut World, &mut Tape),
    player: &mut Player,
    parent: Entity,
    tick: Tick,
) -> Option<Entity> {
    // What disturbed the parent excuses the child's first state too.
    let (interfered, has_room) = (world.get(parent)?.interfered, player.owned.len() < MAX_OWNED);
    let child = match &mut tape.reel {
        // Room and ids depend on acknowledgements and on what came before, which a replay does not know.
        Some(reel) => world.place(rules, reel.take_birth().filter(|_| has_room)?, spawn.kind, Some(player.id)),
        None if has_room && player.receipts.has_room() => world.spawn(rules, spawn.kind, Some(player.id)).ok()?,
        None => return None,
    };
    (child.words, child.interfered) = (spawn.words, interfered);
    (child.origin, child.owed) = (Some(spawn.lineage), Some(Tick(tick.0 + 1)));
    player.owned.push(child.entity);
    player.receipts.push(tick, spawn.lineage, child.entity);
    Some(child.entity)
}

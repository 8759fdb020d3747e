//! Runs the game's step on the client: checks against the server, replays, and predicts.

use surefoot_wire::Value;

use super::Client;
use super::owned::News;
use super::session::Session;
use crate::protocol::Rules;
use crate::step::Actor;
use crate::{Cause, ClientEvent, Kind, Protocol, Step, Tick};

impl<I: Value> Client<I> {
    /// Predicts this client's entities of `kind` through the open tick, with the same `step` as the server runs. If
    /// the server's newest state shows a prediction to be wrong, the ticks since are replayed first.
    ///
    /// Call it in every tick, for each kind that the server steps.
    pub fn step<T: Value>(&mut self, kind: Kind<T>, mut step: impl FnMut(&mut T, &I, &Step)) {
        let (Some(kind), Some(session)) = (self.protocol.rules.index_of(kind), &mut self.session) else { return };
        let news = &mut News { events: &mut self.events, stats: &mut self.stats };
        // By place, since steps add to the list.
        let mut place = 0;
        while let Some(own) = session.owned.list.get(place) {
            if own.kind == kind {
                // A pending replay goes as far as the server's state first, so that it is checked like any prediction.
                let through = session.start_pending(place);
                session.predict(&self.protocol, place, through, news, &mut step);
                session.check(&self.protocol.rules, place, news);
                session.predict(&self.protocol, place, Tick(u64::MAX), news, &mut step);
                session.conclude(place, news);
            }
            place += 1;
        }
        session.owned.reject(news, |birth| birth.is_doubted);
        session.undo_the_dropped(news);
    }

    /// Has the next steps replay `tick` and those after it, because the client has learnt something about them: that a
    /// door opened, say. That is sooner than the correction that would follow, and is smoothed like one.
    pub fn replay_from(&mut self, tick: Tick) {
        for own in self.session.iter_mut().flat_map(|session| &mut session.owned.list) {
            own.pending.from = Some(own.pending.from.map_or(tick, |earlier| earlier.min(tick)));
        }
    }
}

impl Session {
    /// Takes back what entities were predicted to do after they were gone.
    pub(super) fn undo_the_dropped(&mut self, news: &mut News) {
        while let Some((lineage, after)) = self.owned.dropped.pop() {
            if let Some(ledger) = self.stage.ledger() {
                ledger.doubt_after(lineage, after);
                ledger.settle(lineage, Tick(u64::MAX), |effect| news.events.push(ClientEvent::Cancelled(effect)));
            }
            self.owned.reject(news, |birth| birth.parent == lineage && birth.tick > after);
        }
    }

    /// Returns the tick to replay through before the next check.
    fn start_pending(&mut self, place: usize) -> Tick {
        let own = &mut self.owned.list[place];
        let predicted = own.prediction.last;
        own.start_pending();
        self.replicas.get(own.entity).map_or(Tick(0), |replica| replica.testimony.tick.min(predicted))
    }

    fn check(&mut self, rules: &Rules, place: usize, news: &mut News) {
        let own = &mut self.owned.list[place];
        let replica =
            self.replicas.get(own.entity).filter(|replica| replica.is_mine && replica.identity.kind == own.kind);
        if let Some(correction) = replica.and_then(|replica| own.reconcile(rules, replica, news.stats)) {
            self.chart.now.diverged += u64::from(correction.cause == Cause::Unexplained);
            news.events.push(ClientEvent::Corrected(correction));
        }
    }

    fn predict<I: Value, T: Value>(
        &mut self,
        Protocol { rules, input }: &Protocol<I>,
        place: usize,
        through: Tick,
        news: &mut News,
        step: &mut impl FnMut(&mut T, &I, &Step),
    ) {
        let own = &mut self.owned.list[place];
        if let (lineage, Some(tick)) = (own.lineage, own.rewound.take()) {
            self.owned.doubt_children(lineage, tick);
            self.stage.ledger().into_iter().for_each(|ledger| ledger.doubt_after(lineage, tick));
        }
        loop {
            let own = &mut self.owned.list[place];
            own.smooth(rules, self.clock.moment().now);
            let (tick, actor) = (
                own.prediction.next_tick(),
                Actor { entity: own.entity, owner: self.replicas.me, lineage: own.lineage },
            );
            let Some(codes) = self.inputs.get(tick).filter(|_| !own.has_ended && tick <= through) else { break };
            let (words, is_replay) = own.prediction.advance();
            let deeds = self.stage.run(rules, actor, (tick, is_replay), words, |state, context| {
                step(state, &input.decode(codes), context)
            });
            rules.codecs[own.kind].hide_from_owner(words);
            *(if is_replay { &mut news.stats.replayed_ticks } else { &mut news.stats.predicted_ticks }) += 1;
            own.has_ended = deeds.despawned;
            if deeds.teleported {
                own.prediction.teleported = tick;
            }
            deeds.spawns.into_iter().for_each(|spawn| self.owned.spawn(rules, place, tick, spawn, news));
        }
    }

    /// Tells the game what has become of the entity and its effects.
    fn conclude(&mut self, place: usize, news: &mut News) {
        let own = &mut self.owned.list[place];
        own.is_stepped = true;
        own.announce(news.events);
        let through = if own.has_ended { Tick(u64::MAX) } else { own.prediction.last };
        if let Some(ledger) = self.stage.ledger() {
            ledger.settle(own.lineage, through, |effect| news.events.push(ClientEvent::Cancelled(effect)));
        }
    }
}

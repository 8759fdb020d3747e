//! Lag compensation: the entities as one client saw them.

use std::fmt;

use surefoot_wire::Value;

use super::Server;
use super::capture::{Capture, Captured};
use super::peer::Player;
use super::tracked::Tracked;
use super::world::World;
use crate::ids::Frame;
use crate::limits::REWIND_GAP_SECONDS;
use crate::protocol::Rules;
use crate::rows::ZEROS;
use crate::seen::Claim;
use crate::timeline::{Sample, show};
use crate::{ClientId, Entity, Kind, Seen, Settings, Tick};

/// Allows for jitter, and for the frame that the player was looking at.
const SLACK_SECONDS: f64 = 0.1;
/// An input that came earlier than this buys no longer a rewind.
const MAX_MARGIN_SECONDS: f64 = 0.1;

/// Other entities as a client saw them, from [`Server::past`]. It changes nothing.
///
/// Their states are what the client had: quantised, blended, and without `owner_only` fields. An entity that it was not
/// sent is where it really was then. One that has been despawned since is left out.
#[derive(Clone, Copy)]
pub struct Past<'a> {
    rules: &'a Rules,
    world: &'a World,
    capture: &'a Capture,
    client: ClientId,
    /// `None` for the present.
    moment: Option<f64>,
    now: Tick,
    /// The client and its word, unless that was out of bounds.
    witness: Option<(&'a Player, Claim)>,
    /// The first snapshot that may be used.
    oldest: Frame,
    was_cut: bool,
}

impl<I: Value> Server<I> {
    /// What `client` saw when it made the input of `tick`, in which `seen` came.
    ///
    /// The moment is no further before `tick` than [`Settings::max_rewind`], nor than the round trip that the server has
    /// measured and the longest delay of interpolation explain. With a default [`Seen`] it is the present.
    pub fn past(&self, client: ClientId, tick: Tick, seen: Seen) -> Past<'_> {
        let (rules, world, capture, now) = (&self.protocol.rules, &self.world, &self.capture, self.tick);
        let present = Past {
            rules,
            world,
            capture,
            client,
            moment: None,
            now,
            witness: None,
            oldest: Frame::NEVER,
            was_cut: false,
        };
        let settings = &rules.settings;
        let (Ok(player), Some(claim)) = (self.player(client), seen.claim(settings, capture.frame)) else {
            return present;
        };

        let tick = tick.0.clamp(now.0.saturating_sub(settings.wait_ticks()), now.0);
        let earliest = tick as f64 - longest_rewind(settings, player);
        let (was_cut, moment) = (claim.tick < earliest, claim.tick.clamp(earliest, f64::MAX));
        if settings.max_rewind.is_zero() || moment > settings.tick_of(capture.frame) as f64 {
            return Past { was_cut, ..present };
        }
        // A client could otherwise keep a target in place by denying its newer snapshots.
        let oldest = Frame(settings.to_frames(earliest - REWIND_GAP_SECONDS * f64::from(settings.tick_rate)) as u64);
        Past { moment: Some(moment), witness: (!was_cut).then_some((player, claim)), oldest, was_cut, ..present }
    }
}

/// In ticks.
fn longest_rewind(settings: &Settings, player: &Player) -> f64 {
    let ticks = |seconds: f64| seconds * f64::from(settings.tick_rate);
    let trip =
        settings.to_ticks(player.sent.likely_round_trip()) + player.inputs.margin.clamp(0.0, ticks(MAX_MARGIN_SECONDS));
    let delay = player.turn.lag() as f64 + settings.view_delays().1;
    (trip + delay + ticks(SLACK_SECONDS)).clamp(0.0, settings.to_ticks(settings.max_rewind))
}

impl Past<'_> {
    /// The moment, in ticks, as [`Client::view_tick`](crate::Client::view_tick) gave it.
    pub fn view_tick(&self) -> f64 {
        self.moment.unwrap_or(self.now.0 as f64)
    }

    /// Whether the client claimed an earlier moment than it may.
    pub fn was_cut(&self) -> bool {
        self.was_cut
    }

    /// The state of an entity, if it is of `kind`, existed then, and is not the client's own.
    pub fn get<T: Value>(&self, kind: Kind<T>, entity: Entity) -> Option<T> {
        let kind = self.rules.index_of(kind)?;
        let live = self.world.get(entity).filter(|live| live.kind == kind && live.owner != Some(self.client))?;
        let (Some(tick), settings) = (self.moment, &self.rules.settings) else {
            return Some(T::from_words(&live.words));
        };
        let (captured, words) = (self.capture.get(entity)?, &mut { ZEROS }[..live.words.len()]);
        (settings.tick_of(captured.born) as f64 <= tick).then(|| {
            show(&self.rules.codecs[kind], settings, tick, self.samples(captured), words);
            T::from_words(words)
        })
    }

    /// Every such entity of `kind`, with its state.
    pub fn entities<T: Value>(&self, kind: Kind<T>) -> impl Iterator<Item = (Entity, T)> {
        self.world.iter().filter_map(move |live| Some((live.entity, self.get(kind, live.entity)?)))
    }

    /// For an engine that must have its own bodies moved to test a shot. It calls `place` with the past state of each
    /// such entity, runs `test`, and calls `place` with each present state, even if `test` panics.
    pub fn rewind<T: Value, E, R>(
        &self,
        kind: Kind<T>,
        engine: &mut E,
        mut place: impl FnMut(&mut E, Entity, &T),
        test: impl FnOnce(&mut E) -> R,
    ) -> R {
        let past: Vec<(Entity, T)> = self.entities(kind).collect();
        let mut scope = Scope {
            engine,
            set: |engine: &mut E, is_past: bool| {
                for (entity, then) in &past {
                    let now = self.world.state(self.rules, kind, *entity).filter(|_| !is_past);
                    place(engine, *entity, now.as_ref().unwrap_or(then));
                }
            },
        };
        (scope.set)(scope.engine, true);
        test(scope.engine)
    }

    fn samples(&self, captured: &Captured) -> impl Iterator<Item = Sample<'_>> {
        let (first, &Captured { entity, renewed, .. }) = (self.oldest.max(self.capture.oldest(captured)), captured);
        let witness = self.witness.and_then(|(player, claim)| Some((player.tracked.get(entity, renewed)?, claim)));
        let witness = witness.filter(|(tracked, _)| tracked.baseline() != Frame::NEVER);
        // The first stands in for any older sample that the client had, and true history for those of an earlier visit.
        let had = move |&frame: &Frame| {
            let was_stored = |tracked: Tracked| frame < tracked.details.since || tracked.acked.may_contain(frame);
            frame == first || witness.is_none_or(|(tracked, claim)| was_stored(tracked) && claim.had(frame))
        };
        (first.0..=self.capture.frame.0).map(Frame).filter(had).map(|frame| Sample {
            frame,
            resting: captured.changes.newest_through(frame) != frame,
            teleported: captured.teleports.newest_through(frame),
            codes: self.capture.row(captured, false, frame),
        })
    }
}

/// Puts the present back when it is dropped.
struct Scope<'a, E, F: FnMut(&mut E, bool)> {
    engine: &'a mut E,
    set: F,
}

impl<E, F: FnMut(&mut E, bool)> Drop for Scope<'_, E, F> {
    fn drop(&mut self) {
        (self.set)(self.engine, false);
    }
}

impl fmt::Debug for Past<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Past").field("client", &self.client).field("tick", &self.view_tick()).finish_non_exhaustive()
    }
}

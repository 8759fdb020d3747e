//! The client with a person at the controls.

use std::mem;
use std::time::Duration;

use surefoot::collide::Moment;
use surefoot::glam::Vec3;
use surefoot::motion::{
    Action, Buttons, Character, Command, Controller, Events, FirstPersonView, Frame, Look, Orbit, OrbitSettings,
    Sampler, ViewSettings,
};
use surefoot::net::{Client, Seen, Tick};

use super::guest::{Glimpse, Pilot};
use super::{Arms, GIVE_UP, Guest, Input, Outcome, Picture, Report, Shooter, Weapon};
use crate::events::keep_newest;
use crate::{Error, Playing, Presenting, Progress};

const ROCKET: Buttons = Buttons::USE;
/// A player that appears within this many metres of a spawn, from further away, has been put there.
const NEAR_A_SPAWN: f32 = 2.0;

/// A client whose player is a person. Fire is the rifle, use a rocket, and the ability changes the view.
#[derive(Debug)]
pub struct Person {
    guest: Guest,
    hands: Hands,
    orbit: Orbit,
    /// These two wait for the next picture.
    shots: Vec<Outcome>,
    reports: Vec<Report>,
}

#[derive(Debug)]
struct Hands {
    sampler: Sampler,
    view: FirstPersonView,
    gives_up: bool,
    is_third_person: bool,
    last_position: Option<Vec3>,
}

impl Person {
    pub(super) fn new(game: &Shooter, mut sampler: Sampler) -> Result<Self, Error> {
        for (key, buttons) in [("WheelDown", Buttons::JUMP), ("WheelUp", Buttons::JUMP), ("MouseMiddle", ROCKET)] {
            sampler.bind(key, Some(Action::Hold(buttons)));
        }
        // Both are measured from top to bottom.
        let view = FirstPersonView::new(ViewSettings::with(|view| view.field_of_view = 72.0))?;
        let orbit = Orbit::new(OrbitSettings::with(|orbit| orbit.field_of_view = 62.0))?;
        let hands = Hands { sampler, view, gives_up: false, is_third_person: false, last_position: None };
        Ok(Self { guest: Guest::new(game), hands, orbit, shots: Vec::new(), reports: Vec::new() })
    }
}

impl Playing<Input> for Person {
    fn client(&mut self) -> &mut Client<Input> {
        &mut self.guest.client
    }

    fn update(&mut self, now: Duration) {
        self.guest.update(now, &mut self.hands);
        self.shots.extend(self.guest.outcomes());
        self.reports.append(&mut self.guest.reports);
        keep_newest(&mut self.shots);
        keep_newest(&mut self.reports);
    }

    fn progress(&self) -> Progress<'_> {
        self.guest.progress()
    }
}

impl Presenting for Person {
    type Picture = Picture;

    fn sampler(&mut self) -> &mut Sampler {
        &mut self.hands.sampler
    }

    fn give_up(&mut self) {
        self.hands.gives_up = true;
    }

    fn picture(&mut self, seconds: f32) -> Option<Picture> {
        self.guest.glimpse = Some(self.guest.look());
        let (Guest { client, game, .. }, look) = (&self.guest, self.hands.sampler.look);
        let me = client.owned().find_map(|entity| client.view(game.players.kind(), entity))?;
        let body = game.players.controller().body(&me)?;
        let frame = Frame::new(&me, &body, look, seconds).at_tick_fraction(client.tick_fraction());
        // Both keep running, so that neither has to catch up after a change of view.
        let first = self.hands.view.update(&frame);
        let third = self.orbit.update(&frame, &game.scene().at(Moment(client.tick().0)));
        let camera = if game.is_third_person(&me) { third } else { first };
        let (shots, reports) = (mem::take(&mut self.shots), mem::take(&mut self.reports));
        Some(Picture { shots, reports, ..Picture::new(&self.guest, &me, look, camera)? })
    }
}

impl Pilot for Hands {
    fn decide(
        &mut self,
        game: &Shooter,
        (me, arms): (&Character, &Arms),
        glimpse: Option<&Glimpse>,
        tick: Tick,
    ) -> Input {
        // A respawn starts in first person, and is changed back.
        let was_third_person = mem::replace(&mut self.is_third_person, game.is_third_person(me));
        let changes_back = self.face_as_spawned(game, me.position) && was_third_person && !self.is_third_person;
        let wish = self.sampler.command().intent(Buttons::NONE);
        let triggers = [(ROCKET, Weapon::Bazooka), (Buttons::FIRE, Weapon::Rifle)].into_iter();
        let mut pulled = triggers.filter(|(button, _)| wish.held.contains(*button)).map(|(_, weapon)| weapon);
        let trigger = pulled.find(|weapon| arms.is_ready(*weapon, tick));
        let seen = glimpse.filter(|_| trigger == Some(Weapon::Rifle)).map_or(Seen::default(), |glimpse| glimpse.seen);
        let buttons =
            (wish.held - ROCKET) | GIVE_UP.when(mem::take(&mut self.gives_up)) | Buttons::ABILITY.when(changes_back);
        Input { command: Command::new(wish.movement, wish.look.yaw(), wish.look.pitch(), buttons), trigger, seen }
    }

    fn follow(&mut self, events: &Events) {
        self.sampler.follow(events);
        self.view.follow(events);
    }
}

impl Hands {
    /// Returns whether it has just spawned. The character's own look cannot tell which way, since each command sets it.
    fn face_as_spawned(&mut self, game: &Shooter, position: Vec3) -> bool {
        let is_near = |place: Vec3| place.distance(position) < NEAR_A_SPAWN;
        let has_leapt = !self.last_position.replace(position).is_some_and(is_near);
        let spawn = game.level.spawns().iter().find(|spawn| has_leapt && is_near(spawn.position));
        spawn.inspect(|spawn| self.sampler.look = Look::new(spawn.yaw, 0.0)).is_some()
    }
}

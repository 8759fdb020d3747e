//! A person in either game, with the whole match around it if it plays alone.

use std::time::Duration;

use surefoot::motion::{Sampler, SettingsError};
use surefoot::net::{ClientId, Conditions, SimulatedNetwork};
use surefoot_games::names::{Register, Roster};
use surefoot_games::{Error, Hosting, Playing, Presenting, Tuning};

use crate::device::DeviceEvent;
use crate::pictures::Drawn;
use crate::report;

/// The bots have the ids after it.
const PERSON: ClientId = ClientId(6);

/// A [`Table`] of any game.
pub(crate) trait AnyTable {
    fn receive(&mut self, now: Duration, datagram: &[u8]);
    fn update(&mut self, now: Duration) -> Result<(), Error>;
    fn poll(&mut self, now: Duration) -> Option<Vec<u8>>;
    fn handle(&mut self, event: DeviceEvent) -> Result<(), SettingsError>;
    fn give_up(&mut self);
    fn scenery(&self) -> String;
    fn picture(&mut self, seconds: f32) -> Option<String>;
    fn status(&mut self) -> Vec<String>;
    fn stats(&mut self) -> String;
    fn distance(&self) -> f64;
}

pub(crate) struct Table<G: Drawn> {
    game: G,
    person: G::Person,
    roster: Roster,
    house: Option<House<G>>,
}

struct House<G: Drawn> {
    host: G::Host,
    register: Register,
    bots: Vec<(ClientId, G::Bot)>,
    links: SimulatedNetwork,
}

impl<G: Drawn> Table<G> {
    /// With `bots`, it is its own server.
    pub(crate) fn new(game: G, name: &str, bots: Option<u64>) -> Result<Self, Error> {
        let names = game.names().ok_or(Error::Fixed)?;
        let house = bots.map(|bots| {
            let mut host = game.host();
            host.retune(&Tuning::default())?;
            (0..=bots).try_for_each(|seat| host.server().connect(ClientId(PERSON.0 + seat)))?;
            let bots = (1..=bots).map(|seat| (ClientId(PERSON.0 + seat), game.bot(seat))).collect();
            let links = SimulatedNetwork::new(Conditions::default(), Conditions::default(), 0)?;
            Ok::<_, Error>(House { host, register: Register::new(names), bots, links })
        });
        let (person, roster) = (game.person(Sampler::default())?, Roster::new(names, name));
        Ok(Self { house: house.transpose()?, game, person, roster })
    }
}

impl<G: Drawn> AnyTable for Table<G> {
    fn receive(&mut self, now: Duration, datagram: &[u8]) {
        self.person.client().handle_datagram(now, datagram);
    }

    fn update(&mut self, now: Duration) -> Result<(), Error> {
        self.person.update(now);
        self.roster.update(self.person.client());
        let Some(House { host, register, bots, links }) = &mut self.house else { return Ok(()) };
        host.update(now)?;
        register.update(host.server());
        links.exchange(now, host.server(), PERSON, self.person.client());
        for (id, bot) in bots {
            bot.update(now);
            links.exchange(now, host.server(), *id, bot.client());
        }
        Ok(())
    }

    fn poll(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.person.client().poll_datagram(now).map(<[u8]>::to_vec)
    }

    fn handle(&mut self, event: DeviceEvent) -> Result<(), SettingsError> {
        if let Some((pixel, window)) = event.pointer() {
            self.person.point_at(pixel.map(Into::into), window.into());
        }
        event.apply(self.person.sampler())
    }

    fn give_up(&mut self) {
        self.person.give_up();
    }

    fn scenery(&self) -> String {
        self.game.scenery().to_string()
    }

    fn picture(&mut self, seconds: f32) -> Option<String> {
        Some(G::draw(self.person.picture(seconds)?, &self.roster).to_string())
    }

    fn status(&mut self) -> Vec<String> {
        report::status(self.person.client())
    }

    fn stats(&mut self) -> String {
        report::stats(self.person.client())
    }

    fn distance(&self) -> f64 {
        self.person.progress().distance
    }
}

use std::time::Duration;

use surefoot::Players;
use surefoot::collide::{Moment, Pose, Shape, Solid, SolidId, World};
use surefoot::glam::Vec3;
use surefoot::motion::{Buttons, Character, Command, Controller, FirstPerson, FirstPersonSettings};
use surefoot::net::*;

pub(crate) struct End<C = FirstPerson> {
    pub(crate) protocol: Protocol<Command>,
    pub(crate) players: Players<C>,
}

pub(crate) struct Match<C = FirstPerson> {
    pub(crate) server: Server<Command>,
    pub(crate) host: Players<C>,
    pub(crate) clients: Vec<(Client<Command>, Players<C>)>,
    pub(crate) starts: Vec<Vec3>,
    pub(crate) script: fn(usize, Tick) -> Command,
    pub(crate) step_server: fn(&Players<C>, &mut Server<Command>),
    /// Whether clients take in changes, and whether they step with each tick's own scene.
    pub(crate) receives: bool,
    pub(crate) rewinds: bool,
    /// If set, the first client has a perfect link, and this gets all that it is sent.
    pub(crate) tap: Option<Vec<Vec<u8>>>,
    network: SimulatedNetwork,
    now: Duration,
}

pub(crate) fn block(size: [f32; 3], centre: [f32; 3]) -> Solid {
    Solid::new(Shape::cuboid(size).unwrap()).at(centre)
}

pub(crate) fn floor() -> Solid {
    block([400.0, 1.0, 400.0], [0.0, -0.5, 0.0])
}

/// A full stick at this yaw, if `is_running`. At 0 that is along -Z, and at 90 along -X.
pub(crate) fn run(yaw: f32, is_running: bool) -> Command {
    Command::new([0.0, f32::from(is_running)], yaw, 0.0, Buttons::NONE)
}

/// Round a circle of about a metre.
pub(crate) fn circle(_: usize, Tick(tick): Tick) -> Command {
    run((tick * 6 % 360) as f32, true)
}

pub(crate) fn later(Tick(tick): Tick, ticks: u64) -> Tick {
    Tick(tick + ticks)
}

pub(crate) fn pose(players: &Players<impl Controller>, solid: SolidId, Tick(tick): Tick) -> Option<Pose> {
    players.scene().at(Moment(tick)).pose(solid)
}

impl End {
    pub(crate) fn new(solids: impl IntoIterator<Item = Solid>, adjust: impl FnOnce(&mut FirstPersonSettings)) -> Self {
        let mut settings = Default::default();
        adjust(&mut settings);
        Self::with(Settings::default(), FirstPerson::new(settings, 60).unwrap(), solids)
    }
}

impl<C: Controller> End<C> {
    pub(crate) fn with(settings: Settings, controller: C, solids: impl IntoIterator<Item = Solid>) -> Self {
        let mut protocol = Protocol::new(settings).unwrap();
        let players = Players::new(&mut protocol, controller, World::new(solids).unwrap()).unwrap();
        Self { protocol, players }
    }
}

impl<C: Controller + Clone> Match<C> {
    pub(crate) fn new(host: &End<C>, guest: &End<C>, starts: &[[f32; 3]]) -> Self {
        let mut game = Self {
            server: Server::new(&host.protocol),
            host: host.players.clone(),
            clients: Vec::new(),
            starts: Vec::new(),
            script: |_, _| Command::default(),
            step_server: |players, server| players.step_server(server, |_, _, _, _| ()),
            receives: true,
            rewinds: true,
            tap: None,
            network: SimulatedNetwork::new(Conditions::default(), Conditions::default(), 1).unwrap(),
            now: Duration::ZERO,
        };
        game.set_loss(0.2);
        starts.iter().for_each(|&start| game.join(guest, start));
        game
    }

    /// The round trip is always 150 ms.
    pub(crate) fn set_loss(&mut self, loss: f64) {
        let link = Conditions::from_round_trip(Duration::from_millis(150), Duration::from_millis(20), loss);
        self.network.set_conditions(link, link).unwrap();
    }

    pub(crate) fn join(&mut self, guest: &End<C>, start: [f32; 3]) {
        self.server.connect(ClientId(self.clients.len() as u64)).unwrap();
        self.clients.push((Client::new(&guest.protocol), guest.players.clone()));
        self.starts.push(start.into());
    }

    pub(crate) fn play(&mut self, seconds: u32) -> &mut Self {
        self.play_with(seconds, |_, _| ())
    }

    /// `rules` runs in each of the server's ticks, before its step.
    pub(crate) fn play_with(&mut self, seconds: u32, mut rules: impl FnMut(&mut Players<C>, Tick)) -> &mut Self {
        (0..seconds * 60).for_each(|_| self.frame(&mut rules));
        self
    }

    pub(crate) fn frame(&mut self, mut rules: impl FnMut(&mut Players<C>, Tick)) {
        self.now += Duration::from_nanos(16_666_667);
        while let Some(event) = self.server.poll_event() {
            if let ServerEvent::Joined { client: owner, .. } = event {
                let player = Character::at(self.starts[owner.0 as usize]);
                self.server.spawn(self.host.kind(), Some(owner), &player).unwrap();
            }
        }
        while self.server.next_tick(self.now) {
            rules(&mut self.host, self.server.tick());
            (self.step_server)(&self.host, &mut self.server);
            self.host.send_changes(&mut self.server).unwrap();
        }
        for (index, (client, players)) in self.clients.iter_mut().enumerate() {
            if self.receives {
                players.receive_changes(client).unwrap();
            }
            while client.next_tick(self.now, |tick| (self.script)(index, tick)) {
                if self.rewinds {
                    players.step_client(client, |_, _, _, _| ());
                } else {
                    let newest = players.scene().at(Moment(client.tick().0));
                    client.step(players.kind(), |player, input, _| {
                        _ = players.controller().step(player, *input, &newest)
                    });
                }
            }
            while client.poll_event().is_some() {}
            let id = ClientId(index as u64);
            if let Some(tap) = self.tap.as_mut().filter(|_| index == 0) {
                while let Some(datagram) = self.server.poll_datagram(id) {
                    tap.push(datagram.to_vec());
                    client.handle_datagram(self.now, datagram);
                }
                self.server.exchange_locally(self.now, id, client);
            } else {
                self.network.exchange(self.now, &mut self.server, id, client);
            }
        }
    }

    pub(crate) fn entity(&self, index: u64) -> Entity {
        self.server.owned_by(ClientId(index))[0]
    }

    pub(crate) fn player(&self, index: u64) -> Character {
        self.server.get(self.host.kind(), self.entity(index)).unwrap()
    }

    /// Late input, interference and unexplained.
    pub(crate) fn corrections(&self) -> [u64; 3] {
        self.clients
            .iter()
            .map(|(client, _)| client.stats().corrections)
            .fold([0; 3], |sum, more| [sum[0] + more.late_input, sum[1] + more.interference, sum[2] + more.unexplained])
    }

    /// Whether every client has the first `count` solids where the server has them now.
    pub(crate) fn scenes_agree(&self, count: u32) -> bool {
        let poses = |players| (0..count).map(move |solid| pose(players, SolidId::new(solid), self.server.tick()));
        self.clients.iter().all(|(_, players)| poses(players).eq(poses(&self.host)))
    }
}

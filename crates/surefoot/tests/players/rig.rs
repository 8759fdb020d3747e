use std::time::Duration;

use surefoot::Players;
use surefoot::collide::{Shape, Solid, World};
use surefoot::glam::Vec3;
use surefoot::motion::{Character, Command, FirstPerson, FirstPersonSettings};
use surefoot::net::*;

pub(crate) struct End {
    pub(crate) protocol: Protocol<Command>,
    pub(crate) players: Players<FirstPerson>,
}

pub(crate) struct Match {
    pub(crate) server: Server<Command>,
    pub(crate) host: Players<FirstPerson>,
    pub(crate) clients: Vec<(Client<Command>, Players<FirstPerson>)>,
    pub(crate) starts: Vec<Vec3>,
    pub(crate) script: fn(usize, Tick) -> Command,
    network: SimulatedNetwork,
    now: Duration,
}

pub(crate) fn block(size: [f32; 3], centre: [f32; 3]) -> Solid {
    Solid::new(Shape::cuboid(size).unwrap()).at(centre)
}

pub(crate) fn floor() -> Solid {
    block([400.0, 1.0, 400.0], [0.0, -0.5, 0.0])
}

impl End {
    pub(crate) fn new(solids: impl IntoIterator<Item = Solid>, adjust: impl FnOnce(&mut FirstPersonSettings)) -> Self {
        let (mut protocol, mut settings) = (Protocol::new(Settings::default()).unwrap(), Default::default());
        adjust(&mut settings);
        let controller = FirstPerson::new(settings, 60).unwrap();
        let players = Players::new(&mut protocol, controller, World::new(solids).unwrap()).unwrap();
        Self { protocol, players }
    }
}

impl Match {
    pub(crate) fn new(host: &End, guest: &End, starts: &[[f32; 3]]) -> Self {
        let bad = Conditions::new(Duration::from_millis(150), Duration::from_millis(20), 0.2);
        let mut server = Server::new(&host.protocol);
        (0..starts.len()).for_each(|id| server.connect(ClientId(id as u64)).unwrap());
        Self {
            server,
            host: host.players.clone(),
            clients: starts.iter().map(|_| (Client::new(&guest.protocol), guest.players.clone())).collect(),
            starts: starts.iter().map(|&start| start.into()).collect(),
            script: |_, _| Command::default(),
            network: SimulatedNetwork::new(bad, bad, 1).unwrap(),
            now: Duration::ZERO,
        }
    }

    pub(crate) fn play(&mut self, seconds: u32) -> &mut Self {
        (0..seconds * 60).for_each(|_| self.frame());
        self
    }

    pub(crate) fn frame(&mut self) {
        self.now += Duration::from_nanos(16_666_667);
        while let Some(event) = self.server.poll_event() {
            if let ServerEvent::Joined(owner) = event {
                let player = Character::at(self.starts[owner.0 as usize]);
                self.server.spawn(self.host.kind(), Some(owner), &player).unwrap();
            }
        }
        while self.server.next_tick(self.now) {
            self.host.step_server(&mut self.server, |_, _, _, _| ());
        }
        for (index, (client, players)) in self.clients.iter_mut().enumerate() {
            while client.next_tick(self.now, |tick| (self.script)(index, tick)) {
                players.step_client(client, |_, _, _, _| ());
            }
            self.network.exchange(self.now, &mut self.server, ClientId(index as u64), client);
        }
    }

    pub(crate) fn player(&self, index: u64) -> Character {
        self.server.get(self.host.kind(), self.server.owned_by(ClientId(index))[0]).unwrap()
    }

    /// Late input, interference and unexplained.
    pub(crate) fn corrections(&self) -> [u64; 3] {
        self.clients
            .iter()
            .map(|(client, _)| client.stats().corrections)
            .fold([0; 3], |sum, more| [sum[0] + more.late_input, sum[1] + more.interference, sum[2] + more.unexplained])
    }
}

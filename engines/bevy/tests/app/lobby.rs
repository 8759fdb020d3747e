//! A server's app and its clients', joined by simulated links as a transport of a game's own would.

use std::time::Duration;

use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::motion::Command;
use bevy_surefoot::surefoot::net::{ClientStats, Conditions, Link, Settings};
use bevy_surefoot::{NetEntities, NetInput};

use crate::harness::*;

pub(crate) struct Lobby<I = Command> {
    pub(crate) server: App,
    pub(crate) clients: Vec<App>,
    links: Vec<[Link; 2]>,
    game: Box<dyn Fn(&mut App)>,
    input: std::marker::PhantomData<I>,
}

/// The number of an app's player, or 0 on a server.
#[derive(Resource)]
pub(crate) struct Seat(pub(crate) u64);

impl<I: NetInput> Lobby<I> {
    pub(crate) fn new(clients: usize, game: impl Fn(&mut App) + 'static) -> Self {
        Self::starting(StartServer::without_socket(), clients, game)
    }

    pub(crate) fn starting(start: StartServer, clients: usize, game: impl Fn(&mut App) + 'static) -> Self {
        let mut server = app_with(|app| game(app.insert_resource(Seat(0))));
        server.world_mut().trigger(start);
        assert_eq!(server.frames(3).errors(), [""; 0]);
        let mut lobby = Self { server, clients: Vec::new(), links: Vec::new(), game: Box::new(game), input: default() };
        (0..clients).for_each(|_| _ = lobby.join());
        lobby
    }

    /// Through 100 ms with some jitter and loss.
    pub(crate) fn join(&mut self) -> &mut App {
        let number = self.clients.len() as u64 + 1;
        let mut client = app_with(|app| (self.game)(app.insert_resource(Seat(number))));
        client.world_mut().trigger(Connect::without_socket());
        self.end().connect(ClientId(number)).unwrap();
        let conditions = Conditions::from_round_trip(Duration::from_millis(100), Duration::from_millis(10), 0.05);
        self.links.push([0, 1].map(|way| Link::new(conditions, 2 * number + way).unwrap()));
        self.clients.push(client);
        self.clients.last_mut().unwrap()
    }

    pub(crate) fn end(&mut self) -> Mut<'_, NetServer<I>> {
        self.server.world_mut().resource_mut()
    }

    pub(crate) fn play(&mut self, frames: usize) -> &mut Self {
        for _ in 0..frames {
            self.server.update();
            self.clients.iter_mut().for_each(App::update);
            self.exchange();
        }
        self
    }

    fn exchange(&mut self) {
        let now = self.server.world().resource::<Time<Real>>().elapsed();
        let Some(mut server) = self.server.world_mut().get_resource_mut::<NetServer<I>>() else { return };
        let server_time = server.now();
        for ((app, [up, down]), id) in self.clients.iter_mut().zip(&mut self.links).zip((1..).map(ClientId)) {
            let client_time = app.world().resource::<Time<Real>>().elapsed();
            let Some(mut client) = app.world_mut().get_resource_mut::<NetClient<I>>() else { continue };
            while let Some(datagram) = client.poll_datagram(client_time) {
                up.send(now, datagram);
            }
            while let Some(datagram) = server.poll_datagram(id) {
                down.send(now, datagram);
            }
            while let Some(datagram) = up.receive(now) {
                server.handle_datagram(server_time, id, datagram);
            }
            while let Some(datagram) = down.receive(now) {
                client.handle_datagram(client_time, datagram);
            }
        }
    }

    pub(crate) fn stats(&self, client: usize) -> ClientStats {
        self.clients[client].world().resource::<NetClient<I>>().stats()
    }

    /// A client's copy of a server's entity.
    pub(crate) fn copy(&self, client: usize, original: Entity) -> Option<Entity> {
        self.clients[client].world().resource::<NetEntities>().get(*self.server.world().get::<NetId>(original)?)
    }

    pub(crate) fn player(&mut self, client: ClientId) -> Entity {
        let owned = self.server.all::<With<NetOwner>>();
        owned.into_iter().find(|&entity| self.server.the::<NetOwner>(entity).0 == client).unwrap()
    }

    #[track_caller]
    pub(crate) fn assert_sound(&mut self) {
        for client in 0..self.clients.len() {
            assert_eq!(self.stats(client).corrections.unexplained, 0);
            assert!(self.stats(client).predicted_ticks > 30);
        }
        for app in self.clients.iter_mut().chain([&mut self.server]) {
            assert_eq!(app.errors(), [""; 0]);
        }
    }
}

/// Gives each who joins a player, two metres from the last.
pub(crate) fn seat_players<B: Bundle + Default>(app: &mut App) -> &mut App {
    app.add_observer(|joined: On<ClientJoined>, mut commands: Commands| {
        let place = Transform::from_xyz(2.0 * (joined.client.0 % 8) as f32, 0.5, 0.0);
        commands.spawn((B::default(), place, NetOwner(joined.client)));
    })
}

pub(crate) fn in_pixels() -> Settings {
    let mut settings = Settings::default();
    (settings.space.size, settings.interest_radius, settings.snap_distance) = (16_384.0, 2000.0, 64.0);
    settings
}

/// What the player at an app holds.
#[derive(Resource, Default)]
pub(crate) struct Held(pub(crate) Command);

pub(crate) fn held(held: Option<Res<Held>>) -> Command {
    held.map_or_else(default, |held| held.0)
}

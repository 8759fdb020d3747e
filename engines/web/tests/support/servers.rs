//! Servers that the tests run in their own process, in virtual time.

use std::time::Duration;

use surefoot::collide::{Shape, Shape2d, Solid, Solid2d, World, World2d};
use surefoot::motion::{Character, Character2d, Command, Command2d, FirstPerson, Look, Platformer, PlatformerSettings};
use surefoot::net::{ClientId, Protocol, Server, ServerEvent, Settings, Tick};
use surefoot::wire::{Value, Wire};
use surefoot::{Players, Players2d};
use wasm_bindgen::prelude::*;

const CLIENT: ClientId = ClientId(7);

type Result<T = ()> = std::result::Result<T, JsError>;
type Frame = dyn FnMut(Duration, &[u8]) -> Result<Vec<JsValue>>;

#[derive(Clone, Copy, Wire)]
struct Pedal {
    throttle: i8,
}

#[derive(Clone, Copy, Wire)]
struct Cart {
    distance: i32,
}

/// A match with one client.
#[wasm_bindgen]
pub struct Match(Box<Frame>);

#[wasm_bindgen]
impl Match {
    /// The view is turned at the spawn and at tick 200. Somebody else goes along X at 3 m/s.
    pub fn turning() -> Result<Match> {
        let floor = Solid::new(Shape::cuboid([200.0, 1.0, 200.0])?).at([0.0, -0.5, 0.0]);
        let mut protocol = Protocol::<Command>::new(Settings::default())?;
        let players = Players::new(&mut protocol, FirstPerson::new(Default::default(), 60)?, World::new([floor])?)?;
        let mut spawned = None;
        serve(&protocol, move |server, has_joined| {
            if has_joined {
                let player = server.spawn(players.kind(), Some(CLIENT), &Character::default())?;
                players.turn_view(server, player, Look::new(90.0, 0.0))?;
                spawned = Some((player, server.spawn(players.kind(), None, &Character::default())?));
            }
            players.step_server(server, |_, _, _, _| ());
            let Some((player, other)) = spawned else { return Ok(()) };
            if server.tick() == Tick(200) {
                players.turn_view(server, player, Look::new(-90.0, 45.0))?;
            }
            let mut walker = Character::at([server.tick().0 as f32 / 20.0, 0.0, 5.0]);
            walker.velocity.x = 3.0;
            Ok(server.set(players.kind(), other, &walker)?)
        })
    }

    /// Somebody stands in the way, at an X of 100.
    pub fn crowded() -> Result<Match> {
        let floor = Solid2d::new(Shape2d::rectangle([3000.0, 32.0])?).at([0.0, 28.0]);
        let mut protocol = Protocol::<Command2d>::new(Settings::default())?;
        let controller = Platformer::new(PlatformerSettings::with(|it| it.blocked_by_characters = true), 60)?;
        let players = Players2d::new(&mut protocol, controller, World2d::new([floor])?)?.in_crowd();
        serve(&protocol, move |server, has_joined| {
            if has_joined {
                server.spawn(players.kind(), Some(CLIENT), &Character2d::default())?;
                server.spawn(players.kind(), None, &Character2d::at([100.0, 0.0]))?;
            }
            players.step_server(server, |_, _, _, _| ());
            Ok(())
        })
    }

    /// No cart goes further than 10 in a tick.
    pub fn sanitised() -> Result<Match> {
        let mut protocol = Protocol::<Pedal>::new(Settings::default())?;
        protocol.sanitise_with(|pedal| pedal.throttle = pedal.throttle.min(10));
        let carts = protocol.add_kind::<Cart>("cart")?;
        serve(&protocol, move |server, has_joined| {
            if has_joined {
                server.spawn(carts, Some(CLIENT), &Cart { distance: 0 })?;
            }
            server.step(carts, |cart, pedal, _| cart.distance += i32::from(pedal.throttle));
            Ok(())
        })
    }

    /// Takes a datagram, unless it is empty, runs the ticks that are due, and returns the server's datagrams.
    pub fn exchange(&mut self, frame: u32, datagram: &[u8]) -> Result<Vec<JsValue>> {
        (self.0)(Duration::from_secs(frame.into()) / 60, datagram)
    }
}

fn serve<I: Value + 'static>(
    protocol: &Protocol<I>,
    mut tick: impl FnMut(&mut Server<I>, bool) -> Result + 'static,
) -> Result<Match> {
    let mut server = Server::new(protocol);
    server.connect(CLIENT)?;
    Ok(Match(Box::new(move |now, datagram| {
        if !datagram.is_empty() {
            server.handle_datagram(now, CLIENT, datagram);
        }
        while server.next_tick(now) {
            let mut has_joined = false;
            while let Some(event) = server.poll_event() {
                has_joined |= matches!(event, ServerEvent::Joined { .. });
            }
            tick(&mut server, has_joined)?;
        }
        Ok(std::iter::from_fn(|| Some(server.poll_datagram(CLIENT)?.to_vec().into())).collect())
    })))
}

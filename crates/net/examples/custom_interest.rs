//! An interest rule of your own: fog of war. A client always has its own team, and others only nearby or once revealed.

use std::collections::BTreeSet;
use std::time::Duration;

use glam::Vec2;
use surefoot_net::wire::Wire;
use surefoot_net::{
    Client, ClientId, Entity, Error, Interest, Kind, Protocol, Reach, Server, ServerEvent, Settings, Sighting,
};

#[derive(Wire, Debug)]
struct Unit {
    #[wire(position, interpolate)]
    position: Vec2,
    team: u8,
}

struct FogOfWar {
    units: Kind<Unit>,
    revealed: BTreeSet<Entity>,
}

impl Interest for FogOfWar {
    fn is_relevant(&self, sighting: &Sighting) -> bool {
        let Some(unit) = sighting.state(self.units) else { return true };
        // Seeing a little further what is seen already keeps it from flickering at the edge.
        let sight = if sighting.was_relevant { 35.0 } else { 30.0 };
        sighting.viewers(self.units).any(|viewer| viewer.team == unit.team)
            || sighting.distance.is_some_and(|distance| distance < sight)
            || self.revealed.contains(&sighting.entity)
    }
}

fn main() -> Result<(), Error> {
    // Friends are seen at any distance, so the rule must be asked about everything.
    let mut settings = Settings::default();
    settings.reach = Reach::Everything;
    let mut protocol = Protocol::<()>::new(settings)?;
    let units = protocol.add_kind::<Unit>("unit")?;

    let (mut server, mut client, id) = (Server::new(&protocol), Client::new(&protocol), ClientId(1));
    server.set_interest(FogOfWar { units, revealed: BTreeSet::new() });
    server.connect(id)?;
    let unit = |x: f32, team: u8| Unit { position: Vec2::new(x, 0.0), team };
    server.spawn(units, None, &unit(900.0, 1))?;
    server.spawn(units, None, &unit(20.0, 2))?;
    let lurker = server.spawn(units, None, &unit(80.0, 2))?;

    for frame in 1..=120 {
        let now = Duration::from_secs(frame) / 60;
        if let Some(ServerEvent::Joined { client: owner, .. }) = server.poll_event() {
            server.spawn(units, Some(owner), &unit(0.0, 1))?;
        }
        while server.next_tick(now) {}
        while client.next_tick(now, |_| ()) {}
        server.exchange_locally(now, id, &mut client);

        if frame.is_multiple_of(60) {
            let seen: Vec<_> = client.entities(units).map(|(_, unit)| (unit.position.x, unit.team)).collect();
            println!("after {now:?} the client has {seen:?}");
            server.interest_mut::<FogOfWar>().map(|fog| fog.revealed.insert(lurker));
        }
    }
    Ok(())
}

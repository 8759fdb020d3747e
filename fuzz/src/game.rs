//! A small game that uses every kind of field, record and message.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::Duration;

use glam::Vec3;
use surefoot_net::wire::{Text, Wire};
use surefoot_net::*;

pub(crate) const ID: ClientId = ClientId(1);

#[derive(Wire)]
pub(crate) struct Input {
    push: f32,
    #[wire(bits = 3)]
    buttons: u8,
    seen: Seen,
}

#[derive(Wire, Default)]
struct Thing {
    #[wire(position, interpolate)]
    position: Vec3,
    #[wire(rotation, interpolate)]
    rotation: [f32; 4],
    #[wire(angle, interpolate, deadband = 1.0)]
    angle: Option<f32>,
    #[wire(varint, others_only)]
    score: i64,
    name: Text<5>,
    target: Option<Entity>,
}

struct Rules {
    protocol: Protocol<Input>,
    things: Kind<Thing>,
    shots: Kind<u8>,
    bytes: [Channel<Vec<u8>>; 4],
    counts: Channel<Option<Tick>>,
}

static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::new().unwrap());

pub(crate) struct Game {
    pub(crate) server: Server<Input>,
    pub(crate) client: Client<Input>,
    props: Vec<Entity>,
}

impl Rules {
    fn new() -> Result<Self, Error> {
        let mut settings = Settings::default();
        (settings.max_entities, settings.max_message, settings.max_datagram) = (64, 1024, 320);
        let mut protocol = Protocol::new(settings)?;
        let (things, shots) = (protocol.add_kind("thing")?, protocol.add_kind("shot")?);
        let counts = protocol.add_channel("counts", Direction::Both, Delivery::Ordered)?;
        let mut add = |delivery| protocol.add_bytes_channel(&format!("{delivery:?}"), Direction::Both, delivery);
        let bytes =
            [add(Delivery::Ordered)?, add(Delivery::Unordered)?, add(Delivery::Unreliable)?, add(Delivery::Latest)?];
        Ok(Self { protocol, things, shots, bytes, counts })
    }
}

fn walk(thing: &mut Thing, input: &Input, step: &Step) {
    thing.position.x += input.push;
    if input.buttons == 1 {
        step.spawn(RULES.shots, &4);
        step.once(0);
    }
}

fn fly(fuel: &mut u8, _: &Input, step: &Step) {
    *fuel = fuel.saturating_sub(1);
    if *fuel == 0 {
        step.despawn();
    }
}

impl Game {
    pub(crate) fn new() -> Self {
        let mut server = Server::new(&RULES.protocol);
        server.connect(ID).unwrap();
        Self { server, client: Client::new(&RULES.protocol), props: Vec::new() }
    }

    pub(crate) fn frame(&mut self, now: Duration) {
        while let Some(event) = self.server.poll_event() {
            if let ServerEvent::Joined { client: owner, .. } = event {
                self.server.spawn(RULES.things, Some(owner), &Thing::default()).ok();
            }
        }
        while self.server.next_tick(now) {
            let mut claim = None;
            self.server.step(RULES.shots, fly);
            self.server.step(RULES.things, |thing, input, step| {
                walk(thing, input, step);
                claim = Some((step.tick, input.seen));
            });
            black_box(claim.map(|(tick, seen)| self.server.past(ID, tick, seen).entities(RULES.things).count()));
            self.stir();
        }
        let seen = self.client.seen();
        while self.client.next_tick(now, |tick| Input { push: 0.1, buttons: (tick.0 % 7) as u8, seen }) {
            self.client.step(RULES.things, walk);
            self.client.step(RULES.shots, fly);
        }
        black_box(self.client.entities(RULES.things).count() + self.client.entities(RULES.shots).count());
        black_box(self.client.owned().filter_map(|entity| self.client.predicted(RULES.things, entity)).count());
        black_box((self.client.poll_event(), self.client.diagnose(), self.server.diagnose(ID)));
        self.talk();
    }

    /// Props come, move out of interest, change hands and go.
    fn stir(&mut self) {
        let (tick, things) = (self.server.tick().0, RULES.things);
        let thing = Thing { position: Vec3::X * (tick % 20 * 15) as f32, angle: Some(tick as f32), ..Thing::default() };
        match (tick % 8, self.props.first().copied()) {
            (0, _) => self.props.extend(self.server.spawn(things, None, &thing)),
            (1, Some(prop)) => drop(self.server.set_owner(prop, (tick % 16 == 1).then_some(ID))),
            (2, Some(_)) if self.props.len() > 2 => drop(self.server.despawn(self.props.remove(0))),
            (3, Some(prop)) => drop(self.server.teleport(things, prop, &thing)),
            _ => self.props.iter().for_each(|&prop| drop(self.server.set(things, prop, &thing))),
        }
    }

    fn talk(&mut self) {
        let tick = self.server.tick();
        let (channel, message) =
            (RULES.bytes[tick.0 as usize % 4], vec![1; if tick.0.is_multiple_of(5) { 320 } else { 2 }]);
        black_box((self.server.send(channel, ID, &message).ok(), self.client.send(channel, &message).ok()));
        black_box((self.server.send(RULES.counts, ID, &Some(tick)).ok(), self.client.send(RULES.counts, &None).ok()));
        black_box((self.server.receive(channel), self.client.receive(channel)));
        black_box((self.server.receive(RULES.counts), self.client.receive(RULES.counts)));
    }
}

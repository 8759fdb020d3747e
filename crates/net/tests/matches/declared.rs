//! What a scripting language does: no Rust type describes the input or the state.

use std::time::Duration;

use glam::Vec2;
use surefoot_net::wire::{Field, Record, SchemaBuilder, Wire};
use surefoot_net::*;

use crate::harness::bad_link;

#[derive(Wire)]
struct Stick {
    #[wire(bits = 5)]
    push: i8,
}

#[derive(Wire, Default)]
struct Puck {
    #[wire(position, interpolate)]
    at: Vec2,
}

#[test]
fn a_client_that_declares_its_fields_at_run_time_predicts_against_a_typed_server() {
    let mut typed = Protocol::<Stick>::new(Settings::default()).unwrap();
    let pucks = typed.add_kind::<Puck>("puck").unwrap();

    let (mut input, mut state) = (SchemaBuilder::new(), SchemaBuilder::new());
    input.add::<i8>(Field::new("push").bits(5));
    state.add::<Vec2>(Field::new("at").position().interpolate());
    let (input, state) = (input.build().unwrap(), state.build().unwrap());
    let (push, at) = (input.key::<i8>("push").unwrap(), state.key::<Vec2>("at").unwrap());
    let mut declared = Protocol::<Record>::declared(Settings::default(), input.clone()).unwrap();
    let records = declared.add_declared_kind("puck", state).unwrap();

    let (mut server, mut client) = (Server::new(&typed), Client::new(&declared));
    let mut network = SimulatedNetwork::new(bad_link(), bad_link(), 1).unwrap();
    server.connect(ClientId(0)).unwrap();
    for now in (0..500).map(|frame| Duration::from_millis(10 * frame)) {
        network.exchange(now, &mut server, ClientId(0), &mut client);
        if let Some(ServerEvent::Joined { client: owner, .. }) = server.poll_event() {
            server.spawn(pucks, Some(owner), &Puck::default()).unwrap();
        }
        while server.next_tick(now) {
            server.step(pucks, |puck, stick, step| puck.at += f32::from(stick.push) * step.dt);
        }
        let sample = |Tick(tick)| {
            let mut stick = Record::new(&input);
            stick.set(push, &((tick % 13) as i8));
            stick
        };
        while client.next_tick(now, sample) {
            client.step(records, |puck, stick, step| {
                puck.set(at, &(puck.get(at) + f32::from(stick.get(push)) * step.dt))
            });
        }
    }
    assert!(client.entities(records).next().unwrap().1.get(at).x > 20.0);
    assert!(client.entities(records.cast::<Puck>()).next().unwrap().1.at.x > 20.0);
    assert!(client.stats().predictions_checked > 50 && client.stats().corrections.total() == 0);
}

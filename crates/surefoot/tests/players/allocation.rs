use std::time::Duration;

use surefoot::motion::{Buttons, Character, Command, FirstPerson, FirstPersonSettings};
use surefoot::net::*;

use crate::rig::{End, block, floor};

const PLAYERS: u64 = 12;

/// Round a circle of about 13 m, jumping now and then.
fn roam(ClientId(player): ClientId, Tick(tick): Tick) -> Command {
    let buttons = if (tick + 17 * player).is_multiple_of(90) { Buttons::JUMP } else { Buttons::NONE };
    Command::new([0.0, 1.0], ((tick + 30 * player) % 360) as f32, (tick % 40) as f32, buttons)
}

/// Allocations and what the server did, in 20 seconds that follow a minute in which its buffers could grow. All of the
/// server's work counts, and none of the clients' or the links'.
fn steady(mut rules: impl FnMut(&mut Server<Command>)) -> (u64, [ServerStats; 2]) {
    let mut settings = Settings::default();
    (settings.interest_radius, settings.stagger_above) = (12.0, 4);
    let controller = FirstPerson::new(FirstPersonSettings::default(), 60).unwrap();
    let End { protocol, players } = End::with(settings, controller, [floor(), block([3.0, 0.4, 3.0], [4.0, 0.0, 4.0])]);
    let (mut server, mut host) = (Server::new(&protocol), players.clone());
    let lossy = Conditions::from_round_trip(Duration::from_millis(150), Duration::from_millis(20), 0.2);
    let join = |id| {
        server.connect(ClientId(id)).unwrap();
        (ClientId(id), Client::new(&protocol), players.clone(), [id, !id].map(|seed| Link::new(lossy, seed).unwrap()))
    };
    let mut guests: Vec<_> = (0..PLAYERS).map(join).collect();

    let (mut allocations, mut before, mut datagram) = (0, ServerStats::default(), Vec::with_capacity(1200));
    for frame in 0..80 * 60 {
        if frame == 60 * 60 {
            (allocations, before) = (0, server.stats());
        }
        let now = Duration::from_secs(frame) / 60;
        let mut count = |work: &mut dyn FnMut()| allocations += allocation_counter::measure(work).count_total;
        count(&mut || {
            while let Some(event) = server.poll_event() {
                if let ServerEvent::Joined { client: owner, .. } = event {
                    server.spawn(host.kind(), Some(owner), &Character::at([2.0 * owner.0 as f32, 1.0, 0.0])).unwrap();
                }
            }
            while server.next_tick(now) {
                rules(&mut server);
                host.step_server(&mut server, |_, _, _, _| ());
                host.send_changes(&mut server).unwrap();
            }
        });
        for (id, client, players, [up, down]) in &mut guests {
            loop {
                datagram.clear();
                count(&mut || datagram.extend_from_slice(server.poll_datagram(*id).unwrap_or_default()));
                if datagram.is_empty() {
                    break;
                }
                down.send(now, &datagram);
            }
            while let Some(datagram) = down.receive(now) {
                client.handle_datagram(now, datagram);
            }
            players.receive_changes(client).unwrap();
            while client.next_tick(now, |tick| roam(*id, tick)) {
                players.step_client(client, |_, _, _, _| ());
            }
            while let Some(datagram) = client.poll_datagram(now) {
                up.send(now, datagram);
            }
            while let Some(datagram) = up.receive(now) {
                count(&mut || server.handle_datagram(now, *id, datagram));
            }
        }
    }
    (allocations, [before, server.stats()])
}

#[test]
fn a_steady_server_tick_allocates_nothing_though_datagrams_are_lost_and_players_come_into_view() {
    let (allocations, [before, after]) = steady(|_| ());
    assert_eq!(allocations, 0);
    assert!(after.inputs_run - before.inputs_run > PLAYERS * 1190);
    assert!(after.entity_updates - before.entity_updates > PLAYERS * 400 * 3);
    assert!(after.datagrams_lost - before.datagrams_lost > PLAYERS * 40);
    assert!(after.snapshot_bits.life_cycle - before.snapshot_bits.life_cycle > 20_000);
}

#[test]
fn the_count_notices_a_single_allocation() {
    let wasteful = |server: &mut Server<Command>| {
        if server.tick() == Tick(70 * 60) {
            std::hint::black_box(Box::new(server.tick()));
        }
    };
    assert_eq!(steady(wasteful).0, 1);
}

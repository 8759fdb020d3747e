//! What a stranger who joins by a link gets: the world, and the players' names.

use std::time::Duration;

use surefoot::arena::ArenaSettings;
use surefoot::level::Level;
use surefoot::motion::Sampler;
use surefoot::net::{ClientId, Conditions, SimulatedNetwork, Status};
use surefoot_games::blobs::Blobs;
use surefoot_games::names::{Register, Roster, usual_name};
use surefoot_games::shooter::Shooter;
use surefoot_games::{Hosting, Linked, Playing, Tuning};

/// Each guest joins a second after the last, from the packed world. Returns what the last one calls them all.
fn names_after_joining<G: Linked>(game: &G, names: &[&str]) -> Vec<String> {
    let link = Conditions::from_round_trip(Duration::from_millis(80), Duration::from_millis(10), 0.2);
    let (mut host, mut network) = (game.host(), SimulatedNetwork::new(link, link, 3).unwrap());
    let (mut register, copy) = (Register::new(game.names().unwrap()), G::unpack(&game.pack().unwrap()).unwrap());
    host.retune(&Tuning::default()).unwrap();
    let mut guests = Vec::new();
    for frame in 0..100 * (names.len() + 2) {
        if let Some(name) = names.get(frame / 100).filter(|_| frame % 100 == 0) {
            host.server().connect(ClientId(guests.len() as u64)).unwrap();
            guests.push((copy.person(Sampler::default()).unwrap(), Roster::new(copy.names().unwrap(), name)));
        }
        let now = Duration::from_millis(10 * frame as u64);
        host.update(now).unwrap();
        register.update(host.server());
        for ((person, roster), id) in guests.iter_mut().zip((0..).map(ClientId)) {
            person.update(now);
            roster.update(person.client());
            network.exchange(now, host.server(), id, person.client());
        }
    }
    assert!(guests.iter_mut().all(|(person, _)| *person.client().status() == Status::Playing));
    let known = |roster: &Roster| (0..names.len() as u64).map(|id| roster.name(ClientId(id))).collect::<Vec<_>>();
    assert_eq!(known(&guests[0].1), known(&guests[names.len() - 1].1));
    known(&guests[0].1)
}

#[test]
fn a_packed_world_passes_the_handshake_and_everyone_hears_each_tidied_name() {
    let given = [" Zoë\n\u{202e}<b> ", "", &"é".repeat(40)];
    let expected = ["Zoë<b>".to_owned(), usual_name(ClientId(1)), "é".repeat(16)];
    assert_eq!(names_after_joining(&Shooter::for_people(&Level::course()).unwrap(), &given), expected);
    let settings = ArenaSettings::with(|world| world.pellets = 7);
    assert_eq!(names_after_joining(&Blobs::for_people(&settings).unwrap(), &given), expected);
}

#[test]
fn a_world_that_was_cut_off_is_refused() {
    let packed = Shooter::for_people(&Level::course()).unwrap().pack().unwrap();
    for length in (0..packed.len()).step_by(packed.len() / 40) {
        assert!(Shooter::unpack(&packed[..length]).is_err(), "{length}");
    }
    assert!(Blobs::unpack(b"{\"pellets\"").is_err());
}

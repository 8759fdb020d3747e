//! Matches that people play, with settings that change.

use std::time::Duration;

use surefoot::arena::ArenaSettings;
use surefoot::level::{Level, Level2d};
use surefoot::motion::{Look, Sampler};
use surefoot::net::{ClientId, Conditions, SimulatedNetwork};
use surefoot_games::blobs::Blobs;
use surefoot_games::platformer::Platforms;
use surefoot_games::shooter::Shooter;
use surefoot_games::{Game, Hosting, Playing, Presenting, Tuning};

const FRAME: Duration = Duration::from_millis(10);

struct Party<G: Game> {
    game: G,
    host: G::Host,
    people: Vec<G::Person>,
    network: SimulatedNetwork,
    now: Duration,
}

impl<G: Game> Party<G> {
    fn of_one(game: G) -> Self {
        let link = Conditions::new(Duration::from_millis(150), Duration::from_millis(10), 0.05);
        let (host, network) = (game.host(), SimulatedNetwork::new(link, link, 7).unwrap());
        let mut party = Self { game, host, people: Vec::new(), network, now: Duration::ZERO };
        party.host.retune(&Tuning::default()).unwrap();
        party.join();
        party
    }

    fn join(&mut self) {
        self.host.server().connect(ClientId(self.people.len() as u64)).unwrap();
        self.people.push(self.game.person(Sampler::default()).unwrap());
        self.play(200);
    }

    fn play(&mut self, frames: u32) {
        for _ in 0..frames {
            self.now += FRAME;
            self.host.update(self.now).unwrap();
            for (person, id) in self.people.iter_mut().zip((0..).map(ClientId)) {
                person.update(self.now);
                self.network.exchange(self.now, self.host.server(), id, person.client());
            }
        }
    }

    /// How far a key that is held for a second takes someone.
    fn stride(&mut self, person: usize, key: &str) -> f32 {
        let start = self.people[person].progress().position.unwrap();
        for is_down in [true, false] {
            self.people[person].sampler().key(key, is_down);
            self.play(100);
        }
        self.people[person].progress().position.unwrap().distance(start)
    }

    fn picture(&mut self, person: usize) -> <G::Person as Presenting>::Picture {
        self.people[person].picture(FRAME.as_secs_f32()).unwrap()
    }
}

fn assert_is_played_and_retuned<G: Game>(game: G, key: &str, halve_speed: fn(&mut Tuning)) {
    let mut party = Party::of_one(game);
    assert_eq!(party.stride(0, "KeyZ"), 0.0);
    let usual = party.stride(0, key);

    // A refusal changes nothing.
    let mut tuning = Tuning::default();
    (tuning.first_person.run_speed, tuning.platformer.run_speed, tuning.arena.speed) = (-1.0, -1.0, -1.0);
    assert!(party.host.retune(&tuning).is_err());

    // The change comes in mid-stride for one, and before it joins for the other.
    tuning = Tuning::default();
    halve_speed(&mut tuning);
    party.host.retune(&tuning).unwrap();
    party.stride(0, if key == "KeyW" { "KeyS" } else { "KeyA" });
    party.join();
    for person in 0..2 {
        let share = party.stride(person, key) / usual;
        assert!((0.4..0.6).contains(&share), "{share}");
        assert_eq!(party.people[person].progress().first_unexplained, None);
        let here = party.people[person].progress().position.unwrap();
        assert!(party.host.ghosts().iter().any(|ghost| ghost.centre.distance(here) < 1.0));
    }
}

fn shooter() -> Shooter {
    Shooter::for_people(&Level::course()).unwrap()
}

#[test]
fn keys_move_a_shooter_by_the_hosts_settings() {
    assert_is_played_and_retuned(shooter(), "KeyW", |tuning| tuning.first_person.run_speed /= 2.0);
}

#[test]
fn keys_move_a_platformer_by_the_hosts_settings() {
    let game = Platforms::for_people(&Level2d::course(), 1.0).unwrap();
    assert_is_played_and_retuned(game, "KeyD", |tuning| tuning.platformer.run_speed /= 2.0);
}

#[test]
fn keys_move_a_blob_by_the_hosts_settings() {
    let game = Blobs::for_people(&ArenaSettings::with(|world| world.pellets = 0)).unwrap();
    assert_is_played_and_retuned(game, "KeyD", |tuning| tuning.arena.speed /= 2.0);
}

#[test]
fn everyone_hears_of_a_hit_with_the_box_where_the_shooter_saw_it() {
    let mut party = Party::of_one(shooter());
    party.join();
    // The second walks along the first's avenue.
    let players = party.host.server.entities(party.game.players());
    let [(_, gunner), (victim, mut runner)] = players.collect::<Vec<_>>()[..] else { panic!("two have joined") };
    runner.teleport(gunner.position + gunner.look.forward() * 4.0);
    party.host.server.teleport(party.game.players(), victim, &runner).unwrap();
    party.people[1].sampler().look = gunner.look;
    party.people[1].sampler().key("KeyW", true);
    party.play(100);

    let seen = party.picture(0);
    let target = seen.others[0].feet.with_y(seen.others[0].height / 2.0);
    party.people[0].sampler().look = Look::along(target - seen.camera.position);
    party.people[0].sampler().tap("MouseLeft");
    assert!(party.host.ghosts()[1].centre.distance(target) > 0.5);
    party.play(100);
    for person in 0..2 {
        let [report] = party.picture(person).reports[..] else { panic!("there was one shot") };
        assert_eq!((report.shooter, report.victim), (ClientId(0), Some(ClientId(1))));
        assert!(report.rewound.unwrap().centre.distance(target) < 0.05);
    }
}

#[test]
fn giving_up_leads_to_one_respawn() {
    let mut on_foot = Party::of_one(shooter());
    let mut side_on = Party::of_one(Platforms::for_people(&Level2d::course(), 1.0).unwrap());
    // Bound to "use" by default, which is how a respawn is asked for.
    on_foot.stride(0, "KeyE");
    side_on.stride(0, "KeyE");
    assert_eq!((on_foot.host.respawns(), side_on.host.respawns()), (0, 0));

    on_foot.people[0].give_up();
    side_on.people[0].give_up();
    on_foot.play(200);
    side_on.play(200);
    assert_eq!((on_foot.host.respawns(), side_on.host.respawns()), (1, 1));
}

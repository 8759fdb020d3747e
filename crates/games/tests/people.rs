//! Matches that people play, with settings that change.

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::de::DeserializeOwned;
use serde_json::json;
use surefoot::arena::ArenaSettings;
use surefoot::level::{Level, Level2d};
use surefoot::motion::{Look, Sampler};
use surefoot::net::{ClientId, Conditions, SimulatedNetwork, Status};
use surefoot_games::blobs::Blobs;
use surefoot_games::command_line::Filed;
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
        let link = Conditions::from_round_trip(Duration::from_millis(150), Duration::from_millis(10), 0.05);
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
fn giving_up_leads_to_one_respawn_in_the_same_view() {
    let mut on_foot = Party::of_one(shooter());
    let mut side_on = Party::of_one(Platforms::for_people(&Level2d::course(), 1.0).unwrap());
    // Bound to "use" by default, which is how a respawn is asked for.
    on_foot.stride(0, "KeyE");
    on_foot.stride(0, "KeyQ");
    side_on.stride(0, "KeyE");
    assert_eq!((on_foot.host.respawns(), side_on.host.respawns()), (0, 0));

    on_foot.people[0].give_up();
    side_on.people[0].give_up();
    on_foot.play(200);
    side_on.play(200);
    assert_eq!((on_foot.host.respawns(), side_on.host.respawns()), (1, 1));
    assert!(on_foot.picture(0).is_third_person);
}

/// Each step takes one more setting to an end of its range, or to somewhere between, while keys are mashed.
fn assert_survives_any_tuning<G: Game, S: Filed + DeserializeOwned>(game: &G, part: fn(&mut Tuning) -> &mut S) {
    const KEYS: [&str; 8] = ["KeyW", "KeyA", "KeyD", "KeyC", "KeyE", "KeyQ", "Space", "MouseLeft"];
    let ranged: Vec<_> = S::describe().into_iter().filter(|one| one.range.is_some() && one.default.is_f64()).collect();
    for seed in 0..8 {
        let (mut party, mut random) = (Party::of_one(game.clone()), Pcg32::seed_from_u64(seed));
        let (mut tuning, mut accepted) = (Tuning::default(), 0);
        party.join();
        for _ in 0..30 {
            let (setting, mut next) = (&ranged[random.random_range(0..ranged.len())], tuning.clone());
            let ((least, most), mut json) = (setting.range.clone().unwrap().into_inner(), json!(part(&mut next)));
            json[setting.name] = json!([least, most, random.random_range(least..=most)][random.random_range(0..3)]);
            *part(&mut next) = serde_json::from_value(json).unwrap();
            if party.host.retune(&next).is_ok() {
                (tuning, accepted) = (next, accepted + 1);
            }
            KEYS.into_iter().for_each(|key| party.people[0].sampler().key(key, random.random()));
            party.play(30);
            party.picture(0);
        }
        assert!(accepted > 10, "{accepted}");
        for person in &mut party.people {
            assert_eq!(*person.client().status(), Status::Playing);
            assert_eq!(person.progress().first_unexplained, None, "{seed}");
        }
    }
}

#[test]
fn no_tuning_ends_a_match_or_causes_an_unexplained_correction() {
    assert_survives_any_tuning(&shooter(), |all| &mut all.first_person);
    assert_survives_any_tuning(&shooter(), |all| &mut all.third_person);
    assert_survives_any_tuning(&Platforms::for_people(&Level2d::course(), 1.0).unwrap(), |all| &mut all.platformer);
    assert_survives_any_tuning(&Blobs::for_people(&ArenaSettings::default()).unwrap(), |all| &mut all.arena);
}

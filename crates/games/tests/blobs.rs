//! The blob game, in whole matches.

use std::time::Duration;

use surefoot::arena::{ArenaSettings, Command};
use surefoot::net::{Client, ClientId, Conditions, Settings, SimulatedNetwork};
use surefoot_games::blobs::{Blobs, Bot, Claim, Host, Input, Player};
use surefoot_games::{Game, Hosting, Playing};

const FRAME: Duration = Duration::from_millis(10);

struct Match {
    host: Host,
    bots: Vec<(ClientId, Bot)>,
    network: SimulatedNetwork,
    now: Duration,
}

impl Match {
    /// Over a round trip of 150 ms, with 20 ms of jitter and 20% loss.
    fn new(game: &Blobs) -> Self {
        let link = Conditions::from_round_trip(Duration::from_millis(150), Duration::from_millis(20), 0.2);
        let network = SimulatedNetwork::new(link, link, 1).unwrap();
        Self { host: game.host(), bots: Vec::new(), network, now: Duration::ZERO }
    }

    fn join(&mut self, game: &Blobs, ids: std::ops::Range<u64>) {
        for id in ids {
            self.host.server.connect(ClientId(id)).unwrap();
            self.bots.push((ClientId(id), game.bot(id)));
        }
    }

    fn play(&mut self, seconds: u32, mut watch: impl FnMut(&mut Self)) {
        for _ in 0..seconds * 100 {
            self.now += FRAME;
            self.host.update(self.now).unwrap();
            for (id, bot) in &mut self.bots {
                self.network.exchange(self.now, &mut self.host.server, *id, &mut bot.guest.client);
                bot.update(self.now);
            }
            watch(self);
        }
    }

    /// Unexplained, and from interference.
    fn corrections(&self) -> [u64; 2] {
        let all = self.bots.iter().map(|(_, bot)| bot.guest.client.stats().corrections);
        all.fold([0; 2], |sum, one| [sum[0] + one.unexplained, sum[1] + one.interference])
    }

    fn clients_with_the_servers_pellets(&self) -> usize {
        self.bots.iter().filter(|(_, bot)| bot.guest.pellets().iter().eq(self.host.pellets().iter())).count()
    }
}

fn game(change: impl FnOnce(&mut ArenaSettings)) -> Blobs {
    Blobs::new(ArenaSettings::with(change), Settings::default()).unwrap()
}

fn crowded(settings: &mut ArenaSettings) {
    (settings.width, settings.height, settings.merge_time, settings.pellet_mass) = (2000.0, 2000.0, 3.0, 1.3);
}

/// From the entities themselves, and not from the server's own books.
fn mass_in_play(game: &Blobs, host: &Host) -> f64 {
    let pieces = host.server.entities(game.players()).flat_map(|(_, player)| player.state.pieces).flatten();
    let lumps = host.server.entities(game.lumps()).map(|(_, lump)| lump);
    pieces.chain(lumps).map(|piece| f64::from(piece.mass)).sum::<f64>() + host.undigested_mass()
}

#[test]
fn every_grain_of_mass_is_accounted_for_in_every_frame() {
    for max_mass in [65_536.0, 150.0] {
        let game = game(|settings| {
            crowded(settings);
            settings.max_mass = max_mass;
        });
        let mut play = Match::new(&game);
        let check = |play: &mut Match| {
            let census = play.host.census();
            assert_eq!(mass_in_play(&game, &play.host), census.mass_in - census.mass_out, "{census:?}");
        };
        play.join(&game, 0..24);
        play.play(30, check);
        play.bots.drain(..4).for_each(|(id, _)| play.host.server.disconnect(id));
        // They go with the next tick.
        play.play(1, |_| {});
        play.play(40, check);

        let census = *play.host.census();
        let pellet = f64::from(play.host.pellets().piece(play.host.pellets().iter().next().unwrap()).mass);
        assert_eq!(census.mass_in, 22.0 * (24 + census.deaths) as f64 + pellet * census.pellets_eaten as f64);
        let counts = [census.pieces_eaten, census.lumps_eaten, census.deaths, census.splits, census.merges];
        assert!(counts.iter().all(|&count| count >= 5) && census.mass_out > 0.0, "{census:?}");
        let [unexplained, interference] = play.corrections();
        assert!(unexplained == 0 && interference <= census.pieces_eaten + census.forced_meals, "{census:?}");
    }
}

#[test]
fn growing_splitting_and_merging_cause_no_correction_and_so_hide_no_fault() {
    let game = game(crowded);
    let mut play = Match::new(&game);
    play.join(&game, 0..1);
    play.play(60, |_| {});
    let census = play.host.census();
    assert!(census.pellets_eaten > 200 && census.splits > 0 && census.merges > 0, "{census:?}");
    assert_eq!((play.corrections(), census.forced_meals), ([0, 0], 0));

    let (sabotaged, mut play) = (game.sabotaged().unwrap(), Match::new(&game));
    play.join(&sabotaged, 0..1);
    play.play(10, |_| {});
    assert!(matches!(play.corrections(), [(100..), 0]), "{:?}", play.corrections());
}

#[test]
fn early_and_late_clients_end_with_the_servers_pellets_through_a_narrow_link() {
    let mut netcode = Settings::default();
    (netcode.budget, netcode.max_message) = (6000, 1024);
    let game = Blobs::new(ArenaSettings::with(|settings| settings.pellets = 10_000), netcode).unwrap();
    let mut play = Match::new(&game);
    play.join(&game, 0..4);
    play.play(20, |_| {});
    play.join(&game, 4..6);
    play.play(2, |_| {});
    assert!(play.bots[5].1.guest.pellets().len() < 9000, "the whole field must not have fitted at once");
    play.host.is_fasting = true;
    play.play(25, |_| {});
    assert!(play.host.has_delivered_pellets() && play.host.census().pellets_eaten > 1000);
    assert_eq!(play.clients_with_the_servers_pellets(), 6);
}

#[test]
fn a_client_is_sent_those_in_its_rectangle_and_not_those_far_from_it() {
    let game = game(|_| {});
    let (mut play, mut seen) = (Match::new(&game), [0; 2]);
    play.join(&game, 0..20);
    play.play(3, |_| {});
    play.play(10, |play| {
        let server = &play.host.server;
        let Some(me) = server.get(game.players(), server.owned_by(ClientId(0))[0]) else { return };
        let area = game.arena().interest(&me.state).unwrap();
        for owned in (1..20).map(|id| server.owned_by(ClientId(id))) {
            let bounds = game.motor().rules().bounds(&server.get(game.players(), owned[0]).unwrap().state).unwrap();
            let is_sent = server.is_relevant(ClientId(0), owned[0]);
            // Interest lags, by a refresh or by the ticks from a respawn to a snapshot.
            seen[0] += u32::from(is_sent && area.overlaps(bounds));
            seen[1] += u32::from(if is_sent {
                !area.grown(400.0).overlaps(bounds)
            } else {
                area.shrunk([300.0; 2]).overlaps(bounds)
            });
            assert!(!server.is_relevant(ClientId(0), owned[1]));
        }
    });
    assert!(seen[0] > 1000 && seen[1] < 20, "{seen:?}");
}

/// Runs across the field for ten seconds with this claim in every input, and returns the mass that it gained and ate.
fn cheat(claim: Claim) -> (f32, u64) {
    let game = game(|settings| settings.pellets = 5000);
    let (mut play, mut client, id) = (Match::new(&game), Client::new(game.protocol()), ClientId(9));
    play.host.server.connect(id).unwrap();
    let mut drive = |play: &mut Match| {
        play.network.exchange(play.now, &mut play.host.server, id, &mut client);
        let command = Command::default().pointing([500.0, if play.now.as_secs() < 5 { 300.0 } else { -900.0 }]);
        while client.next_tick(play.now, |_| Input { command, claim }) {}
    };
    play.play(10, &mut drive);
    play.host.is_fasting = true;
    play.play(5, &mut drive);
    let Player { state, .. } = play.host.server.entities(game.players()).next().unwrap().1;
    (state.mass() - 22.0, play.host.census().pellets_eaten)
}

#[test]
fn a_client_grows_by_what_it_ate_whether_it_claims_more_or_nothing() {
    for claim in [Claim { slot: 0, total: 1_000_000 }, Claim { slot: 15, total: u32::MAX }, Claim::default()] {
        let (gained, eaten) = cheat(claim);
        assert!(eaten > 5 && gained == eaten as f32, "{gained} {eaten}");
    }
}

#[test]
fn bots_feed_in_the_other_feels_too() {
    for settings in [ArenaSettings::top_down(), ArenaSettings::thrust()] {
        let game = Blobs::new(settings, Settings::default()).unwrap();
        let mut play = Match::new(&game);
        play.join(&game, 0..4);
        play.play(20, |_| {});
        assert!(play.host.census().pellets_eaten > 40 && play.corrections()[0] == 0, "{:?}", play.host.census());
    }
}

#[test]
fn the_drawn_velocity_of_another_blob_is_that_of_its_piece() {
    let game = game(|settings| (settings.width, settings.height) = (900.0, 900.0));
    let (mut play, mut speeds) = (Match::new(&game), [0.0; 2]);
    play.join(&game, 0..2);
    play.play(2, |_| {});
    play.play(3, |play| {
        let other = play.host.server.owned_by(ClientId(1))[0];
        let Some(drawn) = play.bots[0].1.guest.client.view_velocity(game.players(), other) else { return };
        let state = play.host.server.get(game.players(), other).unwrap().state;
        speeds[0] += drawn.length();
        speeds[1] += state.iter().next().map_or(0.0, |(_, piece)| piece.velocity.length());
    });
    assert!(speeds[1] > 10_000.0 && (0.7..1.2).contains(&(speeds[0] / speeds[1])), "{speeds:?}");
}

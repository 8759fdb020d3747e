//! Changes to settings in mid-match.

use surefoot::collide::Tag;
use surefoot::motion::{
    Controller, FirstPerson, FirstPersonSettings, Rulebook, SettingsError, Surface, Switch, ThirdPerson,
};
use surefoot::net::{Settings, Tick};

use crate::rig::{End, Match, floor, later, run};

/// The walker's settings, and what mud does.
type Rules = (FirstPersonSettings, Surface);

fn build((settings, mud): Rules) -> Result<Switch, SettingsError> {
    let mut rulebook = Rulebook::default();
    rulebook.add_surface("mud", mud)?;
    let walker = FirstPerson::new(settings, 60)?.with_rulebook(rulebook);
    Switch::new("walker", walker).with("hero", ThirdPerson::new(Default::default(), 60)?)
}

fn slower() -> Rules {
    let mut rules = Rules::default();
    (rules.0.run_speed, rules.1.speed) = (8.1, 0.5);
    rules
}

fn end() -> End<Switch> {
    let end = End::with(Settings::default(), build(Rules::default()).unwrap(), [floor().with_surface(Tag::new("mud"))]);
    End { players: end.players.rebuilding_with(build), ..end }
}

/// Also gives the tick of the change.
fn slowed(notice: u64, receives: bool) -> (Match<Switch>, Tick) {
    let mut game = Match::new(&end(), &end(), &[[0.0; 3]]);
    (game.script, game.receives) = (|_, _| run(0.0, true), receives);
    assert!((game.play(3).player(0).velocity.length() - 7.0).abs() < 0.01);
    let tick = later(game.server.tick(), notice);
    game.host.change_settings(&slower(), tick).unwrap();
    assert!((game.play(3).player(0).velocity.length() - 4.05).abs() < 0.01);
    (game, tick)
}

#[test]
fn settings_and_rulebooks_of_a_switch_change_at_their_tick() {
    let (game, tick) = slowed(60, true);
    assert_eq!(game.corrections(), [0; 3]);
    let [old, new] = [Rules::default(), slower()].map(|rules| build(rules).unwrap().fingerprint());
    for players in [&game.host, &game.clients[0].1] {
        assert_eq!(players.controller_at(Tick(tick.0 - 1)).fingerprint(), old);
        assert_eq!(players.controller_at(tick).fingerprint(), new);
        assert_eq!(players.controller().fingerprint(), new);
    }
    assert_eq!(slowed(1, true).0.corrections()[2], 0);
    assert!(slowed(60, false).0.corrections()[2] > 0);
}

#[test]
fn a_replay_across_a_change_uses_each_ticks_controller() {
    let mut game = Match::new(&end(), &end(), &[[0.0; 3]]);
    game.script = |_, _| run(0.0, true);
    let tick = later(game.play(3).server.tick(), 60);
    game.host.change_settings(&slower(), tick).unwrap();
    while game.clients[0].0.tick() < later(tick, 3) {
        game.frame(|_, _| ());
    }
    game.clients[0].0.replay_from(Tick(0));
    assert_eq!(game.play(1).corrections(), [0; 3]);
    assert!(game.clients[0].0.stats().replayed_ticks > 6);
}

#[test]
fn sudden_changes_are_interference_everywhere() {
    let mut game = Match::new(&end(), &end(), &[[0.0; 3]]);
    game.script = crate::rig::circle;
    game.play(2).play_with(10, |players, tick| {
        if tick.0.is_multiple_of(30) {
            players
                .change_settings(&if tick.0.is_multiple_of(60) { slower() } else { Rules::default() }, tick)
                .unwrap();
        }
    });
    let [_, interference, unexplained] = game.corrections();
    assert!(interference > 0 && unexplained == 0, "{interference} {unexplained}");
}

#[test]
fn a_late_joiner_gets_the_settings_in_force() {
    let (mut game, _) = slowed(1, true);
    game.join(&end(), [9.0, 0.0, 0.0]);
    assert_eq!(game.play(3).corrections()[2], 0);
    assert_eq!(game.clients[1].1.controller().fingerprint(), build(slower()).unwrap().fingerprint());
}

#[test]
fn a_client_that_builds_another_controller_says_so() {
    let guest = End { players: end().players.rebuilding_with(|_: Rules| build(Rules::default())), ..end() };
    let mut game = Match::new(&end(), &guest, &[[0.0; 3]]);
    game.receives = false;
    game.host.change_settings(&slower(), Tick(1)).unwrap();
    let (client, players) = &mut game.play(2).clients[0];
    assert_eq!(
        players.receive_changes(client).unwrap_err().to_string(),
        "the settings cannot change: `rebuilding_with` gives another controller than the server's"
    );
}

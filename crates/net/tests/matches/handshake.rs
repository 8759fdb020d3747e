use std::time::Duration;

use surefoot_net::wire::Wire;
use surefoot_net::*;

use crate::harness::{Match, bad_link};
use crate::toy::{Command, Door, Prop, Runner, Toy};

/// Plays a client of `protocol` against the usual server, and returns what each end says differs.
fn refusal(protocol: &Protocol<Command>) -> (String, String) {
    let mut game = Match::new(1, bad_link());
    game.bots[0].client = Client::new(protocol);
    game.play(3.0);
    match (game.bots[0].client.status(), &game.events[..]) {
        (Status::Refused(here), [ServerEvent::Refused { client: ClientId(0), mismatch: there, .. }]) => {
            (here.to_string(), there.to_string())
        }
        other => panic!("not refused: {other:?}"),
    }
}

#[test]
fn each_shared_setting_is_named_when_it_differs() {
    let differing = |adjust: fn(&mut Settings)| refusal(&Toy::new(adjust).protocol);
    let (client, server) = differing(|settings| settings.tick_rate = 64);
    assert_eq!(client, "tick rate is 64 here and 60 there");
    assert_eq!(server, "tick rate is 60 here and 64 there");
    assert_eq!(differing(|settings| settings.simulation_revision = 2).0, "simulation revision is 2 here and 0 there");
    assert_eq!(differing(|settings| settings.ticks_per_snapshot = 2).0, "ticks per snapshot is 2 here and 3 there");
    assert_eq!(differing(|settings| settings.max_entities = 5).0, "max entities is 5 here and 16384 there");
    assert_eq!(differing(|settings| settings.input_wait *= 2).0, "input wait in ticks is 12 here and 6 there");
    assert_eq!(differing(|settings| settings.space.centre.x = 1.0).0, "space differs");
}

#[test]
fn a_kind_with_other_fields_or_in_another_place_is_named() {
    let mut protocol = Protocol::<Command>::new(Settings::default()).unwrap();
    protocol.add_kind::<Prop>("runner").unwrap();
    protocol.add_kind::<Door>("door").unwrap();
    protocol.add_kind::<Prop>("prop").unwrap();
    assert_eq!(refusal(&protocol).0, "kind `runner` differs; kind `door` differs; kind `prop` differs");
}

#[test]
fn a_fingerprint_is_named_whether_it_differs_or_is_missing() {
    let on_level = |level: &str| {
        let mut game = Toy::new(|_| {});
        game.protocol.add_fingerprint("level", level).unwrap();
        game
    };
    let (client, server) = refusal(&on_level("docks").protocol);
    assert_eq!(client, "fingerprint `level` is declared only here");
    assert_eq!(server, "kinds, channels or fingerprints declared only there: 1");

    let mut game = Match::of(on_level("docks"), 2, bad_link(), 1);
    game.bots[1].client = Client::new(&on_level("mines").protocol);
    game.play(3.0);
    assert_eq!(*game.bots[0].client.status(), Status::Playing);
    assert!(
        matches!(game.bots[1].client.status(), Status::Refused(why) if why.to_string() == "fingerprint `level` differs")
    );
    assert!(game.server.clients().eq([ClientId(0)]));
}

#[test]
fn another_build_with_other_type_names_and_local_settings_is_welcome() {
    #[derive(Wire)]
    enum Hatch {
        Shut,
        Open,
    }
    let mut settings = Settings::default();
    (settings.max_datagram, settings.interpolation_snapshots) = (600, 3.0);
    let mut protocol = Protocol::<Command>::new(settings).unwrap();
    protocol.add_kind::<Runner>("runner").unwrap();
    protocol.add_kind::<Prop>("prop").unwrap();
    protocol.add_kind::<Hatch>("door").unwrap();

    let mut game = Match::new(1, bad_link());
    game.bots[0].client = Client::new(&protocol);
    game.play(2.0).assert_healthy();
    assert_eq!(game.bots[0].client.id(), Some(ClientId(0)));
}

#[test]
fn a_bad_setting_is_refused_with_its_name_value_and_range() {
    let error = |adjust: fn(&mut Settings)| {
        let mut settings = Settings::default();
        adjust(&mut settings);
        Protocol::<Command>::new(settings).unwrap_err().to_string()
    };
    assert_eq!(error(|settings| settings.tick_rate = 0), "`tick_rate` is 0, but must be 10 to 240");
    assert_eq!(error(|settings| settings.ticks_per_snapshot = 0), "`ticks_per_snapshot` is 0, but must be 1 to 30");
    assert_eq!(error(|settings| settings.timeout = Duration::ZERO), "`timeout` is 0ns, but must be 2s to 120s");
    assert!(
        error(|settings| settings.interpolation_snapshots = f32::NAN).starts_with("`interpolation_snapshots` is NaN")
    );
    assert!(error(|settings| settings.input_wait = Duration::MAX).starts_with("`input_wait`"));
    assert!(error(|settings| settings.start_tick = Tick(u64::MAX)).starts_with("`start_tick`"));
    assert!(error(|settings| settings.space.size = -1.0).starts_with("`space.size` is -1"));
}

#[test]
fn a_protocol_that_could_not_work_is_refused() {
    assert_eq!(Protocol::<Runner>::new(Settings::default()).unwrap_err(), Error::Audience("an input".to_owned()));
    let mut protocol = Toy::new(|settings| settings.max_datagram = 300).protocol;
    assert_eq!(protocol.add_kind::<u8>("door").unwrap_err().to_string(), "kind `door` is declared twice");
    assert!(matches!(protocol.add_kind::<[u32; 100]>("ledger"), Err(Error::TooLarge { limit: 300, .. })));
}

#[test]
fn a_server_refuses_a_taken_id_and_one_client_too_many() {
    let mut server = Match::of(Toy::new(|settings| settings.max_clients = 2), 2, bad_link(), 1).server;
    assert_eq!(server.connect(ClientId(1)), Err(Error::AlreadyConnected(ClientId(1))));
    assert_eq!(server.connect(ClientId(2)).unwrap_err().to_string(), "there can be at most 2 clients");
    server.disconnect(ClientId(0));
    assert_eq!(server.connect(ClientId(2)), Ok(()));
}

#[test]
fn a_fingerprint_of_fields_names_those_that_differ_while_the_datagram_has_room() {
    let refused = |max_datagram: usize, fields: &[(&str, u32)]| {
        let tuned = |fields: &[(&str, u32)]| {
            let mut toy = Toy::new(|settings| settings.max_datagram = max_datagram);
            let padding = (0..200).map(|number| (format!("spare{number}"), 0));
            let all = fields.iter().map(|&(name, value)| (name.to_owned(), value)).chain(padding);
            toy.protocol.add_fingerprint_of_fields("tunables", all).unwrap();
            toy
        };
        let mut game = Match::of(tuned(&[("speed", 7), ("jump", 1), ("gravity", 20)]), 1, bad_link(), 1);
        game.bots[0].client = Client::new(&tuned(fields).protocol);
        match game.play(2.0).bots[0].client.status() {
            Status::Refused(why) => why.to_string(),
            other => format!("{other:?}"),
        }
    };
    let changed = [("speed", 9), ("jump", 1), ("gravity", 10)];
    assert_eq!(refused(1200, &[("speed", 7), ("jump", 1), ("gravity", 20)]), "Playing");
    assert_eq!(refused(1200, &changed), "fingerprint `tunables` differs in speed (9 here), gravity (10 here)");
    assert_eq!(refused(1200, &[("speed", 7)]), "fingerprint `tunables` has other fields there");
    assert_eq!(refused(400, &changed), "fingerprint `tunables` differs");
}

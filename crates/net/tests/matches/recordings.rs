use std::collections::BTreeMap;
use std::io::Cursor;

use glam::Vec3;
use proptest::prelude::*;
use surefoot_net::wire::Wire;
use surefoot_net::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::harness::{Match, chaos, link};
use crate::toy::{Command, Prop, Runner, SPEED, Toy};

/// The runners after each tick that a frame ended with.
type Truth = BTreeMap<Tick, Vec<(Entity, Runner)>>;

fn toy() -> Toy {
    Toy::new(|_| {}).armed(20, 2)
}

/// Does in a tick all that a game can do to entities, between one kind's steps and the next's.
fn meddle(server: &mut Server<Command>, toy: &Toy) {
    server.step(toy.rockets(), |rocket, _, step| toy.fly(rocket, step));
    let Tick(tick) = server.tick();
    let pick = |entities: Vec<Entity>| entities.get((tick / 7) as usize % entities.len().max(1)).copied();
    let runner = pick(server.entities(toy.runners).map(|(entity, _)| entity).collect());
    let prop = pick(server.entities(toy.props).map(|(entity, _)| entity).collect());
    let rocket = pick(server.entities(toy.rockets()).map(|(entity, _)| entity).collect());
    match (tick % 23, runner, prop, rocket) {
        (0, ..) => _ = server.spawn(toy.props, None, &Prop::at(tick as f32)).unwrap(),
        (3, _, Some(prop), _) if tick % 2 == 0 => _ = server.despawn(prop),
        (5, _, Some(prop), _) => server.set(toy.props, prop, &Prop::at(-1.0)).unwrap(),
        (7, Some(entity), ..) => {
            let runner = server.get(toy.runners, entity).unwrap();
            server.set(toy.runners, entity, &Runner { velocity: Vec3::Y * 3.0, ..runner }).unwrap();
        }
        (11, Some(runner), _, Some(rocket)) => server.set_owner(rocket, server.owner(runner)).unwrap(),
        (13, .., Some(rocket)) => _ = server.despawn(rocket),
        _ => {}
    }
}

/// A match in which clients join, stall and leave, recorded from the middle of a tick or from between two.
fn record(seed: u64, seconds: f64) -> (Vec<u8>, Truth) {
    let (mut game, mut truth, mut file) = (Match::of(toy(), 3, chaos(0.3), seed), Truth::new(), Vec::new());
    game.before_steps = meddle;
    game.play(1.0 + (seed % 7) as f64 / 10.0);
    if seed.is_multiple_of(2) {
        game.server.start_recording(b"a toy").unwrap();
    } else {
        game.before_steps = |server, toy| {
            meddle(server, toy);
            _ = server.start_recording(b"a toy");
        };
    }
    let mut frames = 0;
    game.play_with(seconds, |game| {
        frames += 1;
        truth.insert(game.server.tick(), game.server.entities(game.toy.runners).collect());
        match frames {
            40 => game.add_bot(),
            100 | 140 => game.bots[1].stalled ^= true,
            200 => game.server.disconnect(ClientId(2)),
            230 => game.disturb(0, |runner| runner.shots = 77),
            _ => {}
        }
        file.extend(game.server.poll_recording().unwrap_or_default());
    });
    assert!(seconds < 3.0 || game.server.stats().inputs_guessed > 0);
    game.server.finish_recording();
    file.extend(game.server.poll_recording().unwrap());
    (file, truth)
}

fn open(file: &[u8]) -> Result<Recording, RecordingError> {
    Recording::open(Cursor::new(file.to_vec()))
}

/// Returns how many ticks were the same.
fn verify(replay: &mut Replay<Command>, speed: impl Fn(Tick) -> f32) -> Result<u64, RecordingError> {
    let toy = toy();
    while replay.next_tick()? {
        let speed = speed(replay.server().tick());
        replay.server().step(toy.rockets(), |rocket, _, step| toy.fly(rocket, step));
        replay.server().step(toy.runners, |runner, command, step| _ = toy.run(runner, command, step, speed));
    }
    Ok(replay.verified_ticks())
}

fn replay(file: &[u8]) -> Replay<Command> {
    Replay::new(&toy().protocol, open(file).unwrap()).unwrap()
}

/// Where the contents of each frame are.
fn frames(file: &[u8]) -> Vec<std::ops::Range<usize>> {
    let next = |start: usize| {
        let length = u32::from_le_bytes(*file.get(start..)?.first_chunk()?) as usize;
        Some(start + 16..start + 16 + length)
    };
    std::iter::successors(next(16), |last| next(last.end)).collect()
}

#[test]
fn every_tick_of_a_rough_match_comes_out_the_same_from_the_start_and_from_each_full_state() {
    for seed in 0..6 {
        let (file, _) = record(seed, 12.3);
        let mut replay = replay(&file);
        let (Tick(start), Tick(end)) = (replay.recording().start(), replay.recording().end());
        assert_eq!((replay.recording().about(), replay.recording().ending()), (&b"a toy"[..], Ending::Finished));
        assert!((736..=739).contains(&(end - start)), "{start} to {end}");
        assert_eq!(verify(&mut replay, |_| SPEED).unwrap(), end - start, "{seed}");
        for (wanted, reached) in [(700, 600), (300, 300), (299, 0)] {
            let before = replay.verified_ticks();
            replay.seek(Tick(start + wanted));
            assert_eq!(verify(&mut replay, |_| SPEED).unwrap() - before, end - start - reached, "{seed}");
        }
    }
}

#[test]
fn the_least_change_to_a_step_is_found_in_its_tick_and_field() {
    let (file, _) = record(2, 7.0);
    let (toy, Tick(start)) = (toy(), open(&file).unwrap().start());
    for (after, has_values) in [(20, true), (300, true), (350, false)] {
        let (mut replay, mut altered) = (replay(&file), None);
        let error = loop {
            match replay.next_tick() {
                Ok(more) => assert!(more),
                Err(error) => break error,
            }
            let now = replay.server().tick();
            replay.server().step(toy.rockets(), |rocket, _, step| toy.fly(rocket, step));
            replay.server().step(toy.runners, |runner, command, step| {
                toy.run(runner, command, step, SPEED);
                if now.0 >= start + after && altered.is_none() {
                    (runner.spare[5], altered) = (1, Some((now, step.entity)));
                }
            });
        };
        let (RecordingError::Diverged(found), Some((tick, entity))) = (&error, altered) else { panic!("{error}") };
        assert_eq!(
            (found.tick, found.kind.as_deref(), found.field.as_deref()),
            (tick, Some("runner"), Some("spare[5]"))
        );
        assert_eq!(replay.verified_ticks(), tick.0 - start - 1);
        // That runner may have left by then.
        let values = has_values.then(|| (Tick(start + 300), entity, "0".to_owned(), "1".to_owned()));
        let seen = found.values.clone().map(|seen| (seen.tick, seen.entity, seen.recorded, seen.simulated));
        assert_eq!(seen, values, "{error}");
    }
    let slower = |Tick(tick)| if tick > start + 90 { SPEED.next_down() } else { SPEED };
    let error = verify(&mut replay(&file), slower).unwrap_err().to_string();
    assert!(error.contains("of a `runner`") && error.contains("was recorded"), "{error}");
}

#[test]
fn a_step_that_is_left_out_or_spawns_nothing_is_named() {
    let (file, toy) = (record(0, 2.0).0, toy());
    let mut lazy = replay(&file);
    lazy.next_tick().unwrap();
    lazy.server().step(toy.runners, |_, _, _| panic!("it is the rockets' turn"));
    assert!(lazy.next_tick().unwrap_err().to_string().contains("stepped the kind `rocket`"));

    let mut unarmed = replay(&file);
    let error = std::iter::repeat_with(|| {
        unarmed.next_tick()?;
        unarmed.server().step(toy.rockets(), |rocket, _, step| toy.fly(rocket, step));
        unarmed.server().step(toy.runners, |runner, command, step| crate::toy::run(runner, command, step, SPEED));
        Ok::<_, RecordingError>(())
    });
    let error = error.take(200).find_map(Result::err).unwrap().to_string();
    assert!(error.contains("which entities of `rocket` there are"), "{error}");
}

#[test]
fn a_file_that_is_cut_anywhere_verifies_up_to_its_last_whole_second() {
    let (file, _) = record(4, 3.5);
    let frames = frames(&file);
    for length in (0..file.len()).step_by(97).chain(frames.iter().flat_map(|frame| [frame.end - 1, frame.end])) {
        let whole = frames.iter().take_while(|frame| frame.end <= length).count() as u64;
        let Ok(recording) = open(&file[..length]) else {
            assert_eq!(whole, 0);
            continue;
        };
        assert_eq!(recording.ending(), if length == file.len() { Ending::Finished } else { Ending::CutOff });
        let verified = verify(&mut Replay::new(&toy().protocol, recording).unwrap(), |_| SPEED).unwrap();
        assert_eq!(verified, (60 * (whole - 1)).min(210), "{length}");
        Playback::new(&toy().protocol, open(&file[..length]).unwrap()).unwrap().seek(1e9).unwrap();
    }
    let zeroed = [&file[..frames[2].end], &[0; 4096]].concat();
    assert_eq!(open(&zeroed).unwrap().ending(), Ending::CutOff);
}

#[test]
fn any_changed_byte_is_noticed_and_what_came_before_it_still_opens() {
    let (file, _) = record(4, 2.5);
    let frames = frames(&file);
    for place in (0..file.len()).step_by(53).chain(frames[2].start - 16..frames[2].start) {
        let mut changed = file.clone();
        changed[place] ^= 0x10;
        let whole = frames.iter().take_while(|frame| frame.end <= place).count() as u64;
        match open(&changed) {
            Ok(recording) => {
                let ticks = recording.end().0 - recording.start().0;
                assert_eq!((recording.ending(), ticks), (Ending::Damaged, (60 * (whole - 1)).min(150)));
            }
            Err(_) => assert_eq!(whole, 0),
        }
    }
    let later = [&file[..12], &2_u32.to_le_bytes(), &file[16..]].concat();
    assert!(open(&later).unwrap_err().to_string().contains("version 2, which needs a later release"));
    assert!(matches!(open(b"v 0 0 0"), Err(RecordingError::NotARecording)));
}

#[test]
fn playback_shows_where_the_runners_were_whichever_way_it_seeks() {
    let ((file, truth), toy) = (record(1, 12.0), toy());
    let mut playback = Playback::new(&toy.protocol, open(&file).unwrap()).unwrap();
    let recorded = playback.recording().start()..=playback.recording().end();
    let snapshots: Vec<_> = truth.iter().filter(|(tick, _)| tick.0 % 3 == 0 && recorded.contains(tick)).collect();
    let shuffled = (0..snapshots.len()).map(|place| &snapshots[place * 101 % snapshots.len()]);
    assert!(snapshots.len() > 200);
    for (tick, runners) in snapshots.iter().chain(shuffled) {
        playback.seek(tick.0 as f64).unwrap();
        let shown: Vec<_> = playback.entities(toy.runners).collect();
        assert_eq!(shown.len(), runners.len(), "{tick}");
        for ((entity, shown), (real_entity, real)) in shown.iter().zip(*runners) {
            assert!(entity == real_entity && shown.position.abs_diff_eq(real.position, 0.006), "{tick}");
            assert_eq!((shown.crouched, shown.steps, playback.owner(*entity).is_some()), (real.crouched, 0, true));
        }
    }
}

#[test]
fn playback_glides_between_snapshots_but_not_through_a_teleport() {
    let mut game = Match::new(0, link(0, 0, 0.0));
    let prop = game.add_prop(Prop::at(0.0));
    game.server.start_recording(&[]).unwrap();
    game.before_steps = |server, toy| {
        let (entity, Tick(tick)) = (server.entities(toy.props).next().unwrap().0, server.tick());
        let change = if tick == 31 { Server::teleport } else { Server::set };
        change(server, toy.props, entity, &Prop::at(tick as f32 + if tick > 30 { 100.0 } else { 0.0 })).unwrap();
    };
    game.play(1.5).server.finish_recording();
    let mut playback =
        Playback::new(&game.toy.protocol, open(&game.server.poll_recording().unwrap()).unwrap()).unwrap();
    for (tick, x) in [(10.5, 10.5), (32.5, 30.0), (34.0, 134.0), (61.0, 161.0), (-5.0, 0.0), (f64::NAN, 0.0)] {
        playback.seek(tick).unwrap();
        assert!((playback.view(game.toy.props, prop).unwrap().position.x - x).abs() < 1e-3, "{tick}");
    }
}

#[test]
fn a_later_game_with_other_fields_can_watch_but_not_simulate() {
    #[derive(Wire)]
    struct Later {
        health: u8,
        crouched: bool,
        #[wire(position, interpolate)]
        position: Vec3,
    }
    let (file, truth) = record(0, 2.0);
    let mut settings = Settings::default();
    settings.simulation_revision = 1;
    let mut later = Protocol::<Command>::new(settings).unwrap();
    let (_, runners) = (later.add_kind::<u8>("flag").unwrap(), later.add_kind::<Later>("runner").unwrap());
    let error = Replay::new(&later, open(&file).unwrap()).unwrap_err().to_string();
    assert_eq!(error, "it can be watched but not simulated, because kind `runner` differs");

    let mut playback = Playback::new(&later, open(&file).unwrap()).unwrap();
    playback.seek(150.0).unwrap();
    for (entity, real) in &truth[&Tick(150)] {
        let shown = playback.view(runners, *entity).unwrap();
        assert!(shown.position.abs_diff_eq(real.position, 0.006) && real.position != Vec3::ZERO);
        assert_eq!((shown.health, shown.crouched), (0, real.crouched));
    }

    let revised = Toy::new(|settings| settings.simulation_revision = 1).armed(20, 2);
    let replay = Replay::new(&revised.protocol, open(&file).unwrap()).unwrap();
    assert_eq!(replay.differences().collect::<Vec<_>>(), ["simulation revision"]);
}

#[test]
fn messages_come_back_with_their_ticks_and_start_again_after_a_seek() {
    let mut toy = Toy::new(|_| {});
    let news = toy.protocol.add_channel::<u32>("news", Direction::ToClient, Delivery::Ordered).unwrap();
    let mut game = Match::of(toy, 0, link(0, 0, 0.0), 1);
    game.server.record(news, &1).unwrap();
    game.server.start_recording(&[]).unwrap();
    game.play_with(7.0, |game| match game.server.tick().0 {
        99 => game.server.broadcast(news, &2).unwrap(),
        309 => game.server.record(news, &3).unwrap(),
        _ => {}
    });
    assert_eq!(game.server.last_full_state(), Some(Tick(300)));
    game.server.finish_recording();
    let mut playback =
        Playback::new(&game.toy.protocol, open(&game.server.poll_recording().unwrap()).unwrap()).unwrap();
    let [early, late] = [vec![(Tick(100), 2)], vec![(Tick(310), 3)]];
    for (tick, wanted) in [(99.0, &vec![]), (100.0, &early), (101.0, &vec![]), (400.0, &late), (200.0, &early)] {
        playback.seek(tick).unwrap();
        assert_eq!(playback.messages().take(news), *wanted, "{tick}");
    }
}

#[test]
fn a_recording_that_nobody_polls_stops_and_the_match_goes_on() {
    let mut toy = Toy::new(|_| {});
    let bulk = toy.protocol.add_bytes_channel("bulk", Direction::ToClient, Delivery::Ordered).unwrap();
    let mut game = Match::of(toy, 1, link(0, 0, 0.0), 1);
    game.server.start_recording(&[]).unwrap();
    assert!(game.server.start_recording(&[]).is_err());
    game.play_with(5.0, |game| (0..5).for_each(|_| game.server.record(bulk, &vec![0; 60_000]).unwrap()));
    game.assert_healthy();
    let recording = open(&game.server.poll_recording().unwrap()).unwrap();
    assert_eq!((game.server.last_full_state(), recording.ending(), recording.end()), (None, Ending::CutOff, Tick(180)));
    game.server.start_recording(&[]).unwrap();
}

#[test]
fn frames_that_were_rewritten_with_a_fitting_checksum_never_panic() {
    let (file, _) = record(0, 1.2);
    let frames = frames(&file);
    let config =
        ProptestConfig { cases: 1500, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() };
    proptest!(config, |(frame in 0..3_usize, edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4))| {
        let (mut file, frame) = (file.clone(), frames[frame].clone());
        edits.iter().for_each(|(place, byte)| file[frame.start + place.index(frame.len())] = *byte);
        let checksum = xxh3_64(&file[frame.clone()]);
        file[frame.start - 8..frame.start].copy_from_slice(&checksum.to_le_bytes());
        if let Ok(mut replay) = open(&file).and_then(|recording| Replay::new(&toy().protocol, recording)) {
            prop_assert!(verify(&mut replay, |_| SPEED).unwrap_or(0) <= 2 * 255);
        }
        if let Ok(mut playback) = open(&file).and_then(|recording| Playback::new(&toy().protocol, recording)) {
            for tick in [130.5, 70.0, 1e9] {
                _ = playback.seek(tick);
                prop_assert!(playback.entities(toy().runners).all(|(_, runner)| runner.position.is_finite()));
            }
        }
    });
}

#[test]
fn the_server_counts_the_corrections_that_clients_report_through_loss() {
    let mut game = Match::new(2, link(150, 20, 0.3));
    game.play(2.0).disturb(0, |runner| runner.position.x += 1.0);
    game.bots[1].speed *= 0.99;
    game.play(1.0).bots[1].speed = SPEED;
    game.bots[0].stalled = true;
    game.play(0.5).bots[0].stalled = false;
    game.play(3.0);
    let Corrections { late_input, interference, unexplained, .. } = game.server.stats().corrections;
    assert_eq!([late_input, interference, unexplained], game.corrections());
    assert!(interference > 0 && unexplained > 0);
}

#[test]
fn a_replay_has_room_for_the_clients_of_a_raised_limit_and_can_lose_one() {
    let narrow = || Toy::new(|settings| settings.max_clients = 1).armed(20, 2);
    let mut game = Match::of(narrow(), 0, link(0, 0, 0.0), 1);
    game.server.set_max_clients(3).unwrap();
    game.server.start_recording(&[]).unwrap();
    (0..3).for_each(|_| game.add_bot());
    game.play(2.0).server.finish_recording();
    let file = game.server.poll_recording().unwrap();
    let mut replay = Replay::new(&narrow().protocol, open(&file).unwrap()).unwrap();
    assert!(verify(&mut replay, |_| SPEED).unwrap() > 100);
    assert_eq!(replay.server().clients().count(), 3);
    replay.server().disconnect(ClientId(1));
}

#[test]
fn a_field_that_the_game_sets_after_it_has_diverged_is_not_said_to_differ_still() {
    let mut game = Match::of(toy(), 1, link(0, 0, 0.0), 1);
    game.server.start_recording(&[]).unwrap();
    game.play(2.0).disturb(0, |runner| runner.spare[5] = 9);
    game.play(4.0).server.finish_recording();
    let (mut replay, toy) = (replay(&game.server.poll_recording().unwrap()), toy());
    let ticks = std::iter::repeat_with(|| {
        assert!(replay.next_tick()?);
        let is_altered = replay.server().tick() == Tick(60);
        replay.server().step(toy.rockets(), |rocket, _, step| toy.fly(rocket, step));
        replay.server().step(toy.runners, |runner, command, step| {
            toy.run(runner, command, step, SPEED);
            runner.spare[5] += u32::from(is_altered);
        });
        Ok(())
    });
    let Some(RecordingError::Diverged(found)) = ticks.take(400).find_map(Result::err) else { panic!() };
    assert_eq!((found.tick, found.field.as_deref(), &found.values), (Tick(60), Some("spare[5]"), &None));
}

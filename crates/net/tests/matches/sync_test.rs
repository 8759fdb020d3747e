use surefoot_net::wire::Wire;
use surefoot_net::*;

use crate::toy::{Command, Runner, SPEED, Toy, restless};

fn test(mut spoil: impl FnMut(&Toy, &mut Runner, &Step)) -> Result<(), String> {
    let (toy, inputs) = (Toy::new(|_| {}).armed(9, 0), (0..600).map(|tick| restless(0, Tick(tick))));
    let step = |runner: &mut Runner, command: &Command, step: &Step| {
        toy.run(runner, command, step, SPEED);
        spoil(&toy, runner, step);
    };
    toy.protocol.sync_test(toy.runners, &Runner::default(), inputs, step).map_err(|error| error.to_string())
}

#[test]
fn a_pure_step_passes() {
    assert_eq!(test(|_, _, _| ()), Ok(()));
}

#[test]
fn state_outside_the_schema_is_found_with_its_tick_field_and_values() {
    let mut calls = 0;
    let error = test(|_, runner, step| {
        calls += u32::from(step.tick.0 == 400);
        runner.spare[3] = calls;
    });
    assert_eq!(error.unwrap_err(), "the step is not deterministic: at tick 393, `spare[3]` was 0 and in a replay 1");
}

#[test]
fn a_world_that_is_read_in_the_present_and_not_at_the_tick_is_found() {
    let mut present = 0;
    let error = test(|_, runner, step| {
        present = step.tick.0.max(present);
        runner.position.y += (present / 100) as f32;
    });
    assert!(error.unwrap_err().contains("`position.y`"));
}

#[test]
fn a_spawn_that_a_replay_skips_is_found() {
    let error = test(|toy, runner, step| {
        if !step.is_replay {
            step.spawn(toy.runners, runner);
        }
    });
    assert!(error.unwrap_err().contains("at tick 1, `spawn, despawn or teleport`"));
}

#[test]
fn reading_what_the_owner_is_not_sent_is_found_though_writing_it_is_fine() {
    #[derive(Wire, Default)]
    struct Spy {
        #[wire(others_only)]
        mark: u8,
        pace: u8,
    }
    let mut protocol = Protocol::<()>::new(Settings::default()).unwrap();
    let spies = protocol.add_kind::<Spy>("spy").unwrap();
    let test = |step: fn(&mut Spy)| protocol.sync_test(spies, &Spy::default(), [(); 9], |spy, (), _| step(spy));
    assert_eq!(test(|spy| spy.mark += 1), Ok(()));
    assert!(
        matches!(test(|spy| (spy.pace, spy.mark) = (spy.mark, 1)), Err(Error::Desync { field, .. }) if field == "pace")
    );
}

#[test]
fn the_sync_test_finds_a_state_that_depends_on_once() {
    let mut protocol = Protocol::<()>::new(Settings::default()).unwrap();
    let counters = protocol.add_kind::<u32>("counter").unwrap();
    let result =
        protocol.sync_test(counters, &0, [(); 50], |count, (), step| *count += u32::from(step.once(1).is_some()));
    assert!(result.is_err());
}

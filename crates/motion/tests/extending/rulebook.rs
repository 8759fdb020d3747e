use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot_collide::{Solid, Tag};
use surefoot_motion::{Buttons, Character, CrouchSlide, Ladder, Modifier, Rulebook, Surface, Swim};

use crate::rig::{NONE, block, flat_speed, floor, go, highest, hold, profile, random_command};
use crate::stage::{Stage, near, only};

const IT: Tag = Tag::new("it");

fn on(ground: Solid, tune: impl FnOnce(&mut Surface)) -> impl Iterator<Item = Stage> {
    let mut rulebook = Rulebook::default();
    rulebook.add_surface("it", Surface::with(tune)).unwrap();
    Stage::each(&rulebook, &[ground.with_surface(IT)])
}

fn under(solids: &[Solid], tune: impl FnOnce(&mut Modifier)) -> Vec<Stage> {
    let mut rulebook = Rulebook::default();
    rulebook.add_modifier("it", Modifier::with(tune)).unwrap();
    Stage::each(&rulebook, solids).collect()
}

#[test]
fn ice_carries_a_character_much_further() {
    let coast = |mut stage: Stage| {
        stage.state.velocity.x = 7.0;
        stage.until(hold(NONE), |state| flat_speed(state) == 0.0);
        stage.state.position.x
    };
    for (ice, plain) in on(floor(), |ice| ice.friction = 0.1).zip(on(floor(), |_| {})) {
        assert!(coast(ice) > 8.0 * coast(plain));
    }
}

#[test]
fn mud_slows_a_run_and_lowers_a_jump() {
    for (mut mud, mut plain) in on(floor(), |mud| (mud.speed, mud.jump) = (0.5, 0.5)).zip(on(floor(), |_| {})) {
        mud.run(1.0, go(0.0, NONE));
        plain.run(1.0, go(0.0, NONE));
        near(flat_speed(&mud.state), flat_speed(&plain.state) / 2.0, 0.01);
        near(highest(&mud.run(1.0, hold(Buttons::JUMP))), 0.555, 0.01);
    }
}

#[test]
fn a_conveyor_carries_a_character_that_stands_or_jumps() {
    for mut stage in on(floor(), |belt| belt.conveyor = [2.0, 5.0, 0.0]) {
        stage.step(hold(NONE));
        for buttons in [NONE, Buttons::JUMP] {
            let start = stage.state.position.x;
            stage.run(1.0, hold(buttons));
            near(stage.state.position.x - start, 2.0, 0.11);
            assert!(stage.state.is_grounded());
        }
    }
}

#[test]
fn an_unstandable_slope_is_slid_down_and_gives_no_jump() {
    for standable in [false, true] {
        for mut stage in on(profile(&[[-20.0, 4.0], [20.0, -4.0]]), |rail| rail.standable = standable) {
            stage.state.position.y = 0.1;
            stage.run(1.0, hold(NONE));
            assert_eq!(stage.state.position.x > 1.0, !standable, "{:?}", stage.state);
            assert_eq!(stage.step(hold(Buttons::JUMP)).jumped, standable);
        }
    }
}

#[test]
fn a_stun_denies_everything_for_exactly_its_ticks() {
    let stun =
        |stun: &mut Modifier| (stun.ticks, stun.deny_move, stun.deny_jump, stun.deny_crouch) = (5, true, true, true);
    for mut stage in under(&[floor()], stun) {
        assert!(stage.state.apply_modifier(IT));
        for tick in 0..6 {
            let jumped = stage.step(go(0.0, Buttons::CROUCH | Buttons::JUMP.when(tick == 2))).jumped;
            assert_eq!(
                (jumped, stage.state.position.x > 0.0, stage.state.crouch() > 0.0),
                (false, tick == 5, tick == 5)
            );
        }
    }
}

#[test]
fn a_speed_pad_or_a_slow_field_holds_while_there_and_for_its_ticks_after() {
    let pad =
        [block([-9.0, 20.0], [-1.0, 0.0], [-9.0, 9.0]).with_surface(IT), block([20.0, 90.0], [-1.0, 0.0], [-9.0, 9.0])];
    let field = [block([-9.0, 3.0], [0.0, 3.0], [-9.0, 9.0]).as_trigger(IT), floor()];
    for (solids, scale) in [(pad, 2.0), (field, 0.25)] {
        for mut stage in under(&solids, |modifier| (modifier.ticks, modifier.speed) = (4, scale)) {
            stage.run(1.0, go(0.0, NONE));
            let changed = flat_speed(&stage.state);
            stage.until(go(0.0, NONE), |state| !state.is_in(IT) && state.ground().unwrap().surface() != IT);
            stage.until(go(0.0, NONE), |state| state.modifiers().count() == 0);
            assert_eq!(stage.events.len(), 3, "the tick that left was the first of four");
            stage.run(1.0, go(0.0, NONE));
            near(changed / flat_speed(&stage.state), scale, 0.01);
        }
    }
}

#[test]
fn a_launcher_throws_once_and_as_high_after_a_fall() {
    let volume = [block([-1.0, 1.0], [0.0, 4.0], [-1.0, 1.0]).as_trigger(IT)];
    for fall in [0.0, -2.0] {
        for mut stage in under(&volume, |pad| (pad.ticks, pad.impulse) = (30, [3.0, 10.0, 0.0])) {
            stage.state.velocity.y = fall;
            stage.step(hold(NONE));
            let start = stage.state.position;
            near(highest(&stage.run(1.0, hold(NONE))) - start.y, 2.5, 0.01);
            near(stage.state.position.x - start.x, 3.0, 0.01);
        }
    }
}

#[test]
fn a_seventh_modifier_is_refused_and_the_order_of_the_six_does_not_matter() {
    let tags = ["a", "b", "c", "d", "e", "f"].map(Tag::new);
    let (mut character, mut backwards) = (Character::default(), Character::default());
    assert!(tags.iter().all(|tag| character.apply_modifier(*tag)));
    assert!(tags.iter().rev().all(|tag| backwards.apply_modifier(*tag)));
    assert!(!character.apply_modifier(IT) && character.apply_modifier(tags[3]));
    assert_eq!(character, backwards);
    character.remove_modifier(tags[0]);
    assert!(character.apply_modifier(IT));

    let mut stage = under(&[floor()], |modifier| modifier.ticks = 9).remove(0);
    stage.state = character;
    stage.step(hold(NONE));
    assert!(stage.state.modifiers().eq([IT]), "tags that name nothing are dropped");
}

#[test]
fn senseless_entries_are_refused() {
    let mut rulebook = Rulebook::default();
    assert!(rulebook.add_surface("", Surface::default()).is_err());
    assert!(rulebook.add_surface("it", Surface::with(|belt| belt.conveyor[1] = f32::NAN)).is_err());
    assert!(rulebook.add_modifier("it", Modifier::with(|stun| stun.ticks = 0)).is_err());
    assert!(rulebook.add_mode("it", Swim::with(|swim| swim.drag = -1.0)).is_err());
}

#[test]
fn the_wildest_rulebook_leaves_the_state_finite() {
    let room = [
        floor().with_surface(IT),
        block([1.0, 2.0], [0.0, 9.0], [-9.0, 9.0]).with_surface(Tag::new("ladder")),
        block([-9.0, -1.0], [0.0, 2.0], [-9.0, 9.0]).as_trigger(Tag::new("water")),
    ];
    for seed in 0..12 {
        let random = &mut Pcg32::seed_from_u64(seed);
        let mut end = |most: f32| [0.0, 1.0, most, most][random.random_range(0..4)];
        let mut rulebook = only("ladder", Ladder::with(|it| (it.speed, it.jump_speed) = (end(100.0), end(100.0))));
        rulebook
            .add_mode("swim", Swim::with(|it| (it.speed, it.drag, it.hop_height) = (end(100.0), end(1e3), end(100.0))))
            .unwrap();
        rulebook
            .add_mode(
                "slide",
                CrouchSlide::with(|it| (it.start_speed, it.end_speed, it.boost_speed) = (0.0, 0.0, end(400.0))),
            )
            .unwrap();
        rulebook.add_surface("it", Surface::with(|it| (it.speed, it.friction) = (end(100.0), end(100.0)))).unwrap();
        let wild = Modifier::with(|it| {
            [it.speed, it.acceleration, it.friction, it.gravity, it.jump] = [(); 5].map(|()| end(100.0));
            it.ticks = 40;
        });
        let tags = ["a", "b", "c", "d", "e", "f"].map(|name| rulebook.add_modifier(name, wild.clone()).unwrap());
        for mut stage in Stage::each(&rulebook, &room) {
            assert!(tags.iter().all(|tag| stage.state.apply_modifier(*tag)));
            for _ in 0..80 {
                stage.step(random_command(random));
                assert!(stage.state.position.is_finite() && stage.state.velocity.length() < 401.0, "seed {seed}");
            }
        }
    }
}

#[test]
fn a_modifier_scales_the_gain_of_speed_the_braking_and_the_fall() {
    type Case = (fn(&mut Modifier), fn(&mut Stage) -> f32);
    let cases: [Case; 3] = [
        (|half| half.acceleration = 0.5, |stage| stage.run(1.0 / stage.rate(), go(0.0, NONE))[0].velocity.x),
        (
            |half| half.friction = 0.5,
            |stage| {
                stage.state.velocity.x = 4.0;
                4.0 - stage.run(1.0 / stage.rate(), hold(NONE))[0].velocity.x
            },
        ),
        (
            |half| half.gravity = 0.5,
            |stage| {
                stage.state.teleport([0.0, 50.0, 0.0]);
                -stage.run(0.5, hold(NONE)).last().unwrap().velocity.y
            },
        ),
    ];
    for (halve, measure) in cases {
        let lasting = |modifier: &mut Modifier| {
            modifier.ticks = 1000;
            halve(modifier);
        };
        for (mut halved, mut plain) in under(&[floor()], lasting).into_iter().zip(under(&[floor()], |_| {})) {
            assert!(halved.state.apply_modifier(IT));
            halved.run(0.1, hold(NONE));
            plain.run(0.1, hold(NONE));
            near(measure(&mut halved) / measure(&mut plain), 0.5, 0.001);
        }
    }
}

//! Scripts that call the module wrongly.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot::collide::FlatWorld;
use surefoot::motion::{Kinematic, Platformer};
use surefoot_lua::Scripted;
use surefoot_lua::mlua::Value;

use crate::{Game, planar, standing};

#[test]
fn an_error_names_the_function_the_argument_the_value_and_the_line() {
    let game = standing();
    for (call, expected) in [
        ("C.state()", "`id` to `state`: expected an integer or a string, got no value"),
        ("C.triggers(nil)", "`id` to `triggers`: expected an integer or a string, got nil"),
        ("C.jump(1.5, 1)", "`id` to `jump`: expected an integer or a string, got 1.5"),
        ("C:jump('hero', 1)", "`id` to `jump`: expected an integer or a string, got a table; call `.jump(id)`, not `:"),
        ("C.jump('hero', '7')", "`speed` to `jump`: expected a number within ±100000, got a string"),
        ("C.jump('nobody', nil)", "`speed` to `jump`: expected a number within ±100000, got nil"),
        ("C.set_velocity('hero', 1, 2)", "`vz` to `set_velocity`: expected a number within ±100000, got no value"),
        ("C.set_velocity('hero', 0/0, 0, 0)", "`vx` to `set_velocity`: expected a number within ±100000, got NaN"),
        ("C.set_velocity('hero', 0, 1e300, 0)", "`vy` to `set_velocity`: expected a number within ±100000, got 1e300"),
        ("coroutine.wrap(function() C.state(true) end)()", "`id` to `state`: expected an integer or a string, got a b"),
    ] {
        let error = game.lua.load(format!("\n{call}")).set_name("@bot.lua").exec().unwrap_err().to_string();
        assert!(error.contains(expected) && error.contains("bot.lua:2"), "{call}: {error}");
    }
}

#[derive(Clone, Copy, PartialEq)]
enum AsId {
    Hero,
    Nobody,
    Refused,
}

/// A Lua expression, what it is as an id, and what it is as a speed.
const VALUES: [(&str, AsId, Option<f32>); 22] = [
    ("'hero'", AsId::Hero, None),
    ("''", AsId::Nobody, None),
    ("'3'", AsId::Nobody, None),
    (r"'hero\0'", AsId::Nobody, None),
    (r"'\255'", AsId::Nobody, None),
    ("0", AsId::Nobody, Some(0.0)),
    ("4", AsId::Nobody, Some(4.0)),
    ("-100000", AsId::Nobody, Some(-1e5)),
    ("1e5", AsId::Nobody, Some(1e5)),
    ("100001", AsId::Nobody, None),
    ("math.mininteger or -2^53", AsId::Nobody, None),
    ("2.5", AsId::Refused, Some(2.5)),
    ("1e-320", AsId::Refused, Some(0.0)),
    ("1e39", AsId::Refused, None),
    ("0/0", AsId::Refused, None),
    ("-math.huge", AsId::Refused, None),
    ("nil", AsId::Refused, None),
    ("true", AsId::Refused, None),
    ("print", AsId::Refused, None),
    ("io.stdout", AsId::Refused, None),
    ("coroutine.create(function() end)", AsId::Refused, None),
    ("setmetatable({}, {__tostring = error, __index = error})", AsId::Refused, None),
];

/// A twin gets only the calls that were accepted, so the others must have changed nothing.
fn call_at_random<C: Scripted>(make: impl Fn() -> Game<C>, axes: &[&str], world: &C::World<'_>) {
    let (mut game, mut twin, mut random, mut outcomes) = (make(), make(), Pcg32::seed_from_u64(11), [0; 3]);
    let speeds: Vec<_> = VALUES.into_iter().filter(|value| value.2.is_some()).collect();
    let functions = [("set_velocity", axes), ("jump", &["speed"]), ("state", &[])];
    for _ in 0..3000 {
        let (function, names) = *functions.choose(&mut random).unwrap();
        let values: Vec<_> = (0..random.random_range(0..6))
            .map(|place| {
                let likely = if place == 0 { &VALUES[..1] } else { &speeds[..] };
                *if random.random_bool(0.7) { likely } else { &VALUES }.choose(&mut random).unwrap()
            })
            .collect();
        let call = format!("C.{function}({})", values.iter().map(|value| value.0).collect::<Vec<_>>().join(", "));

        let id = values.first().map_or(AsId::Refused, |value| value.1);
        let speed = |place: usize| values.get(place).and_then(|value| value.2);
        let bad_speed = (1..).zip(names).find(|(place, _)| speed(*place).is_none()).map(|(_, name)| *name);
        match (game.lua.load(&call).eval::<Value>(), (id == AsId::Refused).then_some("id").or(bad_speed)) {
            (Err(error), Some(name)) => {
                assert!(error.to_string().contains(&format!("`{name}` to `{function}`")), "{call}: {error}");
                outcomes[0] += 1;
            }
            (Ok(result), None) if id == AsId::Nobody || function == "jump" && speed(1) <= Some(0.0) => {
                assert_eq!(result, if function == "state" { Value::Nil } else { Value::Boolean(false) }, "{call}");
                outcomes[1] += 1;
            }
            (Ok(result), None) => {
                assert!(if function == "state" { result.is_table() } else { result == Value::Boolean(true) }, "{call}");
                twin.run(&call);
                outcomes[2] += 1;
            }
            (result, name) => panic!("{call} gave {result:?}, and the argument to refuse was {name:?}"),
        }
        game.steps(1, world);
        twin.steps(1, world);
        let state = format!("{:?}", game.hero());
        assert_eq!(state, format!("{:?}", twin.hero()), "after {call}");
        assert!(!state.contains("NaN") && !state.contains(" inf"), "after {call}: {state}");
    }
    assert!(outcomes.iter().all(|count| *count > 200), "{outcomes:?}");
}

#[test]
fn any_arguments_give_the_documented_outcome_and_refused_ones_change_nothing() {
    call_at_random::<Kinematic>(standing, &["vx", "vy", "vz"], &FlatWorld::default());
    call_at_random::<Platformer>(|| planar::platformer(""), &["vx", "vy"], &planar::room());
}

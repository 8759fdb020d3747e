//! Real Lua scripts against the module.

mod crowds;
mod entities;
mod host;
mod mistakes;
mod moving;
mod planar;

#[path = "../../examples/host/input.rs"]
mod input;
#[path = "../../examples/host/script.rs"]
mod script;

use surefoot::collide::{FlatWorld, Geometry};
use surefoot::motion::{Character, Kinematic};
use surefoot_lua::mlua::{FromLuaMulti, Lua};
use surefoot_lua::{Characters, EntityReader, Scripted};

const COURIER: &str = include_str!("../../examples/entities/courier.json");

/// A Lua state in which the module is `game.character`, and the global `C`.
struct Game<C: Scripted> {
    lua: Lua,
    characters: Characters<C>,
}

impl<C: Scripted> Game<C> {
    /// With one character, `"hero"`.
    fn of(controller: C, character: C::Character) -> Self {
        let mut game = Self { lua: Lua::new(), characters: Characters::new() };
        game.characters.register(&game.lua, "game.character").unwrap();
        input::Input::register(&game.lua, "game.input").unwrap();
        game.characters.insert("hero", controller, character);
        game.run("C = require('game.character')");
        game
    }

    #[track_caller]
    fn run(&self, source: &str) {
        self.lua.load(source).exec().unwrap();
    }

    #[track_caller]
    fn eval<T: FromLuaMulti>(&self, source: &str) -> T {
        self.lua.load(source).eval().unwrap()
    }

    fn steps(&mut self, ticks: u32, world: &C::World<'_>) {
        (0..ticks).for_each(|_| self.characters.step(world));
    }

    fn hero(&self) -> &C::Character {
        self.characters.get("hero").unwrap()
    }

    fn events(&self) -> &C::Events {
        self.characters.events("hero").unwrap()
    }
}

fn courier() -> Kinematic {
    EntityReader::new(60).kinematic(COURIER).unwrap()
}

/// The courier, come to rest at the origin.
fn standing_in(world: &dyn Geometry) -> Game<Kinematic> {
    let mut game = Game::of(courier(), Character::at([0.0; 3]));
    game.steps(2, world);
    assert!(game.hero().is_grounded());
    game
}

fn standing() -> Game<Kinematic> {
    standing_in(&FlatWorld::default())
}

#[track_caller]
fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

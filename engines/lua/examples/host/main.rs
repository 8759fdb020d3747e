//! A small game host. It gives an entity a script, plays a recorded player's input to it, and prints what happens.
//!
//! ```sh
//! cd engines/lua/examples
//! cargo run -p surefoot-lua --example host -- 3d entities/courier.json scripts/walker.lua
//! cargo run -p surefoot-lua --example host -- 2d entities/miner.json scripts/runner_2d.lua
//! ```
//!
//! Two more arguments give the character module and the input module other names.

mod input;
mod levels;
mod script;

use std::error::Error;
use std::process::ExitCode;

use surefoot::collide::{Moment, Scene, Scene2d, SolidId, World, World2d};
use surefoot::motion::{Character, Character2d, Phase};
use surefoot_lua::mlua::Lua;
use surefoot_lua::{Characters, EntityReader, Scripted};

use self::input::Input;
use self::script::Script;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: host 3d|2d ENTITY.json SCRIPT.lua [CHARACTER_MODULE INPUT_MODULE]";
const TICK_RATE: u32 = 60;
const FRAMES_PER_TICK: u32 = 2;
const TICKS: u32 = 8 * TICK_RATE;
const PLAYER: &str = "player";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(log) => {
            println!("{}", log.join("\n"));
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> Result<Vec<String>> {
    let (kind, entity, script, modules) = match *arguments {
        [kind, entity, script] => (kind, entity, script, ["game.character", "game.input"]),
        [kind, entity, script, character, input] => (kind, entity, script, [character, input]),
        _ => return Err(USAGE.into()),
    };
    let (game, entity) = (Game { script, modules }, read(entity)?);
    match kind {
        "3d" => in_3d(&game, &entity),
        "2d" => in_2d(&game, &entity),
        _ => Err(USAGE.into()),
    }
}

fn read(path: &str) -> Result<Vec<u8>> {
    Ok(std::fs::read(path).map_err(|error| format!("{path}: {error}"))?)
}

fn in_3d(game: &Game, entity: &[u8]) -> Result<Vec<String>> {
    let (names, solids): (Vec<_>, Vec<_>) = levels::yard()?.into_iter().unzip();
    let scene = Scene::new(World::new(solids)?, TICK_RATE)?;
    let mut characters = Characters::new();
    characters.insert(PLAYER, EntityReader::new(TICK_RATE).kinematic(entity)?, Character::at([0.0, 0.0, 0.0]));

    game.play(characters, &names, |characters, moment, say| {
        characters.step(&scene.at(moment));
        for (_, character, events) in characters.iter() {
            for event in events.triggers().iter().filter(|event| event.phase != Phase::Stay) {
                let verb = if event.phase == Phase::Enter { "enters" } else { "leaves" };
                say(format!("{verb} the {}", names[event.trigger.number() as usize]));
            }
            report(say, moment, events.jumped, character.position);
        }
    })
}

fn in_2d(game: &Game, entity: &[u8]) -> Result<Vec<String>> {
    let (names, solids): (Vec<_>, Vec<_>) = levels::cave()?.into_iter().unzip();
    let scene = Scene2d::new(World2d::new(solids)?, TICK_RATE)?;
    let mut characters = Characters::new();
    characters.insert(PLAYER, EntityReader::new(TICK_RATE).platformer(entity)?, Character2d::at([0.0, -12.0]));

    game.play(characters, &names, |characters, moment, say| {
        characters.step(&scene.at(moment));
        for (_, character, events) in characters.iter() {
            report(say, moment, events.jumped, character.position);
        }
    })
}

fn report(say: &mut dyn FnMut(String), Moment(tick): Moment, jumped: bool, position: impl std::fmt::Display) {
    if jumped {
        say("jumps".to_owned());
    }
    if tick == u64::from(TICKS) {
        say(format!("ends at {position:.2}"));
    }
}

/// The player jumps, presses again a little too early, and then holds the stick to the right.
fn recorded(frame: u32) -> Input {
    Input { stick: (if frame >= 240 { 1.0 } else { 0.0 }, 0.0), jump: frame == 20 || frame == 106 }
}

struct Game<'a> {
    script: &'a str,
    modules: [&'a str; 2],
}

impl Game<'_> {
    /// The game loop. `names` are the entities of the solids, and `step` runs the physics of one tick.
    fn play<C: Scripted>(
        &self,
        mut characters: Characters<C>,
        names: &[&str],
        step: impl Fn(&mut Characters<C>, Moment, &mut dyn FnMut(String)),
    ) -> Result<Vec<String>> {
        for (number, name) in (0..).zip(names) {
            characters.name_solid(SolidId::new(number), *name);
        }
        let (lua, [character_module, input_module]) = (Lua::new(), self.modules);
        characters.register(&lua, character_module)?;
        Input::register(&lua, input_module)?;
        let script = Script::attach(&lua, self.script, &encoding_rs::UTF_8.decode(&read(self.script)?).0, PLAYER)?;

        let (fixed_dt, mut log) = (1.0 / f64::from(TICK_RATE), Vec::new());
        for tick in 1..=TICKS {
            for frame in (tick - 1) * FRAMES_PER_TICK..tick * FRAMES_PER_TICK {
                recorded(frame).show(&lua);
                script.call("on_update", fixed_dt / f64::from(FRAMES_PER_TICK))?;
            }
            script.call("on_fixed_update", fixed_dt)?;
            step(&mut characters, Moment(tick.into()), &mut |news| log.push(format!("tick {tick}: {PLAYER} {news}")));
        }
        Ok(log)
    }
}

#[test]
fn each_script_plays_its_level() {
    let play = |kind, entity: &str, script: &str| {
        let log = run(&[kind, &format!("examples/entities/{entity}"), &format!("examples/scripts/{script}")]).unwrap();
        log.iter().map(|line| line.split_once("player ").unwrap().1.to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(
        play("3d", "courier.json", "walker.lua"),
        ["jumps", "enters the gate", "leaves the gate", "ends at [9.58, 2.77, 0.00]"]
    );
    assert_eq!(play("3d", "courier.json", "jump_buffer.lua"), ["jumps", "jumps", "ends at [0.00, 0.02, 0.00]"]);
    assert_eq!(play("2d", "miner.json", "runner_2d.lua"), ["jumps", "jumps", "ends at [253.90, -80.10]"]);
}

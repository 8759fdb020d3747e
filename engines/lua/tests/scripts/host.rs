//! What the host does to characters, as scripts see it.

use surefoot::collide::{FlatWorld, Gather, Geometry, Shape, Solid, SolidId, Tag, World};
use surefoot::motion::{Character, Kinematic, Phase};
use surefoot_lua::mlua::Lua;
use surefoot_lua::{Characters, EntityId};

use crate::input::Input;
use crate::script::Script;
use crate::{Game, assert_near, courier, standing};

#[test]
fn a_state_has_its_three_fields_and_is_a_copy() {
    let mut game = standing();
    let fields = "local names = {} for name in pairs(C.state('hero')) do names[#names + 1] = name end \
                  table.sort(names) return table.concat(names, ' ')";
    assert_eq!(game.eval::<String>(fields), "grounded velocity");
    game.characters.name_solid(SolidId::new(0), "floor");
    assert_eq!(game.eval::<String>(fields), "ground_entity grounded velocity");
    game.run("C.state('hero').velocity[1] = 9 assert(C.state('hero').velocity[1] == 0)");
    game.characters.forget_solid(SolidId::new(0));
    game.run("assert(C.state('hero').ground_entity == nil)");
}

#[test]
fn ids_are_integers_or_strings_as_keys_of_a_table_are() {
    let mut game = standing();
    let ids = [EntityId::from(7), "7".into(), (-1_i64 << 53).into(), i64::MAX.into(), "Zoë".into()];
    for (id, lane) in ids.into_iter().zip(1_u8..) {
        game.characters.insert(id, courier(), Character::at([0.0, 0.0, lane.into()]));
    }
    game.run("C.set_velocity(14 / 2, 1, 0, 0) C.set_velocity('7', 2, 0, 0) C.set_velocity(-2^53, 3, 0, 0)");
    game.run("C.set_velocity('Zoë', 4, 0, 0) pcall(C.set_velocity, 2^63, 5, 0, 0)");
    game.steps(1, &FlatWorld::default());
    let speeds: Vec<_> = game.characters.iter().map(|(id, it, _)| format!("{id}:{}", it.velocity.x)).collect();
    assert_eq!(speeds, ["-9007199254740992:3", "7:1", "9223372036854775807:0", "7:2", "Zoë:4", "hero:0"]);
}

#[test]
fn a_teleport_shows_at_once() {
    let mut game = standing();
    game.characters.name_solid(SolidId::new(0), "floor");
    assert_eq!(game.characters.edit("hero", |hero| hero.teleport([9.0, 5.0, 0.0])), Some(()));
    game.run("local state = C.state('hero') assert(state.grounded == false and state.ground_entity == nil)");
    game.steps(90, &FlatWorld::default());
    game.run("assert(C.state('hero').ground_entity == 'floor')");
    assert_near(game.hero().position.x, 9.0, 1e-4);
    assert_eq!(game.characters.edit("nobody", |_| ()), None);
}

#[test]
fn a_character_that_is_removed_or_replaced_leaves_nothing_behind() {
    let gone =
        "assert(C.state('hero') == nil and C.jump('hero', 1) == false and C.set_velocity('hero', 1, 0, 0) == false)";
    let mut game = standing();
    let at_rest = *game.hero();
    game.run("C.set_velocity('hero', 5, 0, 0) C.jump('hero', 5)");
    game.characters.insert("hero", courier(), at_rest);
    game.steps(5, &FlatWorld::default());
    assert_eq!(game.characters.remove("hero"), Some(at_rest));
    game.run(gone);

    let Game { lua, characters } = standing();
    drop(characters);
    lua.load(gone).exec().unwrap();
}

#[test]
fn triggers_reach_the_host_and_scripts_with_their_entities() {
    let floor = Solid::new(Shape::cuboid([20.0, 1.0, 20.0]).unwrap()).at([0.0, -0.5, 0.0]);
    let zone = Solid::new(Shape::sphere(0.5).unwrap()).at([2.0, 1.0, 0.0]).as_trigger(Tag::new("zone"));
    let (world, mut game, mut seen) = (World::new([floor, zone]).unwrap(), standing(), Vec::new());
    game.characters.name_solid(SolidId::new(1), "checkpoint");
    game.run("C.set_velocity('hero', 4, 0, 0) assert(#C.triggers('hero') == 0 and C.triggers('nobody') == nil)");
    let listen = "local heard = {} \
                  for at, event in ipairs(C.triggers('hero')) do heard[at] = event.phase .. ' ' .. event.entity end \
                  return heard";
    let mut heard = Vec::new();
    for _ in 0..60 {
        game.steps(1, &world);
        game.characters.edit("hero", |_| ());
        heard.extend(game.eval::<Vec<String>>(listen));
        seen.extend(game.events().triggers().iter().map(|it| (game.characters.entity_of(it.trigger), it.phase)));
    }
    assert_eq!(heard.len(), seen.len());
    heard.dedup();
    assert_eq!(heard, ["enter checkpoint", "stay checkpoint", "exit checkpoint"]);
    seen.dedup();
    assert_eq!(seen, [Phase::Enter, Phase::Stay, Phase::Exit].map(|phase| (Some("checkpoint".into()), phase)));
}

#[test]
fn a_trigger_that_the_host_has_not_named_has_no_entity() {
    let zone = Solid::new(Shape::sphere(3.0).unwrap()).as_trigger(Tag::new("zone"));
    let mut game = standing();
    game.steps(1, &World::new([zone]).unwrap());
    game.run("local all = C.triggers('hero') assert(#all == 1 and all[1].phase == 'enter' and all[1].entity == nil)");
}

#[test]
fn a_script_runs_under_the_module_names_of_another_engine() {
    let (lua, mut characters) = (Lua::new(), Characters::new());
    characters.register(&lua, "demi.physics.character_controller3d").unwrap();
    Input::register(&lua, "demi.input").unwrap();
    characters.insert("pilot", courier(), Character::at([0.0; 3]));
    let source = include_str!("../../examples/scripts/walker.lua")
        .replace("game.character", "demi.physics.character_controller3d")
        .replace("game.input", "demi.input");
    let (script, mut jumps) = (Script::attach(&lua, "walker.lua", &source, "pilot").unwrap(), 0);
    for tick in 0..60 {
        Input { stick: (1.0, 0.0), jump: tick == 5 }.show(&lua);
        script.call("on_update", 1.0 / 60.0).unwrap();
        script.call("on_fixed_update", 1.0 / 60.0).unwrap();
        characters.step(&FlatWorld::default());
        jumps += u32::from(characters.events("pilot").unwrap().jumped);
    }
    assert_eq!(jumps, 1);
    assert_near(characters.get("pilot").unwrap().position.x, 3.5, 1e-3);
}

#[test]
fn a_script_may_call_from_a_coroutine_or_a_finalizer() {
    let mut game = standing();
    game.run(
        "local walk = coroutine.wrap(function() coroutine.yield(C.state('hero')) C.set_velocity('hero', 2, 0, 0) end)
         assert(walk().grounded)
         walk()

         local finalized = 0
         local function finalize() finalized = finalized + #C.state('hero').velocity end
         for _ = 1, 5000 do
             -- Lua 5.1 finalizes only userdata.
             if newproxy then getmetatable(newproxy(true)).__gc = finalize else setmetatable({}, {__gc = finalize}) end
             C.state('hero')
         end
         assert(finalized > 0)",
    );
    game.steps(1, &FlatWorld::default());
    assert_eq!(game.hero().velocity.x, 2.0);
}

#[test]
fn a_script_may_call_from_within_a_step_or_an_edit() {
    struct Meddling<'a>(&'a Lua);
    impl Geometry for Meddling<'_> {
        fn gather(&self, gather: &mut Gather) {
            self.0.load("assert(C.state('hero').grounded and C.jump('hero', 5))").exec().unwrap();
            FlatWorld::default().gather(gather);
        }
    }
    let Game { lua, mut characters } = standing();
    characters.step(&Meddling(&lua));
    assert!(!characters.events("hero").unwrap().jumped, "its tick had begun");
    characters.edit("hero", |_| lua.load("assert(C.set_velocity('hero', 2, 0, 0))").exec().unwrap());
    characters.step(&FlatWorld::default());
    assert!(characters.events("hero").unwrap().jumped);
    assert_eq!(characters.get("hero").unwrap().velocity.x, 2.0);
}

#[test]
fn characters_can_step_on_another_thread() {
    let Game { lua, mut characters } = standing();
    lua.load("C.jump('hero', 5)").exec().unwrap();
    let step = move || {
        characters.step(&FlatWorld::default());
        characters
    };
    let _kept: Characters<Kinematic> = std::thread::spawn(step).join().unwrap();
    lua.load("assert(C.state('hero').grounded == false)").exec().unwrap();
}

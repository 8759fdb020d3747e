//! The run of the arena: players who change between its three feels, split, eject, and eat pellets and each other.

use anyhow::{Context, Result};
use surefoot_arena::{
    Arena, ArenaSettings, Command, Events, MassRules, Motor, Obstacle, Piece, Scatter, Solids, State, Walls,
};
use surefoot_collide::{Layers, Moment, Scene2d};
use surefoot_motion::Buttons;

use crate::dice::Dice;
use crate::{TICK_RATE, Trace, planar};

const PLAYERS: usize = 8;
const PIECES: usize = 8;
/// Beside the first, which is the blob.
const FEELS: [&str; 2] = ["top_down", "thrust"];
const ODDS: [(Buttons, u32); 3] = [(Buttons::JUMP, 6), (Buttons::USE, 6), (Buttons::ABILITY, 7)];

type Player = State<PIECES>;

pub(crate) fn feels(trace: &mut Trace) -> Result<()> {
    let settings = ArenaSettings::with(|it| {
        (it.width, it.height, it.start_mass, it.merge_time, it.pellets) = (1500.0, 1200.0, 260.0, 1.5, 300);
        (it.radius_scale, it.speed) = (2.0, trace.nudged(it.speed));
    });
    let motor = Motor::new(&settings, TICK_RATE)?.with_feel(FEELS[0], &ArenaSettings::top_down())?;
    let motor = motor.with_feel(FEELS[1], &ArenaSettings::thrust())?.cycling_on(Buttons::ABILITY);
    let obstacles = [Obstacle::circle([450.0, 250.0], 90.0)?, Obstacle::rectangle([-480.0, -200.0], [70.0, 400.0])?];
    let (arena, scene) = (Arena::new(&settings)?.with_obstacles(obstacles), Scene2d::new(planar::room()?, TICK_RATE)?);
    let (mut scatter, mut dice, mut lumps) = (Scatter::new(&settings)?, Dice::new(0), Vec::new());
    scatter.fill(&arena);

    let mut cast: [(Player, Command); PLAYERS] = [(motor.spawn([0.0; 2]), Command::default()); _];
    for tick in 1..=1500 {
        let walls = (&arena, Solids::new(scene.at(Moment(tick)), Layers::ALL));
        for (number, (player, command)) in (0..).zip(&mut cast) {
            if player.iter().next().is_none() || tick % 500 == 1 {
                *player = motor.spawn(arena.spawn_point(tick << 8 | number, 40.0, |_| true).context("it is full")?);
            }
            if dice.one_in(20) {
                *command =
                    Command::default().moving(dice.vec2(1.2)).pointing(dice.vec2(300.0)).holding(dice.buttons(&ODDS));
            }
            let events = motor.step(player, *command, &walls);
            lumps.extend(events.ejected.iter().flatten());
            graze(player, &mut scatter, motor.rules(), trace);
            record(player, &events, trace);
            FEELS.into_iter().for_each(|feel| trace.count(feel, motor.active(player) == feel));
            trace.count("blob", !FEELS.contains(&motor.active(player)));
        }
        hunt(&mut cast, motor.rules(), trace);
        coast(&mut lumps, &motor, &walls, trace);
        if tick == 700 {
            scatter.reseed(9);
        }
        trace.count("pellets_laid", scatter.refill(&walls));
    }
    trace.add_all(scatter.iter().map(|pellet| scatter.piece(pellet)));
    Ok(())
}

/// The order of the meals is the grid's, so that is hashed too.
fn graze(player: &mut Player, scatter: &mut Scatter, rules: &MassRules, trace: &mut Trace) {
    for piece in player.pieces.iter_mut().flatten() {
        for (pellet, _) in scatter.grid().overlapping(rules.circle(piece)).collect::<Vec<_>>() {
            let meal = scatter.piece(pellet);
            if rules.can_eat(piece, &meal) && scatter.remove(pellet) {
                rules.feed(piece, meal.mass);
                trace.add(&meal);
                trace.count("pellets_eaten", true);
            }
        }
    }
}

fn hunt(cast: &mut [(Player, Command)], rules: &MassRules, trace: &mut Trace) {
    for pair in (0..PLAYERS).flat_map(|eater| (0..PLAYERS).map(move |prey| [eater, prey])) {
        let Ok([(eater, _), (prey, _)]) = cast.get_disjoint_mut(pair) else { continue };
        for piece in eater.pieces.iter_mut().flatten() {
            for place in &mut prey.pieces {
                let meal = place.take_if(|meal| rules.can_eat(piece, meal));
                trace.count("pieces_eaten", meal.map(|meal| rules.feed(piece, meal.mass)).is_some());
            }
        }
    }
}

fn coast(lumps: &mut Vec<Piece>, motor: &Motor, walls: &impl Walls, trace: &mut Trace) {
    lumps.drain(..lumps.len().saturating_sub(4));
    for lump in lumps {
        motor.coast(lump, walls);
        trace.add(lump);
    }
}

fn record(player: &Player, events: &Events<PIECES>, trace: &mut Trace) {
    trace.add(player);
    trace.add(&[events.decayed, events.spent]);
    trace.add_all(events.hits.iter().flatten().map(|hit| hit.normal.extend(hit.fraction)));
    trace.count("walls", events.hits.iter().any(Option::is_some));
    trace.count("ejections", events.ejected.iter().any(Option::is_some));
    trace.count("splits", events.splits);
    trace.count("merges", events.merges);
    trace.count("decays", events.decayed > 0.0);
}

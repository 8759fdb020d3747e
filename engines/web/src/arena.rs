//! The arena's controller, its camera and its pellets.

use serde::{Deserialize, Serialize};
use surefoot::arena::{self, ArenaSettings, CameraRig, Command, Motor, Obstacle, Scatter, State};
use surefoot::collide::{Bounds2d, Layers};
use surefoot::glam::Vec2;
use surefoot::motion::Buttons;
use surefoot::wire::Wire;
use wasm_bindgen::prelude::*;

use crate::values::{Outcome, Xy, edit, layered, load, read, show};
use crate::world::World2d;

/// Of a player that can split. The other kind has one.
pub(crate) const MANY: usize = 16;

#[wasm_bindgen]
pub struct Arena {
    arena: arena::Arena,
    motor: Motor,
}

#[wasm_bindgen]
pub struct ArenaCamera {
    pub(crate) rig: CameraRig,
    /// What the pointer is measured against.
    pub(crate) drawn_at: Vec2,
}

#[wasm_bindgen]
pub struct Pellets(Scatter);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Block {
    centre: Vec2,
    radius: Option<f32>,
    size: Option<Vec2>,
}

#[derive(Serialize)]
struct Player {
    pieces: Vec<Piece>,
    centre: Xy,
    mass: f32,
    facing: f32,
    frozen: bool,
}

#[derive(Serialize)]
struct Piece {
    position: Xy,
    velocity: Xy,
    mass: f32,
}

#[derive(Serialize)]
struct Happened {
    ejected: Vec<Piece>,
    splits: u32,
    merges: u32,
    switched: bool,
    hits: Vec<Hit>,
}

#[derive(Serialize)]
struct Hit {
    piece: usize,
    normal: Xy,
}

#[derive(Serialize)]
struct View {
    centre: Xy,
    size: Xy,
    zoom: f32,
}

#[derive(Serialize)]
struct Pellet {
    index: u32,
    position: Xy,
    radius: f32,
}

/// Runs `$work` with the kind of player that has so many words.
macro_rules! by_pieces {
    ($words:expr, $pieces:ident => $work:expr) => {
        if $words.len() == State::<1>::WORDS {
            const $pieces: usize = 1;
            $work
        } else {
            const $pieces: usize = MANY;
            $work
        }
    };
}

#[wasm_bindgen]
impl Arena {
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &str, obstacles: &str, tick_rate: u32, cycle: u8) -> Outcome<Self> {
        let settings: ArenaSettings = layered(settings)?;
        let obstacles = read::<Vec<Block>>(obstacles)?.into_iter().map(|block| match (block.radius, block.size) {
            (Some(radius), None) => Ok(Obstacle::circle(block.centre, radius)?),
            (None, Some(size)) => Ok(Obstacle::rectangle(block.centre, size)?),
            _ => Err("an obstacle needs either a `radius` or a `size`".into()),
        });
        let arena = arena::Arena::new(&settings)?.with_obstacles(obstacles.collect::<Outcome<Vec<_>>>()?);
        Ok(Self { arena, motor: Motor::new(&settings, tick_rate)?.cycling_on(Buttons::from_bits(cycle)) })
    }

    pub fn add_feel(&mut self, name: &str, settings: &str) -> Outcome {
        self.motor = self.motor.clone().with_feel(name, &layered(settings)?)?;
        Ok(())
    }

    pub fn active(&self, player: &[u32]) -> Outcome<String> {
        Ok(by_pieces!(player, N => self.motor.active(&load::<State<N>>(player)?)).to_owned())
    }

    pub fn select(&self, player: &mut [u32], name: &str) -> Outcome {
        by_pieces!(player, N => edit(player, |player: &mut State<N>| Ok(self.motor.select(player, name)?)))
    }

    pub fn spawn(&self, x: f32, y: f32, splits: bool) -> Vec<u32> {
        if splits {
            self.motor.spawn::<MANY>([x, y]).to_word_vec()
        } else {
            self.motor.spawn::<1>([x, y]).to_word_vec()
        }
    }

    pub fn step(&self, player: &mut [u32], command: &[u32]) -> Outcome<JsValue> {
        self.step_within(player, command, &self.arena)
    }

    pub fn step_in(&self, player: &mut [u32], command: &[u32], world: &World2d, tick: f64) -> Outcome<JsValue> {
        world.at(tick, |at| self.step_within(player, command, &(&self.arena, arena::Solids::new(at, Layers::ALL))))
    }

    pub fn radius(&self, mass: f32) -> f32 {
        self.motor.rules().radius(mass)
    }

    /// Returns the mass that the piece gained.
    pub fn feed(&self, player: &mut [u32], piece: usize, mass: f32) -> Outcome<f32> {
        by_pieces!(player, N => edit(player, |player: &mut State<N>| {
            let piece = player.pieces.iter_mut().flatten().nth(piece).ok_or("there is no such piece")?;
            Ok(self.motor.rules().feed(piece, mass))
        }))
    }

    /// The two corners.
    pub fn bounds(&self) -> Outcome<JsValue> {
        show(&[self.arena.bounds().min, self.arena.bounds().max].map(Xy::from))
    }

    /// The centre, the size, the resolution and the top speed.
    pub fn space(&self) -> Vec<f32> {
        let space = self.arena.space();
        vec![space.centre.x, space.centre.y, space.size, space.resolution, space.max_speed]
    }

    /// Names and values by turns.
    pub fn fingerprint(&self, of_walls: bool) -> Vec<String> {
        let fingerprint = if of_walls { self.arena.fingerprint() } else { self.motor.fingerprint() };
        fingerprint.fields().flat_map(|(name, value)| [name.to_owned(), value]).collect()
    }
}

impl Arena {
    fn step_within(&self, player: &mut [u32], command: &[u32], walls: &dyn arena::Walls) -> Outcome<JsValue> {
        let command = load(command)?;
        show(&by_pieces!(player, N => edit(player, |player: &mut State<N>| {
            let events = self.motor.step(player, command, walls);
            let ejected = events.ejected.iter().flatten().map(Piece::from).collect();
            let hits = player.iter().enumerate().filter_map(|(piece, (slot, _))| {
                Some(Hit { piece, normal: events.hits[slot]?.normal.into() })
            });
            let arena::Events { splits, merges, switched, .. } = events;
            Ok(Happened { ejected, splits, merges, switched, hits: hits.collect() })
        }))?)
    }
}

#[wasm_bindgen]
impl ArenaCamera {
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &str) -> Outcome<Self> {
        Ok(Self { rig: CameraRig::new(&layered(settings)?)?, drawn_at: Vec2::ZERO })
    }

    pub fn follow(&mut self, player: &[u32], seconds: f32) -> Outcome<JsValue> {
        let view = by_pieces!(player, N => {
            let player: State<N> = load(player)?;
            self.drawn_at = player.centre();
            self.rig.follow(&player, seconds)
        });
        show(&View { centre: view.centre.into(), size: view.size.into(), zoom: view.zoom })
    }

    pub fn snap(&mut self) {
        self.rig.snap();
    }
}

#[wasm_bindgen]
impl Pellets {
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &str) -> Outcome<Self> {
        Ok(Self(Scatter::new(&layered(settings)?)?))
    }

    pub fn fill(&mut self, arena: &Arena, at_once: bool) -> u32 {
        if at_once { self.0.fill(&arena.arena) } else { self.0.refill(&arena.arena) }
    }

    pub fn apply(&mut self, changes: &[u8]) -> Outcome {
        Ok(self.0.apply(changes)?)
    }

    /// Removes those that a piece at this place can eat, and returns their mass.
    pub fn eat(&mut self, arena: &Arena, x: f32, y: f32, mass: f32) -> f32 {
        let (rules, eater) = (arena.motor.rules(), arena::Piece::new([x, y], mass));
        let near = self.0.grid().overlapping(rules.circle(&eater)).map(|(pellet, _)| (pellet, self.0.piece(pellet)));
        let meals: Vec<_> = near.filter(|(_, meal)| rules.can_eat(&eater, meal)).collect();
        meals.into_iter().filter(|(pellet, _)| self.0.remove(*pellet)).map(|(_, meal)| meal.mass).sum()
    }

    pub fn within(&self, x: f32, y: f32, width: f32, height: f32) -> Outcome<JsValue> {
        let pellets = self.0.grid().within(Bounds2d::around([x, y], [width, height])).map(|(pellet, circle)| Pellet {
            index: pellet.index(),
            position: circle.centre.into(),
            radius: circle.radius,
        });
        show(&pellets.collect::<Vec<_>>())
    }
}

impl From<&arena::Piece> for Piece {
    fn from(piece: &arena::Piece) -> Self {
        Self { position: piece.position.into(), velocity: (piece.velocity + piece.launch).into(), mass: piece.mass }
    }
}

#[wasm_bindgen]
pub fn show_arena_player(words: &[u32]) -> Outcome<JsValue> {
    show(&by_pieces!(words, N => {
        let player: State<N> = load(words)?;
        let pieces = player.iter().map(|(_, piece)| piece.into()).collect();
        Player { pieces, centre: player.centre().into(), mass: player.mass(), facing: player.facing, frozen: player.frozen }
    }))
}

#[wasm_bindgen]
pub fn freeze_arena_player(words: &mut [u32], frozen: bool) -> Outcome {
    by_pieces!(words, N => edit(words, |player: &mut State<N>| {
        player.frozen = frozen;
        Ok(())
    }))
}

#[wasm_bindgen]
pub fn arena_command(move_x: f32, move_y: f32, point_x: f32, point_y: f32, buttons: u8) -> Vec<u32> {
    let command = Command::default().moving([move_x, move_y]).pointing([point_x, point_y]);
    command.holding(Buttons::from_bits(buttons)).to_word_vec()
}

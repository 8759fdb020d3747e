//! The tick.

mod feels;
mod pieces;
mod steer;

use glam::Vec2;
use surefoot_collide::{MAX_COORDINATE, math};
use surefoot_motion::__private::check_range;

use self::feels::Entry;
use crate::figures::finite_or_zero;
use crate::walls::slide;
use crate::{
    ArenaSettings, Buttons, Command, Events, Fingerprint, Hit, MassRules, Piece, SIMULATION_REVISION, SettingsError,
    State, Walls,
};
use surefoot_collide::Bounds2d;

/// A launch ends when it would carry less far than this share of the piece's radius.
const SPENT_LAUNCH: f32 = 0.01;
/// Nothing is faster along an axis, in units a second, whatever a game writes into a state.
const MAX_SPEED: f32 = 1e6;

/// Moves players. It holds no state of theirs, so one serves them all.
#[derive(Clone, Debug)]
pub struct Motor {
    rules: MassRules,
    /// The first is the default.
    feels: Vec<Entry>,
    cycle: Buttons,
    tick_rate: u16,
    dt: f32,
    /// The share of a launch that outlasts a tick.
    launch_kept: f32,
}

impl Motor {
    /// A motor for 1 to 1,000 ticks a second. The feel of these settings is named `default`.
    pub fn new(settings: &ArenaSettings, tick_rate: u32) -> Result<Self, SettingsError> {
        check_range("tick_rate", tick_rate as f32, 1.0..=1000.0)?;
        let dt = 1.0 / tick_rate as f32;
        Ok(Self {
            rules: MassRules::new(settings)?,
            feels: vec![Entry { name: "default".to_owned(), settings: settings.clone() }],
            cycle: Buttons::NONE,
            tick_rate: tick_rate as u16,
            dt,
            launch_kept: math::exp(-settings.launch_drag * dt),
        })
    }

    /// A new player, of the starting mass.
    pub fn spawn<const PIECES: usize>(&self, position: impl Into<Vec2>) -> State<PIECES> {
        State::of(Piece::new(position, self.rules.settings.start_mass))
    }

    /// Runs one tick of one player.
    pub fn step<const PIECES: usize>(
        &self,
        player: &mut State<PIECES>,
        command: Command,
        walls: &(impl Walls + ?Sized),
    ) -> Events<PIECES> {
        let mut events = Events::default();
        let pressed = command.buttons() - std::mem::replace(&mut player.buttons, command.buttons());
        player.pieces.iter_mut().flatten().for_each(|piece| self.make_legal(piece));
        player.facing = if player.facing.is_finite() { player.facing } else { 0.0 };

        if !player.frozen {
            events.switched = pressed.intersects(self.cycle) && self.next_feel(player);
            let feel = self.feel(player);
            self.steer(feel, player, command);
            if feel.feels_mass {
                self.decay(player, &mut events);
                self.split(player, command, pressed, &mut events);
                self.eject(player, command, pressed, walls, &mut events);
            }
            self.merge(player, &mut events);
            let pushes = self.push_apart(player);
            for ((piece, push), hit) in player.pieces.iter_mut().zip(pushes).zip(&mut events.hits) {
                *hit = piece.as_mut().and_then(|piece| self.travel(piece, push, feel.skin_width, walls));
            }
        }
        player.place = player.centre();
        events
    }

    /// Runs one tick of a piece that nobody steers, such as an ejected one. It is at rest once its launch is zero.
    pub fn coast(&self, piece: &mut Piece, walls: &(impl Walls + ?Sized)) -> Option<Hit> {
        self.make_legal(piece);
        self.travel(piece, Vec2::ZERO, self.rules.settings.skin_width, walls)
    }

    /// The rules of mass, which all of its feels share.
    pub fn rules(&self) -> &MassRules {
        &self.rules
    }

    /// All that a client and its server must agree on, but for the walls.
    pub fn fingerprint(&self) -> Fingerprint {
        let own = self.feels[0].settings.fingerprint().with("revision", &SIMULATION_REVISION);
        let names: Vec<&str> = self.feels.iter().map(|feel| feel.name.as_str()).collect();
        let own = own.with("tick_rate", &self.tick_rate).with("feels", &names).with("cycle", &self.cycle);
        self.feels[1..].iter().fold(own, |all, feel| all.with(&feel.name, &feel.settings.fingerprint()))
    }

    /// A state's fields are open to the game, and to whatever a peer sends.
    #[inline]
    fn make_legal(&self, piece: &mut Piece) {
        let within = |most: f32, vector| Bounds2d::around(Vec2::ZERO, [2.0 * most; 2]).nearest(finite_or_zero(vector));
        piece.position = within(MAX_COORDINATE, piece.position);
        piece.velocity = within(MAX_SPEED, piece.velocity);
        piece.launch = within(MAX_SPEED, piece.launch);
        piece.mass = self.rules.legal(piece.mass);
    }

    /// The exact integral of the launch, so that its reach does not depend on the tick rate.
    #[inline]
    fn motion(&self, piece: &Piece) -> Vec2 {
        piece.velocity * self.dt + piece.launch * ((1.0 - self.launch_kept) / self.rules.settings.launch_drag)
    }

    #[inline]
    fn travel(&self, piece: &mut Piece, push: Vec2, skin: f32, walls: &(impl Walls + ?Sized)) -> Option<Hit> {
        let (circle, motion) = (self.rules.circle(piece), self.motion(piece) + push);
        let (position, hit) = slide(walls, circle, motion, skin, [&mut piece.velocity, &mut piece.launch]);
        let slowest = SPENT_LAUNCH * circle.radius * self.rules.settings.launch_drag;
        let is_spent = piece.launch.length_squared() < slowest * slowest;
        piece.position = position;
        piece.launch = if is_spent { Vec2::ZERO } else { piece.launch * self.launch_kept };
        piece.merges_in = piece.merges_in.saturating_sub(1);
        hit
    }
}

use std::sync::LazyLock;

use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;
use surefoot::arena::{Circle, Command, Events, Piece, State};
use surefoot::collide::{Moment, math};
use surefoot::glam::{Vec2, Vec3};
use surefoot::motion::{Buttons, Command2d, Fingerprint};
use surefoot::wire::Wire;

use super::encoding::Encoding;
use super::movement::{DriverOf, Post};
use super::node::character;
use super::{Movement, Pawn, Puppet};
use crate::controllers::{ArenaRules, Build};
use crate::input::SurefootInput;
use crate::names;
use crate::placement::{Across, Placement};
use crate::report::{Outcome, Refusal, emit, is_editing, logged, refuse, report, warnings};
use crate::world::{Planar, Realm};

pub(crate) const PIECES: usize = 16;
/// What the library calls the feel that a motor is made with.
const FIRST_FEEL: &str = "default";

pub(crate) struct Blob;

character! {
    /// A disc, a ship or a blob of up to 16 pieces, seen from above. Its origin is at its centre of mass, and its +X is
    /// where it faces. It needs a `SurefootArena` as a child, and a `SurefootWorld2D` above it.
    SurefootArenaCharacter, Node2D, INode2D, CanvasItemNotification, Blob, Vector2,
    |point: Vec2| point.extend(0.0), Vec3::truncate;
    {
        /// Whether the node turns to where the character faces. Turning the node then turns the character.
        #[export]
        #[var(get, set)]
        turns_node: PhantomVar<bool>,
        /// Where it faces, in degrees from +X towards +Y.
        #[var(get, set)]
        facing: PhantomVar<f32>,
    }
    {
        /// A piece has hit a wall or the arena's edge. `hit` has the index of the `piece`, and the `normal`.
        #[signal]
        fn bumped(hit: VarDictionary);
        /// So many pieces have split in two.
        #[signal]
        fn split(count: i64);
        /// So many pairs of pieces have joined.
        #[signal]
        fn merged(count: i64);
        /// It has thrown out a lump, which is the game's to keep. `coast` moves it.
        #[signal]
        fn ejected(lump: VarDictionary);
        /// `get_mass` has changed by this much, for any reason. A client hears of every character that it is shown.
        #[signal]
        fn mass_changed(change: f32);

        /// Gives the command for every tick from now on: movement as right and down, the pointer's offset from the
        /// character, and the `Surefoot` buttons that are held. A `SurefootInput` below the character takes its place.
        #[func]
        fn set_command(&self, movement: Vector2, pointer: Vector2, #[opt(default = 0)] buttons: i64) {
            let command = Command::default().moving(movement.across()).pointing(pointer.across());
            self.puppet.command.set(command.holding(names::buttons(buttons)));
        }

        /// The mass of all its pieces.
        #[func]
        fn get_mass(&self) -> f32 {
            self.state().mass()
        }

        /// Each piece's `index`, `position` in the world, `velocity`, `mass` and `radius`.
        #[func]
        fn get_pieces(&self) -> Array<VarDictionary> {
            let described = |rules: &ArenaRules| {
                let state = self.state();
                let described = state.iter().map(|(index, piece)| {
                    let mut entry = describe(piece);
                    entry.set("index", index as i64);
                    entry.set("radius", rules.motor.rules().radius(piece.mass));
                    entry
                });
                described.collect()
            };
            self.with_rules(described)
        }

        /// Whether one of its pieces is heavy enough and near enough to eat this. In a match, let only the server ask.
        #[func]
        fn can_eat(&self, piece: i64, position: Vector2, mass: f32) -> bool {
            let (eater, meal) = (self.piece(piece), Piece::new(position.across(), mass));
            self.with_rules(|rules| eater.is_some_and(|eater| rules.motor.rules().can_eat(&eater, &meal)))
        }

        /// Adds mass to a piece, and returns how much it took.
        #[func(gd_self)]
        fn feed(this: Gd<Self>, piece: i64, mass: f32) -> f32 {
            let taken = this.bind().change_piece(piece, |rules, piece| {
                piece.as_mut().map_or(0.0, |piece| rules.motor.rules().feed(piece, mass))
            });
            let puppet = this.bind().puppet();
            puppet.tell_of_edit();
            taken
        }

        /// Takes a piece away, as when it is eaten, and returns its mass. With none left, `teleport` starts anew.
        #[func(gd_self)]
        fn remove_piece(this: Gd<Self>, piece: i64) -> f32 {
            let mass = this.bind().change_piece(piece, |_, piece| piece.take().map_or(0.0, |piece| piece.mass));
            let puppet = this.bind().puppet();
            puppet.tell_of_edit();
            mass
        }

        /// Adds to a piece's velocity.
        #[func]
        fn push(&self, piece: i64, velocity: Vector2) {
            self.change_piece(piece, |_, piece| piece.iter_mut().for_each(|piece| piece.launch += velocity.across()));
        }

        /// A lump from `ejected`, one tick later.
        #[func]
        fn coast(&self, lump: VarDictionary) -> VarDictionary {
            let vector = |name: &str| lump.get_or_nil(name).try_to::<Vector2>().unwrap_or_default().across();
            let mut piece = Piece::new(vector("position"), lump.get_or_nil("mass").try_to_relaxed().unwrap_or_default());
            piece.launch = vector("velocity");
            let Some(realm) = self.puppet.realm() else { return lump };
            self.with_rules(|rules| rules.coast(&mut piece, realm.ledger.borrow().scene().at(Moment(realm.tick.get()))));
            describe(&piece)
        }

        /// The radius of a piece of this mass.
        #[func]
        fn get_radius_of(&self, mass: f32) -> f32 {
            self.with_rules(|rules| rules.motor.rules().radius(mass))
        }

        /// What its player can see, and a margin: the rectangle to test in a `SurefootNet.interest` rule.
        #[func]
        fn get_interest_rect(&self) -> Rect2 {
            let rect = self.with_rules(|rules| rules.arena.interest(&self.state()));
            rect.map(|rect| Rect2::from_position_end(rect.min.across(), rect.max.across())).unwrap_or_default()
        }

        #[func]
        fn get_facing(&self) -> f32 {
            self.state().facing
        }

        #[func]
        fn set_facing(&self, degrees: f32) {
            if !degrees.is_finite() {
                return Refusal::from("a facing must be finite").log();
            }
            self.puppet.edit(|state| state.facing = math::wrap_degrees(degrees));
        }

        #[func]
        fn get_turns_node(&self) -> bool {
            self.puppet.turns_node.get()
        }

        #[func]
        fn set_turns_node(&self, turns: bool) {
            self.puppet.turns_node.set(turns);
        }
    }
}

impl SurefootArenaCharacter {
    /// Each piece's slot and its circle.
    pub(crate) fn circles(&self) -> Vec<(usize, Circle)> {
        let state = self.state();
        self.with_rules(|rules| state.iter().map(|(slot, piece)| (slot, rules.motor.rules().circle(piece))).collect())
    }

    fn with_rules<R: Default>(&self, work: impl FnOnce(&ArenaRules) -> R) -> R {
        self.puppet().driver().map(|driver| work(&driver.controller)).unwrap_or_default()
    }

    fn piece(&self, index: i64) -> Option<Piece> {
        *self.state().pieces.get(usize::try_from(index).ok()?)?
    }

    fn change_piece<R: Default>(&self, index: i64, change: impl FnOnce(&ArenaRules, &mut Option<Piece>) -> R) -> R {
        if self.piece(index).is_none() {
            return logged(refuse(format!("there is no piece {index}"))).unwrap_or_default();
        }
        self.with_rules(|rules| self.puppet.edit(|state| change(rules, &mut state.pieces[index as usize])))
    }
}

fn describe(piece: &Piece) -> VarDictionary {
    vdict! { "position" => piece.position.across(), "velocity" => (piece.velocity + piece.launch).across(), "mass" => piece.mass }
}

fn describe_hit(piece: i64, normal: Vec2) -> VarDictionary {
    vdict! { "piece" => piece, "normal" => normal.across() }
}

fn active<'a>(driver: &'a DriverOf<Blob>, state: &State<PIECES>) -> &'a str {
    let feel = driver.controller.motor.active(state);
    if feel == FIRST_FEEL { &driver.first } else { feel }
}

fn select(driver: &DriverOf<Blob>, state: &mut State<PIECES>, name: &str) -> Outcome {
    Ok(driver.controller.motor.select(state, if name == driver.first { FIRST_FEEL } else { name })?)
}

impl Movement for Blob {
    type Dimension = Planar;
    type State = State<PIECES>;
    type Command = Command;
    type Events = Events<PIECES>;
    type Controller = ArenaRules;
    type Switch = ();

    fn build(build: &mut Build, character: &Gd<Node>) -> Outcome<DriverOf<Self>> {
        build.arena(character)
    }

    fn encoding() -> &'static Encoding {
        static ENCODING: LazyLock<Encoding> = LazyLock::new(Encoding::of::<Command>);
        &ENCODING
    }

    fn position(state: &Self::State) -> Vec3 {
        state.centre().extend(0.0)
    }

    fn held(state: &Self::State) -> Buttons {
        state.held()
    }

    fn active<'a>(driver: &'a DriverOf<Self>, state: &Self::State) -> &'a str {
        active(driver, state)
    }

    fn fingerprint(driver: &DriverOf<Self>) -> Fingerprint {
        driver.controller.fingerprint()
    }

    fn blank() -> Self::State {
        Wire::load(&vec![0; Self::State::WORDS])
    }

    fn put(state: &mut Self::State, position: Vec3, driver: &DriverOf<Self>) {
        let (target, centre) = (position.truncate(), state.centre());
        if state.iter().next().is_none() {
            state.pieces = driver.controller.motor.spawn::<PIECES>(target).pieces;
        } else {
            state.pieces.iter_mut().flatten().for_each(|piece| piece.position = target + (piece.position - centre));
        }
    }

    fn face(state: &mut Self::State, placement: Placement) {
        state.facing = math::atan2(placement.axes.x_axis.y, placement.axes.x_axis.x);
    }

    fn show(state: &Self::State, node: &mut Gd<Node2D>, turns: bool) {
        if state.iter().next().is_some() {
            node.set_global_position(state.centre().across());
        }
        if turns {
            node.set_global_rotation(state.facing.to_radians());
        }
    }

    fn blend(before: Self::State, after: Self::State, fraction: f32) -> Self::State {
        before.interpolated(&after, fraction)
    }

    fn sample(input: &mut SurefootInput, state: &Self::State) -> Command {
        let keys = Command2d::from(input.command());
        let command = Command::default().moving(keys.intent(keys.buttons()).movement).holding(keys.buttons());
        command.pointing(input.pointer_from(state.centre()))
    }

    fn step(state: &mut Self::State, command: Command, driver: &DriverOf<Self>, at: &Post<Self>) -> Self::Events {
        driver.controller.step(state, command, at.realm.ledger.borrow().scene().at(Moment(at.realm.tick.get())))
    }

    fn mass(state: &Self::State) -> f32 {
        state.mass()
    }

    fn wish(command: Command) -> (Vec2, Buttons) {
        (command.movement(), command.buttons())
    }

    fn announce(events: &Self::Events, node: &Gd<Node>, _: &Puppet<Self>) {
        for (hit, piece) in events.hits.iter().zip(0_i64..) {
            hit.inspect(|hit| emit(node, "bumped", vslice![describe_hit(piece, hit.normal)]));
        }
        (events.splits > 0).then(|| emit(node, "split", vslice![events.splits]));
        (events.merges > 0).then(|| emit(node, "merged", vslice![events.merges]));
        events.ejected.iter().flatten().for_each(|lump| emit(node, "ejected", vslice![describe(lump)]));
    }
}

use std::sync::LazyLock;

use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;
use surefoot::collide::{Crowd2d, Moment};
use surefoot::glam::{Vec2, Vec3};
use surefoot::motion::{Buttons, Character2d, Command2d, Controller2d, Events2d, Fingerprint, ImpactKind, Switch2d};
use surefoot::wire::Wire;

use super::encoding::Encoding;
use super::movement::{DriverOf, Post};
use super::node::{character, switching};
use super::{Movement, Pawn, Puppet};
use crate::controllers::Build;
use crate::input::SurefootInput;
use crate::names::{self, name_of};
use crate::placement::{Across, Placement, hit};
use crate::report::{Outcome, emit, is_editing, refuse, report, warnings};
use crate::world::{Planar, Realm};

pub(crate) struct Walker2d;

switching!(Walker2d, Character2d);

character! {
    /// A 2D character, whose origin is at its centre. It needs a controller as a child, and a `SurefootWorld2D` above it.
    /// Its shape is in the controller's settings.
    SurefootCharacter2D, Node2D, INode2D, CanvasItemNotification, Walker2d, Vector2,
    |point: Vec2| point.extend(0.0), Vec3::truncate;
    {
        /// In units a second. A kinematic controller moves by it and never changes it.
        #[var(get, set)]
        velocity: PhantomVar<Vector2>,
        /// While set, nothing moves it, and it blocks no other character.
        #[var(get, set)]
        disabled: PhantomVar<bool>,
    }
    {
        /// It has jumped, from the ground or from a wall.
        #[signal]
        fn jumped();
        /// After `jumped`, if that was from a wall.
        #[signal]
        fn wall_jumped();
        /// It has come down, at this speed.
        #[signal]
        fn landed(speed: f32);
        /// It has walked up a step.
        #[signal]
        fn stepped(height: f32);
        /// It slid down a wall in this tick.
        #[signal]
        fn wall_slid();
        /// It has hit a body. `hit` has the `collider`, `position`, `normal`, `surface`, the `distance` into its move, and
        /// the `kind`: `ground`, `wall` or `ceiling`. A tick tells of its first 8.
        #[signal]
        fn bumped(hit: VarDictionary);
        /// A moving body has left it no room.
        #[signal]
        fn crushed(collider: Option<Gd<Node>>);

        /// Gives the command for every tick from now on: movement as right and down, and the `Surefoot` buttons that
        /// are held. A `SurefootInput` below the character takes its place.
        #[func]
        fn set_command(&self, movement: Vector2, #[opt(default = 0)] buttons: i64) {
            self.puppet.command.set(Command2d::new(movement.across(), names::buttons(buttons)));
        }

        /// Adds a distance to the next tick only.
        #[func]
        fn move_by(&self, displacement: Vector2) {
            self.puppet.edit(|state| state.move_by(displacement.across()));
        }

        /// Has the next tick push it out of the still bodies that it overlaps. A teleport does that too.
        #[func]
        fn recover(&self) {
            self.puppet.edit(Character2d::recover);
        }

        /// Sinks through the one-way body that it stands on. Returns false if there is none.
        #[func]
        fn drop_through(&self) -> bool {
            self.puppet.edit(Character2d::drop_through)
        }

        /// Gives it an up of its own. Zero goes back to the settings'.
        #[func]
        fn set_up_direction(&self, up: Vector2) {
            self.puppet.edit(|state| state.set_up((up != Vector2::ZERO).then(|| up.across())));
        }

        /// Whether it stands on anything.
        #[func]
        fn is_on_floor(&self) -> bool {
            self.state().is_grounded()
        }

        /// Whether the last tick ended at a wall.
        #[func]
        fn is_on_wall(&self) -> bool {
            self.state().is_on_wall()
        }

        /// Whether the last tick hit a ceiling.
        #[func]
        fn is_on_ceiling(&self) -> bool {
            self.state().is_on_ceiling()
        }

        /// Whether it last ran to the left.
        #[func]
        fn is_facing_left(&self) -> bool {
            self.state().faces_left
        }

        /// The body that it stands on.
        #[func]
        fn get_floor(&self) -> Option<Gd<Node>> {
            self.puppet.node_of(self.state().ground()?.solid())
        }

        /// Out of the ground that it stands on, or zero.
        #[func]
        fn get_floor_normal(&self) -> Vector2 {
            self.state().ground().map(|ground| ground.normal().across()).unwrap_or_default()
        }

        /// The name of the ground that it stands on, or empty.
        #[func]
        fn get_floor_surface(&self) -> StringName {
            self.state().ground().map(|ground| name_of(ground.surface())).unwrap_or_default()
        }

        /// Out of the wall that it is at, or zero.
        #[func]
        fn get_wall_normal(&self) -> Vector2 {
            self.state().wall_normal().unwrap_or_default().across()
        }

        #[func]
        fn get_velocity(&self) -> Vector2 {
            self.state().velocity.across()
        }

        #[func]
        fn set_velocity(&self, velocity: Vector2) {
            self.puppet.edit(|state| state.velocity = velocity.across());
        }

        #[func]
        fn get_disabled(&self) -> bool {
            self.state().disabled
        }

        #[func]
        fn set_disabled(&self, disabled: bool) {
            self.puppet.edit(|state| state.disabled = disabled);
        }
    }
}

impl Movement for Walker2d {
    type Dimension = Planar;
    type State = Character2d;
    type Command = Command2d;
    type Events = Events2d;
    type Controller = dyn Controller2d;
    type Switch = Switch2d;

    fn build(build: &mut Build, character: &Gd<Node>) -> Outcome<DriverOf<Self>> {
        build.planar(character)
    }

    fn encoding() -> &'static Encoding {
        static ENCODING: LazyLock<Encoding> = LazyLock::new(Encoding::of::<Command2d>);
        &ENCODING
    }

    fn position(state: &Character2d) -> Vec3 {
        state.position.extend(0.0)
    }

    fn held(state: &Character2d) -> Buttons {
        state.held()
    }

    fn active<'a>(driver: &'a DriverOf<Self>, state: &Character2d) -> &'a str {
        active(driver, state)
    }

    fn fingerprint(driver: &DriverOf<Self>) -> Fingerprint {
        driver.controller.fingerprint()
    }

    fn blank() -> Character2d {
        Character2d::at(Vec2::ZERO)
    }

    fn put(state: &mut Character2d, position: Vec3, _: &DriverOf<Self>) {
        state.teleport(position.truncate());
    }

    fn face(_: &mut Character2d, _: Placement) {}

    fn show(state: &Character2d, node: &mut Gd<Node2D>, _: bool) {
        node.set_global_position(state.position.across());
    }

    fn blend(before: Character2d, mut after: Character2d, fraction: f32) -> Character2d {
        after.position += (before.position - after.position) * (1.0 - fraction);
        after
    }

    fn sample(input: &mut SurefootInput, _: &Character2d) -> Command2d {
        input.command().into()
    }

    fn step(state: &mut Character2d, command: Command2d, driver: &DriverOf<Self>, at: &Post<Self>) -> Events2d {
        let ledger = at.realm.ledger.borrow();
        let world = ledger.scene().at(Moment(at.realm.tick.get()));
        match at.realm.crowd.borrow().as_ref().filter(|_| driver.is_blocked) {
            Some(crowd) => driver.controller.step(state, command, &crowd.around(at.number, world)),
            None => driver.controller.step(state, command, &world),
        }
    }

    fn stand(state: &Character2d, driver: &DriverOf<Self>, crowd: &mut Crowd2d, number: u32) {
        let body = driver.controller.body(state).filter(|_| !state.disabled);
        body.into_iter().for_each(|body| crowd.put(number, body, state.position));
    }

    fn wish(command: Command2d) -> (Vec2, Buttons) {
        (command.intent(Buttons::NONE).movement, command.buttons())
    }

    fn announce(events: &Events2d, node: &Gd<Node>, puppet: &Puppet<Self>) {
        events.landed.inspect(|speed| emit(node, "landed", vslice![*speed]));
        (events.jumped || events.wall_jumped).then(|| emit(node, "jumped", &[]));
        events.wall_jumped.then(|| emit(node, "wall_jumped", &[]));
        (events.stepped != 0.0).then(|| emit(node, "stepped", vslice![events.stepped]));
        events.wall_slid.then(|| emit(node, "wall_slid", &[]));
        for impact in events.impacts() {
            let kind = StringName::from(match impact.kind {
                ImpactKind::Ground => "ground",
                ImpactKind::Ceiling => "ceiling",
                _ => "wall",
            });
            let mut hit = hit(impact.point, impact.normal, impact.surface);
            hit.set("collider", &puppet.node_of(impact.solid).to_variant());
            hit.set("kind", &kind);
            hit.set("distance", impact.distance);
            emit(node, "bumped", vslice![hit]);
        }
        events.crushed_by.inspect(|solid| emit(node, "crushed", vslice![puppet.node_of(*solid)]));
    }
}

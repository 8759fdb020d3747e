use std::sync::LazyLock;

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use surefoot::collide::{Crowd, Moment, Rotation, math};
use surefoot::glam::{Vec2, Vec3};
use surefoot::motion::{Buttons, Character, Command, Controller, Events, Fingerprint, Kinematic, Look, Phase, Switch};
use surefoot::wire::Wire;

use super::encoding::Encoding;
use super::movement::{DriverOf, Post};
use super::node::{character, switching};
use super::{Movement, Pawn, Puppet};
use crate::controllers::Build;
use crate::input::SurefootInput;
use crate::names::{self, name_of, tag};
use crate::placement::{Across, Placement, hit, matrix};
use crate::report::{Outcome, Refusal, emit, is_editing, refuse, report, warnings};
use crate::rules::SurefootRulebook;
use crate::world::{Dimension, Realm, Spatial};

/// It only writes wishes into a character, which no setting affects.
static MESSENGER: LazyLock<Kinematic> =
    LazyLock::new(|| Kinematic::new(Default::default(), 60).expect("the defaults are valid"));

pub(crate) struct Walker;

switching!(Walker, Character);

character! {
    /// A 3D character, whose origin is at its feet. It needs a controller as a child, and a `SurefootWorld3D` above it.
    /// Its shape is in the controller's settings. Angles are in degrees.
    SurefootCharacter3D, Node3D, INode3D, Node3DNotification, Walker, Vector3,
    std::convert::identity, std::convert::identity;
    {
        /// Whether the node turns to where the character faces. Turning the node then turns the character.
        #[export]
        #[var(get, set)]
        turns_node: PhantomVar<bool>,
        /// In m/s. On the ground it is level and relative to the ground, and any upward part launches the character.
        #[var(get, set)]
        velocity: PhantomVar<Vector3>,
        /// Where it looks, to the left of -Z. Setting it turns its player's view too.
        #[var(get, set)]
        yaw: PhantomVar<f32>,
        /// How far up it looks.
        #[var(get, set)]
        pitch: PhantomVar<f32>,
        /// The direction against gravity. The character turns to a new one as far as there is room on each tick.
        #[var(get, set)]
        up_direction: PhantomVar<Vector3>,
        /// The name of the mode that it is in, or empty. Set it to enter or end one on the next tick.
        #[var(get, set)]
        mode: PhantomVar<StringName>,
    }
    {
        /// It has jumped.
        #[signal]
        fn jumped();
        /// It has come down, at this speed.
        #[signal]
        fn landed(speed: f32);
        /// Steps have moved its feet up, or down.
        #[signal]
        fn stepped(height: f32);
        /// It ran into, fell on or was pushed by a body. `hit` has the `collider`, `position`, `normal`, `surface` and
        /// `speed`. Push a rigid body from here.
        #[signal]
        fn bumped(hit: VarDictionary);
        /// A moving body has left it no room.
        #[signal]
        fn crushed(collider: Option<Gd<Node>>);
        /// It has come onto another kind of ground.
        #[signal]
        fn surface_changed(surface: StringName);
        /// It has entered or left a mode.
        #[signal]
        fn mode_changed(mode: StringName);
        /// It has come into a marked area, if only within a tick.
        #[signal]
        fn trigger_entered(area: Option<Gd<Node>>, trigger: StringName);
        /// It has left one.
        #[signal]
        fn trigger_exited(area: Option<Gd<Node>>, trigger: StringName);

        /// Gives the command for every tick from now on: movement as right and forward, a look, and the `Surefoot`
        /// buttons that are held. A `SurefootInput` below the character takes its place.
        #[func]
        fn set_command(&self, movement: Vector2, yaw: f32, pitch: f32, #[opt(default = 0)] buttons: i64) {
            self.puppet.command.set(Command::new(movement.across(), yaw, pitch, names::buttons(buttons)));
        }

        /// For a `SurefootKinematic3D`: the level velocity to keep from now on. Returns false if it is not finite, or the
        /// character is under another controller.
        #[func]
        fn walk(&self, velocity: Vector3) -> bool {
            self.is_under("walk", &["SurefootKinematic3D"])
                && self.puppet.edit(|state| MESSENGER.set_velocity(state, velocity.across()))
        }

        /// For a kinematic controller: has the next tick jump at this speed, if the character is then on the ground.
        /// Returns false under a controller that only commands drive.
        #[func]
        fn queue_jump(&self, speed: f32) -> bool {
            self.is_under("queue_jump", &["SurefootKinematic3D", "SurefootController3D"])
                && self.puppet.edit(|state| MESSENGER.jump(state, speed))
        }

        /// Whether it stands on anything.
        #[func]
        fn is_on_floor(&self) -> bool {
            self.state().is_grounded()
        }

        /// The body that it stands on.
        #[func]
        fn get_floor(&self) -> Option<Gd<Node>> {
            self.puppet.node_of(self.state().ground()?.solid())
        }

        /// The name of the ground that it stands on, or empty.
        #[func]
        fn get_floor_surface(&self) -> StringName {
            self.state().ground().map(|ground| name_of(ground.surface())).unwrap_or_default()
        }

        /// From 0 when standing to 1 when fully crouched.
        #[func]
        fn get_crouch(&self) -> f32 {
            self.state().crouch()
        }

        /// The height of its body at the moment.
        #[func]
        fn get_height(&self) -> f32 {
            let body = self.puppet().driver().and_then(|driver| driver.controller.body(&self.state()));
            body.map_or(0.0, |body| body.height())
        }

        /// Its view in the world, whose -Z is forward, with the same bits on every machine.
        #[func]
        fn get_look(&self) -> Basis {
            matrix(self.state().rotation() * self.state().look.rotation()).across()
        }

        /// Whether it is in a trigger with this name.
        #[func]
        fn is_in_trigger(&self, trigger: StringName) -> bool {
            self.state().is_in(tag(&trigger))
        }

        /// Starts one of the rulebook's modifiers. Returns false if there is none of that name, or the character is under
        /// six others.
        #[func]
        fn apply_modifier(&self, modifier: StringName) -> bool {
            self.knows("modifier", &modifier, SurefootRulebook::has_modifier)
                && self.puppet.edit(|state| state.apply_modifier(tag(&modifier)))
        }

        /// Ends a modifier early.
        #[func]
        fn remove_modifier(&self, modifier: StringName) {
            self.puppet.edit(|state| state.remove_modifier(tag(&modifier)));
        }

        /// The modifiers that it is under.
        #[func]
        fn get_modifiers(&self) -> Array<StringName> {
            self.state().modifiers().map(name_of).collect()
        }

        #[func]
        fn get_turns_node(&self) -> bool {
            self.puppet.turns_node.get()
        }

        #[func]
        fn set_turns_node(&self, turns: bool) {
            self.puppet.turns_node.set(turns);
        }

        #[func]
        fn get_velocity(&self) -> Vector3 {
            self.state().velocity.across()
        }

        #[func]
        fn set_velocity(&self, velocity: Vector3) {
            self.puppet.edit(|state| state.velocity = velocity.across());
        }

        #[func]
        fn get_yaw(&self) -> f32 {
            self.look().yaw()
        }

        #[func]
        fn set_yaw(&self, yaw: f32) {
            self.set_look(Look::new(yaw, self.look().pitch()));
        }

        #[func]
        fn get_pitch(&self) -> f32 {
            self.look().pitch()
        }

        #[func]
        fn set_pitch(&self, pitch: f32) {
            self.set_look(Look::new(self.look().yaw(), pitch));
        }

        #[func]
        fn get_up_direction(&self) -> Vector3 {
            self.state().up().across()
        }

        #[func]
        fn set_up_direction(&self, up: Vector3) {
            self.puppet.edit(|state| state.set_up(up.across()));
        }

        #[func]
        fn get_mode(&self) -> StringName {
            name_of(self.state().mode())
        }

        #[func]
        fn set_mode(&self, mode: StringName) {
            if mode.is_empty() || self.knows("mode", &mode, SurefootRulebook::has_mode) {
                self.puppet.edit(|state| state.set_mode(tag(&mode)));
            }
        }
    }
}

impl SurefootCharacter3D {
    fn look(&self) -> Look {
        self.state().look
    }

    /// The library drops a name that it does not know, and a typing error would go unseen.
    fn knows(&self, kind: &str, name: &StringName, has: fn(&SurefootRulebook, &StringName) -> bool) -> bool {
        let is_missing = self.puppet.realm().is_some_and(|realm| realm.lacks_rule(|rulebook| has(rulebook, name)));
        if is_missing {
            Refusal::from(format!("its world's rulebook has no {kind} `{name}`")).at(&self.to_gd().upcast()).log();
        }
        !is_missing
    }

    fn is_under(&self, call: &str, classes: &[&str]) -> bool {
        let Some(driver) = self.puppet().driver() else { return false };
        let class = driver.class_of(active(&driver, &self.state()));
        if !classes.contains(&class) {
            let reason =
                format!("`{call}` is for a SurefootKinematic3D, and does nothing under a {class}: use `set_command`");
            Refusal::from(reason).at(&self.to_gd().upcast()).log();
        }
        classes.contains(&class)
    }

    fn set_look(&self, look: Look) {
        self.puppet.edit(|state| state.look = look);
        self.puppet.share_look();
    }
}

impl Movement for Walker {
    type Dimension = Spatial;
    type State = Character;
    type Command = Command;
    type Events = Events;
    type Controller = dyn Controller;
    type Switch = Switch;

    fn build(build: &mut Build, character: &Gd<Node>) -> Outcome<DriverOf<Self>> {
        build.spatial(character)
    }

    fn encoding() -> &'static Encoding {
        static ENCODING: LazyLock<Encoding> = LazyLock::new(Encoding::of::<Command>);
        &ENCODING
    }

    fn position(state: &Character) -> Vec3 {
        state.position
    }

    fn held(state: &Character) -> Buttons {
        state.held()
    }

    fn active<'a>(driver: &'a DriverOf<Self>, state: &Character) -> &'a str {
        active(driver, state)
    }

    fn fingerprint(driver: &DriverOf<Self>) -> Fingerprint {
        driver.controller.fingerprint()
    }

    fn blank() -> Character {
        Character::default()
    }

    fn put(state: &mut Character, position: Vec3, _: &DriverOf<Self>) {
        state.teleport(position);
    }

    fn face(state: &mut Character, placement: Placement) {
        let yaw = Look::along(state.rotation().inverse() * -placement.axes.z_axis).yaw();
        state.look = Look::new(yaw, state.look.pitch());
        state.set_facing(None);
    }

    fn show(state: &Character, node: &mut Gd<Node3D>, turns: bool) {
        if !turns && node.is_inside_tree() {
            return node.set_global_position(state.position.across());
        }
        let now = Spatial::placement(node);
        let axes = if turns { matrix(state.rotation() * Rotation::yaw(state.facing())) } else { now.axes };
        // The scale is the game's. A mirror goes on X, which leaves up and forward as they are.
        let mirror = |node: &Gd<Node3D>| Spatial::local_placement(node).axes.determinant().signum();
        let scale = (turns && now.is_scaled()).then(|| node.get_scale().abs() * Vector3::new(mirror(node), 1.0, 1.0));
        Spatial::place(node, Placement { axes, origin: state.position });
        // Below a mirrored parent, Godot would turn it upside down.
        if let Some(scale) = scale.filter(|_| mirror(node) > 0.0) {
            node.set_scale(scale);
        }
    }

    fn blend(before: Character, mut after: Character, fraction: f32) -> Character {
        let turn = |from: f32, to: f32| to - math::wrap_degrees(to - from) * (1.0 - fraction);
        after.position += (before.position - after.position) * (1.0 - fraction);
        after.look =
            Look::new(turn(before.look.yaw(), after.look.yaw()), turn(before.look.pitch(), after.look.pitch()));
        after
    }

    fn sample(input: &mut SurefootInput, _: &Character) -> Command {
        input.command()
    }

    fn step(state: &mut Character, command: Command, driver: &DriverOf<Self>, at: &Post<Self>) -> Events {
        let ledger = at.realm.ledger.borrow();
        let world = ledger.scene().at(Moment(at.realm.tick.get()));
        match at.realm.crowd.borrow().as_ref().filter(|_| driver.is_blocked) {
            Some(crowd) => driver.controller.step(state, command, &crowd.around(at.number, world)),
            None => driver.controller.step(state, command, &world),
        }
    }

    fn wish(command: Command) -> (Vec2, Buttons) {
        (command.intent(Buttons::NONE).movement, command.buttons())
    }

    fn announce(events: &Events, node: &Gd<Node>, puppet: &Puppet<Self>) {
        events.landed.inspect(|speed| emit(node, "landed", vslice![*speed]));
        events.jumped.then(|| emit(node, "jumped", &[]));
        (events.stepped != 0.0).then(|| emit(node, "stepped", vslice![events.stepped]));
        events.surface.inspect(|surface| emit(node, "surface_changed", vslice![name_of(*surface)]));
        events.mode.inspect(|mode| emit(node, "mode_changed", vslice![name_of(*mode)]));
        for impact in events.impacts() {
            let mut hit = hit(impact.point, impact.normal, impact.surface);
            hit.set("collider", &puppet.node_of(impact.solid).to_variant());
            hit.set("speed", impact.speed());
            emit(node, "bumped", vslice![hit]);
        }
        for event in events.triggers().iter().filter(|event| event.phase != Phase::Stay) {
            let signal = if event.phase == Phase::Enter { "trigger_entered" } else { "trigger_exited" };
            emit(node, signal, vslice![puppet.node_of(event.trigger), name_of(event.tag)]);
        }
        events.crushed_by.inspect(|solid| emit(node, "crushed", vslice![puppet.node_of(*solid)]));
    }

    fn stand(state: &Character, driver: &DriverOf<Self>, crowd: &mut Crowd, number: u32) {
        driver.controller.body(state).into_iter().for_each(|body| crowd.put(number, body, state.position));
    }

    fn look(state: &Character) -> Option<Look> {
        Some(state.look)
    }

    fn aim(command: Command, look: Look) -> Command {
        let intent = command.intent(command.buttons());
        Command::new(intent.movement, look.yaw(), look.pitch(), intent.held)
    }

    fn follow(input: &mut SurefootInput, events: &Events) {
        input.sampler.follow(events);
    }
}

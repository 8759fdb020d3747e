use godot::prelude::*;
use surefoot::motion::Motor;

use crate::characters::{read_slot, write_slot};
use crate::loan::{Lendable, Loan};
use crate::names::{buttons, tag};
use crate::placement::{Across, found, matrix};

/// How many numbers a mode can remember.
const SLOTS: usize = 8;

/// What a `SurefootMode` moves its character with. It works in the character's own frame, in which +Y is up and the origin
/// moves on every tick, and only during the call that it was given to.
#[derive(GodotClass)]
#[class(no_init)]
pub(crate) struct SurefootMotor {
    /// In m/s.
    #[var(get, set)]
    velocity: PhantomVar<Vector3>,
    loan: Loan<Self>,
}

impl Lendable for SurefootMotor {
    type Borrowed<'a> = Motor<'a>;

    const EXPIRED: &str = "a SurefootMotor works only during the call that it was given to";
}

impl SurefootMotor {
    pub(super) fn new(loan: Loan<Self>) -> Gd<Self> {
        Gd::from_object(Self { velocity: PhantomVar::default(), loan })
    }
}

#[godot_api]
impl SurefootMotor {
    #[func]
    fn get_velocity(&self) -> Vector3 {
        self.loan.with(|motor| motor.velocity().across())
    }

    #[func]
    fn set_velocity(&self, velocity: Vector3) {
        self.loan.with(|motor| motor.set_velocity(velocity.across()));
    }

    /// The length of the tick, in seconds.
    #[func]
    fn get_delta(&self) -> f32 {
        self.loan.with(|motor| motor.dt())
    }

    /// The command's movement, as right and forward.
    #[func]
    fn get_movement(&self) -> Vector2 {
        self.loan.with(|motor| motor.intent().movement.across())
    }

    /// Where the command asks to go, on the level.
    #[func]
    fn get_direction(&self) -> Vector3 {
        self.loan.with(|motor| motor.intent().direction().across())
    }

    /// The command's view, whose -Z is forward.
    #[func]
    fn get_look(&self) -> Basis {
        self.loan.with(|motor| matrix(motor.intent().look.rotation()).across())
    }

    /// Whether any of these buttons is down.
    #[func]
    fn is_held(&self, buttons: i64) -> bool {
        self.loan.with(|motor| motor.intent().held.intersects(self::buttons(buttons)))
    }

    /// Whether any of these buttons went down on this tick.
    #[func]
    fn is_pressed(&self, buttons: i64) -> bool {
        self.loan.with(|motor| motor.intent().pressed.intersects(self::buttons(buttons)))
    }

    /// Whether any of these buttons came up on this tick.
    #[func]
    fn is_released(&self, buttons: i64) -> bool {
        self.loan.with(|motor| motor.intent().released.intersects(self::buttons(buttons)))
    }

    /// The controller's gravity, as the modifiers scale it.
    #[func]
    fn get_gravity(&self) -> f32 {
        self.loan.with(|motor| motor.gravity())
    }

    /// What the ground and the modifiers multiply speeds by.
    #[func]
    fn get_speed_scale(&self) -> f32 {
        self.loan.with(|motor| motor.scales().speed)
    }

    /// Where the feet are.
    #[func]
    fn get_feet(&self) -> Vector3 {
        self.loan.with(|motor| motor.feet().across())
    }

    /// The height of the body.
    #[func]
    fn get_height(&self) -> f32 {
        self.loan.with(|motor| motor.body().height())
    }

    /// Whether the character stands on anything.
    #[func]
    fn is_on_floor(&self) -> bool {
        self.loan.with(|motor| motor.ground().is_some())
    }

    /// Whether the point this far above the feet is in a trigger with that name.
    #[func]
    fn is_in_trigger(&self, trigger: StringName, height: f32) -> bool {
        self.loan.with(|motor| motor.is_inside(tag(&trigger), height))
    }

    /// A point of the character's frame, in the world. Remember points in that form.
    #[func]
    fn to_world(&self, point: Vector3) -> Vector3 {
        self.loan.with(|motor| motor.to_world(point.across()).across())
    }

    /// A point of the world, in the character's frame.
    #[func]
    fn to_own(&self, point: Vector3) -> Vector3 {
        self.loan.with(|motor| motor.to_own(point.across()).across())
    }

    /// What the body would hit on this move: its `position`, `normal`, `surface` and the `fraction` of the move that is
    /// free. It is empty if the way is clear.
    #[func]
    fn sweep(&self, motion: Vector3) -> VarDictionary {
        let hit = self.loan.with(|motor| motor.sweep(motion.across()));
        hit.map(|hit| found(hit.point, hit.normal, hit.surface, hit.fraction)).unwrap_or_default()
    }

    /// Like `sweep`, for a ray from a point.
    #[func]
    fn probe(&self, from: Vector3, motion: Vector3) -> VarDictionary {
        let hit = self.loan.with(|motor| motor.probe(from.across(), motion.across()));
        hit.map(|hit| found(hit.point, hit.normal, hit.surface, hit.fraction)).unwrap_or_default()
    }

    /// Speeds up towards the velocity `wish`, until the speed along it reaches `cap`.
    #[func]
    fn accelerate(&self, wish: Vector3, acceleration: f32, cap: f32) {
        self.loan.with(|motor| motor.accelerate(wish.across(), acceleration, cap));
    }

    /// Slows down, as the ground does.
    #[func]
    fn apply_friction(&self, friction: f32, stop_speed: f32) {
        self.loan.with(|motor| motor.apply_friction(friction, stop_speed));
    }

    /// Leaves the ground at this upward speed, and reports a jump.
    #[func]
    fn jump(&self, speed: f32) {
        self.loan.with(|motor| motor.jump(speed));
    }

    /// Crouches, or stands up if there is room.
    #[func]
    fn crouch(&self, crouched: bool) {
        self.loan.with(|motor| motor.crouch(crouched));
    }

    /// Moves by the velocity, under this gravity, and slides along what it meets. Call it once in a step.
    #[func(rename = move)]
    fn advance(&self, gravity: f32) {
        self.loan.with(|motor| motor.advance(gravity));
    }

    /// Moves through everything, for a mode whose `collides` is off.
    #[func]
    fn pass_through(&self) {
        self.loan.with(|motor| motor.pass_through());
    }

    /// One of the 8 numbers that the character keeps for its mode. They are 0 on entry.
    #[func]
    fn get_data(&self, slot: i64) -> f32 {
        self.loan.with(|motor| read_slot::<SLOTS>(motor.data(), slot))
    }

    /// Remembers a number. It is replicated and replayed with the character.
    #[func]
    fn set_data(&self, slot: i64, value: f32) {
        self.loan.with(|motor| motor.set_data(&write_slot::<SLOTS>(motor.data(), slot, value)));
    }
}

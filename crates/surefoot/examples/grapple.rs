//! A grappling hook, as a movement mode of a game's own: `cargo run --example grapple`.

use std::error::Error;

use surefoot::collide::{Shape, Solid, Tag, World};
use surefoot::glam::Vec3;
use surefoot::motion::{
    Buttons, Character, Command, Controller, Fingerprint, FirstPerson, FirstPersonSettings, Flow, Mode, Motor, Rulebook,
};

const TICK_RATE: u32 = 60;
const HOOK: Buttons = Buttons::ABILITY;

/// Only settings go here. What a swing remembers goes in the character, through `Motor::set_data`.
struct Grapple {
    /// In metres.
    range: f32,
    /// In m/s².
    pull: f32,
}

impl Grapple {
    /// The rope leaves from the chest.
    fn hand(motor: &Motor) -> Vec3 {
        motor.feet() + Vec3::Y * (0.75 * motor.body().height())
    }

    /// Where the hook would catch, in the world: the motor's own frame does not outlast the tick.
    fn target(&self, motor: &mut Motor) -> Option<Vec3> {
        let hit = motor.probe(Self::hand(motor), motor.intent().look.forward() * self.range)?;
        Some(motor.to_world(hit.point))
    }
}

impl Mode for Grapple {
    fn should_enter(&self, motor: &mut Motor) -> bool {
        motor.intent().pressed.contains(HOOK) && self.target(motor).is_some()
    }

    fn enter(&self, motor: &mut Motor) {
        // If the game forced the mode with nothing in range, the first step lets go.
        let anchor = self.target(motor);
        motor.set_data(&anchor);
    }

    fn step(&self, motor: &mut Motor) -> Flow {
        let Some(anchor) = motor.data::<Option<Vec3>>() else { return Flow::Leave };
        let (along, length) = (motor.to_own(anchor) - Self::hand(motor)).normalize_and_length();
        if !motor.intent().held.contains(HOOK) || length < 1.5 {
            return Flow::Leave;
        }
        // A rope never gets longer, which is what makes a swing.
        let taut = motor.velocity() - along * motor.velocity().dot(along).clamp(f32::MIN, 0.0);
        motor.set_velocity(taut + along * (self.pull * motor.dt()));
        motor.advance(motor.gravity());
        Flow::Stay
    }

    fn exit(&self, motor: &mut Motor) {
        // So that third person keeps the swing's speed too.
        motor.set_drift(motor.velocity());
    }

    fn fingerprint(&self) -> Fingerprint {
        Fingerprint::default().with("range", &self.range).with("pull", &self.pull)
    }
}

/// Runs at the edge, hooks the beam, and lets go over the far side.
fn command(tick: usize) -> Command {
    Command::new([0.0, 1.0], 0.0, 40.0, HOOK.when((40..100).contains(&tick)))
}

fn main() -> Result<(), Box<dyn Error>> {
    // Two decks with a gap of 14 m, and a beam above it.
    let world = World::new([
        Solid::new(Shape::cuboid([10.0, 1.0, 10.0])?).at([0.0, -0.5, 0.0]),
        Solid::new(Shape::cuboid([10.0, 1.0, 60.0])?).at([0.0, -0.5, -49.0]),
        Solid::new(Shape::cuboid([10.0, 1.0, 4.0])?).at([0.0, 10.0, -14.0]),
    ])?;
    let mut rulebook = Rulebook::default();
    rulebook.add_mode("grapple", Grapple { range: 30.0, pull: 24.0 })?;
    let controller = FirstPerson::new(FirstPersonSettings::default(), TICK_RATE)?.with_rulebook(rulebook);

    let (mut player, mut history) = (Character::at([0.0, 0.0, 0.0]), Vec::new());
    for tick in 0..240 {
        history.push(player);
        let events = controller.step(&mut player, command(tick), &world);
        let news = match (events.mode, events.landed) {
            (Some(Tag::NONE), _) => "lets go",
            (Some(_), _) => "hooks the beam",
            (None, Some(_)) => "lands",
            (None, None) => continue,
        };
        println!("tick {tick:3}: {news} at {:.1}, doing {:.1} m/s", player.position, player.velocity.length());
    }
    assert!(player.is_grounded() && player.position.z < -19.0, "it should have crossed the gap");

    // A client does this whenever the server corrects it.
    for (start, snapshot) in history.iter().enumerate() {
        let mut replayed = *snapshot;
        for tick in start..history.len() {
            controller.step(&mut replayed, command(tick), &world);
        }
        assert_eq!(replayed, player, "the replay from tick {start} differs");
    }
    println!("A replay from each of the {} ticks ends in exactly the same state.", history.len());
    Ok(())
}

#[test]
fn the_grapple_crosses_the_gap_and_replays_exactly() -> Result<(), Box<dyn Error>> {
    main()
}

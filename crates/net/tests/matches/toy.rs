//! A toy game with the fields of a first-person one.

use glam::Vec3;
use surefoot_net::wire::Wire;
use surefoot_net::{Kind, Protocol, Reach, Settings, Step, Tick};

pub(crate) const JUMP: u8 = 1;
pub(crate) const CROUCH: u8 = 2;
pub(crate) const FIRE: u8 = 4;
/// The spare word that keeps a runner from firing.
pub(crate) const JAMMED: usize = 0;
pub(crate) const SPEED: f32 = 7.0;

#[derive(Wire, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Command {
    #[wire(bits = 6)]
    pub(crate) moves: [i8; 2],
    #[wire(bits = 15)]
    pub(crate) yaw: u16,
    #[wire(bits = 14)]
    pub(crate) pitch: i16,
    pub(crate) buttons: u8,
}

#[derive(Wire, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Runner {
    #[wire(position, interpolate)]
    pub(crate) position: Vec3,
    #[wire(angle, interpolate)]
    pub(crate) yaw: f32,
    #[wire(range = -90.0..=90.0, bits = 10, interpolate)]
    pub(crate) pitch: f32,
    pub(crate) crouched: bool,
    #[wire(owner_only)]
    pub(crate) velocity: Vec3,
    #[wire(owner_only)]
    pub(crate) shots: u32,
    #[wire(owner_only)]
    pub(crate) steps: u32,
    #[wire(owner_only)]
    pub(crate) spare: [u32; 32],
}

/// Something that only the server moves.
#[derive(Wire, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Prop {
    #[wire(position, interpolate)]
    pub(crate) position: Vec3,
    #[wire(angle, interpolate)]
    pub(crate) spin: f32,
    pub(crate) label: u16,
}

#[derive(Wire, Clone, Copy, Debug, PartialEq)]
pub(crate) enum Door {
    Shut,
    Open,
}

/// What a runner of an armed toy fires.
#[derive(Wire, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rocket {
    #[wire(position, interpolate)]
    pub(crate) position: Vec3,
    #[wire(owner_only)]
    pub(crate) fuel: u8,
    /// How many it bursts into.
    #[wire(owner_only)]
    pub(crate) shards: u8,
}

#[derive(Clone)]
pub(crate) struct Toy {
    pub(crate) protocol: Protocol<Command>,
    pub(crate) runners: Kind<Runner>,
    pub(crate) props: Kind<Prop>,
    pub(crate) doors: Kind<Door>,
    /// The kind, and the rocket as it is launched.
    pub(crate) arms: Option<(Kind<Rocket>, Rocket)>,
}

impl Toy {
    pub(crate) fn new(adjust: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings::default();
        settings.reach = Reach::Everything;
        adjust(&mut settings);
        let mut protocol = Protocol::<Command>::new(settings).unwrap();
        protocol.sanitise_with(|command| command.moves = command.moves.map(|axis| axis.max(-31)));
        protocol.guess_with(|command| command.buttons &= !FIRE);
        let runners = protocol.add_kind("runner").unwrap();
        let (props, doors) = (protocol.add_kind("prop").unwrap(), protocol.add_kind("door").unwrap());
        Self { protocol, runners, props, doors, arms: None }
    }

    pub(crate) fn armed(mut self, fuel: u8, shards: u8) -> Self {
        self.arms = Some((self.protocol.add_kind("rocket").unwrap(), Rocket { fuel, shards, ..Rocket::default() }));
        self
    }

    pub(crate) fn rockets(&self) -> Kind<Rocket> {
        self.arms.unwrap().0
    }

    /// Returns whether it fired.
    pub(crate) fn run(&self, runner: &mut Runner, command: &Command, step: &Step, speed: f32) -> bool {
        run(runner, command, step, speed);
        let fires = command.buttons & FIRE != 0 && runner.spare[JAMMED] == 0;
        if let Some((rockets, rocket)) = self.arms.filter(|_| fires) {
            step.spawn(rockets, &Rocket { position: runner.position, ..rocket });
        }
        fires
    }

    pub(crate) fn fly(&self, rocket: &mut Rocket, step: &Step) {
        rocket.position.z -= 20.0 * step.dt;
        rocket.fuel = rocket.fuel.saturating_sub(1);
        if rocket.fuel == 0 {
            (0..rocket.shards).for_each(|_| step.spawn(self.rockets(), &Rocket { fuel: 5, shards: 0, ..*rocket }));
            step.despawn();
        }
    }
}

impl Prop {
    pub(crate) fn at(x: f32) -> Self {
        Self { position: Vec3::X * x, ..Self::default() }
    }
}

pub(crate) fn run(runner: &mut Runner, command: &Command, step: &Step, speed: f32) {
    runner.yaw = f32::from(command.yaw) * (360.0 / 32768.0);
    runner.pitch = f32::from(command.pitch) * (89.0 / 8192.0);
    runner.crouched = command.buttons & CROUCH != 0;
    // A mangled snapshot can leave any number here.
    runner.shots = runner.shots.wrapping_add(u32::from(command.buttons & FIRE != 0));
    runner.steps = runner.steps.wrapping_add(1);

    let wish = Vec3::new(command.moves[0].into(), 0.0, command.moves[1].into()).normalize_or_zero() * speed;
    runner.velocity += ((wish - runner.velocity) * 10.0).with_y(-20.0) * step.dt;
    // The wind stands for a moving platform: a step that is told the wrong tick gives a different result.
    let wind = Vec3::X * ((step.tick.0 % 7) as f32 - 3.0) * 0.1;
    runner.position += (runner.velocity + wind) * step.dt;
    if runner.position.y <= 0.0 {
        (runner.position.y, runner.velocity.y) = (0.0, if command.buttons & JUMP != 0 { 6.0 } else { 0.0 });
    }
}

/// Input that differs in every tick, and fires for a single tick now and then.
pub(crate) fn restless(bot: usize, Tick(tick): Tick) -> Command {
    let noise = |salt: u64, period: u64| {
        xxhash_rust::xxh3::xxh3_64_with_seed(&(tick / period).to_le_bytes(), salt + 8 * bot as u64)
    };
    let buttons = [(JUMP, noise(0, 20) % 3 == 0), (CROUCH, noise(1, 30) % 4 == 0), (FIRE, tick % 11 == 0)];
    Command {
        moves: [noise(2, 25), noise(3, 35)].map(|axis| ((axis % 64) as i8) - 32),
        yaw: ((tick * 150 + noise(4, 1) % 100) % 32768) as u16,
        pitch: ((tick * 20 % 4000) as i16 - 2000).abs() + (noise(5, 1) % 10) as i16,
        buttons: buttons.iter().map(|&(button, down)| button * u8::from(down)).sum(),
    }
}

pub(crate) fn idle(_: usize, _: Tick) -> Command {
    Command::default()
}

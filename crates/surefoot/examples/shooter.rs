//! The rules of a small shooter: a dash with a cooldown, health, ammunition, shots that are judged by what the shooter
//! saw, and respawns. Two bots play it through a bad link.

use std::time::Duration;

use surefoot::collide::{Body, Crowd, Layers, Queries, Shape, Solid, Tag, World};
use surefoot::glam::Vec3;
use surefoot::motion::*;
use surefoot::net::*;
use surefoot::wire::Wire;
use surefoot::{Mover, Players};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const DASH: Tag = Tag::new("dash");
const DASH_TICKS: u8 = 90;
const RELOAD_TICKS: u8 = 20;
const DAMAGE: u8 = 34;
/// In metres.
const RANGE: f32 = 100.0;
const BULLET_RADIUS: f32 = 0.01;

#[derive(Wire, Default)]
struct Input {
    command: Command,
    /// What the player saw, in an input that fires.
    seen: Seen,
}

#[derive(Wire)]
struct Fighter {
    character: Character,
    health: u8,
    #[wire(owner_only)]
    ammunition: u8,
    /// Ticks until it can shoot, and dash, again.
    #[wire(owner_only)]
    reload: u8,
    #[wire(owner_only)]
    cooldown: u8,
}

struct Dash {
    speed: f32,
}

impl Mode for Dash {
    fn should_enter(&self, motor: &mut Motor) -> bool {
        motor.intent().pressed.contains(Buttons::ABILITY)
    }

    fn enter(&self, motor: &mut Motor) {
        motor.set_velocity(motor.intent().direction() * self.speed);
    }

    fn step(&self, motor: &mut Motor) -> Flow {
        let seconds = motor.data::<f32>() + motor.dt();
        motor.set_data(&seconds);
        motor.advance(motor.gravity());
        if seconds < 0.2 { Flow::Stay } else { Flow::Leave }
    }

    fn fingerprint(&self) -> Fingerprint {
        Fingerprint::default().with("speed", &self.speed)
    }
}

struct Game {
    protocol: Protocol<Input>,
    players: Players<FirstPerson>,
    fighters: Kind<Fighter>,
}

struct Shot {
    shooter: ClientId,
    tick: Tick,
    seen: Seen,
    eye: Vec3,
    aim: Vec3,
}

fn character(fighter: &mut Fighter) -> &mut Character {
    &mut fighter.character
}

fn fresh(ClientId(side): ClientId) -> Fighter {
    let character = Character::at([0.0, 0.0, if side % 2 == 0 { -10.0 } else { 10.0 }]);
    Fighter { character, health: 100, ammunition: 30, reload: 0, cooldown: 0 }
}

/// A fighter's whole step, which both ends run.
fn fight(me: &mut Fighter, input: &Input, step: &Step, mover: &Mover<FirstPerson>) -> Option<Shot> {
    (me.reload, me.cooldown) = (me.reload.saturating_sub(1), me.cooldown.saturating_sub(1));
    let buttons = input.command.buttons() - Buttons::ABILITY.when(me.cooldown > 0);
    if mover.step(&mut me.character, input.command.with_buttons(buttons)).mode == Some(DASH) {
        me.cooldown = DASH_TICKS;
    }
    if !buttons.contains(Buttons::FIRE) || me.reload > 0 || me.ammunition == 0 {
        return None;
    }
    (me.reload, me.ammunition) = (RELOAD_TICKS, me.ammunition - 1);
    let eye = me.character.position + Vec3::Y * (mover.controller().body(&me.character)?.height() - 0.15);
    Some(Shot { shooter: step.owner, tick: step.tick, seen: input.seen, eye, aim: input.command.look().forward() })
}

impl Game {
    fn new(walls: impl IntoIterator<Item = Solid>) -> Outcome<Self> {
        let floor = Solid::new(Shape::cuboid([200.0, 1.0, 200.0])?).at([0.0, -0.5, 0.0]);
        let mut rulebook = Rulebook::default();
        rulebook.add_mode("dash", Dash { speed: 20.0 })?;
        let controller = FirstPerson::new(FirstPersonSettings::default(), 60)?.with_rulebook(rulebook);

        let mut protocol = Protocol::<Input>::new(Settings::default())?;
        // An input that the server has to guess never fires.
        protocol
            .guess_with(|input| input.command = input.command.with_buttons(input.command.buttons() - Buttons::FIRE));
        let players = Players::new(&mut protocol, controller, World::new(walls.into_iter().chain([floor]))?)?;
        Ok(Self { fighters: protocol.add_kind("fighter")?, protocol, players })
    }

    /// Returns how many have died.
    fn tick_server(&self, server: &mut Server<Input>) -> Outcome<u32> {
        let (mut shots, mut deaths) = (Vec::new(), 0);
        self.players.step_server_of(server, self.fighters, character, |me, input, step, mover| {
            shots.extend(fight(me, input, step, mover));
        });
        for shot in shots {
            let Some(victim) = self.victim_of(&shot, server) else { continue };
            let health = server.update(self.fighters, victim, |it| {
                it.health = it.health.saturating_sub(DAMAGE);
                it.health
            })?;
            if let Some(owner) = server.owner(victim).filter(|_| health == 0) {
                server.teleport(self.fighters, victim, &fresh(owner))?;
                deaths += 1;
            }
        }
        Ok(deaths)
    }

    /// One sweep through the walls and the rewound players finds whichever comes first.
    fn victim_of(&self, shot: &Shot, server: &Server<Input>) -> Option<Entity> {
        let targets: Vec<_> = server.past(shot.shooter, shot.tick, shot.seen).entities(self.fighters).collect();
        let mut crowd = Crowd::default();
        for (number, (_, Fighter { character, .. })) in (0..).zip(&targets) {
            crowd.put(number, self.players.controller().body(character)?, character.position);
        }
        let (bullet, all) =
            (Body::sphere(BULLET_RADIUS).ok()?, crowd.around(u32::MAX, self.players.scene_at(shot.tick)));
        let hit = all.sweep(&bullet, shot.eye, shot.aim * RANGE, Layers::ALL)?;
        Some(targets[hit.solid.as_character()? as usize].0)
    }

    /// Strafes, dashes and fires at whoever the client draws.
    fn bot(&self, client: &Client<Input>) -> Option<Input> {
        let me = client.owned().next()?;
        let (_, foe) = client.entities(self.fighters).find(|(entity, _)| *entity != me)?;
        let look = Look::along(
            foe.character.position - Vec3::Y * 0.6 - client.predicted(self.fighters, me)?.character.position,
        );
        let (side, buttons) = (if client.tick().0 % 120 < 60 { 1.0 } else { -1.0 }, Buttons::FIRE | Buttons::ABILITY);
        Some(Input { command: Command::new([side, 0.0], look.yaw(), look.pitch(), buttons), seen: client.seen() })
    }

    /// Returns the deaths and the dashes.
    fn play(&self, seconds: u64) -> Outcome<(u32, u32)> {
        let bad = Conditions::from_round_trip(Duration::from_millis(150), Duration::from_millis(20), 0.1);
        let (mut server, mut network) = (Server::new(&self.protocol), SimulatedNetwork::new(bad, bad, 1)?);
        let mut clients = [2, 3].map(|id| (ClientId(id), Client::new(&self.protocol)));
        clients.iter().try_for_each(|(id, _)| server.connect(*id))?;
        let (mut deaths, mut dashes) = (0, 0);

        for now in (0..seconds * 60).map(|frame| Duration::from_secs(frame) / 60) {
            while let Some(event) = server.poll_event() {
                if let ServerEvent::Joined { client, .. } = event {
                    server.spawn(self.fighters, Some(client), &fresh(client))?;
                }
            }
            while server.next_tick(now) {
                deaths += self.tick_server(&mut server)?;
            }
            for (id, client) in &mut clients {
                network.exchange(now, &mut server, *id, client);
                while let input = self.bot(client).unwrap_or_default()
                    && client.next_tick(now, |_| input)
                {
                    self.players.step_client_of(client, self.fighters, character, |me, input, step, mover| {
                        fight(me, input, step, mover);
                        // A sound would go here.
                        dashes += u32::from(me.cooldown == DASH_TICKS && step.once(0).is_some());
                    });
                }
            }
        }
        assert!(clients.iter().all(|(_, client)| client.stats().corrections.unexplained == 0));
        Ok((deaths, dashes))
    }
}

fn main() -> Outcome {
    let (deaths, dashes) = Game::new([])?.play(15)?;
    println!("{deaths} deaths and {dashes} dashes");
    Ok(())
}

#[test]
fn shots_kill_unless_a_wall_is_in_the_way_and_dashes_wait_for_their_cooldown() -> Outcome {
    let wall = Solid::new(Shape::cuboid([200.0, 5.0, 1.0])?).at([0.0, 2.5, 0.0]);
    assert!(matches!(Game::new([])?.play(15)?, (5.., _)));
    assert!(matches!(Game::new([wall])?.play(15)?, (0, 18..=20)));
    Ok(())
}

#[test]
fn a_fighters_step_replays() -> Outcome {
    let game = Game::new([])?;
    let input = |tick: u8| Input {
        command: Command::new([1.0, 0.5], tick.into(), 0.0, Buttons::from_bits(tick)),
        ..Input::default()
    };
    Ok(game.protocol.sync_test(game.fighters, &fresh(ClientId(2)), (0..=255).map(input), |me, input, step| {
        fight(me, input, step, &game.players.mover(step));
    })?)
}

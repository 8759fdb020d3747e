use surefoot::collide::Moment;
use surefoot::glam::Vec2;
use surefoot::motion::{Buttons, Character2d, Command2d, Events2d};
use surefoot::net::Step;

use super::Platforms;
use super::flight::Flight;

/// What a player has done, which shows what a match has put to the test. Times are in seconds.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// The ticks through which it was predicted.
    pub predicted_ticks: u64,
    /// Those that were run again after a correction.
    pub replayed_ticks: u64,
    /// The ticks whose command was not that of the tick before.
    pub input_changes: u64,
    /// Covered to the left and right, in the level's units. Respawns add nothing.
    pub distance: f64,
    /// From the ground.
    pub jumps: u64,
    /// Those that were cut short.
    pub short_jumps: u64,
    /// Those that crossed a gap.
    pub gaps_jumped: u64,
    /// Those that went over or onto a wall.
    pub walls_cleared: u64,
    /// Off a wall.
    pub wall_jumps: u64,
    /// Through a one-way solid.
    pub drops: u64,
    /// From one controller to the other.
    pub switches: u64,
    /// Off the ground.
    pub in_air: f64,
    /// On ground that has a path.
    pub on_platforms: f64,
    /// Slowed by a wall.
    pub wall_sliding: f64,
    /// Under the plain controller.
    pub plain: f64,
    last: Option<(Character2d, Command2d)>,
    /// Where it last stood, since a jump can come a moment after an edge.
    foothold: Vec2,
    flight: Option<Flight>,
}

impl Usage {
    pub(super) fn count(
        &mut self,
        game: &Platforms,
        player: &Character2d,
        command: Command2d,
        events: &Events2d,
        step: &Step,
    ) {
        let last = self.last.replace((*player, command));
        if step.is_replay {
            // A correction may have put it anywhere.
            (self.replayed_ticks, self.flight) = (self.replayed_ticks + 1, None);
            return;
        }
        self.predicted_ticks += 1;
        for (seconds, applies) in [
            (&mut self.in_air, !player.is_grounded()),
            (&mut self.on_platforms, game.is_riding(player)),
            (&mut self.wall_sliding, events.wall_slid),
            (&mut self.plain, game.is_plain(player)),
        ] {
            *seconds += if applies { f64::from(step.dt) } else { 0.0 };
        }
        self.distance += f64::from((player.position.x - player.drawn_at(0.0).x).abs());
        self.wall_jumps += u64::from(events.wall_jumped);

        let Some((before, last_command)) = last else { return };
        let intent = command.intent(last_command.buttons());
        let was_on_a_shelf = before.ground().is_some_and(|ground| ground.is_one_way());
        let asks_to_drop = intent.pressed.contains(Buttons::JUMP) && !events.jumped;
        self.drops += u64::from(was_on_a_shelf && asks_to_drop && !player.is_grounded());
        self.input_changes += u64::from(command != last_command);
        self.switches += u64::from(game.is_plain(player) != game.is_plain(&before));
        self.foothold = if before.is_grounded() { before.position } else { self.foothold };
        if events.jumped && !events.wall_jumped {
            (self.jumps, self.flight) = (self.jumps + 1, Some(Flight::from(self.foothold)));
        }
        self.follow_flight(game, player, events, step);
    }

    fn follow_flight(&mut self, game: &Platforms, player: &Character2d, events: &Events2d, step: &Step) {
        let world = game.players.scene().at(Moment(step.tick.0));
        self.flight.iter_mut().for_each(|flight| flight.follow(game, player, events, &world));
        if let Some(flight) = self.flight.take_if(|_| player.is_grounded()) {
            self.short_jumps += u64::from(flight.was_short(game));
            self.gaps_jumped += u64::from(flight.crossed_a_gap(game, player.position));
            self.walls_cleared += u64::from(flight.cleared_a_wall(player.position, &world));
        }
    }
}

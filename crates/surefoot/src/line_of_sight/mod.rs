//! An interest rule that withholds what walls hide.

mod settings;
mod walls;

use glam::Vec3;
use surefoot_collide::math;
use surefoot_motion::{Character, Controller};
use surefoot_net::{Interest, Kind, Sighting};
use surefoot_wire::Value;

pub use self::settings::SightSettings;
use self::walls::Walls;
use crate::{Players, SetupError};

/// Keeps a point at the feet out of the floor, in metres.
const ANKLE: f32 = 0.1;
/// How much further everyone reaches for an entity that the client has already, in metres, so that it does not flicker.
const LENIENCE: f32 = 1.0;
/// A viewpoint this near to a player is that player's, in metres.
const SAME_PLACE: f32 = 0.1;

const DIAGONAL: f32 = std::f32::consts::FRAC_1_SQRT_2;
/// Level directions. A jump is added to the first four.
const COMPASS: [[f32; 2]; 8] = [
    [1.0, 0.0],
    [-1.0, 0.0],
    [0.0, 1.0],
    [0.0, -1.0],
    [DIAGONAL, DIAGONAL],
    [-DIAGONAL, -DIAGONAL],
    [DIAGONAL, -DIAGONAL],
    [-DIAGONAL, DIAGONAL],
];

/// An [`Interest`] rule against wall hacks. It withholds an entity if walls hide all the places that it could soon be
/// at from all those that the viewer could. Give it to [`Server::set_interest`](surefoot_net::Server::set_interest).
///
/// A wall is a solid of the world that has no path, is no trigger, and has never been given a change.
#[derive(Clone, Debug)]
pub struct LineOfSight<S = Character> {
    walls: Walls,
    kind: Kind<S>,
    character_in: fn(S) -> Character,
    settings: SightSettings,
}

impl LineOfSight {
    /// A rule for the server's `players`. It follows the changes that are later made through them, not through a clone.
    pub fn new(players: &Players<impl Controller>, settings: SightSettings) -> Result<Self, SetupError> {
        settings.validate()?;
        let (world, changed) = (players.scene().world().clone(), players.changes.feed.marks.changed.clone());
        let walls = Walls { world, changed, layers: settings.layers };
        Ok(Self { walls, kind: players.kind(), character_in: |character| character, settings })
    }

    /// The same rule for players that are [a kind of your own](Players::step_server_of).
    pub fn of<S>(self, kind: Kind<S>, character_in: fn(S) -> Character) -> LineOfSight<S> {
        LineOfSight { walls: self.walls, kind, character_in, settings: self.settings }
    }
}

impl<S> LineOfSight<S> {
    /// Whether anything of `target` can be seen by `viewer`, wherever both go in `seconds`.
    fn could_see(&self, viewer: &Character, target: &Character, seconds: f32, lenience: f32) -> bool {
        let (eye, head) = (self.head(viewer), self.head(target));
        if self.walls.is_any_clear([(eye, head)]) {
            return true;
        }
        let camera = self.settings.camera_distance;
        let eyes = self.places(viewer, eye, seconds, lenience + camera, camera);
        let targets = self.places(target, head, seconds, lenience, 0.0);
        self.walls.is_any_clear(eyes.into_iter().flat_map(|eye| targets.map(|target| (eye, target))))
    }

    fn head(&self, character: &Character) -> Vec3 {
        let up = character.up();
        self.walls.advance(character.position + up * ANKLE, up * math::max(self.settings.height - ANKLE, 0.0))
    }

    /// Points around all that a character can get to, with `further` and `higher` metres to spare.
    fn places(&self, character: &Character, head: Vec3, seconds: f32, further: f32, higher: f32) -> [Vec3; 16] {
        let (settings, walls, up) = (&self.settings, &self.walls, character.up());
        let speed = math::max(settings.top_speed, character.velocity.reject_from_normalized(up).length());
        let reach = speed * seconds + settings.radius + further;
        let jump = up * (math::min(settings.jump_height, settings.top_speed * seconds) + higher);
        let ring = COMPASS.map(|[x, z]| walls.slide(head, character.rotation() * Vec3::new(x, 0.0, z) * reach));
        let mut places = [head; 16];
        places[1] = character.position + up * ANKLE;
        places[2] = walls.advance(head, jump);
        places[3] = walls.slide(head, character.velocity * seconds);
        places[4..12].copy_from_slice(&ring);
        places[12..].iter_mut().zip(ring).for_each(|(place, there)| *place = walls.advance(there, jump));
        places
    }
}

impl<S: Value + 'static> Interest for LineOfSight<S> {
    fn is_relevant(&self, sighting: &Sighting) -> bool {
        let Some(position) = sighting.position else { return true };
        let lenience = if sighting.was_relevant { LENIENCE } else { 0.0 };
        if sighting.distance.is_some_and(|distance| distance <= self.settings.hearing + lenience) {
            return true;
        }
        let seconds = sighting.horizon.min(self.settings.max_horizon).as_secs_f32();
        let target = sighting.state(self.kind).map_or_else(|| Character::at(position), self.character_in);
        sighting.viewpoints.iter().any(|&viewpoint| {
            let viewer = sighting
                .viewers(self.kind)
                .map(self.character_in)
                .find(|viewer| viewer.position.distance(viewpoint) <= SAME_PLACE);
            self.could_see(&viewer.unwrap_or_else(|| Character::at(viewpoint)), &target, seconds, lenience)
        })
    }
}

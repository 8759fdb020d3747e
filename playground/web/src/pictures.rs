//! What the page draws, as the JSON that `page/pictures.ts` describes.

use serde_json::{Value, json};
use surefoot::arena::Circle;
use surefoot::collide::{Pose, Tag};
use surefoot::net::ClientId;
use surefoot_games::blobs::{self, Blobs};
use surefoot_games::names::{Roster, colour};
use surefoot_games::shooter::{self, Figure, Shooter};
use surefoot_games::{Linked, Presenting};

/// The surfaces that the page has a look for.
const SURFACES: [&str; 10] = ["stone", "wood", "metal", "grass", "mud", "surf", "ice", "launcher", "ladder", "water"];

pub(crate) trait Drawn: Linked {
    fn scenery(&self) -> Value;
    fn draw(picture: <Self::Person as Presenting>::Picture, roster: &Roster) -> Value;
}

impl Drawn for Shooter {
    fn scenery(&self) -> Value {
        let solids = self.level().solids().map(|(name, solid)| {
            let surface = SURFACES.into_iter().find(|known| Tag::new(known) == solid.surface()).unwrap_or("stone");
            let corners = solid.shape().triangles().flatten().flat_map(|corner| corner.to_array());
            json!({
                "surface": if (name, surface) == ("wall", "stone") { name } else { surface },
                "isTrigger": solid.is_trigger(),
                "moves": solid.has_path(),
                "pose": pose(solid.pose()),
                "corners": corners.collect::<Vec<_>>(),
                "capsule": solid.shape().as_capsule(),
            })
        });
        solids.collect()
    }

    fn draw(picture: shooter::Picture, roster: &Roster) -> Value {
        let figure = |figure: &Figure| {
            let Figure { owner, feet, radius, height, look, facing } = *figure;
            let (player, yaw, pitch) = (player(owner, roster), look.yaw(), look.pitch());
            json!({"player": player, "feet": feet, "radius": radius, "height": height, "yaw": yaw, "pitch": pitch, "facing": facing})
        };
        let (camera, me) = (picture.camera, picture.me.owner);
        let own = picture.shots.iter().map(|shot| (me, shot.shot.eye, shot.end, shot.victim.is_some()));
        let others = picture.reports.iter().filter(|report| report.shooter != me);
        let shots = own.chain(others.map(|report| (report.shooter, report.from, report.to, report.victim.is_some())));
        let shots = shots.map(|(shooter, from, to, has_hit)| {
            json!({"colour": colour(shooter), "isMine": shooter == me, "from": from, "to": to, "hasHit": has_hit})
        });
        let rockets =
            picture.rockets.iter().map(|(owner, position, _)| json!({"colour": colour(*owner), "position": position}));
        let movers = picture.movers.iter().map(|(solid, poses)| json!({"solid": solid, "poses": poses.map(pose)}));
        json!({
            "camera": pose(Pose::at(camera.position).turned(camera.rotation)),
            "fieldOfView": camera.field_of_view,
            "me": figure(&picture.me),
            "others": picture.others.iter().map(figure).collect::<Value>(),
            "isThirdPerson": picture.is_third_person,
            "speed": picture.velocity.with_y(0.0).length(),
            "doing": picture.doing,
            "aim": picture.aim,
            "rockets": rockets.collect::<Value>(),
            "movers": movers.collect::<Value>(),
            "tickFraction": picture.tick_fraction,
            "shots": shots.collect::<Value>(),
        })
    }
}

impl Drawn for Blobs {
    fn scenery(&self) -> Value {
        let obstacles = self.arena().obstacles().iter().map(|obstacle| {
            json!({"min": obstacle.bounds().min, "max": obstacle.bounds().max, "isRound": obstacle.as_circle().is_some()})
        });
        let bounds = self.arena().bounds();
        json!({"min": bounds.min, "max": bounds.max, "obstacles": obstacles.collect::<Value>()})
    }

    fn draw(picture: blobs::Picture, roster: &Roster) -> Value {
        let blobs = picture
            .blobs
            .iter()
            .map(|blob| json!({"player": player(blob.owner, roster), "circle": circle(blob.circle)}));
        let pellets =
            picture.pellets.iter().map(|(number, pellet)| (colour(ClientId((*number).into())), circle(*pellet)));
        json!({
            "centre": picture.view.centre,
            "size": picture.view.size,
            "mass": picture.mass,
            "blobs": blobs.collect::<Value>(),
            "pellets": pellets.collect::<Vec<_>>(),
            "lumps": picture.lumps.into_iter().map(circle).collect::<Vec<_>>(),
        })
    }
}

fn player(id: ClientId, roster: &Roster) -> Value {
    json!({"id": id.0.to_string(), "name": roster.name(id), "colour": colour(id)})
}

fn pose(pose: Pose) -> Value {
    json!({"position": pose.position, "rotation": pose.rotation.to_quaternion()})
}

fn circle(Circle { centre, radius }: Circle) -> [f32; 3] {
    [centre.x, centre.y, radius]
}

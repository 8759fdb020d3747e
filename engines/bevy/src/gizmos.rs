//! Lines that show what the simulation sees.

use bevy::color::palettes::css::{AQUA, GOLD, LIME, ORANGE_RED, SILVER, VIOLET};
use bevy::prelude::*;
use surefoot::collide::{Body, Solid, Solid2d};

use crate::characters::Driver;
use crate::colliders::{Alike, flip_y};
use crate::{
    ArenaState, CharacterPlugin, CharacterState, CharacterState2d, CharacterStepped, CollisionWorld, CollisionWorld2d,
    Drawn, DrawnVelocity,
};

/// How long a velocity's arrow is, in seconds of travel.
const ARROW_TIME: f32 = 0.15;

/// Draws solids, characters and their contacts. It is not among the [`SurefootPlugins`](crate::SurefootPlugins).
#[derive(Debug, Default)]
pub struct DebugGizmosPlugin;

/// What the [`DebugGizmosPlugin`] draws. Change it, or turn it all off, in Bevy's `GizmoConfigStore`.
#[derive(Clone, Debug, Reflect, GizmoConfigGroup)]
#[reflect(Default, Clone, Debug)]
#[non_exhaustive]
pub struct SurefootGizmos {
    /// Every edge of every solid: silver, or violet for a trigger or a one-way solid.
    pub solids: bool,
    /// Each character's body, green on the ground and gold in the air, with its velocity.
    pub characters: bool,
    /// What characters ran into in the last ticks, as red normals.
    pub contacts: bool,
}

impl Default for SurefootGizmos {
    fn default() -> Self {
        Self { solids: true, characters: true, contacts: true }
    }
}

#[derive(Resource)]
struct IsDrawing;

type Pen<'w, 's> = Gizmos<'w, 's, SurefootGizmos>;

impl Plugin for DebugGizmosPlugin {
    fn build(&self, app: &mut App) {
        let systems = (draw_solids, draw_characters, draw_characters_2d, draw_contacts);
        app.add_plugins(CharacterPlugin)
            .init_gizmo_group::<SurefootGizmos>()
            .insert_resource(IsDrawing)
            .add_systems(Update, systems);
    }
}

pub(crate) fn draw_arenas<const PIECES: usize>(app: &mut App) {
    app.add_systems(Update, draw_pieces::<PIECES>.run_if(resource_exists::<IsDrawing>));
}

fn draw_solids(mut pen: Pen, solids: Res<CollisionWorld>, solids_2d: Res<CollisionWorld2d>, time: Res<Time<Fixed>>) {
    if pen.config.enabled && pen.config_ext.solids {
        solids.ledger().drawn_solids(&time).for_each(|(solid, place)| draw_solid(&mut pen, solid, place));
        solids_2d.ledger().drawn_solids(&time).for_each(|(solid, place)| draw_solid_2d(&mut pen, solid, place));
    }
}

fn draw_solid(pen: &mut Pen, solid: &Solid, place: Transform) {
    let colour = if solid.is_trigger() { VIOLET } else { SILVER };
    if let Some((radius, height)) = solid.shape().as_capsule() {
        pen.primitive_3d(&Capsule3d::new(radius, height - 2.0 * radius), place.to_isometry(), colour);
    }
    for [a, b, c] in solid.shape().triangles() {
        pen.linestrip([a, b, c, a].map(|corner| place * corner), colour);
    }
}

fn draw_solid_2d(pen: &mut Pen, solid: &Solid2d, place: Transform) {
    let colour = if solid.one_way_normal().is_some() { VIOLET } else { SILVER };
    for (points, radius) in Solid2d::new(solid.shape().clone()).parts() {
        let points: Vec<_> = points.into_iter().map(|point| (place * flip_y(point).extend(0.0)).xy()).collect();
        let (Some(&first), Some(&last)) = (points.first(), points.last()) else { continue };
        if radius > 0.0 {
            let turn = Rot2::radians(Vec2::Y.angle_to((last - first).normalize_or(Vec2::Y)));
            pen.primitive_2d(
                &Capsule2d::new(radius, first.distance(last)),
                Isometry2d::new(first.midpoint(last), turn),
                colour,
            );
        } else {
            pen.linestrip_2d(points.into_iter().chain([first]), colour);
        }
    }
}

fn footing(is_grounded: bool) -> Srgba {
    if is_grounded { LIME } else { GOLD }
}

type Figure<'a, S> = (&'a Drawn<S>, &'a DrawnVelocity, &'a Driver<S>);

fn draw_characters(mut pen: Pen, characters: Query<Figure<CharacterState>>) {
    let is_wanted = pen.config_ext.characters;
    for (character, velocity, driver) in characters.iter().take_while(|_| is_wanted) {
        let Some(body) = driver.controller.as_ref().and_then(|controller| controller.body(character)) else { continue };
        draw_body(&mut pen, &body, character.position, footing(character.is_grounded()));
        pen.arrow(character.position, character.position + **velocity * ARROW_TIME, AQUA);
    }
}

/// Its outline from the front, the side and above, which serves for any convex shape.
fn draw_body(pen: &mut Pen, body: &Body, position: Vec3, colour: Srgba) {
    const STEPS: u8 = 32;
    let ring = |u: Vec3, v: Vec3, lean: Vec3| {
        (0..=STEPS).map(move |step| {
            let Vec2 { x, y } = Vec2::from_angle((f32::from(step) + 0.5) * std::f32::consts::TAU / f32::from(STEPS));
            position + body.to_world(body.furthest((u * x + v * y + lean).normalize()))
        })
    };
    for lean in [1e-3, -1e-3] {
        for [u, v, normal] in [[Vec3::X, Vec3::Y, Vec3::Z], [Vec3::Y, Vec3::Z, Vec3::X], [Vec3::Z, Vec3::X, Vec3::Y]] {
            pen.linestrip(ring(u, v, normal * lean), colour);
        }
    }
}

fn draw_characters_2d(mut pen: Pen, characters: Query<Figure<CharacterState2d>>) {
    let is_wanted = pen.config_ext.characters;
    for (character, velocity, driver) in characters.iter().take_while(|_| is_wanted) {
        let Some(body) = driver.controller.as_ref().and_then(|controller| controller.body(character)) else { continue };
        let centre = flip_y(character.position);
        pen.rounded_rect_2d(centre, body.size(), footing(character.is_grounded())).corner_radius(body.radius());
        pen.arrow_2d(centre, centre + velocity.xy() * ARROW_TIME, AQUA);
    }
}

fn draw_pieces<const PIECES: usize>(
    mut pen: Pen,
    players: Query<(&Drawn<ArenaState<PIECES>>, &Driver<ArenaState<PIECES>>)>,
) {
    let is_wanted = pen.config_ext.characters;
    for (player, driver) in players.iter().take_while(|_| is_wanted) {
        let Some(rules) = &driver.controller else { continue };
        let bounds = rules.arena.bounds();
        pen.rect_2d(flip_y(bounds.centre()), bounds.size(), SILVER);
        for (_, piece) in player.iter() {
            pen.circle_2d(flip_y(piece.position), rules.motor.rules().radius(piece.mass), LIME);
        }
    }
}

fn draw_contacts(
    mut pen: Pen,
    mut steps: MessageReader<CharacterStepped>,
    mut steps_2d: MessageReader<CharacterStepped<CharacterState2d>>,
) {
    if !pen.config_ext.contacts {
        return;
    }
    for impact in steps.read().flat_map(|step| step.events.impacts()) {
        pen.arrow(impact.point, impact.point + impact.normal * 0.5, ORANGE_RED);
    }
    for hit in steps_2d.read().flat_map(|step| step.events.impacts()) {
        pen.arrow_2d(flip_y(hit.point), flip_y(hit.point + hit.normal * 12.0), ORANGE_RED);
    }
}

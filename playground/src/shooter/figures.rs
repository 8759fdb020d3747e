//! The players and their rifles.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use surefoot::collide::Rotation;
use surefoot_games::shooter::{Figure, Picture};

use super::effects::Effects;
use super::placed;
use super::props::{CAPSULE_HEIGHT, Form, Paint, Props};
use crate::identity::{colour, rgb};
use crate::session::Shown;

const DARK: Paint = Paint::Lit(rgb(0x2a3040));
const LAMP: Paint = Paint::Glowing(rgb(0xc8f7ff));
const LIGHT: Paint = Paint::Lit(rgb(0xeef1f6));
/// In the rifle's frame.
const MUZZLE: Vec3 = Vec3::new(0.0, 0.0, -0.5);

pub(super) fn draw(shown: Res<Shown>, effects: Res<Effects>, mut props: ResMut<Props>) {
    let Some(picture) = shown.shooter() else { return };
    // From inside, a body would fill the screen.
    let is_outside = |figure: &&Figure| {
        let way = picture.camera.position - figure.feet;
        way.xz().length() > 1.3 * figure.radius || !(0.0..figure.height + 0.1).contains(&way.y)
    };
    for figure in picture.others.iter().chain(picture.is_third_person.then_some(&picture.me)).filter(is_outside) {
        let flash = if figure.owner != picture.me.owner && effects.was_just_hit(figure.owner) { 0.6 } else { 0.0 };
        draw_body(&mut props, figure, Paint::Lit(colour(figure.owner).lerp_to_gamma(Color32::WHITE, flash)));
        draw_rifle(&mut props, carried_rifle(figure), colour(figure.owner));
    }
    if !picture.is_third_person {
        let kick = Transform::from_xyz(0.0, 0.0, 0.12 * effects.recoil());
        let rifle = own_rifle(picture) * kick.with_rotation(Quat::from_rotation_x(0.1 * effects.recoil()));
        draw_rifle(&mut props, rifle, colour(picture.me.owner));
    }
}

/// Where this client's tracers start.
pub(super) fn own_muzzle(picture: &Picture) -> Vec3 {
    own_rifle(picture) * MUZZLE
}

/// In first person it is small and near, so that it stays inside the body and out of walls.
fn own_rifle(picture: &Picture) -> Transform {
    let held = Transform::from_xyz(0.095, -0.088, -0.145).with_scale(Vec3::splat(0.22));
    if picture.is_third_person {
        carried_rifle(&picture.me)
    } else {
        placed(picture.camera.position, picture.camera.rotation) * held
    }
}

fn carried_rifle(figure: &Figure) -> Transform {
    let hand = figure.feet + Vec3::Y * (0.58 * figure.height) + figure.look.right() * (figure.radius + 0.04);
    placed(hand, figure.look.rotation()) * Transform::from_xyz(0.0, 0.0, -0.2)
}

fn draw_body(props: &mut Props, &Figure { feet, radius, height, facing, .. }: &Figure, paint: Paint) {
    let (body, width) = (placed(feet, Rotation::yaw(facing)), 2.0 * radius);
    let (eyes, back) = (vec3(0.0, height - 1.15 * radius, -0.5 * radius), vec3(0.0, 0.56 * height, 0.95 * radius));
    props.draw(Form::Capsule, paint, body, Vec3::Y * (height / 2.0), vec3(width, height / CAPSULE_HEIGHT, width));
    props.draw(Form::Ball, DARK, body, eyes, width * vec3(0.82, 0.46, 0.66));
    for side in [-1.0, 1.0] {
        let eye = eyes + radius * vec3(0.26 * side, 0.0, -0.57);
        props.draw(Form::Ball, LAMP, body, eye, width * vec3(0.11, 0.17, 0.1));
    }
    props.draw(Form::Block, DARK, body, back, vec3(0.6 * width, 0.3 * height, 0.34 * width));
    for rung in [-0.02, 0.04, 0.1] {
        let centre = back + vec3(0.0, rung * height, 0.16 * width);
        props.draw(Form::Block, LAMP, body, centre, vec3(0.4 * width, 0.02 * height, 0.04 * width));
    }
}

fn draw_rifle(props: &mut Props, rifle: Transform, colour: Color32) {
    props.draw(Form::Block, LIGHT, rifle, vec3(0.0, 0.0, 0.0), vec3(0.09, 0.11, 0.42));
    props.draw(Form::Block, Paint::Lit(colour), rifle, vec3(0.0, 0.045, -0.04), vec3(0.1, 0.04, 0.26));
    props.draw(Form::Block, DARK, rifle, vec3(0.0, -0.11, 0.1), vec3(0.06, 0.16, 0.08));
    props.draw(Form::Rod, DARK, rifle, MUZZLE * 0.7, vec3(0.05, 0.05, 0.3));
    for share in [0.56, 0.7, 0.84] {
        props.draw(Form::Rod, Paint::Glowing(colour), rifle, MUZZLE * share, vec3(0.075, 0.075, 0.025));
    }
}

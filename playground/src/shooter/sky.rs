//! The camera, the sun and the sky.

use bevy::camera::visibility::RenderLayers;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::cluster::ClusterConfig;
use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster};
use bevy::prelude::*;

use super::finish::{Finish, Light, Pattern};
use super::placed;
use crate::args::Args;
use crate::identity::{rgb, to_bevy};
use crate::session::Shown;

const TO_SUN: Vec3 = Vec3::new(0.42, 0.8, 0.36);
/// In metres, and within the camera's range.
const SKY_RADIUS: f32 = 900.0;

#[derive(Component)]
pub(super) struct Sky;

pub(super) fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let camera = Camera { clear_color: to_bevy(rgb(0x10141f)).into(), ..default() };
    commands.spawn((Camera3d::default(), camera, Tonemapping::None, ClusterConfig::Single));
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 2,
        first_cascade_far_bound: 18.0,
        maximum_distance: 110.0,
        ..default()
    };
    let sun = DirectionalLight { shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, cascades.build(), Transform::default().looking_to(-TO_SUN, Vec3::Y)));
    let finish = Finish::new(Color::WHITE, Pattern::Plain, Light::Sky);
    let dome = (Mesh3d(assets.add(Sphere::new(SKY_RADIUS).mesh().uv(12, 8))), MeshMaterial3d(assets.add(finish)));
    commands.spawn((Sky, dome, NotShadowCaster));
}

/// In the 2D games the camera sees nothing, and only carries what egui paints, which has smooth edges of its own.
pub(super) fn follow_camera(
    mut commands: Commands,
    (args, shown): (Res<Args>, Res<Shown>),
    camera: Single<(Entity, &mut Transform, &mut Projection), Without<Sky>>,
    mut sky: Single<&mut Transform, With<Sky>>,
) {
    let (entity, mut transform, mut projection) = camera.into_inner();
    let Some(picture) = shown.shooter() else {
        commands.entity(entity).insert((RenderLayers::none(), Msaa::Off));
        return;
    };
    commands.entity(entity).insert((RenderLayers::default(), if args.plain { Msaa::Off } else { Msaa::Sample4 }));
    *transform = placed(picture.camera.position, picture.camera.rotation);
    sky.translation = picture.camera.position;
    let fov = picture.camera.field_of_view.to_radians();
    *projection = PerspectiveProjection { fov, near: 0.05, ..default() }.into();
}

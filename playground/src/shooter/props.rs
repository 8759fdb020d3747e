//! Simple shapes that are drawn for one frame, as gizmos are. They take their turns in a pool of entities.

use bevy::light::NotShadowCaster;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_egui::egui::Color32;

use super::finish::{Finish, Light, Pattern};
use crate::identity::to_bevy;

/// Each fills a cube of side 1, but for the capsule, which is 2.5 high.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Ball,
    Block,
    Capsule,
    /// Along Z.
    Rod,
}

pub(super) const CAPSULE_HEIGHT: f32 = 2.5;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Paint {
    Lit(Color32),
    Glowing(Color32),
}

#[derive(Resource, Default)]
pub(super) struct Props(HashMap<(Form, Paint), Pool>);

#[derive(Default)]
struct Pool {
    wanted: Vec<Transform>,
    entities: Vec<Entity>,
    assets: Option<(Mesh3d, MeshMaterial3d<Finish>)>,
}

impl Props {
    /// `centre` and `size` are in the frame of `parent`.
    pub(super) fn draw(&mut self, form: Form, paint: Paint, parent: Transform, centre: Vec3, size: Vec3) {
        let transform = parent * Transform::from_translation(centre).with_scale(size);
        self.0.entry((form, paint)).or_default().wanted.push(transform);
    }
}

pub(super) fn place(mut commands: Commands, mut props: ResMut<Props>, server: Res<AssetServer>) {
    for (&(form, paint), Pool { wanted, entities, assets }) in &mut props.0 {
        let (unlit, Paint::Lit(colour) | Paint::Glowing(colour)) = (matches!(paint, Paint::Glowing(_)), paint);
        let assets = assets.get_or_insert_with(|| {
            let finish = Finish::new(to_bevy(colour), Pattern::Plain, if unlit { Light::Glow } else { Light::Sun });
            (Mesh3d(server.add(form.mesh())), MeshMaterial3d(server.add(finish)))
        });
        entities.drain(wanted.len().min(entities.len())..).for_each(|spare| commands.entity(spare).despawn());
        entities.resize_with(wanted.len(), || commands.spawn(assets.clone()).insert_if(NotShadowCaster, || unlit).id());
        for (&entity, transform) in entities.iter().zip(wanted.drain(..)) {
            commands.entity(entity).insert(transform);
        }
    }
}

impl Form {
    fn mesh(self) -> Mesh {
        match self {
            Self::Ball => Sphere::new(0.5).mesh().uv(16, 10),
            Self::Block => Cuboid::from_length(1.0).into(),
            Self::Capsule => Capsule3d::new(0.5, CAPSULE_HEIGHT - 1.0).into(),
            Self::Rod => Cylinder::new(0.5, 1.0)
                .mesh()
                .resolution(12)
                .build()
                .rotated_by(Quat::from_rotation_arc(Vec3::Y, Vec3::Z)),
        }
    }
}

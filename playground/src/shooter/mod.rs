//! The shooter, in 3D.

mod effects;
mod figures;
mod finish;
mod level;
mod overlay;
mod props;
mod sky;
mod surfaces;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use surefoot::collide::Rotation;
use surefoot_games::shooter;

use crate::session::{Picture, Shown};

pub(crate) fn plugin(app: &mut App) {
    let drawing = (sky::follow_camera, level::move_solids, figures::draw, effects::draw, effects::draw_ghosts);
    app.add_plugins(finish::plugin)
        .init_resource::<props::Props>()
        .init_resource::<effects::Effects>()
        .add_systems(Startup, (sky::spawn, level::spawn))
        .add_systems(Update, (effects::note, drawing, props::place).chain())
        .add_systems(EguiPrimaryContextPass, overlay::draw);
}

impl Shown {
    fn shooter(&self) -> Option<&shooter::Picture> {
        if let Some(Picture::Shooter(picture)) = &self.picture { Some(picture) } else { None }
    }
}

fn placed(position: Vec3, rotation: Rotation) -> Transform {
    Transform::from_translation(position).with_rotation(Quat::from_array(rotation.to_quaternion()))
}

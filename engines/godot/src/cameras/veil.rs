//! Hides a model from view, and leaves its shadows.

use std::collections::BTreeMap;

use godot::classes::GeometryInstance3D;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::prelude::*;

/// The meshes that are hidden. Dropping it shows them again.
#[derive(Default)]
pub(super) struct Veil(BTreeMap<InstanceId, Hidden>);

struct Hidden {
    mesh: Gd<GeometryInstance3D>,
    shadows: ShadowCastingSetting,
    layers: u32,
}

impl Veil {
    /// Hides the meshes that are now in this model, and shows all others.
    pub(super) fn cover(&mut self, model: Option<Gd<Node>>) {
        let (mut old, mut waiting) = (std::mem::take(&mut self.0), Vec::from_iter(model));
        while let Some(node) = waiting.pop() {
            waiting.extend(node.get_children().iter_shared());
            if let Ok(mesh) = node.try_cast::<GeometryInstance3D>() {
                let id = mesh.instance_id();
                self.0.insert(id, old.remove(&id).unwrap_or_else(|| Hidden::new(mesh)));
            }
        }
    }
}

impl Hidden {
    fn new(mut mesh: Gd<GeometryInstance3D>) -> Self {
        let (shadows, layers) = (mesh.get_cast_shadows_setting(), mesh.get_layer_mask());
        // One that casts no shadow must not start to.
        if shadows == ShadowCastingSetting::OFF {
            mesh.set_layer_mask(0);
        } else {
            mesh.set_cast_shadows_setting(ShadowCastingSetting::SHADOWS_ONLY);
        }
        Self { mesh, shadows, layers }
    }
}

impl Drop for Hidden {
    fn drop(&mut self) {
        match self.shadows {
            _ if !self.mesh.is_instance_valid() => {}
            ShadowCastingSetting::OFF => self.mesh.set_layer_mask(self.layers),
            shadows => self.mesh.set_cast_shadows_setting(shadows),
        }
    }
}

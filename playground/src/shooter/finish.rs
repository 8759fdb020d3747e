//! The one material.

use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError};
use bevy::shader::ShaderRef;

pub(super) fn plugin(app: &mut App) {
    bevy::asset::embedded_asset!(app, "finish.wgsl");
    app.add_plugins(MaterialPlugin::<Finish>::default());
}

/// In the order of the shader's cases.
#[derive(Clone, Copy)]
pub(super) enum Pattern {
    Plain,
    Grid,
    Planks,
    Plates,
    Chevrons,
    Streaks,
    Rungs,
    Ripples,
    /// Only walls and ceilings have the colour. Floors, gentle slopes and steep ones have their own.
    GridBySlope,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Light {
    Sun,
    Glow,
    Sky,
}

#[derive(Asset, AsBindGroup, Clone, TypePath)]
#[bind_group_data(Light)]
pub(super) struct Finish {
    #[uniform(0)]
    colour: LinearRgba,
    #[uniform(0)]
    pattern: u32,
    light: Light,
}

impl Finish {
    pub(super) fn new(colour: Color, pattern: Pattern, light: Light) -> Self {
        Self { colour: colour.into(), pattern: pattern as u32, light }
    }
}

impl From<&Finish> for Light {
    fn from(finish: &Finish) -> Self {
        finish.light
    }
}

impl Material for Finish {
    fn fragment_shader() -> ShaderRef {
        "embedded://surefoot_playground/shooter/finish.wgsl".into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        if self.colour.is_fully_opaque() { AlphaMode::Opaque } else { AlphaMode::Blend }
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        // Both sides of a triangle are solid.
        descriptor.primitive.cull_mode = None;
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.push(format!("{:?}", key.bind_group_data).to_uppercase().into());
        }
        Ok(())
    }
}

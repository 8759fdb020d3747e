use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy::reflect::serde::{TypedReflectDeserializer, TypedReflectSerializer};
use bevy::reflect::{GetPath, GetTypeRegistration, TypeRegistry};
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::motion::{BodyShape2d, ShapeKind};
use serde::Serialize;
use serde::de::DeserializeSeed;

use crate::harness::*;

fn reflected_names(value: &dyn PartialReflect) -> BTreeSet<String> {
    let fields = value.reflect_ref().as_struct().unwrap();
    (0..fields.field_len()).map(|index| fields.name_at(index).unwrap().to_owned()).collect()
}

fn names(settings: &impl Serialize) -> BTreeSet<String> {
    serde_json::to_value(settings).unwrap().as_object().unwrap().keys().cloned().collect()
}

/// As a scene file stores it.
fn saved_and_loaded<T: FromReflect + GetTypeRegistration>(value: &T) -> T {
    let mut registry = TypeRegistry::new();
    registry.register::<T>();
    let text = serde_json::to_string(&TypedReflectSerializer::new(value, &registry)).unwrap();
    let loaded = TypedReflectDeserializer::new(&T::get_type_registration(), &registry)
        .deserialize(&mut serde_json::Deserializer::from_str(&text));
    T::from_reflect(&*loaded.unwrap()).unwrap()
}

fn assert_mirrored<C: FromReflect + GetTypeRegistration + Serialize + PartialEq + std::fmt::Debug>(controller: C) {
    assert_eq!(reflected_names(controller.reflect_path(".0").unwrap()), names(&controller));
    assert_eq!(saved_and_loaded(&controller), controller);
}

#[test]
fn every_setting_is_reflected_and_survives_a_scene_file() {
    assert_mirrored(FirstPersonController(FirstPersonSettings::quake()));
    assert_mirrored(ThirdPersonController::default());
    assert_mirrored(KinematicController(KinematicSettings::with(|settings| settings.shape = ShapeKind::Box)));
    assert_mirrored(PlatformerController(PlatformerSettings::agile()));
    assert_mirrored(KinematicController2d(Kinematic2dSettings::with(|settings| {
        settings.shape = BodyShape2d::Circle { radius: 3.0 }
    })));
    assert_mirrored(ArenaController::<16>(ArenaSettings::thrust()));
    let (eyes, orbit) = (FirstPersonCamera::new(Entity::PLACEHOLDER), OrbitCamera::new(Entity::PLACEHOLDER));
    assert_eq!(reflected_names(eyes.reflect_path("settings").unwrap()), names(&eyes.settings));
    assert_eq!(reflected_names(orbit.reflect_path("settings").unwrap()), names(&orbit.settings));
}

#[test]
fn an_inspector_edits_settings_and_state_by_path() {
    let mut app = app();
    app.spawn(floor());
    let player = app.spawn((FirstPersonController::default(), CharacterCommand(forward())));
    app.frames(2)
        .edit(player, |controller: &mut FirstPersonController| *controller.path_mut(".0.run_speed").unwrap() = 2.0f32);
    app.edit(player, |state: &mut CharacterState| *state.path_mut(".0.position.x").unwrap() = 30.0f32);
    assert_near(app.frames(60).place(player), vec3(30.0, 0.0, -2.0), 0.2);
}

#[test]
fn a_saved_world_plays_on_in_another_app() {
    let mut first = app();
    first.spawn((Collider::cuboid(9.0, 1.0, 9.0).with_surface("ice"), MovingPlatform));
    first.spawn((FirstPersonController::default(), PlayerInput::default(), Transform::from_xyz(1.0, 3.0, 2.0)));
    first.spawn((ArenaController::<16>(ArenaSettings::blob()), Transform::from_xyz(70.0, 80.0, 0.0)));
    let entities = first.frames(1).all::<With<Transform>>();
    let registry = first.world().resource::<AppTypeRegistry>().clone();
    let saved =
        DynamicWorldBuilder::from_world(first.world(), &registry.read()).extract_entities(entities.into_iter()).build();
    assert!(saved.serialize(&registry.read()).unwrap().contains("run_speed"));

    let mut second = app();
    saved.write_to_world(second.world_mut(), &mut default()).unwrap();
    let (player, blob) = (second.frames(60).all::<With<PlayerInput>>()[0], second.all::<With<ArenaState<16>>>()[0]);
    assert_near(second.place(player), vec3(1.0, 0.5, 2.0), 0.02);
    assert_eq!(second.the::<ArenaState<16>>(blob).centre(), vec2(70.0, -80.0));
    assert_eq!(saved_and_loaded(&Collider::sphere(2.0)).solid().shape().as_capsule(), Some((2.0, 4.0)));
}

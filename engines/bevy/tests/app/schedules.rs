use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};
use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::{CameraRigPlugin, ControllerPlugin};

use crate::harness::*;

#[test]
fn no_two_systems_that_share_data_run_in_an_order_left_to_chance() {
    let mut app = App::new();
    let net = NetPlugin::<bevy_surefoot::surefoot::motion::Command>::default()
        .players::<(CharacterState,)>(FirstPersonController::default())
        .message::<u8>("small", Direction::Both, Delivery::Ordered)
        .message::<u16>("large", Direction::Both, Delivery::Ordered);
    app.add_plugins((SurefootPlugins, net));
    let mut schedules = app.world_mut().remove_resource::<Schedules>().unwrap();
    let strict = ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        hierarchy_detection: LogLevel::Error,
        ..default()
    };
    schedules.configure_schedules(strict);
    let mut faults = Vec::new();
    for (label, schedule) in schedules.iter_mut() {
        if let Err(error) = schedule.initialize(app.world_mut()) {
            faults.push(format!("{label:?}: {}", error.to_string(schedule.graph(), app.world())));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_plugins_can_come_in_any_order() {
    let net = NetPlugin::<bevy_surefoot::surefoot::motion::Command>::default()
        .players::<(CharacterState,)>(FirstPersonController::default());
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, net, CameraRigPlugin, ControllerPlugin::<ArenaController<4>>::default()))
        .add_plugins((
            ControllerPlugin::<FirstPersonController>::default(),
            SurefootPlugins.build().disable::<CameraRigPlugin>(),
        ))
        .frame_time(TICK);
    let faller = app.spawn(FirstPersonController::default());
    // A second's fall, and not the two that doubled systems would give.
    let speed = -app.frames(61).the::<CharacterState>(faller).velocity.y;
    assert!((speed / FirstPersonSettings::default().gravity - 1.0).abs() < 0.05, "{speed}");
}

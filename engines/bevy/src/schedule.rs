//! When things run.

use bevy::ecs::component::Mutable;
use bevy::ecs::schedule::{InternedScheduleLabel, InternedSystemSet, ScheduleLabel};
use bevy::ecs::system::ScheduleSystem;
use bevy::ecs::world::CommandQueue;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::SurefootError;
use crate::displaced::{self, Displaced};

/// The plugins' systems, for ordering your own around them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SurefootSystems {
    /// `PreUpdate`: devices feed each `PlayerInput`.
    Devices,
    /// `RunFixedMainLoop`, before the fixed ticks: a client receives, predicts and sends.
    Client,
    /// `FixedPreUpdate`: a server receives.
    ServerReceive,
    /// `FixedUpdate`: each `PlayerInput` gives its character a command.
    Input,
    /// `FixedUpdate`, after `Input`: solids follow their transforms, and characters move. Write commands and move
    /// platforms before it, and read the outcome after it.
    Step,
    /// `FixedPostUpdate`: a server sends.
    ServerSend,
    /// `RunFixedMainLoop`, after the fixed ticks: characters are put between their last two ticks.
    Draw,
    /// `PostUpdate`, before transforms are propagated: camera rigs move.
    Cameras,
    /// `PostUpdate`, after animation and `Cameras`: what moves in ticks is put between them, until transforms have been
    /// propagated. Write a platform's `Transform` before it.
    Displace,
}

/// The parts of [`SurefootSystems::Step`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Phase {
    Solids,
    Controllers,
    Admit,
    Edits,
    Local,
    Served,
    Settle,
    /// Observers run here, when the states and transforms that they may edit are settled.
    Effects,
    LateEdits,
}

/// Outside [`SurefootSystems`], since nothing of a game's belongs near them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Aside {
    ShowTicks,
    Restore,
}

/// What all the plugins share.
pub(crate) struct SchedulePlugin;

impl Plugin for SchedulePlugin {
    fn build(&self, app: &mut App) {
        use Phase::*;
        use RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop};
        use SurefootSystems::*;

        app.add_message::<SurefootError>()
            .configure_sets(FixedUpdate, (Input, Step).chain())
            .configure_sets(
                FixedUpdate,
                (Solids, Controllers, Admit, Edits, Local, Served, Settle, Effects, LateEdits).chain().in_set(Step),
            )
            .configure_sets(RunFixedMainLoop, (Client.in_set(BeforeFixedMainLoop), Draw.in_set(AfterFixedMainLoop)))
            .configure_sets(
                PostUpdate,
                (bevy::app::AnimationSystems, Cameras, Displace, TransformSystems::Propagate, Aside::Restore).chain(),
            )
            .init_resource::<PendingEffects>()
            .init_resource::<Displaced>()
            .in_turn(FixedUpdate, Effects, apply_effects)
            .in_turn(PostUpdate, Aside::Restore, displaced::restore);
    }
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Turn(InternedSystemSet, u32);

#[derive(Resource, Default)]
struct Turns(HashMap<(InternedScheduleLabel, InternedSystemSet), u32>);

pub(crate) trait InTurn {
    /// Adds systems to a set, each after the last. Those for different types share data, and cannot name each other.
    fn in_turn<M>(
        &mut self,
        schedule: impl ScheduleLabel,
        set: impl SystemSet,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self;
}

impl InTurn for App {
    fn in_turn<M>(
        &mut self,
        schedule: impl ScheduleLabel,
        set: impl SystemSet,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        let (schedule, set) = (schedule.intern(), set.intern());
        let mut turns = self.world_mut().get_resource_or_init::<Turns>();
        let turn = *turns.0.entry((schedule, set)).and_modify(|turn| *turn += 1).or_insert(1);
        self.configure_sets(schedule, Turn(set, turn).in_set(set).after(Turn(set, turn - 1)))
            .add_systems(schedule, systems.chain().in_set(Turn(set, turn)))
    }
}

/// What a tick's steps have asked to be triggered.
#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct PendingEffects(CommandQueue);

fn apply_effects(world: &mut World) {
    std::mem::take(&mut world.resource_mut::<PendingEffects>().0).apply(world);
}

pub(crate) fn add_once<P: Plugin>(app: &mut App, plugin: P) -> &mut App {
    if app.is_plugin_added::<P>() { app } else { app.add_plugins(plugin) }
}

pub(crate) fn tick_rate(time: &Time<Fixed>) -> u32 {
    time.timestep().as_secs_f64().recip().round() as u32
}

/// Lends out a resource beside the rest of the world. The commands run once it is back, so that observers find it.
pub(crate) fn lend<R: Resource<Mutability = Mutable>, T>(
    world: &mut World,
    work: impl FnOnce(&mut R, &World, &mut Commands) -> T,
) -> Option<T> {
    let mut queue = CommandQueue::default();
    let outcome = world.try_resource_scope(|world, mut resource: Mut<R>| {
        work(&mut resource, world, &mut Commands::new(&mut queue, world))
    });
    queue.apply(world);
    outcome
}

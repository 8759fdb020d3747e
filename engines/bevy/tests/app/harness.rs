use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_surefoot::SurefootError;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::motion::Command;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

pub(crate) const TICK: Duration = Duration::from_nanos(16_666_667);

/// What has been heard of a type of event or message.
#[derive(Resource, Deref, DerefMut)]
pub(crate) struct Heard<T: Send + Sync + 'static>(Vec<T>);

/// An app in which each frame is one tick.
pub(crate) fn app() -> App {
    app_with(|_: &mut App| ())
}

pub(crate) fn app_with(plugins: impl FnOnce(&mut App)) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, SurefootPlugins))
        .insert_resource(Time::<Fixed>::from_duration(TICK))
        .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
        .listen_to_messages::<SurefootError>();
    plugins(&mut app);
    app.finish();
    // No time passes in the first frame.
    app.update();
    app
}

pub(crate) trait Play {
    fn frames(&mut self, count: usize) -> &mut Self;
    fn frame_time(&mut self, time: Duration);
    fn spawn(&mut self, bundle: impl Bundle) -> Entity;
    fn the<C: Component + Clone>(&self, entity: Entity) -> C;
    fn edit<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
        edit: impl FnOnce(&mut C),
    );
    fn place(&self, entity: Entity) -> Vec3;
    fn all<F: bevy::ecs::query::QueryFilter>(&mut self) -> Vec<Entity>;
    fn listen<E: Event + Clone>(&mut self) -> &mut Self;
    fn listen_to_messages<M: Message + Clone>(&mut self) -> &mut Self;
    fn heard<T: Send + Sync + 'static>(&mut self) -> Vec<T>;
    fn errors(&mut self) -> Vec<String>;
}

impl Play for App {
    fn frames(&mut self, count: usize) -> &mut Self {
        (0..count).for_each(|_| self.update());
        self
    }

    fn frame_time(&mut self, time: Duration) {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(time));
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    fn the<C: Component + Clone>(&self, entity: Entity) -> C {
        self.world().get::<C>(entity).unwrap().clone()
    }

    fn edit<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
        edit: impl FnOnce(&mut C),
    ) {
        edit(&mut self.world_mut().get_mut::<C>(entity).unwrap());
    }

    /// Where it is drawn.
    fn place(&self, entity: Entity) -> Vec3 {
        self.the::<GlobalTransform>(entity).translation()
    }

    fn all<F: bevy::ecs::query::QueryFilter>(&mut self) -> Vec<Entity> {
        self.world_mut().query_filtered::<Entity, F>().iter(self.world()).collect()
    }

    fn listen<E: Event + Clone>(&mut self) -> &mut Self {
        self.insert_resource(Heard::<E>(Vec::new()))
            .add_observer(|event: On<E>, mut heard: ResMut<Heard<E>>| heard.push(event.clone()))
    }

    fn listen_to_messages<M: Message + Clone>(&mut self) -> &mut Self {
        self.insert_resource(Heard::<M>(Vec::new()))
            .add_systems(Last, |mut news: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
                heard.extend(news.read().cloned())
            })
    }

    fn heard<T: Send + Sync + 'static>(&mut self) -> Vec<T> {
        std::mem::take(&mut self.world_mut().resource_mut::<Heard<T>>().0)
    }

    fn errors(&mut self) -> Vec<String> {
        self.heard::<SurefootError>().into_iter().map(|error| error.reason).collect()
    }
}

pub(crate) fn floor() -> impl Bundle {
    (Collider::cuboid(200.0, 1.0, 200.0), Transform::from_xyz(0.0, -0.5, 0.0))
}

pub(crate) fn floor_2d() -> impl Bundle {
    (Collider2d::rectangle(2000.0, 20.0), Transform::from_xyz(0.0, -10.0, 0.0))
}

pub(crate) fn forward() -> Command {
    Command::new([0.0, 1.0], 0.0, 0.0, Buttons::NONE)
}

/// Holds a random stick, look and buttons for a third of a second at a time. It first waits, as a server does for a
/// client's first input.
pub(crate) fn wandering(seed: u64, tick: u64) -> Command {
    if tick < 30 {
        return default();
    }
    let mut random = Pcg32::seed_from_u64(seed << 32 | (tick / 20));
    let stick = [random.random_range(-1.0..1.0), random.random_range(-0.3..1.0)];
    let buttons = Buttons::JUMP.when(random.random_bool(0.4)) | Buttons::CROUCH.when(random.random_bool(0.1));
    Command::new(stick, random.random_range(-180.0..180.0), random.random_range(-30.0..30.0), buttons)
}

/// The entity and the height of what is under a point.
pub(crate) fn below(app: &App, x: f32, z: f32) -> Option<(Entity, f32)> {
    let solids = app.world().resource::<CollisionWorld>();
    let hit = solids.now().ray([x, 100.0, z], [0.0, -200.0, 0.0], Layers::ALL)?;
    Some((solids.entity(hit.solid).unwrap_or(Entity::PLACEHOLDER), hit.point.y))
}

#[track_caller]
pub(crate) fn assert_near(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.abs_diff_eq(expected, tolerance), "{found} is not within {tolerance} of {expected}");
}

//! The scene and the controller through time, as one end knows them.

use std::fmt;
use std::sync::Arc;

use surefoot_collide::Moment;
use surefoot_net::Tick;

use super::change::{Change, ChangeTo};
use super::{ChangeError, Stage, Steering};

/// As long as a scene remembers.
const MEMORY_SECONDS: u64 = 4;

type Rebuild<C> = Arc<dyn Fn(&str) -> Result<C, String> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct History<S, C> {
    pub(crate) scene: S,
    pub(crate) present: Tick,
    /// What the handshake compared.
    original_scene: S,
    original_controller: C,
    /// Each from its tick on, oldest first.
    controllers: Vec<(Tick, C)>,
    rebuild: Option<Rebuild<C>>,
}

impl<S: Stage, C: Steering<S>> History<S, C> {
    pub(super) fn new(controller: C, scene: S) -> Self {
        let (original_scene, controllers) = (scene.clone(), Vec::new());
        Self { scene, present: Tick(0), original_scene, original_controller: controller, controllers, rebuild: None }
    }

    #[inline]
    pub(crate) fn controller_at(&self, tick: Tick) -> &C {
        self.index_at(tick).map_or(&self.original_controller, |index| &self.controllers[index].1)
    }

    pub(super) fn original(&self) -> &S {
        &self.original_scene
    }

    pub(super) fn set_rebuild(&mut self, rebuild: impl Fn(&str) -> Result<C, String> + Send + Sync + 'static) {
        self.rebuild = Some(Arc::new(rebuild));
    }

    pub(super) fn rebuild(&self, json: &str) -> Result<C, ChangeError> {
        let missing = || ChangeError::settings("`rebuilding_with` has not been called on this end");
        let controller = self.rebuild.as_ref().ok_or_else(missing)?(json).map_err(ChangeError::settings)?;
        let (theirs, ours) = (controller.tick_rate(), self.scene.tick_rate());
        if theirs != ours {
            return Err(ChangeError::settings(format!("they give {theirs} ticks a second, and the match has {ours}")));
        }
        Ok(controller)
    }

    pub(super) fn apply(&mut self, change: ChangeTo<S>, tick: Tick) -> Result<(), ChangeError> {
        let (scene, moment) = (&mut self.scene, Moment(tick.0));
        match change {
            Change::Begin => {
                scene.clone_from(&self.original_scene);
                self.controllers.clear();
            }
            Change::Settings { json, fingerprint } => {
                let controller = self.rebuild(&json)?;
                if controller.fingerprint().hash() != fingerprint {
                    return Err(ChangeError::settings("`rebuilding_with` gives another controller than the server's"));
                }
                self.install(controller, tick);
            }
            Change::Add(id, solid) => scene.add_as(id, &solid, moment)?,
            Change::Remove(solid) => scene.remove(solid, moment)?,
            Change::Move(solid, pose, path) => scene.move_along(solid, moment, pose, path.unwrap_or_default())?,
            Change::Teleport(solid, pose) => scene.teleport(solid, moment, pose)?,
        }
        Ok(())
    }

    fn install(&mut self, controller: C, tick: Tick) {
        match self.controllers.binary_search_by_key(&tick, |(since, _)| *since) {
            Ok(index) => self.controllers[index].1 = controller,
            Err(index) => self.controllers.insert(index, (tick, controller)),
        }
        let newest = self.controllers.last().map_or(tick, |(since, _)| *since);
        let oldest = Tick(newest.0.saturating_sub(MEMORY_SECONDS * u64::from(self.scene.tick_rate())));
        self.controllers.drain(..self.index_at(oldest).unwrap_or(0));
    }

    #[inline]
    fn index_at(&self, tick: Tick) -> Option<usize> {
        self.controllers.partition_point(|(since, _)| *since <= tick).checked_sub(1)
    }
}

impl<S: fmt::Debug, C: fmt::Debug> fmt::Debug for History<S, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("History");
        fields.field("scene", &self.scene).field("original_controller", &self.original_controller);
        fields.field("controllers", &self.controllers).finish_non_exhaustive()
    }
}

//! Many characters in one call.

use surefoot_collide::{Cache, Geometry};

use crate::{Character, Command, Controller, Events};

/// Steps a list of characters, each with a [`Cache`] of its own. The results have the same bits as those of
/// [`Controller::step`] on each in turn.
///
/// It is quickest if a character keeps its place in the list, but any order is right. The characters do not block each other:
/// those of a [`Crowd`](surefoot_collide::Crowd) must step one after another.
///
/// ```
/// use surefoot_collide::FlatWorld;
/// use surefoot_motion::{Buttons, Character, Command, FirstPerson, Stepper};
///
/// let (controller, world) = (FirstPerson::new(Default::default(), 60).unwrap(), FlatWorld::at(0.0));
/// let mut characters = vec![Character::at([0.0, 0.0, 0.0]); 1000];
/// let mut stepper = Stepper::new();
///
/// let command = |index: usize| Command::new([0.0, 1.0], index as f32, 0.0, Buttons::JUMP);
/// let events = stepper.step(&controller, &mut characters, command, &world);
/// assert!(events[999].jumped);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Stepper {
    caches: Vec<Cache>,
    events: Vec<Events>,
}

impl Stepper {
    /// It allocates when it is first given more characters than ever before.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs one tick of every character, with the command for its index. Returns the events in the same order.
    pub fn step(
        &mut self,
        controller: &dyn Controller,
        characters: &mut [Character],
        command: impl Fn(usize) -> Command,
        world: &dyn Geometry,
    ) -> &[Events] {
        let (caches, events) = self.room_for(characters.len());
        for (index, ((character, cache), events)) in characters.iter_mut().zip(caches).zip(&mut *events).enumerate() {
            *events = cache.serve(|| controller.step(character, command(index), world));
        }
        events
    }

    /// The same on the threads of the present rayon pool, with the same bits however many those are. It needs the feature
    /// `parallel`.
    #[cfg(feature = "parallel")]
    pub fn step_in_parallel(
        &mut self,
        controller: &dyn Controller,
        characters: &mut [Character],
        command: impl Fn(usize) -> Command + Sync,
        world: &(dyn Geometry + Sync),
    ) -> &[Events] {
        use rayon::prelude::*;

        /// Fewer characters than this are not worth handing to another thread.
        const LEAST_SHARE: usize = 32;
        let (caches, events) = self.room_for(characters.len());
        let all = (characters, caches, &mut *events).into_par_iter().enumerate().with_min_len(LEAST_SHARE);
        all.for_each(|(index, (character, cache, events))| {
            *events = cache.serve(|| controller.step(character, command(index), world));
        });
        events
    }

    fn room_for(&mut self, count: usize) -> (&mut [Cache], &mut [Events]) {
        if self.caches.len() < count {
            self.caches.resize_with(count, Cache::new);
            self.events.resize_with(count, Events::default);
        }
        (&mut self.caches[..count], &mut self.events[..count])
    }
}

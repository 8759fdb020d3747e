//! A client's copy of one of the server's entities.

use super::clock::Moment;
use super::fade::Fade;
use super::prediction::Testimony;
use super::samples::Samples;
use crate::Entity;
use crate::ids::Frame;
use crate::packet::{Identity, Marks, Removal, SnapshotHeader};
use crate::protocol::Rules;
use crate::rows::ZEROS;
use crate::timeline::show;

#[derive(Debug)]
pub(super) struct Replica {
    pub(super) entity: Entity,
    pub(super) identity: Identity,
    pub(super) is_mine: bool,
    /// Exact words if the entity is this client's, and codes if not.
    pub(super) samples: Samples,
    pub(super) testimony: Testimony,
    pub(super) appears: Frame,
    pub(super) removal: Option<Removal>,
    /// Whether the game has it as someone else's. What it has as its own is up to its prediction.
    pub(super) is_shown: bool,
    pub(super) fade: Fade,
}

impl Replica {
    pub(super) fn new(rules: &Rules, index: u16, identity: Identity, is_mine: bool, frame: Frame) -> Self {
        Self {
            entity: Entity { index, generation: identity.generation },
            identity,
            is_mine,
            samples: Samples::new(rules.layout(identity.kind, is_mine).columns()),
            testimony: Testimony::default(),
            appears: frame,
            removal: None,
            is_shown: false,
            fade: Fade::new(&rules.codecs[identity.kind]),
        }
    }

    pub(super) fn add(&mut self, rules: &Rules, moment: Moment, header: &SnapshotHeader, marks: Marks, row: &[u32]) {
        let (settings, newest) = (&rules.settings, self.samples.newest_frame());
        self.testimony.add(marks, (header.frame > newest).then_some(header.input_run));
        self.appears = self.appears.min(header.frame);
        let was_guessed = self.is_shown && !self.is_mine && (settings.tick_of(newest) as f64) < moment.view;
        if !was_guessed {
            return self.samples.insert(header.frame, marks, row);
        }
        // The picture has run past the samples, and the new one may put it elsewhere.
        let codec = &rules.codecs[self.identity.kind];
        let (guess, truth) = (&mut { ZEROS }[..codec.schema().words()], &mut { ZEROS }[..codec.schema().words()]);
        show(codec, settings, moment.view, self.samples.iter(), guess);
        self.samples.insert(header.frame, marks, row);
        show(codec, settings, moment.view, self.samples.iter(), truth);
        if marks.teleported > newest {
            self.fade.snap();
        } else {
            self.fade.add(settings, codec, moment.now, guess, truth);
        }
    }

    /// Fills `words` with the state to draw of someone else's entity.
    pub(super) fn view(&self, rules: &Rules, moment: Moment, words: &mut [u32]) {
        let codec = &rules.codecs[self.identity.kind];
        show(codec, &rules.settings, moment.view, self.samples.iter(), words);
        self.fade.apply(&rules.settings, codec, moment.now, words);
    }
}

//! A character under any controller, in a scene that may move.

use surefoot_collide::{Layers, Moment, Queries, Scene, Solid, Tag, World};
use surefoot_motion::{
    Character, Command, Controller, Events, FirstPerson, FirstPersonSettings, Mode, Rulebook, ThirdPerson,
    ThirdPersonSettings,
};

pub(crate) struct Stage {
    controller: Box<dyn Controller>,
    scene: Scene,
    tick: u64,
    pub(crate) state: Character,
    /// Of the last run.
    pub(crate) events: Vec<Events>,
}

impl Stage {
    pub(crate) fn new(controller: impl Controller + 'static, solids: &[Solid]) -> Self {
        let scene = Scene::new(World::new(solids.to_vec()).unwrap(), controller.tick_rate()).unwrap();
        Self { controller: Box::new(controller), scene, tick: 0, state: Character::default(), events: Vec::new() }
    }

    /// First and third person, each at three tick rates. A test that fails shows which was last.
    pub(crate) fn each(rulebook: &Rulebook, solids: &[Solid]) -> impl Iterator<Item = Self> + use<> {
        let stages = [20, 60, 240].map(|rate| {
            [
                ("first", Self::new(first(rate).with_rulebook(rulebook.clone()), solids)),
                ("third", Self::new(third(rate, |_| {}).with_rulebook(rulebook.clone()), solids)),
            ]
        });
        stages.into_iter().flatten().map(|(person, stage)| {
            println!("{person} person at {} Hz", stage.rate());
            stage
        })
    }

    pub(crate) fn rate(&self) -> f32 {
        self.controller.tick_rate() as f32
    }

    /// Every tick is run twice, to show that it replays, and must end outside the solids.
    #[track_caller]
    pub(crate) fn step(&mut self, command: Command) -> Events {
        self.tick += 1;
        let (world, mut replay) = (self.scene.at(Moment(self.tick)), self.state);
        let events = self.controller.step(&mut self.state, command, &world);
        assert_eq!((&self.controller.step(&mut replay, command, &world), replay), (&events, self.state));
        if let Some(body) = self.controller.body(&self.state).filter(|_| self.state.mode() != Tag::new("noclip")) {
            assert!(!world.overlaps(&body, self.state.position, Layers::ALL), "inside a solid: {:?}", self.state);
        }
        events
    }

    /// The state after each tick.
    #[track_caller]
    pub(crate) fn run(&mut self, seconds: f32, command: Command) -> Vec<Character> {
        self.events.clear();
        let mut path = Vec::new();
        for _ in 0..(seconds * self.rate()).round() as usize {
            let events = self.step(command);
            self.events.push(events);
            path.push(self.state);
        }
        path
    }

    #[track_caller]
    pub(crate) fn until(&mut self, command: Command, done: impl Fn(&Character) -> bool) {
        self.events.clear();
        while !done(&self.state) {
            assert!((self.events.len() as f32) < 12.0 * self.rate(), "it never happened: {:?}", self.state);
            let events = self.step(command);
            self.events.push(events);
        }
    }

    pub(crate) fn mode_changes(&self) -> Vec<Tag> {
        self.events.iter().filter_map(|events| events.mode).collect()
    }

    pub(crate) fn jumps(&self) -> usize {
        self.events.iter().filter(|events| events.jumped).count()
    }
}

pub(crate) fn first(rate: u32) -> FirstPerson {
    FirstPerson::new(FirstPersonSettings::default(), rate).unwrap()
}

pub(crate) fn third(rate: u32, tune: impl FnOnce(&mut ThirdPersonSettings)) -> ThirdPerson {
    ThirdPerson::new(ThirdPersonSettings::with(tune), rate).unwrap()
}

pub(crate) fn only(name: &str, mode: impl Mode + 'static) -> Rulebook {
    let mut rulebook = Rulebook::default();
    rulebook.add_mode(name, mode).unwrap();
    rulebook
}

#[track_caller]
pub(crate) fn near(value: f32, wanted: f32, within: f32) {
    assert!((value - wanted).abs() <= within, "{value} is not within {within} of {wanted}");
}

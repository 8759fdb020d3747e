//! The places where bots have come to rest, and the moves that lead from one to another.

use std::collections::HashMap;

use surefoot::glam::{IVec3, Vec3, Vec3Swizzles};

use crate::check::bots::Stunt;
use crate::check::venue::{Gauge, Pose, Support};

/// The last leg of the way to somewhere.
#[derive(Clone)]
pub(in crate::check) struct Route {
    pub(in crate::check) from: Origin,
    pub(in crate::check) stunts: Vec<Stunt>,
}

#[derive(Clone, Copy)]
pub(in crate::check) enum Origin {
    Spawn(Vec3),
    Place(usize),
}

pub(in crate::check) struct Place {
    pub(in crate::check) feet: Vec3,
    pub(in crate::check) support: Support,
    /// How the first bot came. Every move from here starts in that bot's exact state, so routes replay.
    pub(in crate::check) route: Route,
    /// A spawn whose player comes to rest here.
    pub(in crate::check) spawn: Option<Vec3>,
    pub(super) exits: Vec<u32>,
    /// Those of the exits that take no jump.
    pub(super) walks: Vec<u32>,
    /// Whether a move from here leaves the world.
    pub(in crate::check) leaks: bool,
    /// How often a bot has tried hard to get away from here.
    pub(in crate::check) escapes_tried: usize,
}

pub(in crate::check) struct Atlas {
    pub(in crate::check) places: Vec<Place>,
    cells: HashMap<IVec3, Vec<u32>>,
    spacing: f32,
    /// The most by which two bodies in one place differ in height. A player can always make up that much.
    rise: f32,
}

impl Route {
    pub(in crate::check) fn takes_a_jump(&self) -> bool {
        self.stunts.iter().any(Stunt::jumps)
    }
}

impl Atlas {
    pub(super) fn new(gauge: &Gauge) -> Self {
        let rise = (gauge.step_height + gauge.jump_height).clamp(0.1 * gauge.width, 0.5 * gauge.width);
        Self { places: Vec::new(), cells: HashMap::new(), spacing: gauge.spacing(), rise }
    }

    /// The nearest place that a body at rest counts as being in.
    pub(super) fn find(&self, pose: &Pose) -> Option<usize> {
        let rise = if pose.support == Support::Water { self.spacing } else { self.rise };
        let alike =
            self.around(pose.feet, self.spacing, rise).filter(|&place| self.places[place].support == pose.support);
        let distance = |place: usize| self.places[place].feet.distance_squared(pose.feet);
        alike.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    pub(super) fn add(&mut self, Pose { feet, support, .. }: Pose, route: Route) -> usize {
        self.cells.entry(self.cell_of(feet)).or_default().push(self.places.len() as u32);
        self.places.push(Place {
            feet,
            support,
            route,
            spawn: None,
            exits: Vec::new(),
            walks: Vec::new(),
            leaks: false,
            escapes_tried: 0,
        });
        self.places.len() - 1
    }

    pub(super) fn connect(&mut self, from: usize, to: usize, takes_a_jump: bool) {
        let Place { exits, walks, .. } = &mut self.places[from];
        for links in [exits].into_iter().chain((!takes_a_jump).then_some(walks)) {
            if from != to && !links.contains(&(to as u32)) {
                links.push(to as u32);
            }
        }
    }

    /// The places in an upright cylinder.
    pub(in crate::check) fn around(&self, centre: Vec3, radius: f32, rise: f32) -> impl Iterator<Item = usize> {
        let reach = Vec3::new(radius, rise, radius);
        let (min, max) = (self.cell_of(centre - reach), self.cell_of(centre + reach));
        let row = move |x, y| (min.z..=max.z).map(move |z| IVec3::new(x, y, z));
        let cells = (min.x..=max.x).flat_map(move |x| (min.y..=max.y).flat_map(move |y| row(x, y)));
        cells.filter_map(|cell| self.cells.get(&cell)).flatten().map(|&place| place as usize).filter(move |&place| {
            let offset = self.places[place].feet - centre;
            offset.xz().length() < radius && offset.y.abs() < rise
        })
    }

    /// The spawn that a route goes back to, and every leg from there on.
    pub(in crate::check) fn legs<'a>(&'a self, mut route: &'a Route) -> (Vec3, Vec<&'a [Stunt]>) {
        let mut legs = Vec::new();
        loop {
            legs.push(route.stunts.as_slice());
            match route.from {
                Origin::Place(place) => route = &self.places[place].route,
                Origin::Spawn(feet) => return (feet, legs.into_iter().rev().collect()),
            }
        }
    }

    fn cell_of(&self, point: Vec3) -> IVec3 {
        (point / (2.0 * self.spacing)).floor().as_ivec3()
    }
}

//! What `deadband` and `max_rate` declare, and the columns that they cover.

use crate::SchemaError;
use crate::bits::sign_extend;
use crate::codec::Column;
use crate::coding::Coding;
use crate::joint::Joint;
use crate::leaf::{Leaf, Part, Scalar};

/// The `deadband` and `max_rate` of one field. Every word inside that field has a copy.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Limits {
    pub(crate) path: String,
    pub(crate) deadband: Option<f32>,
    pub(crate) max_rate: Option<f32>,
}

/// The columns that are passed or held together. Its methods take whole rows of codes.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub(crate) limits: Limits,
    pub(crate) columns: Vec<usize>,
    measures: Vec<Measure>,
    /// For each way in which a column can be absent, the columns of the choices and the variants that it needs.
    conditions: Vec<Vec<(usize, u32)>>,
}

/// How to find the distance that one value has moved. The number is its column.
#[derive(Clone, Copy, Debug)]
enum Measure {
    AnyChange(usize),
    ExactFloat(usize),
    Coded(usize, Coding),
    Joint(Joint),
}

impl Limits {
    pub(crate) fn validate(&self, leaves: &[Leaf]) -> Result<(), SchemaError> {
        for (option, value) in [("deadband", self.deadband), ("max_rate", self.max_rate)] {
            if let Some(value) = value.filter(|value| !(value.is_finite() && *value > 0.0)) {
                let problem = format!("has a `{option}` of {value}, but it must be finite and above 0");
                return Err(SchemaError::new(&self.path, problem));
            }
        }
        if self.deadband.is_some() && !leaves.iter().any(|leaf| leaf.is_number() && leaf.field.limits.contains(self)) {
            return Err(SchemaError::new(&self.path, "holds no number, so it cannot have a `deadband`"));
        }
        Ok(())
    }
}

impl Group {
    /// The groups of a schema. One that lies inside another comes before it.
    pub(crate) fn all(leaves: &[Leaf], columns: &[Column]) -> Result<Vec<Self>, SchemaError> {
        let mut groups = Vec::<Self>::new();
        for limits in columns.iter().flat_map(|column| &leaves[column.word].field.limits) {
            if groups.iter().all(|group| group.limits != *limits) {
                groups.push(Self::new(limits, leaves, columns)?);
            }
        }
        groups.sort_by_key(|group| group.columns.len());
        Ok(groups)
    }

    fn new(limits: &Limits, leaves: &[Leaf], columns: &[Column]) -> Result<Self, SchemaError> {
        let mut group = Self { limits: limits.clone(), columns: vec![], measures: vec![], conditions: vec![] };
        for (column, &Column { word, coding }) in columns.iter().enumerate() {
            let leaf = &leaves[word];
            if !leaf.field.limits.contains(limits) {
                continue;
            }
            group.columns.push(column);
            group.measures.extend(match leaf.part {
                Part::Whole if leaf.scalar == Scalar::Float && leaf.field.meaning.is_none() => {
                    Some(Measure::ExactFloat(column))
                }
                Part::Whole if leaf.is_number() => Some(Measure::Coded(column, coding)),
                Part::Whole | Part::Text => Some(Measure::AnyChange(column)),
                _ => Joint::starting_at(leaf, word, column)?.map(Measure::Joint),
            });
            let condition: Vec<_> = std::iter::successors(leaf.field.condition, |&(at, _)| leaves[at].field.condition)
                .filter_map(|(at, variant)| Some((columns.iter().position(|column| column.word == at)?, variant)))
                .collect();
            if !condition.is_empty() && !group.conditions.contains(&condition) {
                group.conditions.push(condition);
            }
        }
        Ok(group)
    }

    pub(crate) fn differs(&self, from: &[u32], to: &[u32]) -> bool {
        self.columns.iter().any(|&column| from[column] != to[column])
    }

    /// Whether any of the columns exists in one row and not in the other.
    pub(crate) fn presence_differs(&self, from: &[u32], to: &[u32]) -> bool {
        self.conditions.iter().any(|condition| {
            let is_met = |row: &[u32]| condition.iter().all(|&(column, variant)| row[column] == variant);
            is_met(from) != is_met(to)
        })
    }

    pub(crate) fn is_inside_deadband(&self, from: &[u32], to: &[u32]) -> bool {
        // The deadband was rounded to an `f32`, so a distance that equals it must be too.
        let is_inside = |deadband| self.measures.iter().all(|measure| (measure.distance(from, to) as f32) < deadband);
        self.limits.deadband.is_some_and(is_inside)
    }
}

impl Measure {
    fn distance(self, from: &[u32], to: &[u32]) -> f64 {
        match self {
            Self::AnyChange(at) | Self::ExactFloat(at) if from[at] == to[at] => 0.0,
            Self::AnyChange(_) => f64::INFINITY,
            Self::ExactFloat(at) => (f32::from_bits(from[at]) - f32::from_bits(to[at])).abs().into(),
            Self::Coded(at, Coding::Float(quantiser)) => quantiser.distance(from[at], to[at]),
            Self::Coded(at, Coding::Unsigned { .. }) => from[at].abs_diff(to[at]).into(),
            Self::Coded(at, Coding::Signed { bits, .. }) => {
                sign_extend(from[at], bits).abs_diff(sign_extend(to[at], bits)).into()
            }
            Self::Joint(joint) => joint.distance(from, to),
        }
    }
}

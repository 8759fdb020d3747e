use crate::field::Meaning;
use crate::leaf::{Leaf, Part, Scalar};
use crate::{Field, Schema, SchemaError, Wire};

/// Collects the fields of a [`Schema`], in the order of their words.
///
/// ```
/// use glam::Vec3;
/// use surefoot_wire::{Field, Record, SchemaBuilder};
///
/// let mut builder = SchemaBuilder::new();
/// builder.add::<Vec3>(Field::new("position").position().interpolate());
/// builder.add::<u32>(Field::new("ammo").bits(9).owner_only());
/// let schema = builder.build()?;
///
/// let ammo = schema.key::<u32>("ammo").unwrap();
/// let mut record = Record::new(&schema);
/// record.set(ammo, &30);
/// assert_eq!(record.get(ammo), 30);
/// # Ok::<(), surefoot_wire::SchemaError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SchemaBuilder {
    pub(crate) leaves: Vec<Leaf>,
}

/// A word that holds one of several named variants. Other fields can belong to a variant.
#[derive(Clone, Debug)]
pub struct Choice {
    field: Field,
    word: usize,
}

impl SchemaBuilder {
    /// A builder with no fields.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a field of type `T`, which takes [`T::WORDS`](Wire::WORDS) words.
    pub fn add<T: Wire>(&mut self, field: Field) -> &mut Self {
        T::describe(field, self);
        self
    }

    /// Adds one word that holds an index into `variants`.
    pub fn add_choice(&mut self, field: Field, variants: &[&str]) -> Choice {
        let word = self.leaves.len();
        self.push(field.plain(), Scalar::Choice(variants.iter().map(|&name| name.to_owned()).collect()));
        Choice { field, word }
    }

    /// Checks the fields, and names the first that is wrong.
    pub fn build(self) -> Result<Schema, SchemaError> {
        if let Some(extra) = self.leaves.get(Schema::MAX_WORDS) {
            let problem = format!("does not fit: the schema has {} words, of {}", self.leaves.len(), Schema::MAX_WORDS);
            return Err(SchemaError::new(&extra.field.path, problem));
        }
        for (index, leaf) in self.leaves.iter().enumerate() {
            leaf.validate()?;
            check_place(&leaf.field, &self.leaves[..index])?;
            leaf.field.limits.iter().try_for_each(|limits| limits.validate(&self.leaves))?;
        }
        Ok(Schema::from_leaves(self.leaves))
    }

    pub(crate) fn push(&mut self, field: Field, scalar: Scalar) {
        self.push_part(field, scalar, Part::Whole);
    }

    pub(crate) fn push_part(&mut self, field: Field, scalar: Scalar, part: Part) {
        self.leaves.push(Leaf { field, scalar, part });
    }

    /// Makes a quaternion of the words from `start` on, if they are four floats that were declared a rotation.
    pub(crate) fn join_rotation(&mut self, start: usize) {
        let fits = |leaf: &Leaf| leaf.scalar == Scalar::Float && leaf.field.meaning == Some(Meaning::Rotation);
        let leaves = &mut self.leaves[start..];
        if leaves.len() == 4 && leaves.iter().all(fits) {
            for (axis, leaf) in leaves.iter_mut().enumerate() {
                leaf.part = Part::Quaternion(axis);
            }
        }
    }
}

fn check_place(field: &Field, earlier: &[Leaf]) -> Result<(), SchemaError> {
    let refuse = |problem: &str| Err(SchemaError::new(&field.path, problem));
    if earlier.iter().any(|leaf| leaf.field.path == field.path) {
        return refuse("is declared twice");
    }
    let Some((choice, variant)) = field.condition else { return Ok(()) };
    match earlier.get(choice).map(|leaf| &leaf.scalar) {
        Some(Scalar::Choice(names)) if (variant as usize) < names.len() => Ok(()),
        Some(Scalar::Choice(names)) => {
            refuse(&format!("belongs to variant {variant}, but its choice has {} variants", names.len()))
        }
        _ => refuse("belongs to a choice that this schema does not declare before it"),
    }
}

impl Choice {
    /// The parent for fields that exist only while variant number `index` is chosen: see [`Field::within`].
    pub fn variant(&self, index: u32, name: &str) -> Field {
        Field { condition: Some((self.word, index)), axis: self.field.axis, ..Field::new(name).within(&self.field) }
    }
}

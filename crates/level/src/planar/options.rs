//! How a 2D map is to be read.

/// What to take from a 2D map where the usual conventions do not fit it. A server and its clients must agree on it.
///
/// A name is that of a layer, an object, a class, a property that is true, an entity, or an IntGrid value, its number
/// or its group. Case does not count. One that matches nothing is an error.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadOptions2d {
    /// What blocks. If there are any, nothing else does, but for [`one_way`](Self::one_way).
    pub solid: Vec<String>,
    /// What blocks only from above, besides what the map marks so.
    pub one_way: Vec<String>,
    /// The objects or entities where players start, in place of those with the usual names.
    pub spawn: Option<String>,
    /// The one level, or the world, to take from an LDtk project. By default, the levels of its first world.
    pub level: Option<String>,
}

impl LoadOptions2d {
    /// These options with one more [`solid`](Self::solid) name.
    #[must_use]
    pub fn with_solid(mut self, name: impl Into<String>) -> Self {
        self.solid.push(name.into());
        self
    }

    /// These options with one more [`one_way`](Self::one_way) name.
    #[must_use]
    pub fn with_one_way(mut self, name: impl Into<String>) -> Self {
        self.one_way.push(name.into());
        self
    }

    /// These options with another [`spawn`](Self::spawn).
    #[must_use]
    pub fn with_spawn(mut self, name: impl Into<String>) -> Self {
        self.spawn = Some(name.into());
        self
    }

    /// These options with another [`level`](Self::level).
    #[must_use]
    pub fn with_level(mut self, name: impl Into<String>) -> Self {
        self.level = Some(name.into());
        self
    }
}

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::Xxh3Default;

use super::describe::to_json;

/// Every setting that affects a simulation, by name. Peers that differ in one would disagree on every tick, which looks
/// just like a bad connection; comparing fingerprints tells which it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fingerprint(BTreeMap<String, Value>);

impl Fingerprint {
    /// The fields of a struct of settings. Those of nested structs are named with dots.
    pub fn of(settings: &impl Serialize) -> Self {
        Self::default().with("", settings)
    }

    /// Adds a value, or a struct or another fingerprint whose fields are then named `name.field`.
    #[must_use]
    pub fn with(mut self, name: &str, value: &impl Serialize) -> Self {
        self.add(name.to_owned(), to_json(value));
        self
    }

    /// Each name with its value as text, in order.
    pub fn fields(&self) -> impl Iterator<Item = (&str, String)> {
        self.0.iter().map(|(name, value)| (name.as_str(), print(value)))
    }

    /// All of it in one number, which is the same on every machine.
    pub fn hash(&self) -> u64 {
        let mut hash = Xxh3Default::new();
        self.fields().for_each(|(name, value)| hash.update(format!("{name:?}={value}\n").as_bytes()));
        hash.digest()
    }

    /// A phrase for each field that differs, such as "gravity is 20 here and 25 there".
    pub fn differences(&self, theirs: &Self) -> Vec<String> {
        let names: BTreeSet<&String> = self.0.keys().chain(theirs.0.keys()).collect();
        let compare = |name: &String| {
            let [here, there] = [self, theirs].map(|side| side.0.get(name).map_or("absent".to_owned(), print));
            (here != there).then(|| format!("{} is {here} here and {there} there", name.escape_debug()))
        };
        names.into_iter().filter_map(compare).collect()
    }

    fn add(&mut self, name: String, value: Value) {
        let Value::Object(fields) = value else {
            self.0.insert(name, value);
            return;
        };
        for (field, value) in fields {
            self.add(if name.is_empty() { field } else { format!("{name}.{field}") }, value);
        }
    }
}

/// Rust's own way of printing a float does not change between versions of a library.
fn print(value: &Value) -> String {
    match value {
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        Value::Array(parts) => format!("[{}]", parts.iter().map(print).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}

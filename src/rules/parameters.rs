//! The parameters of a setting, as the key under which positions share their work.

use std::hash::{Hash, Hasher};

use super::{Rules, Value};

/// How many items of a list are hashed, at each depth.
const SAMPLES: [usize; 3] = [64, 4, 2];

/// Hashing reads only a sample of a long list, and a list that is shared is compared by its
/// address. So a lookup takes constant time, however large the data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameters(Vec<Value>);

impl Rules {
    pub fn parameters(&self, setting: &[Value]) -> Parameters {
        let named = self.variables.iter().zip(setting);
        named.filter(|(variable, _)| !variable.is_state).map(|(_, value)| value.clone()).collect()
    }
}

impl FromIterator<Value> for Parameters {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

impl Parameters {
    /// How many integers and booleans they hold in all. This reads them in full.
    pub fn size(&self) -> usize {
        fn size(value: &Value) -> usize {
            match value {
                Value::Int(_) | Value::Bool(_) => 1,
                compound => compound.items().iter().map(size).sum(),
            }
        }
        self.0.iter().map(size).sum()
    }
}

impl Hash for Parameters {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|value| hash_sample(value, &SAMPLES, hasher));
    }
}

fn hash_sample(value: &Value, samples: &[usize], hasher: &mut impl Hasher) {
    if matches!(value, Value::Int(_) | Value::Bool(_)) {
        return value.hash(hasher);
    }
    let items = value.items();
    items.len().hash(hasher);
    if let Some((&count, deeper)) = samples.split_first() {
        let stride = items.len().div_ceil(count).max(1);
        items.iter().step_by(stride).for_each(|item| hash_sample(item, deeper, hasher));
    }
}

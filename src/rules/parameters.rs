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
    /// About how many integers and booleans they hold in all. It is asked for each question, so a
    /// list is judged by a sample.
    pub fn size(&self) -> f64 {
        fn size(value: &Value) -> f64 {
            if matches!(value, Value::Int(_) | Value::Bool(_)) {
                return 1.0;
            }
            let stride = value.items().len().div_ceil(SAMPLES[1]).max(1);
            let parts = value.items().chunks(stride);
            parts.map(|alike| alike.len() as f64 * size(&alike[0]).max(1.0)).sum()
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Nothing could read all 1e15 numbers.
    #[test]
    fn the_size_of_data_is_told_without_reading_it() {
        let nested = |item: Value, _| Value::list(vec![item; 1000]);
        let data = (0..5).fold(Value::from(7), nested);
        assert_eq!(Parameters(vec![data, Value::from(1)]).size(), 1e15 + 1.0);
    }
}

use std::sync::Arc;

use super::{Text, Value};

/// A JSON object, sorted by key as Go writes one.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Map(Arc<Vec<(Text, Value)>>);

impl Map {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Text, &Value)> + Clone {
        self.0.iter().map(|(key, value)| (key, value))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&Text, &mut Value)> {
        Arc::make_mut(&mut self.0).iter_mut().map(|(key, value)| (&*key, value))
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        // In a small map, comparing lengths first beats ordering the keys.
        if self.0.len() <= 16 {
            return self.0.iter().find(|(name, _)| name.len() == key.len() && name == key).map(|(_, value)| value);
        }
        self.search(key).ok().map(|index| &self.0[index].1)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        let index = self.search(key).ok()?;
        Some(&mut Arc::make_mut(&mut self.0)[index].1)
    }

    pub(super) fn entry(&mut self, key: &str) -> &mut Value {
        let found = self.search(key);
        let entries = Arc::make_mut(&mut self.0);
        let index = found.unwrap_or_else(|index| {
            entries.insert(index, (key.into(), Value::Null));
            index
        });
        &mut entries[index].1
    }

    pub fn insert(&mut self, key: &str, value: Value) {
        *self.entry(key) = value;
    }

    pub fn remove(&mut self, key: &str) -> Option<Value> {
        let index = self.search(key).ok()?;
        Some(Arc::make_mut(&mut self.0).remove(index).1)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Text, &Value) -> bool) {
        Arc::make_mut(&mut self.0).retain(|(key, value)| keep(key, value));
    }

    /// Whether both are one allocation, which proves them equal without a look inside.
    pub fn is_same(&self, other: &Map) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Every key of either map in order, with its value on each side.
    pub fn zip<'a>(&'a self, other: &'a Map) -> impl Iterator<Item = (&'a Text, Option<&'a Value>, Option<&'a Value>)> {
        let (mut left, mut right) = (self.iter().peekable(), other.iter().peekable());
        std::iter::from_fn(move || {
            let key = match (left.peek(), right.peek()) {
                (Some(a), Some(b)) => a.0.min(b.0),
                (Some(only), None) | (None, Some(only)) => only.0,
                (None, None) => return None,
            };
            let (a, b) = (left.next_if(|entry| entry.0 == key), right.next_if(|entry| entry.0 == key));
            Some((key, a.map(|entry| entry.1), b.map(|entry| entry.1)))
        })
    }

    fn search(&self, key: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(name, _)| name.as_str().cmp(key))
    }
}

impl From<Vec<(Text, Value)>> for Map {
    /// Of entries with one key, the last wins.
    fn from(mut entries: Vec<(Text, Value)>) -> Self {
        if !entries.is_sorted_by(|a, b| a.0 < b.0) {
            entries.reverse();
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            entries.dedup_by(|a, b| a.0 == b.0);
        }
        Map(Arc::new(entries))
    }
}

impl<K: Into<Text>> FromIterator<(K, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(entries: I) -> Self {
        entries.into_iter().map(|(key, value)| (key.into(), value)).collect::<Vec<_>>().into()
    }
}

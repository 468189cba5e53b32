use std::borrow::Cow;
use std::cmp::Ordering;
use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use super::text::{order, order_of_likely_equal, same};
use super::{Text, Value};

type Entry = (Text, Value);

/// Up to this many entries, a scan beats a binary search, and a new allocation beats spare room.
const FEW: usize = 16;

/// A JSON object, sorted by key as Go writes one.
#[derive(Clone)]
pub struct Map(Entries);

#[derive(Clone)]
enum Entries {
    /// One allocation with no spare room. Most maps are small, and a plan's time goes by the memory that it touches.
    Exact(Arc<[Entry]>),
    /// A larger map that has gained or lost an entry, and may well again.
    Growing(Arc<Vec<Entry>>),
}

impl Map {
    #[inline]
    fn entries(&self) -> &[Entry] {
        match &self.0 {
            Entries::Exact(entries) => entries,
            Entries::Growing(entries) => entries,
        }
    }

    fn entries_mut(&mut self) -> &mut [Entry] {
        match &mut self.0 {
            Entries::Exact(entries) => Arc::make_mut(entries),
            Entries::Growing(entries) => Arc::make_mut(entries).as_mut_slice(),
        }
    }

    /// From entries that are in key order already, with no key twice.
    pub(crate) fn from_sorted(entries: impl Iterator<Item = Entry>) -> Map {
        Map(Entries::Exact(entries.collect()))
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.entries().len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entries().is_empty()
    }

    #[inline]
    pub fn iter(&self) -> Iter<'_> {
        Iter(self.entries().iter())
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&Text, &mut Value)> {
        self.entries_mut().iter_mut().map(|(key, value)| (&*key, value))
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        let entries = self.entries();
        position(entries, key).map(|index| &entries[index].1)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        let index = position(self.entries(), key)?;
        Some(&mut self.entries_mut()[index].1)
    }

    pub(super) fn entry(&mut self, key: &str) -> &mut Value {
        let index = position(self.entries(), key).unwrap_or_else(|| {
            let index = self.entries().partition_point(|(name, _)| order(name, key).is_lt());
            self.splice(index..index, Some((key.into(), Value::Null)));
            index
        });
        &mut self.entries_mut()[index].1
    }

    pub fn insert(&mut self, key: &str, value: Value) {
        *self.entry(key) = value;
    }

    /// Sets each key of `defaults` that holds nothing or null, in one copy of the map.
    pub(crate) fn fill(&mut self, defaults: &Map) {
        let is_set = |value: &&Value| !value.is_null();
        if defaults.iter().any(|(key, _)| self.get(key).filter(is_set).is_none()) {
            let mut filled = Vec::with_capacity(self.len() + defaults.len());
            for (key, own, default) in self.zip(defaults) {
                filled.extend(own.filter(is_set).or(default).or(own).map(|value| (key.clone(), value.clone())));
            }
            self.0 = Entries::Exact(filled.into());
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Value> {
        let index = position(self.entries(), key)?;
        let removed = self.entries()[index].1.clone();
        self.splice(index..index + 1, None);
        Some(removed)
    }

    fn splice(&mut self, replaced: Range<usize>, added: Option<Entry>) {
        match &mut self.0 {
            Entries::Growing(entries) => drop(Arc::make_mut(entries).splice(replaced, added)),
            Entries::Exact(entries) if entries.len() > FEW => {
                self.0 = Entries::Growing(Arc::new(entries.to_vec()));
                self.splice(replaced, added);
            }
            Entries::Exact(entries) => {
                *self = if let Some(unshared) = Arc::get_mut(entries) {
                    let (head, tail) = unshared.split_at_mut(replaced.end);
                    let (head, tail) = (head[..replaced.start].iter_mut().map(take), tail.iter_mut().map(take));
                    Map::from_sorted(head.chain(added).chain(tail))
                } else {
                    let (head, tail) = (&entries[..replaced.start], &entries[replaced.end..]);
                    Map::from_sorted(head.iter().cloned().chain(added).chain(tail.iter().cloned()))
                };
            }
        }
    }

    /// Replaces each value for which `replacement` gives one, and copies nothing if it gives none.
    #[inline]
    pub(crate) fn replace_each(map: &mut Cow<'_, Map>, mut replacement: impl FnMut(&Text, &Value) -> Option<Value>) {
        let mut next = 0;
        while let Some((index, value)) = (map.entries().iter().enumerate().skip(next))
            .find_map(|(index, (key, value))| Some((index, replacement(key, value)?)))
        {
            map.to_mut().entries_mut()[index].1 = value;
            next = index + 1;
        }
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Text, &Value) -> bool) {
        *self = Map::from_sorted(self.entries().iter().filter(|(key, value)| keep(key, value)).cloned());
    }

    /// Whether both are one allocation, which proves them equal without a look inside.
    #[inline]
    pub fn is_same(&self, other: &Map) -> bool {
        std::ptr::eq(self.entries(), other.entries())
    }

    /// Every key of either map in order, with its value on each side.
    pub fn zip<'a>(&'a self, other: &'a Map) -> impl Iterator<Item = (&'a Text, Option<&'a Value>, Option<&'a Value>)> {
        let (mut left, mut right) = (self.entries(), other.entries());
        std::iter::from_fn(move || {
            let first = match (left.first(), right.first()) {
                (Some(a), Some(b)) => order_of_likely_equal(&a.0, &b.0),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            let a = if first.is_le() { left.split_off_first() } else { None };
            let b = if first.is_ge() { right.split_off_first() } else { None };
            Some((&a.or(b)?.0, a.map(|entry| &entry.1), b.map(|entry| &entry.1)))
        })
    }
}

#[inline]
fn position(entries: &[Entry], key: &str) -> Option<usize> {
    if entries.len() <= FEW {
        entries.iter().position(|(name, _)| same(name, key))
    } else {
        entries.binary_search_by(|(name, _)| order(name, key)).ok()
    }
}

/// A map's entries in key order.
#[derive(Clone, Default)]
pub struct Iter<'a>(std::slice::Iter<'a, Entry>);

impl<'a> Iterator for Iter<'a> {
    type Item = (&'a Text, &'a Value);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(|(key, value)| (key, value))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl Default for Map {
    fn default() -> Map {
        Map(Entries::Exact(Arc::new([])))
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Map) -> bool {
        let mut pairs = self.entries().iter().zip(other.entries());
        self.is_same(other) || self.len() == other.len() && pairs.all(|(a, b)| a.0 == b.0 && a.1 == b.1)
    }
}

impl Eq for Map {}

impl From<Vec<Entry>> for Map {
    /// Of entries with one key, the last wins.
    fn from(mut entries: Vec<Entry>) -> Self {
        if !entries.is_sorted_by(|a, b| order(&a.0, &b.0).is_lt()) {
            entries.reverse();
            entries.sort_by(|a, b| order(&a.0, &b.0));
            entries.dedup_by(|a, b| a.0 == b.0);
        }
        Map(Entries::Exact(entries.into()))
    }
}

impl<K: Into<Text>> FromIterator<(K, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(entries: I) -> Self {
        entries.into_iter().map(|(key, value)| (key.into(), value)).collect::<Vec<_>>().into()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn edits_agree_with_a_btree_at_every_size_and_leave_clones_alone() {
        let (mut map, mut tree) = (Map::default(), BTreeMap::new());
        let listed = |map: &Map| map.iter().map(|(key, value)| (key.to_string(), value.clone())).collect::<Vec<_>>();
        for step in 0..2000_i64 {
            // Keys of every length up to 35, which differ at either end or in the middle.
            let number = (step * step + step / 7) % 61;
            let key = format!("{}{}{}", "k".repeat(number as usize % 19), number % 3, "k".repeat(number as usize % 17));
            let (earlier, as_it_was) = (map.clone(), listed(&map));
            if step % 500 < 300 {
                map.insert(&key, step.into());
                tree.insert(key.clone(), Value::from(step));
            } else {
                assert_eq!(map.remove(&key), tree.remove(&key));
            }
            assert_eq!(map.get(&key), tree.get(&key));
            assert_eq!(listed(&map), Vec::from_iter(tree.clone()));
            assert_eq!(listed(&earlier), as_it_was);
            assert_eq!(map == earlier, listed(&map) == as_it_was);
        }
    }
}

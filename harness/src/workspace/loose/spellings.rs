//! Finds the problems whose names differ only in letter case.
//!
//! Letter case seldom means anything: `A.java`, `a.cpp` and `a.in` are for one problem. It does once a
//! folder has two files that nothing else tells apart, or has sources and cases in each spelling.

use std::collections::{BTreeSet, HashMap};

/// The name of a source or a case, which starts with a key.
pub struct Named<'a> {
    /// The key in lower case.
    key: String,
    name: &'a str,
}

/// The keys in lower case whose spelling matters, each with the spellings that the sources have.
#[derive(Default)]
pub struct Spellings(HashMap<String, BTreeSet<String>>);

impl<'a> Named<'a> {
    pub fn new(key: String, name: &'a str) -> Self {
        Self { key, name }
    }

    /// The key as this name spells it.
    fn spelling(&self) -> &str {
        spelling_in(self.name, &self.key).unwrap_or(&self.key)
    }
}

impl Spellings {
    pub fn of(sources: &[Named], cases: &[Named]) -> Self {
        let mut by_key = spellings_by_key(sources);
        let of_cases = spellings_by_key(cases);
        let with_twins = [keys_of_twins(sources), keys_of_twins(cases)].concat();
        by_key.retain(|key, of_sources| {
            let with_own_cases =
                of_cases.get(key).map_or(0, |own| own.intersection(of_sources).count());
            with_own_cases > 1 || with_twins.contains(&key.as_str())
        });
        Self(by_key)
    }

    /// The key of a name that starts with `lower_key` in some spelling.
    pub fn key_in(&self, name: &str, lower_key: String) -> String {
        match spelling_in(name, &lower_key) {
            Some(spelling) if self.0.contains_key(&lower_key) => spelling.to_owned(),
            _ => lower_key,
        }
    }

    /// Whether a key's spelling matters, and no source spells it in this way.
    pub fn lacks_source(&self, key: &str) -> bool {
        self.0.get(&key.to_lowercase()).is_some_and(|spellings| !spellings.contains(key))
    }

    /// The sources' other spellings of a key, if its spelling matters.
    pub fn others(&self, key: &str) -> impl Iterator<Item = &String> {
        self.0.get(&key.to_lowercase()).into_iter().flatten().filter(move |other| *other != key)
    }
}

/// The start of a name, if that is a key in some spelling.
pub fn spelling_in<'a>(name: &'a str, key: &str) -> Option<&'a str> {
    name.get(..key.len()).filter(|start| start.to_lowercase() == key.to_lowercase())
}

fn spellings_by_key(names: &[Named]) -> HashMap<String, BTreeSet<String>> {
    let mut by_key = HashMap::<_, BTreeSet<_>>::new();
    for named in names {
        by_key.entry(named.key.clone()).or_default().insert(named.spelling().to_owned());
    }
    by_key
}

/// The keys of the names that are equal but for the spelling of their key.
fn keys_of_twins<'a>(names: &'a [Named]) -> Vec<&'a str> {
    let mut spelling_by_name = HashMap::new();
    let mut keys = Vec::new();
    for named in names {
        let first = spelling_by_name.entry(named.name.to_lowercase()).or_insert(named.spelling());
        if *first != named.spelling() {
            keys.push(named.key.as_str());
        }
    }
    keys
}

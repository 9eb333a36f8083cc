//! Work that is done once however many threads ask for it, and whose error all of them get.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;

use crate::message::Diagnostic;

pub struct Once<T>(OnceLock<Result<Arc<T>, Diagnostic>>);

impl<T> Once<T> {
    pub fn get(&self, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let result =
            self.0.get_or_init(|| make().map(Arc::new).map_err(|error| Diagnostic::from(&error)));
        Ok(result.clone()?)
    }
}

impl<T> Default for Once<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

/// Once for each key. Work on one does not hold up the others.
pub struct OnceEach<K, T>(Mutex<HashMap<K, Arc<Once<T>>>>);

impl<K: Eq + Hash, T> OnceEach<K, T> {
    pub fn get(&self, key: K, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let once = self.0.lock().expect("no thread panics").entry(key).or_default().clone();
        once.get(make)
    }
}

impl<K, T> Default for OnceEach<K, T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

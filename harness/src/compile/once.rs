//! Work that is done once, however many threads ask for it.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;

use crate::message::Diagnostic;

/// A value that the first thread to ask for it makes. If that fails, every thread gets the error.
pub struct Once<T>(OnceLock<Result<Arc<T>, Diagnostic>>);

impl<T> Once<T> {
    /// Returns the value, and calls `make` for it if nobody has yet.
    pub fn get(&self, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let result = self.0.get_or_init(|| match make() {
            Ok(value) => Ok(Arc::new(value)),
            Err(error) => Err(Diagnostic::from(&error)),
        });
        Ok(result.clone()?)
    }
}

impl<T> Default for Once<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

/// A [`Once`] for each key. Work on one key does not hold up the others.
pub struct OnceEach<K, T>(Mutex<HashMap<K, Arc<Once<T>>>>);

impl<K: Eq + Hash, T> OnceEach<K, T> {
    /// Returns the key's value, and calls `make` for it if nobody has yet.
    pub fn get(&self, key: K, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let once = self.0.lock().expect("no thread panics").entry(key).or_default().clone();
        once.get(make)
    }

    /// Whether the key's value has been made, without an error.
    pub fn has(&self, key: &K) -> bool {
        let all = self.0.lock().expect("no thread panics");
        all.get(key).is_some_and(|once| matches!(once.0.get(), Some(Ok(_))))
    }
}

impl<K, T> Default for OnceEach<K, T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

/// Merges the calls for one key that overlap in time. Unlike [`OnceEach`], it remembers nothing
/// after they have ended, so a later call sees what has changed since.
pub struct Merged<K, T>(Mutex<HashMap<K, Arc<Mutex<Option<T>>>>>);

impl<K: Clone + Eq + Hash, T: Clone> Merged<K, T> {
    /// Does `work`, or waits for the thread that is doing it and shares its result. An error is not
    /// shared: the next thread then does the work itself.
    pub fn run(&self, key: K, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let under_way = || self.0.lock().expect("no thread panics");
        let shared = under_way().entry(key.clone()).or_default().clone();
        let mut result = shared.lock().expect("no thread panics");
        if let Some(value) = &*result {
            return Ok(value.clone());
        }
        let value = work()?;
        *result = Some(value.clone());
        under_way().remove(&key);
        Ok(value)
    }
}

impl<K, T> Default for Merged<K, T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_that_overlap_share_one_result_and_a_later_call_does_not() {
        let merged = Merged::default();
        let callers_under_way = || Arc::strong_count(&merged.0.lock().unwrap()["key"]) - 1;
        let call = |own_result: u8| {
            let work = || {
                while callers_under_way() < 3 {
                    std::thread::yield_now();
                }
                Ok(own_result)
            };
            merged.run("key", work).unwrap()
        };
        let results = std::thread::scope(|scope| {
            let threads = [1, 2, 3].map(|number| scope.spawn(move || call(number)));
            threads.map(|thread| thread.join().unwrap())
        });
        assert_eq!(results, [results[0]; 3]);
        assert_eq!(merged.run("key", || Ok(4)).unwrap(), 4);
    }
}

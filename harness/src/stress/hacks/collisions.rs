//! Keys that collide in the hash tables of C++ and of Python, both of which hash an integer to itself.

use std::collections::HashSet;

use super::patterns::listed;
use crate::shape::Pattern;

/// How many slots after each probe a Python `set` looks at, before it jumps.
const SET_LINEAR_PROBES: i64 = 9;
/// The sizes that the table of a Python `set` goes through. It grows fourfold while it is small.
const SET_SIZES: [i64; 7] = [512, 2048, 8192, 32_768, 131_072, 262_144, 524_288];
/// The key whose way through a Python table is blocked.
const VICTIM: i64 = 1;

/// One size of a C++ hash table.
#[derive(Clone, Copy)]
pub struct TableSize {
    pub buckets: i64,
    /// The fewest keys at which the table has that many buckets.
    pub fewest_keys: i64,
}

/// Multiples of the bucket count, among these sizes, that makes the most work.
pub fn in_cpp_table(sizes: Vec<TableSize>) -> Pattern {
    listed(move |slot| {
        let chain_of =
            |size: &TableSize| (slot.high / size.buckets).min(size.buckets).min(slot.count);
        // Keys that only fill the table up to its size cost nothing, and all the others walk the chain.
        let work = |size: &&TableSize| {
            let chain = chain_of(size);
            let fillers = (size.fewest_keys - chain).max(0);
            let repeats = slot.count - fillers - chain;
            if repeats < 0 { 0 } else { chain * (repeats + chain / 2) }
        };
        let Some(size) = sizes.iter().max_by_key(work) else { return Vec::new() };
        let chain = chain_of(size);
        let fillers = (1..).filter(|key| key % size.buckets != 0);
        let mut keys: Vec<_> = fillers.take((size.fewest_keys - chain).max(0) as usize).collect();
        // Going round the chain is slow whichever end of it a library inserts at.
        keys.extend(
            (1..=chain).map(|factor| factor * size.buckets).cycle().take(slot.count as usize),
        );
        keys
    })
}

/// Fills the slots that a `dict` probes for one key, and then repeats that key.
pub fn in_python_dict() -> Pattern {
    listed(|slot| {
        let capacity = |size: i64| size * 2 / 3;
        let sizes = (3..=20).map(|bits| 1 << bits);
        let size = sizes.filter(|&size| fits(size, capacity(size), slot.count, slot.high)).max();
        size.map_or(Vec::new(), |size| blocking_keys(size, capacity(size), 0, slot.count))
    })
}

/// The same for a `set`, which probes runs of slots.
pub fn in_python_set() -> Pattern {
    listed(|slot| {
        let capacity = |size: i64| size * 3 / 5 - 1;
        let size =
            SET_SIZES.into_iter().rfind(|&size| fits(size, capacity(size), slot.count, slot.high));
        size.map_or(Vec::new(), |size| {
            blocking_keys(size, capacity(size), SET_LINEAR_PROBES, slot.count)
        })
    })
}

/// Whether a table of this size can be filled, with enough places left for the repeated key.
fn fits(size: i64, capacity: i64, count: i64, high: i64) -> bool {
    size + VICTIM <= high && 3 * capacity <= 2 * count
}

/// Lists keys that each sit in one slot of the victim's way through a table, and then the victim.
fn blocking_keys(size: i64, capacity: i64, linear_probes: i64, count: i64) -> Vec<i64> {
    let mut keys = Vec::new();
    let mut taken = HashSet::new();
    let mut probe = VICTIM;
    // The victim is so small that the higher bits of its hash, which Python mixes in, are all 0.
    while (keys.len() as i64) < capacity - 1 {
        let last = if probe + linear_probes < size { probe + linear_probes } else { probe };
        for slot in probe..=last {
            if (keys.len() as i64) < capacity - 1 && taken.insert(slot) {
                keys.push(if slot <= VICTIM { slot + size } else { slot });
            }
        }
        probe = (5 * probe + 1) % size;
    }
    keys.resize(count as usize, VICTIM);
    keys
}

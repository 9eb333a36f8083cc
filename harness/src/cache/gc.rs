//! Collects the cache's garbage: the oldest entries of a slot, and the slots of deleted sources.
//!
//! Looking through every slot on every run would be slow. So a slot that grows adds its name to a
//! list, and the last harness to end visits only the slots on that list.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::slot::{SOURCE_LABEL, slots_folder};
use super::{remove, user_cache};
use crate::files::{Root, entries};
use crate::sys;

/// How many of each kind of entry a slot keeps. The kind is the start of the entry's name.
const KEPT_BY_PREFIX: [(&str, usize); 3] = [("build-", 10), ("record-", 10), ("passes-", 4)];
/// The line in the list that says that a slot was created. Its source may have been renamed, so it
/// is then worth looking for slots whose source is gone.
const NEW_SLOT_LINE: &str = "*";

/// Notes that the slot with this name has a new entry.
pub fn note_grown_slot(root: &Root, slot_name: &str) {
    append_to_list(root, slot_name);
    if let Some(folder) = root.user_cache() {
        user_cache::note_growth(folder);
    }
}

/// Notes that a slot has been created.
pub fn note_new_slot(root: &Root) {
    append_to_list(root, NEW_SLOT_LINE);
}

/// Returns true if the cache has grown since its garbage was last collected.
pub fn is_needed(root: &Root) -> bool {
    list_path(root).exists()
}

/// Removes the garbage. The caller must hold the cache's lock exclusively.
pub fn collect(root: &Root) {
    let list_path = list_path(root);
    let bytes = fs::read(&list_path).unwrap_or_default();
    let _ = remove(&list_path);

    let list = String::from_utf8_lossy(&bytes);
    let lines: BTreeSet<&str> = list.lines().collect();
    for line in &lines {
        // Only the last part of a line is used, so a damaged list cannot lead out of the cache.
        if let Some(slot_name) = Path::new(line).file_name() {
            remove_old_entries(&slots_folder(root).join(slot_name));
        }
    }
    if lines.contains(NEW_SLOT_LINE) {
        remove_slots_without_source(root);
    }
}

fn remove_old_entries(slot: &Path) {
    let mut newest_first = entries(slot);
    newest_first.sort_by_cached_key(|path| {
        let modified = path.metadata().and_then(|metadata| metadata.modified());
        Reverse(modified.ok())
    });
    for (prefix, kept) in KEPT_BY_PREFIX {
        let of_this_kind = newest_first.iter().filter(|path| name_starts_with(path, prefix));
        for old in of_this_kind.skip(kept) {
            let _ = remove(old);
        }
    }
}

fn name_starts_with(path: &Path, prefix: &str) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix))
}

fn remove_slots_without_source(root: &Root) {
    let Ok(slots) = fs::read_dir(slots_folder(root)) else {
        return;
    };
    for entry in slots.flatten() {
        let slot = entry.path();
        let Ok(label) = fs::read(slot.join(SOURCE_LABEL)) else {
            continue;
        };
        let source = root.join(sys::path_from_bytes(label));
        if !source.exists() {
            let _ = remove(&slot);
        }
    }
}

fn append_to_list(root: &Root, line: &str) {
    if let Ok(mut list) = File::options().create(true).append(true).open(list_path(root)) {
        // The line goes out in one write, so that it cannot mix with another harness's.
        let _ = list.write_all(format!("{line}\n").as_bytes());
    }
}

fn list_path(root: &Root) -> PathBuf {
    root.cache().join("untidy")
}

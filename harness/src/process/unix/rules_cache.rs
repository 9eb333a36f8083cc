//! Keeps the sandbox's file rules from one job to the next. Making them costs a tenth as much as
//! running a tiny case.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::OsStr;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::rc::Rc;

use super::sandbox::FileRules;
use crate::process::{Access, Role};

/// How many sets of rules are kept.
const CAPACITY: usize = 8;

thread_local! {
    /// The rules that were made last, the newest first.
    static CACHE: RefCell<VecDeque<Entry>> = RefCell::default();
}

struct Entry {
    access: Access,
    /// The file that each writable path led to when the rules were made.
    writable_ids: Vec<Option<FileId>>,
    rules: Rc<FileRules>,
}

#[derive(PartialEq)]
struct FileId {
    device: u64,
    inode: u64,
}

/// Returns rules that give a program this access.
///
/// A rule holds on to a file, not to its path. So rules are not reused once a writable folder has
/// been made anew, and never for a compiler, since saving a source can replace its file.
pub fn rules_for(access: &Access, role: Role) -> io::Result<Rc<FileRules>> {
    let writable_ids: Vec<_> = access.writable.iter().map(|path| file_id(path)).collect();
    CACHE.with_borrow_mut(|cache| {
        if role != Role::Compiler {
            for entry in cache.iter() {
                if entry.writable_ids == writable_ids && entry.access == *access {
                    return Ok(Rc::clone(&entry.rules));
                }
            }
        }
        let rules = Rc::new(FileRules::new(access)?);
        cache.truncate(CAPACITY - 1);
        cache.push_front(Entry { access: access.clone(), writable_ids, rules: Rc::clone(&rules) });
        Ok(rules)
    })
}

fn file_id(path: &OsStr) -> Option<FileId> {
    let metadata = std::fs::metadata(path).ok()?;
    Some(FileId { device: metadata.dev(), inode: metadata.ino() })
}

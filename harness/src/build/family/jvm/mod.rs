//! Languages that are run by the name of a class.

mod classes;

use anyhow::Result;

use super::{EntryPoint, Family, LinkRequest};
use crate::cache::Digest;
use crate::message::fault_at;
use classes::Classes;

pub struct Jvm;

impl Family for Jvm {
    fn link(&self, request: &LinkRequest, _: &mut Vec<String>) -> Result<Option<Digest>> {
        let root = &request.builder.root;
        root.to_str().map(|_| None).ok_or_else(|| {
            fault_at(
                root,
                "a JVM cannot work in a folder whose path is not valid UTF-8",
                "rename it",
            )
        })
    }

    fn entry_point(&self, sources: &[Vec<u8>]) -> Option<EntryPoint> {
        let Classes { public, main } = Classes::find(sources);
        Some(EntryPoint { file_stem: public, class: main })
    }
}

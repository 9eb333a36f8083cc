//! Languages that are run by the name of a class.

mod classes;

use super::{EntryPoint, Family};
use classes::Classes;

pub struct Jvm;

impl Family for Jvm {
    fn entry_point(&self, sources: &[Vec<u8>]) -> Option<EntryPoint> {
        let Classes { public, main } = Classes::find(sources);
        Some(EntryPoint { file_stem: public, class: main })
    }
}

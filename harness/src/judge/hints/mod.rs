//! The usual cures for failures that can be recognised without running anything again.

pub mod cut_off;
pub(super) mod dropped_local;
pub(super) mod io;
pub(super) mod python;

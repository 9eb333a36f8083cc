//! The usual cures for failures that can be recognised without running anything again.

pub mod crash_site;
pub mod cut_off;
pub(super) mod encoding;
pub(super) mod io;
pub(super) mod macros;
pub(super) mod python;

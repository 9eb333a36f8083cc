//! Tells `judge watch` what to test next.

pub mod changes;

//! Every solution as a module, for editors and clippy. `judge` compiles each file alone.

// Nothing calls a solution's `main` from here, so all of its code would count as dead.
#![allow(dead_code)]

include!(concat!(env!("OUT_DIR"), "/solutions.rs"));

//! Tests of the real binary, with real compilers, each in a workspace of its own.

mod adding;
mod bundling;
mod caching;
mod checkers;
mod diagnosing;
mod discovery;
mod files;
mod importing;
mod interactive;
mod languages;
mod layers;
mod lifecycle;
mod listening;
mod machine;
mod memory;
mod packages;
mod released;
mod reports;
mod repository;
mod settings;
mod shapes;
mod stressing;
mod submit;
mod support;
mod verdicts;
mod watching;

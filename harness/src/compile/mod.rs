//! Turns a source into a program, and remembers the result.
//!
//! A build goes through these steps, which [`Builder::build`] drives:
//!
//! 1. `recipe` works out the exact commands and the build's key. The key covers the source, the
//!    commands, the compiler and the compiler's environment.
//! 2. If the cache has a `record` under that key, and none of the files that it lists has changed,
//!    the build is reused.
//! 3. If not, `compiler` runs the compiler in a new folder.
//! 4. [`inputs`] then finds the other files that the build depends on, for a new record.
//!
//! A language is a row of the language table. What a row cannot say is in its [`family`].

mod builder;
pub mod c_text;
mod command;
mod compiler;
mod depfile;
pub mod family;
pub mod flags;
mod grader;
mod include_stack;
pub mod inputs;
mod once;
pub mod paths;
mod program;
mod recipe;
mod record;
mod sampling;
pub mod source_map;
mod spec;
mod stack;
#[cfg(test)]
mod tests;
mod tool;
mod toolchain;

pub use builder::{Builder, Built, does_not_compile, prepare};
pub use command::usable_from;
pub use include_stack::IncludeStack;
pub use program::Program;
use recipe::Recipe;
pub use sampling::{Sampler, Sampling};
pub use spec::{BuildSpec, JudgeSetup, Linking, Profile, Target};
use toolchain::Toolchain;
pub use toolchain::is_installed;

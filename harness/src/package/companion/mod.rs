//! A problem as Competitive Companion sends it, which is also how the editor extension CPH stores it.

mod settings;
mod task;

pub use settings::settings_for;
pub use task::{SampleCase, Task};

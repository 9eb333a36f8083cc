//! Sets up a communication task, which CMS and TPS both have.

use std::path::Path;

use anyhow::Result;

use super::Package;
use crate::message::fault_at;
use crate::settings::{Communication, Pipes, Protocol};
use crate::source::Source;

/// The most processes of a solution that a task may ask for.
const MOST_PROCESSES: usize = 100;

/// Makes `manager` the program that talks to the solution. `file` is where the number of
/// `processes` is stated, if it is.
pub fn set_manager(
    package: &mut Package,
    manager: Source,
    processes: Option<usize>,
    pipes: Pipes,
    file: &Path,
) -> Result<()> {
    let processes = processes.unwrap_or(1);
    if !(1..=MOST_PROCESSES).contains(&processes) {
        let help = format!("make it a number from 1 to {MOST_PROCESSES}");
        return Err(fault_at(file, format!("`num_processes` is {processes}"), help));
    }
    package.interactor = Some(manager);
    let settings = &mut package.settings;
    settings.communication = Some(Communication { processes, pipes });
    settings.protocol = Some(Protocol::Cms);
    // Only the manager reads the input.
    settings.input_file = None;
    settings.output_file = None;
    Ok(())
}

//! Runs a solution against the manager of a communication task, as CMS does.
//!
//! The manager reads the case on its stdin. Its arguments are two named pipes for each process of
//! the solution: one to read from, and one to write to. It prints the score, as a checker does.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::helper_run::HelperRun;
use super::runner::{DialogueRun, Runner, fill_folder};
use crate::compile::{Program, usable_from};
use crate::files::open_written;
use crate::process::{CommunicationJob, Job, Limits, SolutionProcess};
use crate::settings::{Communication, Pipes, Protocol};

/// The name under which CMS also puts the case in the manager's working folder.
const MANAGER_INPUT: &str = "input.txt";

impl Runner<'_> {
    pub(super) fn communicate(
        &self,
        solution: &Program,
        manager: &Program,
        setup: Communication,
        limits: Limits,
    ) -> Result<DialogueRun> {
        let mut processes = Vec::new();
        for index in 0..setup.processes {
            processes.push(self.solution_process(solution, setup, index, limits)?);
        }

        let folder = self.scratch.empty_folder("manager")?;
        let input = folder.join(MANAGER_INPUT);
        self.case.input.copy_to(&input)?;
        let output = self.scratch.empty_folder("manager-output")?.join("stdout");
        let pipes = processes.iter().flat_map(|own| [&own.to_manager, &own.from_manager]);
        let arguments = pipes.map(|pipe| usable_from(&folder, pipe.as_ref()));
        let helper_time = self.settings.helper_time_limit;
        let mut manager_job =
            manager.job(&folder, arguments, Limits::for_interactor(helper_time, &limits));
        for index in 0..setup.processes {
            allow_writing(&mut manager_job, self.scratch.path(&pipes_folder(index)));
        }

        let dialogue = self.builder.executor.communicate(CommunicationJob {
            manager: manager_job,
            manager_input: input.into(),
            manager_output: output.clone().into(),
            processes,
            has_pipes_as_streams: setup.pipes == Pipes::AsStreams,
            longest: Limits::longest_dialogue(helper_time, &limits),
        })?;
        let run = dialogue.interactor.clone();
        let interactor =
            HelperRun::read(Protocol::Cms, manager, run, open_written(&output), &folder);
        Ok(DialogueRun { dialogue, interactor, log: open_written(&output) })
    }

    /// Prepares one process of the solution. Each has a working folder and pipes of its own, so
    /// that in the sandbox the processes can talk only through the manager.
    fn solution_process(
        &self,
        solution: &Program,
        setup: Communication,
        index: usize,
        limits: Limits,
    ) -> Result<SolutionProcess> {
        let folder = self.scratch.empty_folder(&format!("process-{index}"))?;
        fill_folder(&folder, &solution.source, self.case.options)?;
        let pipes = self.scratch.empty_folder(&pipes_folder(index))?;
        let from_manager = pipes.join("in");
        let to_manager = pipes.join("out");

        let mut job = self.solution_job(solution, &folder, limits);
        if setup.pipes == Pipes::AsArguments {
            let paths = [&from_manager, &to_manager].map(|pipe| usable_from(&folder, pipe));
            job.argv.extend(paths.map(OsString::from));
        }
        if setup.processes > 1 {
            job.argv.push(index.to_string().into());
            // The processes cannot share one file.
            job.stderr_file = None;
        }
        if index > 0 {
            job.stacks_file = None;
        }
        allow_writing(&mut job, pipes);
        Ok(SolutionProcess {
            job,
            from_manager: from_manager.into(),
            to_manager: to_manager.into(),
        })
    }
}

fn pipes_folder(index: usize) -> String {
    format!("pipes-{index}")
}

fn allow_writing(job: &mut Job, folder: PathBuf) {
    if let Some(access) = &mut job.access {
        access.writable.push(folder.into());
    }
}

//! The limits that a program gets, by its role.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::units::Bytes;

/// How far past its memory limit a solution may grow before it is stopped.
pub const MEMORY_SLACK: Bytes = Bytes::mib(16);
/// The least time by which a solution's wall limit exceeds its time limit.
const LEAST_WALL_SLACK: Duration = Duration::from_secs(1);

/// The points at which a program is stopped.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub role: Role,
    /// The limit on the CPU time of all the program's processes together.
    pub cpu: Duration,
    /// The limit on wall time. Time spent waiting for a core does not count.
    pub wall: Duration,
    /// The limit on the resident memory of all the program's processes together.
    pub memory: Bytes,
    /// The size that the main stack may grow to.
    pub stack: Bytes,
    /// The limit on each file that the program writes, its standard output included.
    pub file_size: Bytes,
}

/// The kind of program that is run. It decides how often the program is sampled, what the sandbox
/// lets it do, and whether its exit code is a failure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Solution,
    /// One of a problem's own programs, such as a checker or a generator.
    Helper,
    /// A compiler, or another of a language's tools.
    Compiler,
    /// A fork server, which runs a helper many times.
    Server,
}

impl Limits {
    /// A solution is stopped at this many times its time limit.
    pub const CPU_MARGIN: f64 = 1.5;

    /// Makes the limits for a solution from those of its problem.
    ///
    /// The solution is stopped somewhat past what the problem allows, so that a near miss is
    /// reported with its real figures, and endless recursion reaches the end of the stack.
    pub fn for_solution(time: Duration, memory: Bytes, output: Bytes) -> Self {
        Self {
            role: Role::Solution,
            cpu: time.mul_f64(Self::CPU_MARGIN),
            wall: time + time.max(LEAST_WALL_SLACK),
            memory: memory + MEMORY_SLACK,
            stack: memory,
            file_size: output + Bytes(1),
        }
    }

    /// Makes the limits for a compiler, which are as wide as a helper's.
    pub fn for_compiler(time: Duration) -> Self {
        Self { role: Role::Compiler, ..Self::for_helper(time) }
    }

    /// Makes the limits for a checker or a validator, which only has to be kept from running away.
    pub fn for_helper(time: Duration) -> Self {
        Self {
            role: Role::Helper,
            cpu: time * 2,
            wall: time,
            memory: Bytes::gib(8),
            stack: Bytes::mib(256),
            file_size: Bytes::gib(4),
        }
    }

    /// Makes the limits for a brute force or a generator, whose output is kept as test data.
    pub fn for_data_maker(time: Duration, output: Bytes) -> Self {
        Self { file_size: output + Bytes(1), ..Self::for_helper(time) }
    }

    /// Makes the limits for an interactor, which must outlast a solution that keeps it waiting, and
    /// one that keeps it busy.
    pub fn for_interactor(time: Duration, solution: &Self) -> Self {
        let wall = time + solution.wall;
        Self { wall, cpu: Self::longest_dialogue(time, solution) + wall, ..Self::for_helper(time) }
    }

    /// How long a dialogue may last on the clock, given the interactor's time. That is generous,
    /// since each of a million exchanges has to wait for the other side to wake up.
    pub fn longest_dialogue(time: Duration, solution: &Self) -> Duration {
        solution.longest_wait().max(time * 2)
    }

    /// The time after which a program is stopped even if it has been waiting for a core.
    pub fn longest_wait(&self) -> Duration {
        self.wall * 10
    }
}

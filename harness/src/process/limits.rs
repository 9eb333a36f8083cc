//! The limits that a program gets, by its role.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::units::Bytes;

/// The points at which a program is stopped.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub role: Role,
    pub cpu: Duration,
    /// Wall time, less the time spent waiting for a core.
    pub wall: Duration,
    pub memory: Bytes,
    pub stack: Bytes,
    /// For each file that the program writes, its standard output included.
    pub file_size: Bytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Solution,
    /// One of a problem's own programs.
    Helper,
    Compiler,
    /// It runs a helper many times.
    Server,
}

/// How far past its allowance a solution may grow before it is stopped.
pub const MEMORY_SLACK: Bytes = Bytes::mib(16);

impl Limits {
    /// A solution is stopped at this many times its time limit.
    pub const CPU_MARGIN: f64 = 1.5;

    /// Runs go on past what is allowed, so that a near miss is reported with its real figures and
    /// endless recursion reaches the end of the stack.
    pub fn for_solution(time: Duration, memory: Bytes, output: Bytes) -> Self {
        Self {
            role: Role::Solution,
            cpu: time.mul_f64(Self::CPU_MARGIN),
            wall: time + time.max(Duration::from_secs(1)),
            memory: memory + MEMORY_SLACK,
            stack: memory,
            file_size: output + Bytes(1),
        }
    }

    pub fn for_compiler(time: Duration) -> Self {
        Self { role: Role::Compiler, ..Self::for_helper(time) }
    }

    /// A checker or a validator only has to be kept from running away.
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

    /// For a brute force or a generator, whose output is kept.
    pub fn for_data_maker(time: Duration, output: Bytes) -> Self {
        Self { file_size: output + Bytes(1), ..Self::for_helper(time) }
    }

    /// An interactor must outlast a solution that keeps it waiting.
    pub fn for_interactor(time: Duration, solution: &Self) -> Self {
        Self { wall: time + solution.wall, ..Self::for_helper(time) }
    }
}

//! Records what the two sides of a dialogue write.

use std::collections::VecDeque;

use super::Turn;
use super::capture::LogFile;

/// How many of the last turns are kept in memory.
const KEPT_TURNS: usize = 40;
/// How many of a turn's last bytes are kept in memory.
const KEPT_BYTES_PER_TURN: usize = 512;

/// One of the two sides of a dialogue.
#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Solution,
    Interactor,
}

/// The record of a dialogue: its last turns for the screen, and every line in a file.
///
/// In the file, `>` marks the solution's lines and `<` the interactor's, as in the samples of a
/// Kattis package.
pub struct Transcript {
    last_turns: VecDeque<Turn>,
    log: LogFile,
    /// True if the last line in the log has no newline yet.
    is_in_mid_line: bool,
}

impl Transcript {
    pub fn new(log: LogFile) -> Self {
        Self { last_turns: VecDeque::new(), log, is_in_mid_line: false }
    }

    /// Adds some text, which need not be whole lines.
    pub fn record(&mut self, speaker: Speaker, text: &[u8]) {
        let by_solution = speaker == Speaker::Solution;
        let is_new_turn = self.last_turns.back().is_none_or(|last| last.by_solution != by_solution);
        if is_new_turn {
            self.last_turns.push_back(Turn { by_solution, text: Vec::new() });
            self.end_line_in_log();
        }
        self.write_to_log(speaker, text);

        if let Some(turn) = self.last_turns.back_mut() {
            turn.text.extend(text);
            let excess = turn.text.len().saturating_sub(KEPT_BYTES_PER_TURN);
            turn.text.drain(..excess);
        }
        if self.last_turns.len() > KEPT_TURNS {
            self.last_turns.pop_front();
        }
    }

    /// Closes the file, and returns the last turns, oldest first.
    pub fn into_last_turns(self) -> Vec<Turn> {
        self.last_turns.into()
    }

    fn end_line_in_log(&mut self) {
        if self.is_in_mid_line {
            self.log.write(b"\n");
            self.is_in_mid_line = false;
        }
    }

    fn write_to_log(&mut self, speaker: Speaker, text: &[u8]) {
        let mark = match speaker {
            Speaker::Solution => b">",
            Speaker::Interactor => b"<",
        };
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            if !self.is_in_mid_line {
                self.log.write(mark);
            }
            self.log.write(line);
            self.is_in_mid_line = !line.ends_with(b"\n");
        }
    }
}

//! Notes the choices that would make the generator write the input that is being read.
//!
//! They are listed in the generator's order, in which a count or an alternative comes before what it
//! governs. The validator learns those only afterwards, so it inserts them at a mark.

/// The choices so far, unless nobody wants them or the input does not show them all.
#[derive(Default)]
pub struct ChoiceLog(Option<Vec<i64>>);

impl ChoiceLog {
    /// Makes a log that keeps what it is given. The default one does not.
    pub fn kept() -> Self {
        Self(Some(Vec::new()))
    }

    /// Returns the current place, for `insert` or `rewind`.
    pub fn mark(&self) -> usize {
        self.0.as_ref().map_or(0, Vec::len)
    }

    pub fn push(&mut self, choices: impl IntoIterator<Item = i64>) {
        self.insert(self.mark(), choices);
    }

    pub fn insert(&mut self, mark: usize, choices: impl IntoIterator<Item = i64>) {
        if let Some(log) = &mut self.0 {
            log.splice(mark..mark, choices);
        }
    }

    /// Forgets the choices since the mark.
    pub fn rewind(&mut self, mark: usize) {
        if let Some(log) = &mut self.0 {
            log.truncate(mark);
        }
    }

    pub fn into_choices(self) -> Option<Vec<i64>> {
        self.0
    }
}

//! Recognises a case that was saved in an encoding which the harness does not convert.

use crate::files::text::unconverted_encoding;
use crate::judge::{CaseData, Data};
use crate::message::path_text;

/// Names the first of a case's files that is in such an encoding, and the cure.
pub fn hint(case: CaseData) -> Option<String> {
    for data in [Some(case.input), case.answer].into_iter().flatten() {
        if let Data::Stored { path, raw: false, .. } = data
            && let Some(encoding) = unconverted_encoding(path)
        {
            return Some(format!(
                "{} seems to be in {encoding}; save it as UTF-8",
                path_text(path)
            ));
        }
    }
    None
}

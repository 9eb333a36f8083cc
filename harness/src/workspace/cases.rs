//! Finds the test cases in a folder.

use std::sync::Arc;

use super::HelperRole;
use super::layout::{self, Pairing};
use crate::case::{Case, CaseOptions};
use crate::files::{Listed, Listing, has_other_extension, natural};
use crate::message::{Diagnostic, path_text};
use crate::settings::Languages;

/// Pairs the files up, in natural order. What is left over joins the warnings.
pub fn find(listing: &mut Listing, languages: &Languages) -> Vec<Case> {
    let files: Vec<_> = listing.files.iter().filter(|file| may_be_data(file, languages)).collect();
    let options = Arc::<CaseOptions>::default();
    let mut cases = Vec::new();
    let mut warnings: Vec<_> = listing.files.iter().filter_map(remark).collect();
    for pairing in layout::pair(&files.iter().map(|file| file.name.as_str()).collect::<Vec<_>>()) {
        let (name, input, answer, fault) = match pairing {
            Pairing::Case { name, input, answer } => {
                let fault = answer
                    .into_iter()
                    .chain([input])
                    .find_map(|index| files[index].complaint().map(Diagnostic::from));
                (name, input, answer, fault)
            }
            Pairing::Ambiguous { name, files: indices } => {
                let names: Vec<_> =
                    indices.iter().map(|&index| path_text(&files[index].path)).collect();
                let cause =
                    format!("cannot tell which of these belong together: {}", names.join(", "));
                (
                    name,
                    indices[0],
                    None,
                    Some(Diagnostic::new(cause).help("keep one input and one answer")),
                )
            }
            Pairing::AnswerAlone(answer) => {
                warnings.push(format!(
                    "{}: an answer with no input; add the input, or remove it",
                    path_text(&files[answer].path)
                ));
                continue;
            }
        };
        let (input, answer) =
            (files[input].path.clone(), answer.map(|answer| files[answer].path.clone()));
        cases.push(Case { name, input, answer, fault, options: options.clone() });
    }
    listing.warnings.extend(warnings);
    cases.sort_by(|a, b| natural(&a.name, &b.name));
    cases
}

pub fn may_be_data(file: &Listed, languages: &Languages) -> bool {
    // `task.in.d` is the fourth case, and no program in D.
    let is_program = languages.of(&file.path).is_some()
        && (!languages.is_ambiguous(&file.path) || HelperRole::of_file(&file.name).is_some());
    !has_other_extension(&file.name) && !is_program
}

/// Why it was not used, where someone might expect it to be.
fn remark(file: &Listed) -> Option<String> {
    match layout::looks_like_case(&file.name) {
        true if file.name.ends_with(".gz") || file.name.ends_with(".zip") => {
            Some(format!("{}: not run; unpack it first", path_text(&file.path)))
        }
        true => None,
        false => file.complaint(),
    }
}

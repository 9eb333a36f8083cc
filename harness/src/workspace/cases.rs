//! Finds the test cases in a folder.

use std::sync::Arc;

use super::HelperRole;
use super::layout::{self, Pairing};
use crate::case::{Case, CaseOptions};
use crate::files::{Listed, Listing, has_non_data_extension, natural_order};
use crate::message::{Diagnostic, path_text};
use crate::settings::Languages;

/// Pairs the listed files up into cases, in natural order. A file that looks like part of a case,
/// but cannot be used, adds a warning to the listing.
pub fn find(listing: &mut Listing, languages: &Languages) -> Vec<Case> {
    listing.warnings.extend(listing.files.iter().filter_map(warning_about));
    let files: Vec<_> = listing.files.iter().filter(|file| may_be_data(file, languages)).collect();
    let names: Vec<_> = files.iter().map(|file| file.name.as_str()).collect();
    let options = Arc::<CaseOptions>::default();
    let mut cases = Vec::new();
    for pairing in layout::pair(&names) {
        match pairing {
            Pairing::Case { name, input, answer } => {
                let answer = answer.map(|index| files[index]);
                cases.push(paired_case(name, files[input], answer, &options));
            }
            Pairing::Ambiguous { name, files: indices } => {
                let candidates: Vec<_> = indices.iter().map(|&index| files[index]).collect();
                cases.push(ambiguous_case(name, &candidates, &options));
            }
            Pairing::AnswerAlone(index) => {
                let answer = path_text(&files[index].path);
                let help = "add the input, or remove it";
                listing.warnings.push(format!("{answer}: an answer with no input; {help}"));
            }
        }
    }
    cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    cases
}

/// Whether a file can be an input or an answer, as opposed to a program, a statement or the like.
pub fn may_be_data(file: &Listed, languages: &Languages) -> bool {
    !has_non_data_extension(&file.name) && !is_program(file, languages)
}

fn is_program(file: &Listed, languages: &Languages) -> bool {
    // `task.in.d` is the fourth case of a task, but `checker.d` is a program in D.
    if languages.is_ambiguous(&file.path) {
        return HelperRole::of_file(&file.name).is_some();
    }
    languages.of(&file.path).is_some()
}

fn paired_case(
    name: String,
    input: &Listed,
    answer: Option<&Listed>,
    options: &Arc<CaseOptions>,
) -> Case {
    let complaint = answer.and_then(Listed::complaint).or_else(|| input.complaint());
    Case {
        name,
        input: input.path.clone(),
        answer: answer.map(|answer| answer.path.clone()),
        kept_in: None,
        fault: complaint.map(Diagnostic::from),
        options: options.clone(),
    }
}

/// A case that cannot be judged, because it has several inputs or several answers.
fn ambiguous_case(name: String, files: &[&Listed], options: &Arc<CaseOptions>) -> Case {
    let paths: Vec<_> = files.iter().map(|file| path_text(&file.path)).collect();
    let cause = format!("cannot tell which of these belong together: {}", paths.join(", "));
    Case {
        name,
        input: files[0].path.clone(),
        answer: None,
        kept_in: None,
        fault: Some(Diagnostic::new(cause).help("keep one input and one answer")),
        options: options.clone(),
    }
}

/// Says why a file is not used, if the user may expect it to be. A fault in a case's own file gets
/// no warning, since that case reports it.
fn warning_about(file: &Listed) -> Option<String> {
    if !layout::looks_like_case(&file.name) {
        return file.complaint();
    }
    if file.name.ends_with(".gz") || file.name.ends_with(".zip") {
        return Some(format!("{}: not run; unpack it first", path_text(&file.path)));
    }
    None
}

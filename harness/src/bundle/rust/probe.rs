//! Compiles a draft without optimisation, to see which of its functions the program really has.
//!
//! Names cannot tell which impls of a trait are used, but the compiler makes code only for those
//! that are. A smaller draft is the same program if it makes code for the same functions.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;

use super::print::{Origin, Printed};
use crate::bundle::BundleRequest;
use crate::compile::Built;
use crate::compile::inputs::libraries::words;
use crate::files::read_whole;
use crate::message::text_of;

const CODE: &str = "program.ll";
const FLAGS: [&str; 13] = [
    "-Copt-level=0",
    "-Cdebug-assertions=off",
    "-Cno-prepopulate-passes",
    "-Cdebuginfo=line-tables-only",
    "-Csymbol-mangling-version=v0",
    "--force-warn=unused_imports",
    // Where a later edition gives the same code another meaning.
    "--force-warn=if_let_rescope",
    "--force-warn=tail_expr_drop_order",
    "--force-warn=boxed_slice_into_iter",
    "--force-warn=array_into_iter",
    "--force-warn=non_fmt_panics",
    "--force-warn=rust_2021_incompatible_closure_captures",
    "--error-format=short",
];

pub struct Probe {
    /// In full, as in `<u8 as a::Trait>::f::<bool>`.
    pub functions: BTreeSet<String>,
    /// The same, by the line on which each is written.
    pub by_line: HashMap<Origin, Vec<String>>,
    /// By the line of the first of them in a `use`.
    pub unused_imports: HashMap<Origin, Vec<String>>,
    /// The other warnings, which in a library's code are those about editions.
    pub edition_remarks: HashMap<Origin, String>,
    pub reads_files: bool,
}

/// The inner `Err` is the compiler's complaint.
pub fn run(request: &BundleRequest, draft: &Printed) -> Result<Result<Probe, String>> {
    let mut flags = Vec::from(FLAGS.map(String::from));
    // This would be split at any comma in a path, so it goes where the program does.
    flags.push("--emit=llvm-ir".into());
    let program = match (request.compile)(draft.text.as_bytes(), &flags)? {
        Built::Ready(program) => program,
        Built::Rejected(complaint) => return Ok(Err(complaint)),
    };
    let (code, file) = match read_whole(&program.folder.join(CODE)) {
        Ok(code) => {
            (text_of(code), program.source.path.file_name().unwrap_or_default().to_string_lossy())
        }
        Err(error) => return Ok(Err(error.to_string())),
    };
    let origins = |line: &str| {
        line.parse().ok().and_then(|line| draft.origins.get(&line)).into_iter().flatten().cloned()
    };
    let records = || code.lines().filter(|line| line.starts_with('!'));
    let is_ours = |record: &&str| {
        field(record, "filename: \"", '"')
            .is_some_and(|path| path.contains("submit") && path.ends_with(&*file))
    };
    let files: HashSet<_> =
        records().filter(is_ours).filter_map(|record| record.split(' ').next()).collect();

    let (mut functions, mut by_line) = (BTreeSet::new(), HashMap::<_, Vec<_>>::new());
    for record in records().filter(|record| record.contains("!DISubprogram(")) {
        if field(record, " file: ", ',').is_some_and(|id| files.contains(id)) {
            let symbol = field(record, "linkageName: \"", '"').unwrap_or_default();
            let function = format!("{:#}", rustc_demangle::demangle(symbol));
            for origin in origins(field(record, " line: ", ',').unwrap_or_default()) {
                by_line.entry(origin).or_default().push(function.clone());
            }
            functions.insert(function);
        }
    }

    let (mut unused_imports, mut edition_remarks) = (HashMap::new(), HashMap::new());
    for (place, remark) in
        program.warnings.lines().filter_map(|line| line.split_once(": warning: "))
    {
        let origins = origins(place.rsplit(':').nth(1).unwrap_or_default());
        if remark.starts_with("unused import") {
            let quoted = remark.split('`').skip(1).step_by(2);
            let names: Vec<_> =
                quoted.filter_map(|path| words(path).pop()).map(String::from).collect();
            unused_imports.extend(origins.map(|origin| (origin, names.clone())));
        } else {
            edition_remarks.extend(origins.map(|origin| (origin, remark.to_owned())));
        }
    }
    let reads_files = !program.included.is_empty();
    Ok(Ok(Probe { functions, by_line, unused_imports, edition_remarks, reads_files }))
}

fn field<'a>(record: &'a str, start: &str, end: char) -> Option<&'a str> {
    record.split_once(start)?.1.split(end).next()
}

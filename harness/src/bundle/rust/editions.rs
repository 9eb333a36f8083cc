//! One file has one edition, so a library on an older one is brought up to it, as `cargo fix` would.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use crate::cache::{self, Digest};
use crate::compile::family::LinkRequest;
use crate::compile::family::rust::cargo::Cargo;
use crate::compile::family::rust::crates::Crates;
use crate::compile::family::rust::graph::{Library, items, text};
use crate::files::read_whole;

const EDITIONS: [&str; 3] = ["2018", "2021", "2024"];

/// The bytes from and to which to replace, and with what.
type Edit = (usize, usize, Vec<u8>);

/// The new texts of the files that change, by their real paths.
pub fn upgrade(
    request: &LinkRequest,
    crates: &Crates,
    library: &Library,
    edition: &str,
) -> Result<BTreeMap<PathBuf, String>> {
    let key = crates.files().digest();
    let record =
        crates.folder.with_extension(format!("upgrade-{}", Digest::of(&(&library.id, edition))));
    if let Some((_, texts)) = cache::load::<(Digest, _)>(&record).filter(|(known, _)| *known == key)
    {
        return Ok(texts);
    }
    let steps = EDITIONS.iter().filter(|&&step| *library.edition < *step && step <= edition);
    let lints: Vec<_> =
        steps.map(|step| format!("--force-warn=rust-{step}-compatibility")).collect();
    let mut args = vec![
        "rustc",
        "--package",
        &library.id,
        "--lib",
        "--profile=check",
        "--message-format=json",
        "--",
    ];
    args.extend(lints.iter().map(String::as_str));

    let _turn = request.builder.cache.lock_named("crates")?;
    // Cargo would go by modification times.
    let _ = fs::remove_dir_all(crates.folder.join("upgrade"));
    let messages =
        Cargo { request, folder: &crates.folder }.run_in("upgrade", &args)?.messages()?;
    let own = messages.iter().filter(|message| message["package_id"] == *library.id);
    let mut by_file = BTreeMap::<_, BTreeSet<_>>::new();
    for (file, suggestion) in own.filter_map(|message| suggestion(&message["message"])) {
        by_file.entry(file).or_default().insert(suggestion);
    }
    let texts = by_file
        .into_iter()
        .filter_map(|(file, all)| Some((file.clone(), edited(&file, all)?)))
        .collect();
    let _ = cache::save(&record, &(key, &texts));
    Ok(texts)
}

/// The change that the compiler is sure of, if the message is about a later edition.
fn suggestion(message: &Value) -> Option<(PathBuf, Vec<Edit>)> {
    let mut notes = items(&message["children"]).map(|note| text(&note["message"]));
    notes.find(|note| note.contains("Rust 20") || note.contains("edition"))?;
    let is_sure = |span: &Value| span["suggestion_applicability"] == "MachineApplicable";
    let help = items(&message["children"]).find(|help| is_sure(&help["spans"][0]))?;
    let edit = |span: &Value| {
        let offset = |key| usize::try_from(span[key].as_u64()?).ok();
        Some((
            offset("byte_start")?,
            offset("byte_end")?,
            text(&span["suggested_replacement"]).into(),
        ))
    };
    let file = Path::new(text(&help["spans"][0]["file_name"])).canonicalize().ok()?;
    Some((file, items(&help["spans"]).map(edit).collect::<Option<_>>()?))
}

/// Each suggestion is taken whole, or not at all.
fn edited(file: &Path, suggestions: BTreeSet<Vec<Edit>>) -> Option<String> {
    let (old, mut edits) = (read_whole(file).ok()?, Vec::<Edit>::new());
    for suggestion in suggestions {
        let own: Vec<_> =
            suggestion.into_iter().map(|edit| narrowed(edit, &old)).collect::<Option<_>>()?;
        let clashes = |new: &Edit| {
            edits.iter().any(|other| other == new || other.0 < new.1 && new.0 < other.1)
        };
        if !own.iter().any(clashes) {
            edits.extend(own);
        }
    }
    edits.sort_by_key(|(start, end, _)| (*start, *end));
    let (mut new, mut done) = (Vec::new(), 0);
    for (start, end, replacement) in edits {
        new.extend([old.get(done..start)?, &replacement].concat());
        done = end;
    }
    new.extend(old.get(done..)?);
    Some(String::from_utf8(new).ok()?.trim_start_matches('\u{feff}').into())
}

/// Without the text that stays at its end, so that another edit can go there.
fn narrowed((start, end, mut new): Edit, file: &[u8]) -> Option<Edit> {
    let same = file
        .get(start..end)?
        .iter()
        .rev()
        .zip(new.iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    new.truncate(new.len() - same);
    Some((start, end - same, new))
}

//! Explains a failure that comes from reading or writing the wrong place.

use std::path::PathBuf;

use crate::compile::Program;
use crate::compile::inputs::mentions;
use crate::files::read_whole;
use crate::message::path_text;
use crate::settings::JudgingSettings;

/// For a run that printed nothing, or that did not write the problem's output file. `left` is what
/// is in its working folder.
pub fn explain(
    settings: &JudgingSettings,
    program: &Program,
    left: &[PathBuf],
    has_printed: bool,
) -> Option<String> {
    let source = read_whole(&program.source.files[0]).ok()?;
    let mentions = |text: &str| memchr::memmem::find(&source, text.as_bytes()).is_some();
    if let Some(name) = settings.output_file.as_ref().map(path_text) {
        let is_missing = has_printed && !left.iter().any(|file| file.ends_with(&name));
        return is_missing.then(|| format!("it printed to stdout; write to \"{name}\" instead or, if the judge does not ask for that, remove `output_file` from problem.toml"));
    }
    let spelled = |endings: [&str; 2]| {
        mentions::literals(&source)
            .find(|text| {
                endings.iter().any(|ending| text.ends_with(ending)) && !text.contains(['/', ' '])
            })
            .map(String::from)
    };
    let is_input =
        |name: &String| settings.input_file.as_ref().is_some_and(|input| path_text(input) == *name);
    let written =
        left.iter().filter_map(|file| file.file_name()).map(path_text).find(|name| !is_input(name));
    let input = spelled([".in", "input.txt"]).filter(|_| settings.input_file.is_none());
    let is_defined = program.source.language.local.iter().any(|flag| flag.contains("ONLINE_JUDGE"));
    let is_guarded = mentions("ONLINE_JUDGE") || mentions("LOCAL");
    let is_opened = !is_guarded || mentions("ifndef ONLINE_JUDGE") && !is_defined;
    let lacks_input = input.is_some() && written.is_none() && is_opened;
    if has_printed || written.is_none() && !lacks_input {
        return None;
    }
    let what = written.as_ref().map_or_else(
        || format!("it seems to read {}", input.as_deref().unwrap_or_default()),
        |name| format!("it wrote {name}, and nothing to stdout"),
    );
    let language = &program.source.language;
    if mentions("ONLINE_JUDGE") && language.local.iter().any(|flag| flag.starts_with("-D")) {
        let flags = shlex::try_join(language.local.iter().map(String::as_str)).ok()?;
        let line = toml::Value::from(format!("{flags} -DONLINE_JUDGE"));
        return Some(format!(
            "{what}, as ONLINE_JUDGE is not defined here. Remove the `freopen` lines, or add to problems/defaults.toml:\n    languages.{}.local = {line}",
            language.name
        ));
    }
    let files = [
        ("input_file", input),
        ("output_file", written.or_else(|| spelled([".out", "output.txt"]))),
    ];
    let lines: String = files
        .into_iter()
        .filter_map(|(key, name)| Some(format!("\n    {key} = {}", toml::Value::from(name?))))
        .collect();
    Some(format!(
        "{what}. Use stdin and stdout or, if the problem names its files, add to problem.toml:{lines}"
    ))
}

//! Makes the one file that is sent to a judge: a solution together with the local code that it uses.
//!
//! `bundle/` writes a draft of the file. The draft is then built here as the judge would build it,
//! alone in a folder, to confirm that it needs nothing else.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};

use super::language::JudgeLanguage;
use super::route::{Route, RouteLookup, page_of};
use crate::address::is_number;
use crate::bundle::{self, Draft};
use crate::compile::family::{self, EntryPoint};
use crate::compile::{BuildSpec, Builder, Built, JudgeSetup};
use crate::message::{At, Diagnostic, path_text};
use crate::settings::{Language, OnlineJudge};
use crate::source::Source;
use crate::sys;
use crate::workspace::Problem;

/// A solution as one file, and what building that file showed.
pub struct OneFile {
    /// The file as a program to build. It is alone in a folder of the cache.
    pub source: Source,
    pub content: Vec<u8>,
    /// The class to run, in a language that has one.
    pub entry_point: Option<EntryPoint>,
    /// The set-up that the file was made for.
    pub setup: JudgeSetup,
    /// The compiler's errors, if the file does not compile.
    pub complaint: Option<String>,
    /// The likely fix, if the file does not compile.
    pub advice: Option<String>,
    /// The error about a file or a library that the solution needs, and the judge will not have.
    pub missing_dependency: Option<Diagnostic>,
    pub warnings: Vec<String>,
}

/// What the one file is made for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The file will be tested and sent, so it is always built.
    Send,
    /// The file will only be printed, so it is not built if it is known to stand alone.
    Print,
}

/// Makes the [`OneFile`] of a solution for one judge.
pub struct OneFileBuilder<'a> {
    pub builder: &'a Builder,
    pub solution: &'a Source,
    pub judge: &'a OnlineJudge,
    pub language: &'a JudgeLanguage,
    pub purpose: Purpose,
}

impl OneFileBuilder<'_> {
    /// Makes the file in the judge's version of the language or, with a warning, in the user's own if
    /// their compiler is too old for the judge's.
    pub fn make(&self) -> Result<OneFile> {
        self.solution.ensure_sound()?;
        let attempt = self.make_leniently();
        let complaint = match &attempt {
            // A file that is only printed may not have been built, and then the bundler has warned.
            Ok(file) => file.complaint.clone().unwrap_or(file.warnings.join("\n")),
            Err(error) => Diagnostic::from(error).to_string(),
        };
        let standard = self.language.judges_standard();
        if !refuses_flags(&complaint, &standard) {
            return attempt;
        }
        let language = &self.language.in_own_standard();
        let mut file = OneFileBuilder { language, ..*self }.make_leniently()?;
        file.warnings.push(format!(
            "your compiler does not take `{}`, which {} builds with, so this is checked without it",
            standard.join(" "),
            self.judge.name
        ));
        Ok(file)
    }

    /// Makes the file for the judge's set-up. If that fails, it tries again with a more lenient one,
    /// so that a wrong guess about the judge leads only to a warning.
    fn make_leniently(&self) -> Result<OneFile> {
        match self.make_for(&self.language.setup) {
            Ok(file) => self.drop_guesses_if_rejected(file),
            Err(error) => self.retry_without_inlining_libraries(&error),
        }
    }

    /// Returns `file` as it is, unless it does not compile and a guess may be the cause.
    fn drop_guesses_if_rejected(&self, file: OneFile) -> Result<OneFile> {
        if file.complaint.is_some()
            && let Some(certain_setup) = &self.language.certain_setup
        {
            return self.retry_without_guesses(file, certain_setup);
        }
        Ok(file)
    }

    /// Makes the file again after bundling failed with `error`. The cause may be a published library
    /// that could not be inlined, so this time such libraries are left for the judge to provide.
    fn retry_without_inlining_libraries(&self, error: &Error) -> Result<OneFile> {
        let setup = &self.language.setup;
        let certain_setup = self.language.certain_setup.as_ref().unwrap_or(setup);
        // Even guessed flags stay, since the error may be that the bundle is wrong under them.
        let lenient_setup =
            JudgeSetup { is_lenient: true, flags: setup.flags.clone(), ..certain_setup.clone() };
        let mut file = self.drop_guesses_if_rejected(self.make_for(&lenient_setup)?)?;
        let missing = Diagnostic::from(error);
        if self.judge.uncertain {
            file.warnings.push(format!("{}; the judge has to have it", missing.summary()));
        } else {
            file.missing_dependency = Some(missing);
        }
        Ok(file)
    }

    /// Makes the file again after it was `rejected` under a set-up that is partly a guess. If it
    /// does not compile without the guesses either, the first attempt is returned.
    fn retry_without_guesses(
        &self,
        rejected: OneFile,
        certain_setup: &JudgeSetup,
    ) -> Result<OneFile> {
        if let Ok(mut file) = self.make_for(certain_setup)
            && file.complaint.is_none()
        {
            let complaint = rejected.complaint.unwrap_or_default();
            file.warnings.push(self.guessed_setup_warning(&complaint));
            return Ok(file);
        }
        // The second attempt may have replaced the file on disk.
        rejected.write()?;
        Ok(rejected)
    }

    /// Words the warning that the file compiles only without the guesses about the judge.
    fn guessed_setup_warning(&self, complaint: &str) -> String {
        let setup = &self.language.setup;
        let flags = setup.flags.join(" ");
        let detail = match family::of(&self.solution.language).describe(setup) {
            Some(description) => format!(" ({description})"),
            None if flags.is_empty() => String::new(),
            None => format!(" ({flags})"),
        };
        let first_error = complaint.lines().find(|line| line.contains("error")).unwrap_or_default();
        format!(
            "it does not compile as {} is thought to be set up{detail}, \
             so it is checked with your own set-up: {first_error}",
            self.judge.name
        )
    }

    /// Bundles the solution for one set-up, and builds the result if that is needed.
    fn make_for(&self, setup: &JudgeSetup) -> Result<OneFile> {
        // A bundler may compile trial versions of the file, to learn what it can leave out.
        let compile_trial = |content: &[u8], extra_flags: &[String]| {
            let mut trial_setup = setup.clone();
            trial_setup.flags.extend_from_slice(extra_flags);
            self.compile(&self.unbuilt_file(content.into(), &trial_setup))
        };
        let (content, draft) = bundle::draft(self.builder, self.solution, setup, &compile_trial)?;
        // A solution that has no draft stands alone as it is.
        let draft = draft.unwrap_or(Draft { is_confirmed: true, ..content.into() });

        let mut file = self.unbuilt_file(draft.content, setup);
        file.warnings = draft.warnings;
        if draft.is_confirmed && self.purpose == Purpose::Print {
            return Ok(file);
        }
        match self.compile(&file)? {
            Built::Ready(program) => {
                if let Some(path) = program.included.iter().find(|path| !file.judge_has(path)) {
                    self.record_unsent_file(&mut file, path)?;
                }
            }
            Built::Rejected(complaint) => {
                file.complaint = Some(complaint);
                file.advice = draft.advice;
                file.warnings.clear();
            }
        }
        Ok(file)
    }

    fn compile(&self, file: &OneFile) -> Result<Built> {
        file.write()?;
        self.builder.build(&file.source, &BuildSpec::judge(file.setup.clone()))
    }

    /// Records in `file` that its build read `path`, which is not sent. That is an error if the path
    /// is in the workspace. A file elsewhere may be part of the compiler, so it gets only a warning.
    fn record_unsent_file(&self, file: &mut OneFile, path: &Path) -> Result<()> {
        let cause = format!("it reads {}, which is not sent", path_text(path));
        let is_in_workspace = path.canonicalize().at(path)?.starts_with(self.builder.root.real());
        if is_in_workspace {
            let help = "name that file by a literal path, so that it can be inlined";
            let error = Diagnostic::new(cause).at(&self.solution.path).help(help);
            file.missing_dependency = Some(error);
        } else {
            file.warnings.push(format!("{cause}; the judge may not have it"));
        }
        Ok(())
    }

    /// Makes a `OneFile` of `content`, without writing or building it.
    fn unbuilt_file(&self, content: Vec<u8>, setup: &JudgeSetup) -> OneFile {
        let family = family::of(&self.solution.language);
        let entry_point = family.entry_point(std::slice::from_ref(&content));
        let path = self.path_in_cache(entry_point.as_ref());
        let mut language = Language::clone(&self.language.row);
        // These variables hide the user's own search paths, which the judge does not have.
        let variables = family.judge_environment().iter();
        language.environment.extend(variables.map(|&(name, value)| (name.into(), value.into())));
        let grader = self.solution.grader.clone();
        OneFile {
            source: Source::solution(path, language.into()).with_grader(grader),
            content,
            entry_point,
            setup: setup.clone(),
            complaint: None,
            advice: None,
            missing_dependency: None,
            warnings: Vec::new(),
        }
    }

    /// Chooses where the file is written. Each solution has a folder of its own. The file's name is
    /// the one that the language insists on, or else one that every judge accepts.
    fn path_in_cache(&self, entry_point: Option<&EntryPoint>) -> PathBuf {
        let root = &self.builder.root;
        let original = &self.solution.path;
        let stem = match entry_point {
            Some(entry_point) => entry_point.file_stem.clone(),
            None => {
                let own_stem = original.file_prefix().unwrap_or_default().to_string_lossy();
                own_stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
            }
        };
        let relative = original.strip_prefix(root.solutions()).ok().or(root.relative(original));
        let folder = root.submissions().join(relative.unwrap_or(stem.as_ref()));
        folder.join(stem).with_extension(original.extension().unwrap_or_default())
    }
}

impl OneFile {
    /// Returns a message if the file is larger than the judge accepts.
    pub fn size_complaint(&self, judge: &OnlineJudge) -> Option<String> {
        let (size, limit) = self.setup.excess(&self.content)?;
        Some(format!("the file is too large: it has {size}, and {} takes {limit}", judge.name))
    }

    /// Whether `path` is part of the compiler, of a library that the judge offers, or of the
    /// problem's grader.
    fn judge_has(&self, path: &Path) -> bool {
        // Clang names its library's headers by way of its own folder, as in `/usr/bin/../lib`.
        if path.is_absolute() && path.canonicalize().is_ok_and(|real| sys::is_system_file(&real)) {
            return true;
        }
        let is_in_library = path.iter().any(|part| self.setup.has(&part.to_string_lossy(), false));
        let grader = self.source.grader.as_ref();
        is_in_library || grader.is_some_and(|grader| path.starts_with(&grader.folder))
    }

    /// Writes the file, and removes everything else from its folder.
    fn write(&self) -> Result<()> {
        let path = &self.source.path;
        let folder = path.parent().unwrap_or(path);
        let _ = fs::remove_dir_all(folder);
        fs::create_dir_all(folder).at(path)?;
        fs::write(path, &self.content).at(path)
    }
}

/// Whether a compiler's complaint is about one of these words of its command line. Such a complaint
/// starts with an error that quotes the word, and has no line's number.
fn refuses_flags(complaint: &str, flags: &[String]) -> bool {
    let Some(error) = complaint.lines().find(|line| line.contains("error")) else { return false };
    let has_line_number = error.split(':').any(is_number);
    let mut words = error.split(|c: char| c.is_whitespace() || "'‘’".contains(c));
    !has_line_number && words.any(|word| flags.iter().any(|flag| flag == word))
}

/// Makes the file that `judge bundle` prints. Fails if the file would not compile on the judge.
pub fn bundle(builder: &Builder, problem: &Problem) -> Result<OneFile> {
    let solution = problem.only_solution()?;
    let judge = &match Route::look_up(&builder.root, problem, &solution.language)? {
        RouteLookup::Found(route) => route.judge,
        RouteLookup::NotStated(_) => unknown_judge(),
    };
    let language = &JudgeLanguage::of(&builder.root, &solution.language, judge, &problem.settings)?;
    let purpose = Purpose::Print;
    let mut file = OneFileBuilder { builder, solution, judge, language, purpose }.make()?;
    if let Some(error) = file.missing_dependency {
        return Err(error.into());
    }
    if let Some(complaint) = file.complaint {
        let usual_advice =
            "if `judge test` builds it, it needs something here that could not be inlined";
        let error = Diagnostic::new("as one file, it does not compile")
            .at(&solution.path)
            .details(&complaint)
            .help(file.advice.as_deref().unwrap_or(usual_advice));
        return Err(error.into());
    }
    if let Err(error) = page_of(problem) {
        let cause = Diagnostic::from(&error).summary();
        file.warnings.push(format!("{cause}, so it is ignored"));
    }
    if let Some(complaint) = file.size_complaint(judge) {
        file.warnings.push(complaint);
    }
    Ok(file)
}

/// A judge of which nothing is known. It stands in when a problem does not say where it is from.
fn unknown_judge() -> OnlineJudge {
    OnlineJudge { name: "the judge".into(), uncertain: true, ..OnlineJudge::default() }
}

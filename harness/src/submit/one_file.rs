//! The file that is sent: a solution with the local code that it uses, as the compiler confirms it.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::Route;
use super::language::JudgeLanguage;
use crate::bundle::{self, Draft};
use crate::compile::family::{self, EntryPoint};
use crate::compile::{BuildSpec, Builder, Built, JudgeSetup};
use crate::message::{At, Diagnostic, path_text};
use crate::settings::{Language, OnlineJudge};
use crate::source::Source;
use crate::workspace::Problem;

pub struct OneFile {
    /// Alone in a folder.
    pub source: Source,
    pub content: Vec<u8>,
    pub entry_point: Option<EntryPoint>,
    pub setup: JudgeSetup,
    /// The compiler's words, if it did not take the file.
    pub complaint: Option<String>,
    /// The likely way out of that.
    pub advice: Option<String>,
    /// What it needs and the judge lacks.
    pub missing_dependency: Option<Diagnostic>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Send,
    /// A file that is known to stand alone need not be built.
    Print,
}

pub struct OneFileBuilder<'a> {
    pub builder: &'a Builder,
    pub solution: &'a Source,
    pub judge: &'a OnlineJudge,
    pub language: &'a JudgeLanguage,
    pub purpose: Purpose,
}

impl OneFileBuilder<'_> {
    /// Where the judge's set-up is a guess, a file that needs another gets only a warning.
    pub fn make(&self) -> Result<OneFile> {
        let JudgeLanguage { setup, certain_setup, .. } = self.language;
        let (judge, family) = (&self.judge.name, family::of(&self.solution.language));
        match (self.make_for(setup), certain_setup) {
            (Ok(strict), Some(certain)) if strict.complaint.is_some() => {
                let mut lenient = match self.make_for(certain) {
                    Ok(lenient) if lenient.complaint.is_none() => lenient,
                    _ => return write(&strict).map(|()| strict),
                };
                let flags = Some(setup.flags.join(" ")).filter(|flags| !flags.is_empty());
                let detail = family.describe(setup).or(flags).map(|detail| format!(" ({detail})"));
                let complaint = strict.complaint.unwrap_or_default();
                let first_error = complaint.lines().find(|line| line.contains("error"));
                lenient.warnings.push(format!(
                    "it does not compile as {judge} is thought to be set up{}, so it is checked with your own set-up: {}",
                    detail.unwrap_or_default(),
                    first_error.unwrap_or_default()
                ));
                Ok(lenient)
            }
            // It may be a published library that could not be inlined. Then it is left as it is.
            (Err(error), _) => {
                let lenient = JudgeSetup { is_lenient: true, ..setup.clone() };
                let mut file = self.make_for(certain_setup.as_ref().unwrap_or(&lenient))?;
                let missing_dependency = Diagnostic::from(&error);
                match self.judge.uncertain {
                    true => file.warnings.push(format!(
                        "{}; the judge has to have it",
                        missing_dependency.summary()
                    )),
                    false => file.missing_dependency = Some(missing_dependency),
                }
                Ok(file)
            }
            (strict, _) => strict,
        }
    }

    fn make_for(&self, setup: &JudgeSetup) -> Result<OneFile> {
        let compile = |content: &[u8], flags: &[String]| {
            let flags = [&setup.flags, flags].concat();
            self.compile(&self.describe(content.into(), &JudgeSetup { flags, ..setup.clone() }))
        };
        let (content, draft) = bundle::draft(self.builder, self.solution, setup, &compile)?;
        let draft = draft.unwrap_or(Draft { content, is_confirmed: true, advice: None });
        if draft.is_confirmed && self.purpose == Purpose::Print {
            return Ok(self.describe(draft.content, setup));
        }
        let file = self.build(draft.content, setup)?;
        Ok(OneFile { advice: draft.advice.filter(|_| file.complaint.is_some()), ..file })
    }

    fn compile(&self, file: &OneFile) -> Result<Built> {
        write(file)?;
        self.builder.build(&file.source, &BuildSpec::judge(file.setup.clone()))
    }

    fn build(&self, content: Vec<u8>, setup: &JudgeSetup) -> Result<OneFile> {
        let mut file = self.describe(content, setup);
        let program = match self.compile(&file)? {
            Built::Ready(program) => program,
            Built::Rejected(complaint) => {
                return Ok(OneFile { complaint: Some(complaint), ..file });
            }
        };
        let is_offered =
            |path: &&PathBuf| path.iter().any(|part| setup.has(&part.to_string_lossy(), false));
        let is_graders = |path: &&PathBuf| {
            file.source.grader.iter().any(|grader| path.starts_with(&grader.folder))
        };
        if let Some(path) =
            program.included.iter().find(|path| !is_offered(path) && !is_graders(path))
        {
            let cause = format!("it reads {}, which is not sent", path_text(path));
            // Elsewhere it may be part of the compiler.
            if path.canonicalize().at(path)?.starts_with(self.builder.root.real()) {
                let help = "name that file by a literal path, so that it can be inlined";
                file.missing_dependency =
                    Some(Diagnostic::new(cause).at(&self.solution.path).help(help));
            } else {
                file.warnings.push(format!("{cause}; the judge may not have it"));
            }
        }
        Ok(file)
    }

    /// Under a name that every judge accepts, or the one that the language insists on.
    fn describe(&self, content: Vec<u8>, setup: &JudgeSetup) -> OneFile {
        let (original, family) = (&self.solution.path, family::of(&self.solution.language));
        let entry_point = family.entry_point(std::slice::from_ref(&content));
        let stem = original.file_prefix().unwrap_or_default().to_string_lossy();
        let stem = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let path = self
            .builder
            .root
            .submissions()
            .join(original.strip_prefix(self.builder.root.solutions()).unwrap_or(original))
            .join(entry_point.as_ref().map_or(&stem, |entry| &entry.file_stem))
            .with_extension(original.extension().unwrap_or_default());
        let mut language = Language::clone(&self.language.row);
        let hidden = family.judge_environment().iter();
        language.environment.extend(hidden.map(|&(name, value)| (name.into(), value.into())));
        OneFile {
            source: Source::solution(path, language.into())
                .with_grader(self.solution.grader.clone()),
            content,
            entry_point,
            setup: setup.clone(),
            complaint: None,
            advice: None,
            missing_dependency: None,
            warnings: Vec::new(),
        }
    }
}

impl OneFile {
    pub fn size_complaint(&self, judge: &OnlineJudge) -> Option<String> {
        let (size, limit) = self.setup.excess(&self.content)?;
        Some(format!("the file is too large: it has {size}, and {} takes {limit}", judge.name))
    }
}

fn write(file: &OneFile) -> Result<()> {
    let path = &file.source.path;
    let folder = path.parent().unwrap_or(path);
    let _ = fs::remove_dir_all(folder);
    fs::create_dir_all(folder).and_then(|()| fs::write(path, &file.content)).at(path)
}

/// For printing. A problem whose judge is unknown is taken to be on one of which nothing is known.
pub fn bundle(builder: &Builder, problem: &Problem) -> Result<OneFile> {
    let solution = problem.only_solution()?;
    let unknown =
        || OnlineJudge { name: "the judge".into(), uncertain: true, ..OnlineJudge::default() };
    let judge = &Route::of(&builder.root, problem, &solution.language)
        .map_or_else(|_| unknown(), |route| route.judge);
    let language = &JudgeLanguage::of(&builder.root, &solution.language, judge, &problem.settings)?;
    let mut file =
        OneFileBuilder { builder, solution, judge, language, purpose: Purpose::Print }.make()?;
    if let Some(missing_dependency) = file.missing_dependency {
        return Err(missing_dependency.into());
    }
    if let Some(complaint) = file.complaint {
        let help = "if `judge test` builds it, it needs something here that could not be inlined";
        let error = Diagnostic::new("as one file, it does not compile")
            .at(&solution.path)
            .details(&complaint);
        return Err(error.help(file.advice.as_deref().unwrap_or(help)).into());
    }
    file.warnings.extend(file.size_complaint(judge));
    Ok(file)
}

//! Says how a source is to be built: for which target, with which profile, and how linked.

use super::family;
use crate::settings::Language;
use crate::shortcut::Way;
use crate::units::Bytes;
use crate::verdict::Allowance;

/// How to build a source. The default is an optimised build of a solution for this machine.
#[derive(Clone, Default)]
pub struct BuildSpec {
    pub target: Target,
    pub profile: Profile,
    pub linking: Linking,
    /// Whether the compiler may reuse earlier work, as an incremental build and a precompiled
    /// header do.
    pub way: Way,
}

/// Where the program is meant to run.
#[derive(Clone, Default)]
pub enum Target {
    /// A solution on this machine, with `LOCAL` defined.
    #[default]
    Local,
    /// One of a problem's own programs, which may use the files beside it.
    Helper,
    /// A solution as an online judge builds it.
    Judge(JudgeSetup),
}

/// What an online judge's compiler is given, and how large a source the judge takes.
#[derive(Clone, Default)]
pub struct JudgeSetup {
    pub flags: Vec<String>,
    /// The judge's edition of the language. If it is not known, the workspace's own is used.
    pub edition: Option<String>,
    /// The crates, headers or modules that the judge has besides the standard ones.
    pub libraries: Vec<String>,
    /// Whether the judge's libraries are unknown, so that it may have any published one.
    pub is_lenient: bool,
    /// The largest source that the judge takes, if it counts bytes.
    pub source_limit: Option<Bytes>,
    /// The longest source that the judge takes, if it counts characters.
    pub source_characters: Option<usize>,
}

impl JudgeSetup {
    /// Returns a source's size and the limit, both in words, if the source is too large.
    pub fn excess(&self, content: &[u8]) -> Option<(String, String)> {
        if let Some(limit) = self.source_limit
            && content.len() as u64 > limit.0
        {
            return Some((format!("{} bytes", content.len()), limit.to_string()));
        }
        let limit = self.source_characters?;
        let characters = String::from_utf8_lossy(content).trim().chars().count();
        if characters > limit {
            return Some((format!("{characters} characters"), limit.to_string()));
        }
        None
    }

    /// Whether the judge is taken to have a library, which may or may not be a published one.
    pub fn has(&self, library: &str, is_published: bool) -> bool {
        (self.is_lenient && is_published) || self.libraries.iter().any(|name| name == library)
    }
}

/// What a build is good for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Profile {
    /// The program is as fast as on a judge.
    #[default]
    Optimised,
    /// The program has the same code as an optimised one, and line numbers for a profile.
    Sampled,
    /// The program has overflow checks or sanitizers.
    Checked,
    /// The program has only the checks that cost little, so that it can take a large input.
    LightlyChecked,
    /// The program is not optimised, and has symbols for a debugger.
    Debug,
}

/// How a program is linked.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Linking {
    #[default]
    Usual,
    /// The program is linked statically, which is slower to do and makes it quicker to start.
    QuickStart,
}

impl BuildSpec {
    /// The build of a solution for this machine.
    pub fn local(profile: Profile) -> Self {
        Self { profile, ..Self::default() }
    }

    /// The build of one of a problem's own programs.
    pub fn helper() -> Self {
        Self { target: Target::Helper, ..Self::default() }
    }

    /// The build that an online judge would make.
    pub fn judge(setup: JudgeSetup) -> Self {
        Self { target: Target::Judge(setup), ..Self::default() }
    }

    /// The same build, with no short cut.
    pub fn plain(self) -> Self {
        Self { way: Way::Plain, linking: Linking::Usual, ..self }
    }

    /// The same build, for a run that the user watches. Such a run cannot be repeated the plain way,
    /// so it takes no short cut that changes the program's code.
    pub fn for_single_run(self, language: &Language) -> Self {
        if family::of(language).short_cuts.changes_code() { self.plain() } else { self }
    }

    /// Links for a quick start where that is allowed: sanitizers need the usual linking, and a
    /// judge's build must stay the judge's.
    pub fn started_often(self) -> Self {
        if matches!(self.target, Target::Judge(_)) || self.profile != Profile::Optimised {
            return self;
        }
        Self { linking: Linking::QuickStart, ..self }
    }
}

impl Profile {
    /// The profile to use in place of this one, where every input is known to be large.
    pub fn for_large_inputs(self) -> Self {
        if self == Self::Checked { Self::LightlyChecked } else { self }
    }

    /// Raises a problem's limits for a program with this profile. Sanitizers slow a program down,
    /// and the address sanitizer holds on to freed memory.
    pub fn adjust(self, allowed: Allowance) -> Allowance {
        match self {
            Self::Optimised | Self::Sampled | Self::Debug => allowed,
            Self::Checked | Self::LightlyChecked => Allowance {
                time: allowed.time * 10,
                memory: Bytes(allowed.memory.0 * 2) + Bytes::mib(256),
                ..allowed
            },
        }
    }
}

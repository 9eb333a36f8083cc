//! How a source is to be built.

use crate::units::Bytes;
use crate::verdict::Allowance;

#[derive(Clone, Default)]
pub struct BuildSpec {
    pub target: Target,
    pub profile: Profile,
    pub linking: Linking,
    /// An incremental build is optimised too, but some programs run a little slower for it.
    pub is_from_scratch: bool,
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

/// What an online judge's compiler is given.
#[derive(Clone, Default)]
pub struct JudgeSetup {
    pub flags: Vec<String>,
    /// The workspace's own if absent.
    pub edition: Option<String>,
    /// The crates, headers or modules that it has besides the standard ones.
    pub libraries: Vec<String>,
    /// Nobody knows what it has, so any published library may be among them.
    pub is_lenient: bool,
    pub source_limit: Option<Bytes>,
    pub source_characters: Option<usize>,
}

impl JudgeSetup {
    /// If a file is too large: how large it is, and what is allowed.
    pub fn excess(&self, content: &[u8]) -> Option<(String, String)> {
        let characters = String::from_utf8_lossy(content).trim().chars().count();
        let by_size = self.source_limit.filter(|limit| content.len() as u64 > limit.0);
        let by_characters = self.source_characters.filter(|&limit| characters > limit);
        by_size
            .map(|limit| (format!("{} bytes", content.len()), limit.to_string()))
            .or(by_characters.map(|limit| (format!("{characters} characters"), limit.to_string())))
    }

    pub fn has(&self, library: &str, is_published: bool) -> bool {
        self.is_lenient && is_published || self.libraries.iter().any(|name| name == library)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Profile {
    #[default]
    Optimised,
    /// With overflow checks or sanitizers.
    Checked,
    /// Unoptimised, with symbols.
    Debug,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Linking {
    #[default]
    Usual,
    /// Slower to link, and quicker to start.
    QuickStart,
}

impl BuildSpec {
    pub fn local(profile: Profile) -> Self {
        Self { profile, ..Self::default() }
    }

    pub fn helper() -> Self {
        Self { target: Target::Helper, ..Self::default() }.started_often()
    }

    pub fn judge(setup: JudgeSetup) -> Self {
        Self { target: Target::Judge(setup), ..Self::default() }
    }

    /// Links for a quick start where that is allowed: sanitizers need the usual linking, and a
    /// judge's build must stay the judge's.
    pub fn started_often(self) -> Self {
        match (&self.target, self.profile) {
            (Target::Judge(_), _) | (_, Profile::Checked | Profile::Debug) => self,
            _ => Self { linking: Linking::QuickStart, ..self },
        }
    }
}

impl Profile {
    /// Sanitizers slow a program down, and the address sanitizer holds on to freed memory.
    pub fn adjust(self, allowed: Allowance) -> Allowance {
        match self {
            Self::Optimised | Self::Debug => allowed,
            Self::Checked => Allowance {
                time: allowed.time * 10,
                memory: Bytes(allowed.memory.0 * 2) + Bytes::mib(256),
                ..allowed
            },
        }
    }
}

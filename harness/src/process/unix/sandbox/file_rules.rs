//! The part of the sandbox that Landlock enforces.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use landlock::{
    ABI, Access as _, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};

use super::{Access, check, version};

/// The rights that later versions have added are restricted, and are never granted.
const NEWEST_GRANTED: ABI = ABI::V6;

/// A Landlock ruleset, which says which files one job can reach.
pub struct FileRules(OwnedFd);

impl FileRules {
    /// Makes rules that allow the given access, and nothing else.
    pub fn new(access: &Access) -> io::Result<Self> {
        match create_ruleset(access, version::in_use()?).map_err(io::Error::other)? {
            Some(ruleset) => Ok(Self(ruleset)),
            None => Err(io::Error::other("this kernel has no Landlock")),
        }
    }

    /// Binds the calling process to the rules, for good. A [`super::SyscallFilter`] must have been
    /// enforced first. This allocates nothing, so it can be called between `fork` and `execve`.
    pub fn enforce(&self) -> io::Result<()> {
        let ruleset = self.0.as_raw_fd();
        // SAFETY: the call takes only integers.
        check(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) })
    }
}

fn create_ruleset(access: &Access, version: ABI) -> Result<Option<OwnedFd>, RulesetError> {
    // The filters leave to Landlock all that this version has, so none of it is optional.
    let mut ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(version))?;
    if version >= version::STOPS_TCP {
        ruleset = ruleset.handle_access(AccessNet::from_all(version::STOPS_TCP))?;
    }
    if version >= version::STOPS_SIGNALS {
        ruleset = ruleset.scope(Scope::from_all(version::STOPS_SIGNALS))?;
    }

    let granted = version.min(NEWEST_GRANTED);
    let device_rights = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev;
    let read_rights = AccessFs::from_read(granted);
    let write_rights = AccessFs::from_all(granted) & !device_rights;
    let ruleset = ruleset
        .create()?
        .set_compatibility(CompatLevel::BestEffort)
        .add_rules(path_beneath_rules(&access.readable, read_rights))?
        .add_rules(path_beneath_rules(&access.writable, write_rights))?
        .add_rules(path_beneath_rules(&access.listable, AccessFs::ReadDir))?;
    Ok(ruleset.into())
}

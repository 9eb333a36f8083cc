//! Works out which site `judge login` stores a token for.

use anyhow::Result;

use crate::address::Address;
use crate::files::SandboxPolicy;
use crate::message::fault;
use crate::settings::{ClientKind, OnlineJudge, Settings};
use crate::workspace::Workspace;

/// Finds the kind of client and the site of the judge called `name`. `instance` is the address that
/// the user typed, if they typed one.
pub fn site_of(
    name: &str,
    instance: Option<String>,
    workspace: Option<&Workspace>,
) -> Result<(ClientKind, Address)> {
    // A cloned repository could give a judge any host. So the workspace's judges count only when the
    // user has typed the site's address.
    let settings = match workspace {
        Some(workspace) if instance.is_some() => workspace.common_settings()?,
        _ => Settings::built_in(SandboxPolicy::default()),
    };
    let judges = settings.judges();
    let judge =
        judges.iter().find(|judge| judge.name.eq_ignore_ascii_case(name) && uses_token(judge));
    let Some(judge) = judge else {
        return Err(fault(
            format!("`{name}` does not use a token"),
            "use dmoj or cses; Kattis reads ~/.kattisrc, and DOMjudge ~/.netrc",
        ));
    };
    // Each built-in judge that uses a token has exactly one host.
    let url = instance.unwrap_or_else(|| format!("https://{}", judge.hosts.concat()));
    Ok((judge.client, Address::parse(&url)?))
}

fn uses_token(judge: &OnlineJudge) -> bool {
    matches!(judge.client, ClientKind::Dmoj | ClientKind::Cses)
}

//! Which site a token is for.

use anyhow::Result;

use crate::address::Address;
use crate::files::SandboxPolicy;
use crate::message::fault;
use crate::settings::{ClientKind, Settings};
use crate::workspace::Workspace;

/// `instance` is the address that the user gave, if any.
pub fn site_of(
    name: &str,
    instance: Option<String>,
    workspace: Option<&Workspace>,
) -> Result<(ClientKind, Address)> {
    // Only what the user types can choose the site: a cloned repository could name any host.
    let settings = match &instance {
        Some(_) if let Some(workspace) = workspace => workspace.common_settings()?,
        _ => Settings::built_in(SandboxPolicy::default()),
    };
    let judges = settings.judges();
    let judge = judges.iter().find(|judge| {
        judge.name.eq_ignore_ascii_case(name)
            && matches!(judge.client, ClientKind::Dmoj | ClientKind::Cses)
    });
    let judge = judge.ok_or_else(|| {
        fault(
            format!("`{}` does not use a token", name),
            "use dmoj or cses; Kattis reads ~/.kattisrc, and DOMjudge ~/.netrc",
        )
    })?;
    let site =
        Address::parse(&instance.unwrap_or_else(|| format!("https://{}", judge.hosts.concat())))?;
    Ok((judge.client, site))
}

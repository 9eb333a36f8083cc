//! `judge login`

use std::io::{self, IsTerminal};

use anyhow::{Context as _, Result};

use super::Context;
use crate::address::Address;
use crate::message::fault;
use crate::report::{self, escape_path};
use crate::settings::ClientKind;
use crate::submit::clients::{cses, dmoj};
use crate::submit::{browser, credentials, login};
use crate::verdict::Status;
use crate::workspace::Workspace;

/// Store a token for DMOJ or CSES, outside the workspace
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge login cses
  judge login dmoj --instance https://oj.example.edu

Kattis uses ~/.kattisrc, and DOMjudge ~/.netrc, as their own clients do.")]
pub struct Args {
    /// dmoj or cses
    judge: String,
    /// The site, if it is not the judge's main one
    #[arg(long, value_name = "URL")]
    instance: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        // A token is stored for the user, so there need not be a workspace.
        let workspace = context
            .enter_workspace_or_here()
            .and_then(|location| Workspace::scan(&location, context.cancel()))
            .ok();
        let (client, site) = login::site_of(&self.judge, self.instance, workspace.as_ref())?;
        if let Some(risk) = site.plain_http_warning() {
            context.events.warn(risk);
        }
        let token = match client {
            ClientKind::Cses => cses::log_in(&site, |page| {
                browser::open(&page.to_string());
                report::print(format!("approve the login at {page}"))
            })?,
            _ => paste_token(context, &site)?,
        };
        let file = credentials::store_token(&site, &token)?;
        report::print(format!("stored the token for {} in {}", site.origin(), escape_path(file)))?;
        Ok(Status::Passed)
    }
}

fn paste_token(context: &Context, site: &Address) -> Result<String> {
    let page = dmoj::token_page(site);
    let line = if io::stdin().is_terminal() {
        context.events.note(format!(
            "make an API token at {page}, paste it here and press Enter; it will not be shown"
        ));
        rpassword::read_password()
    } else {
        io::stdin().lines().next().unwrap_or(Ok(String::new()))
    };
    let token = line.context("cannot read the token")?.trim().to_owned();
    if !dmoj::is_token(&token) {
        let help = format!("one has 48 characters, and is made at {page}");
        return Err(fault("that is not a DMOJ token", help));
    }
    Ok(token)
}

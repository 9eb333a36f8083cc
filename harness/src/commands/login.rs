use std::io::{self, IsTerminal};

use anyhow::{Context, Result};

use crate::address::Address;
use crate::message::fault;
use crate::report::{self, shown};
use crate::settings::ClientKind;
use crate::submit::clients::{cses, dmoj};
use crate::submit::{browser, credentials, login};
use crate::verdict::Status;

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
    pub fn run(self, context: &super::Context) -> Result<Status> {
        let (client, site) =
            login::site_of(&self.judge, self.instance, context.workspace().ok().as_ref())?;
        site.exposure().iter().for_each(report::warn);
        let token = match client {
            ClientKind::Cses => cses::log_in(&site, |page| {
                browser::open(&page.to_string());
                report::print(format!("approve the login at {page}"))
            })?,
            _ => paste_token(&site)?,
        };
        let file = credentials::store_token(&site, &token)?;
        report::print(format!("stored the token for {} in {}", site.origin(), shown(file)))?;
        Ok(Status::Passed)
    }
}

fn paste_token(site: &Address) -> Result<String> {
    let page = dmoj::token_page(site);
    let line = if io::stdin().is_terminal() {
        report::note(format!(
            "make an API token at {page}, paste it here and press Enter; it will not be shown"
        ));
        rpassword::read_password().map(Some)
    } else {
        io::stdin().lines().next().transpose()
    };
    let token = line.context("cannot read the token")?.map(|line| line.trim().to_owned());
    token.filter(|token| dmoj::is_token(token)).ok_or_else(|| {
        fault("that is not a DMOJ token", format!("one has 48 characters, and is made at {page}"))
    })
}

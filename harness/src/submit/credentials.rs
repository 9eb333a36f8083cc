//! The user's secrets. Each is tied to the site that it was stored for, and lives outside the
//! workspace. No error here quotes a file, since any line of one may be a secret.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ini::{Ini, ParseOption};

use crate::address::Address;
use crate::files::text::read_document;
use crate::message::{Place, fault, fault_at};
use crate::sys::{self, Readers};
use crate::workspace::write::Overwrite;
use crate::workspace::write::create_for;

pub struct Kattisrc {
    pub username: String,
    /// `token`, `password` or both, with their values.
    pub secrets: Vec<(&'static str, String)>,
    hostname: Option<String>,
    pub login: Address,
    pub submit: Address,
    pub submissions: Address,
}

impl Kattisrc {
    pub fn read() -> Result<Self> {
        const HELP: &str = "log in to your Kattis site, and save https://open.kattis.com/download/kattisrc (or your site's) as ~/.kattisrc";
        let own = home()?.join(".kattisrc");
        if !own.exists() {
            return Err(fault("there is no ~/.kattisrc", HELP));
        }
        let mut values = BTreeMap::new();
        for file in [Path::new(sys::SHARED_KATTISRC), &own].into_iter().filter(|file| file.exists())
        {
            let plain = ParseOption {
                enabled_quote: false,
                enabled_escape: false,
                ..ParseOption::default()
            };
            let ini = Ini::load_from_str_opt(&read_document(file)?, plain).map_err(|error| {
                fault_at(Place::line(file, error.line), "not a valid line", HELP)
            })?;
            for (section, keys) in &ini {
                let name =
                    |key: &str| format!("{}.{}", section.unwrap_or_default(), key.to_lowercase());
                values
                    .extend(keys.iter().map(|(key, value)| (name(key), value.replace("%%", "%"))));
            }
        }
        let lacks = |key: &str| fault(format!("~/.kattisrc has no {key}"), HELP);
        let hostname = values.get("kattis.hostname").cloned();
        let url = |key: &str, page: &str| {
            let url = values
                .get(&format!("kattis.{key}"))
                .cloned()
                .or(hostname.as_ref().map(|host| format!("https://{host}/{page}")));
            Address::parse(&url.ok_or_else(|| lacks("hostname"))?)
                .with_context(|| format!("~/.kattisrc: {key}"))
        };
        let secrets = ["token", "password"]
            .into_iter()
            .filter_map(|key| Some((key, values.get(&format!("user.{key}"))?.clone())));
        Ok(Self {
            username: values.get("user.username").ok_or_else(|| lacks("username"))?.clone(),
            secrets: Some(secrets.collect::<Vec<_>>())
                .filter(|secrets| !secrets.is_empty())
                .ok_or_else(|| lacks("token"))?,
            login: url("loginurl", "login")?,
            submit: url("submissionurl", "submit")?,
            submissions: url("submissionsurl", "submissions")?,
            hostname,
        })
    }

    pub fn serves(&self, site: &Address) -> bool {
        site.origin() == self.login.origin()
            || self.hostname.as_ref().is_some_and(|host| host.eq_ignore_ascii_case(&site.host))
    }
}

/// A login and a password. The `default` entry is for any host, so only the user may pick that host.
pub fn netrc(site: &Address, may_use_default: bool) -> Result<Option<(String, String)>> {
    let home = home()?;
    let mut files = std::env::var_os("NETRC")
        .map(PathBuf::from)
        .into_iter()
        .chain([home.join(".netrc"), home.join("_netrc")]);
    let Some(file) = files.find(|file| file.exists()) else { return Ok(None) };
    let text = read_document(&file)?;
    // The parser takes the words of a comment on a line of its own for keywords.
    let lines = text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with('#'));
    let mut netrc: netrc::Netrc = lines.collect::<String>().parse().map_err(|_| {
        fault_at(
            &file,
            "not a valid netrc file",
            "its lines look like `machine HOST login USER password SECRET`",
        )
    })?;
    let entry = netrc
        .hosts
        .remove(site.host.trim_matches(['[', ']']))
        .or_else(|| netrc.hosts.remove("default").filter(|_| may_use_default));
    Ok(entry.map(|entry| (entry.login, entry.password)))
}

/// `whence` says where the user gets one.
pub fn token(site: &Address, judge: &str, whence: &str) -> Result<String> {
    tokens()?.remove(&site.origin()).ok_or_else(|| {
        fault(
            format!("no token is stored for {}", site.origin()),
            format!("run `judge login {judge} --instance {site}`, {whence}"),
        )
    })
}

pub fn store_token(site: &Address, token: &str) -> Result<PathBuf> {
    let (mut tokens, file) = (tokens()?, token_file()?);
    tokens.insert(site.origin(), token.into());
    create_for(Readers::OwnerOnly, &file, toml::to_string(&tokens)?.as_bytes(), Overwrite::Yes)?;
    Ok(file)
}

/// By origin, so that a token for `https://` is never sent over `http://`.
fn tokens() -> Result<BTreeMap<String, String>> {
    let file = token_file()?;
    if !file.exists() {
        return Ok(BTreeMap::new());
    }
    let invalid = |_| {
        fault_at(
            &file,
            "not a valid list of tokens",
            "its lines look like `\"https://dmoj.ca\" = \"TOKEN\"`",
        )
    };
    toml::from_str(&read_document(&file)?).map_err(invalid)
}

fn token_file() -> Result<PathBuf> {
    let stated = std::env::var_os("XDG_CONFIG_HOME")
        .map(PathBuf::from)
        .filter(|folder| folder.is_absolute());
    Ok(stated
        .map_or_else(|| home().map(|home| home.join(".config")), Ok)?
        .join("judge/tokens.toml"))
}

fn home() -> Result<PathBuf> {
    std::env::home_dir()
        .filter(|home| home.is_absolute())
        .context("cannot find your home folder; set HOME")
}

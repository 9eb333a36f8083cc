//! Reads and stores the user's credentials: `~/.kattisrc`, `~/.netrc` and the harness's own tokens.
//!
//! Each credential is tied to the site that it was stored for, and lives outside the workspace. No
//! error here quotes a file, since any line of one may be a secret.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};
use ini::{Ini, ParseOption};
use toml_edit::{DocumentMut, Item, Value};

use crate::address::Address;
use crate::files::text::read_document;
use crate::files::user_folders::{self, home};
use crate::message::{Place, fault, fault_at};
use crate::sys::{self, Readers};
use crate::workspace::write::edit;

const KATTISRC_HELP: &str = "log in to your Kattis site, and save \
    https://open.kattis.com/download/kattisrc (or your site's) as ~/.kattisrc";

/// The settings of Kattis's official client: a user's account, and the addresses of one site.
pub struct Kattisrc {
    pub username: String,
    /// The login form's fields `token`, `password` or both, each with its value.
    pub secrets: Vec<(&'static str, String)>,
    hostname: Option<String>,
    /// The address to log in at.
    pub login: Address,
    /// The address to send a submission to.
    pub submit: Address,
    /// The address below which each submission has its page.
    pub submissions: Address,
}

impl Kattisrc {
    /// Reads `~/.kattisrc`. If the system has a shared file too, that supplies the defaults.
    pub fn read() -> Result<Self> {
        let own_file = home()?.join(".kattisrc");
        if !own_file.exists() {
            return Err(fault("there is no ~/.kattisrc", KATTISRC_HELP));
        }
        let mut values = KattisrcValues::default();
        let shared_file = Path::new(sys::SHARED_KATTISRC);
        if shared_file.exists() {
            values.add_file(shared_file)?;
        }
        values.add_file(&own_file)?;

        let username = values.get("user", "username").ok_or_else(|| missing_key("username"))?;
        let mut secrets = Vec::new();
        for key in ["token", "password"] {
            if let Some(secret) = values.get("user", key) {
                secrets.push((key, secret));
            }
        }
        if secrets.is_empty() {
            return Err(missing_key("token"));
        }
        Ok(Self {
            username,
            secrets,
            hostname: values.get("kattis", "hostname"),
            login: values.address("loginurl", "login")?,
            submit: values.address("submissionurl", "submit")?,
            submissions: values.address("submissionsurl", "submissions")?,
        })
    }

    /// Whether `site` is the Kattis site that this file is for.
    pub fn serves(&self, site: &Address) -> bool {
        site.origin() == self.login.origin()
            || self.hostname.as_ref().is_some_and(|host| host.eq_ignore_ascii_case(&site.host))
    }
}

/// The values in one or more `kattisrc` files, by `section.key`.
#[derive(Default)]
struct KattisrcValues(BTreeMap<String, String>);

impl KattisrcValues {
    /// Adds a file's values, which replace earlier ones.
    ///
    /// The file is read as Python's `configparser` reads it for the official client: quotes and
    /// backslashes are ordinary characters, a key may be in any letter case, and `%%` means `%`.
    fn add_file(&mut self, file: &Path) -> Result<()> {
        let options =
            ParseOption { enabled_quote: false, enabled_escape: false, ..ParseOption::default() };
        let ini = Ini::load_from_str_opt(&read_document(file)?, options).map_err(|error| {
            fault_at(Place::line(file, error.line), "not a valid line", KATTISRC_HELP)
        })?;
        for (section, keys) in &ini {
            for (key, value) in keys.iter() {
                let name = format!("{}.{}", section.unwrap_or_default(), key.to_lowercase());
                self.0.insert(name, value.replace("%%", "%"));
            }
        }
        Ok(())
    }

    fn get(&self, section: &str, key: &str) -> Option<String> {
        self.0.get(&format!("{section}.{key}")).cloned()
    }

    /// The address under `key` or, if there is none, that of `default_page` on the file's host.
    fn address(&self, key: &str, default_page: &str) -> Result<Address> {
        let url = match self.get("kattis", key) {
            Some(url) => url,
            None => {
                let host = self.get("kattis", "hostname").ok_or_else(|| missing_key("hostname"))?;
                format!("https://{host}/{default_page}")
            }
        };
        Address::parse(&url).with_context(|| format!("~/.kattisrc: {key}"))
    }
}

fn missing_key(key: &str) -> Error {
    fault(format!("~/.kattisrc has no {key}"), KATTISRC_HELP)
}

/// An account from a netrc file.
pub struct Account {
    pub login: String,
    pub password: String,
}

/// Whether a netrc file's `default` entry may be used. That entry matches any host, so it is safe
/// only for a host that the user picked.
#[derive(Clone, Copy, PartialEq)]
pub enum DefaultEntry {
    Allowed,
    Ignored,
}

/// Looks up the account for `site` in the user's netrc file, if they have one.
pub fn netrc(site: &Address, default_entry: DefaultEntry) -> Result<Option<Account>> {
    let Some(file) = netrc_file()? else { return Ok(None) };
    let text = read_document(&file)?;
    // The parser would take the words of a comment on a line of its own for keywords.
    let without_comments: String =
        text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with('#')).collect();
    let Ok(mut netrc) = without_comments.parse::<netrc::Netrc>() else {
        let help = "its lines look like `machine HOST login USER password SECRET`";
        return Err(fault_at(&file, "not a valid netrc file", help));
    };
    let mut entry = netrc.hosts.remove(site.host.trim_matches(['[', ']']));
    if entry.is_none() && default_entry == DefaultEntry::Allowed {
        entry = netrc.hosts.remove("default");
    }
    Ok(entry.map(|entry| Account { login: entry.login, password: entry.password }))
}

/// Finds the first that exists of the file in `NETRC`, `~/.netrc` and `~/_netrc`.
fn netrc_file() -> Result<Option<PathBuf>> {
    let home = home()?;
    let mut candidates = vec![home.join(".netrc"), home.join("_netrc")];
    if let Some(file) = std::env::var_os("NETRC") {
        candidates.insert(0, file.into());
    }
    Ok(candidates.into_iter().find(|file| file.exists()))
}

/// Looks up the token that `judge login` stored for `site`. If there is none, the error's help ends
/// with `how_to_get_one`.
pub fn token(site: &Address, judge: &str, how_to_get_one: &str) -> Result<String> {
    match read_tokens()?.remove(&site.origin()) {
        Some(token) => Ok(token),
        None => Err(fault(
            format!("no token is stored for {}", site.origin()),
            format!("run `judge login {judge} --instance {site}`, {how_to_get_one}"),
        )),
    }
}

/// Stores the token for `site` in a file that only the user can read, and returns that file's path.
pub fn store_token(site: &Address, token: &str) -> Result<PathBuf> {
    let file = token_file()?;
    let folder = file.parent().unwrap_or(&file);
    edit(folder, &file, Readers::OwnerOnly, |text| {
        let text = text.unwrap_or_default();
        parse_tokens(text, &file)?;
        let mut document: DocumentMut = text.parse()?;
        let mut token = Value::from(token);
        // A comment at the end of the old token's line stays.
        if let Some(old) = document.get(&site.origin()).and_then(Item::as_value) {
            *token.decor_mut() = old.decor().clone();
        }
        document[&site.origin()] = Item::Value(token);
        Ok(document.to_string())
    })?;
    Ok(file)
}

/// Reads all stored tokens. Their keys are origins and not hosts, so that a token for `https://` is
/// never sent over `http://`.
fn read_tokens() -> Result<BTreeMap<String, String>> {
    let file = token_file()?;
    if !file.exists() {
        return Ok(BTreeMap::new());
    }
    parse_tokens(&read_document(&file)?, &file)
}

fn parse_tokens(text: &str, file: &Path) -> Result<BTreeMap<String, String>> {
    let help = "its lines look like `\"https://dmoj.ca\" = \"TOKEN\"`";
    toml::from_str(text).map_err(|_| fault_at(file, "not a valid list of tokens", help))
}

fn token_file() -> Result<PathBuf> {
    Ok(user_folders::configuration()?.join("tokens.toml"))
}

//! Chooses a proxy from the environment, by curl's rules.

use std::net::IpAddr;

use anyhow::Result;
use ureq::Proxy;

use crate::address::Address;
use crate::message::fault;

/// The proxy for a site, and where it was set.
pub struct ChosenProxy {
    pub proxy: Proxy,
    /// The name of the environment variable that holds the proxy's address.
    pub variable: String,
}

/// An environment variable that is set and is not empty.
struct Variable {
    name: String,
    value: String,
}

/// Finds the proxy through which `site` is reached. Returns `None` for a direct connection.
pub fn for_site(site: &Address) -> Result<Option<ChosenProxy>> {
    if site.is_loopback() || is_exempt(site) {
        return Ok(None);
    }
    let for_scheme = if site.is_secure { "https_proxy" } else { "http_proxy" };
    let chosen = variable(for_scheme).or_else(|| variable("all_proxy"));
    let Some(Variable { name, value }) = chosen else { return Ok(None) };
    match Proxy::new(value.trim()) {
        Ok(proxy) => Ok(Some(ChosenProxy { proxy, variable: name })),
        // The value is not shown, because it may hold a password.
        Err(_) => Err(fault(
            format!("{name} is not the address of a proxy"),
            "write it as http://HOST:PORT or socks5h://HOST:PORT, or unset it",
        )),
    }
}

/// Reads a variable by its name in lower case or, failing that, in upper case.
fn variable(lower_case_name: &str) -> Option<Variable> {
    for name in [lower_case_name.to_owned(), lower_case_name.to_uppercase()] {
        if let Ok(value) = std::env::var(&name)
            && !value.is_empty()
        {
            return Some(Variable { name, value });
        }
    }
    None
}

/// Whether `no_proxy` lists the site.
fn is_exempt(site: &Address) -> bool {
    let Some(no_proxy) = variable("no_proxy") else { return false };
    let host = site.host.trim_matches(['[', ']']);
    no_proxy.value.split([',', ' ']).any(|entry| covers(entry, host))
}

/// Whether an entry of `no_proxy` covers `host`. An entry is a network such as `10.0.0.0/8`, a glob,
/// or a domain, which also covers its subdomains.
fn covers(entry: &str, host: &str) -> bool {
    let entry = entry.trim_matches(['.', '[', ']']).to_lowercase();
    if let Some((network, prefix_length)) = entry.split_once('/') {
        return is_in_network(host, network, prefix_length);
    }
    if entry.contains('*') {
        return glob::Pattern::new(&entry).is_ok_and(|glob| glob.matches(host));
    }
    !entry.is_empty() && (host == entry || host.ends_with(&format!(".{entry}")))
}

/// Whether `host` is an IP address whose first `prefix_length` bits are those of `network`.
fn is_in_network(host: &str, network: &str, prefix_length: &str) -> bool {
    let Ok(prefix_length) = prefix_length.parse::<u32>() else { return false };
    let shared_bits = match (host.parse::<IpAddr>(), network.parse::<IpAddr>()) {
        (Ok(IpAddr::V4(host)), Ok(IpAddr::V4(network))) => {
            (host.to_bits() ^ network.to_bits()).leading_zeros()
        }
        (Ok(IpAddr::V6(host)), Ok(IpAddr::V6(network))) => {
            (host.to_bits() ^ network.to_bits()).leading_zeros()
        }
        _ => return false,
    };
    shared_bits >= prefix_length
}

#[cfg(test)]
mod tests {
    use super::covers;

    #[test]
    fn an_exemption_covers_a_domain_a_glob_or_a_network() {
        for entry in ["oj.school.example", "School.example", ".school.example", "*.example", "*"] {
            assert!(covers(entry, "oj.school.example"), "{entry}");
        }
        for entry in ["", "hool.example", "oj.school", "10.0.0.0/8"] {
            assert!(!covers(entry, "oj.school.example"), "{entry}");
        }
        assert!(covers("10.0.0.0/8", "10.9.9.9") && !covers("10.0.0.0/8", "11.0.0.1"));
        assert!(covers("fd00::/8", "fd12::1") && !covers("fd00::/8", "10.0.0.1"));
    }
}

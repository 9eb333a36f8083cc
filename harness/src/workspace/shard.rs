//! Divides the problems between the machines of a CI run.

use std::str::FromStr;

use anyhow::{Error, Result, anyhow};

use crate::cache::Digest;

#[derive(Clone, Copy)]
pub struct Shard {
    number: u64,
    total: u64,
}

impl Shard {
    /// By the id alone, so that adding a problem moves no other.
    pub fn holds(self, id: &str) -> bool {
        Digest::of_bytes(id.as_bytes()).number() % self.total + 1 == self.number
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parsed = text.split_once('/').and_then(|(number, total)| {
            Some(Self { number: number.parse().ok()?, total: total.parse().ok()? })
        });
        parsed
            .filter(|shard| (1..=shard.total).contains(&shard.number))
            .ok_or_else(|| anyhow!("expected K/N with K from 1 to N, such as 2/4"))
    }
}

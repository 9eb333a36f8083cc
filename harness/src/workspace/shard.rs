//! Divides the problems between the machines of a CI run.

use std::str::FromStr;

use anyhow::{Error, Result, anyhow};

use crate::cache::Digest;

/// One machine's share of the problems. It is written `K/N`, for the Kth of N shares.
#[derive(Clone, Copy)]
pub struct Shard {
    /// The `K`, which counts from 1.
    number: u64,
    total: u64,
}

impl Shard {
    /// Whether the problem with this id is in the shard. That depends on the id alone, so adding a
    /// problem moves no other.
    pub fn holds(self, id: &str) -> bool {
        let hash = Digest::of_bytes(id.as_bytes()).number();
        hash % self.total + 1 == self.number
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some((number, total)) = text.split_once('/')
            && let Ok(number) = number.parse()
            && let Ok(total) = total.parse()
            && (1..=total).contains(&number)
        {
            return Ok(Self { number, total });
        }
        Err(anyhow!("expected K/N with K from 1 to N, such as 2/4"))
    }
}

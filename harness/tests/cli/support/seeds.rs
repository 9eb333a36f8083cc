//! The random choices of the seeded tests, which two environment variables can change.

use fastrand::Rng;

fn number_in(variable: &str) -> Option<u64> {
    let text = std::env::var(variable).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{variable} must be a number")))
}

/// The seed is 1, unless `JUDGE_SEED` gives another.
pub fn seed() -> u64 {
    number_in("JUDGE_SEED").unwrap_or(1)
}

pub fn rng() -> Rng {
    Rng::with_seed(seed())
}

/// How many rounds a test makes: its usual number, times `JUDGE_LONGER` if that is set.
pub fn rounds(usual: u64) -> u64 {
    usual * number_in("JUDGE_LONGER").unwrap_or(1)
}

/// One of the items, at random.
pub fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

//! Chooses how large each run's input is, and how large the brute force lets inputs be.

use fastrand::Rng;

use crate::cache::Digest;
use crate::shape::{Extent, InputSize};

/// The largest size that a generator is given, and the most values that a shape is asked for.
pub const LONGEST: u64 = 1_000_000;
/// The cap on inputs until the brute force shows that it needs one.
pub const NO_CAP: Extent = Extent { tests: u64::MAX, length: u64::MAX, bits: u64::BITS };
/// The limit on the lengths of plain inputs doubles after this many runs.
const RUNS_PER_DOUBLING: u64 = 80;
/// The limit on the lengths of the other inputs doubles sooner.
const RUNS_PER_QUICK_DOUBLING: u64 = 32;
/// No brute force is slow because of values with this few bits.
const FEW_BITS: u32 = 4;

/// Chooses the size of a plain input. Sizes start tiny and grow, up to `cap`. Large inputs stay rare,
/// because they are slow and most bugs do not need one.
pub fn size_for_run(seed: u64, run: u64, cap: Extent) -> InputSize {
    let mut rng = Rng::with_seed(Digest::of(&("size", seed, run)).number());
    let InputSize { length, bits, .. } = usual_size(NO_CAP, &mut rng);

    // The first runs are kept small whatever was drawn, so that the first failure is easy to read.
    let longest_so_far = match run / RUNS_PER_DOUBLING {
        0 => 1 + run / 10,
        doublings => InputSize::TINY << doublings.min(20),
    };
    let most_bits_so_far = 1 + (run / 2).min(63) as u32;
    capped(length.min(longest_so_far), bits.min(most_bits_so_far), cap)
}

/// Lowers a cap to what a search allows at this run. Sizes rise by steps, so that a slow brute force
/// shows its limit on an input that is only a little too large.
pub fn cap_so_far(run: u64, cap: Extent) -> Extent {
    let length = InputSize::TINY << (run / RUNS_PER_QUICK_DOUBLING).min(20);
    let bits = run.saturating_mul(2).min(u64::BITS.into()) as u32;
    Extent { length: length.min(cap.length), bits: bits.min(cap.bits), ..cap }
}

/// Chooses a size. Half of the lengths are tiny. The others follow a power law, so a few are large.
pub fn usual_size(cap: Extent, rng: &mut Rng) -> InputSize {
    let length = if rng.bool() {
        rng.u64(1..=InputSize::TINY)
    } else {
        (InputSize::TINY as f64 / rng.f64().powf(1.5)) as u64
    };
    let bits = if rng.bool() { rng.u32(1..=6) } else { rng.u32(7..128) };
    capped(length, bits, cap)
}

/// Chooses a size of any magnitude, since some bugs need nearly the greatest.
pub fn large_size(cap: Extent, rng: &mut Rng) -> InputSize {
    let longest = cap.length.min(LONGEST) as f64;
    let shortest = longest.min(2.0 * InputSize::TINY as f64);
    // The square favours the lesser magnitudes, which cost far less.
    let length = shortest * (longest / shortest).powf(rng.f64().powi(2));
    let bits = if rng.u8(..4) == 0 { rng.u32(1..=20) } else { u64::BITS };
    capped(length.round() as u64, bits, cap)
}

/// Makes the size that is as near to this length and these bits as the cap allows.
pub fn capped(length: u64, bits: u32, cap: Extent) -> InputSize {
    InputSize::new(length.min(cap.length).min(LONGEST), bits.min(cap.bits))
}

/// Returns whether an input keeps to a cap.
pub fn is_within(extent: Extent, cap: Extent) -> bool {
    extent.tests <= cap.tests && extent.length <= cap.length && extent.bits <= cap.bits
}

/// Lowers `cap` after the brute force could not bear an input of the extent `failed`. It blames what
/// goes beyond all the inputs that have `passed`. Returns `None` if the cap can go no lower.
pub fn lowered(cap: Extent, failed: Extent, passed: Extent) -> Option<Extent> {
    let length = failed.length.min(cap.length);
    let bits = failed.bits.min(cap.bits);
    let is_longest = length > passed.length;
    let are_values_to_blame = match (is_longest, bits > passed.bits) {
        (true, false) => false,
        (false, true) => true,
        _ => length <= InputSize::TINY,
    };
    if failed.tests.min(cap.tests) > InputSize::TINY {
        Some(Extent { tests: failed.tests.min(cap.tests) / 8, ..cap })
    } else if bits > FEW_BITS && are_values_to_blame {
        Some(Extent { bits: bits * 2 / 3, ..cap })
    } else if length > InputSize::TINY {
        Some(Extent { length: length / 2, ..cap })
    } else if length > 1 {
        Some(Extent { length: length - 1, ..cap })
    } else {
        None
    }
}

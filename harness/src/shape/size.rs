//! How large an input the generator is asked for.

/// The size of a generated input. The shape's own bounds always come first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InputSize {
    /// About how long arrays and the like may be. Nested lengths share this between them.
    pub length: u64,
    /// Values stay within `2^bits` of the allowed value that is nearest to 0.
    pub bits: u32,
    /// No length goes past this, unless its lower bound does.
    pub cap: u64,
    /// The fraction of each sum's limit that may be used.
    pub share: f64,
}

impl InputSize {
    /// The largest inputs that the shape allows.
    pub const MAXIMUM: Self = Self { length: u64::MAX, bits: 64, cap: u64::MAX, share: 1.0 };
    /// Lengths up to this cost next to nothing, however they nest.
    pub const TINY: u64 = 8;

    /// Makes a size with no cap, at which sums may reach their limits.
    pub fn new(length: u64, bits: u32) -> Self {
        Self { length, bits, ..Self::MAXIMUM }
    }

    /// Returns whether lengths are to be as large as the shape and the cap allow.
    pub fn is_full(self) -> bool {
        self.length == u64::MAX
    }
}

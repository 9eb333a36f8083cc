//! How far a guess goes beyond what its samples show.

/// The bounds that statements usually have.
const ROUND_BOUNDS: [i64; 8] = [10, 20, 100, 1000, 10_000, 100_000, 1_000_000, USUAL_GREATEST];
const USUAL_GREATEST: i64 = 1_000_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Values stay within the range of the samples, and whatever all of those show is kept.
    Samples,
    /// Bounds are rounded outwards.
    Near,
    /// Values that are not small go as far as they usually do.
    Far,
}

impl Reach {
    /// What has to be allowed for the inputs to be valid.
    pub fn assumption(self) -> Option<&'static str> {
        match self {
            Self::Samples => None,
            Self::Near => Some("counts from 1 to 100, round bounds, repeats and whole alphabets"),
            Self::Far => {
                Some("counts from 1 to 1000, values up to 10^9, repeats and whole alphabets")
            }
        }
    }

    /// The range of a count. Samples are tiny, so even the narrowest goes beyond them.
    pub(super) fn counts(self, least: i64, greatest: i64) -> (i64, i64) {
        let (low, high) = match self {
            Self::Samples => (3, 8),
            Self::Near => (1, 100),
            Self::Far => (1, 1000),
        };
        (least.min(low), greatest.max(high))
    }

    pub(super) fn values(self, least: i64, greatest: i64) -> (i64, i64) {
        /// Such small values are mostly kinds or digits, which the samples show in full.
        const FEW: i64 = 9;
        if self == Self::Samples || least == greatest || greatest.max(least.saturating_neg()) <= FEW
        {
            return (least, greatest);
        }
        let widened = |end: i64| match ROUND_BOUNDS.into_iter().find(|&bound| bound >= end) {
            Some(_) if self == Self::Far && end > 20 => USUAL_GREATEST,
            rounded => rounded.unwrap_or(end),
        };
        let low = if least < 0 { -widened(least.saturating_neg()) } else { least.min(1) };
        (low, if greatest > 0 { widened(greatest) } else { greatest })
    }

    /// Whether some letters of one class, such as `a-z`, stand for the whole class.
    pub(super) fn takes_whole_class(self, letters: usize, first_of_class: char) -> bool {
        /// With more letters than this, the samples themselves suggest it.
        const MOST_LISTED: usize = 5;
        // Two letters, or a few capitals, are mostly all that there are.
        letters > MOST_LISTED || (self != Self::Samples && letters > 2 && first_of_class == 'a')
    }
}

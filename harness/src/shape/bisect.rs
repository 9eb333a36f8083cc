//! Binary search for the point at which a condition on integers changes.

/// Returns the least value in `low..=high` that satisfies `holds`, or `high` if none does.
/// Once `holds` is true, it must stay true for every greater value.
pub fn least_where(low: i128, high: i128, mut holds: impl FnMut(i128) -> bool) -> i128 {
    if holds(low) {
        return low;
    }
    let mut bad = low;
    let mut good = high;
    while good - bad > 1 {
        let middle = bad.midpoint(good);
        if holds(middle) {
            good = middle;
        } else {
            bad = middle;
        }
    }
    good
}

/// Returns the greatest value in `low..=high` that satisfies `holds`, or `low` if none does.
/// Once `holds` is false, it must stay false for every greater value.
pub fn greatest_where(low: i64, high: i64, mut holds: impl FnMut(i64) -> bool) -> i64 {
    let holds_negated = |negated: i128| holds(-negated as i64);
    let negated = least_where(-i128::from(high), -i128::from(low), holds_negated);
    -negated as i64
}

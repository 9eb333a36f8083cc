//! What the number that a checker gives means for a case.

use serde::Serialize;

use super::rounded;
use crate::verdict::Verdict;

/// As a checker gave it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// From 0 to 1.
    Share(f64),
    /// On the problem's own scale.
    Points(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum ScoreScale {
    /// The case's own answer shows which number is a full score. Failing that, it is this one.
    Unstated(Option<f64>),
    OutOf(f64),
    /// The number itself is the score. Less than `top` is only part of what it could be.
    Open {
        top: Option<f64>,
        is_required: bool,
    },
    /// The format allows no score here.
    PassFail,
    /// The case has no points of its own, so only a share means anything.
    Shares,
    /// A score may be given, and does not count.
    Ignored,
}

impl Default for ScoreScale {
    fn default() -> Self {
        Self::Unstated(None)
    }
}

impl ScoreScale {
    /// `of_answer` is what the checker gives the case's own answer, which is then a full score.
    pub fn settled(self, points: f64, of_answer: Option<Number>) -> Self {
        let Self::Unstated(stated) = self else { return self };
        Self::OutOf(match (of_answer, stated) {
            (Some(Number::Points(full)), _) if full > 0.0 => full.max(points),
            (_, Some(full)) => full,
            // This checker has another way to give a full score, so its one point is not that.
            (Some(Number::Share(_)), None) if points == 1.0 => 100.0,
            _ if points <= 1.0 => 1.0,
            _ => 100.0,
        })
    }

    /// The verdict and the score of a case that the checker did not reject, or what is wrong.
    pub fn apply(self, number: Option<Number>) -> Result<(Verdict, Option<f64>), String> {
        use Number::*;
        let share = match (self, number) {
            (Self::Open { is_required: true, .. }, None) => return Err("gave no score".into()),
            (_, None) | (Self::Ignored, _) | (Self::Shares, Some(Points(_))) => {
                return Ok((Verdict::Accepted, None));
            }
            (Self::PassFail, _) => {
                return Err("gave a score, but this case is only to pass or fail".into());
            }
            (_, Some(Share(value) | Points(value))) if !value.is_finite() => {
                return Err("gave a score that is not a number".into());
            }
            (Self::Open { top, .. }, Some(Points(points))) => {
                let is_partial = top.is_some_and(|top| rounded(points) < rounded(top));
                return Ok((
                    if is_partial { Verdict::PartlyCorrect } else { Verdict::Accepted },
                    Some(points),
                ));
            }
            (Self::Open { .. }, Some(Share(_))) => {
                return Err("gave a share of a score that has no maximum".into());
            }
            (_, Some(Share(share))) => share,
            (Self::OutOf(0.0), Some(Points(0.0))) => 1.0,
            (Self::OutOf(full), Some(Points(points))) => points / full,
            (Self::Unstated(_), Some(Points(points))) => {
                return self.settled(points, None).apply(number);
            }
        };
        match rounded(share) {
            1.0 => Ok((Verdict::Accepted, Some(1.0))),
            0.0..1.0 => Ok((Verdict::PartlyCorrect, Some(share))),
            _ => Err(format!(
                "gave {}% of a full score; if there is none, set `objective`",
                rounded(share * 100.0)
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Number::*, ScoreScale::*, Verdict::*};

    #[test]
    fn a_number_means_what_the_scale_says() {
        let open = |top| Open { top, is_required: true };
        for row @ (scale, number, expected) in [
            (Unstated(None), None, Some((Accepted, None))),
            (Unstated(None), Some(Share(0.25)), Some((PartlyCorrect, Some(0.25)))),
            (Unstated(None), Some(Share(1.5)), None),
            (Unstated(None), Some(Points(0.5)), Some((PartlyCorrect, Some(0.5)))),
            (Unstated(None), Some(Points(50.0)), Some((PartlyCorrect, Some(0.5)))),
            (Unstated(None), Some(Points(101.0)), None),
            (Unstated(Some(4.0)), Some(Points(1.0)), Some((PartlyCorrect, Some(0.25)))),
            (Unstated(Some(4.0)), Some(Points(5.0)), None),
            (
                Unstated(None).settled(1.0, Some(Share(1.0))),
                Some(Points(1.0)),
                Some((PartlyCorrect, Some(0.01))),
            ),
            (Shares, Some(Share(0.5)), Some((PartlyCorrect, Some(0.5)))),
            (Shares, Some(Points(0.5)), Some((Accepted, None))),
            (
                Unstated(None).settled(1.0, Some(Points(10.0))),
                Some(Points(1.0)),
                Some((PartlyCorrect, Some(0.1))),
            ),
            (OutOf(0.3), Some(Points(0.1 + 0.2)), Some((Accepted, Some(1.0)))),
            (OutOf(5.0), Some(Points(-1.0)), None),
            (open(None), Some(Points(-7.0)), Some((Accepted, Some(-7.0)))),
            (open(Some(9.0)), Some(Points(7.0)), Some((PartlyCorrect, Some(7.0)))),
            (open(None), Some(Points(f64::NAN)), None),
            (open(None), None, None),
            (PassFail, Some(Share(1.0)), None),
        ] {
            assert_eq!(scale.apply(number).ok(), expected, "{row:?}");
        }
    }
}

//! Turns the number that a checker gives into a case's verdict and score.
//!
//! Checkers disagree on what a number means: 1 may be a full score, or one point out of 100. Each
//! case therefore has a [`ScoreScale`], which says how to read it.

use serde::Serialize;

use super::rounded;
use crate::verdict::Verdict;

/// A score as the checker gave it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CheckerScore {
    /// A share of the full score, from 0 to 1.
    Share(f64),
    /// Points on the problem's own scale.
    Points(f64),
}

/// What a checker's number means for one case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum ScoreScale {
    /// The problem does not say how many points are a full score, so [`Self::settled`] has to work
    /// that out. The number is what the case is worth, if that is known.
    Unstated(Option<f64>),
    /// This many points are a full score.
    OutOf(f64),
    /// The points themselves are the score, and are not turned into a share.
    Open {
        /// The best possible score, if there is one. A lower score is only partly correct.
        top: Option<f64>,
        /// Whether it is an error for the checker to give no score.
        is_required: bool,
    },
    /// The case can only pass or fail, and it is an error for the checker to give a score.
    PassFail,
    /// The case has no points of its own, so a share counts and points are ignored.
    Shares,
    /// The checker may give a score, but it does not count.
    Ignored,
}

impl Default for ScoreScale {
    fn default() -> Self {
        Self::Unstated(None)
    }
}

/// A case's verdict and its score, or else what the checker did wrong. The error's text is written
/// to follow the checker's name.
type Scored = Result<(Verdict, Option<f64>), String>;

impl ScoreScale {
    /// Decides on the full score of an `Unstated` scale. Any other scale is returned as it is.
    ///
    /// `points` is what the checker gave the output. `for_answer` is what it gives the case's own
    /// answer, which is taken to deserve a full score.
    pub fn settled(self, points: f64, for_answer: Option<CheckerScore>) -> Self {
        let Self::Unstated(case_points) = self else {
            return self;
        };
        let full_score = match (for_answer, case_points) {
            // An output may be better than the answer, and then has a full score too.
            (Some(CheckerScore::Points(answer_points)), _) if answer_points > 0.0 => {
                answer_points.max(points)
            }
            (_, Some(case_points)) => case_points,
            // The checker accepts the answer without giving points, so `points 1` means 1 of 100,
            // and not a full score.
            (Some(CheckerScore::Share(_)), None) if points == 1.0 => 100.0,
            _ if points <= 1.0 => 1.0,
            _ => 100.0,
        };
        Self::OutOf(full_score)
    }

    /// Gives the verdict and the score of a case whose output the checker did not reject. The score
    /// is a share from 0 to 1, except on an `Open` scale.
    pub fn apply(self, number: Option<CheckerScore>) -> Scored {
        use CheckerScore::{Points, Share};
        const ACCEPTED_WITHOUT_SCORE: Scored = Ok((Verdict::Accepted, None));

        let Some(number) = number else {
            return match self {
                Self::Open { is_required: true, .. } => Err("gave no score".into()),
                _ => ACCEPTED_WITHOUT_SCORE,
            };
        };
        match (self, number) {
            (Self::Ignored, _) | (Self::Shares, Points(_)) => ACCEPTED_WITHOUT_SCORE,
            (Self::PassFail, _) => {
                Err("gave a score, but this case is only to pass or fail".into())
            }
            (_, Share(value) | Points(value)) if !value.is_finite() => {
                Err("gave a score that is not a number".into())
            }
            (Self::Open { top, .. }, Points(points)) => score_as_points(points, top),
            (Self::Open { .. }, Share(_)) => {
                Err("gave a share of a score that has no maximum".into())
            }
            (_, Share(share)) => score_as_share(share),
            // Zero out of zero is all that such a case can get.
            (Self::OutOf(0.0), Points(0.0)) => score_as_share(1.0),
            (Self::OutOf(full_score), Points(points)) => score_as_share(points / full_score),
            (Self::Unstated(_), Points(points)) => self.settled(points, None).apply(Some(number)),
        }
    }
}

/// Scores a case on an `Open` scale whose best score is `top`.
fn score_as_points(points: f64, top: Option<f64>) -> Scored {
    let is_partial = top.is_some_and(|top| rounded(points) < rounded(top));
    let verdict = if is_partial { Verdict::PartlyCorrect } else { Verdict::Accepted };
    Ok((verdict, Some(points)))
}

/// Scores a case that earned this `share` of a full score, which has to be from 0 to 1.
fn score_as_share(share: f64) -> Scored {
    match rounded(share) {
        1.0 => Ok((Verdict::Accepted, Some(1.0))),
        0.0..1.0 => Ok((Verdict::PartlyCorrect, Some(share))),
        _ => {
            let percent = rounded(share * 100.0);
            Err(format!("gave {percent}% of a full score; if there is none, set `objective`"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{CheckerScore::*, ScoreScale::*, Verdict::*};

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

//! The area under the ROC curve of weighted predictions: the chance that a positive outscores a negative, with ties halved.
//!
//! ```text
//! cargo run --release --example roc_auc -- [seq|par|sim|cuda]
//! ```
#![forbid(unsafe_code)]

use scramjet::Result;
use scramjet::prelude::*;
use std::cmp::Reverse;

scramjet::kernels!();

/// Gives `None` unless both classes have some weight.
fn roc_auc<P: Policy>(
    on: &P,
    scores: View<f32, P::Space>,
    labels: View<bool, P::Space>,
    weights: impl Input<P::Space, Item = f64>,
) -> Result<Option<f64>> {
    let len = zip((scores, labels)).try_len()?;
    let order = argsort_on(on, scores, Reverse)?;

    // The weights of the false and of the true positives, as the threshold falls past each prediction.
    let split = zip((labels, weights)).map(|(label, weight)| if label { (0.0, weight) } else { (weight, 0.0) });
    let mut sums = Vector::with_capacity(on, len)?;
    inclusive_scan(on, split.permute(&order), sums.spare(), |a, b| (a.0 + b.0, a.1 + b.1))?;

    // Equal scores pass together, so the curve has a point after the last of them. It is walked from its end.
    let mut points = Vector::with_capacity(on, len)?;
    unique_by_key_copy(on, scores.permute(&order).rev(), sums.view().rev(), discard(), points.spare())?;

    let Some((negatives, positives)) = get(on, &points, 0)? else { return Ok(None) };
    let earlier = points.slice(1..).chain(constant((0.0, 0.0)));
    let trapezoids = zip((&points, earlier)).map(|(b, a)| (b.0 - a.0) * (a.1 + b.1) / 2.0);
    let area = reduce(on, trapezoids, 0.0, op::plus)?;
    Ok((negatives > 0.0 && positives > 0.0).then(|| area / (negatives * positives)))
}

fn main() -> Result<()> {
    let on: Auto = std::env::args().nth(1).as_deref().unwrap_or("auto").parse()?;
    let (scores, labels) = ([0.9, 0.5, 0.5, 0.1], [true, true, false, false]);
    let given =
        (Vector::from_slice(&on, &scores)?, Vector::from_slice(&on, &labels)?, Vector::from_slice(&on, &[1.0; 4])?);
    let area = roc_auc(&on, given.0.view(), given.1.view(), &given.2)?;
    println!("on {on}: scores {scores:?} with labels {labels:?} give {area:?}");
    Ok(())
}

#[cfg(test)]
#[path = "../tests/support/mod.rs"]
mod support;

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::vec;
    use support::{for_any, under_every_policy};

    under_every_policy!(cases);

    /// From the definition, for scores that are whole numbers below 200.
    fn model(scores: &[f32], labels: &[bool], weights: &[f64]) -> f64 {
        let mut by_score = [[0.0; 200]; 2];
        (0..scores.len()).for_each(|i| by_score[usize::from(labels[i])][scores[i] as usize] += weights[i]);
        let [negative, positive] = by_score;
        let wins: f64 = (0..200).map(|s| positive[s] * (negative[..s].iter().sum::<f64>() + negative[s] / 2.0)).sum();
        wins / (negative.iter().sum::<f64>() * positive.iter().sum::<f64>())
    }

    fn cases(on: &Auto) -> Result<()> {
        let of = |scores: &[f32], labels: &[bool], weights: &[f64]| {
            let (scores, labels) = (Vector::from_slice(on, scores)?, Vector::from_slice(on, labels)?);
            roc_auc(on, scores.view(), labels.view(), &Vector::from_slice(on, weights)?)
        };
        assert_eq!(of(&[0.9, 0.5, 0.5, 0.1], &[true, true, false, false], &[1.0; 4])?, Some(0.875));
        assert_eq!(of(&[0.5; 3], &[true, false, false], &[1.0; 3])?, Some(0.5));
        assert_eq!([of(&[0.1, 0.2], &[true; 2], &[1.0; 2])?, of(&[], &[], &[])?], [None; 2]);
        assert!(matches!(of(&[0.1], &[true], &[1.0; 2]), Err(scramjet::Error::LengthMismatch { .. })));
        // Whole weights keep every sum exact.
        for_any(1, (vec(0..200u8, 12_001), vec(0..250u8, 12_001), vec(0..5u8, 12_001)), |(scores, bars, weights)| {
            let labels = Vec::from_iter(scores.iter().zip(&bars).map(|(score, bar)| score > bar));
            let scores = Vec::from_iter(scores.into_iter().map(f32::from));
            let weights = Vec::from_iter(weights.into_iter().map(f64::from));
            assert_eq!(of(&scores, &labels, &weights)?, Some(model(&scores, &labels, &weights)));
            Ok(())
        });
        Ok(())
    }
}

//! Chooses one value.

use super::{Drawn, Hint, Pen};
use crate::shape::decimal::Decimal;
use crate::shape::interval::Bounds;
use crate::shape::sort_key::SortKey;
use crate::shape::{Leaf, Longest, Node, Number, NumberKind};

impl Pen<'_> {
    /// Chooses and binds it, and writes nothing.
    pub(super) fn number(&mut self, number: &Number, hint: Hint) -> Drawn<Leaf> {
        let Bounds { low, high } = self.scope.bounds(number)?;
        if low > high {
            let [low, high] = [low, high].map(|bound| Decimal::new(bound, number.places));
            return Err(number.position.error(
                format!("`{}` comes to {low}..={high}, which is empty", number.text),
                "tighten the bounds of the names in it",
            ));
        }
        // A count such as the `n` of `[0; n]` has had its say where n was chosen.
        let is_given = !number.is_range && number.kind != NumberKind::Value;
        let kind = if is_given { NumberKind::Value } else { self.shape.kind_of(number) };
        let wish = if is_given { low } else { self.wish(number, kind, (low, high), hint) };
        let mut value = self.moved(wish, (low, high), kind);

        let bounded_by = self.leaves_in(&number.high).first().copied();
        for &name in &number.variables {
            value = self.affordable(name, (low, high), value);
            self.leaf_of[name] = bounded_by.filter(|_| !number.is_range).unwrap_or(self.leaves);
        }
        if kind != NumberKind::Value && value > self.longest.value {
            self.longest = Longest { variable: number.variables.last().copied(), value };
        }
        self.scope.bind(number, value);
        Ok(self.leaf(value, 0.clamp(low, high), bounded_by))
    }

    fn wish(
        &mut self,
        number: &Number,
        kind: NumberKind,
        (low, high): (i64, i64),
        hint: Hint,
    ) -> i64 {
        let Some(chance) = &mut self.chance else { return hinted(hint, (low, high)) };
        if kind != NumberKind::Value {
            let max_product =
                number.variables.iter().find_map(|&name| self.shape.variables[name].max_product);
            let side = max_product
                .filter(|_| chance.wants_square())
                .and_then(|max_product| max_product.checked_isqrt()?.try_into().ok());
            let high = side.unwrap_or(high).clamp(low, high);
            return chance.length(low, high, kind, !self.scope.totals.is_empty());
        }
        let is_alone = self.loops.iter().all(|open| open.count == 1);
        if is_alone && number.high.variables().is_empty() && chance.wants_greatest(number.site) {
            return high;
        }
        chance.decimal(number.site, low, high, number.places)
    }

    /// One of so many. They are all as likely, unless a site gives them a style.
    pub(super) fn pick(&mut self, site: Option<usize>, count: usize, hint: Hint) -> Leaf {
        let last = count as i64 - 1;
        let wish = match (&mut self.chance, site) {
            (Some(chance), Some(site)) => chance.value(site, 0, last),
            (Some(chance), None) => chance.rng.i64(0..=last),
            (None, _) => hinted(hint, (0, last)),
        };
        let value = self.moved(wish, (0, last), NumberKind::Value);
        self.leaf(value, 0, None)
    }

    pub(super) fn write_number(&mut self, value: i64, places: u32) {
        self.scope.recorder.push(|| SortKey::number(value, places));
        self.write(Decimal::new(value, places));
    }
}

fn hinted(hint: Hint, (low, high): (i64, i64)) -> i64 {
    hint.and_then(Node::value).unwrap_or(0).clamp(low, high)
}

//! Writes an array, with its order, or as a string if its elements are characters.

use super::conditions::where_clause;
use super::expressions::Place;
use super::variables::VariableId;
use super::{Spacing, Writer, has_word, quoted};
use crate::statement::formula::Expr;
use crate::statement::layout::Span;

impl Writer<'_> {
    pub(super) fn array(&mut self, variable: VariableId, span: &Span) -> Result<String, String> {
        if let Some(alphabet) = self.joined_alphabet(variable) {
            return self.joined_array(variable, span, &alphabet);
        }
        if let Some(shuffled) = self.shuffled_array(variable, span) {
            return Ok(shuffled);
        }
        // An element with a fixed value is an item of its own, since chance would never give it.
        let traits = self.knowledge.traits[variable].clone();
        let first = self.fixed_element(variable, traits.first_element);
        let last = self.fixed_element(variable, traits.last_element);
        let others = Span {
            first: span.first.clone().plus(i128::from(first.is_some())),
            last: span.last.clone().plus(-i128::from(last.is_some())),
        };
        let others = self.elements(variable, &others)?;
        let parts: Vec<_> = [first, Some(others), last].into_iter().flatten().collect();
        Ok(parts.join(", "))
    }

    fn fixed_element(
        &mut self,
        variable: VariableId,
        known: Option<(Expr, usize)>,
    ) -> Option<String> {
        let (value, fact) = known?;
        let text = self.expression(&value, Place::CountOf(variable))?;
        self.used.insert(fact);
        Some(text)
    }

    fn elements(&mut self, variable: VariableId, span: &Span) -> Result<String, String> {
        let count = self.count(&span.count(), variable)?;
        let traits = self.knowledge.traits[variable].clone();
        let is_distinct = traits.special_value.is_none() && self.take_distinct(&[variable]);
        let element = self.value(variable)? + &where_clause(&self.conditions(variable));
        let index = self.index_of_elements(variable);
        if has_word(&element, index) {
            let order = self.order_words(variable, is_distinct);
            return Ok(format!("{order}[{element}; {}]", self.indices(index, span, variable)?));
        }
        if let Some(((), fact)) = traits.falling {
            self.used.insert(fact);
            let rising = format!("rising_{}", self.variables.all[variable].label);
            let distinct = if is_distinct { "distinct " } else { "" };
            self.hidden_lines.push(format!("let {rising}: sorted {distinct}[{element}; {count}]"));
            return Ok(format!("[{rising}[len({rising})-1-{index}]; {index} in 0..{count}]"));
        }
        if is_distinct && traits.sorted.is_none() {
            if element == format!("1..={count}") {
                return Ok(format!("permutation({count})"));
            }
            if element == format!("0..={count}-1") {
                return Ok(format!("permutation(0..{count})"));
            }
        }
        Ok(format!("{}[{element}; {count}]", self.order_words(variable, is_distinct)))
    }

    /// Writes an array that has the elements of an earlier one, in a hidden order.
    fn shuffled_array(&mut self, variable: VariableId, span: &Span) -> Option<String> {
        let (original, fact) = self.knowledge.traits[variable].original.as_ref()?;
        let [source] = self.variables.named(original)[..] else { return None };
        let all = &self.variables.all;
        let is_alike = source < variable && all[source].elements == all[variable].elements;
        if !is_alike || !self.is_number(source) {
            return None;
        }
        let count = self.count(&span.count(), variable).ok()?;
        let order = format!("order_{}", all[variable].label);
        self.hidden_lines.push(format!("let {order}: permutation(0..{count})"));
        self.used.insert(*fact);
        self.use_bounds_of(variable);
        let index = self.index_of_elements(variable);
        Some(format!("[{}[{order}[{index}]]; {index} in 0..{count}]", all[source].label))
    }

    fn joined_array(
        &mut self,
        variable: VariableId,
        span: &Span,
        alphabet: &str,
    ) -> Result<String, String> {
        let traits = self.knowledge.traits[variable].clone();
        let is_stated = traits.alphabet.is_some()
            || traits.values.is_some()
            || self.ranges.of_variable(variable).high.is_some()
                && !self.knowledge.is_text(variable);
        if !is_stated {
            self.assumed_alphabet(variable);
        }
        self.used.extend(traits.text_facts);
        self.used.extend(traits.values.map(|(_, fact)| fact));
        self.use_bounds_of(variable);
        Ok(format!("string({}; {})", quoted(alphabet), self.count(&span.count(), variable)?))
    }

    /// Counts the bounds of an array's elements as kept, where those come from elsewhere than a range.
    fn use_bounds_of(&mut self, variable: VariableId) {
        let own = self.knowledge.bounds.iter().filter(|bound| bound.variable == variable);
        self.used.extend(own.filter_map(|bound| bound.fact));
    }

    /// The alphabet of an array whose elements are characters with no spaces between them.
    pub(super) fn joined_alphabet(&self, variable: VariableId) -> Option<String> {
        let traits = &self.knowledge.traits[variable];
        let range = self.ranges.of_variable(variable);
        let are_digits_joined = self.options.spacing == Spacing::JoinedDigits;
        if let Some((values, _)) = &traits.values {
            let is_joined = if self.words_of(variable).is_some() {
                self.options.spacing != Spacing::SpacedLetters
            } else {
                are_digits_joined
            };
            let mut letters: Vec<_> = values.iter().map(String::as_str).collect();
            letters.sort_by_key(|letter| *letter != "-");
            return (is_joined && letters.iter().all(|letter| letter.len() == 1))
                .then(|| letters.concat());
        }
        if self.knowledge.is_text(variable) {
            let is_joined = range.high.is_none_or(|length| length == 1)
                && self.options.spacing != Spacing::SpacedLetters;
            return is_joined.then(|| {
                traits.alphabet.clone().unwrap_or(self.options.alphabet_of_samples.clone())
            });
        }
        match (range.low, range.high) {
            (Some(low @ 0..=9), Some(high @ 0..=9)) if are_digits_joined => {
                Some(format!("{low}-{high}"))
            }
            (None, None) if traits.permutation.is_none() && are_digits_joined => {
                Some(self.options.alphabet_of_samples.clone())
            }
            _ => None,
        }
    }

    /// The `sorted` and the `distinct` that stand before an array or some rows.
    pub(super) fn order_words(&mut self, first: VariableId, is_distinct: bool) -> String {
        let sorted = self.knowledge.traits[first].sorted;
        self.used.extend(sorted.map(|(_, fact)| fact));
        let sorted = if sorted.is_some() { "sorted " } else { "" };
        format!("{sorted}{}", if is_distinct { "distinct " } else { "" })
    }

    /// Whether exactly these variables are said to be distinct. The facts that say so count as used.
    pub(super) fn take_distinct(&mut self, variables: &[VariableId]) -> bool {
        let mut is_distinct = false;
        for distinct in &self.knowledge.distinct {
            if distinct.variables == variables && !distinct.is_of_grid {
                self.used.insert(distinct.fact);
                is_distinct = true;
            }
        }
        is_distinct
    }
}

//! Writes the items of a line, and its conditions.

use super::bounds::Side;
use super::expressions::Place;
use super::variables::VariableId;
use super::{Spacing, Writer, has_word};
use crate::statement::facts::Fact;
use crate::statement::formula::Expr;
use crate::statement::layout::{Item, Span};

impl Writer<'_> {
    pub(super) fn line(&mut self, items: &[Item]) -> Result<String, String> {
        let mut texts = Vec::new();
        let mut conditions = Vec::new();
        for item in items {
            if let Item::Fixed(word) = item {
                texts.push(quoted_unless_number(word));
                continue;
            }
            let variable = self.next_variable;
            self.next_variable += 1;
            let text = match item {
                Item::Array(_, span) => self.array(variable, span)?,
                _ => {
                    let text = self.value(variable)?;
                    conditions.extend(self.conditions(variable));
                    text
                }
            };
            let label = &self.variables.all[variable].label;
            texts.push(if self.is_nameable(variable) { format!("{label}: {text}") } else { text });
        }
        Ok(texts.join(", ") + &where_clause(&conditions))
    }

    /// Whether a shape can give a variable a name. It cannot for a word, or for an array of strings.
    pub(super) fn is_nameable(&self, variable: VariableId) -> bool {
        let is_array = self.variables.all[variable].elements.is_some();
        if is_array && self.joined_alphabet(variable).is_some() {
            return true;
        }
        let is_array_of_strings = is_array && self.knowledge.is_text(variable);
        self.words_of(variable).is_none() && !is_array_of_strings
    }

    /// The values of a variable, if they are listed and some are no numbers.
    fn words_of(&self, variable: VariableId) -> Option<&Vec<String>> {
        let (values, _) = self.knowledge.traits[variable].values.as_ref()?;
        values.iter().any(|value| value.parse::<i64>().is_err()).then_some(values)
    }

    /// Writes a variable, or one element of it.
    pub(super) fn value(&mut self, variable: VariableId) -> Result<String, String> {
        let traits = self.knowledge.traits[variable].clone();
        if let Some((values, fact)) = traits.values {
            self.used.insert(fact);
            let values: Vec<_> = values.iter().map(|value| quoted_unless_number(value)).collect();
            return Ok(values.join(" | "));
        }
        if !traits.text_facts.is_empty() {
            self.used.extend(traits.text_facts);
            let alphabet = traits.alphabet.unwrap_or_else(|| self.assumed_alphabet(variable));
            let length = self.range(variable, Some(1));
            let length = length.or_else(|fault| self.assumed_length(variable).ok_or(fault))?;
            return Ok(format!("string(\"{alphabet}\"; {length})"));
        }
        if let Some(digits) = self.digits_of_long_number(variable) {
            return Ok(format!("number(1..={digits})"));
        }
        let is_count = self.counts.contains(&variable);
        let range = self.range(variable, is_count.then_some(1))?;
        match traits.decimal_places {
            Some((places, fact)) => {
                self.used.insert(fact);
                Ok(format!("real({range}; {places})"))
            }
            None => Ok(range),
        }
    }

    fn assumed_alphabet(&mut self, variable: VariableId) -> String {
        let label = &self.variables.all[variable].label;
        self.assumptions.push(format!("the characters of {label} are those of the samples"));
        self.options.alphabet_of_samples.clone()
    }

    /// A string of no stated length usually has that of the first number before it. The samples will tell.
    fn assumed_length(&mut self, string: VariableId) -> Option<String> {
        let all = &self.variables.all;
        let first = (0..string).find(|&id| all[id].blocks == all[string].blocks)?;
        if all[first].elements.is_some() || self.knowledge.is_text(first) {
            return None;
        }
        let length = all[first].label.clone();
        self.assumptions.push(format!("the length of {} is {length}", all[string].label));
        Some(length)
    }

    /// How many digits a number has, if it is bounded by a power of ten that is beyond 64 bits.
    fn digits_of_long_number(&mut self, variable: VariableId) -> Option<i128> {
        let own = self.knowledge.bounds.iter().filter(|bound| bound.variable == variable);
        let digits = own.clone().filter(|bound| bound.side == Side::High).find_map(|bound| {
            let power =
                if let Expr::Binary(power, '-', _) = &bound.limit { power } else { &bound.limit };
            let Expr::Binary(ten, '^', digits) = power else { return None };
            self.ranges
                .of_expression(digits)
                .high
                .filter(|&digits| **ten == Expr::Number(10) && digits > 18)
        })?;
        self.ranges.of_variable(variable).low.filter(|&low| low <= 1)?;
        let facts: Vec<_> = own
            .filter(|bound| bound.limit.names().is_empty())
            .filter_map(|bound| bound.fact)
            .collect();
        self.used.extend(facts);
        Some(digits)
    }

    /// The alphabet of an array whose elements are characters with no spaces between them.
    fn joined_alphabet(&self, variable: VariableId) -> Option<String> {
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

    fn array(&mut self, variable: VariableId, span: &Span) -> Result<String, String> {
        let count = self.count(&span.count(), variable)?;
        let traits = self.knowledge.traits[variable].clone();
        if let Some(alphabet) = self.joined_alphabet(variable) {
            if traits.alphabet.is_none()
                && alphabet == self.options.alphabet_of_samples
                && traits.values.is_none()
            {
                self.assumed_alphabet(variable);
            }
            self.used
                .extend(traits.text_facts.into_iter().chain(traits.values.map(|(_, fact)| fact)));
            let own = self
                .knowledge
                .bounds
                .iter()
                .filter(|bound| bound.variable == variable && bound.limit.names().is_empty());
            self.used.extend(own.filter_map(|bound| bound.fact));
            return Ok(format!("string(\"{alphabet}\"; {count})"));
        }
        let is_distinct = self.take_distinct(&[variable]);
        if let Some(((), fact)) = traits.permutation {
            self.used.insert(fact);
            self.end(variable, Side::High);
            let start =
                if self.end(variable, Side::Low).as_deref() == Some("0") { "0.." } else { "" };
            return Ok(format!("permutation({start}{count})"));
        }

        let element = self.value(variable)?;
        if is_distinct && traits.sorted.is_none() && element == format!("1..={count}") {
            return Ok(format!("permutation({count})"));
        }
        let element = element + &where_clause(&self.conditions(variable));
        let order = self.order_words(variable, is_distinct);
        let index = self.index_of_elements(variable);
        if has_word(&element, index) {
            return Ok(format!("{order}[{element}; {}]", self.indices(index, span, variable)?));
        }
        Ok(format!("{order}[{element}; {count}]"))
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
        let saying_so = self.knowledge.distinct.iter().filter(|(others, _)| others == variables);
        let facts: Vec<_> = saying_so.map(|(_, fact)| *fact).collect();
        self.used.extend(&facts);
        !facts.is_empty()
    }

    pub(super) fn count(&self, count: &Expr, variable: VariableId) -> Result<String, String> {
        let count = self.variables.with_products(count);
        self.expression(&count, Place::CountOf(variable)).ok_or_else(|| {
            let label =
                self.variables.all.get(variable).map_or("a part", |variable| &variable.label);
            format!("it is not clear how often {label} comes")
        })
    }

    /// Writes `i in 1..=n`.
    pub(super) fn indices(
        &self,
        index: &str,
        span: &Span,
        variable: VariableId,
    ) -> Result<String, String> {
        Ok(format!(
            "{index} in {}..={}",
            self.count(&span.first, variable)?,
            self.count(&span.last, variable)?
        ))
    }

    /// The comparisons that no range has taken, and whose last variable is this one.
    fn conditions(&mut self, variable: VariableId) -> Vec<String> {
        let mut conditions = Vec::new();
        for (index, fact) in self.facts.iter().enumerate() {
            let Fact::Compare(left, sign, right) = fact else { continue };
            let names = [left.names(), right.names()].concat();
            let is_bound = self.knowledge.bounds.iter().any(|bound| bound.fact == Some(index))
                && self.used.contains(&index);
            if is_bound || !names.iter().any(|name| self.variables.named(name).contains(&variable))
            {
                continue;
            }
            let place = Place::After(variable);
            if let (Some(left), Some(right)) =
                (self.expression(left, place), self.expression(right, place))
            {
                let sign = match sign {
                    '≤' => "<=",
                    '<' => "<",
                    '=' => "==",
                    _ => "!=",
                };
                conditions.push(format!("{left} {sign} {right}"));
                self.used.insert(index);
            }
        }
        // `a, b and c are distinct` is about single values, whose last this is.
        for (others, fact) in &self.knowledge.distinct {
            let is_single = |&id: &VariableId| {
                self.variables.all[id].elements.is_none()
                    && self.variables.all[id].rows.is_none()
                    && self.is_nameable(id)
                    && !self.knowledge.is_text(id)
            };
            if others.len() > 1 && others.contains(&variable) && others.iter().all(is_single) {
                let label = |id: VariableId| &self.variables.all[id].label;
                let earlier = others.iter().filter(|&&other| other < variable);
                conditions.extend(
                    earlier.map(|&other| format!("{} != {}", label(other), label(variable))),
                );
                self.used.insert(*fact);
            }
        }
        conditions
    }
}

fn where_clause(conditions: &[String]) -> String {
    if conditions.is_empty() {
        String::new()
    } else {
        format!(" where {}", conditions.join(" && "))
    }
}

fn quoted_unless_number(word: &str) -> String {
    if word.parse::<i64>().is_ok_and(|number| number.to_string() == word) {
        word.into()
    } else {
        format!("\"{word}\"")
    }
}

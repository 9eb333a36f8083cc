//! Writes the items of a line.

use super::bounds::Side;
use super::conditions::where_clause;
use super::expressions::Place;
use super::variables::VariableId;
use super::{Writer, quoted};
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
                _ => self.value(variable)?,
            };
            // An array of numbers has its conditions on its element.
            if matches!(item, Item::Single(_)) || self.is_string(variable) {
                conditions.extend(self.conditions(variable));
            }
            let label = &self.variables.all[variable].label;
            texts.push(if self.is_nameable(variable) { format!("{label}: {text}") } else { text });
        }
        Ok(texts.join(", ") + &where_clause(&conditions))
    }

    /// Whether a shape can give a variable a name. It cannot for a word, for an array of strings, or
    /// for an array that is written in several parts.
    pub(super) fn is_nameable(&self, variable: VariableId) -> bool {
        self.is_string(variable) || self.is_number(variable)
    }

    /// Whether a variable is written as one string, as an array of characters may be.
    pub(super) fn is_string(&self, variable: VariableId) -> bool {
        match self.variables.all[variable].elements {
            Some(_) => self.joined_alphabet(variable).is_some(),
            None => self.knowledge.is_text(variable) && !self.is_one_of_listed(variable),
        }
    }

    /// Whether a variable is written as a number, or as one array of numbers.
    pub(super) fn is_number(&self, variable: VariableId) -> bool {
        let traits = &self.knowledge.traits[variable];
        let is_in_parts = traits.first_element.is_some() || traits.last_element.is_some();
        let is_text = self.knowledge.is_text(variable) && !self.is_one_of_listed(variable);
        self.words_of(variable).is_none() && !is_text && !self.is_string(variable) && !is_in_parts
    }

    fn is_one_of_listed(&self, variable: VariableId) -> bool {
        self.knowledge.traits[variable].values.is_some()
    }

    /// The values of a variable, if they are listed and some are no numbers.
    pub(super) fn words_of(&self, variable: VariableId) -> Option<&Vec<String>> {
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
            let is_bounded = self.end(variable, Side::High).is_some();
            let assumed = if is_bounded { None } else { self.assumed_length(variable) };
            let length = match assumed {
                Some(length) => length,
                None => self.range(variable)?,
            };
            if traits.is_balanced {
                return Ok(format!("brackets({length})"));
            }
            let alphabet = traits.alphabet.unwrap_or_else(|| self.assumed_alphabet(variable));
            let mut alphabets = quoted(&alphabet);
            if let Some((first, fact)) = traits.first_alphabet {
                self.used.insert(fact);
                alphabets = format!("{}, {alphabets}", quoted(&first));
            }
            return Ok(format!("string({alphabets}; {length})"));
        }
        if let Some(long_number) = self.long_number(variable) {
            return Ok(long_number);
        }
        let mut text = self.range(variable)?;
        if let Some((places, fact)) = traits.decimal_places {
            self.used.insert(fact);
            text = format!("real({text}; {places})");
        }
        if let Some((special, fact)) = traits.special_value {
            self.used.insert(fact);
            text = format!("{special} | {text}");
        }
        Ok(text)
    }

    pub(super) fn assumed_alphabet(&mut self, variable: VariableId) -> String {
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

    /// Writes a number by its digits, if it is bounded by a power of ten that is beyond 64 bits.
    fn long_number(&mut self, variable: VariableId) -> Option<String> {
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
        let least = self.ranges.of_variable(variable).low.filter(|&low| low <= 1)?;
        let facts: Vec<_> = own
            .filter(|bound| bound.limit.names().is_empty())
            .filter_map(|bound| bound.fact)
            .collect();
        self.used.extend(facts);
        let zero = if least < 1 { "0 | " } else { "" };
        Some(format!("{zero}number(1..={digits})"))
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
}

fn quoted_unless_number(word: &str) -> String {
    if word.parse::<i64>().is_ok_and(|number| number.to_string() == word) {
        word.into()
    } else {
        quoted(word)
    }
}

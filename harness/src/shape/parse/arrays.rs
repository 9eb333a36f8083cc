//! Parses arrays and permutations.

use super::symbols::{Label, Symbol, Usage};
use super::{Parsed, Parser};
use crate::shape::ast::{Array, ArrayVariables, Item, Line, NumberKind, Order, Repetition};

/// An array's count, which was parsed before the element that it follows.
struct EarlyCount {
    repetition: Repetition,
    /// The index of the token after the count.
    end: usize,
}

impl Parser<'_> {
    /// Takes `sorted` and `distinct`, in either order, if they come next.
    pub(super) fn order(&mut self) -> Order {
        let is_sorted_first = self.eat("sorted");
        let is_distinct = self.eat("distinct");
        let is_sorted = is_sorted_first || self.eat("sorted");
        Order { is_sorted, is_distinct }
    }

    /// Parses `[element; count]`, with any words before it.
    pub(super) fn array(&mut self, label: Option<Label>) -> Parsed<Item> {
        const EXAMPLE: &str = "[1..=100; n], sorted distinct [1..=100; n] or [1..i; i in 2..=n]";
        let order = self.order();
        self.expect("[", EXAMPLE)?;
        let array_start = self.symbols.mark();
        let early_count = self.count_with_index(order)?;

        let element_start = self.symbols.mark();
        let mut items = self.items()?;
        let element_end = self.symbols.mark();
        // The array is named before its condition, which may look at the earlier elements.
        let elements = self.name_elements(label, &mut items);
        let condition = self.where_clause(element_start)?;
        // The index and the names within the element end here. The array's own name does not.
        self.symbols.close_between(array_start, element_end);

        self.expect(";", EXAMPLE)?;
        let repetition = match early_count {
            Some(count) => {
                self.next = count.end;
                count.repetition
            }
            None => self.repetition(order)?,
        };
        self.expect("]", EXAMPLE)?;
        Ok(self.finish_array(label, elements, Line { items, condition }, repetition))
    }

    /// Looks ahead to an array's count, and parses it now if it has an index. In
    /// `[1..i; i in 2..=n]`, the element uses `i` before the count declares it.
    fn count_with_index(&mut self, order: Order) -> Parsed<Option<EarlyCount>> {
        let Some(count_start) = self.index_after_semicolon() else { return Ok(None) };
        if !self.is_loop_index_at(count_start) {
            return Ok(None);
        }
        let element_start = self.next;
        self.next = count_start;
        let repetition = self.repetition(order)?;
        let end = self.next;
        self.next = element_start;
        Ok(Some(EarlyCount { repetition, end }))
    }

    /// Parses what follows `permutation(`, as a distinct array that is as long as its range.
    pub(super) fn permutation(&mut self, label: Option<Label>) -> Parsed<Item> {
        let (element, count) = self.labels_and_count()?;
        self.expect(")", "permutation(n)")?;
        let mut items = vec![Item::Number(element)];
        let elements = self.name_elements(label, &mut items);
        let order = Order { is_sorted: false, is_distinct: true };
        let repetition = Repetition { count, index: None, order };
        Ok(self.finish_array(label, elements, Line { items, condition: None }, repetition))
    }

    /// Declares `NAME[i]`, if the array has a name and its element is a number.
    fn name_elements(&mut self, label: Option<Label>, items: &mut [Item]) -> Option<Symbol> {
        self.name_numbers(label?, Usage::Element, items)
    }

    /// Puts an array together, and declares its `len(NAME)` and `sum(NAME)`.
    fn finish_array(
        &mut self,
        label: Option<Label>,
        elements: Option<Symbol>,
        element: Line,
        mut repetition: Repetition,
    ) -> Item {
        let kind = if element.has_lengths() { NumberKind::OuterLength } else { NumberKind::Length };
        self.mark_as_length(&mut repetition.count, kind);
        let mut variables = None;
        if let Some(label) = label {
            self.name_length(label, &mut repetition.count);
            if let Some(elements) = elements {
                let total = self.symbols.declare(label, Usage::Total, elements.places, Vec::new());
                variables = Some(ArrayVariables { elements: elements.variable, total });
            }
        }
        Item::Array(Box::new(Array { element, repetition, variables }))
    }
}

//! Which names can be used where. Names that are spelled alike share an index, so that one sum can
//! cover several choices.

use std::ops::Range;

use super::{Parsed, Token};
use crate::message::nearest;
use crate::shape::expr::Expr;
use crate::shape::operator::Operator;
use crate::shape::{NumberKind, Variable};

const KEYWORDS: [&str; 18] = [
    "repeat",
    "choose",
    "sum",
    "let",
    "where",
    "string",
    "number",
    "brackets",
    "real",
    "permutation",
    "tree",
    "graph",
    "connected",
    "dag",
    "digraph",
    "sorted",
    "distinct",
    "len",
];

#[derive(Default)]
pub struct Names {
    variables: Vec<Variable>,
    declarations: Vec<Declaration>,
    /// The totals that are fixed, each after the name that it is a total of.
    pub exact_sums: Vec<(usize, Expr)>,
    /// While a sum's term is read: the mark of its block. A term also sees into the blocks within.
    pub in_sum: Option<usize>,
}

/// The `NAME:` before an item.
#[derive(Clone, Copy)]
pub struct Label<'a> {
    pub token: Token<'a>,
    /// Before a word, a permutation or a distinct array, a name may be one that is taken. It then
    /// yields to the other.
    pub is_weak: bool,
}

/// What a name gives, as `a`, `a[i]`, `len(a)` and `sum(a)`.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Value,
    Element,
    /// An element of a string.
    Letter,
    Length,
    Total,
    /// A string's length, where a sum has its bare name.
    InSum,
    /// For an item that has no number in it.
    Nothing,
}

struct Declaration {
    name: usize,
    spelling: String,
    usage: Use,
    places: u32,
    lows: Vec<Expr>,
    is_weak: bool,
    is_in_scope: bool,
}

impl Names {
    pub fn mark(&self) -> usize {
        self.declarations.len()
    }

    pub fn close_scope(&mut self, mark: usize) {
        self.close(mark..self.mark());
    }

    pub fn close(&mut self, marks: Range<usize>) {
        self.declarations[marks].iter_mut().for_each(|declaration| declaration.is_in_scope = false);
    }

    /// Comes before all the uses of a name are declared.
    pub fn require_free(&self, Label { token, is_weak }: Label) -> Parsed<()> {
        let mut taken =
            self.declarations.iter().filter(|other| other.is_in_scope && !other.is_weak);
        if !is_weak && taken.any(|other| other.spelling == token.text) {
            return Err(token.position.error(
                format!("`{}` is already a name here", token.text),
                "choose another, or leave it unnamed",
            ));
        }
        Ok(())
    }

    /// `lows` are the lower bounds of the numbers that it stands for.
    pub fn declare(&mut self, label: Label, usage: Use, places: u32, lows: Vec<Expr>) -> usize {
        let (spelling, is_weak) = (label.token.text.to_owned(), label.is_weak);
        let text = match usage {
            Use::Length => format!("len({spelling})"),
            Use::Letter => format!("{spelling}[]"),
            Use::Total => format!("sum({spelling})"),
            _ => spelling.clone(),
        };
        let mut shared = self.declarations.iter().filter(|other| !is_weak && !other.is_weak);
        let alike = shared.find(|other| self.variables[other.name].name == text);
        let name = alike.map(|other| other.name).unwrap_or_else(|| {
            self.variables.push(Variable {
                name: text,
                kind: NumberKind::Value,
                max_product: None,
            });
            self.variables.len() - 1
        });
        let declaration =
            Declaration { name, spelling, usage, places, lows, is_weak, is_in_scope: true };
        self.declarations.push(declaration);
        name
    }

    /// The name's index, and its decimal places.
    pub fn resolve(&self, token: Token, usage: Use) -> Parsed<(usize, u32)> {
        let is_summed = |index: usize| self.in_sum.is_some_and(|mark| index >= mark);
        let visible = || {
            let all = self.declarations.iter().enumerate();
            all.filter(|(index, declaration)| declaration.is_in_scope || is_summed(*index))
        };
        let spelled = || visible().filter(|(_, declaration)| declaration.spelling == token.text);
        let usable = spelled().filter(|(index, declaration)| {
            let is_each =
                usage == Use::Value && matches!(declaration.usage, Use::Element | Use::InSum);
            declaration.usage == usage
                || (usage, declaration.usage) == (Use::Element, Use::Letter)
                || is_each && is_summed(*index)
        });
        if let Some((_, found)) = usable.max_by_key(|(_, declaration)| !declaration.is_weak) {
            return Ok((found.name, found.places));
        }
        let name = token.text;
        if spelled().next().is_some() {
            let (cause, help) = match usage {
                Use::Element | Use::Total => {
                    ("an array of numbers", "name one, as in `a: [1..=9; n]`".into())
                }
                Use::Length => {
                    ("a string or an array", "name one, as in `s: string(\"a-z\"; 1..=9)`".into())
                }
                _ => (
                    "a number",
                    format!("use len({name}), or for an array {name}[i] or sum({name})"),
                ),
            };
            return Err(token.position.error(format!("`{name}` is not {cause}"), help));
        }
        let known = visible().map(|(_, declaration)| declaration.spelling.as_str());
        let help = match nearest(name, known.chain(KEYWORDS)) {
            _ if self.declarations.iter().any(|other| other.spelling == name) => {
                "a name can be used only within its own block".into()
            }
            Some("where") if name == "where" => "a condition goes after the items of a line".into(),
            Some(other) if other == name => {
                format!("`{other}` has to start its own line, or is missing its brackets")
            }
            Some(other) => format!("did you mean `{other}`?"),
            None => format!("name it earlier, as in `{name}: 1..=100`"),
        };
        Err(token.position.error(format!("unknown name `{name}`"), help))
    }

    /// The name in a sum's term that is read last.
    pub fn last_variable(
        &self,
        term: &Expr,
        limit: &Expr,
        mark: usize,
    ) -> Result<usize, &'static str> {
        let last = |expr: &Expr| {
            self.declarations
                .iter()
                .rposition(|declaration| expr.variables().contains(&declaration.name))
        };
        let last_variable = last(term)
            .filter(|&index| index >= mark)
            .ok_or("a sum must be over a name from its own block")?;
        if last(limit) >= Some(last_variable) {
            return Err("a sum's limit must be known before what it sums");
        }
        Ok(self.declarations[last_variable].name)
    }

    pub fn are_any_since(&self, mark: usize, expr: &Expr) -> bool {
        self.declarations[mark..]
            .iter()
            .any(|declaration| expr.variables().contains(&declaration.name))
    }

    /// Looks for a bound such as `4e5 / n`.
    pub fn note_quotients(&mut self, bound: &Expr) {
        match bound {
            Expr::Binary(Operator::Divide, max_product, side) => self.note_area(side, max_product),
            Expr::Binary(Operator::Min, left, right) => {
                [left, right].into_iter().for_each(|part| self.note_quotients(part))
            }
            _ => {}
        }
    }

    pub fn note_area(&mut self, sides: &Expr, max_product: &Expr) {
        for name in sides.variables() {
            self.variables[name].max_product = max_product.constant().and_then(Result::ok);
        }
    }

    pub fn promote(&mut self, expr: &Expr, kind: NumberKind) {
        for name in expr.variables() {
            self.variables[name].kind = kind.max(self.variables[name].kind);
        }
    }

    pub fn finish(mut self) -> Vec<Variable> {
        // A length is only small if its lower bound is, and the total that it has to make up.
        let exact_sums = std::mem::take(&mut self.exact_sums);
        for Declaration { name, lows, .. } in std::mem::take(&mut self.declarations).iter().rev() {
            if self.variables[*name].kind != NumberKind::Value {
                let totals = exact_sums.iter().filter(|(term, _)| term == name);
                let bounds = lows.iter().chain(totals.map(|(_, total)| total));
                bounds.for_each(|bound| self.promote(bound, NumberKind::Length));
            }
        }
        self.variables
    }
}

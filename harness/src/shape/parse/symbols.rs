//! The symbol table: which names can be used where, and which variables they stand for.
//!
//! One name may stand for several variables. `a: [1..=9; n]` declares one each for `a[i]`, `len(a)`
//! and `sum(a)`, and a `Usage` tells them apart.
//!
//! Declarations are never removed, but only marked as out of scope, because a `sum` also sees the
//! names in the blocks within its own. Names that are spelled alike share a variable, so that one
//! sum can cover several branches of a `choose`.
//!
//! The table also gathers what the generator needs to know of each variable: whether it is a
//! length, and whether its product with another is bounded.

use super::Parsed;
use super::lexer::Token;
use crate::message::closest_match;
use crate::shape::ast::{NumberKind, Variable};
use crate::shape::error::ShapeError;
use crate::shape::expr::{Expr, VariableId};
use crate::shape::operator::Operator;

/// The words that an unknown name may be a misspelling of.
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

/// The names and variables of the part of a shape that has been parsed.
#[derive(Default)]
pub struct SymbolTable {
    variables: Vec<Variable>,
    /// Every declaration so far, in order.
    declarations: Vec<Declaration>,
    /// The variable and the limit of each `sum variable == limit`.
    exact_sums: Vec<(VariableId, Expr)>,
    /// The start of the block whose `sum` or `distinct` line is being parsed, if any is. Every name that was
    /// declared since then is visible.
    pub summed_block: Option<ScopeMark>,
}

/// A point in the shape, given as the number of declarations before it.
#[derive(Clone, Copy)]
pub struct ScopeMark(usize);

/// The `NAME:` before an item.
#[derive(Clone, Copy)]
pub struct Label<'a> {
    pub token: Token<'a>,
    /// True before a word, a permutation or a distinct array. A weak name may be spelled like
    /// another that is in scope, and a use of that spelling then means the other.
    pub is_weak: bool,
}

/// Which of the things that a name stands for is meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    /// `n`: a number.
    Value,
    /// `a[i]`: an element of an array.
    Element,
    /// `s[i]`: a character of a string.
    Letter,
    /// `len(a)`
    Length,
    /// `sum(a)`
    Total,
    /// The `s` of `sum s <= 2e5`, which is the length of a string.
    LengthInSum,
    /// The name is taken, but its item has no number that an expression could use.
    Nothing,
}

/// What a use of a name refers to.
#[derive(Clone, Copy)]
pub struct Symbol {
    pub variable: VariableId,
    /// The decimal places of the variable's values.
    pub places: u32,
}

/// One usage of one name.
struct Declaration {
    name: String,
    usage: Usage,
    symbol: Symbol,
    /// The lower bounds of the numbers that give the variable its value.
    lower_bounds: Vec<Expr>,
    is_weak: bool,
    is_in_scope: bool,
}

impl SymbolTable {
    /// Returns the current point, as the start or end of a scope.
    pub fn mark(&self) -> ScopeMark {
        ScopeMark(self.declarations.len())
    }

    /// Takes every name that was declared since `start` out of scope.
    pub fn close_scope(&mut self, start: ScopeMark) {
        self.close_between(start, self.mark());
    }

    /// Takes the names that were declared between two points out of scope.
    pub fn close_between(&mut self, start: ScopeMark, end: ScopeMark) {
        for declaration in &mut self.declarations[start.0..end.0] {
            declaration.is_in_scope = false;
        }
    }

    /// Fails if a name is already taken. Call it once, before declaring any usage of the name.
    pub fn require_unused(&self, label: Label) -> Parsed<()> {
        let name = label.token.text;
        let clashes =
            |other: &Declaration| other.is_in_scope && !other.is_weak && other.name == name;
        if !label.is_weak && self.declarations.iter().any(clashes) {
            return Err(label.token.position.error(
                format!("`{name}` is already a name here"),
                "choose another, or leave it unnamed",
            ));
        }
        Ok(())
    }

    /// Declares one usage of a name, and returns its variable. `lower_bounds` are those of the
    /// numbers that give the variable its value.
    pub fn declare(
        &mut self,
        label: Label,
        usage: Usage,
        places: u32,
        lower_bounds: Vec<Expr>,
    ) -> VariableId {
        let name = label.token.text;
        let variable_name = match usage {
            Usage::Length => format!("len({name})"),
            Usage::Letter => format!("{name}[]"),
            Usage::Total => format!("sum({name})"),
            Usage::Value | Usage::Element | Usage::LengthInSum | Usage::Nothing => name.to_owned(),
        };
        let shared = if label.is_weak { None } else { self.shared_variable(&variable_name) };
        let variable = shared.unwrap_or_else(|| self.new_variable(variable_name));
        self.declarations.push(Declaration {
            name: name.to_owned(),
            usage,
            symbol: Symbol { variable, places },
            lower_bounds,
            is_weak: label.is_weak,
            is_in_scope: true,
        });
        variable
    }

    /// Finds an earlier variable of this name. Weak names share with no other.
    fn shared_variable(&self, name: &str) -> Option<VariableId> {
        self.declarations
            .iter()
            .filter(|declaration| !declaration.is_weak)
            .map(|declaration| declaration.symbol.variable)
            .find(|&variable| self.variables[variable].name == name)
    }

    fn new_variable(&mut self, name: String) -> VariableId {
        self.variables.push(Variable { name, kind: NumberKind::Value, max_product: None });
        self.variables.len() - 1
    }

    /// Finds what a name stands for here. The latest declaration wins, but a weak one only if there
    /// is no other.
    pub fn resolve(&self, token: Token, usage: Usage) -> Parsed<Symbol> {
        let mut is_visible = false;
        let mut best: Option<&Declaration> = None;
        for (index, declaration) in self.visible_declarations() {
            if declaration.name != token.text {
                continue;
            }
            is_visible = true;
            let yields = declaration.is_weak && best.is_some_and(|best| !best.is_weak);
            if self.provides(index, usage) && !yields {
                best = Some(declaration);
            }
        }
        match best {
            Some(declaration) => Ok(declaration.symbol),
            None if is_visible => Err(wrong_usage(token, usage)),
            None => Err(self.unknown_name(token)),
        }
    }

    /// Lists the declarations that can be seen from here, each with its index.
    fn visible_declarations(&self) -> impl Iterator<Item = (usize, &Declaration)> {
        let all = self.declarations.iter().enumerate();
        all.filter(|&(index, declaration)| declaration.is_in_scope || self.is_being_summed(index))
    }

    /// Returns whether the term of a sum is being parsed, and this declaration is in its block.
    fn is_being_summed(&self, index: usize) -> bool {
        self.summed_block.is_some_and(|start| index >= start.0)
    }

    /// Returns whether the declaration with this index can be used in this way.
    fn provides(&self, index: usize, wanted: Usage) -> bool {
        match (wanted, self.declarations[index].usage) {
            (Usage::Element, Usage::Letter) => true,
            // In a sum, a bare name means each element of an array, or the length of a string.
            (Usage::Value, Usage::Element | Usage::LengthInSum) => self.is_being_summed(index),
            (wanted, declared) => wanted == declared,
        }
    }

    fn unknown_name(&self, token: Token) -> ShapeError {
        let name = token.text;
        let cause = format!("unknown name `{name}`");
        if self.declarations.iter().any(|declaration| declaration.name == name) {
            return token.position.error(cause, "a name can be used only within its own block");
        }
        let visible = self.visible_declarations().map(|(_, declaration)| declaration.name.as_str());
        let help = match closest_match(name, visible.chain(KEYWORDS)) {
            Some("where") if name == "where" => "a condition goes after the items of a line".into(),
            Some(keyword) if keyword == name => {
                format!("`{keyword}` has to start its own line, or is missing its brackets")
            }
            Some(other) => format!("did you mean `{other}`?"),
            None => format!("name it earlier, as in `{name}: 1..=100`"),
        };
        token.position.error(cause, help)
    }

    /// Returns the variable in a sum's term that is read last, or why the sum is not allowed.
    pub fn last_variable_of_sum(
        &self,
        term: &Expr,
        limit: &Expr,
        block_start: ScopeMark,
    ) -> Result<VariableId, &'static str> {
        let last = match self.last_declaration_in(term) {
            Some(index) if index >= block_start.0 => index,
            _ => return Err("a sum must be over a name from its own block"),
        };
        if self.last_declaration_in(limit).is_some_and(|index| index >= last) {
            return Err("a sum's limit must be known before what it sums");
        }
        Ok(self.declarations[last].symbol.variable)
    }

    /// Returns the variable in a `distinct` line that is read last, if that is of its own block.
    pub fn last_variable_of_keys(
        &self,
        keys: &[&Expr],
        block_start: ScopeMark,
    ) -> Option<VariableId> {
        let last = keys.iter().filter_map(|key| self.last_declaration_in(key)).max()?;
        (last >= block_start.0).then_some(self.declarations[last].symbol.variable)
    }

    /// Returns the variable for the characters of the string that a token names, if it names one.
    pub fn letters_of(&self, token: Token) -> Option<VariableId> {
        self.resolve(token, Usage::Letter).ok().map(|symbol| symbol.variable)
    }

    /// Returns whether an expression has a variable that was declared since `start`.
    pub fn uses_name_declared_since(&self, expr: &Expr, start: ScopeMark) -> bool {
        self.last_declaration_in(expr).is_some_and(|index| index >= start.0)
    }

    /// Returns the index of the latest declaration of any variable in an expression.
    fn last_declaration_in(&self, expr: &Expr) -> Option<usize> {
        let variables = expr.variables();
        self.declarations
            .iter()
            .rposition(|declaration| variables.contains(&declaration.symbol.variable))
    }

    /// Looks in an upper bound for a quotient, as in `m: 1..=4e5 / n`, which bounds a product.
    pub fn note_upper_bound(&mut self, bound: &Expr) {
        match bound {
            Expr::Binary(Operator::Divide, product, factor) => {
                self.set_max_product(factor, product);
            }
            Expr::Binary(Operator::Min, left, right) => {
                self.note_upper_bound(left);
                self.note_upper_bound(right);
            }
            _ => {}
        }
    }

    /// Records that each variable in `factors` is part of a product which is at most `limit`. Only
    /// a constant limit is of use.
    pub fn set_max_product(&mut self, factors: &Expr, limit: &Expr) {
        let max_product = limit.constant().and_then(Result::ok);
        for variable in factors.variables() {
            self.variables[variable].max_product = max_product;
        }
    }

    /// Records `sum variable == limit`.
    pub fn note_exact_sum(&mut self, variable: VariableId, limit: Expr) {
        self.exact_sums.push((variable, limit));
    }

    /// Makes each variable in an expression at least of this kind.
    pub fn raise_kind(&mut self, expr: &Expr, kind: NumberKind) {
        for variable in expr.variables() {
            let variable = &mut self.variables[variable];
            variable.kind = variable.kind.max(kind);
        }
    }

    /// Returns the variables, once the whole shape has been parsed.
    ///
    /// A length can be small only if its lower bound is, and any total that it has to make up. So
    /// the variables in those become lengths too. Going backwards passes that on along a chain of
    /// them.
    pub fn into_variables(mut self) -> Vec<Variable> {
        let declarations = std::mem::take(&mut self.declarations);
        let exact_sums = std::mem::take(&mut self.exact_sums);
        for declaration in declarations.iter().rev() {
            let variable = declaration.symbol.variable;
            if self.variables[variable].kind == NumberKind::Value {
                continue;
            }
            for bound in &declaration.lower_bounds {
                self.raise_kind(bound, NumberKind::Length);
            }
            for (summed, total) in &exact_sums {
                if *summed == variable {
                    self.raise_kind(total, NumberKind::Length);
                }
            }
        }
        self.variables
    }
}

/// Makes the error for a name that exists, but cannot be used in this way.
fn wrong_usage(token: Token, usage: Usage) -> ShapeError {
    let name = token.text;
    match usage {
        Usage::Element | Usage::Total => token.position.error(
            format!("`{name}` is not an array of numbers"),
            "name one, as in `a: [1..=9; n]`",
        ),
        Usage::Length => token.position.error(
            format!("`{name}` is not a string or an array"),
            "name one, as in `s: string(\"a-z\"; 1..=9)`",
        ),
        _ => token.position.error(
            format!("`{name}` is not a number"),
            format!("use len({name}), or for an array {name}[i] or sum({name})"),
        ),
    }
}

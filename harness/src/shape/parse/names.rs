//! Which names can be used where. Names that are spelled alike share an index.

use super::{Parsed, Token};
use crate::message::nearest;
use crate::shape::expr::Expr;
use crate::shape::{Name, Role};

const KEYWORDS: [&str; 10] = [
    "repeat",
    "choose",
    "sum",
    "string",
    "permutation",
    "tree",
    "graph",
    "connected",
    "sorted",
    "distinct",
];

#[derive(Default)]
pub struct Names {
    names: Vec<Name>,
    declarations: Vec<Declaration>,
    /// While a sum's term is read: the mark of its block. A term also sees into the blocks within.
    pub in_sum: Option<usize>,
}

struct Declaration {
    name: usize,
    low: Expr,
    is_number: bool,
    is_in_scope: bool,
}

impl Names {
    pub fn mark(&self) -> usize {
        self.declarations.len()
    }

    pub fn close_scope(&mut self, mark: usize) {
        self.declarations[mark..]
            .iter_mut()
            .for_each(|declaration| declaration.is_in_scope = false);
    }

    pub fn declare(&mut self, token: Token, low: &Expr, is_number: bool) -> Parsed<usize> {
        let name =
            self.names.iter().position(|name| name.text == token.text).unwrap_or_else(|| {
                self.names.push(Name { text: token.text.into(), role: Role::Value });
                self.names.len() - 1
            });
        if self.declarations.iter().any(|other| other.name == name && other.is_in_scope) {
            return Err(token.place.mistake(
                format!("`{}` is already a name here", token.text),
                "choose another, or leave it unnamed",
            ));
        }
        self.declarations.push(Declaration {
            name,
            low: low.clone(),
            is_number,
            is_in_scope: true,
        });
        Ok(name)
    }

    pub fn resolve(&self, token: Token) -> Parsed<usize> {
        let text = |declaration: &Declaration| self.names[declaration.name].text.as_str();
        let usable = self.declarations.iter().enumerate().filter(|(index, declaration)| {
            declaration.is_in_scope && declaration.is_number
                || self.in_sum.is_some_and(|mark| *index >= mark)
        });
        if let Some((_, declaration)) =
            usable.clone().find(|(_, declaration)| text(declaration) == token.text)
        {
            return Ok(declaration.name);
        }
        let help = match nearest(
            token.text,
            usable.map(|(_, declaration)| text(declaration)).chain(KEYWORDS),
        ) {
            _ if self.declarations.iter().any(|other| text(other) == token.text) => {
                "only a single number's name can be used, within its own block".into()
            }
            Some(other) if other == token.text => {
                format!("`{other}` has to start its own line, or is missing its brackets")
            }
            Some(other) => format!("did you mean `{other}`?"),
            None => format!("name it earlier, as in `{}: 1..=100`", token.text),
        };
        Err(token.place.mistake(format!("unknown name `{}`", token.text), help))
    }

    /// The name in a sum's term that is read last.
    pub fn trigger(&self, term: &Expr, limit: &Expr, mark: usize) -> Result<usize, &'static str> {
        let last = |expr: &Expr| {
            self.declarations
                .iter()
                .rposition(|declaration| expr.names().contains(&declaration.name))
        };
        let trigger = last(term)
            .filter(|&index| index >= mark)
            .ok_or("a sum must be over a name from its own block")?;
        if last(limit) >= Some(trigger) {
            return Err("a sum's limit must be known before what it sums");
        }
        Ok(self.declarations[trigger].name)
    }

    pub fn promote(&mut self, expr: &Expr, role: Role) {
        for name in expr.names() {
            if role > self.names[name].role {
                self.names[name].role = role;
            }
        }
    }

    pub fn finish(mut self) -> Vec<Name> {
        // A length is only small if its lower bound is.
        for Declaration { name, low, .. } in std::mem::take(&mut self.declarations).iter().rev() {
            if self.names[*name].role != Role::Value {
                self.promote(low, Role::Length);
            }
        }
        self.names
    }
}

//! Expressions, with the usual precedence.

use super::{Kind, Parsed, Parser};
use crate::shape::expr::{Expr, Operator};

const LEVELS: [&[(&str, Operator)]; 2] = [
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)],
];

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.nested(|parser| parser.binary(0))
    }

    fn binary(&mut self, level: usize) -> Parsed<Expr> {
        let Some(operators) = LEVELS.get(level) else { return self.unary() };
        let mut left = self.binary(level + 1)?;
        while let Some((_, operator)) = operators.iter().find(|(sign, _)| self.eat(sign)) {
            left = left.combine(*operator, self.binary(level + 1)?);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Expr> {
        if self.eat("-") {
            return Ok(Expr::Integer(0).combine(Operator::Subtract, self.nested(Self::unary)?));
        }
        let base = self.atom()?;
        Ok(if self.eat("^") {
            base.combine(Operator::Power, self.nested(Self::unary)?)
        } else {
            base
        })
    }

    fn atom(&mut self) -> Parsed<Expr> {
        const EXAMPLE: &str = "min(2e5, n * (n - 1) / 2)";
        let token = self.peek();
        let atom = match (token.kind, token.text) {
            (Kind::Integer(value), _) => Expr::Integer(value),
            (Kind::Name, "min" | "max") if self.peek_at(1).text == "(" => {
                self.position += 2;
                let first = self.expression()?;
                self.expect(",", EXAMPLE)?;
                let atom = first.combine(
                    if token.text == "min" { Operator::Min } else { Operator::Max },
                    self.expression()?,
                );
                return self.expect(")", EXAMPLE).map(|()| atom);
            }
            (Kind::Name, _) => Expr::Name(self.names.resolve(token)?),
            (Kind::Sign, "(") => {
                self.advance();
                let inner = self.expression()?;
                return self.expect(")", EXAMPLE).map(|()| inner);
            }
            _ => return Err(self.unexpected("a number or a name", "1..=n - 1")),
        };
        self.advance();
        Ok(atom)
    }
}

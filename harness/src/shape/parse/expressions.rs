//! Expressions and conditions, with the usual precedence.

use super::variables::Use;
use super::{Kind, Parsed, Parser, Token};
use crate::shape::decimal::MAX_PLACES;
use crate::shape::expr::Expr;
use crate::shape::operator::Operator;

/// From the loosest to the tightest. `>` and `>=` have their sides swapped.
const LEVELS: [&[(&str, Operator)]; 5] = [
    &[("||", Operator::Or), ("or", Operator::Or)],
    &[("&&", Operator::And), ("and", Operator::And)],
    &[
        ("==", Operator::Equal),
        ("!=", Operator::NotEqual),
        ("<", Operator::Less),
        ("<=", Operator::LessOrEqual),
        (">", Operator::Less),
        (">=", Operator::LessOrEqual),
    ],
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)],
];
const COMPARISONS: usize = 2;
const ARITHMETIC: usize = 3;
const FUNCTIONS: [(&str, Operator); 4] = [
    ("min", Operator::Min),
    ("max", Operator::Max),
    ("gcd", Operator::Gcd),
    ("abs", Operator::Distance),
];
const EXAMPLE: &str = "min(2e5, n * (n - 1) / 2)";

/// An expression that counts units of this decimal place.
pub struct Term {
    pub expr: Expr,
    pub places: u32,
}

impl Term {
    fn integer(expr: Expr) -> Self {
        Self { expr, places: 0 }
    }

    /// `places` is at least its own.
    pub fn with_places(self, places: u32) -> Expr {
        match places - self.places {
            0 => self.expr,
            more => self.expr.combine(Operator::Multiply, Expr::Integer(10i128.pow(more))),
        }
    }

    fn is_condition(&self) -> bool {
        matches!(self.expr, Expr::Binary(operator, ..) if operator.is_condition())
    }

    fn combine(self, operator: Operator, sign: Token, other: Self) -> Parsed<Self> {
        let common = self.places.max(other.places);
        let refuse =
            |cause: &str, help| Err(sign.position.error(format!("`{}` {cause}", sign.text), help));
        match operator {
            Operator::And | Operator::Or if !self.is_condition() || !other.is_condition() => {
                refuse("joins comparisons", "for example: a < b && b < c")
            }
            Operator::Multiply if self.places + other.places > MAX_PLACES => {
                refuse("gives too many decimal places", "use reals with fewer")
            }
            Operator::Multiply => {
                let places = self.places + other.places;
                Ok(Self { expr: self.expr.combine(operator, other.expr), places })
            }
            Operator::Divide | Operator::Remainder | Operator::Power | Operator::Gcd
                if common > 0 =>
            {
                refuse("is only for integers", "reals can be added, multiplied and compared")
            }
            _ => Ok(Self {
                expr: self.with_places(common).combine(operator, other.with_places(common)),
                places: if operator.is_condition() { 0 } else { common },
            }),
        }
    }
}

impl Parser<'_> {
    pub(super) fn term(&mut self) -> Parsed<Term> {
        self.nested(|parser| parser.binary(ARITHMETIC))
    }

    /// In units of this decimal place.
    pub(super) fn expression(&mut self, places: u32) -> Parsed<Expr> {
        let (start, term) = (self.peek(), self.term()?);
        if term.places <= places {
            return Ok(term.with_places(places));
        }
        let text = self.text_since(start);
        Err(match places {
            0 => start.position.error(
                format!("`{text}` is not an integer"),
                "write one such as 42, 1_000 or 2e5; a real looks like real(0.5..=9; 3)",
            ),
            _ => start.position.error(
                format!("`{text}` has more than {places} decimal places"),
                "raise the number after the `;`",
            ),
        })
    }

    pub(super) fn condition(&mut self) -> Parsed<Expr> {
        let term = self.nested(|parser| parser.binary(0))?;
        if !term.is_condition() {
            return Err(self.unexpected("a comparison", "where u != v && n % 2 == 0"));
        }
        Ok(term.expr)
    }

    fn binary(&mut self, level: usize) -> Parsed<Term> {
        let Some(operators) = LEVELS.get(level) else { return self.unary() };
        let mut left = self.binary(level + 1)?;
        for count in 0.. {
            let sign = self.peek();
            let Some(&(_, operator)) = operators.iter().find(|(sign, _)| self.eat(sign)) else {
                break;
            };
            if level == COMPARISONS && count > 0 {
                return Err(sign
                    .position
                    .error("comparisons do not chain", "write a < b && b < c"));
            }
            let right = self.binary(level + 1)?;
            left = match sign.text {
                ">" | ">=" => right.combine(operator, sign, left)?,
                _ => left.combine(operator, sign, right)?,
            };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Term> {
        let sign = self.peek();
        if self.eat("-") {
            let operand = self.nested(Self::unary)?;
            return Term::integer(Expr::Integer(0)).combine(Operator::Subtract, sign, operand);
        }
        let (base, sign) = (self.atom()?, self.peek());
        match self.eat("^") {
            true => base.combine(Operator::Power, sign, self.nested(Self::unary)?),
            false => Ok(base),
        }
    }

    fn atom(&mut self) -> Parsed<Term> {
        let token = self.peek();
        if let Some(&(_, operator)) = FUNCTIONS.iter().find(|(name, _)| self.eat_call(name)) {
            let first = self.term()?;
            let second = match operator {
                Operator::Distance => Term::integer(Expr::Integer(0)),
                _ => self.expect(",", EXAMPLE).and_then(|()| self.term())?,
            };
            self.expect(")", EXAMPLE)?;
            return first.combine(operator, token, second);
        }
        if let Some((_, usage)) = [("len", Use::Length), ("sum", Use::Total)]
            .into_iter()
            .find(|(name, _)| self.eat_call(name))
        {
            if self.peek().kind != Kind::Name {
                return Err(self.unexpected("a name", "len(s) or sum(a)"));
            }
            let term = self.name(usage)?;
            return self.expect(")", "len(s) or sum(a)").map(|()| term);
        }
        if self.eat_call("count") {
            return self.count();
        }
        match token.kind {
            Kind::Quoted if let [letter] = token.unquoted().chars().collect::<Vec<_>>()[..] => {
                self.advance();
                Ok(Term::integer(Expr::Integer(letter as i128)))
            }
            Kind::Number(number) if number.places <= MAX_PLACES => {
                self.advance();
                Ok(Term { expr: Expr::Integer(number.units), places: number.places })
            }
            Kind::Name if self.peek_at(1).text == "[" => self.element(),
            Kind::Name => self.name(Use::Value),
            _ if self.eat("(") => {
                let inner = self.nested(|parser| parser.binary(0))?;
                self.expect(")", EXAMPLE).map(|()| inner)
            }
            _ => Err(self.unexpected("a number or a name", "1..=n - 1")),
        }
    }

    fn name(&mut self, usage: Use) -> Parsed<Term> {
        let token = self.advance();
        let (name, places) = self.variables.resolve(token, usage)?;
        Ok(Term { expr: Expr::Variable(name), places })
    }

    fn count(&mut self) -> Parsed<Term> {
        const EXAMPLE: &str = "count(s, \"#\") or count(a, 0)";
        if self.peek().kind != Kind::Name {
            return Err(self.unexpected("a name", EXAMPLE));
        }
        let token = self.advance();
        let (name, places) = self.variables.resolve(token, Use::Element)?;
        self.expect(",", EXAMPLE)?;
        let value = self.expression(places)?;
        self.expect(")", EXAMPLE).map(|()| Term::integer(Expr::Count(name, Box::new(value))))
    }

    fn element(&mut self) -> Parsed<Term> {
        let token = self.advance();
        let (name, places) = self.variables.resolve(token, Use::Element)?;
        self.advance();
        let index = self.expression(0)?;
        self.expect("]", "a[i - 1]")?;
        Ok(Term { expr: Expr::Element(name, Box::new(index)), places })
    }
}

//! Reads the sentences that each describe one kind of query.

use super::{Reader, drop_row_indices};
use crate::statement::layout::queries::items_in_quote;
use crate::statement::layout::{Item, Node, Span, items_of};
use crate::statement::sentence::Sentence;
use crate::statement::tokens::{Name, Token};

impl Reader {
    /// Adds the kind that a sentence describes, if any, and returns its variables.
    pub(super) fn read_query(&mut self, sentence: &Sentence) -> Option<Vec<Name>> {
        let has_open_kind = self.kind_variable.is_some()
            && sentence.has_any(&["follow", "followed", "follows"])
            && self.kinds()?.last()?.len() == 1;
        if let Some(mut items) =
            self.shown_kind(sentence).or_else(|| self.conditional_kind(sentence))
        {
            drop_row_indices(&mut items);
            if let Some(count) = self.announced_rows.take() {
                self.nodes.push(Node::Rows(Span::of_count(count), vec![Node::Choice(Vec::new())]));
            }
            self.kinds()?.push(items);
        } else if has_open_kind {
            // "If t = 1, a town is built. Then x and y follow."
            let values = values_after_count(sentence);
            self.kinds()?.last_mut()?.extend(values);
        } else {
            return None;
        }
        Some(self.kinds()?.last()?.iter().filter_map(Item::base).map(Name::plain).collect())
    }

    /// The kinds of the latest rows, if those are queries.
    fn kinds(&mut self) -> Option<&mut Vec<Vec<Item>>> {
        let Node::Rows(_, body) = self.nodes.last_mut()? else { return None };
        let [Node::Choice(kinds)] = &mut body[..] else { return None };
        Some(kinds)
    }

    /// The items of a sentence that starts as `1 l r` does, or that quotes such a line.
    fn shown_kind(&mut self, sentence: &Sentence) -> Option<Vec<Item>> {
        if self.announced_rows.is_none() && self.kinds().is_none() {
            return None;
        }
        let tokens = &sentence.tokens;
        let length = tokens.iter().take_while(|token| Item::of_token(token).is_some()).count();
        let ends_there = tokens
            .get(length)
            .is_none_or(|next| !next.is_comparison() && next.word() != Some("th"));
        let items = match items_of(&tokens[..length])? {
            items if !items.is_empty() && ends_there => items,
            _ => tokens.iter().find_map(items_in_quote)?,
        };
        let Some(Item::Fixed(word)) = items.first() else { return None };
        let is_same =
            |other: &Vec<Item>| matches!(other.first(), Some(Item::Fixed(known)) if known == word);
        let is_known = self.kinds().is_some_and(|kinds| kinds.iter().any(is_same));
        (!is_known).then_some(items)
    }

    /// The items of "If t = 1, it is followed by two integers x and y", after rows that have only t.
    fn conditional_kind(&mut self, sentence: &Sentence) -> Option<Vec<Item>> {
        let [Token::Word(first), Token::Name(variable), Token::Sign('='), Token::Number(kind), ..] =
            &sentence.tokens[..]
        else {
            return None;
        };
        let Node::Rows(_, body) = self.nodes.last_mut()? else { return None };
        if first == "if"
            && let [Node::Line(row)] = &body[..]
            && let [Item::Single(only)] = &row[..]
            && only.base == variable.base
        {
            *body = vec![Node::Choice(Vec::new())];
            self.kind_variable = Some(variable.base.clone());
        }
        if self.kind_variable.as_ref() != Some(&variable.base) {
            return None;
        }
        Some([vec![Item::Fixed(kind.to_string())], values_after_count(sentence)].concat())
    }
}

/// The x and y of "two integers x and y".
fn values_after_count(sentence: &Sentence) -> Vec<Item> {
    let is_noun = |token: &&Token| matches!(token.word(), Some("integer" | "integers" | "numbers"));
    let is_joint = |token: &&Token| token.is(',') || token.word() == Some("and");
    let rest = sentence.tokens.iter().skip_while(|token| !is_noun(token)).skip(1);
    let names = rest.filter(|token| !is_joint(token)).map_while(Token::name);
    let mut items: Vec<_> = names.cloned().map(Item::Single).collect();
    drop_row_indices(&mut items);
    items
}

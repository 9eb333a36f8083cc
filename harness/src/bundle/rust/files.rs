//! Reads a crate into one tree of tokens: `mod x;` and the `include!` macros are replaced by their
//! files, and what a judge would never compile is left out.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use super::conditions::Conditions;
use super::items::{self, ItemHead};
use super::lexer;
use super::literals::{self, CargoVariables};
use super::tokens::FileRole;
use super::tokens::{self, CrateId, Token, TokenKind, split_at_commas, starts_with};
use crate::compile::IncludeStack;
use crate::message::fault_at;

pub struct Reader<'a> {
    pub id: CrateId,
    pub conditions: Conditions<'a>,
    pub variables: CargoVariables,
    /// Texts that take the place of files, by their real paths.
    pub rewritten: BTreeMap<PathBuf, String>,
    pub trail: &'a mut IncludeStack,
}

#[derive(Clone)]
struct Context {
    /// Where `mod x;` looks.
    modules: Rc<Path>,
    /// Where `#[path]` starts from.
    base: Rc<Path>,
    holds: Content,
    /// The judge's compiler may skip it, so its files need not exist.
    is_optional: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Items,
    Code,
    /// A macro's rules or arguments, in which an attribute may mean anything.
    Macro,
}

impl Context {
    /// For a file that has the folder to itself, as `mod.rs` does.
    fn beside(file: &Path) -> Self {
        let folder = file.parent().unwrap_or(file);
        Self {
            modules: folder.into(),
            base: folder.into(),
            holds: Content::Items,
            is_optional: false,
        }
    }
}

impl Reader<'_> {
    pub fn solution(&mut self, path: &Path, text: &str) -> Result<Token> {
        self.group(&lexer::read(path, text, FileRole::Solution)?, &Context::beside(path))
    }

    pub fn library(&mut self, root_file: &Path, asked_at: &Token) -> Result<Token> {
        self.file(root_file, asked_at, &Context::beside(root_file))
    }

    fn file(&mut self, path: &Path, asked_at: &Token, context: &Context) -> Result<Token> {
        let text = String::from_utf8(self.trail.enter(path, &asked_at.place())?)
            .map_err(|_| fault_at(path, "it is not valid UTF-8", "save it as UTF-8"))?;
        let rewritten = self.trail.open.last().and_then(|real| self.rewritten.get(real));
        let whole = self
            .group(&lexer::read(path, rewritten.unwrap_or(&text), FileRole::Library)?, context)?;
        self.trail.leave();
        Ok(whole)
    }

    fn group(&mut self, group: &Token, context: &Context) -> Result<Token> {
        let (mut rest, mut done) =
            (group.inner(), Vec::<Token>::with_capacity(group.inner().len()));
        // The solution is printed as written, so there the code that is left out counts as a comment.
        let mut skipped = String::new();
        while !rest.is_empty() {
            let is_code = context.holds != Content::Macro;
            if let Some(length) = self.conditions.excluded_length(rest).filter(|_| is_code) {
                let excluded = rest.split_off(..length).unwrap_or_default();
                if group.is_in_solution() {
                    skipped += &tokens::as_written(excluded);
                }
                continue;
            }
            let (length, mut read) = self.next(rest, &done, context)?;
            match read.iter_mut().find(|token| token.is_in_solution()) {
                Some(first) => first.before = (std::mem::take(&mut skipped) + &first.before).into(),
                None if group.is_in_solution() => skipped += &rest[0].before,
                None => {}
            }
            done.extend(read);
            rest = &rest[length..];
        }
        let before_close = (skipped + group.before_close()).into();
        Ok(Token { kind: TokenKind::Group { inner: done.into(), before_close }, ..group.clone() })
    }

    /// How many tokens to replace, and with what.
    fn next(
        &mut self,
        rest: &[Token],
        done: &[Token],
        context: &Context,
    ) -> Result<(usize, Vec<Token>)> {
        let first = &rest[0];
        let head = ItemHead::parse(rest)
            .filter(|head| matches!(head.keyword, items::Keyword::Mod | items::Keyword::MacroCall));
        if let Some(head) =
            head.filter(|_| !done.last().is_some_and(|last| last.is_any(&["::", "$"])))
        {
            let item = &rest[..head.item_length()];
            let read = match head.keyword {
                items::Keyword::Mod => self.module(item, &head, context)?,
                _ if context.holds == Content::Items => {
                    self.included_items(item, &head, context)?
                }
                _ => None,
            };
            if let Some(read) = read {
                return Ok((item.len(), read));
            }
        }
        if let Some(length) = items::macro_call_length(rest)
            && let Some(value) = self.included_value(&rest[..length], context)?
        {
            return Ok((length, vec![value.with_before(&first.before)]));
        }
        let brackets = if starts_with(rest, &["#", "!"]) { 2 } else { 1 };
        Ok(match rest {
            _ if starts_with(rest, &["$", "crate"]) => (
                2,
                vec![Token {
                    kind: TokenKind::DollarCrate(self.id),
                    text: "$crate".into(),
                    ..first.clone()
                }],
            ),
            _ if first.is("#")
                && starts_with(&rest[brackets..], &["["])
                && context.holds != Content::Macro =>
            {
                (brackets + 1, self.attribute(&rest[..=brackets]))
            }
            _ if first.is_group() => {
                let is_bang =
                    |back: usize| done.iter().nth_back(back).is_some_and(|sign| sign.is("!"));
                let is_word = |back: usize| {
                    done.iter().nth_back(back).is_some_and(|word| {
                        word.name().is_some() && !super::paths::is_keyword(word)
                    })
                };
                let is_macro = context.holds == Content::Macro
                    || is_bang(0) && is_word(1)
                    || is_bang(1)
                        && done.iter().nth_back(2).is_some_and(|word| word.is("macro_rules"));
                let holds = if is_macro { Content::Macro } else { Content::Code };
                (1, vec![self.group(first, &Context { holds, ..context.clone() })?])
            }
            _ => (1, vec![first.clone()]),
        })
    }

    /// `tokens` are `#`, perhaps `!`, and the brackets.
    fn attribute(&self, tokens: &[Token]) -> Vec<Token> {
        let Some((brackets, signs)) = tokens.split_last().filter(|_| !tokens[0].is_in_solution())
        else {
            return tokens.to_vec();
        };
        let effective = self.conditions.effective_attributes(brackets.inner()).into_iter();
        effective.flat_map(|inner| [signs, &[brackets.with_inner(inner)]].concat()).collect()
    }

    /// A module that the judge's machine chooses a file for comes once for each.
    fn module(
        &mut self,
        item: &[Token],
        head: &ItemHead,
        context: &Context,
    ) -> Result<Option<Vec<Token>>> {
        let Some(end) = head.rest.get(1).filter(|end| end.is_any(&[";", "{"])) else {
            return Ok(None);
        };
        let start = items::without_attributes(&item[..item.len() - 1], |attribute| {
            end.is(";") && !stated_paths(attribute).is_empty()
        });
        let (attributes, words) = start.split_at(2 * items::attributes(&start).count());
        let attributes: Vec<_> =
            attributes.chunks(2).flat_map(|pair| self.attribute(pair)).collect();
        let is_optional = context.is_optional
            || context.holds == Content::Macro
            || items::has_attribute(&attributes, "cfg");

        let (mut copies, mut earlier) = (Vec::new(), Vec::new());
        let stated = items::attributes(item).flat_map(stated_paths);
        for (condition, path) in
            stated.map(|(condition, path)| (condition, Some(path))).chain([(None, None)])
        {
            let value =
                condition.map_or(Some(true), |condition| self.conditions.evaluate(condition));
            if value == Some(false) {
                continue;
            }
            let own = condition.filter(|_| value.is_none());
            let own = own.map(|condition| tokens::as_written(&self.conditions.simplify(condition)));
            let tests: Vec<_> =
                earlier.iter().map(|other| format!("not({other})")).chain(own.clone()).collect();
            let context =
                Context { is_optional: is_optional || !tests.is_empty(), ..context.clone() };
            if let Some(body) = self.body(head, path, &context)? {
                let test = format!("cfg(all({}))", tests.join(", "));
                let test = lexer::read(&end.file.path, &format!("\n#[{test}]"), FileRole::Library)?;
                copies.extend_from_slice(if tests.is_empty() { &[] } else { test.inner() });
                copies.extend(attributes.iter().chain(words).cloned().chain([body]));
            }
            match own {
                Some(condition) if end.is(";") => earlier.push(condition),
                _ => break,
            }
        }
        Ok(Some(copies).filter(|copies| !copies.is_empty()))
    }

    fn body(
        &mut self,
        head: &ItemHead,
        stated: Option<String>,
        context: &Context,
    ) -> Result<Option<Token>> {
        let (end, folder) = (&head.rest[1], context.modules.join(head.name()));
        let stated = stated.map(|path| context.base.join(path));
        if end.is("{") {
            let folder: Rc<Path> = stated.unwrap_or(folder).into();
            let holds =
                if context.holds == Content::Macro { Content::Macro } else { Content::Items };
            let inner = Context { modules: folder.clone(), base: folder, holds, ..context.clone() };
            return self.group(end, &inner).map(Some);
        }
        let file = stated.clone().or(Some(folder.join("mod.rs")).filter(|file| file.exists()));
        let file = file.unwrap_or(folder.with_extension("rs"));
        if context.is_optional && !file.exists() {
            return Ok(None);
        }
        let mut inner = Context { is_optional: context.is_optional, ..Context::beside(&file) };
        if stated.is_none() {
            inner.modules = folder.into();
        }
        let inner = self.file(&file, &head.rest[0], &inner)?.inner().into();
        Ok(Some(
            end.new_token(TokenKind::Group { inner, before_close: "\n".into() }, "{")
                .with_before(" "),
        ))
    }

    /// The call's attributes go on each item.
    fn included_items(
        &mut self,
        item: &[Token],
        head: &ItemHead,
        context: &Context,
    ) -> Result<Option<Vec<Token>>> {
        let call = &head.rest[..items::macro_call_length(head.rest).unwrap_or_default()];
        let Some(("include", file)) = self.included_file(call, context) else { return Ok(None) };
        let whole = self.file(&file, &item[0], &Context::beside(&file))?;
        let attributes: Vec<_> = item[..items::split_attributes(item).0.len()]
            .iter()
            .map(|token| Token { file: whole.file.clone(), ..token.clone() })
            .collect();
        Ok(Some(
            items::split(whole.inner()).flat_map(|item| [&attributes, item].concat()).collect(),
        ))
    }

    fn included_value(&mut self, call: &[Token], context: &Context) -> Result<Option<Token>> {
        if call.iter().nth_back(2).is_some_and(|name| name.is_any(&["env", "option_env"])) {
            let value = self.variables.evaluate(call).map(|value| literals::string_literal(&value));
            let is_optional = call[call.len() - 3].is("option_env");
            return Ok(value.map(|value| {
                call[0].replaced_by(&if is_optional { format!("Some({value})") } else { value })
            }));
        }
        let Some((name, file)) = self.included_file(call, context) else { return Ok(None) };
        if name == "include" {
            let context = Context { holds: Content::Code, ..Context::beside(&file) };
            let whole = self.file(&file, &call[0], &context)?;
            return Ok(Some(call[0].new_group("(", whole.inner().to_vec())));
        }
        let data = self.trail.read(&file, &call[0].place())?;
        Ok(Some(call[0].replaced_by(&match name {
            "include_str" => literals::string_literal(&String::from_utf8_lossy(&data)),
            _ => literals::byte_string_literal(&data),
        })))
    }

    /// The macro's name, and the file that it names.
    fn included_file<'t>(
        &self,
        call: &'t [Token],
        context: &Context,
    ) -> Option<(&'t str, PathBuf)> {
        let [.., name, _, arguments] = call else { return None };
        let name = name.name().filter(|name| literals::INCLUDE_MACROS.contains(name))?;
        let path = self.variables.evaluate(split_at_commas(arguments.inner()).next()?)?;
        let file = arguments.file.path.parent()?.join(path);
        (!context.is_optional || file.exists()).then_some((name, file))
    }
}

/// The paths in `path = "…"` or `cfg_attr(…, path = "…")`, each with its condition.
fn stated_paths(attribute: &[Token]) -> Vec<(Option<&[Token]>, String)> {
    let path = |attribute: &[Token]| match attribute {
        [word, _, literal] if word.is("path") => literals::string_value(literal),
        _ => None,
    };
    match attribute {
        [word, list] if word.is("cfg_attr") => {
            let mut parts = split_at_commas(list.inner());
            let condition = parts.next();
            parts.filter_map(path).map(|path| (condition, path)).collect()
        }
        _ => path(attribute).map(|path| (None, path)).into_iter().collect(),
    }
}

//! Reads a crate into one tree of tokens.
//!
//! `mod x;` and the `include!` macros are replaced by their files, and code that a judge would
//! never compile is left out.

mod includes;
mod modules;

use std::path::Path;
use std::rc::Rc;

use anyhow::Result;

use super::conditions::Conditions;
use super::editions::UpgradedFiles;
use super::items::{self, ItemHead, Keyword};
use super::lexer;
use super::literals::CargoVariables;
use super::paths::is_keyword;
use super::tokens::{self, CrateId, FileRole, Token, TokenKind, starts_with};
use crate::compile::IncludeStack;
use crate::message::fault_at;

/// Reads the files of one crate.
pub struct CrateReader<'a> {
    pub crate_id: CrateId,
    pub conditions: Conditions<'a>,
    pub variables: CargoVariables,
    /// The texts to read in place of the files that an upgrade of edition has changed.
    pub upgraded_files: UpgradedFiles,
    pub include_stack: &'a mut IncludeStack,
}

/// What the reader knows about the place in the crate that it has reached.
#[derive(Clone)]
struct Context {
    /// The folder in which `mod x;` looks for its file.
    module_folder: Rc<Path>,
    /// The folder that `#[path]` is relative to.
    path_base: Rc<Path>,
    content: Content,
    /// Whether the judge's compiler may skip this code, in which case its files need not exist.
    is_optional: bool,
}

/// What a pair of brackets, or a file, holds.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// The items of a module.
    Items,
    /// Any other ordinary code, such as the body of a function.
    Code,
    /// A macro's rules or arguments, in which an attribute may mean anything.
    Macro,
}

impl Context {
    /// Returns the context of a file whose modules are in its own folder, as those of `mod.rs` are.
    fn of_file(file: &Path) -> Self {
        let folder = file.parent().unwrap_or(file);
        Self {
            module_folder: folder.into(),
            path_base: folder.into(),
            content: Content::Items,
            is_optional: false,
        }
    }
}

/// One step of reading: some tokens of the file, and what they become.
struct Step {
    /// The number of tokens that were read.
    length: usize,
    output: Vec<Token>,
}

impl CrateReader<'_> {
    /// Returns the solution's crate as one group. `text` is the content of the file at `path`.
    pub fn read_solution(&mut self, path: &Path, text: &str) -> Result<Token> {
        let upgraded = path.canonicalize().ok().and_then(|path| self.upgraded_files.get(&path));
        let whole = lexer::read(path, upgraded.map_or(text, String::as_str), FileRole::Solution)?;
        self.read_group(&whole, &Context::of_file(path))
    }

    /// Returns a library as one group. If its file cannot be read, the error points at `asked_at`.
    pub fn read_library(&mut self, root_file: &Path, asked_at: &Token) -> Result<Token> {
        self.read_file(root_file, asked_at, &Context::of_file(root_file))
    }

    fn read_file(&mut self, path: &Path, asked_at: &Token, context: &Context) -> Result<Token> {
        let bytes = self.include_stack.enter(path, &asked_at.place())?;
        let text = String::from_utf8(bytes)
            .map_err(|_| fault_at(path, "it is not valid UTF-8", "save it as UTF-8"))?;
        let canonical_path = self.include_stack.open.last();
        let upgraded = canonical_path.and_then(|path| self.upgraded_files.get(path));
        let whole = lexer::read(path, upgraded.unwrap_or(&text), FileRole::Library)?;
        let whole = self.read_group(&whole, context)?;
        self.include_stack.leave();
        Ok(whole)
    }

    fn read_group(&mut self, group: &Token, context: &Context) -> Result<Token> {
        let mut rest = group.inner();
        let mut output = Vec::with_capacity(rest.len());
        // The solution is printed as it was written. So its code that is left out is collected
        // here, and put before its next token as if it were a comment.
        let mut skipped = String::new();
        while !rest.is_empty() {
            if context.content != Content::Macro
                && let Some(length) = self.conditions.excluded_length(rest)
            {
                if group.is_in_solution() {
                    skipped += &tokens::as_written(&rest[..length]);
                }
                rest = &rest[length..];
                continue;
            }
            let mut step = self.read_next(rest, &output, context)?;
            if let Some(first) = step.output.iter_mut().find(|token| token.is_in_solution()) {
                first.before = (std::mem::take(&mut skipped) + &first.before).into();
            } else if group.is_in_solution() {
                skipped += &rest[0].before;
            }
            output.extend(step.output);
            rest = &rest[step.length..];
        }
        let before_close = (skipped + group.before_close()).into();
        Ok(Token { kind: TokenKind::Group { inner: output.into(), before_close }, ..group.clone() })
    }

    /// Reads the start of `rest`. `previous` is the output so far for the same pair of brackets.
    fn read_next(&mut self, rest: &[Token], previous: &[Token], context: &Context) -> Result<Step> {
        let first = &rest[0];
        let continues_previous = previous.last().is_some_and(|last| last.is_any(&["::", "$"]));
        if !continues_previous && let Some(step) = self.inline_item(rest, context)? {
            return Ok(step);
        }
        if let Some(length) = items::macro_call_length(rest)
            && let Some(value) = self.inline_expression(&rest[..length], context)?
        {
            return Ok(Step { length, output: vec![value.with_before(&first.before)] });
        }
        if starts_with(rest, &["$", "crate"]) {
            let kind = TokenKind::DollarCrate(self.crate_id);
            let token = Token { kind, text: "$crate".into(), ..first.clone() };
            return Ok(Step { length: 2, output: vec![token] });
        }
        if context.content != Content::Macro
            && let Some(length) = attribute_length(rest)
        {
            return Ok(Step { length, output: self.read_attribute(&rest[..length]) });
        }
        if first.is_group() {
            let is_macro = context.content == Content::Macro || ends_in_macro_name(previous);
            let content = if is_macro { Content::Macro } else { Content::Code };
            let group = self.read_group(first, &Context { content, ..context.clone() })?;
            return Ok(Step { length: 1, output: vec![group] });
        }
        Ok(Step { length: 1, output: vec![first.clone()] })
    }

    /// Reads the module, or the `include!` of items, that `rest` may start with.
    fn inline_item(&mut self, rest: &[Token], context: &Context) -> Result<Option<Step>> {
        let Some(head) = ItemHead::parse(rest) else { return Ok(None) };
        let item = || &rest[..head.item_length()];
        let output = match head.keyword {
            Keyword::Mod => self.read_module(item(), &head, context)?,
            Keyword::MacroCall if context.content == Content::Items => {
                self.include_items(item(), &head, context)?
            }
            _ => None,
        };
        Ok(output.map(|output| Step { length: head.item_length(), output }))
    }

    /// Returns the attributes to print in place of `#[…]` or `#![…]`. The solution's stay as they
    /// are.
    fn read_attribute(&self, attribute: &[Token]) -> Vec<Token> {
        let [prefix @ .., brackets] = attribute else { return Vec::new() };
        if attribute[0].is_in_solution() {
            return attribute.to_vec();
        }
        let mut output = Vec::new();
        for contents in self.conditions.effective_attributes(brackets.inner()) {
            output.extend_from_slice(prefix);
            output.push(brackets.with_inner(contents));
        }
        output
    }
}

/// Returns the number of tokens in the `#[…]` or `#![…]` that the tokens may start with.
fn attribute_length(tokens: &[Token]) -> Option<usize> {
    if starts_with(tokens, &["#", "["]) {
        Some(2)
    } else if items::starts_with_inner_attribute(tokens) {
        Some(3)
    } else {
        None
    }
}

/// Whether the tokens end in `name!` or `macro_rules! name`, so that a macro's brackets come next.
fn ends_in_macro_name(tokens: &[Token]) -> bool {
    match tokens {
        [.., name, bang] if bang.is("!") => name.name().is_some() && !is_keyword(name),
        [.., keyword, bang, _name] => keyword.is("macro_rules") && bang.is("!"),
        _ => false,
    }
}

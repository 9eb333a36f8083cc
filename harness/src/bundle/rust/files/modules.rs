//! Finds the file of a `mod x;`, and makes `mod x { … }` of it.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use super::{Content, Context, CrateReader};
use crate::bundle::rust::items::{self, ItemHead};
use crate::bundle::rust::tokens::{self, FileRole, Token, TokenKind, split_at_commas};
use crate::bundle::rust::{lexer, literals};

/// A `#[path = "…"]` or a `#[cfg_attr(predicate, path = "…")]` on a module.
struct PathAttribute<'a> {
    predicate: Option<&'a [Token]>,
    path: String,
}

/// One of the places that the judge's compiler may take a module from.
struct Candidate {
    /// The value of `path`, or `None` for the usual place.
    path: Option<String>,
    /// The `cfg` predicates that must all hold for the compiler to choose this one.
    predicates: Vec<String>,
}

impl CrateReader<'_> {
    /// Reads `mod x;` or `mod x { … }`, or returns `None` if the item is to stay as it is.
    ///
    /// If the module's file depends on the judge's machine, the result has a copy of the module
    /// for each file, each under a `cfg`.
    pub(super) fn read_module(
        &mut self,
        item: &[Token],
        head: &ItemHead,
        context: &Context,
    ) -> Result<Option<Vec<Token>>> {
        let (name, end) = match head.rest {
            [name, end, ..] if end.is_any(&[";", "{"]) => (name, end),
            _ => return Ok(None),
        };
        let is_in_file = end.is(";");
        let header = self.module_header(&item[..item.len() - 1], end);
        let is_optional = context.is_optional
            || context.content == Content::Macro
            || items::has_attribute(&header, "cfg");

        let mut candidates = self.candidates(item);
        if !is_in_file {
            candidates.truncate(1);
        }
        let mut copies = Vec::new();
        for Candidate { path, predicates } in candidates {
            let is_optional = is_optional || !predicates.is_empty();
            let context = Context { is_optional, ..context.clone() };
            let stated_path = path.map(|path| context.path_base.join(path));
            let usual_folder = context.module_folder.join(head.name());
            let body = if is_in_file {
                let Some(file) =
                    self.read_module_file(name, stated_path, usual_folder, &context)?
                else {
                    continue;
                };
                in_braces(&file, end)
            } else {
                self.read_inline_module(end, stated_path.unwrap_or(usual_folder), &context)?
            };
            if !predicates.is_empty() {
                copies.extend(cfg_attribute(&predicates, &end.file.path)?);
            }
            copies.extend_from_slice(&header);
            copies.push(body);
        }
        Ok(if copies.is_empty() { None } else { Some(copies) })
    }

    /// Returns what to print before a module's body. `end` is the `;` or `{ … }` after `header`.
    /// An inlined file has no more use for its `path`.
    fn module_header(&self, header: &[Token], end: &Token) -> Vec<Token> {
        let names_file =
            |attribute: &[Token]| end.is(";") && !path_attributes(attribute).is_empty();
        let header = items::without_attributes(header, names_file);
        let (attributes, words) = items::split_attributes(&header);
        let mut output = Vec::new();
        for attribute in attributes.chunks(2) {
            output.extend(self.read_attribute(attribute));
        }
        output.extend_from_slice(words);
        output
    }

    /// Lists the places that a module may come from, up to the first that is sure to apply.
    fn candidates(&self, item: &[Token]) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        // The compiler takes the first `path` that applies, so each needs the earlier ones not to.
        let mut earlier_ones_fail = Vec::new();
        for PathAttribute { predicate, path } in items::attributes(item).flat_map(path_attributes) {
            let path = Some(path);
            match predicate.map(|predicate| (predicate, self.conditions.evaluate(predicate))) {
                None | Some((_, Some(true))) => {
                    candidates.push(Candidate { path, predicates: earlier_ones_fail });
                    return candidates;
                }
                Some((_, Some(false))) => {}
                Some((undecided, None)) => {
                    let predicate = tokens::as_written(&self.conditions.simplify(undecided));
                    let mut predicates = earlier_ones_fail.clone();
                    earlier_ones_fail.push(format!("not({predicate})"));
                    predicates.push(predicate);
                    candidates.push(Candidate { path, predicates });
                }
            }
        }
        candidates.push(Candidate { path: None, predicates: earlier_ones_fail });
        candidates
    }

    /// Reads the braces of `mod x { … }`, whose own modules have their files in `folder`.
    fn read_inline_module(
        &mut self,
        body: &Token,
        folder: PathBuf,
        context: &Context,
    ) -> Result<Token> {
        let folder: Rc<Path> = folder.into();
        let inner_context = Context {
            module_folder: folder.clone(),
            path_base: folder,
            content: if context.content == Content::Macro {
                Content::Macro
            } else {
                Content::Items
            },
            is_optional: context.is_optional,
        };
        self.read_group(body, &inner_context)
    }

    /// Reads the file of `mod name;`: the stated one, or else `name/mod.rs` or `name.rs`. Returns
    /// `None` if the file is optional and missing.
    fn read_module_file(
        &mut self,
        name: &Token,
        stated_path: Option<PathBuf>,
        usual_folder: PathBuf,
        context: &Context,
    ) -> Result<Option<Token>> {
        let file = match &stated_path {
            Some(path) => path.clone(),
            None if usual_folder.join("mod.rs").exists() => usual_folder.join("mod.rs"),
            None => usual_folder.with_extension("rs"),
        };
        if context.is_optional && !file.exists() {
            return Ok(None);
        }
        let mut inner_context = Context::of_file(&file);
        inner_context.is_optional = context.is_optional;
        if stated_path.is_none() {
            inner_context.module_folder = usual_folder.into();
        }
        self.read_file(&file, name, &inner_context).map(Some)
    }
}

/// Makes a module's body of a whole file, to take the place of `semicolon`.
fn in_braces(file: &Token, semicolon: &Token) -> Token {
    let kind = TokenKind::Group { inner: file.inner().into(), before_close: "\n".into() };
    semicolon.new_token(kind, "{").with_before(" ")
}

/// Returns the tokens of `#[cfg(all(predicates))]`, on a line of their own.
fn cfg_attribute(predicates: &[String], file: &Path) -> Result<Vec<Token>> {
    let code = format!("\n#[cfg(all({}))]", predicates.join(", "));
    Ok(lexer::read(file, &code, FileRole::Library)?.inner().to_vec())
}

/// Returns the paths that one attribute gives to a module.
fn path_attributes(attribute: &[Token]) -> Vec<PathAttribute<'_>> {
    match attribute {
        [word, list] if word.is("cfg_attr") => {
            let mut arguments = split_at_commas(list.inner());
            let predicate = arguments.next();
            arguments.filter_map(path_value).map(|path| PathAttribute { predicate, path }).collect()
        }
        _ => match path_value(attribute) {
            Some(path) => vec![PathAttribute { predicate: None, path }],
            None => Vec::new(),
        },
    }
}

/// Returns the string in `path = "…"`.
fn path_value(attribute: &[Token]) -> Option<String> {
    match attribute {
        [word, _equals, literal] if word.is("path") => literals::string_value(literal),
        _ => None,
    }
}

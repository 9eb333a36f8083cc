//! Inlines `mod`, `#[path]` and the `include!` macros. The parser only finds the places; the text
//! is spliced, so the author's formatting and comments stay.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use proc_macro2::{Literal, TokenStream, TokenTree};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, ExprLit, ItemMacro, ItemMod, Lit, LitStr, Macro, Meta};

use super::nesting::with_stack_for;
use crate::build::bundle::Trail;
use crate::message::{Place, fault_at, path_text};
use crate::source::Source;

pub fn bundle(source: &Source, content: Vec<u8>) -> Result<Vec<u8>> {
    let path = &source.path;
    let text = String::from_utf8_lossy(&content);
    let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
    if !may_pull_in(text) {
        return Ok(content);
    }
    let folder = path.parent().unwrap_or(path);
    let inlined = inline(path, text, folder, &mut Trail::new(source))?;
    Ok(if inlined == text { content } else { inlined.into_bytes() })
}

/// A standalone file is not parsed at all, which leaves any mistake in it to the compiler.
fn may_pull_in(text: &str) -> bool {
    let after = |word| text.split(word).skip(1);
    let ends_in_semicolon =
        |rest: &str| rest.find([';', '{']).is_some_and(|end| rest[end..].starts_with(';'));
    after("mod")
        .any(|rest| rest.starts_with([' ', '\t', '\r', '\n', '/']) && ends_in_semicolon(rest))
        || after("include").any(|rest| rest.starts_with(['!', '_', ' ']))
}

/// `modules` is the folder in which this file's `mod x;` looks.
fn inline(path: &Path, text: &str, modules: &Path, trail: &mut Trail) -> Result<String> {
    with_stack_for(path, text, || splice(path, text, modules, trail))
}

fn splice(path: &Path, text: &str, modules: &Path, trail: &mut Trail) -> Result<String> {
    let mut finder =
        Finder { path, modules: modules.to_owned(), is_nested: false, trail, edits: Vec::new() };
    // As a comment, a `#!` line keeps every offset as it is.
    let parsed =
        if text.starts_with("#!/") { text.replacen("#!", "//", 1) } else { text.to_owned() };
    match (syn::parse_str::<syn::File>(&parsed), || syn::parse_str::<Expr>(&parsed)) {
        (Ok(file), _) => finder.visit_file(&file),
        (Err(error), as_expression) => {
            let place = Place::line(path, error.span().start().line);
            finder.visit_expr(&as_expression().map_err(|_| {
                fault_at(place, &error, "fix the syntax; `judge test` shows the compiler's words")
            })?);
        }
    }
    let mut edits = finder.edits.into_iter().collect::<Result<Vec<_>>>()?;
    edits.sort_by_key(|(range, _)| range.start);
    let (mut spliced, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        spliced.extend([&text[done..range.start.max(done)], &replacement]);
        done = range.end;
    }
    Ok(spliced + &text[done..])
}

struct Finder<'a> {
    path: &'a Path,
    modules: PathBuf,
    /// Within a `mod x { … }`.
    is_nested: bool,
    trail: &'a mut Trail,
    edits: Vec<Result<(Range<usize>, String)>>,
}

impl Finder<'_> {
    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(self.path)
    }

    fn place(&self, span: proc_macro2::Span) -> Place {
        Place::line(self.path, span.start().line)
    }

    fn source_of(&mut self, file: &Path, modules: &Path, place: &Place) -> Result<String> {
        let text = String::from_utf8(self.trail.enter(file, place)?)
            .map_err(|_| anyhow!("{}: not valid UTF-8", path_text(file)))?;
        let inlined = inline(file, &text, modules, self.trail)?;
        self.trail.leave();
        // It may end in a comment.
        Ok(if inlined.ends_with('\n') { inlined } else { inlined + "\n" })
    }

    /// What `NAME!(ARGUMENTS)` stands for, if it includes a file by a literal path.
    fn expansion(&mut self, name: &syn::Ident, arguments: &TokenStream) -> Option<Result<String>> {
        let kind = name.to_string();
        let kind =
            kind.strip_prefix("include").filter(|kind| matches!(*kind, "" | "_str" | "_bytes"))?;
        let path = syn::parse2::<LitStr>(arguments.clone().into_iter().take(1).collect()).ok()?;
        let (file, place) = (self.folder().join(path.value()), self.place(name.span()));
        if kind.is_empty() {
            return Some(self.source_of(&file, file.parent().unwrap_or(&file), &place));
        }
        let data = self.trail.read(&file, &place);
        Some(data.map(|data| match kind {
            "_str" => Literal::string(&String::from_utf8_lossy(&data)).to_string(),
            _ => Literal::byte_string(&data).to_string(),
        }))
    }

    fn replace_expression(
        &mut self,
        name: &syn::Ident,
        arguments: &TokenStream,
        range: Range<usize>,
    ) -> bool {
        let Some(text) = self.expansion(name, arguments) else { return false };
        self.edits.push(
            text.map(|text| (range, if name == "include" { format!("({text})") } else { text })),
        );
        true
    }

    /// The parser leaves a macro's arguments as tokens, and an include may be among them.
    fn search_tokens(&mut self, tokens: TokenStream) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        for (index, token) in tokens.iter().enumerate() {
            match (token, &tokens[index + 1..]) {
                (TokenTree::Ident(name), [TokenTree::Punct(bang), TokenTree::Group(group), ..])
                    if bang.as_char() == '!' =>
                {
                    self.replace_expression(
                        name,
                        &group.stream(),
                        name.span().byte_range().start..group.span().byte_range().end,
                    );
                }
                (TokenTree::Group(group), _) => self.search_tokens(group.stream()),
                _ => {}
            }
        }
    }
}

impl Visit<'_> for Finder<'_> {
    fn visit_item_mod(&mut self, module: &ItemMod) {
        let name = module.ident.to_string();
        let name = name.trim_start_matches("r#");
        let stated = module.attrs.iter().find_map(|attribute| match &attribute.meta {
            Meta::NameValue(pair) if pair.path.is_ident("path") => match &pair.value {
                Expr::Lit(ExprLit { lit: Lit::Str(path), .. }) => {
                    Some((attribute.span().byte_range(), path.value()))
                }
                _ => None,
            },
            _ => None,
        });
        let base = if self.is_nested { &self.modules } else { self.folder() };
        let stated_path = stated.as_ref().map(|(_, path)| base.join(path));
        let Some(semicolon) = &module.semi else {
            let inner = stated_path.unwrap_or_else(|| self.modules.join(name));
            let outer = (
                std::mem::replace(&mut self.modules, inner),
                std::mem::replace(&mut self.is_nested, true),
            );
            visit::visit_item_mod(self, module);
            (self.modules, self.is_nested) = outer;
            return;
        };

        let (file, modules) = match stated_path {
            Some(file) => (file.clone(), file.parent().unwrap_or(&file).to_owned()),
            None => {
                let folder = self.modules.join(name);
                (
                    Some(folder.join("mod.rs"))
                        .filter(|file| file.exists())
                        .unwrap_or(folder.with_extension("rs")),
                    folder,
                )
            }
        };
        // The compiler does not look for a module that is configured out.
        if !file.exists() && module.attrs.iter().any(|attribute| attribute.path().is_ident("cfg")) {
            return;
        }
        let body = self.source_of(&file, &modules, &self.place(module.ident.span()));
        self.edits.push(body.map(|body| (semicolon.span.byte_range(), format!(" {{\n{body}}}"))));
        self.edits.extend(stated.map(|(attribute, _)| Ok((attribute, String::new()))));
    }

    fn visit_item_macro(&mut self, item: &ItemMacro) {
        let name = item.mac.path.segments.last().map(|segment| &segment.ident);
        let Some(text) = name.and_then(|name| self.expansion(name, &item.mac.tokens)) else {
            return self.search_tokens(item.mac.tokens.clone());
        };
        let range = item.mac.span().byte_range().start..item.span().byte_range().end;
        // A `#[cfg]` on the call has to cover all of the items, not just the first.
        let name = format!("included_{}", range.start);
        let attributes = item
            .attrs
            .iter()
            .filter_map(|attribute| attribute.span().source_text())
            .collect::<Vec<_>>()
            .join(" ");
        let wrapped = |text| match attributes.is_empty() {
            true => text,
            false => format!(
                "macro_rules! {name} {{ ($($item:item)*) => {{ $($item)* }} }}\n{attributes} {name}! {{\n{text}}}"
            ),
        };
        self.edits.push(text.map(|text| (range, wrapped(text))));
    }

    fn visit_macro(&mut self, call: &Macro) {
        let name = call.path.segments.last().map(|segment| &segment.ident);
        if !name.is_some_and(|name| {
            self.replace_expression(name, &call.tokens, call.span().byte_range())
        }) {
            self.search_tokens(call.tokens.clone());
        }
    }
}

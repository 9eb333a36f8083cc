//! Stands in for crates of procedural macros, which only run within the compiler.
//!
//! Each macro of such a crate becomes a stub: a `macro_rules!` of the same name. Imports of the
//! macro then still compile, and resolving names shows whether the solution really uses it. That is
//! an error, except for the attributes that `proconio` knows how to write out.

use anyhow::Result;

use super::items::{self, ItemHead};
use super::lexer;
use super::proconio::Attribute;
use super::tokens::{FileRole, Token};
use crate::compile::family::rust::graph::Library;
use crate::files::text::read_document;

/// Returns the code to use in place of a crate of procedural macros.
pub fn stubs(library: &Library) -> Result<Token> {
    let file = &library.root_file;
    let whole = lexer::read(file, &read_document(file)?, FileRole::Library)?;
    let mut stubs = String::new();
    for name in items::split(whole.inner()).filter_map(macro_name) {
        // No real call matches a stub's pattern. The paths in it are kept if the stub is used.
        let pattern = Attribute::of(library, name).map_or("", Attribute::paths_needed);
        stubs += &format!("\n#[macro_export] macro_rules! {name} {{ (@stub {pattern}) => {{}} }}");
    }
    lexer::read(file, &stubs, FileRole::Library)
}

/// Returns the name of the procedural macro that an item defines, if it defines one.
fn macro_name(item: &[Token]) -> Option<&str> {
    let is_marker = |name: &Token| name.text.starts_with("proc_macro");
    let attribute = items::attributes(item).find(|words| words.first().is_some_and(is_marker))?;
    let function = ItemHead::parse(item)?.name();
    // `#[proc_macro_derive(Name)]` states a name. The other kinds take that of their function.
    let stated = attribute.get(1).and_then(|list| list.inner().first()?.name());
    Some(stated.unwrap_or(function))
}

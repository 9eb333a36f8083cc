//! Recognises what cannot go into one file, and tells the user the way out.

use anyhow::{Error, Result};

use super::items::Keyword;
use super::literals::{self, INCLUDE_MACROS};
use super::proconio::Attribute;
use super::program::Program;
use super::tokens::{self, CrateId, Token, starts_with};
use super::tree::{Node, NodeId, NodeKind, Tree};
use super::usage::Usage;
use crate::compile::family::rust::graph::Library;
use crate::message::{Place, fault_at};

/// Fails if the solution needs a crate that can never be inlined.
pub fn check_libraries(program: &Program, usage: &Usage) -> Result<()> {
    let tree = &program.tree;
    for index in tree.libraries() {
        let root = tree.root(CrateId::Library(index));
        let library = &program.graph.libraries[index];
        if library.is_procedural_macro {
            for stub in &tree[root].children {
                let name = &tree[*stub].name;
                if let Some(place) = usage.places_of_calls.get(stub)
                    && Attribute::of(library, name).is_none()
                {
                    let reason = format!("it is a procedural macro, and `{name}` is used");
                    return Err(cannot_inline(place.clone(), library, &reason));
                }
            }
        } else if library.links_native_code && usage.kept.contains(&root) {
            let solution = tree.code_of(CrateId::Solution).file.path.as_path();
            let reason = "its build script links native code";
            return Err(cannot_inline(solution.into(), library, reason));
        }
    }
    Ok(())
}

/// Fails if the solution needs a `mod x;` that a macro declares. The call is printed as it is, so
/// there is no place for the module's file.
pub fn check_modules(tree: &Tree, usage: &Usage) -> Result<()> {
    for &id in &usage.kept {
        let node = &tree[id];
        let lacks_body = matches!(node.kind, NodeKind::Other) && node.has_keyword(Keyword::Mod);
        if lacks_body && let Some(call) = tree.outermost_call(id) {
            return Err(fault_at(
                tree[call].tokens[0].place(),
                format!("cannot inline the module `{}`, because a macro declares it", node.name),
                format!("write `mod {};` in place of this call", node.name),
            ));
        }
    }
    Ok(())
}

/// Fails if a library's item depends on how Cargo builds it. `item` is what is printed for the
/// node.
pub fn check_item(program: &Program, node: &Node, item: &[Token]) -> Result<()> {
    let CrateId::Library(index) = node.crate_id else { return Ok(()) };
    let library = &program.graph.libraries[index];
    for code in tokens::all_suffixes(item) {
        if let Some(reason) = dependence_on_cargo(code, library) {
            return Err(cannot_inline(code[0].place(), library, &reason));
        }
    }
    Ok(())
}

/// Says why the code at the start of `code` works only under Cargo, if it does.
fn dependence_on_cargo(code: &[Token], library: &Library) -> Option<String> {
    if starts_with(code, &["env", "!"]) {
        let variable = literals::string_value(code.get(2)?.inner().first()?)?;
        if variable == "OUT_DIR" {
            return Some("it includes what its build script writes".into());
        }
        return Some(format!("it reads the variable {variable} while it is built"));
    }
    if starts_with(code, &["option_env", "!"]) {
        let variable = literals::string_value(code.get(2)?.inner().first()?)?;
        let is_from_cargo = variable.starts_with("CARGO") || variable == "OUT_DIR";
        if is_from_cargo || library.script_variables.contains(&variable) {
            return Some(format!("it reads the variable {variable} while it is built"));
        }
    }
    if starts_with(code, &["feature", "=", "$"]) && !library.conditions.is_empty() {
        return Some("a macro chooses which of its features to test".into());
    }
    None
}

/// Fails if a macro tests a feature on which its callers' crates differ, since one definition has
/// to serve them all. `callers` are the modules in which it is called.
pub fn check_callers(program: &Program, definition: &Node, callers: &[NodeId]) -> Result<()> {
    for code in tokens::all_suffixes(definition.body()) {
        if !starts_with(code, &["feature", "="]) {
            continue;
        }
        let Some(predicate) = code.get(..3) else { continue };
        let value_in =
            |module: NodeId| program.conditions(program.tree[module].crate_id).evaluate(predicate);
        if callers.iter().any(|&caller| value_in(caller) != value_in(callers[0])) {
            let cause = format!(
                "cannot inline `{}!`: it tests a feature that only some of its callers have",
                definition.name
            );
            return Err(fault_at(code[0].place(), cause, "test the feature outside the macro"));
        }
    }
    Ok(())
}

/// Whether the compiler may still read another file when it compiles the tokens.
pub fn may_read_files(tokens: &[Token]) -> bool {
    tokens::all_suffixes(tokens).any(|code| {
        // The longest form is `mod $name;`, in a macro.
        let is_module = code[0].is("mod") && code.iter().take(4).any(|token| token.is(";"));
        let is_include = code[0].is_any(&INCLUDE_MACROS) && starts_with(&code[1..], &["!"]);
        is_module || is_include
    })
}

fn cannot_inline(place: Place, library: &Library, reason: &str) -> Error {
    let package = &library.package;
    let help = if library.is_published {
        format!(
            "do without it; or if the judge has it, add \"{package}\" to `crates` in [judges.NAME]"
        )
    } else {
        "write that code out in the library's source, or do without it".into()
    };
    fault_at(place, format!("cannot inline the crate `{package}`, because {reason}"), help)
}

//! What cannot go into one file, and the way out of each.

use anyhow::{Error, Result};

use super::items;
use super::lexer;
use super::literals::{self, INCLUDE_MACROS};
use super::print::Origin;
use super::probe::Probe;
use super::program::Program;
use super::tokens::CrateId;
use super::tokens::FileRole;
use super::tokens::{self, Token, starts_with};
use super::tree::{Node, NodeId, NodeKind};
use super::usage::Usage;
use crate::compile::family::rust::crates::MANIFEST;
use crate::compile::family::rust::graph::Library;
use crate::files::text::read_document;
use crate::message::{Place, fault_at};

/// An empty macro for each procedural one, to see whether any is needed.
pub fn stand_in(library: &Library) -> Result<Token> {
    let whole =
        lexer::read(&library.root_file, &read_document(&library.root_file)?, FileRole::Library)?;
    let name = |item| {
        let attribute = items::attributes(item)
            .find(|own| own.first().is_some_and(|word| word.text.starts_with("proc_macro")))?;
        attribute
            .get(1)
            .and_then(|list| list.inner().first()?.name())
            .or(Some(items::ItemHead::parse(item)?.name()))
    };
    let macros = items::split(whole.inner())
        .filter_map(name)
        .map(|name| format!("#[macro_export] macro_rules! {name} {{}}"));
    lexer::read(&library.root_file, &String::from_iter(macros), FileRole::Library)
}

pub fn check_libraries(program: &Program, usage: &Usage) -> Result<()> {
    let (tree, libraries) = (&program.tree, &program.graph.libraries);
    for node in
        tree.crates.values().filter(|own| usage.kept.contains(&own.root)).map(|own| &tree[own.root])
    {
        let Some(library) = node.crate_id.library().map(|id| &libraries[id]) else { continue };
        let used = node
            .children
            .iter()
            .find(|id| usage.kept.contains(id))
            .map_or("", |&id| &tree[id].name);
        let reason = match library {
            Library { is_procedural_macro: true, .. } => {
                format!("it is a procedural macro, and `{used}` is used")
            }
            Library { links_native_code: true, .. } => "its build script links native code".into(),
            _ => continue,
        };
        let solution = &tree[tree.crates[&CrateId::Solution].root].tokens[0].file.path;
        return Err(refusal(solution.as_path().into(), library, &reason));
    }
    let is_from_file = |node: &&Node| {
        matches!(node.kind, NodeKind::Other)
            && node.head().is_some_and(|head| head.keyword == items::Keyword::Mod)
    };
    for (id, module) in
        usage.kept.iter().map(|&id| (id, &tree[id])).filter(|(_, node)| is_from_file(node))
    {
        if let Some(call) = tree
            .ancestors(id)
            .filter(|&id| matches!(tree[id].kind, NodeKind::MacroCall { .. }))
            .last()
        {
            return Err(fault_at(
                tree[call].tokens[0].place(),
                format!("cannot inline the module `{}`, because a macro declares it", module.name),
                format!("write `mod {};` in place of this call", module.name),
            ));
        }
    }
    Ok(())
}

/// `item` is what is printed for the node.
pub fn check_item(program: &Program, node: &Node, item: &[Token]) -> Result<()> {
    let Some(library) = node.crate_id.library().map(|id| &program.graph.libraries[id]) else {
        return Ok(());
    };
    let reason = |tail: &[Token]| match tail {
        [_, _, arguments, ..] if starts_with(tail, &["env", "!"]) => {
            match literals::string_value(arguments.inner().first()?)? {
                name if name == "OUT_DIR" => {
                    Some("it includes what its build script writes".into())
                }
                name => Some(format!("it reads the variable {name} while it is built")),
            }
        }
        _ if starts_with(tail, &["feature", "=", "$"]) && !library.conditions.is_empty() => {
            Some("a macro chooses which of its features to test".into())
        }
        _ => None,
    };
    match tokens::all_suffixes(item).find_map(|tail| Some((tail[0].place(), reason(tail)?))) {
        Some((place, reason)) => Err(refusal(place, library, &reason)),
        None => Ok(()),
    }
}

/// One definition cannot serve two crates for which its `cfg` means different things.
pub fn check_callers(program: &Program, definition: &Node, callers: &[NodeId]) -> Result<()> {
    let features =
        tokens::all_suffixes(definition.body()).filter(|tail| starts_with(tail, &["feature", "="]));
    for test in features.filter_map(|tail| tail.get(..3)) {
        let value =
            |&module: &NodeId| program.conditions(program.tree[module].crate_id).evaluate(test);
        if callers.iter().any(|caller| value(caller) != value(&callers[0])) {
            return Err(fault_at(
                test[0].place(),
                format!(
                    "cannot inline `{}!`: it tests a feature that only some of its callers have",
                    definition.name
                ),
                "test the feature outside the macro",
            ));
        }
    }
    Ok(())
}

/// Whether a file may still be read when the tokens are compiled.
pub fn may_read_files(tokens: &[Token]) -> bool {
    tokens::all_suffixes(tokens).any(|tail| {
        let declares_module = tail[0].is("mod") && tail.iter().take(4).any(|token| token.is(";"));
        declares_module || tail[0].is_any(&INCLUDE_MACROS) && starts_with(&tail[1..], &["!"])
    })
}

fn refusal(place: Place, library: &Library, reason: &str) -> Error {
    let package = &library.package;
    let help = match library.is_published {
        true => format!(
            "do without it; or if the judge has it, add \"{package}\" to `crates` in [judges.NAME]"
        ),
        false => "write that code out in the library's source, or do without it".into(),
    };
    fault_at(place, format!("cannot inline the crate `{package}`, because {reason}"), help)
}

/// Code cannot be taken back to an older edition, though most of it needs no change.
pub fn newer_edition(program: &Program) -> Option<String> {
    let mut inlined = program
        .tree
        .crates
        .keys()
        .filter_map(|id| id.library())
        .map(|index| &program.graph.libraries[index]);
    let newer = inlined.find(|library| library.edition > program.edition)?;
    Some(format!(
        "`{}` is on edition {}, and the file is compiled as {}; if the judge has the newer one, set it in {MANIFEST}",
        newer.package, newer.edition, program.edition
    ))
}

/// Some code compiles in an older edition too, and means something else there.
pub fn check_meaning(program: &Program, probe: &Probe) -> Result<()> {
    let newer = program.tree.crates.iter().filter(|(id, _)| {
        id.library().is_some_and(|id| program.graph.libraries[id].edition > program.edition)
    });
    let mut code = newer.flat_map(|(_, own)| tokens::all_suffixes(&program.tree[own.root].tokens));
    match code
        .find_map(|tail| Some((tail[0].place(), probe.edition_remarks.get(&Origin::of(&tail[0]))?)))
    {
        Some((place, remark)) => Err(fault_at(
            place,
            format!("this would change its meaning: {remark}"),
            newer_edition(program).unwrap_or_default(),
        )),
        None => Ok(()),
    }
}

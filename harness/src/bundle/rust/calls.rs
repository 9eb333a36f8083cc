//! Expands the macro calls that stand in the place of items, and adds what they declare to the
//! tree.

use super::conditions::Conditions;
use super::items;
use super::macros;
use super::names::{Namespace, Resolver};
use super::paths::Path;
use super::tokens::{self, CrateId, Token};
use super::tree::{NodeId, Tree};

/// The deepest nesting of macro calls, which is the compiler's own limit.
const MAX_DEPTH: usize = 128;
/// The limit on the size of all expansions, since a few rules can expand to more than memory holds.
const MAX_TOKENS: usize = 2_000_000;

/// Expands in rounds, because one expansion can hold further calls, or define the macro of another.
pub fn expand_all<'a>(tree: &mut Tree, conditions_of: impl Fn(CrateId) -> Conditions<'a>) {
    let mut tokens_left = MAX_TOKENS;
    let mut failed = Vec::new();
    for _ in 0..MAX_DEPTH {
        let resolver = Resolver::new(tree);
        let mut expansions = Vec::new();
        failed.clear();
        for call in tree.ids().filter(|&id| tree[id].is_unexpanded_call()) {
            if tokens_left > 0
                && let Some(expansion) = expand(&resolver, call)
            {
                let size = tokens::all_lists(&expansion).map(<[Token]>::len).sum();
                tokens_left = tokens_left.saturating_sub(size);
                expansions.push((call, expansion));
            } else {
                failed.push(call);
            }
        }
        if expansions.is_empty() {
            break;
        }
        for (call, expansion) in expansions {
            let conditions = conditions_of(tree[call].crate_id);
            tree.add_expansion(call, &without_excluded_items(&expansion, conditions));
        }
    }
    for call in failed {
        let names = tree[call].apparent_names().into_iter().map(String::from).collect();
        tree.declare_inner_names(call, names);
    }
}

fn without_excluded_items(tokens: &[Token], conditions: Conditions) -> Vec<Token> {
    let compiled = items::split(tokens).filter(|item| conditions.excluded_length(item).is_none());
    compiled.flatten().cloned().collect()
}

/// Expands a call by each macro that it may mean. Returns `None` if there is no such macro, or if
/// one of them has no rule that matches.
fn expand(resolver: &Resolver, call: NodeId) -> Option<Vec<Token>> {
    let tree = resolver.tree;
    let path = Path::at_start_of(tree[call].after_keyword())?;
    let mut definitions = textual_definitions(resolver, call, &path);
    if definitions.is_empty() {
        definitions = resolver.resolve(tree[call].module, &path, Namespace::Macro).items;
    }
    if definitions.is_empty() {
        return None;
    }
    let mut expansion = Vec::new();
    for definition in definitions {
        expansion.extend(macros::expand(tree[definition].body(), tree[call].body())?);
    }
    Some(expansion)
}

/// Returns the macros above a call that it may mean, if it names its macro without a path.
fn textual_definitions(resolver: &Resolver, call: NodeId, path: &Path) -> Vec<NodeId> {
    if path.as_name().is_none() {
        return Vec::new();
    }
    let tree = resolver.tree;
    let position_in_text = |id: NodeId| tree.outermost_call(id).unwrap_or(id);
    let mut definitions = resolver.textual_macros(tree[call].module, &path.segments[0]);
    definitions.retain(|&id| position_in_text(id) <= position_in_text(call));
    // A definition hides the earlier ones, unless it is under a `cfg` that only the judge can
    // decide.
    let is_unconditional = |&id: &NodeId| !items::has_attribute(&tree[id].tokens, "cfg");
    if let Some(nearest) = definitions.iter().copied().rfind(is_unconditional) {
        definitions.retain(|&id| id >= nearest);
    }
    definitions
}

//! Adds to the tree what the macros that stand among items declare.

use super::conditions::Conditions;
use super::items;
use super::macros::expand;
use super::names::{Names, Space};
use super::paths::Path;
use super::tokens::{self, CrateId, Token};
use super::tree::{NodeId, NodeKind, Tree};

/// The compiler's own limit.
const DEEPEST: usize = 128;
/// A few rules can expand to more than any memory holds.
const MOST_TOKENS: usize = 2_000_000;

pub fn expand_all<'a>(tree: &mut Tree, conditions: impl Fn(CrateId) -> Conditions<'a>) {
    let (mut budget, mut failed) = (MOST_TOKENS, Vec::new());
    for _ in 0..DEEPEST {
        let names = Names::new(tree);
        let mut expansions = Vec::new();
        failed.clear();
        for id in (0..tree.nodes.len())
            .filter(|&id| matches!(tree[id].kind, NodeKind::MacroCall { is_expanded: false }))
        {
            match (budget > 0).then(|| expansion(&names, id)).flatten() {
                Some(tokens) => {
                    budget =
                        budget.saturating_sub(tokens::all_lists(&tokens).map(<[Token]>::len).sum());
                    expansions.push((id, tokens));
                }
                None => failed.push(id),
            }
        }
        if expansions.is_empty() {
            break;
        }
        for (id, tokens) in expansions {
            let conditions = conditions(tree[id].crate_id);
            let compiled =
                items::split(&tokens).filter(|item| conditions.excluded_length(item).is_none());
            tree.add_expansion(id, &compiled.flatten().cloned().collect::<Vec<_>>());
        }
    }
    for id in failed {
        tree.declare_inner_names(
            id,
            tree[id].apparent_names().into_iter().map(String::from).collect(),
        );
    }
}

fn expansion(names: &Names, call: NodeId) -> Option<Vec<Token>> {
    let (tree, node) = (names.tree, &names.tree[call]);
    let path = Path::at_start_of(node.head()?.rest)?;
    // Nodes are numbered in the order of the text, but for those that come from expansions.
    let position = |id| {
        tree.ancestors(id)
            .filter(|&id| matches!(tree[id].kind, NodeKind::MacroCall { .. }))
            .last()
            .unwrap_or(id)
    };
    let mut above = path
        .as_name()
        .map(|_| names.macros_above(node.module, &path.segments[0]))
        .unwrap_or_default();
    above.retain(|&id| position(id) <= position(call));
    // Of two, each may be the one that a `cfg` leaves to the judge.
    let nearest =
        above.iter().rev().copied().find(|&id| !items::has_attribute(&tree[id].tokens, "cfg"));
    above.retain(|&id| nearest.is_none_or(|nearest| id >= nearest));
    let callees = if above.is_empty() {
        names.path(node.module, &[], &path, Space::Macro).items
    } else {
        above
    };
    let each = callees.iter().map(|&callee| expand(tree[callee].body(), node.body()));
    each.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()).map(|all| all.concat())
}

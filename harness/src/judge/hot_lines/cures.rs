//! Names the usual cure for a hot line, where the pattern is plain.
//!
//! In a native program, the samples show which library functions the line spends its time in. Python's
//! built-in functions leave no frames, so there the line's text has to show the pattern.

use super::{Sample, weight_of};

/// A line with a smaller share of the time is not worth curing.
pub const LEAST_SHARE: f64 = 0.2;
/// A pattern is plain if it has this much of its line's time.
const MOST: f64 = 0.5;
/// Freeing a copy can take longer than making it, so a copy needs a smaller part of its line's time.
const COPYING: f64 = 0.25;
/// Any use of a hash table spends time on lookups. Only with collisions is that nearly all the time.
const NEARLY_ALL: f64 = 0.9;

/// A way of being slow that shows in the functions that a line calls.
struct Pattern {
    /// A sample fits if it has a function from each of these lists. Names are compared by their ends.
    calls: &'static [&'static [&'static str]],
    /// A sample does not fit if it has one of these functions.
    unless_calls: &'static [&'static str],
    /// The pattern does not apply to a source with this word, which shows that it has the cure.
    unless_source_has: Option<&'static str>,
    least_share: f64,
    cure: &'static str,
}

const USUAL: Pattern =
    Pattern { calls: &[], unless_calls: &[], unless_source_has: None, least_share: MOST, cure: "" };
const WRITES: &[&str] = &["write", "writev"];
const STREAM_READS: &[&str] =
    &["operator_read", "::_M_extract", "std::getline", "istream::sentry::sentry"];

/// The first pattern that fits a line gives its cure.
const PATTERNS: &[Pattern] = &[
    Pattern {
        calls: &[&["::flush"], WRITES, STREAM_READS],
        cure: "each read from `cin` flushes `cout`: call `cin.tie(nullptr)` first, unless the \
               problem is interactive",
        ..USUAL
    },
    Pattern {
        calls: &[&["::flush", "std::endl", "fflush"], WRITES],
        cure: "it flushes the output each time: print '\\n' in place of `endl`, and flush only in \
               an interactive problem",
        ..USUAL
    },
    Pattern {
        calls: &[&["stdio::_print", "::write_fmt", "::write_all"], &["write"]],
        unless_calls: &["stdio::_eprint"],
        unless_source_has: Some("BufWriter"),
        cure: "stdout is flushed after each line: write to a `BufWriter::new(stdout().lock())`, \
               unless the problem is interactive",
        ..USUAL
    },
    Pattern {
        calls: &[STREAM_READS],
        unless_source_has: Some("sync_with_stdio"),
        cure: "`cin` reads slowly: call `ios::sync_with_stdio(false)` and `cin.tie(nullptr)` first",
        ..USUAL
    },
    Pattern {
        calls: &[&["::_M_find_before_node", "::_M_find_before_node_tr"]],
        least_share: NEARLY_ALL,
        cure: "it walks through a hash table's buckets, so the keys may collide: use `map` or `set`, \
               or a hash with a random salt",
        ..USUAL
    },
    Pattern {
        calls: &[
            &[
                "std::uninitialized_copy",
                "::__uninitialized_copy_a",
                "_Rb_tree::_M_copy",
                "basic_string::_M_construct",
                "_Hashtable::_M_assign",
            ],
            &[
                "vector::vector",
                "deque::deque",
                "_Rb_tree::_Rb_tree",
                "basic_string::basic_string",
                "_Hashtable::_Hashtable",
            ],
        ],
        unless_calls: &["::substr", "::_M_realloc_insert", "::_M_fill_initialize"],
        least_share: COPYING,
        cure: "it copies a container each time: take it by reference, with `&`",
        ..USUAL
    },
    Pattern {
        calls: &[&["::clone", "::to_vec"]],
        least_share: COPYING,
        cure: "it copies a container each time: borrow it with `&`, in place of a clone",
        ..USUAL
    },
    Pattern {
        calls: &[&["std::find", "std::count", "std::__find_if", "::slice_contains"]],
        cure: "it searches a list from the start each time: keep a set or a map, or sort the list \
               and use a binary search",
        ..USUAL
    },
    Pattern {
        calls: &[&["std::lower_bound", "std::upper_bound"], &["std::_Rb_tree_increment"]],
        cure: "`std::lower_bound` and `std::upper_bound` step through a whole set: call the set's \
               own, as in `s.lower_bound(x)`",
        ..USUAL
    },
];

/// The cure for a line of a native program, given the line's samples and its file's text.
pub fn for_calls(samples: &[&Sample], source: &str) -> Option<&'static str> {
    let total = weight_of(samples.iter().copied());
    let applies = |pattern: &&Pattern| {
        let fitting = samples.iter().copied().filter(|sample| pattern.fits(sample));
        let is_cured = pattern.unless_source_has.is_some_and(|word| source.contains(word));
        !is_cured && weight_of(fitting) >= total * pattern.least_share
    };
    PATTERNS.iter().find(applies).map(|pattern| pattern.cure)
}

impl Pattern {
    fn fits(&self, sample: &Sample) -> bool {
        let calls_any = |names: &[&str]| {
            sample.calls.iter().any(|call| names.iter().any(|name| call.ends_with(name)))
        };
        self.calls.iter().all(|names| calls_any(names)) && !calls_any(self.unless_calls)
    }
}

/// The cure for a line of Python, which has this share of the time.
pub fn for_python(line: &str, source: &str, share: f64) -> Option<&'static str> {
    let code = line.split('#').next().unwrap_or_default();
    let has = |words: &[&str]| words.iter().any(|word| code.contains(word));
    let has_own_input = source.contains("def input") || values_of("input", source).next().is_some();
    let searched = searched_name(code);
    let indexed = code.split('[').rev().skip(1).map(last_name);
    let mut looked_up = searched
        .into_iter()
        .chain(indexed)
        .chain(code.split_once(".add(").map(|(before, _)| last_name(before)));

    if has(&["flush=True", ".flush()"]) {
        Some("it flushes the output each time: flush only in an interactive problem")
    } else if has(&["input()"]) && !has_own_input {
        Some("`input()` reads slowly: use `sys.stdin.readline`, or split `sys.stdin.buffer.read()`")
    } else if has(&[".pop(0)", ".insert(0,"]) {
        Some("it moves a whole list each time: use a `collections.deque`")
    } else if has(&["deepcopy(", ".copy()", "[:])", "[:],", "[1:])", "[1:],"])
        || code.trim_end().ends_with("[:]")
    {
        Some("it copies a container each time: share one, and pass an index or undo each change")
    } else if has(&["+[", "+ ["]) {
        Some("`+` copies a whole list each time: use `append`")
    } else if has(&[".index("]) || searched.is_some_and(|name| is_always(name, source, is_list)) {
        Some("it searches a list from the start each time: keep a `set` or a `dict`")
    } else if share >= NEARLY_ALL
        && (only_fills_table(code)
            || is_one_step(code) && looked_up.any(|name| is_always(name, source, is_hash_table)))
    {
        Some(
            "one lookup has nearly all the time, so the keys may collide: XOR integer keys with a random number",
        )
    } else {
        None
    }
}

/// The name after an `in` that is a test, and not a part of a `for`.
fn searched_name(code: &str) -> Option<&str> {
    let (before, after) = code.rsplit_once(" in ")?;
    if before.matches("for ").count() > before.matches(" in ").count() {
        return None;
    }
    let end = after.find(|c| !is_in_name(c)).unwrap_or(after.len());
    let (name, rest) = after.split_at(end);
    // An element or a method's result may be of any type.
    if rest.starts_with(['[', '.', '(']) { None } else { Some(name) }
}

/// Whether a line has no loop of its own, and calls nothing that could have one.
fn is_one_step(code: &str) -> bool {
    let calls = code.matches('(').count();
    !code.contains("for ") && calls == code.matches(".get(").count() + code.matches(".add(").count()
}

/// Whether a line does no more than count a list's elements, as `counts = Counter(a)` does.
fn only_fills_table(code: &str) -> bool {
    let Some((_, value)) = code.split_once('=') else { return false };
    let value = value.trim().trim_start_matches("collections.");
    let argument = value.strip_prefix("Counter(").and_then(|rest| rest.strip_suffix(')'));
    argument.is_some_and(|name| !name.is_empty() && name.chars().all(is_in_name))
}

/// The name that a text ends with.
fn last_name(text: &str) -> &str {
    &text[text.trim_end_matches(is_in_name).len()..]
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// What is on the right of each plain assignment to a name.
fn values_of<'s>(name: &'s str, source: &'s str) -> impl Iterator<Item = &'s str> {
    source.lines().filter_map(move |line| {
        let (target, value) = line.split_once('=')?;
        (target.trim() == name).then(|| value.trim())
    })
}

/// Whether a name is assigned to, and only ever values of one kind.
fn is_always(name: &str, source: &str, is_of_kind: fn(&str) -> bool) -> bool {
    values_of(name, source).next().is_some() && values_of(name, source).all(is_of_kind)
}

fn is_list(value: &str) -> bool {
    ["[", "list(", "sorted(", "deque("].iter().any(|start| value.starts_with(start))
}

fn is_hash_table(value: &str) -> bool {
    let value = value.trim_start_matches("collections.");
    ["{", "dict(", "set(", "defaultdict(", "Counter("].iter().any(|start| value.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_of_python_gets_a_cure_only_where_its_pattern_is_plain() {
        let source = "a = []\nseen = set()\ncounts = {}\n";
        let table = [
            ("print(x, flush=True)", 0.5, Some("flushes")),
            ("x = int(input())", 0.5, Some("reads slowly")),
            ("x = a.pop(0)", 0.5, Some("deque")),
            ("go(a[:], i)", 0.5, Some("copies")),
            ("if x not in a:", 0.5, Some("searches")),
            ("b = [x for x in c if x in a]", 0.5, Some("searches")),
            ("counts[x] = counts.get(x, 0) + 1", 0.99, Some("collide")),
            ("seen.add(x)", 0.99, Some("collide")),
            ("c = Counter(a)", 0.99, Some("collide")),
            ("counts[x] = counts.get(x, []) + [x]", 0.99, Some("append")),
            ("c = Counter(a[:i])", 0.99, None),
            ("if x in seen:", 0.5, None),
            ("for x in a:", 0.99, None),
            ("if x in a[i]:", 0.99, None),
            ("counts[x] = sum(a)", 0.99, None),
            ("x += 1  # not a.pop(0)", 0.99, None),
        ];
        for (line, share, expected) in table {
            let cure = for_python(line, source, share);
            assert_eq!(cure.is_some(), expected.is_some(), "{line}: {cure:?}");
            assert!(cure.unwrap_or_default().contains(expected.unwrap_or_default()), "{line}");
        }
        assert_eq!(for_python("x = input()", "input = sys.stdin.readline", 0.9), None);
    }
}

//! Writes out proconio's `#[fastout]` and `#[derive_readable]` as ordinary code.
//!
//! They are procedural macros, so they cannot be inlined, but most solutions from AtCoder use the
//! first. The code that takes their place adds no line, so the solution's lines keep their numbers.

use super::items::{self, ItemHead, Keyword};
use super::lexer::code_at;
use super::mentions::Mentions;
use super::names::{Namespace, Resolver};
use super::paths::{Import, Path};
use super::tokens::{self, Token, split_at_commas, starts_with};
use super::tree::{Node, NodeId};
use crate::compile::family::rust::graph::{Graph, Library};

const PACKAGE: &str = "proconio-derive";
/// The versions of the package whose attributes are known to do what is written here.
const KNOWN_VERSIONS: [&str; 3] = ["0.0.", "0.1.", "0.2."];
const READABLE: &str = "::proconio::source::Readable";

/// The statements that start a `#[fastout]` function.
///
/// They shadow `print!` and `println!` within the function's own text and nowhere else. So, as with
/// proconio, what other functions print overtakes the buffer, a `return` or a panic writes the
/// buffer out, and `process::exit` loses it. The `dyn` spares an import of `Write`.
const START_BUFFERING: [&str; 4] = [
    "let fastout_stdout = std::io::stdout();",
    "let fastout_buffer: &mut dyn std::io::Write = \
     &mut std::io::BufWriter::new(fastout_stdout.lock());",
    "#[allow(unused)] macro_rules! print \
     { ($($a:tt)*) => {{ std::write!(fastout_buffer, $($a)*).unwrap(); }} }",
    "#[allow(unused)] macro_rules! println \
     { ($($a:tt)*) => {{ std::writeln!(fastout_buffer, $($a)*).unwrap(); }} }",
];
const FINISH_BUFFERING: &str = "fastout_buffer.flush().unwrap();";

/// An attribute that can be written out.
#[derive(Clone, Copy)]
pub enum Attribute {
    Fastout,
    DeriveReadable,
}

impl Attribute {
    /// Recognises the procedural macro `name` of a library.
    pub fn of(library: &Library, name: &str) -> Option<Self> {
        let is_known = KNOWN_VERSIONS.iter().any(|start| library.version.starts_with(start));
        if library.package != PACKAGE || !is_known {
            return None;
        }
        match name {
            "fastout" => Some(Self::Fastout),
            "derive_readable" => Some(Self::DeriveReadable),
            _ => None,
        }
    }

    /// Returns the library items that the attribute's code refers to.
    pub fn paths_needed(self) -> &'static str {
        match self {
            Self::Fastout => "",
            Self::DeriveReadable => {
                "::proconio::source::Readable::read, ::proconio::source::Source"
            }
        }
    }
}

/// Returns the tokens of a node, with these attributes written out at any depth.
pub fn write_out(graph: &Graph, resolver: &Resolver, node: &Node) -> Vec<Token> {
    let mut libraries = resolver.tree.libraries();
    if !libraries.any(|index| graph.libraries[index].package == PACKAGE) {
        return node.tokens.clone();
    }
    let local_imports = Mentions::of(&node.tokens).imports;
    Writer { graph, resolver, module: node.module, local_imports }.list(&node.tokens)
}

/// Writes out the attributes within one item.
struct Writer<'a> {
    graph: &'a Graph,
    resolver: &'a Resolver<'a>,
    module: NodeId,
    /// The imports within the item's blocks.
    local_imports: Vec<Import>,
}

impl Writer<'_> {
    fn list(&self, mut rest: &[Token]) -> Vec<Token> {
        let mut output = Vec::new();
        while let Some(first) = rest.first() {
            if starts_with(rest, &["#", "["])
                && let Some(head) = ItemHead::parse(rest)
                && let Some(item) = self.item(&rest[..head.item_length()], head.keyword)
            {
                output.extend(item);
                rest = &rest[head.item_length()..];
                continue;
            }
            if first.is_group() {
                output.push(first.with_inner(self.list(first.inner())));
            } else {
                output.push(first.clone());
            }
            rest = &rest[1..];
        }
        output
    }

    /// Writes out the attribute that an item starts with, and leaves that as a comment. Returns
    /// `None` if it is another attribute.
    fn item(&self, item: &[Token], keyword: Keyword) -> Option<Vec<Token>> {
        let [hash, brackets, code @ ..] = item else { return None };
        let (predicate, path) = split_condition(brackets.inner())?;
        let written_out = match (self.resolve(path)?, keyword) {
            (Attribute::Fastout, Keyword::Fn) => with_buffered_output(&self.list(code), predicate)?,
            (Attribute::DeriveReadable, Keyword::Struct) if predicate.is_none() => {
                with_readable_impl(code)?
            }
            _ => return None,
        };
        let comment = format!("/* #{} */", tokens::as_written(std::slice::from_ref(brackets)));
        Some([vec![hash.replaced_by(&comment)], written_out].concat())
    }

    /// Returns the attribute that a path names, however it was imported.
    fn resolve(&self, tokens: &[Token]) -> Option<Attribute> {
        let path = Path::at_start_of(tokens)?;
        if path.token_count() != tokens.len() {
            return None;
        }
        let imports = &self.local_imports;
        let resolution =
            self.resolver.resolve_with_imports(self.module, imports, &path, Namespace::Macro);
        resolution.items.into_iter().find_map(|id| {
            let stub = &self.resolver.tree[id];
            Attribute::of(&self.graph.libraries[stub.crate_id.library()?], &stub.name)
        })
    }
}

/// Splits `cfg_attr(predicate, attribute)` into its two parts. Any other attribute has no predicate.
fn split_condition(attribute: &[Token]) -> Option<(Option<&[Token]>, &[Token])> {
    match attribute {
        [word, list] if word.is("cfg_attr") => {
            match split_at_commas(list.inner()).collect::<Vec<_>>()[..] {
                [predicate, only] => Some((Some(predicate), only)),
                _ => None,
            }
        }
        _ => Some((None, attribute)),
    }
}

/// Makes a function print through a buffer, if the `cfg` predicate holds or there is none.
fn with_buffered_output(function: &[Token], predicate: Option<&[Token]>) -> Option<Vec<Token>> {
    let (body, signature) = function.split_last()?;
    if !body.is("{") {
        return None;
    }
    let mut statements = body.inner();
    let mut output = Vec::new();
    while items::starts_with_inner_attribute(statements) {
        output.extend_from_slice(statements.split_off(..3)?);
    }

    let condition = match predicate {
        Some(predicate) => format!(" #[cfg({})] ", tokens::as_written(predicate)),
        None => " ".into(),
    };
    for statement in START_BUFFERING {
        output.extend(code_at(body, &format!("{condition}{statement}")));
    }
    output.extend(code_at(body, " let fastout_result ="));
    output.push(body.with_inner(statements.to_vec()).with_before(" "));
    output.extend(code_at(body, &format!(";{condition}{FINISH_BUFFERING} fastout_result")));

    let new_body = body.new_group("{", output).with_before(&body.before);
    Some([signature, &[new_body]].concat())
}

/// Gives each field of a struct the type that reading it yields, so that a `Usize1` becomes a
/// `usize`, and adds an impl that reads the fields in order.
fn with_readable_impl(structure: &[Token]) -> Option<Vec<Token>> {
    let head = ItemHead::parse(structure)?;
    let [name, fields, ..] = head.rest else { return None };
    let mut new_fields = Vec::new();
    let mut values = String::new();
    for (index, field) in split_fields(fields.inner()).into_iter().enumerate() {
        let (_, declaration) = items::split_attributes(field);
        let declaration = &declaration[items::visibility_length(declaration)..];
        let (label, field_type) = match declaration {
            [label, _colon, field_type @ ..] if fields.is("{") => {
                (label.text.to_string(), field_type)
            }
            _ => (index.to_string(), declaration),
        };
        let first = field_type.first()?;
        let as_readable = format!("<{} as {READABLE}>", on_one_line(field_type));
        let mut output_type = code_at(first, &format!("{as_readable}::Output,"));
        output_type.first_mut()?.before = first.before.clone();

        new_fields.extend_from_slice(&field[..field.len() - field_type.len()]);
        new_fields.extend(output_type);
        values += &format!("{label}: {as_readable}::read(source), ");
    }

    let mut output = structure.to_vec();
    if fields.is_group() {
        output[structure.len() - head.rest.len() + 1] = fields.with_inner(new_fields);
    }
    let name_text = &name.text;
    let code = format!(
        " impl {READABLE} for {name_text} {{ type Output = Self; \
         fn read<R: std::io::BufRead, S: ::proconio::source::Source<R>>(source: &mut S) -> Self \
         {{ Self {{ {values}}} }} }}"
    );
    output.extend(code_at(name, &code));
    Some(output)
}

/// Splits the fields of a struct at the commas that are not within a type's angle brackets.
fn split_fields(tokens: &[Token]) -> Vec<&[Token]> {
    let mut angle_depth = 0;
    let ends_field = |token: &Token| {
        angle_depth += token.angle_change();
        angle_depth == 0 && token.is(",")
    };
    tokens.split(ends_field).filter(|field| !field.is_empty()).collect()
}

/// Returns the text of the tokens, with one space for any white space or comment between them.
fn on_one_line(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if !token.before.is_empty() && !text.is_empty() {
            text.push(' ');
        }
        text += &token.text;
        text += &on_one_line(token.inner());
        text += token.closing_bracket();
    }
    text
}

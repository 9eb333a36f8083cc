//! Turns HTML into Markdown. Markdown may have HTML in it, so it takes this way too.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::mathml::MathMl;

/// The elements that stand on lines of their own.
const BLOCKS: [&str; 16] = [
    "p", "div", "li", "ul", "ol", "br", "tr", "section", "h1", "h2", "h3", "h4", "h5", "h6", "hr",
    "center",
];
/// The elements that have no end tag.
const VOID: [&str; 8] = ["br", "hr", "img", "meta", "link", "input", "wbr", "source"];
/// The elements whose text is no part of the statement.
const UNSHOWN: [&str; 6] = ["script", "style", "button", "head", "svg", "textarea"];
/// Deeper elements are passed over, since real pages come nowhere near this.
const DEEPEST: usize = 200;

#[derive(Default)]
struct Converter {
    markdown: String,
    /// The open elements, each with the text that its end adds.
    open: Vec<(String, &'static str)>,
    /// How many elements were open outside the one whose text is being left out.
    hidden_from: Option<usize>,
    formula: Option<MathMl>,
    /// Whether the last thing written was MathML, which MathJax follows with the same formula in TeX.
    follows_mathml: bool,
}

pub fn to_markdown(source: &str) -> String {
    let source = with_comparisons_escaped(source);
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut converter = Converter::default();
    for Ok(token) in Tokenizer::new_with_emitter(source.as_str(), emitter) {
        match token {
            Token::StartTag(tag) => converter.start(&tag),
            Token::EndTag(tag) => converter.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => converter.text(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    converter.markdown
}

/// Keeps a `<` as in `$a<b$` from being taken for the start of a tag.
fn with_comparisons_escaped(source: &str) -> String {
    let mut pieces = source.split('<');
    let mut escaped = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let inside = piece.split_once('>').map(|(inside, _)| inside.trim_matches('/'));
        let is_tag = piece.starts_with('!') || inside.is_some_and(is_inside_of_tag);
        escaped += if is_tag { "<" } else { "&lt;" };
        escaped += piece;
    }
    escaped
}

fn is_inside_of_tag(text: &str) -> bool {
    let (name, attributes) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    is_name
        && (attributes.trim().is_empty() || (attributes.contains('=') && !attributes.contains('$')))
}

impl Converter {
    fn start(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        if let Some(formula) = &mut self.formula {
            return formula.start(&name, tag.self_closing);
        }
        let attribute = |key: &str| {
            let value = tag.attributes.get(key.as_bytes());
            value.map(|value| String::from_utf8_lossy(value).into_owned()).unwrap_or_default()
        };
        let class = attribute("class");
        let is_tex = name == "script" && attribute("type").starts_with("math/tex");
        if name == "math" && self.hidden_from.is_none() {
            self.formula = Some(MathMl::default());
            return;
        }
        // A renderer's picture of a formula is hidden from screen readers, which get its source.
        let is_unshown = attribute("aria-hidden") == "true"
            || class.contains("btn-copy")
            || class.contains("input-output-copier")
            || class.contains("MathJax_Preview")
            || (UNSHOWN.contains(&name.as_str()) && (!is_tex || self.follows_mathml));
        let is_closed = tag.self_closing || VOID.contains(&name.as_str());
        if is_unshown && !is_closed && self.hidden_from.is_none() {
            self.hidden_from = Some(self.open.len());
        }

        let (before, after) = self.marks_of(&name, &class, is_tex);
        self.write(before);
        if !is_closed && self.open.len() < DEEPEST {
            self.open.push((name, after));
        }
    }

    /// What stands before and after an element's text.
    fn marks_of(&self, name: &str, class: &str, is_tex: bool) -> (&'static str, &'static str) {
        let is_in = |mark: &str| self.open.iter().any(|(_, after)| after.contains(mark));
        let is_formula = name == "var" || is_tex || class.contains("tex-span");
        let is_quoted = ["code", "tt", "kbd"].contains(&name) || class.contains("font-style-tt");
        match name {
            "pre" => ("\n```\n", "\n```\n"),
            "sup" if is_in("$") => ("^{", "}"),
            "sub" if is_in("$") => ("_{", "}"),
            "sup" => ("^", ""),
            "br" => ("\n", ""),
            "div" if is_in("```") => ("", "\n"),
            "li" => ("\n- ", "\n"),
            "td" | "th" => (" ", " "),
            _ if BLOCKS.contains(&name) => ("\n", "\n"),
            _ if is_formula && !is_in("$") => ("$", "$"),
            _ if is_quoted && !is_in("`") => ("`", "`"),
            _ => ("", ""),
        }
    }

    fn end(&mut self, name: &str) {
        if name == "math"
            && let Some(formula) = self.formula.take()
        {
            self.write(&format!("${}$", formula.into_tex()));
            self.follows_mathml = true;
            return;
        }
        if let Some(formula) = &mut self.formula {
            return formula.end();
        }
        // An end tag also ends the elements in it that have none, as `</ul>` does for `<li>`.
        let Some(depth) = self.open.iter().rposition(|(open, _)| open == name) else { return };
        while self.open.len() > depth
            && let Some((_, after)) = self.open.pop()
        {
            self.write(after);
            self.hidden_from.take_if(|from| *from >= self.open.len());
        }
    }

    fn text(&mut self, text: &str) {
        match &mut self.formula {
            Some(formula) => formula.text(text),
            None => self.write(text),
        }
    }

    fn write(&mut self, text: &str) {
        if self.hidden_from.is_none() {
            self.markdown += text;
            self.follows_mathml &= text.is_empty();
        }
    }
}

//! Turns the TeX of a package's statement into Markdown.

/// The commands whose argument is quoted text.
const QUOTING: [&str; 3] = ["texttt", "t", "tt"];
/// The commands whose argument is a heading.
const HEADINGS: [&str; 3] = ["section", "subsection", "problemname"];

pub fn to_markdown(source: &str) -> String {
    let without_comments: Vec<_> = source.lines().map(before_comment).collect();
    // A single line break is only a space in TeX.
    let paragraphs = without_comments.split(|line| line.trim().is_empty());
    let paragraphs: Vec<_> = paragraphs.map(|lines| lines.join(" ")).collect();

    let mut markdown = String::new();
    for (index, piece) in paragraphs.join("\n").replace("$$", "$").split('$').enumerate() {
        if index % 2 == 1 {
            markdown += &format!("${piece}$");
        } else {
            markdown += &without_commands(piece);
        }
    }
    markdown
}

fn before_comment(line: &str) -> &str {
    let is_comment = |&(at, _): &(usize, &str)| !line[..at].ends_with('\\');
    line.match_indices('%').find(is_comment).map_or(line, |(at, _)| &line[..at])
}

/// Rewrites the text between two formulas.
fn without_commands(text: &str) -> String {
    let text = text.replace("---", "—").replace("--", "—").replace('~', " ");
    let text = text.replace("``", "\"").replace("''", "\"").replace('`', "'");
    let mut pieces = text.split('\\');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let name_length = piece.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(piece.len());
        let (name, rest) = piece.split_at(name_length);
        let argument =
            rest.trim_start_matches('*').strip_prefix('{').and_then(|rest| rest.split_once('}'));
        plain += &match (name, argument) {
            ("InputFile", _) => format!("\nInput\n{rest}"),
            ("OutputFile", _) => format!("\nOutput\n{rest}"),
            ("verb", _) if let Some((quoted, after)) = between_marks(rest) => {
                format!("`{quoted}`{after}")
            }
            ("item", _) => format!("\n- {rest}"),
            ("begin" | "end", Some((_, after))) => format!("\n{after}"),
            (_, Some((title, after))) if HEADINGS.contains(&name) => format!("\n{title}\n{after}"),
            (_, Some((quoted, after))) if QUOTING.contains(&name) => format!("`{quoted}`{after}"),
            // An escaped character, such as the `#` of `\texttt{\#}`, is split from its command.
            (_, None) if QUOTING.contains(&name) && rest == "{" => "`".into(),
            ("", None) if plain.ends_with('`') => rest.replacen('}', "`", 1),
            ("", None) if rest.starts_with(['(', ')', '[', ']']) => format!("\\{rest}"),
            (_, Some((inside, after))) => format!("{inside}{after}"),
            ("ldots" | "dots", None) => format!("…{rest}"),
            (_, None) => rest.to_owned(),
        };
    }
    plain
}

/// Splits `|text|after`, where any character may stand in place of the bars.
fn between_marks(text: &str) -> Option<(&str, &str)> {
    let mut characters = text.chars();
    let mark = characters.next()?;
    characters.as_str().split_once(mark)
}

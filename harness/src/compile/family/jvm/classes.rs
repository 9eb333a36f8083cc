//! Finds the class names in Java source, since a solution's file can be called anything.

use std::collections::HashMap;

use super::pieces::{is_name_part, tokens};

pub struct Classes {
    /// What the file must be called.
    pub public: String,
    /// What is run, with its package.
    pub main: String,
    pub is_public: bool,
}

impl Classes {
    /// From the first file that has a `main` method.
    pub fn find(files: &[Vec<u8>]) -> Self {
        let found = files.iter().find_map(|file| Self::in_source(&String::from_utf8_lossy(file)));
        found.unwrap_or_else(|| Self {
            public: "Main".into(),
            main: "Main".into(),
            is_public: false,
        })
    }

    fn in_source(source: &str) -> Option<Self> {
        let tokens = tokens(source);
        let (mut package, mut public, mut with_main, mut parents) =
            (String::new(), None, Vec::new(), HashMap::new());
        let (mut depth, mut is_public) = (0, false);
        // The classes that are open, each with the depth of braces that it was declared at.
        let mut open: Vec<(i32, &str)> = Vec::new();
        for (index, window) in tokens.windows(3).enumerate() {
            match *window {
                ["package", name, _] if depth == 0 => package = format!("{name}."),
                ["public", ..] if depth == 0 => is_public = true,
                ["class" | "interface" | "enum" | "record", name, _]
                    if is_declaration(&tokens[index..]) =>
                {
                    open.push((depth, name));
                    if let [_, _, "extends", parent, ..] = tokens[index..] {
                        parents.insert(name, parent);
                    }
                    public = public.or(std::mem::take(&mut is_public).then_some(name));
                }
                ["void", "main", "("] => {
                    with_main.push(open.iter().map(|(_, name)| *name).collect::<Vec<_>>().join("$"))
                }
                ["{", ..] => depth += 1,
                ["}", ..] => {
                    depth -= 1;
                    open.retain(|(declared, _)| *declared < depth);
                }
                _ => {}
            }
        }
        let has_main = |class: &&str| {
            let lineage = std::iter::successors(Some(*class), |class| parents.get(class).copied());
            lineage.take(parents.len() + 1).any(|class| with_main.iter().any(|name| name == class))
        };
        // Judges run the public class, or else `Main`. Any other `main` may be a library's self-test.
        let chosen = public.into_iter().chain(["Main"]).find(has_main);
        let main =
            chosen.or(with_main.first().map(String::as_str)).filter(|name| !name.is_empty())?;
        Some(Self {
            public: public.unwrap_or("Main").into(),
            main: package + main,
            is_public: public == Some(main),
        })
    }
}

/// `record` is also a legal name for a variable.
fn is_declaration(tokens: &[&str]) -> bool {
    tokens[1].starts_with(is_name_part) && (tokens[0] != "record" || matches!(tokens[2], "(" | "<"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn main_goes_before_another_class_with_a_main_method() {
        let class = |name| format!("class {name} {{ public static void main(String[] a) {{}} }} ");
        assert_eq!(
            Classes::find(&[["Tree", "Main", "Heap"].map(class).concat().into()]).main,
            "Main"
        );
        let inherited = class("Tree") + "public class Mine extends Base {} " + &class("Base");
        assert_eq!(Classes::find(&[inherited.into()]).main, "Mine");
    }

    #[test]
    fn comments_literals_and_helper_classes_do_not_mislead() {
        let source = r#"package a.b; // public class Wrong
            class Helper { char c = '{'; String s = "} \" class No {"; Object o = Helper.class; int record = 1; }
            /* void main( */ public final class Outer { static class Inner { public static void main(String[] a) {} } }"#;
        let classes = Classes::find(&[source.into()]);
        assert_eq!((&*classes.public, &*classes.main), ("Outer", "a.b.Outer$Inner"));
    }
}

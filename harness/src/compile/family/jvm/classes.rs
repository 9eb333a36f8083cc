//! Finds the class names in Java source, since a solution's file can be called anything.

use std::collections::HashMap;

use super::pieces::{is_name_part, tokens};

/// The class that judges expect if a source has no public one.
const DEFAULT_CLASS: &str = "Main";

/// The two classes that matter for building and running a source.
pub struct Classes {
    /// The class that the file must be named after.
    pub public: String,
    /// The class that is run, with its package.
    pub main: String,
    /// Whether the class that is run is the public one.
    pub is_public: bool,
}

impl Classes {
    /// Reads the first of the files that has a `main` method.
    pub fn find(files: &[Vec<u8>]) -> Self {
        let found = files.iter().find_map(|file| Self::in_source(&String::from_utf8_lossy(file)));
        found.unwrap_or_else(|| Self {
            public: DEFAULT_CLASS.into(),
            main: DEFAULT_CLASS.into(),
            is_public: false,
        })
    }

    fn in_source(source: &str) -> Option<Self> {
        let outline = Outline::of(&tokens(source));
        let main = outline.main_class()?;
        Some(Self {
            public: outline.public_class.unwrap_or(DEFAULT_CLASS).into(),
            main: format!("{}{main}", outline.package),
            is_public: outline.public_class == Some(main),
        })
    }
}

/// What one file declares.
#[derive(Default)]
struct Outline<'a> {
    /// The package's name with a dot at its end, or nothing.
    package: String,
    public_class: Option<&'a str>,
    /// Each class that has a `main` method. A nested one is spelled `Outer$Inner`.
    with_main: Vec<String>,
    /// The superclass of each class that has one.
    parents: HashMap<&'a str, &'a str>,
}

/// A class whose closing brace has not been reached.
struct OpenClass<'a> {
    name: &'a str,
    /// How many braces were open where it was declared.
    depth: i32,
}

impl<'a> Outline<'a> {
    fn of(tokens: &[&'a str]) -> Self {
        let mut outline = Self::default();
        let mut depth = 0;
        let mut next_class_is_public = false;
        let mut open: Vec<OpenClass> = Vec::new();
        for (index, window) in tokens.windows(3).enumerate() {
            match *window {
                ["package", name, _] if depth == 0 => outline.package = format!("{name}."),
                ["public", ..] if depth == 0 => next_class_is_public = true,
                [keyword, name, next] if is_declaration(keyword, name, next) => {
                    open.push(OpenClass { name, depth });
                    if let [_, _, "extends", parent, ..] = tokens[index..] {
                        outline.parents.insert(name, parent);
                    }
                    if next_class_is_public && outline.public_class.is_none() {
                        outline.public_class = Some(name);
                    }
                    next_class_is_public = false;
                }
                ["void", "main", "("] => {
                    let names: Vec<_> = open.iter().map(|class| class.name).collect();
                    outline.with_main.push(names.join("$"));
                }
                ["{", ..] => depth += 1,
                ["}", ..] => {
                    depth -= 1;
                    open.retain(|class| class.depth < depth);
                }
                _ => {}
            }
        }
        outline
    }

    /// The class to run. Judges run the public class, or else `Main`. Any other `main` may be a
    /// library's self-test, so it is the last choice.
    fn main_class(&self) -> Option<&str> {
        if let Some(public) = self.public_class
            && self.has_main(public)
        {
            return Some(public);
        }
        if self.has_main(DEFAULT_CLASS) {
            return Some(DEFAULT_CLASS);
        }
        // A `main` outside any class has an empty name.
        self.with_main.first().map(String::as_str).filter(|name| !name.is_empty())
    }

    /// Whether a class declares or inherits a `main` method.
    fn has_main(&self, class: &str) -> bool {
        let ancestors = std::iter::successors(Some(class), |own| self.parents.get(own).copied());
        // A source that does not compile may have a cycle of superclasses.
        let mut ancestors = ancestors.take(self.parents.len() + 1);
        ancestors.any(|ancestor| self.with_main.iter().any(|name| name == ancestor))
    }
}

/// Whether three tokens start the declaration of a class or the like.
fn is_declaration(keyword: &str, name: &str, next: &str) -> bool {
    let is_keyword = match keyword {
        "class" | "interface" | "enum" => true,
        // `record` is also a legal name for a variable.
        "record" => matches!(next, "(" | "<"),
        _ => false,
    };
    is_keyword && name.starts_with(is_name_part)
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

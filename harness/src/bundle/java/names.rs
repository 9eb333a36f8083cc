//! Works out how each name of a file has to be written in the bundle.
//!
//! Java cannot import from a class that has no package, so after `import static lib.Maths.gcd`, each
//! use of `gcd` has to become `Maths.gcd`. The compiled sources say which members a class has, and
//! which method each call means.

use std::collections::{BTreeSet, HashMap};

use super::compiled::{Access, Action, Class, Classes, Member, MemberKind, dotted};
use super::declarations::Kind;
use super::files::{File, Files, Import};
use super::tokens::{first_part, is_word, last_part};
use crate::compile::family::jvm::library::is_standard;

/// How a bundle names what it imports from outside the user's code, such as `java.util.List`.
#[derive(Clone, Copy, PartialEq)]
pub enum ForeignNames {
    /// The names stay as they are, and every file's imports apply to the whole bundle.
    AsWritten,
    /// The names are written in full, so that one file's imports and classes cannot capture the
    /// names of another.
    InFull,
}

/// The names of one file.
pub struct Names<'a> {
    files: &'a Files<'a>,
    file: &'a File<'a>,
    /// The classes that the sources compile to when they are not bundled.
    classes: &'a Classes,
    foreign_names: ForeignNames,
    /// The full names of the classes, other than the user's, that the file's code mentions.
    mentions: BTreeSet<String>,
    /// For a line and a method's name, the class that declares the target of each such call, in the
    /// order in which the calls are made.
    targets: HashMap<(usize, String), Vec<String>>,
}

impl<'a> Names<'a> {
    pub fn new(
        files: &'a Files,
        file: &'a File,
        classes: &'a Classes,
        foreign_names: ForeignNames,
    ) -> Self {
        let mut mentions = BTreeSet::new();
        let mut targets = HashMap::<_, Vec<_>>::new();
        for class in classes.iter().filter(|class| file.holds(class)) {
            mentions.extend(class.mentions.iter().map(|name| dotted(name)));
            for step in class.own_members().flat_map(|member| classes.code_of(member).steps) {
                if let (Some(line), Action::Use(target)) = (step.line, step.action)
                    && target.is_method()
                {
                    targets.entry((line, target.name)).or_default().push(target.owner);
                }
            }
        }
        Self { files, file, classes, foreign_names, mentions, targets }
    }

    /// Whether the bundle needs one of the file's imports.
    ///
    /// A package that is neither Java's nor the user's may be in a jar that the judge lacks, so it
    /// is first left out unless the code mentions it. A use of only its constants leaves no mention.
    pub fn keeps(&self, import: &Import) -> bool {
        if self.files.without_package(&import.path()).is_some() {
            return false;
        }
        if import.name.is_some() {
            return self.foreign_names == ForeignNames::AsWritten;
        }
        let prefix = format!("{}.", import.owner);
        let is_used = self.mentions.iter().any(|class| class.starts_with(&prefix));
        let is_users = self.files.packages.contains(prefix.as_str());
        let may_be_used = self.foreign_names == ForeignNames::InFull && !is_users;
        import.is_static || is_standard(&prefix) || is_used || may_be_used
    }

    /// The text that the token at `index` has in the bundle.
    pub fn spell(&self, index: usize) -> String {
        let tokens = &self.file.tokens;
        let text = tokens.text(index);
        if !is_word(text) || tokens.is_selected(index) {
            return text.to_owned();
        }
        if let Some(shorter) = self.files.without_package(text)
            && shorter != text
            && !self.is_hidden(first_part(text), index)
        {
            return shorter.to_owned();
        }
        let owner = if self.is_call(index) && !text.contains('.') {
            self.owner_of_method(text, index)
        } else {
            self.owner_of_value_or_class(first_part(text), index)
        };
        match owner {
            Some(owner) => format!("{owner}.{text}"),
            None => text.to_owned(),
        }
    }

    /// Whether the name at `index` is that of a method, and is being called.
    fn is_call(&self, index: usize) -> bool {
        let tokens = &self.file.tokens;
        tokens.after(index) == "("
            && !matches!(tokens.before(index), "new" | "@")
            && !self.is_declaration(index)
    }

    fn is_declaration(&self, index: usize) -> bool {
        self.file.declarations.binary_search_by_key(&index, |declared| declared.index).is_ok()
    }

    /// The imports that may give a name. One that spells the name out hides those that end with `*`,
    /// so it comes first.
    fn imports_of(&self, name: &str) -> Vec<&'a Import> {
        let imports = &self.file.imports;
        let single = imports.iter().filter(|import| import.name.as_deref() == Some(name));
        single.chain(imports.iter().filter(|import| import.name.is_none())).collect()
    }

    /// What to write before a name that comes from this import, if anything.
    fn qualifier(&self, import: &Import) -> Option<String> {
        if let Some(class) = self.files.without_package(&import.owner) {
            return Some(class.to_owned());
        }
        let is_foreign = self.files.without_package(&import.path()).is_none();
        (is_foreign && self.foreign_names == ForeignNames::InFull).then(|| import.owner.clone())
    }

    /// The user's class that an import takes members from, and those that it inherits from.
    fn lineage(&self, import: &Import) -> Vec<&'a Class> {
        match self.files.without_package(&import.owner) {
            Some(class) => self.classes.lineage(&class.replace('.', "$")),
            None => Vec::new(),
        }
    }

    /// The static members of this name that an import gives the file.
    fn imported_members(&self, import: &Import, name: &str) -> Vec<&'a Member> {
        let mut members = Vec::new();
        for class in self.lineage(import) {
            let is_neighbour = class.package == self.file.source.package;
            for member in class.own_members().filter(|member| member.name == name) {
                let is_visible = match member.access {
                    Access::Public => true,
                    Access::Protected | Access::Package => is_neighbour,
                    Access::Private => false,
                };
                if import.is_static && member.is_static && is_visible {
                    members.push(member);
                }
            }
        }
        members
    }

    /// Whether the file can see a class of this name that is nested in `outer`.
    fn sees_nested_class(&self, outer: &Class, name: &str) -> bool {
        let nested = self.classes.get(&format!("{}${name}", outer.name));
        nested.is_some_and(|class| class.is_public || class.package == self.file.source.package)
    }

    fn owner_of_method(&self, name: &str, index: usize) -> Option<String> {
        let mut imports = self.imports_of(name);
        imports.retain(|import| import.is_static);
        if imports.is_empty() {
            return None;
        }
        let targets = self.targets_of_call(name, index);
        if !targets.is_empty() {
            let gives = |import: &Import, target: &String| {
                import.owner == dotted(target)
                    || self.lineage(import).iter().any(|class| class.name == *target)
            };
            imports.retain(|import| targets.iter().any(|target| gives(import, target)));
            return self.qualifier(imports.first()?);
        }
        // The compiler has left the call out, as it does under `if (false)`.
        let mut declarations = self.file.declarations.iter();
        if declarations.any(|declared| declared.kind == Kind::Method && declared.name == name) {
            return None;
        }
        let has_method = |import: &Import| {
            self.imported_members(import, name).iter().any(|member| !member.is_field())
        };
        imports.retain(|import| import.name.is_some() || has_method(import));
        self.qualifier(imports.first()?)
    }

    /// The classes that may declare the target of the call at `index`.
    ///
    /// A line's calls are made in the order of their closing brackets. If the line's code has other
    /// calls of that name than its text, each of them may be the one.
    fn targets_of_call(&self, name: &str, index: usize) -> &[String] {
        let tokens = &self.file.tokens;
        let line = tokens.0[index + 1].line;
        let Some(targets) = self.targets.get(&(line, name.to_owned())) else { return &[] };

        let line_start = tokens.0.partition_point(|token| token.line < line);
        let line_end = tokens.0.partition_point(|token| token.line <= line);
        let mut calls: Vec<_> = (line_start.saturating_sub(1)..line_end - 1).collect();
        calls.retain(|&at| last_part(tokens.text(at)) == name && self.is_call(at));
        calls.sort_by_key(|&at| tokens.closing(at + 1));
        match calls.iter().position(|&at| at == index) {
            Some(position) if calls.len() == targets.len() => &targets[position..=position],
            _ => targets,
        }
    }

    fn owner_of_value_or_class(&self, name: &str, index: usize) -> Option<String> {
        let owner = self.imported_owner(name, index)?;
        if self.is_declaration(index) || self.is_hidden(name, index) { None } else { Some(owner) }
    }

    /// What to write before the name of a field or a class, if it means what the file imports.
    fn imported_owner(&self, name: &str, index: usize) -> Option<String> {
        let package = &self.file.source.package;
        let is_in_own_package = self.files.top_level.contains(&format!("{package}{name}"));
        for import in self.imports_of(name) {
            let members = self.imported_members(import, name);
            let field = members.iter().find(|member| member.is_field());
            // Before Java 21, an enum's constant must not be qualified after `case`.
            if field.is_some_and(|field| field.kind == MemberKind::EnumConstant)
                && self.file.tokens.is_case_label(index)
            {
                return None;
            }
            let is_class = if import.name.is_some() {
                members.is_empty()
            } else {
                !is_in_own_package && self.offers_class(import, name)
            };
            if field.is_some() || is_class {
                return self.qualifier(import);
            }
        }
        let is_captured = self.foreign_names == ForeignNames::InFull
            && !is_in_own_package
            && self.mentions.contains(&format!("java.lang.{name}"))
            && self.files.top_level.iter().any(|class| last_part(class) == name);
        is_captured.then(|| "java.lang".to_owned())
    }

    /// Whether an import that ends with `*` gives the file a class of this name.
    fn offers_class(&self, import: &Import, name: &str) -> bool {
        let full_name = format!("{}.{name}", import.owner);
        self.files.top_level.contains(&full_name)
            || self.mentions.contains(&full_name)
            || self.lineage(import).iter().any(|class| self.sees_nested_class(class, name))
    }

    /// Whether, at `index`, a variable or a class of the file's hides an imported one of this name.
    fn is_hidden(&self, name: &str, index: usize) -> bool {
        let is_declared = self.file.declarations.iter().any(|declared| {
            declared.name == name
                && declared.kind != Kind::Method
                && declared.scope.contains(&index)
        });
        let mut around = self.file.bodies.iter().filter(|body| body.tokens.contains(&index));
        is_declared || around.any(|body| self.has_member(body.class, name))
    }

    /// Whether the class with this simple name declares or inherits a field or a class `name`.
    fn has_member(&self, simple_name: &str, name: &str) -> bool {
        let namesakes = self.classes.iter().filter(|class| class.simple_name() == simple_name);
        let Some(own) = namesakes.max_by_key(|class| self.file.holds(class)) else { return false };
        self.classes.lineage(&own.name).into_iter().any(|class| {
            let is_inherited = |field: &Member| match field.access {
                Access::Public | Access::Protected => true,
                Access::Package => class.package == self.file.source.package,
                Access::Private => class.name == own.name && self.file.holds(own),
            };
            let mut fields = class.own_members().filter(|member| member.is_field());
            fields.any(|field| field.name == name && is_inherited(field))
                || self.sees_nested_class(class, name)
        })
    }
}

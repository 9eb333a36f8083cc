//! What the compiler made of the user's classes: their members, and what each instruction means.
//!
//! The user's classes are named without their packages here, as in `Tree$Node`, so that a class has
//! the same name before and after it is bundled. Other classes have their full names.

mod read;
mod values;

use std::collections::BTreeMap;
use std::fmt;

pub use read::read_classes;
pub use values::parameters_of;

/// The type of a value such as `Tree.class`.
pub const CLASS: &str = "java.lang.Class";

/// The user's classes in one build, by their names.
#[derive(Default)]
pub struct Classes(BTreeMap<String, Class>);

pub struct Class {
    pub name: String,
    /// The package's name with a dot at its end, or nothing.
    pub package: String,
    pub is_public: bool,
    /// The superclass, and then the interfaces.
    pub parents: Vec<String>,
    pub members: Vec<Member>,
    /// The full names of the other classes, not the user's, that this one mentions.
    pub mentions: Vec<String>,
}

/// A field or a method.
pub struct Member {
    pub name: String,
    /// A field's type, or a method's parameters and result, as in `(int, int) long`.
    pub types: String,
    pub kind: MemberKind,
    pub access: Access,
    pub is_static: bool,
    /// A method's code, or the value of a field that is a constant.
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MemberKind {
    Field,
    EnumConstant,
    Method,
    /// A method that the compiler adds so that one with other types overrides an inherited one.
    Bridge,
    /// Any other member that the compiler adds, such as the body of a lambda, or a method through
    /// which an inner class reaches a protected member in another package.
    Helper,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Private,
    Package,
    Protected,
    Public,
}

/// One instruction, or one operand of an instruction that has several.
#[derive(Clone)]
pub struct Step {
    /// The line of the source, unless the compiler was told to leave lines out.
    pub line: Option<usize>,
    pub action: Action,
    /// The type of the value that the instruction leaves on the stack, if that is known.
    pub value: Option<String>,
}

/// What an instruction does, without the offsets and indices that depend on a file's layout.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    /// A use of a field or a method.
    Use(Reference),
    /// A use of a class in `new`, a cast, `instanceof` or `catch`.
    Type(String),
    /// A value such as `Tree.class`.
    ClassLiteral(String),
    Text(String),
    Number(String),
    /// Any other instruction, by its name.
    Other(String),
}

/// A field or a method, as an instruction names it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference {
    pub owner: String,
    pub name: String,
    pub types: String,
}

/// The code of a member, with the code of the helpers that it uses in their places.
#[derive(Default)]
pub struct Code {
    pub steps: Vec<Step>,
    /// How many uses of a helper were replaced by its code.
    pub helpers: usize,
}

impl Classes {
    pub fn get(&self, name: &str) -> Option<&Class> {
        self.0.get(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Class> {
        self.0.values()
    }

    /// A class and those of the user's that it inherits from, with its superclasses first.
    pub fn lineage(&self, name: &str) -> Vec<&Class> {
        let mut lineage: Vec<&Class> = Vec::new();
        let mut unvisited = vec![name];
        while let Some(next) = unvisited.pop() {
            if let Some(class) = self.get(next)
                && lineage.iter().all(|known| known.name != next)
            {
                lineage.push(class);
                unvisited.extend(class.parents.iter().rev().map(String::as_str));
            }
        }
        lineage
    }

    /// The code of a member, in which each reference names the class that declares its target.
    ///
    /// Which helpers the compiler adds depends on the packages, so their code is put in place of
    /// their uses.
    pub fn code_of(&self, member: &Member) -> Code {
        let mut code = Code::default();
        for step in &member.steps {
            let Action::Use(reference) = &step.action else {
                code.steps.push(step.clone());
                continue;
            };
            let (owner, target) = self.resolve(reference);
            match target {
                Some(helper) if helper.kind == MemberKind::Helper && reference.is_method() => {
                    let mut inner = self.code_of(helper);
                    // Only a lambda's body has lines of its own.
                    if !helper.name.starts_with("lambda$") {
                        inner.steps.iter_mut().for_each(|inner| inner.line = step.line);
                    }
                    code.steps.extend(inner.steps);
                    code.helpers += inner.helpers + 1;
                }
                _ => {
                    let reference = Reference { owner: owner.to_owned(), ..reference.clone() };
                    code.steps.push(Step { action: Action::Use(reference), ..step.clone() });
                }
            }
        }
        code
    }

    /// Finds the member that a reference means, and the class that declares it. If that is none of
    /// the user's, the class is the nearest superclass that is not the user's.
    fn resolve<'a>(&'a self, reference: &'a Reference) -> (&'a str, Option<&'a Member>) {
        let mut superclass = &reference.owner;
        for class in self.lineage(&reference.owner) {
            if let Some(member) = class.member(&reference.name, &reference.types) {
                return (&class.name, Some(member));
            }
            if class.name == *superclass
                && let Some(parent) = class.parents.first()
            {
                superclass = parent;
            }
        }
        (superclass, None)
    }
}

impl Class {
    pub fn member(&self, name: &str, types: &str) -> Option<&Member> {
        self.members.iter().find(|member| member.name == name && member.types == types)
    }

    /// The members that the source declares, or implies as it does a default constructor.
    pub fn own_members(&self) -> impl Iterator<Item = &Member> {
        let is_added = |kind| matches!(kind, MemberKind::Helper | MemberKind::Bridge);
        self.members.iter().filter(move |member| !is_added(member.kind))
    }

    /// The name by which the class is declared: `Node` for `Tree$Node`, and for a local class that
    /// the compiler calls `Tree$1Node`.
    pub fn simple_name(&self) -> &str {
        let last = self.name.rsplit('$').next().unwrap_or_default();
        last.trim_start_matches(|c: char| c.is_ascii_digit())
    }
}

impl Member {
    pub fn is_field(&self) -> bool {
        matches!(self.kind, MemberKind::Field | MemberKind::EnumConstant)
    }

    pub fn first_line(&self) -> Option<usize> {
        self.steps.iter().find_map(|step| step.line)
    }
}

impl Reference {
    pub fn to(class: &Class, member: &Member) -> Self {
        Self { owner: class.name.clone(), name: member.name.clone(), types: member.types.clone() }
    }

    pub fn is_method(&self) -> bool {
        self.types.starts_with('(')
    }
}

/// Spells the name of a nested class as a source does.
pub fn dotted(name: &str) -> String {
    name.replace('$', ".")
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let owner = dotted(&self.owner);
        let parameters = self.types.find(')').map_or("", |end| &self.types[..=end]);
        let parameters = dotted(parameters);
        match self.name.as_str() {
            "<init>" => write!(f, "new {owner}{parameters}"),
            name => write!(f, "{owner}.{name}{parameters}"),
        }
    }
}

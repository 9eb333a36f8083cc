//! Refuses code that can see what a bundle changes: the full names of classes, and the files and
//! lines of a stack. What only goes into an exception or onto stderr does no harm.

use std::collections::HashSet;

use anyhow::Result;

use super::compiled::{Action, CLASS, Class, Classes, Member, Reference, Step, parameters_of};
use super::files::Files;
use crate::message::fault_at;

/// The methods of `Class` whose result holds the name of its package.
const NAME_GETTERS: [&str; 7] = [
    "getName",
    "getCanonicalName",
    "getTypeName",
    "getPackage",
    "getPackageName",
    "toString",
    "toGenericString",
];
/// The methods that turn the value before their call into text.
const PRINTERS: [&str; 5] = ["print", "println", "append", "valueOf", "toString"];
/// The methods that turn each element of an array, or each of any number of arguments, into text.
const FORMATTERS: [&str; 5] = ["format", "formatted", "printf", "print", "println"];
/// The methods that find a class by its full name.
const CLASS_FINDERS: [&str; 2] = ["forName", "loadClass"];
/// The types of a stack's frames.
const FRAMES: [&str; 2] = ["java.lang.StackTraceElement", "java.lang.StackWalker$StackFrame"];
/// The methods of a frame whose result is another in a bundle.
const FRAME_GETTERS: [&str; 4] = ["getClassName", "getFileName", "getLineNumber", "toString"];
/// The standard types as which any exception of the user's may be caught.
const ANY_EXCEPTION: [&str; 4] =
    ["java.lang.Throwable", "java.lang.Exception", "java.lang.RuntimeException", "java.lang.Error"];

/// How the names of the standard types end whose text has that of their elements.
const CONTAINERS: [&str; 7] = ["List", "Set", "Map", "Queue", "Deque", "Collection", "Optional"];

/// How some code can tell a bundle from its sources.
#[derive(Clone, Copy, PartialEq)]
enum Dependence {
    ReadsName,
    FindsByName,
    /// It turns an object into text that starts with the full name of its class.
    PrintsObject,
    ReadsStack,
}

/// What a bundle changes about one program's classes.
struct Changes<'a> {
    files: &'a Files<'a>,
    classes: &'a Classes,
    moves_classes: bool,
    /// The types whose values may print the name of a class that is moved.
    printing_moved_name: HashSet<&'a str>,
}

/// Fails if the output of the sources' compiled `classes` may be another in a bundle.
pub fn check(files: &Files, classes: &Classes) -> Result<()> {
    let changes = Changes::new(files, classes);
    for class in classes.iter() {
        for member in class.own_members() {
            changes.check_member(class, member)?;
        }
    }
    Ok(())
}

impl<'a> Changes<'a> {
    fn new(files: &'a Files<'a>, classes: &'a Classes) -> Self {
        let package = &files.solution.source.package;
        let mut printing_moved_name = HashSet::new();
        for class in instantiated(classes).filter(|class| class.package != *package) {
            printing_moved_name.extend(types_that_print_name(classes, class));
        }
        let moves_classes = files.all().any(|file| file.source.package != *package);
        Self { files, classes, moves_classes, printing_moved_name }
    }

    fn is_moved(&self, name: &str) -> bool {
        let package = &self.files.solution.source.package;
        self.classes.get(name).is_some_and(|class| class.package != *package)
    }

    fn check_member(&self, class: &Class, member: &Member) -> Result<()> {
        let steps = self.classes.code_of(member).steps;
        for index in 1..steps.len() {
            let Some(dependence) = self.dependence_at(&steps, index) else { continue };
            let line = steps[index].line;
            if !reports_error(&steps, line) && !only_writes_to_stderr(member, &steps) {
                let (cause, help) = dependence.in_words();
                return Err(fault_at(self.files.file_of(class).place(line), cause, help));
            }
        }
        Ok(())
    }

    fn dependence_at(&self, steps: &[Step], index: usize) -> Option<Dependence> {
        let before = &steps[index - 1];
        match &steps[index].action {
            Action::Use(call) if self.prints_container(call, before) => {
                // The types of the elements are erased, so any object of the method's may be one.
                let mut values = steps.iter().filter_map(|step| step.value.as_deref());
                let may_hold_one = values.any(|kind| self.printing_moved_name.contains(kind));
                may_hold_one.then_some(Dependence::PrintsObject)
            }
            Action::Use(call) => self.dependence_of_call(call, before),
            Action::Other(name) if name == "Aastore" && formats_on_line(steps, before.line) => {
                self.dependence_of_printing(before)
            }
            // The last step of a call that joins strings has the types of all that it joins.
            Action::Other(types) if types.ends_with(") java.lang.String") => {
                parameters_of(types).find_map(|joined| self.dependence_of_printing_type(joined))
            }
            _ => None,
        }
    }

    /// `before` is the step that gives the call its last argument, or else its receiver.
    fn dependence_of_call(&self, call: &Reference, before: &Step) -> Option<Dependence> {
        let method = call.name.as_str();
        let reads_frame = FRAMES.contains(&call.owner.as_str()) && FRAME_GETTERS.contains(&method);
        let prints_stack = method == "printStackTrace" && is_stream(before, "out");
        if reads_frame || prints_stack {
            return Some(Dependence::ReadsStack);
        }
        if call.owner == CLASS && NAME_GETTERS.contains(&method) {
            return self.may_be_moved_class(before).then_some(Dependence::ReadsName);
        }
        if call.owner.starts_with("java.lang.") && CLASS_FINDERS.contains(&method) {
            return self.may_name_moved_class(before).then_some(Dependence::FindsByName);
        }
        if self.turns_value_into_text(call) {
            return self.dependence_of_printing(before);
        }
        None
    }

    /// Whether a call asks the value before it for its `toString()`.
    fn turns_value_into_text(&self, call: &Reference) -> bool {
        let method = call.name.as_str();
        let Some(last_parameter) = parameters_of(&call.types).last() else {
            return method == "toString";
        };
        // The user's own `append` may well be that of a list.
        let is_standard = self.classes.get(&call.owner).is_none();
        let is_printer = PRINTERS.contains(&method) && (is_standard || method.starts_with("print"));
        is_printer && last_parameter.starts_with("java.lang.Object")
    }

    fn prints_container(&self, call: &Reference, before: &Step) -> bool {
        let is_container = |kind: &str| {
            kind.starts_with("java.util.") && CONTAINERS.iter().any(|ending| kind.ends_with(ending))
        };
        self.turns_value_into_text(call) && before.value.as_deref().is_some_and(is_container)
    }

    /// What comes of turning the value that a step gives into text.
    fn dependence_of_printing(&self, step: &Step) -> Option<Dependence> {
        match step.value.as_deref()? {
            CLASS => self.may_be_moved_class(step).then_some(Dependence::ReadsName),
            other => self.dependence_of_printing_type(other),
        }
    }

    fn dependence_of_printing_type(&self, name: &str) -> Option<Dependence> {
        if name == CLASS {
            return self.moves_classes.then_some(Dependence::ReadsName);
        }
        if FRAMES.contains(&name.trim_end_matches("[]")) {
            return Some(Dependence::ReadsStack);
        }
        self.printing_moved_name.contains(name).then_some(Dependence::PrintsObject)
    }

    /// Whether the `Class` that a step gives may be one that is moved.
    fn may_be_moved_class(&self, step: &Step) -> bool {
        match &step.action {
            Action::ClassLiteral(name) => self.is_moved(name.trim_end_matches("[]")),
            _ => self.moves_classes,
        }
    }

    /// Whether the string that a step gives may be the full name of a class that is moved.
    fn may_name_moved_class(&self, step: &Step) -> bool {
        let Action::Text(name) = &step.action else { return self.moves_classes };
        let top_level = name.split('$').next().unwrap_or_default();
        self.files.without_package(top_level).is_some_and(|name| self.is_moved(name))
    }
}

impl Dependence {
    /// The cause of a refusal, and the way out.
    fn in_words(self) -> (&'static str, &'static str) {
        const USES_NAME: &str =
            "this code uses the full name of a class, and a bundle changes packages";
        match self {
            Self::ReadsName => (USES_NAME, "use `getSimpleName()`"),
            Self::FindsByName => (USES_NAME, "name the class in code, as in `Tree.class`"),
            Self::PrintsObject => (
                "this code may print the full name of a class, and a bundle changes packages",
                "give that class a `toString()`, or print an exception's `getMessage()`",
            ),
            Self::ReadsStack => (
                "this code reads the names or the lines on its stack, which a bundle changes",
                "print them only on `System.err`",
            ),
        }
    }
}

/// The user's classes of which some code makes an object.
fn instantiated(classes: &Classes) -> impl Iterator<Item = &Class> {
    let members = classes.iter().flat_map(|class| &class.members);
    let mut names = HashSet::new();
    for pair in members.flat_map(|member| member.steps.windows(2)) {
        // A cast names a class too, but only `new` is followed by a copy for the constructor.
        if let (Action::Type(name), Action::Other(next)) = (&pair[0].action, &pair[1].action)
            && next == "Dup"
        {
            names.insert(name);
        }
    }
    classes.iter().filter(move |class| names.contains(&class.name))
}

/// The types that an object of this class can be known by, if its text has the name of its class.
/// That is so if it has the `toString()` of `Object` or of `Throwable`.
fn types_that_print_name<'a>(classes: &'a Classes, class: &'a Class) -> Vec<&'a str> {
    let lineage = classes.lineage(&class.name);
    let has_own_text = |class: &&Class| {
        class
            .member("toString", "() java.lang.String")
            .is_some_and(|method| !method.steps.is_empty())
    };
    if lineage.iter().any(has_own_text) {
        return Vec::new();
    }
    let superclasses = lineage.iter().filter_map(|class| class.parents.first());
    let mut standard = superclasses.filter(|name| classes.get(name).is_none());
    let Some(base) = standard.next() else { return Vec::new() };

    let mut types: Vec<&str> = lineage.iter().map(|class| class.name.as_str()).collect();
    if ["Exception", "Error", "Throwable"].iter().any(|ending| base.ends_with(ending)) {
        types.push(base);
        types.extend(ANY_EXCEPTION);
    } else if base != "java.lang.Object" {
        types.clear();
    }
    types
}

/// Whether a step reads `System.out` or `System.err`, whichever has this name.
fn is_stream(step: &Step, name: &str) -> bool {
    matches!(&step.action, Action::Use(field) if field.owner == "java.lang.System" && field.name == name)
}

fn formats_on_line(steps: &[Step], line: Option<usize>) -> bool {
    steps.iter().filter(|step| step.line == line).any(|step| match &step.action {
        Action::Use(call) => {
            FORMATTERS.contains(&call.name.as_str()) && call.types.contains("java.lang.Object[])")
        }
        _ => false,
    })
}

/// Whether a line of code throws an exception or prints on stderr.
fn reports_error(steps: &[Step], line: Option<usize>) -> bool {
    let is_throw = |step: &Step| matches!(&step.action, Action::Other(name) if name == "Athrow");
    let mut on_line = steps.iter().filter(|step| line.is_some() && step.line == line);
    on_line.any(|step| is_throw(step) || is_stream(step, "err"))
}

/// Whether a method is for debug prints: it returns nothing, and writes to stderr and nowhere else.
fn only_writes_to_stderr(member: &Member, steps: &[Step]) -> bool {
    let may_write_output = |step: &Step| match &step.action {
        Action::Use(call) if call.is_method() => {
            let is_printer = call.name.starts_with("print") || call.name == "write";
            is_printer && call.owner != "java.io.PrintStream"
        }
        Action::Use(field) => field.types == "java.io.PrintStream" && !is_stream(step, "err"),
        _ => false,
    };
    member.types.ends_with(") void")
        && steps.iter().any(|step| is_stream(step, "err"))
        && !steps.iter().any(may_write_output)
}

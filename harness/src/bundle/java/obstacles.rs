//! Refuses the sources that no bundle can stand for, although its instructions would be the same.

use std::collections::BTreeMap;

use anyhow::Result;

use super::compiled::{Access, Action, Class, Classes, Member, Reference, Step};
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
/// The methods that turn their last argument into text.
const PRINTERS: [&str; 4] = ["print", "println", "append", "valueOf"];
/// The methods that find a class by its full name.
const CLASS_FINDERS: [&str; 2] = ["forName", "loadClass"];

/// Refuses what the files' text alone rules out.
pub fn check_text(files: &Files) -> Result<()> {
    let mut places_by_name = BTreeMap::new();
    for file in files.all() {
        if let Some(line) = file.source.line_with_foreign_bytes() {
            let cause = "this text is not UTF-8, so its meaning in a bundle is not known";
            let help = "save the file as UTF-8, or write such letters as `\\u00e9`";
            return Err(fault_at(file.place(Some(line)), cause, help));
        }
        for class in file.classes() {
            let place = file.place(Some(file.line_of(class)));
            if let Some(other) = places_by_name.insert(class.name, place.clone()) {
                let name = class.name;
                let cause = format!("one file cannot hold both this `{name}` and that of {other}");
                return Err(fault_at(place, cause, "rename one of them"));
            }
        }
    }
    Ok(())
}

/// Refuses what the sources' compiled `classes` rule out.
pub fn check_classes(files: &Files, classes: &Classes) -> Result<()> {
    for class in classes.iter() {
        check_overrides(files, classes, class)?;
        for member in class.own_members() {
            check_reflection(files, classes, class, member)?;
        }
    }
    Ok(())
}

/// Refuses a method that would come to override one which is private to another package.
fn check_overrides(files: &Files, classes: &Classes, class: &Class) -> Result<()> {
    let is_virtual = |member: &Member| {
        member.types.starts_with('(') && !member.is_static && member.name != "<init>"
    };
    let ancestors = &classes.lineage(&class.name)[1..];
    for method in class.members.iter().filter(|member| is_virtual(member)) {
        let nearest = ancestors.iter().find_map(|ancestor| {
            let inherited = ancestor.member(&method.name, &method.types)?;
            (inherited.access != Access::Private).then_some((ancestor, inherited))
        });
        if let Some((ancestor, inherited)) = nearest
            && inherited.access == Access::Package
            && ancestor.package != class.package
        {
            let place = files.file_of(class).place_of(&method.name, method.first_line());
            let cause = format!(
                "in one file, this method would override `{}`, which only its own package sees",
                Reference::to(ancestor, inherited)
            );
            return Err(fault_at(place, cause, "rename one of them, or make the other private"));
        }
    }
    Ok(())
}

/// Refuses code that depends on the full name of a class, if the bundle may change that name. A name
/// that only goes into an exception or onto stderr does no harm.
fn check_reflection(
    files: &Files,
    classes: &Classes,
    class: &Class,
    member: &Member,
) -> Result<()> {
    let package = &files.solution.source.package;
    let is_moved = |name: &str| classes.get(name).is_some_and(|class| class.package != *package);
    if files.all().all(|file| file.source.package == *package) {
        return Ok(());
    }
    let steps = classes.code_of(member).steps;
    for pair in steps.windows(2) {
        let Action::Use(call) = &pair[1].action else { continue };
        let method = call.name.as_str();
        let gets_name = call.owner == "java.lang.Class" && NAME_GETTERS.contains(&method);
        let finds_class = call.owner.starts_with("java.lang.") && CLASS_FINDERS.contains(&method);
        let shows_name = gets_name || PRINTERS.contains(&method);
        let depends_on_package = match &pair[0].action {
            Action::ClassLiteral(name) if shows_name => is_moved(name),
            Action::Use(earlier) if earlier.name == "getClass" && shows_name => true,
            Action::Text(name) if finds_class => {
                let top_level = name.split('$').next().unwrap_or_default();
                files.without_package(top_level).is_some_and(is_moved)
            }
            _ => gets_name || finds_class,
        };
        let line = pair[1].line;
        if depends_on_package && !reports_error(&steps, line) {
            let cause = "this code uses the full name of a class, and a bundle changes packages";
            let help = if finds_class {
                "name the class in code, as in `Tree.class`"
            } else {
                "use `getSimpleName()`"
            };
            return Err(fault_at(files.file_of(class).place(line), cause, help));
        }
    }
    Ok(())
}

/// Whether a line of code throws an exception or prints on stderr.
fn reports_error(steps: &[Step], line: Option<usize>) -> bool {
    let mut on_line = steps.iter().filter(|step| line.is_some() && step.line == line);
    on_line.any(|step| match &step.action {
        Action::Other(instruction) => instruction == "Athrow",
        Action::Use(field) => field.owner == "java.lang.System" && field.name == "err",
        _ => false,
    })
}

//! Refuses the sources that no bundle can stand for, although its instructions would be the same.

use std::collections::BTreeMap;

use anyhow::Result;

use super::compiled::{Access, Class, Classes, Member, Reference};
use super::files::Files;
use super::reflection;
use crate::message::fault_at;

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
    }
    reflection::check(files, classes)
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

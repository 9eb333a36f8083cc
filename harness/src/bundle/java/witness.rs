//! Compares what the compiler made of a bundle with what it made of the sources.
//!
//! A bundle has one package and one list of imports. That can make a name mean another class, field
//! or overload, and the bundle may still compile. Every such change shows in the instructions.

use anyhow::{Error, Result};

use super::compiled::{Action, Class, Classes, Code, Member, MemberKind, Reference, Step, dotted};
use super::files::{File, Files};
use crate::message::{Place, clip, fault_at};

/// A string is cut to this many columns in a message.
const LONGEST_TEXT: usize = 40;

/// Fails, with the line of the first difference, unless each class is the same in both builds.
pub fn compare(files: &Files, original: &Classes, bundled: &Classes) -> Result<()> {
    for class in original.iter() {
        let file = files.file_of(class);
        let place = || file.place_of(class.simple_name(), None);
        let name = dotted(&class.name);
        let Some(twin) = bundled.get(&class.name) else {
            return Err(difference(place(), &format!("the class `{name}` would be lost")));
        };
        if class.parents != twin.parents {
            return Err(difference(place(), &format!("`{name}` would inherit from another class")));
        }
        for (member, its_twin) in pair_members(file, class, twin)? {
            let before = original.code_of(member);
            let after = bundled.code_of(its_twin);
            if let Some((line, change)) = first_change(&before, &after) {
                let place = match line {
                    Some(_) => file.place(line),
                    None => file.place_of(&member.name, None),
                };
                return Err(difference(place, &change));
            }
        }
    }
    Ok(())
}

fn difference(place: Place, change: &str) -> Error {
    let help = "a bundle has one package, in which the files see each other's names; \
                write this name in full, or rename one of the two, or make the other private";
    fault_at(place, format!("in one file, {change}"), help)
}

/// Pairs each member of a class with that of its twin in the bundle. It is an error if either class
/// has one that the other lacks.
fn pair_members<'a>(
    file: &File,
    class: &'a Class,
    twin: &'a Class,
) -> Result<Vec<(&'a Member, &'a Member)>> {
    let is_compared = |member: &&Member| member.kind != MemberKind::Helper;
    let mut pairs = Vec::new();
    for member in class.members.iter().filter(is_compared) {
        let Some(its_twin) = twin.member(&member.name, &member.types) else {
            let change = format!("`{}` would have other types", Reference::to(class, member));
            return Err(difference(file.place_of(&member.name, member.first_line()), &change));
        };
        pairs.push((member, its_twin));
    }
    // The bundle can only have gained a bridge, which is there to override a method.
    for member in twin.members.iter().filter(is_compared) {
        if class.member(&member.name, &member.types).is_none() {
            let change = format!("`{}` would override an inherited method", member.name);
            return Err(difference(file.place_of(&member.name, None), &change));
        }
    }
    Ok(pairs)
}

/// The line of the first change in what a member's code does, and the change in words.
fn first_change(before: &Code, after: &Code) -> Option<(Option<usize>, String)> {
    let mut old: Vec<_> = before.steps.iter().collect();
    let mut new: Vec<_> = after.steps.iter().collect();
    let is_same_action = |(a, b): (&&Step, &&Step)| a.action == b.action;
    if old.len() == new.len() && old.iter().zip(&new).all(is_same_action) {
        return None;
    }
    let common_start = old.iter().zip(&new).take_while(|&pair| is_same_action(pair)).count();
    let first_line = old.get(common_start).or(old.last()).and_then(|step| step.line);

    // A helper moves values about in another order, so there only the names and constants count.
    old.retain(|step| !matches!(step.action, Action::Other(_)));
    new.retain(|step| !matches!(step.action, Action::Other(_)));
    let lost = most_telling(only_in(&old, &new));
    let gained = most_telling(only_in(&new, &old));
    let change = match (lost, gained) {
        (None, None) if before.helpers != after.helpers => return None,
        (None, None) => "this code would do something else".to_owned(),
        (Some(lost), None) => format!("this code would no longer use {}", describe(lost)),
        (None, Some(gained)) => format!("this code would use {}", describe(gained)),
        (Some(lost), Some(gained)) => {
            format!("this code would use {} in place of {}", describe(gained), describe(lost))
        }
    };
    let line = match lost {
        Some(Step { line, action: Action::Use(_), .. }) => *line,
        _ => first_line,
    };
    Some((line, change))
}

/// The steps whose actions `others` does not have as often.
fn only_in<'a>(steps: &[&'a Step], others: &[&Step]) -> Vec<&'a Step> {
    let mut unmatched: Vec<_> = others.iter().map(|step| &step.action).collect();
    let mut found = Vec::new();
    for &step in steps {
        match unmatched.iter().position(|&action| *action == step.action) {
            Some(at) => drop(unmatched.remove(at)),
            None => found.push(step),
        }
    }
    found
}

/// The first step that uses a member or, if there is none, the first of all.
fn most_telling(steps: Vec<&Step>) -> Option<&Step> {
    let first_use = steps.iter().find(|step| matches!(step.action, Action::Use(_)));
    first_use.or(steps.first()).copied()
}

fn describe(step: &Step) -> String {
    match &step.action {
        Action::Use(reference) => format!("`{reference}`"),
        Action::Type(class) | Action::ClassLiteral(class) => format!("`{}`", dotted(class)),
        Action::Text(text) => format!("the string {:?}", clip(text, LONGEST_TEXT)),
        Action::Number(number) => format!("the number {number}"),
        Action::Other(instruction) => format!("the instruction `{instruction}`"),
    }
}

//! Checks a solution's main class against a judge's rule. Some judges do not look for the class that
//! has `main`: they run the public class, or the class with a fixed name.

use crate::compile::family::EntryPoint;

/// The rule of a judge that runs the public class. It is a keyword, so no class has this name.
const PUBLIC: &str = "public";

/// Says what has to change if `entry` breaks `rule`, in words that follow the judge's name.
///
/// `rule` is a value of `main_class` in the judges' table: a class's name, or `public`.
pub fn complaint(rule: &str, entry: &EntryPoint) -> Option<String> {
    let EntryPoint { class, file_stem, is_public } = entry;
    if let Some((package, _)) = class.rsplit_once('.') {
        return Some(format!("takes no package; remove `package {package};`"));
    }
    if rule == PUBLIC {
        if *is_public {
            return None;
        }
        return Some("runs the public class; put `main` in a top-level `public class`".into());
    }
    if class != rule {
        return Some(format!("runs the class `{rule}`; give that name to `{class}`"));
    }
    // A file is named after its public class, so another name means that another class is public.
    if file_stem != rule {
        return Some(format!("lets only `{rule}` be public; remove `public` from `{file_stem}`"));
    }
    None
}

//! The rules of judges that do not look for the class to run.

use crate::compile::family::EntryPoint;

/// The rule of a judge that runs the public class. No class can have this name.
const PUBLIC: &str = "public";

/// What has to change, if anything. `rule` is a value of `main_class` in the judges' table.
pub fn complaint(rule: &str, entry: &EntryPoint) -> Option<String> {
    let EntryPoint { class, file_stem, is_public } = entry;
    Some(match class.rsplit_once('.') {
        Some((package, _)) => format!("takes no package; remove `package {package};`"),
        None if rule == PUBLIC && *is_public => return None,
        None if rule == PUBLIC => {
            "runs the public class; put `main` in a top-level `public class`".into()
        }
        None if class != rule => format!("runs the class `{rule}`; give that name to `{class}`"),
        None if file_stem != rule => {
            format!("lets only `{rule}` be public; remove `public` from `{file_stem}`")
        }
        None => return None,
    })
}

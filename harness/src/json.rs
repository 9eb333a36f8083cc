//! Reads untyped JSON values, such as a judge's reply or the content of a package's YAML file.

use serde_json::Value;

/// The items of a list. Any other value has none.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

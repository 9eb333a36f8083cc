//! Makes what the compiler says of a top and a rest read as if it had compiled the whole source.

use std::path::Path;

use super::split::Split;
use crate::message::lossy_path;

/// Puts the source's name and its own line numbers in place of those of the parts.
pub fn restore(said: &[u8], split: &Split, top_name: &str, copy: &Path) -> Vec<u8> {
    let said = replace(&split.restore_neighbours(said), &lossy_path(copy), split.name());
    let place_in_top = format!("{top_name}:");
    let mut restored = Vec::new();
    let mut is_quoting_top = false;
    for line in said.split_inclusive(|&byte| byte == b'\n') {
        // The lines of source that a message quotes are indented, and start with their numbers.
        if !line.starts_with(b" ") {
            is_quoting_top = line.starts_with(place_in_top.as_bytes());
        }
        if let Some(at) = memchr::memmem::find(line, place_in_top.as_bytes()) {
            restored.extend_from_slice(&line[..at]);
            restored.extend_from_slice(split.name().as_bytes());
            restored.push(b':');
            restored.extend(renumbered(&line[at + place_in_top.len()..], split.comment_lines()));
        } else if is_quoting_top {
            restored.extend(renumbered(line, split.comment_lines()));
        } else {
            restored.extend_from_slice(line);
        }
    }
    restored
}

/// Adds to the number that a text starts with, if it has one. An indented number stays aligned.
fn renumbered(text: &[u8], increase: usize) -> Vec<u8> {
    let indentation = text.iter().take_while(|&&byte| byte == b' ').count();
    let digits = text[indentation..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (field, rest) = text.split_at(indentation + digits);
    let Ok(number) = String::from_utf8_lossy(field).trim_start().parse::<usize>() else {
        return text.to_vec();
    };
    let width = if indentation == 0 { 0 } else { field.len() };
    [format!("{:width$}", number + increase).as_bytes(), rest].concat()
}

/// Replaces each `old` in a text that need not be UTF-8.
pub fn replace(text: &[u8], old: &str, new: &str) -> Vec<u8> {
    let mut replaced = Vec::new();
    let mut done = 0;
    for at in memchr::memmem::find_iter(text, old) {
        replaced.extend_from_slice(&text[done..at]);
        replaced.extend_from_slice(new.as_bytes());
        done = at + old.len();
    }
    replaced.extend_from_slice(&text[done..]);
    replaced
}

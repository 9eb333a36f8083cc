//! Replaces the calls of `include!`, `include_str!`, `include_bytes!` and `env!` by their values.

use std::path::PathBuf;

use anyhow::Result;

use super::{Content, Context, CrateReader};
use crate::bundle::rust::items::{self, ItemHead};
use crate::bundle::rust::literals::{self, INCLUDE_MACROS};
use crate::bundle::rust::tokens::{Token, split_at_commas};

impl CrateReader<'_> {
    /// Returns the items of the file that an `include!` names, each with the attributes of the
    /// call. Returns `None` if `item` is another call, or is to stay as it is.
    pub(super) fn include_items(
        &mut self,
        item: &[Token],
        head: &ItemHead,
        context: &Context,
    ) -> Result<Option<Vec<Token>>> {
        let call_length = items::macro_call_length(head.rest).unwrap_or_default();
        let [.., name, _bang, arguments] = &head.rest[..call_length] else { return Ok(None) };
        if name.name() != Some("include") {
            return Ok(None);
        }
        let Some(file) = self.included_file(arguments, context) else { return Ok(None) };
        let whole = self.read_file(&file, &item[0], &Context::of_file(&file))?;

        let (attributes, _) = items::split_attributes(item);
        let mut output = Vec::new();
        for included_item in items::split(whole.inner()) {
            // An item counts as the solution's own if its first token does.
            for token in attributes {
                output.push(Token { file: whole.file.clone(), ..token.clone() });
            }
            output.extend_from_slice(included_item);
        }
        Ok(Some(output))
    }

    /// Returns the value of a macro call that reads a file or one of Cargo's variables. Returns
    /// `None` if the call is to stay as it is.
    pub(super) fn inline_expression(
        &mut self,
        call: &[Token],
        context: &Context,
    ) -> Result<Option<Token>> {
        let [.., name, _bang, arguments] = call else { return Ok(None) };
        let start = &call[0];
        if name.is_any(&["env", "option_env"]) {
            let Some(value) = self.variables.evaluate(call) else { return Ok(None) };
            let literal = literals::string_literal(&value);
            let code = if name.is("option_env") { format!("Some({literal})") } else { literal };
            return Ok(Some(start.replaced_by(&code)));
        }

        let name = name.name().unwrap_or_default();
        if !INCLUDE_MACROS.contains(&name) {
            return Ok(None);
        }
        let Some(file) = self.included_file(arguments, context) else { return Ok(None) };
        if name == "include" {
            let context = Context { content: Content::Code, ..Context::of_file(&file) };
            let whole = self.read_file(&file, start, &context)?;
            return Ok(Some(start.new_group("(", whole.inner().to_vec())));
        }
        let data = self.include_stack.read(&file, &start.place())?;
        let literal = if name == "include_str" {
            literals::string_literal(&String::from_utf8_lossy(&data))
        } else {
            literals::byte_string_literal(&data)
        };
        Ok(Some(start.replaced_by(&literal)))
    }

    /// Returns the file that the arguments of an include macro name. Returns `None` if its path
    /// cannot be worked out, or if the file is optional and missing.
    fn included_file(&self, arguments: &Token, context: &Context) -> Option<PathBuf> {
        let argument = split_at_commas(arguments.inner()).next()?;
        let path = self.variables.evaluate(argument)?;
        let file = arguments.file.path.parent()?.join(path);
        if context.is_optional && !file.exists() {
            return None;
        }
        Some(file)
    }
}

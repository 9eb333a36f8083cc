//! Refuses assembly code that reads a file.
//!
//! The assembler obeys `.incbin` and `.include` after the preprocessor is done. So the sources and
//! the bundle have the same tokens, although the judge lacks the file.

use anyhow::Result;

use super::expansion::Expansion;
use crate::message::fault_at;

const KEYWORDS: [&[u8]; 3] = [b"asm", b"__asm", b"__asm__"];
const FILE_DIRECTIVES: [&str; 2] = [".incbin", ".include"];

/// Fails if an `asm` statement among the preprocessed sources names a file.
pub fn check(sources: &Expansion) -> Result<()> {
    for (index, keyword) in sources.tokens.iter().enumerate() {
        if !KEYWORDS.contains(&sources.text_of(keyword)) {
            continue;
        }
        // Macros often put the code together from several strings.
        let texts = sources.tokens[index..].iter().map(|token| sources.text_of(token));
        let statement = texts.take_while(|text| *text != b";").flatten();
        let code: Vec<u8> = statement.filter(|&&byte| byte != b'"').copied().collect();
        let code = String::from_utf8_lossy(&code).to_lowercase();
        if let Some(directive) = FILE_DIRECTIVES.iter().find(|name| code.contains(*name)) {
            return Err(fault_at(
                sources.place_of(keyword),
                format!("`{directive}` reads a file that the judge will not have"),
                "write the file's content into a header, as `xxd -i` does for data",
            ));
        }
    }
    Ok(())
}

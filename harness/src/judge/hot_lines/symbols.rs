//! Says which functions and which of the user's lines an address in a native program belongs to.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use addr2line::Loader;
use framehop::ExplicitModuleSectionInfo;
use object::{Object, ObjectSection};

use super::Line;
use crate::compile::Program;
use crate::files::Root;

/// The user's files that went into a program, by the real path at which the compiler read each.
pub struct OwnFiles(HashMap<PathBuf, PathBuf>);

impl OwnFiles {
    /// A header that is neither in the workspace nor beside the solution is taken for someone else's
    /// library, such as AtCoder's. Its time then goes to the line that called it.
    pub fn of(program: &Program, root: &Root) -> Self {
        let mut homes = vec![program.folder.clone(), Path::new(".").join(program.source.folder())];
        if !root.is_loose() {
            homes.push(root.absolute().to_owned());
        }
        let homes: Vec<_> =
            homes.into_iter().filter_map(|home| fs::canonicalize(home).ok()).collect();

        let mut files = HashMap::new();
        for (original, as_built) in program.own_files() {
            let Ok(real) = fs::canonicalize(as_built) else { continue };
            let is_at_home = homes.iter().any(|home| real.starts_with(home));
            if is_at_home || program.source.files.contains(&original) {
                files.entry(real).or_insert(original);
            }
        }
        Self(files)
    }

    fn original_of(&self, as_built: &str) -> Option<&Path> {
        self.0.get(&fs::canonicalize(as_built).ok()?).map(PathBuf::as_path)
    }
}

/// An executable or a shared library.
pub struct Binary {
    pub unwinding_sections: ExplicitModuleSectionInfo<Rc<[u8]>>,
    /// The address that the file states for a byte of code is this much above the byte's offset.
    code_shift: u64,
    debug_info: Loader,
    /// A hot loop has few addresses, so each is looked up once.
    known_code: RefCell<HashMap<u64, Rc<Code>>>,
}

/// What one instruction is a part of.
#[derive(Default)]
pub struct Code {
    /// The library functions, the innermost first. Several come from inlining.
    pub calls: Vec<String>,
    /// The user's innermost line, which is outside all of `calls`.
    pub line: Option<Line>,
}

impl Binary {
    pub fn open(path: &str) -> Option<Self> {
        let bytes = fs::read(path).ok()?;
        let file = object::File::parse(&*bytes).ok()?;
        let addresses = |name| {
            let section = file.section_by_name(name)?;
            Some(section.address()..section.address() + section.size())
        };
        let content = |name| Some(Rc::from(file.section_by_name(name)?.data().ok()?));
        let text = file.section_by_name(".text")?;
        let (text_offset, _) = text.file_range()?;
        Some(Self {
            unwinding_sections: ExplicitModuleSectionInfo {
                text_svma: addresses(".text"),
                got_svma: addresses(".got"),
                eh_frame_svma: addresses(".eh_frame"),
                eh_frame: content(".eh_frame"),
                eh_frame_hdr_svma: addresses(".eh_frame_hdr"),
                eh_frame_hdr: content(".eh_frame_hdr"),
                ..Default::default()
            },
            code_shift: text.address().wrapping_sub(text_offset),
            debug_info: Loader::new(path).ok()?,
            known_code: RefCell::default(),
        })
    }

    /// The address that the file states for the code at this offset in it.
    pub fn address_of_offset(&self, offset: u64) -> u64 {
        offset.wrapping_add(self.code_shift)
    }

    pub fn code_at(&self, address: u64, own_files: &OwnFiles) -> Rc<Code> {
        let mut known = self.known_code.borrow_mut();
        known.entry(address).or_insert_with(|| Rc::new(self.look_up(address, own_files))).clone()
    }

    fn look_up(&self, address: u64, own_files: &OwnFiles) -> Code {
        let mut code = Code::default();
        if let Ok(mut frames) = self.debug_info.find_frames(address) {
            while let Ok(Some(frame)) = frames.next() {
                code.line = frame.location.and_then(|location| {
                    let file = own_files.original_of(location.file?)?.to_owned();
                    let number = location.line.filter(|&number| number > 0)? as usize;
                    Some(Line { file, number })
                });
                if code.line.is_some() {
                    return code;
                }
                if let Some(Ok(name)) = frame.function.as_ref().map(|function| function.raw_name())
                {
                    code.calls.push(plain_name(&name));
                }
            }
        }
        // A system's library has no debug information, but it names the functions that it exports.
        if code.calls.is_empty() {
            code.calls.extend(self.debug_info.find_symbol(address).map(plain_name));
        }
        code
    }
}

/// A function's name without the types of its arguments or its template's, in which any other name
/// could occur.
fn plain_name(symbol: &str) -> String {
    let name = addr2line::demangle_auto(symbol.into(), None);
    let name = name.replace("operator>>", "operator_read").replace("operator<<", "operator_write");
    let mut plain = String::new();
    let mut depth = 0usize;
    for c in name.chars() {
        match c {
            '<' | '(' => depth += 1,
            '>' | ')' => depth = depth.saturating_sub(1),
            _ if depth == 0 => plain.push(c),
            _ => {}
        }
    }
    plain.trim_end_matches(" const").to_owned()
}

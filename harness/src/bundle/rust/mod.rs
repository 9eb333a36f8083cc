//! Makes one file of a Rust solution, its modules and the crates that the judge lacks.
//!
//! `files` reads each crate into `tokens`, which become a `tree` of items. `usage` finds those that
//! the solution needs, and `assemble` makes a module of each crate, for `print`. None of them knows
//! types, so the compiler has the last word: if a `probe` fails, more is kept.

mod assemble;
mod calls;
mod conditions;
mod editions;
mod files;
mod impls;
mod items;
mod lexer;
mod library_modules;
mod literals;
mod macros;
mod mentions;
mod names;
mod obstacles;
mod paths;
mod print;
mod probe;
mod program;
mod relocate;
mod tokens;
mod traits;
mod tree;
mod usage;

use anyhow::Result;

use crate::bundle::{BundleRequest, Draft};
use crate::compile::family::rust::crates::Crates;
use crate::message::At;
use print::{Layout, Printed, print};
use program::Program;
use tokens::Token;
use usage::Granularity;

/// Every step recurses into brackets, files and macros, whose limits multiply.
const STACK: usize = 512 << 20;

pub fn draft(request: &BundleRequest) -> Result<Option<Draft>> {
    let text = String::from_utf8_lossy(request.content());
    let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
    let crates = Crates::needed_by(&request.link)?;
    if crates.is_none() && !may_pull_in(text) {
        return Ok(None);
    }
    std::thread::scope(|scope| {
        let work = || choose(request, &mut Program::read(request, crates.as_deref(), text)?, text);
        let thread = std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work);
        thread.at(&request.link.source.path)?.join().expect("no thread panics")
    })
}

/// A standalone file is not read at all, which leaves any mistake in it to the compiler.
fn may_pull_in(text: &str) -> bool {
    let after = |word| text.split(word).skip(1);
    let ends_in_semicolon =
        |rest: &str| rest.find([';', '{']).is_some_and(|end| rest[end..].starts_with(';'));
    after("mod")
        .any(|rest| rest.starts_with([' ', '\t', '\r', '\n', '/']) && ends_in_semicolon(rest))
        || after("include").any(|rest| rest.starts_with(['!', '_', ' ']))
}

/// The items that are kept, put together.
struct Attempt {
    whole: Token,
    printed: Printed,
}

impl Attempt {
    fn new(program: &mut Program, unit: Granularity) -> Result<Self> {
        let usage = program.usage(unit)?;
        obstacles::check_libraries(program, &usage)?;
        let whole = assemble::assemble(program, &usage)?;
        Ok(Self { printed: print(&whole, Layout::Readable), whole })
    }

    fn into_draft(self, request: &BundleRequest, is_confirmed: bool) -> Draft {
        match request.setup.excess(self.printed.text.as_bytes()) {
            Some(_) => print(&self.whole, Layout::Minified).text.into_bytes().into(),
            None => Draft { content: self.printed.text.into(), is_confirmed, advice: None },
        }
    }
}

fn choose(request: &BundleRequest, program: &mut Program, text: &str) -> Result<Option<Draft>> {
    let least = Attempt::new(program, Granularity::Item)?;
    if least.printed.text == text {
        let may_need_more = obstacles::may_read_files(least.whole.inner());
        return Ok(may_need_more.then(|| request.content().to_vec().into()));
    }
    if let Ok(probe) = probe::run(request, &least.printed)? {
        obstacles::check_meaning(program, &probe)?;
        return Ok(Some(least.into_draft(request, !probe.reads_files)));
    }
    for unit in [Granularity::Module, Granularity::Crate] {
        // An error here is about code that the solution does not need.
        if let Ok(fuller) = Attempt::new(program, unit)
            && let Ok(probe) = probe::run(request, &fuller.printed)?
        {
            obstacles::check_meaning(program, &probe)?;
            return Ok(Some(fuller.into_draft(request, !probe.reads_files)));
        }
    }
    Ok(Some(Draft {
        advice: obstacles::newer_edition(program),
        ..least.into_draft(request, false)
    }))
}

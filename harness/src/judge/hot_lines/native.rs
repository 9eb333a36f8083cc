//! Unwinds the stacks of a native program, as far as the user's innermost line.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use anyhow::Result;
#[cfg(target_arch = "aarch64")]
use framehop::aarch64::{
    CacheAarch64 as UnwindCache, UnwindRegsAarch64, UnwinderAarch64 as Tables,
};
#[cfg(not(target_arch = "aarch64"))]
use framehop::x86_64::{CacheX86_64 as UnwindCache, UnwindRegsX86_64, UnwinderX86_64 as Tables};
use framehop::{Module, Unwinder};

use super::Sample;
use super::symbols::{Binary, OwnFiles};
use crate::message::fault;
use crate::process::{Stack, StackRecord, read_stack_records};
use crate::sys::{SYSTEM, System};

pub const IS_SUPPORTED: bool =
    matches!(SYSTEM, System::Linux) && cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));
/// A stack with wrong unwinding tables could go round in a circle, so no more calls are followed.
const MOST_FRAMES: usize = 256;

pub fn samples(recorded: &[u8], own_files: &OwnFiles) -> Result<Vec<Sample>> {
    let mut binaries = HashMap::new();
    let mut space = AddressSpace::default();
    let mut samples = Vec::new();
    let mut refusals = Vec::new();
    for record in read_stack_records(recorded) {
        match record {
            StackRecord::MemoryMap(map) => space.update(&map, &mut binaries),
            StackRecord::Sample { weight, stack } => {
                samples.push(space.unwind(&stack, weight.as_secs_f64(), own_files));
            }
            StackRecord::Refused(reason) => refusals.push(reason),
        }
    }
    // A thread that is just ending cannot be traced either, so one refusal means nothing.
    if samples.is_empty()
        && let [_, .., reason] = &refusals[..]
    {
        return Err(fault(
            format!("this system does not let the program be sampled with ptrace: {reason}"),
            "set the sysctl kernel.yama.ptrace_scope to 1 or 0; start a container with \
             --cap-add=SYS_PTRACE; do not run judge itself under a debugger or `strace -f`",
        ));
    }
    Ok(samples)
}

/// The code that a process has loaded.
#[derive(Default)]
struct AddressSpace {
    /// The lines of the memory map that `mappings` was made from.
    code_lines: Vec<String>,
    mappings: Vec<Mapping>,
    tables: Tables<Rc<[u8]>>,
    cache: UnwindCache,
}

/// The code of one file in memory.
struct Mapping {
    addresses: Range<u64>,
    /// An address in memory is this much above the one that the file states.
    bias: u64,
    binary: Rc<Binary>,
}

/// The files that have been opened, by path. An entry is `None` if its file could not be read.
type Binaries = HashMap<String, Option<Rc<Binary>>>;

impl AddressSpace {
    /// Takes in a new version of the `maps` file. Most versions differ only in the program's data.
    fn update(&mut self, map: &str, binaries: &mut Binaries) {
        let is_code = |line: &&str| line.split(' ').nth(1).is_some_and(|mode| mode.contains('x'));
        let code_lines: Vec<String> = map.lines().filter(is_code).map(String::from).collect();
        if code_lines == self.code_lines {
            return;
        }
        self.mappings =
            code_lines.iter().filter_map(|line| Mapping::read(line, binaries)).collect();
        self.code_lines = code_lines;
        self.tables = Tables::new();
        for Mapping { addresses, bias, binary } in &self.mappings {
            let sections = binary.unwinding_sections.clone();
            self.tables.add_module(Module::new(String::new(), addresses.clone(), *bias, sections));
        }
    }

    fn unwind(&mut self, stack: &Stack, weight: f64, own_files: &OwnFiles) -> Sample {
        #[cfg(target_arch = "aarch64")]
        let registers =
            UnwindRegsAarch64::new(stack.link, stack.stack_pointer, stack.frame_pointer);
        #[cfg(not(target_arch = "aarch64"))]
        let registers =
            UnwindRegsX86_64::new(stack.instruction, stack.stack_pointer, stack.frame_pointer);
        let mut read = |address| word_at(stack, address).ok_or(());
        let mut frames =
            self.tables.iter_frames(stack.instruction, registers, &mut self.cache, &mut read);

        let mut sample = Sample { weight, line: None, calls: Vec::new() };
        for _ in 0..MOST_FRAMES {
            let Ok(Some(frame)) = frames.next() else { break };
            let address = frame.address_for_lookup();
            let mapping = self.mappings.iter().find(|mapping| mapping.addresses.contains(&address));
            let Some(mapping) = mapping else { continue };
            let code = mapping.binary.code_at(address.wrapping_sub(mapping.bias), own_files);
            sample.calls.extend_from_slice(&code.calls);
            if code.line.is_some() {
                sample.line = code.line.clone();
                break;
            }
        }
        sample
    }
}

impl Mapping {
    /// Reads `START-END MODE OFFSET DEVICE INODE PATH`. Returns `None` if no file has that code.
    fn read(line: &str, binaries: &mut Binaries) -> Option<Self> {
        let hexadecimal = |text| u64::from_str_radix(text, 16).ok();
        let fields: Vec<_> = line.splitn(6, ' ').collect();
        let [range, _, offset, _, _, path] = fields[..] else { return None };
        let (start, end) = range.split_once('-')?;
        let addresses = hexadecimal(start)?..hexadecimal(end)?;
        let path = path.trim_start();
        let binary =
            binaries.entry(path.to_owned()).or_insert_with(|| Binary::open(path).map(Rc::new));
        let binary = binary.clone()?;
        let bias = addresses.start.wrapping_sub(binary.address_of_offset(hexadecimal(offset)?));
        Some(Self { addresses, bias, binary })
    }
}

/// The eight bytes at an address, if they are within the copy of the stack.
fn word_at(stack: &Stack, address: u64) -> Option<u64> {
    let offset = usize::try_from(address.checked_sub(stack.stack_pointer)?).ok()?;
    Some(u64::from_ne_bytes(*stack.memory.get(offset..)?.first_chunk()?))
}

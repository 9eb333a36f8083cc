//! Gives a program its stack when it is linked, on the systems where that cannot be done later.

use crate::sys::System;
use crate::units::Bytes;

/// The flag that asks for a stack of about the `wanted` size, or `None` if the system needs none.
///
/// It is spelled for a C compiler or for Microsoft's linker, whichever `toolchain_version` shows to
/// be in use.
pub fn linker_flag(system: System, toolchain_version: &str, wanted: Bytes) -> Option<String> {
    // Apple's linker refuses more, and wants whole pages.
    let most_mib = if system == System::MacOs { 512 } else { 1024 };
    let size = Bytes::mib(wanted.as_mib().clamp(1, most_mib)).0;
    match system {
        System::Linux => None,
        System::MacOs => Some(format!("-Wl,-stack_size,{size:#x}")),
        System::Windows if !toolchain_version.contains("windows-msvc") => {
            Some(format!("-Wl,--stack,{size:#x}"))
        }
        System::Windows if toolchain_version.starts_with("rustc") => {
            Some(format!("/STACK:{size:#x}"))
        }
        System::Windows => Some(format!("-Wl,/STACK:{size:#x}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_linker_gets_its_own_spelling() {
        for (system, version, mib, flag) in [
            (System::Linux, "g++ 12", 256, None),
            (System::MacOs, "Apple clang", 256, Some("-Wl,-stack_size,0x10000000")),
            (System::MacOs, "rustc 1.95", 2048, Some("-Wl,-stack_size,0x20000000")),
            (System::Windows, "g++.exe 14", 64, Some("-Wl,--stack,0x4000000")),
            (
                System::Windows,
                "rustc 1.95\nhost: x86_64-pc-windows-gnu",
                64,
                Some("-Wl,--stack,0x4000000"),
            ),
            (
                System::Windows,
                "rustc 1.95\nhost: x86_64-pc-windows-msvc",
                64,
                Some("/STACK:0x4000000"),
            ),
            (
                System::Windows,
                "clang 18\nTarget: x86_64-pc-windows-msvc",
                64,
                Some("-Wl,/STACK:0x4000000"),
            ),
        ] {
            assert_eq!(linker_flag(system, version, Bytes::mib(mib)).as_deref(), flag);
        }
    }
}

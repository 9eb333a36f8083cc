//! Lists the Rust files under `solutions/` as modules, for `lib.rs` to include.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo:rerun-if-changed=.");
    println!("cargo:rustc-check-cfg=cfg(LOCAL, ONLINE_JUDGE, atcoder)");
    println!("cargo:rustc-cfg=LOCAL");

    let mut modules = String::new();
    for (index, file) in solutions_in(&env::current_dir()?)?.iter().enumerate() {
        modules += &format!("#[path = {file:?}]\nmod solution_{index};\n");
    }
    let out_dir = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out_dir).join("solutions.rs"), modules)
}

fn solutions_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(['.', '_']) || name == "target" {
            continue;
        }
        if entry.file_type()?.is_dir() {
            files.extend(solutions_in(&entry.path())?);
        } else if name.ends_with(".rs") {
            files.push(entry.path());
        }
    }
    Ok(files)
}

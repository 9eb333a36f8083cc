//! Builds in a workspace that is not the process's own folder, which the command line never does.

use std::fs;

use tempfile::TempDir;

use super::{BuildSpec, Builder, Built, is_installed};
use crate::files::{Root, SandboxPolicy};
use crate::process::{Cancel, Engine};
use crate::settings::{Language, Settings};
use crate::source::Source;

struct TestWorkspace {
    root: Root,
    _folder: TempDir,
}

impl TestWorkspace {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = Root::at(folder.path(), SandboxPolicy::default()).unwrap();
        Self { root, _folder: folder }
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn solution(&self, path: &str, text: &str, language: Language) -> Source {
        self.write(path, text);
        Source::solution(self.root.join(path), language.into())
    }

    /// Each builder stands for a new request.
    fn builder(&self) -> Builder {
        Builder::new(&self.root, Engine::new(None).executor(Cancel::default())).unwrap()
    }

    /// Asserts that a source's build is reused, and that it no longer is once `path` has `text`.
    fn assert_rebuilds_after(&self, source: &Source, path: &str, text: &str) {
        let folder_of_build = || match self.builder().build(source, &BuildSpec::default()).unwrap()
        {
            Built::Ready(program) => program.folder,
            Built::Rejected(complaint) => panic!("{complaint}"),
        };
        let before = folder_of_build();
        assert_eq!(folder_of_build(), before, "nothing is cached, so this proves nothing");
        self.write(path, text);
        assert_ne!(folder_of_build(), before, "the edit to {path} was missed");
    }
}

fn built_in_language(name: &str) -> Language {
    let settings = Settings::built_in(SandboxPolicy::default());
    Language::clone(settings.languages.named(name).unwrap())
}

#[test]
fn a_changed_module_causes_a_rebuild() {
    let workspace = TestWorkspace::new();
    let mut rust = built_in_language("rust");
    rust.local.push("@flags".into());
    workspace.write("flags", "--cfg=one");
    workspace.write("solutions/_m.rs", "pub const N: i32 = 0;");
    let main = "mod _m; fn main() { std::process::exit(_m::N) }";
    let source = workspace.solution("solutions/p.rs", main, rust);
    workspace.assert_rebuilds_after(&source, "solutions/_m.rs", "pub const N: i32 = 1;");
    workspace.assert_rebuilds_after(&source, "flags", "--cfg=two");
}

#[test]
fn a_changed_or_hidden_header_causes_a_rebuild() {
    let mut c = built_in_language("c");
    if !is_installed(&c) {
        assert!(std::env::var_os("JUDGE_SKIP_NO_TEST").is_none(), "gcc is not installed");
        return;
    }
    c.local.extend(["-Ifirst".into(), "-Isecond".into()]);
    let workspace = TestWorkspace::new();
    workspace.write("second/n.h", "#define N 0");
    let source = workspace.solution("solutions/p.c", "#include <n.h>\nint main() { return N; }", c);
    workspace.assert_rebuilds_after(&source, "second/n.h", "#define N 1");
    workspace.assert_rebuilds_after(&source, "first/n.h", "#define N 2");

    workspace.write("first/n.h", "\n#error here");
    let builder = workspace.builder();
    let Built::Rejected(complaint) = builder.build(&source, &BuildSpec::default()).unwrap() else {
        panic!("it compiles");
    };
    let place = builder.place_of_error(&source, &complaint).unwrap();
    let header = crate::message::Place::line(workspace.root.join("first/n.h"), 2);
    assert!(place.to_string().starts_with(&header.to_string()), "{place}");
}

//! Sources that are in no workspace, and are tested where they are.

mod caching;
mod commands;
mod finding;
mod importing;

use crate::support::{Output, Workspace, programs};

/// A folder beside the workspace. The user's own defaults define the tests' shell language.
struct Folder {
    workspace: Workspace,
}

impl Folder {
    fn new() -> Self {
        let workspace = Workspace::new();
        workspace.write("../home/.config/judge/defaults.toml", programs::shell());
        std::fs::create_dir(workspace.path("../my files")).unwrap();
        Self { workspace }
    }

    /// With these files, whose names are parted by spaces. Each source prints its input, and every
    /// other file holds `1`.
    fn with(names: &str) -> Self {
        let folder = Self::new();
        for name in names.split_whitespace() {
            folder.write(name, if name.ends_with(".dash") { "cat" } else { "1\n" });
        }
        folder
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        self.workspace.write(format!("../my files/{path}"), content);
        self
    }

    fn read(&self, path: &str) -> String {
        self.workspace.read(&format!("../my files/{path}"))
    }

    fn files(&self) -> String {
        self.workspace.files("../my files").join(" ")
    }

    /// Writes the file that CPH would keep for a source, with one case whose input is its answer.
    fn cph(&self, source: &str, hash: &str, url: &str) -> &Self {
        let task = serde_json::json!({
            "name": source, "url": url, "interactive": false, "memoryLimit": 256, "timeLimit": 9000,
            "tests": [{"id": 1, "input": "4\r\n", "output": "4\r\n"}],
            "srcPath": format!("c:\\cp\\{source}"),
        });
        self.write(&format!(".cph/.{source}_{hash}.prob"), task.to_string())
    }

    fn judge(&self, arguments: &str) -> Output {
        self.judge_in(".", arguments)
    }

    fn judge_in(&self, subfolder: &str, arguments: &str) -> Output {
        self.workspace.judge(&format!("-C '../my files/{subfolder}' {arguments}"))
    }

    fn test(&self, arguments: &str) -> Output {
        self.judge(&format!("test --format json --no-diagnose {arguments}"))
    }

    /// The names of the cases that a source is tested on.
    fn cases_of(&self, source: &str) -> String {
        let names = self.test(source).rows().into_iter().filter_map(|row| row.case);
        names.collect::<Vec<_>>().join(" ")
    }
}

//! The environment that programs get: the harness's own, less what only describes one terminal.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::LazyLock;

/// Patterns for the variables that differ from one terminal or command to the next. A program that
/// could see them could never have its results reused.
const SESSION_PATTERNS: &str = "\
    _ PWD OLDPWD SHLVL COLUMNS LINES TERM TERM_* TERMINAL_* COLORTERM TTY GPG_TTY \
    TMUX* STY WINDOW* ZELLIJ* SSH_* XDG_SESSION_* XDG_ACTIVATION_TOKEN DBUS_* DESKTOP_STARTUP_ID \
    INVOCATION_ID JOURNAL_STREAM SYSTEMD_EXEC_PID SESSION_MANAGER SECURITYSESSIONID \
    GNOME_TERMINAL_* KONSOLE_* KITTY_* ALACRITTY_* WEZTERM_* GHOSTTY_* ITERM_* TILIX_* WT_* \
    WSL_INTEROP VSCODE_* NVIM* VIM_* ATUIN_* STARSHIP_* POSH_* MCFLY_* DIRENV_* P9K_* _P9K_* \
    __MISE_* PROMPT SESSIONNAME =* JUDGE_COMMAND";

/// Patterns for the only variables that a program in the sandbox sees. Any other may hold a secret.
#[cfg(unix)]
const CONFINED_PATTERNS: &str = "\
    PATH HOME USER LANG LC_* TZ LD_LIBRARY_PATH LIBRARY_PATH CPATH C_INCLUDE_PATH \
    CPLUS_INCLUDE_PATH RUSTUP_HOME RUSTUP_TOOLCHAIN CARGO_HOME PYENV_ROOT PYENV_VERSION PYTHONPATH \
    PYTHONHASHSEED JAVA_HOME CLASSPATH GOROOT DOTNET_ROOT NODE_PATH OMP_* OPENBLAS_* \
    JUDGE_LANDLOCK_VERSION";

static OWN_ENVIRONMENT: LazyLock<OwnEnvironment> = LazyLock::new(OwnEnvironment::read);

/// The values of environment variables, by name.
pub type Variables = BTreeMap<OsString, OsString>;

/// The harness's own environment, in two parts.
#[derive(Default)]
struct OwnEnvironment {
    session: Variables,
    inherited: Variables,
}

impl OwnEnvironment {
    fn read() -> Self {
        let mut environment = Self::default();
        for (mut name, value) in std::env::vars_os() {
            if cfg!(windows) {
                // Windows ignores the case of these names, and spells one of them `Path`.
                name.make_ascii_uppercase();
            }
            if matches_any(SESSION_PATTERNS.split_whitespace(), &name) {
                environment.session.insert(name, value);
            } else {
                environment.inherited.insert(name, value);
            }
        }
        environment
    }
}

/// Returns the variables that every job starts from.
pub fn inherited() -> &'static Variables {
    &OWN_ENVIRONMENT.inherited
}

/// Returns the variables that [`inherited`] leaves out. A compiler may need some of them, such as
/// the address of an SSH agent.
pub fn session() -> &'static Variables {
    &OWN_ENVIRONMENT.session
}

/// Returns the variables that a job in the sandbox starts from.
#[cfg(unix)]
pub fn confined() -> Variables {
    let mut variables = Variables::new();
    for (name, value) in inherited() {
        if matches_any(CONFINED_PATTERNS.split_whitespace(), name) {
            variables.insert(name.clone(), value.clone());
        }
    }
    variables
}

/// Returns true if a variable's name matches one of the patterns. A pattern is a whole name, or the
/// start of one followed by `*`.
pub fn matches_any<'a>(patterns: impl IntoIterator<Item = &'a str>, name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    patterns.into_iter().any(|pattern| match pattern.strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => name == pattern,
    })
}

/// Returns the folders or files that are listed in a variable such as `PATH`.
pub fn paths_in(name: impl AsRef<OsStr>) -> Vec<PathBuf> {
    let Some(value) = inherited().get(name.as_ref()) else {
        return Vec::new();
    };
    let mut paths = Vec::new();
    for path in std::env::split_paths(value) {
        if path.as_os_str().is_empty() {
            // An empty entry stands for the current folder.
            paths.push(PathBuf::from("."));
        } else {
            paths.push(path);
        }
    }
    paths
}

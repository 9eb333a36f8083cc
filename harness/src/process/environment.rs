//! The environment that programs get: the harness's own, less what only describes one terminal.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::LazyLock;

/// These differ from one terminal or command to the next. A program that could see them could
/// never have its results reused.
const SESSION: &str = "_ PWD OLDPWD SHLVL COLUMNS LINES TERM TERM_* TERMINAL_* COLORTERM TTY GPG_TTY \
    TMUX* STY WINDOW* ZELLIJ* SSH_* XDG_SESSION_* XDG_ACTIVATION_TOKEN DBUS_* DESKTOP_STARTUP_ID \
    INVOCATION_ID JOURNAL_STREAM SYSTEMD_EXEC_PID SESSION_MANAGER SECURITYSESSIONID \
    GNOME_TERMINAL_* KONSOLE_* KITTY_* ALACRITTY_* WEZTERM_* GHOSTTY_* ITERM_* TILIX_* WT_* WSL_INTEROP \
    VSCODE_* NVIM* VIM_* ATUIN_* STARSHIP_* POSH_* MCFLY_* DIRENV_* P9K_* _P9K_* __MISE_* PROMPT SESSIONNAME =* JUDGE_COMMAND";

static SPLIT: LazyLock<(Variables, Variables)> = LazyLock::new(|| {
    // Windows ignores their case, and spells one of them `Path`.
    let spelled = |(name, value): (OsString, _)| {
        (if cfg!(windows) { name.to_ascii_uppercase() } else { name }, value)
    };
    std::env::vars_os()
        .map(spelled)
        .partition(|(name, _)| is_among(SESSION.split_whitespace(), name))
});

pub type Variables = BTreeMap<OsString, OsString>;

/// What every job starts from.
pub fn inherited() -> &'static Variables {
    &SPLIT.1
}

/// What is left out of that. A compiler may need some of it, such as an SSH agent's address.
pub fn session() -> &'static Variables {
    &SPLIT.0
}

#[cfg(unix)]
pub fn confined() -> Variables {
    // All that a program in the sandbox sees. Any other variable may hold a secret.
    const CONFINED: &str = "PATH HOME USER LANG LC_* TZ LD_LIBRARY_PATH LIBRARY_PATH CPATH C_INCLUDE_PATH \
    CPLUS_INCLUDE_PATH RUSTUP_HOME RUSTUP_TOOLCHAIN CARGO_HOME PYENV_ROOT PYENV_VERSION PYTHONPATH \
    PYTHONHASHSEED JAVA_HOME CLASSPATH GOROOT DOTNET_ROOT NODE_PATH OMP_* OPENBLAS_*";
    let kept = inherited().iter().filter(|(name, _)| is_among(CONFINED.split_whitespace(), name));
    kept.map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// A pattern is a name, or the start of one and `*`.
pub fn is_among<'a>(patterns: impl IntoIterator<Item = &'a str>, name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    patterns.into_iter().any(|pattern| {
        pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start))
    })
}

/// The folders or files in a variable such as `PATH`.
pub fn paths_in(name: impl AsRef<OsStr>) -> Vec<PathBuf> {
    let value = inherited().get(name.as_ref());
    // An empty entry is the current folder.
    let paths = value.into_iter().flat_map(std::env::split_paths);
    paths.map(|path| if path.as_os_str().is_empty() { ".".into() } else { path }).collect()
}

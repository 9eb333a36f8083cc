set positional-arguments

# Makes the commands that a report suggests start with `just`.
export JUDGE_COMMAND := "just"

# Paths are read from where you stand, if that is inside the workspace.
here := invocation_directory_native()
from := if replace(here, justfile_directory(), '') == here { '.' } else { here }

judge := "sh harness/scripts/judge.sh -C " + quote(from)

# Build solutions and judge them: `just test`, or `just test ID --case GLOB`
test *args:
    @{{ judge }} test "$@"

# Test again on every save
watch *args:
    @{{ judge }} watch "$@"

# Open the panel in a browser
ui *args:
    @{{ judge }} ui "$@"

# Serve an editor, which starts this itself
lsp *args:
    @{{ judge }} lsp "$@"

# Run a solution on this terminal
run *args:
    @{{ judge }} run "$@"

# Open a solution in a debugger
debug *args:
    @{{ judge }} debug "$@"

# Show the lines of a solution that take the time
profile *args:
    @{{ judge }} profile "$@"

# Draw a picture of a case
view *args:
    @{{ judge }} view "$@"

# Show the problems
list *args:
    @{{ judge }} list "$@"

# Start a problem
new *args:
    @{{ judge }} new "$@"

# Add a case
add *args:
    @{{ judge }} add "$@"

# Bring in a folder, a zip or a CPH file
import *args:
    @{{ judge }} import "$@"

# Receive problems from Competitive Companion
listen *args:
    @{{ judge }} listen "$@"

# Check a problem's inputs and example submissions
verify *args:
    @{{ judge }} verify "$@"

# Search for a failing input
stress *args:
    @{{ judge }} stress "$@"

# Print one generated input
gen *args:
    @{{ judge }} gen "$@"

# Guess the input's shape from the cases
shape *args:
    @{{ judge }} shape "$@"

# Print a solution as one file
bundle *args:
    @{{ judge }} bundle "$@"

# Check a solution as its judge would, and send it
submit *args:
    @{{ judge }} submit "$@"

# Delete the cache
clean:
    @{{ judge }} clean

# Format-check and lint all Rust, then run the harness's own tests
check: lint
    cargo test --locked

# Format-check and lint the harness, the solutions and the problems' own programs
lint:
    harness/scripts/lint-rust.sh

# Test the built-in languages with their real toolchains, the large ones too
languages *args:
    harness/scripts/languages.sh "$@"

# Build the VS Code extension, as a .vsix in target/dist/
vscode:
    harness/scripts/vscode.sh

# Test the panel in a browser, the extension in code-server, and the language server in Neovim and Helix
test-editors *names:
    harness/scripts/test-editors.sh "$@"

# Run the harness's tests on its Windows build, under Wine
test-windows *args:
    harness/scripts/test-windows.sh "$@"

# Build wheels and archives in target/dist/, for all targets or those named
dist *targets:
    harness/scripts/dist.sh "$@"

# Compare verdicts with those of Kattis's default validator, on random outputs
conformance *args:
    cargo build --profile quick --quiet
    JUDGE_BINARY=target/quick/judge harness/scripts/python.sh harness/scripts/conformance.py "$@"

# Measure speed against the floors and the peers
bench *args:
    cargo build --release --quiet && harness/scripts/python.sh harness/scripts/bench.py "$@"

#!/usr/bin/env bash
# Sourced by the scripts that drive real editors. Installs Chromium and, under target/editors,
# code-server with its Node.js, Neovim and Helix. Then it builds the extension.

tools=$PWD/target
# shellcheck source=harness/scripts/install-tools.sh
source harness/scripts/install-tools.sh
need_packages chromium fonts-dejavu-core clangd g++ gdb iproute2 tmux
need_conda editors code-server=4.114.0 nvim=0.12.2 helix=25.07.1
# code-server runs on the first Node.js that it finds, and needs the version that came with it.
export PATH=$PWD/target/editors/bin:$PATH
harness/scripts/vscode.sh >/dev/null

# Runs a command with a loopback of its own and no other network. So nothing that it starts can reach
# a real site, or be reached: code-server gives a shell to whoever finds its port.
in_private_network() {
  local as_root=()
  ((EUID == 0)) || as_root=(--map-root-user)
  unshare --net "${as_root[@]}" sh -c 'ip link set lo up && exec "$@"' sh "$@"
}

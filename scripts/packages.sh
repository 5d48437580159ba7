# shellcheck shell=bash
# The system packages that Ensen needs, and their installation on Debian or Ubuntu.

BUILD_PACKAGES=(build-essential pkg-config libasound2-dev libwayland-dev libxkbcommon-dev)
RUN_PACKAGES=(
    libvulkan1 mesa-vulkan-drivers libwayland-client0 libxkbcommon0 libxkbcommon-x11-0
    libx11-6 libx11-xcb1 libxcb1 libxcursor1 libxi6 fonts-mplus
)
TEST_PACKAGES=(xvfb xdotool sway wtype)

install_packages() {
    local package missing=() as_root=()
    if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu. If the build fails, install your system's equivalents of: $*" >&2
        return
    fi
    for package in "$@"; do
        dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing+=("$package")
    done
    [ "${#missing[@]}" -gt 0 ] || return 0
    echo "Installing: ${missing[*]}" >&2
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${missing[@]}"
}

# For "play", or for "tests", which also need what drives the window.
set_up() {
    local packages=("${BUILD_PACKAGES[@]}" "${RUN_PACKAGES[@]}")
    [ "$1" != tests ] || packages+=("${TEST_PACKAGES[@]}")
    if ! command -v cargo >/dev/null; then
        echo "Ensen needs Rust 1.100 or later; see https://rustup.rs" >&2
        exit 1
    fi
    install_packages "${packages[@]}"
}

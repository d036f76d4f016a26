# Shared by `run` and `test`. Installs only what is missing, and says so first.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
PATH="$PATH:$root/.tools/bin"

PLAYER_PACKAGES=(
    libvlc5 libvlc-bin vlc-plugin-base ca-certificates fonts-dejavu-core
    # What Qt loads from the system.
    libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libgssapi-krb5-2 libxkbcommon-x11-0
    libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libwayland-cursor0 libwayland-egl1
)

need_packages() {
    # On other systems the README says what to install, and RLradio says if libVLC is missing.
    command -v dpkg-query >/dev/null || return 0
    local present missing=() as_root=()
    present=$(dpkg-query -W -f '${db:Status-Abbrev} ${Package} ${Provides}\n' |
        grep '^.i' | tr -s ' ,' '\n')
    for package in "$@"; do
        grep -qxF "$package" <<<"$present" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing with apt: ${missing[*]}" >&2
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends --no-remove "${missing[@]}" >&2
}

# Takes the options of `uv sync`.
need_environment() {
    if ! command -v uv >/dev/null; then
        python3 -c 'import ensurepip' 2>/dev/null || need_packages python3 python3-venv
        echo "Installing uv into $root/.tools" >&2
        python3 -m venv "$root/.tools"
        "$root/.tools/bin/pip" install --quiet uv >&2
    fi
    local sync=(uv sync --project "$root" --frozen --inexact "$@")
    if ! "${sync[@]}" --check --quiet 2>/dev/null; then
        echo "Installing Python libraries into $root/.venv" >&2
        "${sync[@]}" --quiet
    fi
    "$root/.venv/bin/python" -m compileall -q "$root/rlradio"
}

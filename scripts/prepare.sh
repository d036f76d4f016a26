# Shared by the other scripts. Installs only what is missing, and says so first.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
PATH="$PATH:$root/.tools/bin"
venv=${RLRADIO_VENV:-$root/.venv}

PLAYER_PACKAGES=(
    libvlc5 libvlc-bin vlc-plugin-base ca-certificates fonts-dejavu-core
    # What Qt loads from the system.
    libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libgssapi-krb5-2 libxkbcommon-x11-0
    libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libwayland-cursor0 libwayland-egl1
)
TEST_PACKAGES=(
    icecast2 pulseaudio-utils xvfb xdotool ffmpeg dbus-daemon playerctl openssl espeak-ng
    liquidsoap libmagic1
)

fail() {
    echo "$1" >&2
    exit 1
}

# Prints those of the packages that are not installed. On systems without dpkg it prints none: the
# README says what to install there, and RLradio says if libVLC is missing.
missing_packages() {
    command -v dpkg-query >/dev/null || return 0
    local present package
    present=$(dpkg-query -W -f '${db:Status-Abbrev} ${Package} ${Provides}\n' |
        grep '^.i' | tr -s ' ,' '\n')
    for package in "$@"; do
        grep -qxF "$package" <<<"$present" || echo "$package"
    done
}

need_packages() {
    local missing=($(missing_packages "$@")) as_root=()
    ((${#missing[@]})) || return 0
    echo "Installing with apt: ${missing[*]}" >&2
    if ((EUID != 0)); then
        command -v sudo >/dev/null ||
            fail "There is no sudo here. As root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends --no-remove "${missing[@]}" >&2
}

# The tests start a sound server of their own. Unless RLRADIO_TEST_SOUND names one, it is of the
# kind that this computer has, since installing the other could take over the desktop's sound.
need_test_packages() {
    local usual=pulseaudio server
    if ! command -v pulseaudio >/dev/null && command -v pipewire-pulse >/dev/null; then
        usual=pipewire
    fi
    export RLRADIO_TEST_SOUND=${RLRADIO_TEST_SOUND:-$usual}
    case $RLRADIO_TEST_SOUND in
    pulseaudio) server=(pulseaudio) ;;
    pipewire) server=(pipewire pipewire-pulse wireplumber) ;;
    *) fail "RLRADIO_TEST_SOUND must be pulseaudio or pipewire." ;;
    esac
    need_packages "${PLAYER_PACKAGES[@]}" "${TEST_PACKAGES[@]}" "${server[@]}"
    need_maloja
}

# A real scrobbling server. It pins its own Python and libraries, so it has an environment of its own.
need_maloja() {
    local environment=$root/.venvs/maloja python
    [[ -x $environment/bin/maloja ]] && return
    need_uv
    python=$(find_python 3.12)
    echo "Installing Maloja into $environment" >&2
    uv venv --quiet --clear --no-project --python "$python" "$environment"
    uv pip install --quiet --no-config --python "$environment" malojaserver==3.2.13
}

need_uv() {
    command -v uv >/dev/null && return
    python3 -c 'import ensurepip' 2>/dev/null || need_packages python3 python3-venv
    echo "Installing uv into $root/.tools" >&2
    python3 -m venv "$root/.tools"
    "$root/.tools/bin/pip" install --quiet uv >&2
}

# Takes the options of `uv sync`.
need_environment() {
    need_uv
    local sync=(env UV_PROJECT_ENVIRONMENT="$venv" uv sync --project "$root" --frozen --inexact "$@")
    if ! "${sync[@]}" --check --quiet 2>/dev/null; then
        echo "Installing Python libraries into $venv" >&2
        "${sync[@]}" --quiet
    fi
    "$venv/bin/python" -m compileall -q "$root/rlradio"
}

# Prints the path of a Python of that version, which it installs if there is none.
find_python() {
    local from_conda=$root/.venvs/python$1
    uv python find --system --no-project "$1" 2>/dev/null && return
    if [[ ! -x $from_conda/bin/python ]]; then
        echo "Installing Python $1" >&2
        if ! command -v micromamba >/dev/null; then
            uv python install --no-bin "$1" >&2 && uv python find --system --no-project "$1"
            return
        fi
        conda_install "$from_conda" "python=$1" || return
    fi
    echo "$from_conda/bin/python"
}

# Takes a folder, which it makes anew, then arguments for `micromamba create`.
conda_install() {
    rm -rf "$1"
    micromamba create --yes --channel conda-forge --prefix "$@" >/dev/null
}

# Takes an environment's folder, then arguments for pytest.
run_tests() {
    cd "$root"
    exec "$1/bin/python" -m pytest --numprocesses 2 --dist worksteal "${@:2}"
}

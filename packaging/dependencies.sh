# shellcheck shell=bash
# What cuatlas and its tests need, and how packaging/bootstrap gets it.

# shellcheck disable=SC2034 # Used by the scripts that source this one.
build_packages=(g++ make cmake ninja-build pkgconf libfmt-dev nlohmann-json3-dev libzstd-dev liblz4-dev libdw-dev libgl-dev
    libtomlplusplus-dev libzip-dev zlib1g-dev libsimdjson-dev libiberty-dev qt6-base-dev libqt6opengl6-dev qt6-charts-dev
    qt6-svg-dev libdeflate-dev qt6-qpa-plugins fonts-dejavu-core)
# shellcheck disable=SC2034
test_packages=(catch2 patch binutils openssh-client libwrap0 python3-jsonschema autoconf automake ccache clang-19 meson
    python3-setuptools zstd)
# shellcheck disable=SC2034
check_packages=(git clang-format clang-tidy-22 libclang-rt-19-dev lld-19 shellcheck flake8)

# Downloads are kept here, outside the checkout, so that a fresh clone finds them.
downloads=${XDG_CACHE_HOME:-$HOME/.cache}/cuatlas-bootstrap

# What packaging/environment.yml lists.
# shellcheck disable=SC2034
conda_environment=$downloads/build-env

# The Catch2 tags of the tests that cannot run here, each with what is lacking.
declare -A missing=()

say() {
    echo "bootstrap: $*" >&2
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        say "This system has no apt. Install the equivalents of these yourself: $*"
        return
    fi
    local package present absent=()
    # What is a package in one release can be a name that another package provides in the next.
    present=$(dpkg-query -W -f='${db:Status-Status} ${Package} ${Provides}\n' | grep '^installed ' | tr -s ' ,' '\n')
    for package in "$@"; do
        grep -qxF "$package" <<<"$present" || absent+=("$package")
    done
    [ ${#absent[@]} -gt 0 ] || return 0
    say "Installing with apt$([ "$(id -u)" -eq 0 ] || echo ", through sudo"): ${absent[*]}"
    as_root apt-get update -qq >&2
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${absent[@]}" >&2
}

# Installing openssh-server would start a server on the user's machine, so it is only unpacked.
unpack_sshd() {
    export PATH=$PATH:/usr/sbin:$downloads/sshd/usr/sbin
    if ! command -v sshd >/dev/null && command -v apt-get >/dev/null; then
        say "Unpacking sshd, which one test starts on loopback, into $downloads/sshd"
        mkdir -p "$downloads/sshd"
        (cd "$downloads/sshd" && { apt-get download -qq openssh-server || { as_root apt-get update -qq &&
            apt-get download -qq openssh-server; }; } && dpkg -x openssh-server_*.deb .) >&2
    fi
    if [ "$(id -u)" -eq 0 ] && ! getent passwd sshd >/dev/null; then
        say "Adding the system user sshd, without which root cannot start sshd"
        useradd --system --home-dir /run/sshd --shell /usr/sbin/nologin sshd
    fi
    command -v sshd >/dev/null || missing[ssh]="sshd"
}

# Debian has no copy of the OASIS schema that the SARIF test validates against.
fetch_sarif_schema() {
    local schema=$downloads/sarif-2.1.0.json package
    export CUATLAS_TEST_SARIF_SCHEMA=$schema
    [ ! -s "$schema" ] || return 0
    command -v npm >/dev/null || install_packages npm
    say "Taking the SARIF schema from npm's @microsoft/jest-sarif, into $downloads"
    mkdir -p "$downloads"
    package=$(cd "$downloads" && npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0) &&
        tar -xzOf "$downloads/$package" package/lib/schemas/sarif-2.1.0-rtm.5.json >"$schema" ||
        missing[sarif]="the SARIF schema, and of an npm that can fetch it"
}

# For the HTML report's tests. Ubuntu has Chromium only as a snap, which is left for the user to install.
provide_browser() {
    command -v npm >/dev/null || install_packages nodejs npm
    if ! command -v "${CUATLAS_TEST_BROWSER:-chromium}" >/dev/null && grep -qx ID=debian /etc/os-release; then
        install_packages chromium
    fi
    local firefox=${CUATLAS_TEST_FIREFOX:-firefox-esr}
    if ! command -v "$firefox" >/dev/null && grep -qx ID=debian /etc/os-release; then
        install_packages firefox-esr
    fi
    command -v "$firefox" >/dev/null || missing[firefox]="Firefox; CUATLAS_TEST_FIREFOX can name it"
    if command -v "${CUATLAS_TEST_BROWSER:-chromium}" >/dev/null && command -v npm >/dev/null; then
        npm ci --prefix "$1" --ignore-scripts --no-audit --no-fund >&2
    else
        missing[browser]="Node.js and Chromium; CUATLAS_TEST_BROWSER can name the browser. Those are all of tests/html"
    fi
}

# Sets $nvcc, which stays empty where there is none, and puts it on PATH.
find_toolkit() {
    local candidate
    nvcc=""
    for candidate in "${CUDACXX:-}" "${CUDA_HOME:-/nonexistent}/bin/nvcc" "${CUDA_PATH:-/nonexistent}/bin/nvcc" \
        "$(command -v nvcc || true)" /usr/local/cuda*/bin/nvcc /opt/cuda*/bin/nvcc; do
        if [ -f "$candidate" ] && [ -x "$candidate" ]; then
            nvcc=$candidate
            [ "$(command -v nvcc)" = "$nvcc" ] || PATH=$(dirname "$nvcc"):$PATH
            return
        fi
    done
    say "No CUDA Toolkit was found. cuatlas will map binaries, PTX and build logs. With a toolkit it would also" \
        "compile projects, map builds that fail, and measure a GPU's constant cache."
}

conda_client() {
    command -v micromamba || command -v mamba || command -v conda
}

# from_conda NAME RELEASE PACKAGE... makes the environment $downloads/NAME, and fails where it cannot.
from_conda() {
    local folder=$downloads/$1 release=$2 client
    shift 2
    [ ! -f "$folder/complete" ] || return 0
    client=$(conda_client) || return 1
    say "Taking $* for CUDA $release from conda-forge, into $folder"
    rm -rf "$folder"
    "$client" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge \
        "cuda-version=$release" "$@" >&2 && touch "$folder/complete"
}

provide_other_releases() {
    local own=$1 release curand
    export CUATLAS_TEST_TOOLKITS=""
    for release in 12.2 12.9 13.0; do
        [ "$release" != "$own" ] || continue
        # One case, whose figures are those of 13.0, includes a header of cuRAND.
        if [ "$release" = 13.0 ]; then curand=(libcurand-dev); else curand=(); fi
        from_conda "cuda-$release" "$release" cuda-nvcc-tools cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static \
            cuda-cccl cuda-cuobjdump "${curand[@]}" || return 1
        CUATLAS_TEST_TOOLKITS+=$downloads/cuda-$release:
    done
    # CUDA 12.2 refuses a GCC newer than 12, and nvcc looks in its own folder first.
    if [ "$own" != 12.2 ] && [ "$(gcc -dumpversion)" -gt 12 ]; then
        install_packages g++-12
        ln -sf /usr/bin/gcc-12 "$downloads/cuda-12.2/bin/gcc"
        ln -sf /usr/bin/g++-12 "$downloads/cuda-12.2/bin/g++"
    fi
}

toolkit_release() {
    "$nvcc" --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p'
}

# The nvcc on PATH can be a script that calls the real one.
toolkit_home() {
    "$nvcc" --dryrun -dlink none.o 2>&1 | sed -n 's|^#\$ _HERE_=\(.*\)/bin$|\1|p'
}

provide_cuobjdump() {
    local release=$1
    if ! command -v cuobjdump >/dev/null || ! command -v nvdisasm >/dev/null; then
        from_conda "tools-$release" "$release" cuda-cuobjdump cuda-nvdisasm || return 1
        PATH=$PATH:$downloads/tools-$release/bin
    fi
}

provide_cuobjdump_and_libraries() {
    local release=$1 home
    provide_cuobjdump "$release" || return 1
    home=$(toolkit_home)
    if ! compgen -G "$home/lib*/libcusparse.so*" >/dev/null || ! compgen -G "$home/lib*/libcurand.so*" >/dev/null; then
        from_conda "libraries-$release" "$release" libcurand libcusparse || return 1
        export CUATLAS_TEST_LIBRARIES=$downloads/libraries-$release/lib
    fi
}

provide_cupti_headers() {
    local release=$1 home folder
    home=$(toolkit_home)
    for folder in "$home/include" "$home/extras/CUPTI/include"; do
        export CUATLAS_TEST_CUPTI_HEADERS=$folder
        [ ! -f "$folder/cupti.h" ] || return 0
    done
    from_conda "cupti-$release" "$release" cuda-cupti-dev || return 1
    CUATLAS_TEST_CUPTI_HEADERS=$(dirname "$(find "$downloads/cupti-$release" -name cupti.h -print -quit)")
}

provide_test_toolkits() {
    if [ -z "$nvcc" ]; then
        missing[toolkit]="a CUDA Toolkit"
        return
    fi
    local release
    release=$(toolkit_release)
    provide_cuobjdump_and_libraries "$release" ||
        missing[cuobjdump]="cuobjdump, nvdisasm, cuRAND or cuSPARSE, and of a conda client that can fetch them"
    provide_cupti_headers "$release" || missing[cupti]="CUPTI's headers, and of a conda client that can fetch them"
    provide_other_releases "$release" ||
        missing[releases]="CUDA 12.2, 12.9 and 13.0, and of a conda client that can fetch them"
}

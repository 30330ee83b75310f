# shellcheck shell=sh
# Sourced by quickstart and test: the Debian packages that they need, and how to get them.

# shellcheck disable=SC2034
build_packages="build-essential meson ninja-build pkg-config python3 libhwloc-dev libjansson-dev
    libpng-dev libinih-dev opencl-c-headers libvulkan-dev glslang-dev spirv-tools libepoxy-dev
    libegl-dev libspirv-cross-c-shared-dev liblua5.4-dev libfontconfig-dev"

# The loaders, and drivers that need no GPU. Mesa's also drive AMD and Intel cards.
# shellcheck disable=SC2034
driver_packages="ocl-icd-libopencl1 pocl-opencl-icd libvulkan1 mesa-vulkan-drivers libegl1
    libegl-mesa0 libgl1-mesa-dri libopengl0 libgles2"

# shellcheck disable=SC2034
chart_packages="gnuplot-nox"

# What quickstart needs on two other distributions.
fedora_packages="gcc gcc-c++ meson ninja-build pkgconf-pkg-config python3 hwloc-devel jansson-devel
    libpng-devel inih-devel lua-devel fontconfig-devel opencl-headers vulkan-headers glslang-devel
    spirv-tools-devel spirv-cross-devel libepoxy-devel libglvnd-devel ocl-icd pocl vulkan-loader
    mesa-vulkan-drivers mesa-libEGL mesa-dri-drivers libglvnd-opengl libglvnd-gles gnuplot-minimal"
arch_packages="base-devel meson ninja pkgconf python hwloc jansson libpng libinih lua54 fontconfig
    opencl-headers vulkan-headers glslang spirv-tools spirv-cross libepoxy libglvnd ocl-icd pocl
    vulkan-icd-loader vulkan-swrast mesa gnuplot"

name_packages() {
    echo "On $1 gpuvet has not been tried, and nothing is installed. Building and running it" >&2
    echo "should need these, and the tests more:" >&2
    shift
    echo "    sudo $*" >&2
}

# A package counts as there if another one provides it, as a vendor's OpenCL loader may.
is_installed() {
    dpkg-query -W -f '${db:Status-Abbrev} ${Package}, ${Provides},\n' |
        awk -v name="$1" -v other="${2:-$1}" '
            $1 == "ii" { gsub(/,/, " "); for (i = 2; i <= NF; i++) found += $i == name || $i == other }
            END { exit !found }'
}

# Installs those of its arguments that are missing, after saying which.
install_missing() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        # shellcheck disable=SC2086
        if command -v dnf >/dev/null; then
            name_packages Fedora dnf install $fedora_packages
        elif command -v pacman >/dev/null; then
            name_packages Arch pacman -S --needed $arch_packages
        else
            echo "This is not Debian or Ubuntu, so nothing is installed. The build needs the" >&2
            echo "equivalents of: $*" >&2
        fi
        return 0
    fi
    missing=""
    for package in "$@"; do
        case $package in
        ocl-icd-libopencl1) is_installed "$package" libopencl1 ;;
        gnuplot-nox) command -v gnuplot >/dev/null ;;
        *) is_installed "$package" ;;
        esac || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0

    echo "Installing with apt-get:$missing" | fold -s -w 100 >&2
    as_root=""
    if [ "$(id -u)" -ne 0 ]; then
        if ! command -v sudo >/dev/null; then
            echo "That needs root, and there is no sudo. Have them installed, and run this again." >&2
            return 3
        fi
        as_root=sudo
    fi
    # One source that is out of date should not stop the rest.
    $as_root apt-get update -qq || echo "apt-get update failed; trying the lists that are here." >&2
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        $missing >&2
}

# Makes a prefix of the packages that follow it, unless it is there. A failure is not fatal: the
# tests that need the prefix are skipped.
install_from_conda_forge() {
    prefix=$1
    shift
    [ ! -d "$prefix/lib" ] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "There is no micromamba to install these, so their tests are skipped: $*" >&2
        return 0
    fi
    echo "Installing from conda-forge into $prefix: $*" >&2
    # A prefix holds its own path, so it is made in place, and removed if it is left unfinished.
    if ! micromamba create --yes --quiet --prefix "$prefix" --override-channels \
        --channel conda-forge "$@" >&2; then
        rm -rf "$prefix"
        echo "That failed, so their tests are skipped." >&2
    fi
}

# Configures and builds in a folder; further arguments go to meson.
build_in() {
    folder=$1
    shift
    [ ! -f "$folder/build.ninja" ] || set -- --reconfigure "$@"
    if ! log=$(meson setup "$folder" "$@"); then
        echo "$log" >&2
        return 1
    fi
    echo "Building in $folder" >&2
    if ! log=$(ninja -C "$folder"); then
        echo "$log" >&2
        return 1
    fi
    cat "$folder/backends/left-out.txt" >&2
}

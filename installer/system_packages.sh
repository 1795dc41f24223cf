# shellcheck shell=bash disable=SC2034 # The scripts that source this file use the lists.
# The distribution's packages that Warpshop needs.

# Debian 12 and 13 and Ubuntu 24.04 share these names.
build_packages=(
    g++ cmake ninja-build pkgconf
    qt6-base-dev libqt6opengl6-dev qt6-svg-dev qt6-qpa-plugins libqcustomplot-dev libqscintilla2-qt6-dev
    libgl1-mesa-dri fonts-dejavu-core libopenblas0-pthread libcurl4-openssl-dev libssl-dev
    libvips-dev libexiv2-dev liblcms2-dev libjpeg-dev libtiff-dev libwebp-dev zlib1g-dev libhwy-dev libtbb-dev libcli11-dev
    libraw-dev libheif-dev libavif-dev libjxl-dev libopenexr-dev libxxhash-dev nlohmann-json3-dev
    liblensfun-dev liblensfun-data-v1 make dpkg-dev libde265-dev libpango1.0-dev
)
test_packages=(
    libgtest-dev libgmock-dev xvfb xauth xdotool weston qt6-wayland locales
    imagemagick libimage-exiftool-perl netpbm libtiff-tools python3-tifffile libvips-tools time libopencv-imgproc-dev
    desktop-file-utils appstream libraw-bin libheif-examples libavif-bin libjxl-tools openexr
)
# Those of build_packages, elsewhere.
fedora_packages=(
    gcc-c++ cmake ninja-build pkgconf openblas-serial libcurl-devel openssl-devel
    qt6-qtbase-devel qt6-qtsvg-devel qcustomplot-qt6-devel qscintilla-qt6-devel mesa-dri-drivers dejavu-sans-fonts
    vips-devel exiv2-devel lcms2-devel libjpeg-turbo-devel libtiff-devel libwebp-devel zlib-devel highway-devel tbb-devel cli11-devel
    LibRaw-devel libheif-devel libavif-devel libjxl-devel openexr-devel xxhash-devel json-devel lensfun-devel pango-devel
)
arch_packages=(
    gcc cmake ninja pkgconf openblas curl openssl qt6-base qt6-svg qscintilla-qt6 mesa ttf-dejavu
    libvips exiv2 lcms2 libjpeg-turbo libtiff libwebp zlib highway onetbb cli11 libraw libheif libavif libjxl openexr xxhash nlohmann-json lensfun pango
)

say() { printf 'warpshop: %s\n' "$*" >&2; }

fail() {
    say "$@"
    exit 1
}

has_command() { command -v "$1" >/dev/null; }

apt_as_root() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300 "$@"
}

update_package_lists() {
    # One dead third-party source fails the whole update, though the distribution's own lists arrive.
    apt_as_root update || say "some package lists could not be updated; going on with the rest"
}

# The version that apt would install, or nothing.
offered_version() { [[ ! $(LC_ALL=C apt-cache policy "$1") =~ Candidate:\ ([0-9][^[:space:]]*) ]] || echo "${BASH_REMATCH[1]}"; }

install_missing() {
    if ! has_command apt-get; then
        say "this system has no apt-get; it needs its own equivalents of: $*"
        return
    fi
    local package installed missing=()
    # A name may be provided by another package, as libqt6opengl6-dev is on Ubuntu.
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides} \n' | grep '^installed ' | tr , ' ')
    for package; do
        [[ $installed == *" $package "* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing ${missing[*]}"
    ((EUID == 0)) || has_command sudo || fail "sudo is missing; as root, run: apt-get install ${missing[*]}"
    update_package_lists
    apt_as_root install -y --no-install-recommends "${missing[@]}"
}

# The installed package that holds a file, perhaps with its architecture after a colon.
package_of() {
    local file owner
    file=$(realpath "$1")
    # dpkg knows some files of /usr/lib by their older place, /lib.
    owner=$(dpkg-query -S "*${file#/usr}")
    echo "${owner%%: *}"
}

qt_plugin_folder() { qtpaths6 --query QT_INSTALL_PLUGINS; }

# From 1.16 on, the system's libheif has its decoder in a package of its own. Prints that, if it is needed here.
heif_codec_packages() { ! pkgconf --atleast-version=1.16 libheif || echo libheif-plugin-libde265; }

# Usage: install_build_packages [FURTHER_PACKAGE]...
install_build_packages() {
    local codecs
    if has_command apt-get; then
        install_missing "${build_packages[@]}" "$@"
        # The icons need it. From Debian 13 on it has a package of its own.
        [[ -f $(qt_plugin_folder)/iconengines/libqsvgicon.so ]] || install_missing qt6-svg-plugins
        mapfile -t codecs < <(heif_codec_packages)
        install_missing "${codecs[@]}"
        return
    fi
    if has_command dnf; then
        say "the build needs: sudo dnf install ${fedora_packages[*]}"
    elif has_command pacman; then
        say "the build needs: sudo pacman -S --needed ${arch_packages[*]}"
        say "and from the AUR: qcustomplot qcustomplot-qt6"
    else
        install_missing "${build_packages[@]}"
    fi
    (($# == 0)) || install_missing "$@"
}

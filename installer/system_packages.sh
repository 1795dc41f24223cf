# shellcheck shell=bash disable=SC2034 # The scripts that source this file use the lists.
# The distribution's packages that Warpshop needs, under names that Debian 12 and Ubuntu 24.04 share.

build_packages=(
    g++ cmake ninja-build pkgconf
    qt6-base-dev libqt6opengl6-dev qt6-svg-dev qt6-qpa-plugins libqcustomplot-dev libgl1-mesa-dri fonts-dejavu-core
    libvips-dev liblcms2-dev libjpeg-dev libtiff-dev libwebp-dev zlib1g-dev libhwy-dev libtbb-dev libcli11-dev
)
test_packages=(
    libgtest-dev libgmock-dev xvfb xauth xdotool weston qt6-wayland locales
    imagemagick libimage-exiftool-perl netpbm libtiff-tools libvips-tools time libopencv-imgproc-dev
    desktop-file-utils appstream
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

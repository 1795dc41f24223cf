# shellcheck shell=bash

# Usage: make_deb BUILD_FOLDER EMPTY_FOLDER VERSION OUTPUT_FOLDER GPU_NEEDS
make_deb() (
    templates=$(dirname "${BASH_SOURCE[0]}")
    tree=$2/debian/warpshop
    manual=$tree/usr/share/doc/warpshop
    cmake --install "$1" --prefix "$tree/usr" --strip >/dev/null
    find "$tree/usr/share/man" -type f -exec gzip -9n {} +
    rm "$manual/LICENSE"
    install -m 644 "$templates/copyright" "$manual"

    if [[ -d $tree/usr/lib/warpshop ]]; then
        find "$tree/usr/lib/warpshop" -type f -exec strip --strip-unneeded {} +
        printf '%s\n' "# The release's own decoders are too old for today's cameras." 'warpshop: embedded-library * [usr/lib/warpshop/*]' |
            install -D -m 644 /dev/stdin "$tree/usr/share/lintian/overrides/warpshop"
    fi

    # dpkg-shlibdeps works only in what looks like a source package.
    cd "$2" || exit
    mkdir "$tree/DEBIAN"
    touch debian/control
    mapfile -t binaries < <(find "$tree/usr" -type f \( -path '*/bin/*' -o -name '*.so.*' \))
    libraries=$(dpkg-shlibdeps -O -xwarpshop -l"$tree/usr/lib/warpshop" "${binaries[@]}")

    libraries=${libraries#shlibs:Depends=}
    svg_plugins=$(package_of "$(qt_plugin_folder)/iconengines/libqsvgicon.so")
    svg_plugins=${svg_plugins%:*}
    for codec in $(heif_codec_packages); do libraries+=", $codec"; done
    version=$3
    gpu_needs=$5
    architecture=$(dpkg --print-architecture)
    maintainer="${DEBFULLNAME:-The Warpshop authors}${DEBEMAIL:+ <$DEBEMAIL>}"
    date=$(date -R -u ${SOURCE_DATE_EPOCH:+-d "@$SOURCE_DATE_EPOCH"})
    installed_size=$(du -sk "$tree/usr" | cut -f1)
    export libraries svg_plugins gpu_needs version architecture maintainer date installed_size
    envsubst <"$templates/changelog" | gzip -9n >"$manual/changelog.gz"
    envsubst <"$templates/control" >"$tree/DEBIAN/control"
    (cd "$tree" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
    dpkg-deb --root-owner-group --build "$tree" "$4" >/dev/null
)

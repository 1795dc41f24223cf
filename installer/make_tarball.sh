# shellcheck shell=bash
# The relocatable archive: the installed files, with the libraries and Qt plugins that they load.

# These belong to the system that runs the programs.
system_libraries='^(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|resolv|stdc\+\+|gcc_s))\.so'
# A graphics driver loads these too and may need newer ones, so ours serve only where the system has none.
fallback_libraries='^lib(E?GL|OpenGL|X|xcb|xkb|drm|wayland|fontconfig|freetype|expat|ffi|z\.|zstd|lzma|xml2|bsd|md\.)'

copy_qt_plugins() (
    cd "$(qt_plugin_folder)" || exit
    cp --parents -t "$1" platforms/libq{xcb,offscreen}.so xcbglintegrations/*.so imageformats/libqsvg.so \
        iconengines/libqsvgicon.so platforminputcontexts/*.so
)

libraries_needed_in() {
    find "$1" -type f \( -path '*/bin/*' -o -name '*.so' -o -name libopenblas.so.0 \) -exec ldd {} + |
        awk '$2 == "=>" && $3 ~ /^\// { print $3 }' | sort -u
}

# Usage: credit_package_of FILE LICENCES_FOLDER
credit_package_of() {
    local package
    package=$(package_of "$1")
    cp -L "/usr/share/doc/${package%:*}/copyright" "$2/${package%:*}"
    dpkg-query -W -f '${Package}: built from source package ${source:Package} ${source:Version}\n' "$package"
}

# Usage: copy_heif_codecs FOLDER LICENCES_FOLDER
copy_heif_codecs() {
    local package plugin
    for package in $(heif_codec_packages); do
        plugin=$(dpkg-query -L "$package" | grep '\.so$')
        install -D -m 644 -t "$1" "$plugin"
        credit_package_of "$plugin" "$2"
    done
}

# Usage: find_libraries_in LIBRARY_FOLDER FILE
find_libraries_in() {
    local own
    own="\$ORIGIN/$(realpath --relative-to="$(dirname "$2")" "$1")"
    patchelf --set-rpath "$own:/usr/lib/$(gcc -print-multiarch):/usr/lib64:$own/fallback" "$2"
}

# Usage: make_tarball BUILD_FOLDER EMPTY_FOLDER VERSION OUTPUT_FOLDER
make_tarball() {
    local name tree libraries licences needed file
    name=warpshop-$3-linux-$(uname -m)
    tree=$2/$name
    libraries=$tree/lib/warpshop
    licences=$tree/share/doc/warpshop/licences
    cmake --install "$1" --prefix "$tree" --strip >/dev/null
    mkdir -p "$libraries"/{plugins,fallback} "$licences"
    copy_qt_plugins "$libraries/plugins"

    copy_heif_codecs "$libraries/heif" "$licences" >"$licences/SOURCES"

    install -D -m 644 -t "$tree/share/warpshop/lenses" /usr/share/lensfun/version_1/*.xml
    credit_package_of /usr/share/lensfun/version_1 "$licences" >>"$licences/SOURCES"

    # The programs load it by name, so ldd does not list it.
    file=/usr/lib/$(gcc -print-multiarch)/libopenblas.so.0
    cp -L "$file" "$libraries"
    credit_package_of "$file" "$licences" >>"$licences/SOURCES"

    needed=$(libraries_needed_in "$tree")
    while read -r file; do
        # Fetched decoders are installed with the programs, and bring their own licences.
        if [[ ${file##*/} =~ $system_libraries || $file == "$tree"/* ]]; then
            continue
        elif [[ ${file##*/} =~ $fallback_libraries ]]; then
            cp -L "$file" "$libraries/fallback"
        else
            cp -L "$file" "$libraries"
        fi
        credit_package_of "$file" "$licences"
    done <<<"$needed" | sort -u >>"$licences/SOURCES"
    cp -rL /usr/share/common-licenses "$licences"

    find "$tree"/{bin,lib} -type f | while read -r file; do find_libraries_in "$libraries" "$file"; done
    printf '[Paths]\nPrefix = ..\nPlugins = lib/warpshop/plugins\n' >"$tree/bin/qt.conf"
    tar -C "$2" --sort=name --owner=0 --group=0 -czf "$4/$name.tar.gz" "$name"
}

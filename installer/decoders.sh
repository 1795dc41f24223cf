# shellcheck shell=bash
# Fetches LibRaw and libheif where the system's are too old for today's cameras and phones. They go into a folder of
# the checkout, in which CMake looks first. Needs system_packages.sh and cuda_toolkit.sh.

# The cameras of 2023 to 2025, and the photographs of iOS 18 on.
wanted_libraw=0.22
wanted_libheif=1.19

# The release of this distribution that has newer sources, or nothing.
next_release() {
    case $(apt-get indextargets --format "\$(CODENAME)" 2>/dev/null) in
    *bookworm*) echo trixie ;;
    *noble*) echo resolute ;;
    esac
}

# Usage: unpack_next_source PACKAGE EMPTY_FOLDER    Into EMPTY_FOLDER/source, from the mirror that apt uses. apt keeps
# its lists in that folder too, and checks the signatures as ever.
unpack_next_source() (
    release=$(next_release)
    [[ $release ]] || exit
    cd "$2" || exit
    mirror=$(apt-get indextargets --format "\$(REPO_URI) \$(CODENAME) \$(LABEL)" | grep -m1 -E ' [a-z]+ (Debian|Ubuntu)$')
    [[ $mirror == *Debian ]] && components=main || components='main universe'
    echo "deb-src ${mirror%% *} $release $components" >sources.list
    mkdir -p lists/partial
    apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::Cache=$PWD"
        -o "Dir::State::Lists=$PWD/lists" -o APT::Sandbox::User=root)
    say "building $1 from the sources of $release, which takes a few minutes"
    "${apt[@]}" update && "${apt[@]}" source --download-only "$1" && dpkg-source -q --no-check -x ./*.dsc source >/dev/null
)

# Usage: credit_source NAME WORK_FOLDER DECODERS_FOLDER
credit_source() {
    { echo "Built from the source package $(basename "$2"/*.dsc .dsc)." && cat "$2/source/debian/copyright"; } >"$3/licences/$1"
}

# Each of these three takes an empty folder to work in, and the decoders' folder. It copies the header last, which
# therefore shows that the rest is there.
libraw_from_conda() {
    has_conda && install_from_conda "$1/conda" "libraw>=$wanted_libraw" || return
    cp -P "$1"/conda/lib/libraw_r.so* "$2/lib" && cp -L "$1"/conda/lib/libjpeg.so.8 "$2/lib" &&
        { echo "From conda-forge: $(basename "$1"/conda/conda-meta/libraw-*.json .json)." &&
            cat "$1"/conda/share/doc/{libraw/{COPYRIGHT,LICENSE.LGPL},libjpeg-turbo/{LICENSE.md,README.ijg}}; } >"$2/licences/libraw" &&
        cp -r "$1/conda/include/libraw" "$2/include"
}

libraw_from_source() {
    # No release has a newer source than 0.21.
    ! pkgconf --atleast-version=0.21 libraw_r && unpack_next_source libraw "$1" &&
        make -s -C "$1/source" -f Makefile.dist -j "${JOBS:-$(nproc)}" lib/libraw_r.a \
            CFLAGS='-O2 -fPIC -fopenmp -w -I. -DUSE_ZLIB -DUSE_JPEG -DUSE_JPEG8' >/dev/null &&
        g++ -shared -o "$2/lib/libraw_r.so.23" -Wl,-soname,libraw_r.so.23,--whole-archive "$1/source/lib/libraw_r.a" \
            -Wl,--no-whole-archive -fopenmp -lz -ljpeg &&
        ln -sf libraw_r.so.23 "$2/lib/libraw_r.so" && credit_source libraw "$1" "$2" && cp -r "$1/source/libraw" "$2/include"
}

# conda-forge's build needs a newer C++ library than the systems that need it.
libheif_from_source() {
    local unused=(X265 X264 OpenH264_DECODER AOM_DECODER AOM_ENCODER LIBSHARPYUV EXAMPLES GDK_PIXBUF)
    unused=("${unused[@]/#/-DWITH_}")
    unpack_next_source libheif "$1" &&
        cmake -S "$1/source" -B "$1/build" -G Ninja -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS='-O1 -DNDEBUG -w' \
            -DBUILD_TESTING=OFF -DBUILD_DOCUMENTATION=OFF -DENABLE_PLUGIN_LOADING=OFF "${unused[@]/%/=OFF}" \
            -DCMAKE_INSTALL_LIBDIR=lib --install-prefix "$1/installed" --log-level=WARNING >/dev/null &&
        cmake --build "$1/build" --parallel "${JOBS:-$(nproc)}" --target install >/dev/null &&
        cp -P "$1"/installed/lib/libheif.so* "$2/lib" && credit_source libheif "$1" "$2" &&
        cp -r "$1/installed/include/libheif" "$2/include"
}

# Usage: try_fetching FUNCTION DECODERS_FOLDER
try_fetching() {
    local work status=0
    # Outside the checkout, whose path may hold what make cannot take.
    work=$(mktemp -d)
    mkdir -p "$2"/{include,lib,licences}
    "$1" "$work" "$2" || status=$?
    rm -rf "$work"
    return "$status"
}

# Usage: fetch_decoders FOLDER
fetch_decoders() {
    local conda_mark='From conda-forge'
    if ! pkgconf --atleast-version=$wanted_libraw libraw_r && ! grep -qs "^$conda_mark" "$1/licences/libraw" &&
        ! try_fetching libraw_from_conda "$1"; then
        [[ -d $1/include/libraw ]] || try_fetching libraw_from_source "$1" || true
        say "RAW files of the newest cameras need LibRaw $wanted_libraw; install it, or put micromamba or conda on PATH," \
            "and run this again"
    fi
    pkgconf --atleast-version=$wanted_libheif libheif || [[ -d $1/include/libheif ]] || try_fetching libheif_from_source "$1" ||
        say "photographs from iOS 18 on need libheif $wanted_libheif, which could not be fetched; install it and run this again"
}

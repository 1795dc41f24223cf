# shellcheck shell=bash
# Finds or installs a CUDA 12+ toolkit, and a C++ compiler that it accepts. Needs system_packages.sh.

# The CUDA version that the driver supports, such as 12.4, or nothing with no working driver.
driver_cuda_version() {
    local program
    for program in nvidia-smi /usr/lib/wsl/lib/nvidia-smi; do
        if [[ $("$program" 2>/dev/null) =~ CUDA\ (UMD\ )?Version:\ *([0-9]+\.[0-9]+) ]]; then
            echo "${BASH_REMATCH[2]}"
            return
        fi
    done
}

# Such as 12.4, or nothing if $1 is no nvcc.
nvcc_version() { [[ ! $("$1" --version 2>/dev/null) =~ release\ ([0-9]+\.[0-9]+) ]] || echo "${BASH_REMATCH[1]}"; }

# The oldest driver that runs a program built with CUDA $1.
least_driver() { if [[ $1 == 12.* ]]; then echo 525; else echo 580; fi; }

# Usage: find_nvcc CONDA_FOLDER VERSION_PATTERN    Prints the first nvcc whose version matches.
find_nvcc() {
    local nvcc
    for nvcc in "${CUDACXX:-}" "$(command -v nvcc)" "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc" "$1/bin/nvcc"; do
        if [[ $(nvcc_version "$nvcc") =~ $2 ]]; then
            echo "$nvcc"
            return
        fi
    done
}

has_conda() { has_command micromamba || has_command conda; }

# Usage: install_from_conda FOLDER PACKAGE...
install_from_conda() {
    say "installing ${*:2} from conda-forge into $1"
    "$(command -v micromamba || command -v conda)" create -y -q -p "$1" --override-channels -c conda-forge "${@:2}" >&2
}

# Usage: install_toolkit_from_conda FOLDER VERSIONS
install_toolkit_from_conda() {
    install_from_conda "$1" cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static cuda-nvrtc "cuda-version$2"
}

distribution_has_toolkit() {
    has_command apt-get || return
    update_package_lists
    [[ $(offered_version nvidia-cuda-toolkit) =~ ^([0-9]+)\. ]] && ((BASH_REMATCH[1] >= 12)) || return
    # On WSL, or beside a driver from NVIDIA's .run file, a packaged libcuda would hide the one that works.
    if LC_ALL=C apt-get -s --no-install-recommends install nvidia-cuda-toolkit |
        grep -E '^Inst (libcuda1|libnvidia-compute|libnvidia-.*(cuda|ml)1)' >/dev/null; then
        say "the distribution's CUDA toolkit is not used, as it would install or replace the driver's libraries"
        return 1
    fi
}

# $1 is the folder for a toolkit from conda-forge, $2 the CUDA version that the driver supports.
install_toolkit() {
    if distribution_has_toolkit; then
        install_missing nvidia-cuda-toolkit
    elif has_conda; then
        # A driver cannot compile the PTX of a toolkit newer than itself.
        install_toolkit_from_conda "$1" ">=12,<=$2"
    else
        say "there is an NVIDIA driver, but the distribution offers no CUDA 12+ toolkit that fits it and neither" \
            "micromamba nor conda is on PATH; install one of them, or NVIDIA's toolkit, and run this again to use the GPU"
    fi
}

# Usage: try_host_compiler NVCC [COMPILER]    Exports CUDAHOSTCXX if nvcc accepts it, and prints nvcc's errors if not.
try_host_compiler() {
    (($# == 1)) || has_command "$2" || return
    "$1" ${2:+"--compiler-bindir=$2"} -std=c++20 -c "${BASH_SOURCE[0]%/*}/probe.cu" -o /dev/null || return
    [[ ! ${2:-} ]] || export CUDAHOSTCXX=$2
}

# Usage: choose_host_compiler NVCC CONDA_FOLDER    Fails, giving nvcc's own words, if no compiler fits.
choose_host_compiler() {
    local refusal newest conda_compiler=$2/bin/x86_64-conda-linux-gnu-g++
    refusal=$(try_host_compiler "$1" ${CUDAHOSTCXX:+"$CUDAHOSTCXX"} 2>&1) && return
    try_host_compiler "$1" "$conda_compiler" 2>/dev/null && return

    # The programs are linked with the system's C++ library, so nvcc's compiler must not be newer than the system's.
    newest=$(g++ -dumpversion)
    newest=${newest%%.*}
    if [[ $refusal =~ gcc\ versions\ later\ than\ ([0-9]+) ]]; then
        newest=${BASH_REMATCH[1]}
        say "$1 takes no GCC newer than $newest"
        if ! has_command "g++-$newest" && has_command apt-get; then
            update_package_lists
            [[ ! $(offered_version "g++-$newest") ]] || install_missing "g++-$newest"
        fi
        try_host_compiler "$1" "g++-$newest" 2>/dev/null && return
    fi
    # conda-forge's compiler has older C headers too, and CUDA 12's own clash with those of glibc 2.41.
    if has_conda && install_from_conda "$2" "gxx_impl_linux-64>=11,<$((newest + 1))" 'sysroot_linux-64<=2.28'; then
        try_host_compiler "$1" "$conda_compiler" 2>/dev/null && return
    fi
    say "$1 does not work with this system's C++ compiler:"$'\n'"$refusal"
    say "name one that it accepts in CUDAHOSTCXX, or install micromamba, and run this again to use the GPU"
    return 1
}

# Usage: use_toolkit NVCC CONDA_FOLDER    Sets `toolkit_options` for CMake. NVCC may be empty.
# shellcheck disable=SC2034 # The scripts that source this file use the options.
use_toolkit() {
    if [[ $1 ]] && choose_host_compiler "$1" "$2-compiler"; then
        say "building with $1${CUDAHOSTCXX:+ and $CUDAHOSTCXX}"
        export CUDACXX=$1
        toolkit_options=(-DWARPSHOP_CUDA=ON)
    else
        say "no usable CUDA 12+ toolkit: building the CPU-only program"
        toolkit_options=(-DWARPSHOP_CUDA=OFF)
    fi
}

# For this machine's driver, if it has one. $1 is the folder for a toolkit from conda-forge.
choose_toolkit() {
    local driver versions='^(1[2-9]|[2-9][0-9])\.'
    driver=$(driver_cuda_version)
    # A driver runs nothing that was built with a later major version.
    [[ $driver != 12.* ]] || versions='^12\.'
    if [[ $driver && ! $(find_nvcc "$1" "$versions") ]]; then
        if ((${driver%.*} >= 12)); then
            install_toolkit "$1" "$driver" || say "the CUDA toolkit could not be installed"
        else
            say "the NVIDIA driver supports only CUDA $driver; the GPU needs driver 525 or newer"
        fi
    fi
    use_toolkit "$(find_nvcc "$1" "$versions")" "$1"
}

# For other people's machines: 12.8 and 12.9 know the RTX 50 cards, and unlike 13 run with drivers before 580.
# CUDACXX overrides that. $1 is the folder for a toolkit from conda-forge.
choose_package_toolkit() {
    local nvcc=${CUDACXX:-} preferred='^12\.[89]$'
    if [[ ! $nvcc ]]; then
        if [[ ! $(find_nvcc "$1" "$preferred") ]] && has_conda; then
            install_toolkit_from_conda "$1" '>=12.8,<13' || say "CUDA 12.9 could not be installed"
        fi
        nvcc=$(find_nvcc "$1" "$preferred")
    fi
    if [[ $nvcc ]]; then
        use_toolkit "$nvcc" "$1"
    else
        say "CUDA 12.8 or 12.9 would suit the most cards and drivers; with micromamba on PATH it is fetched"
        choose_toolkit "$1"
    fi
}

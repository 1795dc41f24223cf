# shellcheck shell=bash
# Finds or installs a CUDA 12+ toolkit. Needs system_packages.sh.

# The CUDA version that the driver supports, such as 12.4, or nothing with no working driver.
driver_cuda_version() {
    local program
    for program in nvidia-smi /usr/lib/wsl/lib/nvidia-smi; do
        if [[ $("$program" 2>/dev/null) =~ CUDA\ Version:\ *([0-9]+\.[0-9]+) ]]; then
            echo "${BASH_REMATCH[1]}"
            return
        fi
    done
}

# Prints the first nvcc of CUDA 12 or later. $1 is the folder for a toolkit from conda-forge.
find_nvcc() {
    local nvcc
    for nvcc in "${CUDACXX:-}" "$(command -v nvcc)" "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc" "$1/bin/nvcc"; do
        if [[ $("$nvcc" --version 2>/dev/null) =~ release\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 12)); then
            echo "$nvcc"
            return
        fi
    done
}

distribution_has_toolkit() {
    has_command apt-cache || return
    update_package_lists
    [[ $(LC_ALL=C apt-cache policy nvidia-cuda-toolkit) =~ Candidate:\ ([0-9]+)\. ]] && ((BASH_REMATCH[1] >= 12))
}

# $1 is the folder for a toolkit from conda-forge, $2 the CUDA version that the driver supports.
install_toolkit() {
    local conda
    conda=$(command -v micromamba || command -v conda) || true
    if distribution_has_toolkit; then
        install_missing nvidia-cuda-toolkit
    elif [[ $conda ]]; then
        say "installing the CUDA compiler and runtime from conda-forge into $1"
        # A driver cannot compile the PTX of a toolkit newer than itself.
        "$conda" create -y -q -p "$1" --override-channels -c conda-forge \
            cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static "cuda-version>=12,<=$2"
    else
        say "there is an NVIDIA driver, but the distribution offers no CUDA 12+ toolkit and neither micromamba nor" \
            "conda is on PATH; install one of them, or NVIDIA's toolkit, and run this again to use the GPU"
    fi
}

# Exports CUDACXX, if there is or can be a toolkit. $1 is the folder for a toolkit from conda-forge.
choose_toolkit() {
    local driver nvcc
    driver=$(driver_cuda_version)
    if [[ $driver && ! $(find_nvcc "$1") ]]; then
        if ((${driver%.*} >= 12)); then
            install_toolkit "$1" "$driver" || say "the CUDA toolkit could not be installed"
        else
            say "the NVIDIA driver supports only CUDA $driver; the GPU needs driver 525 or newer"
        fi
    fi
    nvcc=$(find_nvcc "$1")
    if [[ $nvcc ]]; then
        say "building with $nvcc"
        export CUDACXX=$nvcc
    else
        say "no CUDA 12+ toolkit: building the CPU-only program"
    fi
}

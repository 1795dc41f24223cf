# shellcheck shell=bash disable=SC2034 # The scripts that source this file use the options.
# A virtual environment with the packages of python_tools.txt. Needs system_packages.sh.

# Usage: fetch_python_tools FOLDER    Sets python_options to the options for CMake.
fetch_python_tools() {
    local wanted
    wanted=$(dirname "${BASH_SOURCE[0]}")/python_tools.txt
    python_options=(-DWARPSHOP_PYTHON=ON "-DPython_EXECUTABLE=$1/bin/python")
    [[ ! -x $1/bin/python || ! -f $1/installed.txt || $(<"$1/installed.txt") != "$(<"$wanted")" ]] || return 0
    install_missing python3-venv python3-dev
    say "installing the Python module's tools into $1"
    [[ -x $1/bin/python ]] || python3 -m venv --clear "$1"
    "$1/bin/python" -m pip install --quiet --disable-pip-version-check --requirement "$wanted"
    cp "$wanted" "$1/installed.txt"
}

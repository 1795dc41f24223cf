# shellcheck shell=bash
# What a reader of the manual has, and does by hand.

# Usage: page_script PAGE FENCE
page_script() { awk -v kind="$2" -f "$(dirname "${BASH_SOURCE[0]}")/page_to_script.awk" "$1"; }

make_pictures_in() {
    local name seed=0
    mkdir -p "$1/photos"
    for name in photo.jpg scan.png photos/{a,b,c}.jpg; do
        convert -size 600x400 -seed $((++seed)) plasma: -depth 8 "$1/$name"
    done
}

# Usage: focus_window TITLE_PATTERN    Fails if there is no such window.
focus_window() { xdotool search --onlyvisible --name "$1" windowfocus --sync 2>/dev/null; }

# Quits each window as it opens. One that shows an error stays, and its test runs out of time.
keep_quitting_windows() {
    while sleep 1; do
        if focus_window 'Warpshop$'; then xdotool key ctrl+q; fi
    done
}

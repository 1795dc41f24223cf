# shellcheck shell=bash
# Completion for warpshop-cli. Subcommands, options, filters and presets all come from the program itself.

# Prints what may follow, one a line; nothing where a file's name does.
_warpshop_cli_choices() {
    local program=$1 subcommand=$2 option=$3 word=$4
    case $option in
    -f | --filter) "$program" filters --complete -- "$word" ;;
    --preset) "$program" presets | sed -n '/^[^ ]/{s/ (yours)$//; s/ /-/g; s/.*/\L&/p}' ;;
    --device) printf '%s\n' auto cpu cuda ;;
    --precision) printf '%s\n' file full ;;
    --strip) printf '%s\n' none gps private all ;;
    --sharpen) printf '%s\n' none screen print ;;
    --output-profile) printf '%s\n' srgb display-p3 adobe-rgb ;;
    --watermark-place) printf '%s\n' {bottom,top}-{right,left} center ;;
    --codec) printf '%s\n' cpu gpu ;;
    --cache) printf '%s\n' cold hot both ;;
    --extension) "$program" formats | sed -nE 's/.*: saves ([a-z]+).*/\1/p' ;;
    --depth) printf '%s\n' 8 16 32 ;;
    --format) printf '%s\n' {gray,rgba}{8,16,32f} ;;
    --variants) "$program" filters --complete -- "$(sed -nE 's/.* (-f|--filter)[ =]+([a-z0-9-]+).*/\2/p' <<<"$COMP_LINE"):variant=" |
        sed 's/.*=//; s/^auto$/all/' ;;
    *)
        if [[ $word == -* ]]; then
            "$program" ${subcommand:+"$subcommand"} --help | sed -nE 's/^  (-.,)?(--[a-z-]+).*/\2/p'
        elif [[ -z $subcommand ]]; then
            "$program" --help | sed -nE 's/^  ([a-z]+)  .*/\1/p'
        elif [[ $subcommand == filters ]]; then
            "$program" filters --complete
        elif [[ $subcommand == model ]]; then
            echo fetch
        fi
        ;;
    esac
}

_warpshop_cli() {
    local program=${1/#\~/$HOME} replaced=$2 line=${COMP_LINE:0:COMP_POINT} before choice
    # Bash breaks words at : and =, so a STEP is taken from the line.
    local word=${line##* }
    read -ra before <<<"${line%"$word"}"
    local option=${before[-1]}
    if [[ $word == --*=* ]]; then
        option=${word%%=*}
        word=${word#*=}
    fi
    word=${word#[\'\"]}

    COMPREPLY=()
    while read -r choice; do
        [[ $choice != "$word"* ]] || COMPREPLY+=("$replaced${choice#"$word"}")
    done < <(_warpshop_cli_choices "$program" "${before[1]-}" "$option" "$word" 2>/dev/null)
    case $option in
    -f | --filter) compopt -o nospace +o default ;;
    --output-dir) compopt -o dirnames +o default ;;
    esac
}

complete -o default -F _warpshop_cli warpshop-cli

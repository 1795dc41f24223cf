# Turns a page of the manual into a bash script: its files, and its blocks whose fence reads as `kind`.
# docs/contributing.md describes the fences.
BEGIN { print "set -euo pipefail" }

!inside && /^ *```/ {
    inside = 1
    indent = index($0, "`")
    fence = substr($0, indent + 3)
    runs = fence == kind
    writes = match(fence, / (file|append)=/)
    if (writes) {
        name = substr(fence, RSTART + RLENGTH)
        printf "mkdir -p \"$(dirname '%s')\"\n", name
        printf "cat %s'%s' <<'END_OF_PAGE_FILE'\n", (fence ~ / append=/ ? ">>" : ">"), name
    } else if (runs) {
        print "set -x"
    } else if (fence !~ /^(sh|sh gpu|sh checkout|python|text|json|csv|cpp|mermaid)$/) {
        printf "%s:%d: with the fence '%s', no test would run this block\n", FILENAME, FNR, fence >"/dev/stderr"
        exit 1
    }
    next
}

inside && /^ *```/ {
    if (writes) print "END_OF_PAGE_FILE"
    inside = 0
    next
}

inside && (runs || writes) { print substr($0, indent) }

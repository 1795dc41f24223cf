# Reads the reasons for doubles, then cuobjdump's listing. Prints each kernel that spills or uses doubles, with the
# figures of its worst instance. Fails on doubles with no reason, and on a reason with no doubles.

FNR == NR {
    if ($0 !~ /^(#|$)/) {
        kernel = $1
        sub(/^[^ ]+ +/, "")
        reason[kernel] = $0
    }
    next
}

function end_instance() {
    if (name == "") return
    ++instances
    if (stores + doubles > 0) listed[name] = 1
    if (stores > most_stores[name, architecture]) most_stores[name, architecture] = stores
    if (doubles > most_doubles[name, architecture]) most_doubles[name, architecture] = doubles
    if (doubles > 0) has_doubles[name] = 1
    name = ""
    stores = doubles = 0
}

/code for sm_/ {
    end_instance()
    architecture = $NF
}

/Function : / {
    end_instance()
    name = $0
    sub(/.*Function : (void )?/, "", name)
    gsub(/warpshop::|filters::|\(anonymous namespace\)::/, "", name)
    sub(/[<(].*/, "", name)
}

/ STL(\.[A-Z0-9]+)* / { stores += / STL\.128/ ? 16 : / STL\.64/ ? 8 : 4 }
/ (DADD|DMUL|DFMA|DSETP|DMNMX)[. ]| (F2F|F2I|I2F|FRND)[.A-Z0-9]*\.F64| MUFU\.R[A-Z]+64H/ { ++doubles }

END {
    end_instance()
    printf "%-26s %15s %15s\n%-26s %7s %7s %7s %7s\n", "", "bytes spilled", "doubles", "kernel", "sm_75", "sm_86", "sm_75", "sm_86"
    fflush()
    for (name in listed) {
        printf "%-26s %7d %7d %7d %7d  %s\n", name, most_stores[name, "sm_75"], most_stores[name, "sm_86"],
            most_doubles[name, "sm_75"], most_doubles[name, "sm_86"], (name in reason) ? reason[name] : "" | "sort"
    }
    close("sort")
    for (name in has_doubles) if (!(name in reason)) faults = faults name " uses doubles, and no reason is given\n"
    for (name in reason) if (!(name in has_doubles)) faults = faults name " has a reason for doubles, but uses none\n"
    if (instances == 0) faults = faults "the listing has no kernels\n"
    printf "%s", faults
    exit faults != ""
}

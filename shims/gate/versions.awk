# Writes a linker version script from a table of functions.
# Variables: major (0 takes every row), and soname (the default symbol version; empty for none).
BEGIN { FS = "[(,] *" }

/^(FUNCTION|VARIANT)/ {
    at = $1 == "FUNCTION" ? 3 : 5
    since = $at; until = $(at + 1); version = $(at + 2)
    gsub(/"/, "", version)
    if (major && (since >= (major + 1) * 1000 || (until && until <= major * 1000)))
        next
    if (version == "")
        version = soname
    if (!(version in names))
        order[++count] = version
    names[version] = names[version] " " $2 ";"
}

END {
    for (i = 1; i <= count; i++)
        print order[i], "{ global:" names[order[i]], (i == 1 ? "local: *; };" : "};")
}

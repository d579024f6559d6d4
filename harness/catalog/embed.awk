# Writes each FOLDER/NAME.yaml as the C initialiser {"FOLDER", "NAME", "its text"}.
FNR == 1 {
    parts = split(FILENAME, path, "/")
    sub(/\.yaml$/, "", path[parts])
    printf "%s{\"%s\", \"%s\",\n", (NR > 1 ? "},\n" : ""), path[parts - 1], path[parts]
}
{
    sub(/\r$/, "")
    gsub(/[\\"?]/, "\\\\&")
    print "\"" $0 "\\n\""
}
END { print "}," }

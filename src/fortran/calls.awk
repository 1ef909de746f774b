# Reads the definitions of the Fortran calls, and writes what the variable `output` names:
#   spellings    C declarations that export each call under the names that Fortran compilers look for
#   interfaces   the module's interface bodies
BEGIN {
    fortran_type["int"] = "integer(c_int)"
    fortran_type["long long"] = "integer(c_long_long)"
    fortran_type["unsigned long"] = "integer(c_long)"
    fortran_type["float"] = "real(c_float)"
    fortran_type["char"] = "character(len=*)"
    # PAPI exports these three in mixed case.
    mixed_case["papif_num_cmp_hwctrs"] = mixed_case["papif_num_hwctrs"] = mixed_case["papif_unlock"] = 1
}

function write_alias(alias, name) {
    printf "__typeof__(%s) %s __attribute__((visibility(\"default\"), alias(\"%s\")));\n", name, alias, name
}

function write_spellings(name, parameters) {
    sub(/id_function \*[a-z_]*/, "unsigned long (*)(void)", parameters)
    printf "void %s(%s) __attribute__((visibility(\"default\")));\n", name, parameters
    write_alias(name "_", name)
    write_alias(name "__", name)
    write_alias(toupper(name), name)
    if (name in mixed_case)
        write_alias("PAPIF" substr(name, 6), name)
}

function declaration(parameter, dummy,    type, intent) {
    type = parameter
    intent = sub(/^const /, "", type) ? "in" : "inout"
    sub(/ [^ ]*$/, "", type)
    if (type == "id_function")
        return "external :: " dummy
    if (!(type in fortran_type)) {
        print FILENAME ":" FNR ": no Fortran type for " parameter > "/dev/stderr"
        exit 1
    }
    return fortran_type[type] ", intent(" intent ") :: " dummy (parameter ~ /\[/ ? "(*)" : "")
}

function write_interface(name, parameters,    list, count, i, dummy, dummies, declarations) {
    count = split(parameters, list, ", ")
    for (i = 1; i <= count && list[i] ~ /[*[]/; i++) {
        dummy = list[i]
        gsub(/.*[ *]|\[\]/, "", dummy)
        dummies = dummies (i == 1 ? "" : i % 5 == 1 ? ", &\n        " : ", ") dummy
        declarations = declarations "      " declaration(list[i], dummy) "\n"
    }
    printf "    subroutine PAPIF%s(%s)\n      import\n%s    end subroutine\n", substr(name, 6), dummies, declarations
}

/^void papif_/ {
    heading = $0
    while (heading !~ /\)$/ && (getline) > 0)
        heading = heading " " $0
    gsub(/  +/, " ", heading)
    split(substr(heading, length("void ") + 1), parts, /[()]/)
    if (output == "spellings")
        write_spellings(parts[1], parts[2])
    else
        write_interface(parts[1], parts[2])
}

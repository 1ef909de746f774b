# Reads the definitions of the Fortran calls, and writes what the variable `output` names:
#   spellings    C declarations that export each call under the names that Fortran compilers look for
#                and the variants, which convert their arguments and make the call
#   interfaces   the module's generic interfaces, each with the call and its variants
#
# A variant has 8-byte integers or reals, or an array of another rank. Each integer input may be of either kind, since
# constants and variables differ; the integer results are of one kind, and so are the reals.
BEGIN {
    fortran_type["int"] = "integer(c_int)"
    fortran_type["long long"] = "integer(c_long_long)"
    fortran_type["unsigned long"] = "integer(c_long)"
    fortran_type["float"] = "real(c_float)"
    fortran_type["double"] = "real(c_double)"
    wide_type["int"] = "long long"
    wide_type["float"] = "double"
    shape[0] = ""
    shape[1] = "(*)"
    shape[2] = "(1, *)"
    if (output == "spellings")
        print "#include \"fortran/kinds.h\""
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

# Fills type, dummy, is_input, is_array and kind_bit for each parameter, and gives the number of mixes of kinds.
function parse(parameters,    list, i, mixes, shared_bit) {
    has_array = 0
    mixes = 1
    count = parameters == "void" ? 0 : split(parameters, list, ", ")
    for (i = 1; i <= count; i++) {
        type[i] = dummy[i] = list[i]
        gsub(/.*[ *]|\[\]/, "", dummy[i])
        is_input[i] = sub(/^const /, "", type[i])
        sub(/ [^ ]*$/, "", type[i])
        is_length[i] = list[i] !~ /[*[]/
        has_array += is_array[i] = list[i] ~ /\[/
        kind_bit[i] = 0
        if (!(type[i] in fortran_type) && type[i] != "id_function") {
            print FILENAME ":" FNR ": no Fortran type for " list[i] > "/dev/stderr"
            exit 1
        }
        if (is_length[i] || !(type[i] in wide_type))
            continue
        if (is_input[i] || !(type[i] in shared_bit)) {
            kind_bit[i] = mixes
            mixes *= 2
        }
        if (!is_input[i])
            kind_bit[i] = shared_bit[type[i]] += kind_bit[i]
    }
    return mixes
}

function is_wide(i, mix) {
    return kind_bit[i] && int(mix / kind_bit[i]) % 2
}

function type_in(i, mix) {
    return is_wide(i, mix) ? wide_type[type[i]] : type[i]
}

function variant(name, mix, rank) {
    return mix == 0 && rank == 1 ? name : name "_k" mix "r" rank
}

# An array of integers has the length that the parameter `count` gives.
function write_variant(name, mix,    i, it, parameters, arguments, before, after) {
    for (i = 1; i <= count; i++) {
        it = dummy[i]
        parameters = parameters (i > 1 ? ", " : "") (is_input[i] ? "const " : "") \
            (type[i] == "id_function" ? "unsigned long (*" it ")(void)" : type_in(i, mix) (is_length[i] ? " " : " *") it)
        arguments = arguments (i > 1 ? ", " : "") (!is_wide(i, mix) ? it : (is_array[i] ? "" : "&") "narrow_" it)
        if (!is_wide(i, mix))
            continue
        if (is_array[i]) {
            before = before "    long long room = *count;\n    int *narrow_" it " = narrow_all(" it ", room);\n"
            after = after "    widen_all(" (is_input[i] ? "NULL" : it) ", narrow_" it ", room);\n"
        } else {
            before = before "    " type[i] " narrow_" it " = " (type[i] == "int" ? "narrow(*" it ")" : "0") ";\n"
            after = after (is_input[i] ? "" : "    *" it " = narrow_" it ";\n")
        }
    }
    printf "__attribute__((visibility(\"default\"))) void %s_(%s)\n{\n%s    %s(%s);\n%s}\n", variant(name, mix, 1),
        parameters, before, name, arguments, after
}

function write_interface(name, mix, rank,    i, dummies, declarations) {
    for (i = 1; i <= count && !is_length[i]; i++) {
        dummies = dummies (i == 1 ? "" : i % 5 == 1 ? ", &\n        " : ", ") dummy[i]
        declarations = declarations "      " (type[i] == "id_function" ? "external" : \
            fortran_type[type_in(i, mix)] ", intent(" (is_input[i] ? "in" : "inout") ")") \
            " :: " dummy[i] (is_array[i] ? shape[rank] : "") "\n"
    }
    printf "    subroutine PAPIF%s(%s)\n      import\n%s    end subroutine\n", substr(variant(name, mix, rank), 6),
        dummies, declarations
}

function write_call(name, parameters,    mixes, mix, rank) {
    mixes = parse(parameters)
    if (output == "spellings")
        write_spellings(name, parameters)
    else
        print "  interface PAPIF" substr(name, 6)
    for (mix = 0; mix < mixes; mix++) {
        if (output == "spellings" && mix)
            write_variant(name, mix)
        for (rank = has_array ? 0 : 1; rank <= (has_array ? 2 : 1); rank++)
            if (output == "interfaces")
                write_interface(name, mix, rank)
            else if (rank != 1)
                write_alias(variant(name, mix, rank) "_", variant(name, mix, 1) (mix ? "_" : ""))
    }
    if (output == "interfaces")
        print "  end interface"
}

/^void papif_/ {
    heading = $0
    while (heading !~ /\)$/ && (getline) > 0)
        heading = heading " " $0
    gsub(/  +/, " ", heading)
    split(substr(heading, length("void ") + 1), parts, /[()]/)
    write_call(parts[1], parts[2])
}

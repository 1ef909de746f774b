# shellcheck shell=bash
# Completion for Tally's commands. Flags come from each command's --help, and events from the listings.

# _papi_events FOLDER/
_papi_events() {
    "$1papi_avail" -a | awk '$2 ~ /^0x[8c]/ { print $1 }'
    "$1papi_native_avail" | awk '/^\| [^ ]/ { print event = $2 } /^\|     :/ { print event $2 }'
} 2>/dev/null

# _papi_offer WORD START: offers the input's lines that complete WORD after its START, in any letter case.
# Bash replaces only what follows a word's last colon or equals sign.
_papi_offer() {
    local word=$1 start=$2 breaks=${COMP_WORDBREAKS//[^:=]/} kept='' line
    [[ -n $breaks && $word == *["$breaks"]* ]] && kept=${word%"${word##*["$breaks"]}"}
    while IFS= read -r line; do
        line=$start$line
        [[ ${line,,} == "${word,,}"* ]] && COMPREPLY+=("${line:${#kept}}")
    done
    return 0
}

_papi_offer_commands() {
    mapfile -t COMPREPLY < <(compgen -c -- "$1" | sort -u)
}

_papi() {
    local program=${1/#\~/$HOME} typed=${COMP_LINE:0:COMP_POINT} word earlier help wanted
    word=${typed##*[[:space:]]}
    read -ra earlier <<<"${typed%"$word"}"
    COMPREPLY=()
    if [[ " ${earlier[*]} " == *" -- "* ]]; then
        [[ ${earlier[-1]} == -- ]] && _papi_offer_commands "$word"
        compopt -o default 2>/dev/null
        return 0
    fi

    help=$("$program" --help 2>/dev/null)
    # The word that --help shows after the previous flag, or else the operands of the usage line.
    wanted=$(awk -F '  +' -v flag="${earlier[-1]}" '
        /^ +-/ { count = split($2, words, /,? /); if (words[count] !~ /^-/)
                     for (i = 1; i < count; i++) if (words[i] == flag) print words[count] }' <<<"$help")
    if [[ -z $wanted && $word == -* ]]; then
        wanted=$(awk -F '  +' '/^ +-/ { gsub(/,/, "", $2); print $2 }' <<<"$help")
        mapfile -t COMPREPLY < <(compgen -W "$wanted" -- "$word")
        return 0
    fi
    [[ -n $wanted ]] || wanted=$(sed -n '1s/.*\[OPTION\.\.\.\] *//p' <<<"$help")
    [[ $wanted == NATIVE* && ${#earlier[@]} -gt 1 ]] && wanted=EVENT

    case $wanted in
    NATIVE*) _papi_offer "$word" '' <<<$'NATIVE\nPRESET' ;;
    *EVENT*) _papi_offer "$word" "${word%"${word##*,}"}" < <(_papi_events "${program%papi_*}") ;;
    *COMMAND*) _papi_offer_commands "$word" ;&
    *FILE*) compopt -o default 2>/dev/null ;;
    *FOLDER*) compopt -o dirnames 2>/dev/null ;;
    esac
    return 0
}

complete -F _papi papi_avail papi_clockres papi_command_line papi_component_avail papi_cost papi_decode papi_doctor \
    papi_error_codes papi_event_chooser papi_hardware_avail papi_import papi_mem_info papi_multiplex_cost \
    papi_native_avail papi_record papi_report papi_roofline papi_stat papi_validate papi_version papi_xml_event_info

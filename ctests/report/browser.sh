#!/bin/sh
# papi_report --html in a real browser, at 1366 pixels. browser.py has the steps.
. "$(dirname "$0")/../support/check.sh"
steps=$(cd "$(dirname "$0")" && pwd)/browser.py

in_browser() {
    need chromium python3
    need_json
    HOME=$scratch run_ok timeout 240 python3 "$steps" "$1"
}

the_keyboard_works_the_charts() { in_browser the_keyboard_works_the_charts; }
the_table_folds_filters_and_sorts() { in_browser the_table_folds_filters_and_sorts; }
a_comparison_is_coloured_by_its_change() { in_browser a_comparison_is_coloured_by_its_change; }
it_follows_the_colour_scheme() { in_browser it_follows_the_colour_scheme; }

run_cases the_keyboard_works_the_charts the_table_folds_filters_and_sorts a_comparison_is_coloured_by_its_change \
    it_follows_the_colour_scheme

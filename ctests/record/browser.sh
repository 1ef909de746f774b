#!/bin/sh
# The profile's web page, in Chromium. A script that is added to the page uses it, and writes down what it sees.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/support.sh"

the_page_works_and_keeps_text_as_text() {
    need_json
    need chromium
    run_ok papi_report --html --source "$TALLY_SOURCE/ctests/record" "$sample"
    cp "$out" page.html
    cat >>page.html <<'H'
<script>
const frame = name => [...document.querySelectorAll(".flames button")].find(f => f.textContent.startsWith(name));
const width = name => Math.round(100 * frame(name).offsetWidth / document.querySelector(".flames").clientWidth);
const seen = [`title ${document.title}`, `images ${document.images.length}`, `dot ${width("dot")}`];
frame("dot").click();
seen.push(`enlarged ${width("dot")} ${width("main")} ${width("libm")}`);
document.querySelector(".tools button").click();
seen.push(`restored ${width("dot")} ${width("libm")}`);
const search = document.querySelector("input");
search.value = "SOLVE";
search.dispatchEvent(new Event("input"));
seen.push(`${document.querySelector("output").textContent} ${document.querySelectorAll(".found").length}`);
document.querySelector(".lines .leads").click();
seen.push(`chosen ${document.querySelector(".chosen .text").textContent.trim()}`);
seen.push(`source ${document.querySelector(".source").textContent.includes('<script>document.title')}`);
document.body.replaceChildren(`\n${seen.join("\n")}\n`);
</script>
H
    run_ok env HOME="$PWD" timeout 120 chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
        --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=browser --dump-dom "file://$PWD/page.html"
    for line in 'title ./solver --size 9' 'images 0' 'dot 60' 'enlarged 100 100 0' 'restored 60 9' 'Found in 99.0% 2' \
        'chosen x = 1;' 'source true'; do
        expect_out "^$line$"
    done
}

run_cases the_page_works_and_keeps_text_as_text

// @ts-check
"use strict";

/** @typedef {{element: HTMLElement, left: number, width: number, depth: number}} Frame */

/** Widens one frame to the whole graph. Its callers stay above it.
 * @param {Frame[]} frames
 * @param {{left: number, width: number, depth: number}} chosen */
function enlarge(frames, chosen) {
    for (const {element, left, width, depth} of frames) {
        const start = Math.max(left, chosen.left), end = Math.min(left + width, chosen.left + chosen.width);
        element.hidden = end - start < (depth < chosen.depth ? chosen.width : width) / 2;
        element.style.left = `${100 * (start - chosen.left) / chosen.width}%`;
        element.style.width = `${100 * (end - start) / chosen.width}%`;
    }
}

/** Marks the frames whose names hold the text, and gives the share that they cover.
 * @param {Frame[]} frames each before those that it calls
 * @param {string} text
 * @returns {number} */
function find(frames, text) {
    let share = 0, foundAt = Infinity;
    for (const {element, width, depth} of frames) {
        const isFound = text !== "" && (element.textContent ?? "").toLowerCase().includes(text.toLowerCase());
        element.classList.toggle("found", isFound);
        if (depth <= foundAt) {
            foundAt = isFound ? depth : Infinity;
            share += isFound ? width : 0;
        }
    }
    return share;
}

/** @param {Element} section */
function setUpFlames(section) {
    const graph = section.querySelector(".flames"), search = section.querySelector("input");
    const status = section.querySelector("output");
    if (!graph || !search || !status)
        return;
    const frames = [...graph.querySelectorAll("button")].map(element => ({
        element,
        left: parseFloat(element.style.left),
        width: parseFloat(element.style.width),
        depth: Number(element.style.getPropertyValue("--depth")),
    }));
    for (const frame of frames)
        frame.element.addEventListener("click", () => {
            enlarge(frames, frame);
            status.textContent = frame.element.title.replaceAll("\n", " \u00b7 ");
        });
    section.querySelector(".tools button")
        ?.addEventListener("click", () => enlarge(frames, {left: 0, width: 100, depth: 0}));
    search.addEventListener("input", () => {
        const share = find(frames, search.value);
        graph.classList.toggle("searching", search.value !== "");
        status.textContent = search.value ? `Found in ${share.toFixed(1)}%` : "";
    });
}

/** Has each row of the table of lines lead to its source.
 * @param {Element} section */
function linkLines(section) {
    const lines = new Map([...section.querySelectorAll("[data-line]")].map(row => [row.getAttribute("data-line"), row]));
    for (const row of section.querySelectorAll("[data-place]")) {
        const line = lines.get(row.getAttribute("data-place"));
        if (!line)
            continue;
        row.classList.add("leads");
        row.addEventListener("click", () => {
            section.querySelector(".chosen")?.classList.remove("chosen");
            line.classList.add("chosen");
            line.closest("details")?.setAttribute("open", "");
            line.scrollIntoView({block: "center"});
        });
    }
}

for (const section of document.querySelectorAll("section")) {
    setUpFlames(section);
    linkLines(section);
}

// Sorts each table's regions among their siblings, and folds a region's children away.
"use strict";

/** @typedef {{row: HTMLTableRowElement, children: Region[], folded: boolean}} Region */

/** @param {HTMLTableSectionElement} body @returns {Region[]} */
function readTree(body) {
    /** @type {Region[][]} */
    const levels = [[]];
    for (const row of body.rows) {
        const depth = Number(row.dataset.depth);
        const region = {row, children: [], folded: false};
        levels[depth].push(region);
        levels[depth + 1] = region.children;
    }
    return levels[0];
}

/** @param {Region[]} regions @param {(region: Region) => void} visit */
function walk(regions, visit) {
    for (const region of regions) {
        visit(region);
        walk(region.children, visit);
    }
}

/** A cell with no number goes last, whatever the direction.
 * @param {HTMLTableCellElement} a @param {HTMLTableCellElement} b @param {number} direction @returns {number} */
function compare(a, b, direction) {
    if (a.className === "text")
        return direction * a.textContent.localeCompare(b.textContent, undefined, {numeric: true});
    if (!a.dataset.value || !b.dataset.value)
        return Number(!a.dataset.value) - Number(!b.dataset.value);
    return direction * (Number(a.dataset.value) - Number(b.dataset.value));
}

/** @param {HTMLTableElement} table @param {Region[]} tree @param {HTMLTableCellElement} heading */
function sortBy(table, tree, heading) {
    const column = heading.cellIndex, before = heading.getAttribute("aria-sort");
    const ascending = before ? before === "descending" : heading.className === "text";
    /** @param {Region[]} regions */
    const sort = regions => regions.sort((a, b) => compare(a.row.cells[column], b.row.cells[column], ascending ? 1 : -1));

    for (const other of table.tHead.rows[0].cells)
        other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    walk(sort(tree), region => {
        sort(region.children);
        table.tBodies[0].append(region.row);
    });
}

/** @param {Region} parent */
function addFoldButton(parent) {
    const button = document.createElement("button");

    button.setAttribute("aria-label", "Show the regions inside");
    button.setAttribute("aria-expanded", "true");
    button.onclick = () => {
        parent.folded = !parent.folded;
        button.setAttribute("aria-expanded", String(!parent.folded));
        walk([parent], region => region.children.forEach(child => child.row.hidden = region.folded || region.row.hidden));
    };
    parent.row.cells[0].prepend(button);
}

for (const table of document.querySelectorAll("table")) {
    const tree = readTree(table.tBodies[0]);

    for (const heading of table.tHead.rows[0].cells)
        heading.onclick = () => sortBy(table, tree, heading);
    walk(tree, region => region.children.length && addFoldButton(region));
}

// The tables: sorting regions among their siblings, folding a region's children away, and filtering by name.
"use strict";

/** @typedef {{index: number, name: string, row: HTMLTableRowElement, parent: ?Region, children: Region[], folded: boolean}} Region */
/** @typedef {{table: HTMLTableElement, tops: Region[], regions: Region[]}} Tree */

/** @param {string} tag @param {Object} properties @param {...(Node|string)} children @returns {HTMLElement} */
function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);

    made.append(...children);
    return made;
}

/** @param {HTMLTableElement} table @returns {Tree} */
function readTree(table) {
    /** @type {Tree} */
    const tree = {table, tops: [], regions: []};
    /** @type {Region[]} */
    const open = [];

    for (const row of Array.from(table.tBodies[0].rows)) {
        const depth = Number(row.dataset.depth), parent = open[depth - 1] || null;

        open[depth] = {index: tree.regions.length, name: row.cells[0].textContent, row, parent, children: [], folded: false};
        (parent ? parent.children : tree.tops).push(open[depth]);
        tree.regions.push(open[depth]);
    }
    return tree;
}

/** @param {Region[]} regions @param {(region: Region) => void} visit */
function walk(regions, visit) {
    for (const region of regions) {
        visit(region);
        walk(region.children, visit);
    }
}

/** @param {Region} region @param {number} column @returns {number} NaN for a cell with no number */
function valueOf(region, column) {
    return Number(region.row.cells[column].dataset.value);
}

/** A cell with no number goes last, whatever the direction.
 * @param {Region} a @param {Region} b @param {number} column @param {number} direction @returns {number} */
function compare(a, b, column, direction) {
    const one = valueOf(a, column), other = valueOf(b, column);

    if (a.row.cells[column].className === "text")
        return direction * a.row.cells[column].textContent.localeCompare(b.row.cells[column].textContent, undefined, {numeric: true});
    return isNaN(one) || isNaN(other) ? Number(isNaN(one)) - Number(isNaN(other)) : direction * (one - other);
}

/** @param {Tree} tree @param {HTMLTableCellElement} heading */
function sortBy({table, tops}, heading) {
    const before = heading.getAttribute("aria-sort");
    const ascending = before ? before === "descending" : heading.className === "text";
    /** @param {Region[]} regions */
    const sort = regions => regions.sort((a, b) => compare(a, b, heading.cellIndex, ascending ? 1 : -1));

    for (const other of table.tHead.rows[0].cells)
        other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    walk(sort(tops), region => {
        sort(region.children);
        table.tBodies[0].append(region.row);
    });
}

const filter = element("input", {type: "search", id: "filter", placeholder: "part of a name"});

/** While there is a filter, it alone decides: a region is shown if it matches or holds one that does.
 * @param {Tree} tree */
function showRows({regions}) {
    const wanted = filter.value.toLowerCase();

    for (const {row, parent} of regions)
        row.hidden = wanted !== "" || (parent !== null && (parent.folded || parent.row.hidden));
    for (const region of wanted ? regions : [])
        for (let shown = region; shown?.row.hidden && region.name.toLowerCase().includes(wanted); shown = shown.parent)
            shown.row.hidden = false;
}

/** @param {Tree} tree @param {Region} parent */
function addFoldButton(tree, parent) {
    const button = element("button", {className: "fold", ariaLabel: "Show the regions inside", ariaExpanded: "true"});

    button.onclick = event => {
        parent.folded = !parent.folded;
        button.ariaExpanded = String(!parent.folded);
        showRows(tree);
        event.stopPropagation();
    };
    parent.row.cells[0].prepend(button);
}

const trees = Array.from(document.querySelectorAll("table"), readTree);

for (const tree of trees) {
    for (const heading of tree.table.tHead.rows[0].cells)
        heading.onclick = () => sortBy(tree, heading);
    walk(tree.tops, region => region.children.length && addFoldButton(tree, region));
}
filter.oninput = () => trees.forEach(showRows);
document.getElementById("tables").prepend(element("label", {className: "controls"}, "Filter the tables ", filter));

// The charts: an icicle of the tree, drawn from the tables, and a heat map of the chosen region's threads.

/** @typedef {{label: string, regions: Region[], column: number}} Measure */
/** @typedef {{threads: [number, number, string][], quantities: [string, string][], left_out: number,
 *             regions: (number|string|null)[][][]}} HeatData */

const isDiff = document.body.className === "diff", charts = document.getElementById("charts");
const LEVEL_HEIGHT = 26, DEEPEST_SHOWN = 24, NARROWEST_SHARE = 0.0015;

/** @returns {Measure[]} what the icicle can be coloured by */
function findMeasures() {
    if (isDiff)
        return trees.map(({table, regions}) => ({label: table.closest("details").firstChild.textContent, regions, column: 3}));
    return Array.from(trees[0].table.tHead.rows[0].cells).filter(heading => heading.className !== "text")
        .map(heading => ({label: heading.textContent, regions: trees[0].regions, column: heading.cellIndex}));
}

/** From pale to deep orange. @param {number} share from 0 to 1 @returns {number[]} hue, saturation and lightness */
function warm(share) {
    return [48 - 40 * share, 90, 86 - 50 * share];
}

/** Blue for less, orange for more. @param {number} share from -1 to 1 @returns {number[]} */
function diverging(share) {
    return [share < 0 ? 210 : 16, Math.min(90, 400 * Math.abs(share)), 88 - 50 * Math.abs(share)];
}

/** @param {number[]} colour @returns {string} */
function css([hue, saturation, lightness]) {
    return `hsl(${hue} ${saturation}% ${lightness}%)`;
}

/** @param {string} low @param {string} high @param {number[][]} colours @returns {(Node|string)[]} */
function legend(low, high, colours) {
    const ramp = element("span", {className: "ramp"});

    ramp.style.background = `linear-gradient(to right, ${colours.map(css).join()})`;
    return [low, ramp, high];
}

/** @param {string} label @param {string} id @param {string[]} choices @returns {[HTMLElement, HTMLSelectElement]} */
function chooser(label, id, choices) {
    const select = element("select", {id}, ...choices.map(choice => element("option", {}, choice)));

    return [element("label", {}, label + " ", select), select];
}

/** @param {Region} region @returns {string} */
function pathOf(region) {
    return region.parent ? `${pathOf(region.parent)}/${region.name}` : region.name;
}

const chosen = {/** @type {?Region} */ region: null, /** @type {?Region} */ zoom: null, /** @type {(() => void)[]} */ listeners: []};

/** @param {Region} region */
function choose(region) {
    chosen.region = region;
    chosen.listeners.forEach(listener => listener());
}

/** A run's time, or in a comparison B's, and A's for a region that B lacks. @param {Region} region @returns {number} */
function sizeOf(region) {
    return Math.max(valueOf(region, 2) || (isDiff ? valueOf(region, 1) : 0) || 0, 0);
}

/** @typedef {{region: Region, left: number, width: number, level: number}} Box */

/** Regions that ran side by side can add up to more than their parent, and are then narrowed to fit it.
 * @param {Region[]} regions @param {number} size @param {Box} above @param {Box[]} boxes @returns {Box[]} */
function layOut(regions, size, above, boxes) {
    const whole = Math.max(size, regions.reduce((sum, region) => sum + sizeOf(region), 0));
    let left = above.left;

    for (const region of regions) {
        const box = {region, left, width: above.width * (whole > 0 ? sizeOf(region) / whole : 1 / regions.length), level: above.level + 1};

        left += box.width;
        if (box.width >= NARROWEST_SHARE && box.level < DEEPEST_SHOWN) {
            boxes.push(box);
            layOut(region.children, sizeOf(region), box, boxes);
        }
    }
    return boxes;
}

function addIcicle() {
    const measures = findMeasures(), [label, select] = chooser("Colour by", "colour", measures.map(measure => measure.label));
    const scale = element("span", {className: "legend"}), area = element("div", {id: "icicle", role: "group", ariaLabel: "The regions"});
    const zoomIn = element("button", {id: "zoom-in"}, "Zoom in"), zoomOut = element("button", {id: "zoom-out"}, "Show all");
    const details = element("p", {id: "details", ariaLive: "polite"});
    /** @type {(Box & {button: HTMLElement})[]} */
    let boxes = [];

    function paint() {
        const {regions, column} = measures[select.selectedIndex], known = regions.filter(region => !isNaN(valueOf(region, column)));
        const [low, high] = [-1, 1].map(sign => known.reduce((a, b) => sign * (valueOf(b, column) - valueOf(a, column)) > 0 ? b : a, known[0]));
        const [least, most] = [low, high].map(region => region && valueOf(region, column));
        const reach = Math.ceil(Math.min(Math.max(-least, most, 10), 100));

        for (const {region, button} of boxes) {
            const value = valueOf(regions[region.index], column), text = regions[region.index].row.cells[column].textContent;
            const colour = isDiff ? diverging(Math.max(-1, Math.min(value / reach, 1))) : warm((value - least) / (most - least || 1));

            button.style.background = isNaN(value) ? "" : css(colour);
            button.style.color = isNaN(value) ? "" : colour[2] < 48 ? "white" : "black";
            button.replaceChildren(region.name, " ", element("small", {}, text));
            button.title = `${pathOf(region)}: ${text}`;
        }
        scale.replaceChildren(...!low ? [] : isDiff ? legend(`-${reach}%`, `+${reach}%`, [-1, -0.3, 0, 0.3, 1].map(diverging))
                                                    : legend(...[low, high].map(region => region.row.cells[column].textContent), [0, 0.5, 1].map(warm)));
        if (isDiff)
            trees.forEach(({table}, index) => table.closest("details").open = index === select.selectedIndex);
    }

    function mark() {
        const current = boxes.find(box => box.region === chosen.region) || boxes[0];

        for (const box of boxes) {
            box.button.tabIndex = box === current ? 0 : -1;
            box.button.ariaPressed = String(box.region === chosen.region);
        }
        zoomOut.disabled = !chosen.zoom;
        details.replaceChildren(element("b", {}, pathOf(chosen.region)), ...measures.map(({label, regions, column}) =>
            element("span", {}, label + " ", element("b", {}, regions[chosen.region.index].row.cells[column].textContent))));
    }

    /** @param {?Region} zoom */
    function draw(zoom) {
        const hadFocus = area.contains(document.activeElement);

        chosen.zoom = zoom;
        boxes = layOut(zoom ? [zoom] : trees[0].tops, 0, {region: null, left: 0, width: 1, level: -1}, []).map(box => {
            const button = element("button", {onclick: () => choose(box.region), ondblclick: () => draw(box.region)});

            button.style.cssText = `left:${100 * box.left}%;width:${100 * box.width}%;top:${LEVEL_HEIGHT * box.level}px`;
            return {...box, button};
        });
        area.replaceChildren(...boxes.map(box => box.button));
        area.style.height = `${LEVEL_HEIGHT * (1 + boxes.reduce((deepest, box) => Math.max(deepest, box.level), 0))}px`;
        paint();
        mark();
        if (hadFocus)
            area.querySelector("[tabindex='0']")?.focus();
    }

    area.onkeydown = event => {
        const from = boxes.find(box => box.button === event.target), level = boxes.filter(box => box.level === from.level);
        const to = {ArrowLeft: level[level.indexOf(from) - 1], ArrowRight: level[level.indexOf(from) + 1],
                    ArrowUp: boxes.find(box => box.region === from.region.parent),
                    ArrowDown: boxes.find(box => box.region.parent === from.region)}[event.key];

        if (to) {
            choose(to.region);
            to.button.focus();
        } else if (event.key === "Enter" || event.key === "Escape") {
            choose(from.region);
            draw(event.key === "Enter" ? from.region : null);
        }
        if (event.key.startsWith("Arrow") || event.key === "Enter")
            event.preventDefault();
    };
    select.selectedIndex = isDiff ? 0 : measures.findIndex(measure => measure.label === "Time");
    select.onchange = paint;
    zoomIn.onclick = () => draw(chosen.region);
    zoomOut.onclick = () => draw(null);
    chosen.listeners.push(mark);
    charts.append(element("section", {}, element("div", {className: "controls"}, element("h2", {}, "Regions"), label, scale, zoomIn, zoomOut,
        element("span", {className: "hint"}, `Width is ${isDiff ? measures[0].label + " in B" : "time"}. Arrows move, Enter zooms in, Escape out`)), area, details));
    draw(null);
}

/** @param {number|string|null} value @returns {number} */
function plain(value) {
    return typeof value === "string" ? Number(value.slice(1)) : value ?? NaN;
}

/** @param {number|string|null} value @param {string} units @returns {string} */
function readable(value, units) {
    const names = units === "ns" ? ["ns", "us", "ms", "s"] : ["", "k", "M", "G", "T", "P"].map(prefix => `${prefix} ${units}`.trim());
    const step = Math.max(0, Math.min(Math.floor(Math.log10(Math.abs(plain(value)) || 1) / 3), names.length - 1));

    if (isNaN(plain(value)))
        return "not counted";
    return `${typeof value === "string" ? value[0] : ""}${Number((plain(value) / 1000 ** step).toPrecision(3))} ${names[step]}`.trim();
}

/** Processes go across and their threads down, in as many bands as need be. The threads of a lone process go across.
 * @param {HeatData} data @returns {{across: number, down: number, label: string}[]} */
function placeThreads({threads}) {
    const order = threads.map((_, index) => index).sort((a, b) => threads[a][1] - threads[b][1] || a - b), places = [];
    const isLone = threads[0][0] === threads.at(-1)[0];
    let across = -1, down = 0;

    order.forEach((index, at) => {
        const begins = isLone || at === 0 || threads[index][0] !== threads[order[at - 1]][0];

        [across, down] = begins ? [across + 1, 0] : [across, down + 1];
        places[index] = {across, down, label: String(isLone ? across : threads[index][1])};
    });
    return places;
}

/** @param {HeatData} data */
function addHeatMap(data) {
    const [regionLabel, regionSelect] = chooser("Region", "heat-region", trees[0].regions.map(pathOf));
    const [label, select] = chooser("Value", "heat-value", data.quantities.map(([heading]) => heading));
    const canvas = element("canvas", {id: "heat", tabIndex: 0, role: "img", ariaLabel: "Heat map. The arrow keys choose a thread"});
    const scale = element("span", {className: "legend"}), readout = element("p", {id: "readout", ariaLive: "polite"});
    const places = placeThreads(data), [columns, rows] = ["across", "down"].map(key => 1 + places.reduce((most, place) => Math.max(most, place[key]), 0));
    const MARGIN = 16, TALLEST = 240;
    let values = new Map(), cursor = 0, cell = 0, perBand = 0;

    /** @param {number} thread @returns {number[]} */
    const cornerOf = thread => [places[thread].across % perBand * cell,
                                Math.floor(places[thread].across / perBand) * (rows * cell + MARGIN) + MARGIN + places[thread].down * cell];

    function paint() {
        const width = Math.max(canvas.parentNode.clientWidth, 100), pen = canvas.getContext("2d"), units = data.quantities[select.selectedIndex][1];
        const known = [...values].filter(([, value]) => value !== null).sort((a, b) => plain(a[1]) - plain(b[1]));
        const least = plain(known[0]?.[1]), most = plain(known.at(-1)?.[1]), ink = getComputedStyle(canvas).color;
        const bandAt = size => columns * size <= width ? columns : Math.floor(width / size / 10) * 10 || 1;
        const heightAt = size => Math.ceil(columns / bandAt(size)) * (rows * size + MARGIN);

        for (cell = 32; cell > 2 && heightAt(cell) > TALLEST;)
            cell--;
        perBand = bandAt(cell);
        const ratio = heightAt(cell) < 4000 ? devicePixelRatio : 1, gap = cell > 4 ? 1 : 0, labelEvery = cell >= 32 ? 1 : 5 * Math.ceil(9 / cell);

        [canvas.width, canvas.height] = [width * ratio, heightAt(cell) * ratio];
        canvas.style.cssText = `width:${width}px;height:${heightAt(cell)}px`;
        pen.scale(ratio, ratio);
        pen.font = "11px system-ui, sans-serif";
        places.forEach((place, thread) => {
            const [x, y] = cornerOf(thread), value = plain(values.get(thread));

            pen.fillStyle = isNaN(value) ? "#8883" : css(warm((value - least) / (most - least || 1)));
            pen.fillRect(x, y, cell - gap, cell - gap);
            pen.fillStyle = ink;
            if (place.down === 0 && place.across % perBand % labelEvery === 0)
                pen.fillText(place.label, x, y - 4);
        });
        [pen.strokeStyle, pen.lineWidth] = [ink, 2];
        pen.strokeRect(...cornerOf(cursor), cell - gap, cell - gap);
        scale.replaceChildren(...known.length ? legend(readable(known[0][1], units), readable(known.at(-1)[1], units), [0, 0.5, 1].map(warm)) : []);
        readout.textContent = `${data.threads[cursor][2]}: ${values.has(cursor) ? readable(values.get(cursor), units) : "did not run this region"}`;
    }

    function load() {
        const [threads, ...quantities] = data.regions[chosen.region.index];

        regionSelect.selectedIndex = chosen.region.index;
        values = new Map(threads.map((thread, at) => [thread, quantities[select.selectedIndex][at]]));
        cursor = threads.reduce((best, thread) => plain(values.get(thread)) > (plain(values.get(best)) || 0) ? thread : best);
        paint();
    }

    /** @param {number} thread */
    function moveTo(thread) {
        if (thread >= 0 && thread !== cursor) {
            cursor = thread;
            paint();
        }
    }

    canvas.onpointermove = ({offsetX, offsetY}) => moveTo(places.findIndex((_, thread) => {
        const [x, y] = cornerOf(thread);

        return offsetX >= x && offsetX < x + cell && offsetY >= y && offsetY < y + cell;
    }));
    canvas.onkeydown = event => {
        const step = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}[event.key];
        const at = (across, down) => places.findIndex(place => place.across === across && place.down === down);
        const {across, down} = places[cursor];

        if (!step)
            return;
        event.preventDefault();
        const near = at(across + step[0], down + step[1]);

        moveTo(near >= 0 ? near : at(across + step[0] + step[1] * perBand, 0));
    };
    regionSelect.onchange = () => choose(trees[0].regions[regionSelect.selectedIndex]);
    select.onchange = load;
    chosen.listeners.push(load);
    addEventListener("resize", paint);
    matchMedia("(prefers-color-scheme: dark)").onchange = paint;
    charts.append(element("section", {}, element("div", {className: "controls"}, element("h2", {}, "Ranks and threads"), regionLabel, label, scale,
        element("span", {className: "hint"}, (data.threads[0][0] === data.threads.at(-1)[0] ? "Threads across" : "Ranks across, threads down") +
                (data.left_out ? `. ${data.left_out} more values are left out, to keep the page small` : ""))), canvas, readout));
    load();
}

if (trees.length > 0 && trees[0].regions.length > 0) {
    const heat = document.getElementById("heat-data"), busiest = trees[0].tops.reduce((a, b) => sizeOf(b) > sizeOf(a) ? b : a);

    chosen.region = busiest;
    addIcicle();
    if (heat)
        addHeatMap(JSON.parse(heat.textContent));
    chosen.listeners.push(() => trees.forEach(({regions}) => regions.forEach(region =>
        region.row.classList.toggle("chosen", region.index === chosen.region.index))));
    for (const {regions} of trees)
        regions.forEach(region => region.row.onclick = () => choose(trees[0].regions[region.index]));
}

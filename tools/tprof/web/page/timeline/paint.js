/* Draws a scene: the calls, their names, the ruler and the rows' labels. */
import { pointInTime, roundStep } from "tprof/format.js";
import { colour } from "tprof/theme.js";
import { paintCriticalPath, paintMessages } from "tprof/timeline/arrows.js";
import { paintCall, paintName } from "tprof/timeline/boxes.js";
import { selectedCall } from "tprof/timeline/calls.js";
import { paintEndings, paintUnfinished } from "tprof/timeline/endings.js";
import { depthOf } from "tprof/timeline/model.js";
import { COLOUR_NUMBER, COLOURS } from "tprof/timeline/palette.js";
import { Raster } from "tprof/timeline/raster.js";
import { clamp, GUTTER, RULER, TEXT_HEIGHT } from "tprof/timeline/scene.js";
import { paintWindows } from "tprof/timeline/windows.js";
import { label } from "tprof/widgets/canvas.js";

/** @import { Paths } from "tprof/timeline/model.js" */
/** @import { Style } from "tprof/timeline/palette.js" */
/** @import { Band, Scene } from "tprof/timeline/scene.js" */
/** @import { Context } from "tprof/widgets/canvas.js" */
/** @import { Box } from "tprof/timeline/boxes.js" */

/** A call must be this many pixels wide to get an edge. Slices that wide must not pass for calls. */
const EDGED_WIDTH = 5;
/** A selected call is marked at least this many pixels high and wide. */
const LEAST_SELECTION = 7;
const DIM = COLOUR_NUMBER.get("dim") ?? 0;
const WAIT = COLOUR_NUMBER.get("wait") ?? 0;

/** @type {WeakMap<Paths, Uint8Array>} */
const colourTables = new WeakMap();
let raster = new Raster(1, 1);

/** @param {Paths} paths */
function coloursOf(paths) {
    const table =
        colourTables.get(paths) ??
        Uint8Array.from(paths.functions, (each) => COLOUR_NUMBER.get(each.colour) ?? 0);
    colourTables.set(paths, table);
    return table;
}

/**
 * Returns the brush for a lane, and a function that paints what was added to it.
 * @param {number} y on the canvas
 * @param {number} height
 */
function startLane(y, height) {
    const top = Math.round((y - RULER) * devicePixelRatio + 0.01);
    const lines = Math.round(height * devicePixelRatio);
    const brush = raster.brush(lines);
    return { brush, paint: (/** @type {Style} */ style) => brush.paint(top, lines, style) };
}

/**
 * Rasters one lane, and adds the calls that are wide enough for an edge to `boxes`.
 * @param {Scene} scene
 * @param {Band} band
 * @param {number} lane
 * @param {Box[]} boxes
 */
function rasterCalls(scene, band, lane, boxes) {
    const { track, timeline, longCalls } = scene.finestRow(band.row);
    const { paths } = timeline;
    const colours = coloursOf(paths);
    const found = scene.query ? scene.search(paths)[band.isOpen ? "own" : "within"] : null;
    const y = scene.yOf(band) + lane * band.lane;
    const height = band.lane - Number(band.isOpen);
    const [start, ratio] = [scene.span.from, devicePixelRatio];
    const scale = ratio / scene.secondsPerPixel;
    const slice = track.sliceIn(scene.span) / scene.secondsPerPixel;
    const isCoarse = slice >= EDGED_WIDTH;
    /** @type {(path: number, time: number) => boolean} */
    const isCall = (path, time) =>
        !isCoarse ||
        track.isExactAt(time) ||
        (band.isOpen && longCalls.some((call) => call.path === path));

    if (y + height < RULER || y > RULER + scene.room) return;
    const { brush, paint } = startLane(y, height);
    track.each(scene.span, band.isOpen ? paths.atDepth(lane + 1) : null, (path, from, to) => {
        const isDim = found !== null && found[path] === 0;
        const width = ((to - from) * scale) / ratio;
        brush.add(isDim ? DIM : colours[path], (from - start) * scale, (to - start) * scale, 1);
        if (width >= EDGED_WIDTH && height >= TEXT_HEIGHT / 2 && isCall(path, from)) {
            boxes.push({
                x: scene.xOf(from),
                y,
                width,
                height,
                name: paths.functions[path].name,
                isDim,
            });
        }
    });
    paint(isCoarse ? "pale" : slice > 0 ? "smooth" : "plain");
}

/**
 * In a gap, the shares of each slice are stacked over the whole height of the row.
 * @param {Scene} scene
 * @param {Band} band
 */
function rasterSummed(scene, band) {
    const { paths } = scene.whole;
    const colours = coloursOf(paths);
    const found = scene.query ? scene.search(paths).within : null;
    const scale = devicePixelRatio / scene.secondsPerPixel;

    if (band.row.slices.length === 0) return;
    const { brush, paint } = startLane(scene.yOf(band), band.height);
    const sums = new Float64Array(COLOURS.length);
    band.row.eachSummed(scene.span, scene.finestRow(band.row).track, ({ shares }, from, to) => {
        const left = (from - scene.span.from) * scale;
        const right = (to - scene.span.from) * scale;
        for (const { path, share } of shares)
            sums[found?.[path] === 0 ? DIM : colours[path]] += share;
        brush.addAll(sums, left, right);
        sums.fill(0);
    });
    paint("hatched");
}

/**
 * Waits are a stripe along the foot of a row.
 * @param {Scene} scene
 * @param {Band} band
 */
function rasterWaits(scene, band) {
    const scale = devicePixelRatio / scene.secondsPerPixel;
    const height = band.isOpen ? 4 : clamp(Math.round(band.lane / 5), 1, 6);
    /* In a thin row the stripe is fainter, so that the calls show through. */
    const share = Math.min(1, band.lane / 4);
    const top = scene.yOf(band) + band.height - (band.isOpen ? 0 : height);
    const { brush, paint } = startLane(top, height);
    scene.finestRow(band.row).waits?.each(scene.span, null, (_, from, to) => {
        brush.add(WAIT, (from - scene.span.from) * scale, (to - scene.span.from) * scale, share);
    });
    paint("plain");
}

/**
 * @param {Context} context
 * @param {Box[]} boxes
 */
function paintNames(context, boxes) {
    context.fillStyle = colour("surface");
    for (const { x, y, height } of boxes) {
        if (x > GUTTER) context.fillRect(Math.round(x), y, 1 / devicePixelRatio, height);
    }
    for (const box of boxes) paintName(context, box);
}

/**
 * @param {Context} context
 * @param {Scene} scene
 * @param {Band[]} bands
 */
function paintLabels(context, scene, bands) {
    const every = Math.max(1, 2 ** Math.ceil(Math.log2((TEXT_HEIGHT + 1) / scene.rowHeight)));
    let free = 0;
    let processes = -1;
    const numbers = new Map(
        scene.bands.map((band) => [band, band.row.isFirstThread ? ++processes : processes]),
    );
    const processesApart = Math.max(
        1,
        2 ** Math.ceil(Math.log2((every * (processes + 1)) / scene.bands.length)),
    );

    context.textAlign = "left";
    for (const band of bands) {
        const { row, isOpen } = band;
        const isRoomy = isOpen || every === 1;
        const y = Math.max(scene.yOf(band) + band.lane / 2, RULER + TEXT_HEIGHT / 2);
        const isRound = row.isFirstThread && (numbers.get(band) ?? 0) % processesApart === 0;
        if (!(isRoomy || isRound) || y < free) continue;
        free = y + TEXT_HEIGHT - 2;
        context.fillStyle = colour("muted");
        if (isRoomy) context.fillText(isOpen ? "▾" : "▸", row.isFirstThread ? 2 : 12, y);
        context.fillStyle = colour(row.isFirstThread ? "text" : "muted");
        const text = row.isFirstThread ? row.processName : row.threadName;
        context.fillText(
            text.length > 17 ? `${text.slice(0, 16)}…` : text,
            row.isFirstThread ? 14 : 24,
            y,
        );
    }
}

/**
 * @param {Context} context
 * @param {Scene} scene
 */
function paintRuler(context, scene) {
    const { from, to } = scene.span;
    const widest = context.measureText(pointInTime(to, scene.length / 20)).width;
    const step = roundStep(scene.secondsPerPixel * (widest + 36));
    context.clearRect(0, 0, scene.width, RULER);
    for (let mark = Math.ceil(from / step); mark * step <= to; mark++) {
        const x = Math.round(scene.xOf(mark * step));
        if (x + widest < scene.width)
            label(context, pointInTime(mark * step, step, to), x + 4, 12, "left");
        context.fillStyle = colour("strong-line");
        context.fillRect(x, 6, 1, RULER - 8);
    }
}

/**
 * @param {Context} context
 * @param {Scene} scene
 * @param {number} height
 */
function paintSelection(context, scene, height) {
    if (!scene.selection) return;
    const { from, to, location } = scene.selection;
    const band = location === null ? undefined : scene.bandAt.get(location);
    const [left, right] = [from, to].map((time) => clamp(scene.xOf(time), 0, scene.width + 9));
    const call = band?.isOpen ? selectedCall(scene, scene.selection) : null;
    const above = band && call ? (Math.min(depthOf(call), band.lanes) - 1) * band.lane : 0;
    const [top, tall] = band ? [scene.yOf(band) + above, band.height - above] : [RULER - 2, height];
    const [across, down] = [right - left, tall].map((size) =>
        band ? Math.max(size, LEAST_SELECTION) : size,
    );
    const [x, y] = [(left + right - across) / 2, top + (tall - down) / 2];
    context.globalAlpha = 0.14;
    context.fillStyle = context.strokeStyle = colour("text");
    context.fillRect(x, y, across, down);
    context.globalAlpha = 1;
    context.lineWidth = 1.5;
    context.strokeRect(x, y, across, down);
}

/**
 * @param {Context} context
 * @param {Scene} scene
 * @param {number} height
 */
export function paintScene(context, scene, height) {
    const bands = scene.visibleBands();
    const [across, down] = [scene.width - GUTTER, height - RULER].map((size) =>
        Math.max(1, Math.round(size * devicePixelRatio)),
    );
    /** @type {Box[]} */
    const boxes = [];

    if (raster.image.width !== across || raster.image.height !== down)
        raster = new Raster(across, down);
    raster.clear();
    for (const band of bands) {
        rasterSummed(scene, band);
        for (let lane = 0; lane < band.lanes; lane++) rasterCalls(scene, band, lane, boxes);
        if (scene.shown.has("waits")) rasterWaits(scene, band);
    }
    context.putImageData(raster.image, GUTTER * devicePixelRatio, RULER * devicePixelRatio);

    context.save();
    context.beginPath();
    context.rect(GUTTER, RULER, scene.width - GUTTER, height);
    context.clip();
    paintNames(context, boxes);
    for (const call of scene.markedCalls()) paintCall(context, scene, call);
    for (const band of bands) paintUnfinished(context, scene, band);
    const arrows = scene.shown.has("messages") ? paintMessages(context, scene) : null;
    if (scene.shown.has("path")) paintCriticalPath(context, scene);
    paintSelection(context, scene, height);
    context.restore();
    paintLabels(context, scene, bands);
    paintRuler(context, scene);
    paintEndings(context, scene, bands);
    paintWindows(context, scene);
    return arrows;
}

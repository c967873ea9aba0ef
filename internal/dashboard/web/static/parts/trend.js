import { counted, day, period } from "../format.js";
import { Chart, html, useEffect, useRef } from "../libraries.js";
import { behind, change, during, go, param } from "../route.js";
import { bandsPlugin, marksPlugin } from "./drawing.js";
import { few, FEW_NOTE, figure } from "./figures.js";
import { marksList, useMarks } from "./marks.js";
import { menu, nothing } from "./panel.js";
import { pool, POOLED_REVIEWS } from "./pooling.js";
import { table } from "./table.js";

/** @typedef {Schemas["Point"]} Point */
/** @typedef {import("./marks.js").Mark} Mark */
/**
 * @typedef {object} Series
 * @property {string} label
 * @property {string} colour The name of a CSS variable.
 * @property {(point: Point) => number | null} value
 * @property {(point: Point) => string} text
 * @property {(point: Point) => number} reviews How many are behind the value.
 * @property {Params} search
 */
/** @typedef {{title: string, type: "bar" | "line", unit?: string, range?: [number, number], series: Series[]}} Plot */

export const stepMenu = () =>
  menu("Step", param("step"), [["", "Automatic step"], ["day", "By day"], ["week", "By week"], ["month", "By month"], ["quarter", "By quarter"], ["year", "By year"]], (step) => change({ step }));

/** Charts of a trend, and the same figures as a table. @param {Schemas["Trend"]} trend @param {Plot[]} plots */
export const trendCharts = (trend, plots) =>
  trend.points.length ? html`<${Charts} trend=${trend} plots=${plots} />` : nothing("None of these reviews has a date.");

/** @param {{trend: Schemas["Trend"], plots: Plot[]}} props */
function Charts({ trend, plots }) {
  const series = plots.flatMap((plot) => plot.series);
  const marks = plots.map(useMarks(trend.points));
  return html`
    <div class="charts">${plots.map((plot, i) => html`<${Figure} trend=${trend} plot=${plot} marks=${marks[i]} />`)}</div>
    ${marksList(marks.flat())}
    <p class="quiet">
      By ${trend.step}.${trend.points.some((p) => p.partial) && ` A pale or dashed ${trend.step} is not over yet, or lies partly outside the chosen time.`}
      ${plots.some((plot) => plot.type === "line") && " The band around a line is where the true figure probably lies (a 95% interval)."}
      ${trend.points.some((p) => p.volume.reviews < POOLED_REVIEWS) && ` Where a ${trend.step} has under ${POOLED_REVIEWS} reviews, the line averages it with the ${trend.step}s around it, and a faint dot shows the ${trend.step} alone.`}
      ${trend.left_out > 0 && ` Not drawn: ${counted(trend.left_out, "review")} with no date, a date in the future, or only a month for a date.`}
    </p>
    <details>
      <summary>As a table</summary>
      ${table({
        name: "Trend", rows: trend.points, foot: FEW_NOTE,
        columns: [
          { title: "Period", cell: (p) => html`${period(p)}${p.partial && " (unfinished)"}${few(p.volume.reviews)}` },
          ...series.map((s) => ({ title: s.label, class: "number", cell: (/** @type {Point} */ p) => figure(s.reviews(p), { ...s.search, ...during(p) }, s.text(p)) })),
        ],
        record: (p) => ({ from: p.from, to: p.to, unfinished: p.partial, ...Object.fromEntries(series.map((s) => [s.label, s.value(p)])) }),
      })}
    </details>`;
}

/** @param {{trend: Schemas["Trend"], plot: Plot, marks: Mark[]}} props */
function Figure({ trend, plot, marks }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  useEffect(() => {
    let chart = draw(/** @type {HTMLCanvasElement} */ (canvas.current), trend, plot, marks);
    const redraw = () => {
      const element = chart.canvas;
      chart.destroy();
      chart = draw(element, trend, plot, marks);
    };
    const listening = new AbortController();
    addEventListener("scheme", redraw, listening);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw, listening);
    return () => {
      listening.abort();
      chart.destroy();
    };
  }, [trend, JSON.stringify(marks)]);
  return html`<figure><figcaption>${plot.title}</figcaption><div><canvas ref=${canvas} role="img" aria-label=${`${plot.title}. The table below has the figures.`} /></div></figure>`;
}

/** @param {HTMLCanvasElement} canvas @param {Schemas["Trend"]} trend @param {Plot} plot @param {Mark[]} marks */
function draw(canvas, { points, step }, { type, unit = "", range, series }, marks) {
  const colour = (/** @type {string} */ name, opacity = 1) => {
    canvas.style.color = `var(--${name})`; // The browser resolves light-dark().
    return getComputedStyle(canvas).color.replace(")", `, ${opacity})`);
  };
  const label = (/** @type {Point} */ p) => (step === "year" ? p.from.slice(0, 4) : day(step === "month" || step === "quarter" ? p.from.slice(0, 7) : p.from));
  const size = (/** @type {Point} */ p) => (unit === "%" ? p.volume.reviews : p.volume.rated);
  const breaks = marks.filter((mark) => mark.turn?.whole).map((mark) => Math.ceil(mark.at));
  const lines = type === "line" ? series.map(({ value }) => pool(points, { value, size, scale: unit === "%" ? [0, 100] : [1, 5] }, breaks)) : [];
  const short = (/** @type {number} */ n) => n.toFixed(unit === "%" && n >= 10 ? 0 : 1) + unit;
  const ticks = { color: colour("quiet"), maxTicksLimit: 5, maxRotation: 0 };
  return new Chart(canvas, {
    type,
    plugins: [bandsPlugin(lines.map((estimates, i) => ({ estimates, colour: colour(series[i].colour), own: points.map(series[i].value) }))), marksPlugin(marks, colour)],
    data: {
      labels: points.map(label),
      datasets: series.map((s, i) => {
        const [solid, pale] = [colour(s.colour), colour(s.colour, 0.35)];
        return {
          label: s.label, data: lines[i]?.map((e) => e?.value ?? null) ?? points.map(s.value), borderColor: solid, backgroundColor: points.map((p) => (p.partial ? pale : solid)),
          borderWidth: type === "line" ? 2 : 0, pointRadius: lines[i]?.map((e) => (e?.pooled && points.length > 1 ? 0 : points.length > 40 ? 1 : 2.5)), pointStyle: i ? "rectRot" : "circle", borderJoinStyle: "round", maxBarThickness: 40, clip: 8,
          segment: { borderDash: (/** @type {{p0DataIndex: number}} */ { p0DataIndex: at }) => (points[at].partial || points[at + 1].partial ? [4, 4] : undefined) },
        };
      }),
    },
    options: {
      animation: false, maintainAspectRatio: false, layout: { padding: { top: 16 } }, interaction: { mode: "index", intersect: false },
      scales: {
        x: { ticks: { ...ticks, maxTicksLimit: 4 }, grid: { display: false }, offset: true },
        y: {
          ticks: { ...ticks, precision: type === "bar" ? 0 : 2, callback: (n) => n.toLocaleString("en") + unit }, grid: { color: colour("line") }, border: { display: false }, min: range?.[0] ?? 0, max: range?.[1],
          suggestedMax: Math.max(0, ...lines.flat().map((e) => e?.high ?? 0)),
        },
      },
      plugins: {
        legend: { display: series.length > 1, position: "bottom", labels: { color: colour("quiet"), usePointStyle: true, boxHeight: 6 } },
        tooltip: {
          callbacks: {
            title: ([{ dataIndex }]) => period(points[dataIndex]) + (points[dataIndex].partial ? " (unfinished)" : ""),
            label: ({ dataIndex, datasetIndex }) => `${series[datasetIndex].label}: ${series[datasetIndex].text(points[dataIndex])}`,
            footer: ([{ dataIndex }]) => marks.filter((mark) => Math.round(mark.at) === dataIndex).map((mark) => `${mark.sign} ${mark.label}`),
            afterLabel: ({ dataIndex, datasetIndex }) => {
              const e = lines[datasetIndex]?.[dataIndex];
              return e?.pooled ? `With its neighbours: ${short(e.value)} (${short(e.low)} to ${short(e.high)})` : "";
            },
          },
        },
      },
      onClick: ({ y }, hits) => {
        const [hit] = hits.toSorted((a, b) => Math.abs(a.element.y - (y ?? 0)) - Math.abs(b.element.y - (y ?? 0)));
        if (hit) go(behind({ ...series[hit.datasetIndex].search, ...during(points[hit.index]) }));
      },
    },
  });
}

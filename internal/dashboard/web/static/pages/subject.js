import { useAnswer, useGrouping } from "../api.js";
import { net, percent, ratio, signed } from "../format.js";
import { html } from "../libraries.js";
import { few, FEW_NOTE, figure, NET_NOTE, tallyColumns, tallyRecord } from "../parts/figures.js";
import { Found } from "../parts/found.js";
import { kept, nothing, panel, tabs, tile } from "../parts/panel.js";
import { table } from "../parts/table.js";
import { stepMenu, trendCharts } from "../parts/trend.js";
import { changed, param } from "../route.js";

const LISTED = 8;

/** @type {Record<string, string>} */
const ROW_TITLES = { member: "Member", opinion: "Phrase", product: "Product" };

export function Subject() {
  const search = { by: useGrouping(), subject: param("subject") };
  const history = useAnswer("subject/history", { ...search, step: param("step") });
  const details = useAnswer("subject/details", search);
  const list = (/** @type {string} */ title, /** @type {string} */ key, /** @type {(d: Schemas["Details"]) => Schemas["Named"][]} */ pick, note = "") =>
    panel({ title, answer: details, show: (d) => named(title, key, pick(d), search, note) });
  const ranking = "Ranked with allowance for few reviews.";
  return html`
    ${kept(history, (h) => tiles(h, search))}
    ${panel({ title: "Over time", tools: stepMenu(), answer: history, show: (h) => trendCharts(h.trend, plots(search)) })}
    <div class="beside">
      <${Found} search=${{ ...search, sentiment: param("sentiment") }}
        tools=${tabs("sentiment", param("sentiment"), { "": "All", negative: "Negative", neutral: "Neutral or request", positive: "Positive" })} />
      <div>
        ${search.by === "theme" && list("Members", "member", (d) => d.members)}
        ${search.by !== "overall" && list("Phrases", "opinion", (d) => d.opinions)}
        ${!!details.data?.worst.length && list("Worst products", "product", (d) => d.worst, ranking)}
        ${!!details.data?.best.length && list(details.data.worst.length ? "Best products" : "Products", "product", (d) => d.best, ranking)}
      </div>
    </div>`;
}

/** @param {Schemas["History"]} history @param {Params} search */
function tiles({ tally, volume }, search) {
  const share = (/** @type {string} */ label, /** @type {number} */ n, sentiment = "") =>
    tile(label, html`${figure(n, { ...search, sentiment })}${few(n)}`, `${percent(n, volume.reviews)} of all reviews`);
  return html`
    <div class="tiles">
      ${share("Reviews that mention it", tally.reviews)}${share("Praise it", tally.positive, "positive")}${share("Complain about it", tally.negative, "negative")}
      ${tile("Net", tally.reviews ? signed(net(tally) ?? 0) : "–", "per 100 that mention it")}
    </div>`;
}

/** @param {Params} search @returns {import("../parts/trend.js").Plot[]} */
function plots(search) {
  /** @type {(sentiment: "positive" | "negative", label: string) => import("../parts/trend.js").Series} */
  const counts = (sentiment, label) => ({
    label, colour: sentiment, search: { ...search, sentiment },
    value: (p) => p.subject[sentiment], text: (p) => String(p.subject[sentiment]), reviews: (p) => p.subject[sentiment],
  });
  /** @type {typeof counts} */
  const shares = (sentiment, label) => ({
    ...counts(sentiment, label),
    value: (p) => ratio(100 * p.subject[sentiment], p.volume.reviews), text: (p) => percent(p.subject[sentiment], p.volume.reviews),
  });
  return [
    { title: "Reviews", type: "bar", series: [counts("positive", "Positive"), counts("negative", "Negative")] },
    { title: "As a share of all reviews", type: "line", unit: "%", series: [shares("positive", "Positive share"), shares("negative", "Negative share")] },
  ];
}

/** @param {string} title @param {string} key The search's parameter that a row's name goes in. @param {Schemas["Named"][]} all @param {Params} search @param {string} note */
function named(title, key, all, search, note) {
  if (!all.length) return nothing("None in these reviews.");
  const rows = param("all") === key ? all : all.slice(0, LISTED);
  const [, bars, netColumn] = tallyColumns(rows, (row) => ({ ...search, [key]: row.name }));
  return table({
    name: title, rows,
    columns: [{ title: ROW_TITLES[key], cell: (row) => figure(row.reviews, { ...search, [key]: row.name }, html`<bdi>${row.name}</bdi>`) }, bars, ...(note ? [netColumn] : [])],
    foot: html`${rows.length < all.length && html`<a href=${changed({ all: key })}>Show more</a>`}${note && `${note} ${NET_NOTE} ${FEW_NOTE}`}`,
    record: (row) => ({ [key]: row.name, ...tallyRecord(row) }),
  });
}

import { Shared, useAnswer, useGrouping } from "../api.js";
import { count, groupingPlural, net, percent, ratio, signed } from "../format.js";
import { html, useContext } from "../libraries.js";
import { few, FEW_NOTE, figure, NET_NOTE, subjectLink, tallyColumns, tallyRecord } from "../parts/figures.js";
import { Found } from "../parts/found.js";
import { Failure, kept, nothing, panel, tabs, tile } from "../parts/panel.js";
import { table } from "../parts/table.js";
import { stepMenu, trendCharts } from "../parts/trend.js";
import { changed, param, to } from "../route.js";

const LISTED = 8;
const MOST_PROBLEMS = 200;

/** @typedef {Schemas["Named"] & {label?: string}} Row */

export function Subject() {
  const [{ subject }, by] = [useContext(Shared), useGrouping()];
  if (subject.error && !subject.data) return html`<${Failure} answer=${subject} />`;
  if (!subject.data) return html`<p class="loading" role="status" aria-busy=${!!param("subject")}>${param("subject") ? "Loading…" : "This link does not say which category, problem, theme or aspect to show."}</p>`;
  if (subject.data.known) return html`<${Known} by=${by} title=${subject.data} />`;
  return html`
    <section class="panel empty">
      <h2>There is no such ${by}</h2>
      <p>${by === "theme" ? "It may have been deleted." : "This version of the results does not have it."}</p>
      <p><a class="button" href=${by === "theme" ? to("themes") : to("overview", { by })}>See the ${groupingPlural(by).toLowerCase()}</a></p>
    </section>`;
}

/** @param {{by: string, title: Schemas["Title"]}} props */
function Known({ by, title }) {
  const search = { by, subject: title.id };
  const isProblem = by === "problem";
  const history = useAnswer("subject/history", { ...search, step: param("step") });
  const details = useAnswer("subject/details", search);
  const list = (/** @type {string} */ heading, /** @type {string} */ column, /** @type {string} */ key, /** @type {(d: Schemas["Details"]) => Row[]} */ pick, note = "") =>
    panel({ title: heading, answer: details, show: (d) => named(heading, column, key, pick(d), search, note) });
  const products = (/** @type {string} */ heading, /** @type {(d: Schemas["Details"]) => Row[]} */ pick) =>
    list(heading, "Product", "product", pick, "A product with few reviews is ranked nearer to the middle.");
  const sentiments = { "": "All", negative: "Negative", neutral: "Neutral or request", positive: "Positive" };
  return html`
    ${title.covers && html`<p class="quiet">A category. ${title.covers}.</p>`}
    ${isProblem && html`<p class="quiet">${title.request ? "Requests" : "Complaints"} that mean the same, in the category ${subjectLink("category", title.category)}.</p>`}
    ${kept(history, (h) => (isProblem ? problemTiles(h, search) : tiles(h, search)))}
    ${panel({ title: "Over time", tools: stepMenu(), answer: history, show: (h) => trendCharts(h.trend, plots(search, sentimentsOf(by, title))) })}
    <div class="beside">
      <${Found} search=${{ ...search, sentiment: !isProblem && param("sentiment") }} tools=${!isProblem && tabs("sentiment", param("sentiment"), sentiments)} />
      <div>
        ${by === "category" && html`<${ProblemsOf} category=${title.id} />`}
        ${by === "theme" && list("Members", "Member", "member", (d) => d.members)}
        ${by !== "overall" && list(isProblem ? "In customers' words" : "Phrases", "Phrase", "opinion", (d) => d.opinions)}
        ${by === "category" && list("Aspects", "Aspect", "member", (d) => d.members)}
        ${isProblem && !!details.data?.products.length && list("Products", "Product", "product", (d) => d.products)}
        ${!isProblem && !!details.data?.worst.length && products("Worst products", (d) => d.worst)}
        ${!isProblem && !!details.data?.best.length && products(details.data.worst.length ? "Best products" : "Products", (d) => d.best)}
      </div>
    </div>`;
}

/** The largest problems of a category. @param {{category: string}} props */
function ProblemsOf({ category }) {
  const answer = useAnswer("overview", { by: "problem", category, limit: param("all") === "problem" ? MOST_PROBLEMS : LISTED });
  const show = (/** @type {Schemas["Overview"]} */ { subjects: rows, subject_count: all }) => !rows.length ? nothing("None in these reviews.") : table({
    name: "Problems", rows,
    columns: [
      { title: "Problem", cell: (p) => html`${subjectLink("problem", p.name, { subject: p.id })}${!p.negative && html` <span class="quiet">(request)</span>`}` },
      { title: "Reviews", class: "number", cell: (p) => figure(p.reviews, { by: "problem", subject: p.id }) },
    ],
    foot: rows.length < Math.min(all, MOST_PROBLEMS) && html`<a href=${changed({ all: "problem" })}>Show more</a>`,
    record: (p) => ({ problem: p.name, id: p.id, reviews: p.reviews }),
  });
  return panel({ id: "problems", title: "Problems", answer, show });
}

/** @param {Schemas["History"]} history @param {Params} search */
function tiles({ tally, volume }, search) {
  const share = (/** @type {string} */ label, /** @type {number} */ n, sentiment = "") =>
    tile(label, html`${figure(n, { ...search, sentiment })}${few(n)}`, `${percent(n, volume.reviews)} of all reviews`);
  return html`
    <div class="tiles">
      ${share("Reviews that mention it", tally.reviews)}${share("Praise it", tally.positive, "positive")}${share("Complain about it", tally.negative, "negative")}
      ${tile("Net", tally.reviews ? signed(net(tally) ?? 0) : "–", "praise minus complaints, from −100 to +100")}
    </div>`;
}

/** @param {Schemas["History"]} history @param {Params} search */
const problemTiles = ({ tally, volume }, search) => html`
  <div class="tiles">
    ${tile("Reviews that have it", html`${figure(tally.reviews, search)}${few(tally.reviews)}`)}
    ${tile("Share of all reviews", percent(tally.reviews, volume.reviews), `of ${count(volume.reviews)}`)}
  </div>`;

/** @typedef {["positive" | "neutral" | "negative", string][]} Sentiments */

/** Those that a subject's trend shows, with their names. @param {string} by @param {Schemas["Title"]} title @returns {Sentiments} */
function sentimentsOf(by, title) {
  if (by !== "problem") return [["positive", "Positive"], ["negative", "Negative"]];
  return [title.request ? ["neutral", "Requests"] : ["negative", "Complaints"]];
}

/** @param {Params} search @param {Sentiments} sentiments @returns {import("../parts/trend.js").Plot[]} */
function plots(search, sentiments) {
  /** @type {(sentiment: Sentiments[0][0], label: string) => import("../parts/trend.js").Series} */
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
    { title: "Reviews", type: "bar", series: sentiments.map(([sentiment, name]) => counts(sentiment, name)) },
    { title: "As a share of all reviews", type: "line", unit: "%", series: sentiments.map(([sentiment, name]) => shares(sentiment, `${name} share`)) },
  ];
}

/** @param {string} title @param {string} column @param {string} key The search's parameter that a row's name goes in. @param {Row[]} all @param {Params} search @param {string} note */
function named(title, column, key, all, search, note) {
  if (!all.length) return nothing("None in these reviews.");
  const rows = param("all") === key ? all : all.slice(0, LISTED);
  const [reviews, bars, netColumn] = tallyColumns(rows, (row) => ({ ...search, [key]: row.name }));
  return table({
    name: title, rows,
    columns: [
      { title: column, cell: (row) => figure(row.reviews, { ...search, [key]: row.name }, html`<bdi>${row.label ?? row.name}</bdi>`) },
      search.by === "problem" ? { ...reviews, class: "number" } : bars, ...(note ? [netColumn] : []),
    ],
    foot: html`${rows.length < all.length && html`<a href=${changed({ all: key })}>Show more</a>`}${note && `${note} ${NET_NOTE} ${FEW_NOTE}`}`,
    record: (row) => ({ [key]: row.label ?? row.name, ...tallyRecord(row) }),
  });
}

import { useAnswer, useGrouping } from "../api.js";
import { categoryLabel } from "../categories.js";
import { count, groupingPlural, GROUPINGS, meanStars, percent, period, ratio } from "../format.js";
import { html } from "../libraries.js";
import { few, FEW_NOTE, figure, NET_NOTE, outcomesLast, subjectLink, tallyColumns, tallyRecord } from "../parts/figures.js";
import { GroupingTabs, kept, menu, nothing, panel, tile } from "../parts/panel.js";
import { table } from "../parts/table.js";
import { stepMenu, trendCharts } from "../parts/trend.js";
import { turnsWithin } from "../parts/turns.js";
import { change, changed, during, param, to } from "../route.js";
import { LatestRises } from "./changes.js";

const LISTED = 15;
const MOST_LISTED = 10_000;

export function Overview() {
  const by = useGrouping();
  const answer = useAnswer("overview", { by, rank: by !== "problem" && param("rank"), limit: param("limit") || LISTED, step: param("step") });
  /** @type {[string, string][]} */
  const ranks = [["", "Most mentioned"], ["negative", "Most complained about"], ["positive", "Most praised"]];
  return html`
    ${kept(answer, tiles)}
    <div class="beside">
      ${panel({
        id: "subjects", title: "What customers say", answer, show: (o) => subjects(o, by),
        tools: html`<${GroupingTabs} />${by !== "problem" && menu("Order", param("rank"), ranks, (rank) => change({ rank }))}`,
      })}
      <div>
        <${LatestRises} />
        ${!answer.error && panel({ id: "coverage", title: "Coverage", answer, show: (o) => coverage(o.volume) })}
      </div>
    </div>
    ${!answer.error && panel({ title: "Over time", tools: stepMenu(), answer, show: (o) => trendCharts(o.trend, plots(o.volume.rated > 0)) })}`;
}

/** @typedef {{label: string, search: Params, reviews: (v: Schemas["Volume"]) => number, text: (v: Schemas["Volume"]) => string}} Measure */
/** @type {Record<string, Measure>} */
const measures = {
  volume: { label: "Reviews", search: {}, reviews: (v) => v.reviews, text: (v) => count(v.reviews) },
  stars: { label: "Mean stars", search: { rated: true }, reviews: (v) => v.rated, text: meanStars },
  praise: { label: "With praise", search: { sentiment: "positive" }, reviews: (v) => v.praising, text: (v) => percent(v.praising, v.reviews) },
  complaints: { label: "With a complaint", search: { sentiment: "negative" }, reviews: (v) => v.complaining, text: (v) => percent(v.complaining, v.reviews) },
};

/** @param {Schemas["Overview"]} overview */
function tiles(overview) {
  const { volume, now, before } = overview;
  const show = (/** @type {Measure} */ m, /** @type {Schemas["Volume"]} */ v, when = {}) =>
    html`${figure(m.reviews(v), { ...m.search, ...when }, m.text(v))}${m !== measures.volume && few(m.reviews(v))}`;
  const compared = now && before && before.volume.reviews > 0;
  return html`
    <div class="tiles">
      ${Object.values(measures).map((m) => tile(m.label, show(m, volume), compared && html`${show(m, before.volume, during(before))} → ${show(m, now.volume, during(now))}`))}
    </div>
    ${compared && html`<p class="quiet periods">Arrows go from before (${period(before)}) to now (${period(now)}). Shares are of all reviews.</p>${turnsWithin(overview)}`}`;
}

/** @param {Schemas["Overview"]} overview @param {string} by */
function subjects({ subjects: ranked, subject_count: all, now, before, volume }, by) {
  const rows = outcomesLast(by, ranked, (s) => s.name);
  if (!rows.length) {
    return nothing(by === "theme" ? html`No theme is mentioned here. <a href=${to("themes")}>Edit the themes</a>` : "Nothing was found in these reviews.");
  }
  /** @type {Column<Schemas["Subject"]>[]} */
  const columns = [
    { title: GROUPINGS[by], cell: (s) => subjectLink(by, s.name, { subject: s.id }) },
    ...(by === "problem" ? problemColumns(volume) : tallyColumns(rows, (s) => ({ by, subject: s.id }))),
  ];
  if (now && before?.volume.reviews) {
    const share = (/** @type {string} */ subject, /** @type {Tally} */ tally, /** @type {Schemas["Stretch"]} */ when) =>
      figure(tally.negative, { by, subject, sentiment: "negative", ...during(when) }, percent(tally.negative, when.volume.reviews));
    columns.push({
      title: "Complaints, before → now", class: "number",
      cell: (s) => !s.before.negative && !s.now.negative ? html`<span class="quiet">none</span>` : html`${share(s.id, s.before, before)} <span class="quiet">→</span> ${share(s.id, s.now, now)}${few(s.before.negative + s.now.negative)}`,
    });
  }
  return table({
    name: groupingPlural(by), rows, columns,
    foot: html`
      ${rows.length < Math.min(all, MOST_LISTED) && html`<a href=${changed({ limit: Math.min(MOST_LISTED, 10 * rows.length) })}>Show more of ${count(all)}</a>. `}
      ${by !== "problem" && NET_NOTE} ${FEW_NOTE}`,
    record: (s) => ({
      [by]: s.name, ...tallyRecord(s), all_reviews: volume.reviews,
      before: before && `${before.from} to ${before.to}`, negative_before: s.before.negative, all_reviews_before: before?.volume.reviews,
      now: now && `${now.from} to ${now.to}`, negative_now: s.now.negative, all_reviews_now: now?.volume.reviews,
    }),
  });
}

/** A problem has no praise to set against its complaints. @param {Schemas["Volume"]} volume @returns {Column<Schemas["Subject"]>[]} */
const problemColumns = (volume) => [
  { title: "Category", class: "quiet optional", cell: (s) => `${categoryLabel(s.category ?? "")}${s.negative ? "" : ", a request"}` },
  { title: "Reviews", class: "number", cell: (s) => html`${figure(s.reviews, { by: "problem", subject: s.id })}${few(s.reviews)}` },
  { title: "Share", class: "number", cell: (s) => percent(s.reviews, volume.reviews) },
];

/** @param {boolean} rated @returns {import("../parts/trend.js").Plot[]} */
function plots(rated) {
  const series = (/** @type {Measure} */ m, /** @type {string} */ colour, /** @type {(v: Schemas["Volume"]) => number | null} */ value) => ({
    label: m.label, search: m.search, colour,
    value: (/** @type {Schemas["Point"]} */ p) => value(p.volume),
    text: (/** @type {Schemas["Point"]} */ p) => m.text(p.volume),
    reviews: (/** @type {Schemas["Point"]} */ p) => m.reviews(p.volume),
  });
  /** @type {import("../parts/trend.js").Plot[]} */
  const all = [
    { title: "Reviews", type: "bar", series: [series(measures.volume, "neutral", (v) => v.reviews)] },
    {
      title: "Sentiment, as a share of all reviews", type: "line", unit: "%",
      series: [
        series(measures.praise, "positive", (v) => ratio(100 * v.praising, v.reviews)),
        series(measures.complaints, "negative", (v) => ratio(100 * v.complaining, v.reviews)),
      ],
    },
    { title: "Mean stars", type: "line", range: [1, 5], series: [series(measures.stars, "ink", (v) => ratio(v.stars_sum, v.rated))] },
  ];
  return all.slice(0, rated ? 3 : 2);
}

/** @param {Schemas["Volume"]} v */
function coverage(v) {
  const rows = [
    { name: "Reviews that name no aspect", n: v.without_triplet, of: v.reviews, holding: "no_triplet" },
    { name: "… that are empty", n: v.empty, of: v.reviews, holding: "empty" },
    { name: "… in another language", n: v.unsupported_language, of: v.reviews, holding: "unsupported_language" },
    { name: "… that failed", n: v.failed, of: v.reviews, holding: "failed" },
    { name: "Sentences that name no aspect", n: v.sentences_without_triplet, of: v.sentences, holding: "sentence_without_triplet" },
  ];
  return table({
    name: "Coverage", rows, foot: `Of ${count(v.reviews)} reviews and ${count(v.sentences)} sentences. An aspect is the thing that is praised or complained about.`,
    columns: [
      { title: "What", cell: (r) => r.name },
      { title: "Count", class: "number", cell: (r) => figure(r.n, { holding: r.holding }) },
      { title: "Share", class: "number", cell: (r) => percent(r.n, r.of) },
    ],
    record: (r) => ({ what: r.holding, count: r.n, of: r.of }),
  });
}

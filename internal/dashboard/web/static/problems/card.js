// One problem on the front page: its size, trend, cost, worst place and quotes.
import { categoryLabel } from "../categories.js";
import { counted, day, percent, period, signed } from "../format.js";
import { html } from "../libraries.js";
import { few, figure } from "../parts/figures.js";
import { during, to } from "../route.js";

/** @typedef {Schemas["Priority"]} Priority */

/** The reviews that have a problem. @param {Priority} p */
export const problemSearch = (p) => ({ by: "problem", subject: p.id });

/** @param {Priority} p */
export const problemLink = (p) =>
  html`<a href=${to("subject", problemSearch(p))}><bdi>${p.renamed ? p.name : p.name.replace(/^./u, (first) => first.toUpperCase())}</bdi></a>`;

/** @param {Priority} p @param {Schemas["Priorities"]} all @param {(problem: Priority) => void} edit */
export function problemCard(p, all, edit) {
  return html`
    <li class="problem" key=${p.id}>
      <div class="head">
        <h3>${problemLink(p)}</h3>
        ${p.trend === "rising" && html`<span class="badge">Rising</span>`}
        <a class="category" href=${to("subject", { by: "category", subject: p.category, sentiment: "negative" })}>${categoryLabel(p.category)}</a>
        <button class="plain editing" aria-label=${`Edit ${p.name}`} onClick=${() => edit(p)}>Edit</button>
      </div>
      <dl class="facts">
        ${fact("Share", html`<b>${percent(p.reviews, all.volume.reviews)}</b>`, html`${figure(p.reviews, problemSearch(p), counted(p.reviews, "review"))}${few(p.reviews)}`)}
        ${trend(p, all)}
        ${all.volume.rated > 0 && cost(p)}
        ${p.worst && worst(p, p.worst)}
      </dl>
      ${quoteList(p.quotes, "negative", all.several_products)}
    </li>`;
}

/** @param {string} label @param {Children} value @param {Children} note */
const fact = (label, value, note) => html`<div><dt>${label}</dt><dd>${value}</dd><dd class="quiet">${note}</dd></div>`;

/** @param {Priority} p @param {Schemas["Priorities"]} all */
function trend(p, { now, before, spans }) {
  /** @type {(reviews: number, of: number, search: Params) => Children} */
  const share = (reviews, of, search) => figure(reviews, { ...problemSearch(p), ...search }, percent(reviews, of));
  const chart = spans.length > 2 && sparkline(p, spans);
  if (p.rise) {
    const { periods, product, elsewhere } = p.rise;
    const where = product ? { product } : {};
    return fact("Trend", chart || "Rising", html`
      ${!elsewhere && html`${share(p.rise.before.reviews, p.rise.before.of, { ...during(periods.before), ...where })} → `}
      ${share(p.rise.now.reviews, p.rise.now.of, { ...during(periods.now), ...where })}${product && html` in <bdi>${product}</bdi>`}, ${period(periods.now)}`);
  }
  if (!now?.volume.reviews || !before?.volume.reviews) return chart && fact("Trend", chart, "");
  const verdict = p.trend === "falling" ? "falling" : "no clear change";
  return fact("Trend", chart || verdict, html`
    ${share(p.before, before.volume.reviews, during(before))} → ${share(p.now, now.volume.reviews, during(now))}${chart && `, ${verdict}`}`);
}

/** A bar for the problem's share in each span. @param {Priority} p @param {Schemas["Priorities"]["spans"]} spans */
function sparkline(p, spans) {
  const shares = spans.map((span, i) => p.in_spans[i] / span.reviews);
  const most = Math.max(...shares) || 1;
  return html`
    <span class="sparkline" role="img" aria-label=${`Its share over time: ${spans.map((span, i) => percent(p.in_spans[i], span.reviews)).join(", ")}`}>
      ${spans.map((span, i) => html`<i style=${{ "--height": shares[i] / most }} title=${`${period(span)}: ${percent(p.in_spans[i], span.reviews)}`} />`)}
    </span>`;
}

/** @param {Priority} p */
function cost({ cost: effect }) {
  if (!effect) return fact("Stars", html`<span class="quiet">No clear cost</span>`, "");
  const onMean = -effect.on_mean.stars >= 0.005 && `${signed(effect.on_mean.stars, 2)} on the mean`;
  return fact("Stars", html`<a class="figure" href=${to("stars", { by: "problem" })}><b>${signed(effect.per_review.stars, 1)}</b> per review</a>`, onMean);
}

/** @param {Priority} p @param {Schemas["WorstPlace"]} place */
const worst = (p, { of, name, here, elsewhere }) => fact("Worst in", html`<bdi>${name}</bdi>`, html`
  ${figure(here.reviews, { ...problemSearch(p), [of]: name }, percent(here.reviews, here.of))}, and ${percent(elsewhere.reviews, elsewhere.of)} elsewhere`);

/** @param {Schemas["Quote"][]} quotes @param {string} tone @param {boolean} withProduct */
export const quoteList = (quotes, tone, withProduct = false) => quotes.map((q) => {
  const letters = [...q.text];
  const part = (/** @type {number} */ from, /** @type {number=} */ until) => letters.slice(from, until).join("");
  const about = tone === "negative" && [withProduct && q.product, q.stars !== null && `${Number(q.stars.toFixed(1))}★`, q.date && day(q.date)].filter(Boolean).join(" · ");
  return html`
    <blockquote>
      <bdi>${part(0, q.phrase.start)}<mark class=${tone}>${part(q.phrase.start, q.phrase.end)}</mark>${part(q.phrase.end, undefined)}</bdi>
      ${about && html` <small><bdi>${about}</bdi></small>`}
    </blockquote>`;
});

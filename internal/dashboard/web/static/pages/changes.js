import { useAnswer, useGrouping } from "../api.js";
import { count, counted, percent, period } from "../format.js";
import { html } from "../libraries.js";
import { few, FEW_NOTE, figure, subjectLink } from "../parts/figures.js";
import { GroupingTabs, nothing, panel } from "../parts/panel.js";
import { reviewList } from "../parts/review.js";
import { exportButton } from "../parts/table.js";
import { during, param, to } from "../route.js";

/** @typedef {Schemas["Rise"]} Rise */
/** @typedef {{now: Period, before: Period}} Periods */

/** Rises further down show their examples on request, since each takes a search. */
const WITH_EXAMPLES = 5;

export function Changes() {
  return panel({
    id: "rises", title: "Complaints that rose beyond chance", tools: html`<${GroupingTabs} />`, answer: useAnswer("changes", { by: useGrouping() }),
    show: (changes) => withRises(changes, (periods) => html`
      <p class="quiet">${period(periods.now)}, against ${period(periods.before)}. A rise that shows in a shorter or longer time has its own dates.</p>
      ${changes.rises.map((rise, i) => html`
        <article class="rise" key=${JSON.stringify([rise.kind, rise.subject, rise.product])}>
          <div>${summary(rise, periods)}</div>
          ${i < WITH_EXAMPLES ? html`<${Examples} search=${search(rise, rise.periods.now)} />` : html`<p>${figure(rise.now.reviews, search(rise, rise.periods.now), "Read the complaints")}</p>`}
        </article>`)}
      <div class="foot">
        <p class="quiet">
          Fisher's exact test on the share of all reviews, allowing for ${counted(changes.tested, "test")}. Where nothing has changed, this page is empty at least 19 times in 20. ${FEW_NOTE}
        </p>
        ${exportButton("Changes", () => changes.rises.map((r) => ({
          kind: r.kind, subject: r.subject, product: r.product, from: r.periods.now.from, to: r.periods.now.to, complaints: r.now.reviews, all_reviews: r.now.of,
          before_from: r.periods.before.from, before_to: r.periods.before.to, complaints_before: r.before.reviews, all_reviews_before: r.before.of, p: r.p,
        })))}
      </div>`),
  });
}

/** The overview's short list. */
export function LatestRises() {
  const by = useGrouping();
  return panel({
    id: "rises", title: "What changed", answer: useAnswer("changes", { by }),
    show: (changes) => withRises(changes, (periods) => html`
      ${changes.rises.slice(0, 3).map((rise) => html`<article class="rise short">${summary(rise, periods)}</article>`)}
      <p class="quiet">${period(periods.now)}. <a href=${to("changes", { by })}>${counted(changes.rises.length, "rise")}, with examples</a></p>`),
  });
}

/** @param {Schemas["Changes"]} changes @param {(periods: Periods) => Children} show */
function withRises({ now, before, rises }, show) {
  if (!now || !before) return nothing("None of these reviews has a date, so there is nothing to compare.");
  if (rises.length) return show({ now, before });
  if (!now.volume.reviews) return nothing(`There are no reviews in ${period(now)}, so nothing could be tested.`);
  if (!before.volume.reviews) return nothing(`There are no reviews in ${period(before)} to compare ${period(now)} with.`);
  return nothing(`No complaint rose beyond chance in ${period(now)} (${counted(now.volume.reviews, "review")}), against ${period(before)}.`);
}

/** @param {Rise} rise @param {Period} when @returns {Params} */
const search = (rise, when) => ({ by: rise.kind, subject: rise.subject, sentiment: "negative", ...during(when), ...(rise.product && { product: rise.product }) });

/** @param {Rise} rise @param {Periods} periods */
function summary(rise, periods) {
  const { now, before, elsewhere, periods: own } = rise;
  const share = (/** @type {Schemas["Share"]} */ s, /** @type {Period} */ when) =>
    html`${figure(s.reviews, search(rise, when))}${few(s.reviews)} of ${count(s.of)} reviews (${percent(s.reviews, s.of)})`;
  const usual = elsewhere ?? before;
  const times = (now.reviews * usual.of) / (now.of * usual.reviews);
  const hasOwnDates = own.now.from !== periods.now.from;
  return html`
    <h3>
      ${subjectLink(rise.kind, rise.subject, { sentiment: "negative", ...(rise.product && { product: rise.product }) })}
      <span class="badge">${usual.reviews && before.of ? `▲ ${times.toFixed(times < 10 ? 1 : 0)}×` : "New"}</span>
    </h3>
    <p>
      In ${rise.product ? html`<bdi>${rise.product}</bdi>` : "all products"}, ${share(now, own.now)} complain${hasOwnDates && ` in ${period(own.now)}`},${" "}
      ${elsewhere
        ? `against ${percent(elsewhere.reviews, elsewhere.of)} in other products. It had ${before.of ? counted(before.of, "review") : "no reviews"} before`
        : html`up from ${share(before, own.before)}${hasOwnDates && " before that"}`}.
    </p>`;
}

/** @param {{search: Params}} props */
function Examples({ search }) {
  const { data, error } = useAnswer("reviews", { ...search, suspects: param("suspects") || "without", limit: 3 });
  return data ? reviewList(data.reviews) : html`<p class="quiet" aria-busy=${!error}>${error ?? "Loading examples…"}</p>`;
}

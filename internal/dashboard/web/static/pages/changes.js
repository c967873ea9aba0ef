import { useAnswer, useGrouping } from "../api.js";
import { count, counted, day, meanStars, percent, period } from "../format.js";
import { html } from "../libraries.js";
import { Events, useEvents, useSaving } from "../parts/events.js";
import { few, FEW_NOTE, figure, subjectLink } from "../parts/figures.js";
import { GroupingTabs, nothing, panel } from "../parts/panel.js";
import { reviewList } from "../parts/review.js";
import { exportButton } from "../parts/table.js";
import { TurningPoints, turnsWithin } from "../parts/turns.js";
import { changed, during, param, to } from "../route.js";

/** @typedef {Schemas["Rise"]} Rise */
/** @typedef {{now: Period, before: Period}} Periods */

/** Rises further down show their examples on request, since each takes a search. */
const WITH_EXAMPLES = 5;

export function Changes() {
  const [save, outcome] = useSaving();
  const days = html`<div class="beside" key="days"><${TurningPoints} save=${save} /><${Events} save=${save} /></div>`;
  return html`${param("around") ? html`<${Around} key="around" />${days}` : html`${days}<${Rises} key="rises" />`}${outcome}`;
}

function Rises() {
  return panel({
    id: "rises", title: "Complaints that rose beyond chance", tools: html`<${GroupingTabs} />`, answer: useAnswer("changes", { by: useGrouping() }),
    show: (changes) => html`
      ${turnsWithin(changes)}
      ${withRises(changes, (periods) => html`
        <p class="quiet">${period(periods.now)}, against ${period(periods.before)}. Where a rise shows only over a shorter or longer time, its own dates are given.</p>
        ${listOf(changes, periods)}`)}`,
  });
}

/** Compares the time before a day with the time from it on. */
function Around() {
  const around = param("around");
  const names = useEvents().data?.filter((event) => event.day === around).map((event) => event.name).join(", ");
  const answer = useAnswer("changes", { by: useGrouping(), around });
  const date = answer.data ? day(around) : "a day";
  const show = (/** @type {Schemas["Changes"]} */ changes) => {
    const { now, before, rises, falls } = changes;
    if (!now?.volume.reviews) return nothing(`There are no reviews from ${date} on, yet.`);
    if (!before?.volume.reviews) return nothing(`There are no reviews in the time before ${date}.`);
    const side = (/** @type {Schemas["Stretch"]} */ s) => html`
      ${figure(s.volume.reviews, during(s), counted(s.volume.reviews, "review"))} in ${period(s)}${s.volume.rated > 0 && html`, with <b>${meanStars(s.volume)}</b> stars`}`;
    return html`
      <p class="around">Before: ${side(before)}. After: ${side(now)}.</p>
      ${rises.length + falls.length ? listOf(changes, { now, before }) : nothing("No complaint rose or fell beyond chance.")}`;
  };
  return panel({
    id: "rises", title: html`Before and after ${names ? html`<bdi>${names}</bdi>, ${date}` : date}`, answer, show,
    tools: html`<a class="button" href=${changed({ around: null, from: null, to: null })}>Show the latest changes</a><${GroupingTabs} />`,
  });
}

/** @param {Schemas["Changes"]} changes @param {Periods} periods */
function listOf({ rises, falls, tested }, periods) {
  const article = (/** @type {Rise} */ rise, /** @type {number} */ i) => {
    const [share, when] = falls.includes(rise) ? [rise.before, rise.periods.before] : [rise.now, rise.periods.now];
    return html`
      <article class="rise" key=${JSON.stringify([rise.kind, rise.subject, rise.product, when])}>
        <div>${summary(rise, periods)}</div>
        ${i < WITH_EXAMPLES ? html`<${Examples} search=${search(rise, when)} />` : html`<p>${figure(share.reviews, search(rise, when), "Read the complaints")}</p>`}
      </article>`;
  };
  return html`
    ${[...rises, ...falls].map(article)}
    <div class="foot">
      <p class="quiet">
        A change is listed only if chance is unlikely to explain it (Fisher's exact test, corrected for ${counted(tested, "test")}). If nothing has changed, this list is empty at least 19 times in 20. ${FEW_NOTE}
      </p>
      ${exportButton("Changes", () => [...rises, ...falls].map((r) => ({
        kind: r.kind, subject: r.subject, product: r.product, from: r.periods.now.from, to: r.periods.now.to, complaints: r.now.reviews, all_reviews: r.now.of,
        before_from: r.periods.before.from, before_to: r.periods.before.to, complaints_before: r.before.reviews, all_reviews_before: r.before.of, p: r.p,
      })))}
    </div>`;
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
const search = (rise, when) => ({ by: rise.kind, subject: rise.id, sentiment: "negative", ...during(when), ...(rise.product && { product: rise.product }) });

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
      ${subjectLink(rise.kind, rise.subject, { subject: rise.id, sentiment: "negative", ...(rise.product && { product: rise.product }) })}
      ${times < 1
        ? html`<span class="badge fell">${now.reviews ? `▼ ${percent(1 - times, 1)}` : "Gone"}</span>`
        : html`<span class="badge">${usual.reviews && before.of ? `▲ ${times.toFixed(times < 10 ? 1 : 0)}×` : "New"}</span>`}
    </h3>
    <p>
      In ${rise.product ? html`<bdi>${rise.product}</bdi>` : "all products"}, ${share(now, own.now)} complain${hasOwnDates && ` in ${period(own.now)}`},${" "}
      ${elsewhere
        ? `against ${percent(elsewhere.reviews, elsewhere.of)} in other products. It had ${before.of ? counted(before.of, "review") : "no reviews"} before`
        : html`${times < 1 ? "down" : "up"} from ${share(before, own.before)}${hasOwnDates && " before that"}`}.
    </p>`;
}

/** @param {{search: Params}} props */
function Examples({ search }) {
  const { data, error } = useAnswer("reviews", { ...search, suspects: param("suspects") || "without", limit: 3 });
  return data ? reviewList(data.reviews) : html`<p class="quiet" aria-busy=${!error}>${error ?? "Loading examples…"}</p>`;
}

// Says what the filters leave out, and why a page is empty, so that no page has to guess.
import { Shared, useAnswer } from "../api.js";
import { count, counted, period } from "../format.js";
import { html, useContext } from "../libraries.js";
import { changed, param, params, to, unfiltered } from "../route.js";
import { Outcome } from "../trust/edits.js";
import { Sway } from "../trust/sway.js";
import { user } from "../user.js";
import { Filters } from "./filters.js";

/** @typedef {Schemas["Selection"]} Selection */

/** A page under the filters. @param {{evenIfEmpty?: boolean, children: Children}} props */
export function Filtered({ evenIfEmpty, children }) {
  const { data, error } = useAnswer("selection");
  const { state } = useContext(Shared);
  const empty = data?.reviews === 0;
  return html`
    ${data?.stored?.reviews !== 0 && html`<${Filters} />`}
    <div class="selection" role="status" aria-busy=${!data && !error}>
      ${data && (!empty ? notes(data, state) : data.stored?.reviews === 0 ? html`<${NoReviews} />` : whyEmpty(data))}
    </div>
    <${Sway} page=${param("page")} />
    <${Outcome} />
    ${(!empty || evenIfEmpty) && children}`;
}

export function NoReviews() {
  const { workers } = useContext(Shared);
  return html`
    <section class="panel empty">
      <h2>No reviews yet</h2>
      <p>
        ${user.may_import ? html`<a href=${to("imports")}>Import a file</a>, or send` : "Send"} some with <code>opine publish FILE</code>${workers?.length ? ". A worker is waiting for them" : html`, and score them with <code>opine run</code>`}.
        This page then fills by itself.
      </p>
    </section>`;
}

const hasRange = () => !!(param("from") || param("to"));

/** @param {Schemas["UnknownValue"]} unknown */
function unknownValue({ filter, value, closest, no_key: noKey }) {
  const what = noKey ? html`an attribute called “<bdi>${value.split("=")[0]}</bdi>”` : html`the ${filter} “<bdi>${value}</bdi>”`;
  const instead = changed({ [filter]: params(filter).map((v) => (v === value ? closest : v)) });
  return html`<p>No review has ${what}.${closest && html` Did you mean <a href=${instead}><bdi>${closest}</bdi></a>?`}</p>`;
}

/** The reviews that a range cannot place. @param {Selection} selection */
function leftOut({ undated, by_month: byMonth }) {
  const parts = [
    undated > 0 && `${counted(undated, "review")} with no date`,
    byMonth > 0 && `${counted(byMonth, "review")} dated only by month, since the range holds just part of that month`,
  ].filter(Boolean);
  return hasRange() && parts.length > 0 && html`<p>Left out: ${parts.join(", and ")}.</p>`;
}

/** @param {Selection} selection @param {Schemas["State"]} state */
function notes(selection, state) {
  const noThemes = param("by") === "theme" && !state.themes && html`<p>There are no themes yet. <a href=${to("themes")}>Make some</a>, and they cover all history at once.</p>`;
  const all = [...selection.unknown.map(unknownValue), leftOut(selection), noThemes].filter(Boolean);
  return all.length > 0 && html`<div class="notice">${all}</div>`;
}

/** @param {Selection} selection */
function whyEmpty(selection) {
  const { any_time: anyTime, dated, stored, unknown } = selection;
  const reason = (/** @type {string} */ title, /** @type {Children} */ why, /** @type {string} */ way, /** @type {string} */ address) => html`
    <section class="panel empty">
      <h2>${title}</h2>${unknown.map(unknownValue)}${why}
      <p><a class="button" href=${address}>${way}</a></p>
    </section>`;
  const allTime = changed({ from: null, to: null });
  if (anyTime && !dated) return reason("These reviews have no dates", html`<p>So any range of days leaves out all ${count(anyTime)}.</p>`, "Show all time", allTime);
  if (dated) {
    return reason("No reviews in this period", html`<p>Those that have a date are from ${period(dated)}.</p>${leftOut(selection)}`, "Show all time", allTime);
  }
  if (params("stars").length && !stored?.rated) {
    return reason("These reviews have no ratings", html`<p>So the stars filter leaves out all of them.</p>`, "Show any stars", changed({ stars: null }));
  }
  return reason("No review matches these filters", !unknown.length && html`<p>None of the ${counted(stored?.reviews ?? 0, "review")} passes all the filters.</p>`, "Clear filters", unfiltered());
}

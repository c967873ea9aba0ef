// The note above every page whose figures suspect reviews move.
import { useAnswer, useGrouping } from "../api.js";
import { categoryLabel } from "../categories.js";
import { count, counted, meanStars, percent, period } from "../format.js";
import { html } from "../libraries.js";
import { changed, param, to } from "../route.js";

/** @typedef {{with: Schemas["Totals"], without: Schemas["Totals"]}} Swayed */

/** @param {Swayed} s */
const suspect = (s) => s.with.reviews - s.without.reviews;

/** How suspect reviews move the mean rating, or nothing if they do not. @param {Swayed} s */
const stars = (s) => meanStars(s.with) !== meanStars(s.without) && s.without.rated > 0 && `from ${meanStars(s.without)} to ${meanStars(s.with)} stars`;

/** @param {Swayed} s @param {Schemas["SwayedProduct"][]} products */
function overall(s, products) {
  const [without, withThem] = [s.without, s.with].map((v) => percent(v.complaining, v.reviews));
  const moved = [
    stars(s) && `the mean ${stars(s)}`,
    ...products.filter(stars).map((p) => html`<span><bdi>${p.product}</bdi> ${stars(p)}</span>`),
    s.without.reviews > 0 && without !== withThem && `the share that complains from ${without} to ${withThem}`,
  ].filter(Boolean);
  return html`
    <b>${count(suspect(s))} of these ${counted(s.with.reviews, "review")} ${suspect(s) === 1 ? "is" : "are"} suspect.</b>
    ${moved.length > 0 && html` They move ${listed(moved)}.`}`;
}

/** @param {Schemas["SwayedSubject"]} s @param {string} by */
function subject({ name, positive, negative }, by) {
  const about = html`“<bdi>${by === "category" ? categoryLabel(name) : name}</bdi>”`;
  return positive + negative > 0 && html`${count(Math.max(positive, negative))} to the ${positive >= negative ? "praise of" : "complaints about"} ${about}`;
}

/** @param {Children[]} items */
const listed = (items) => items.flatMap((item, i) => [i > 0 && (i === items.length - 1 ? " and " : ", "), item]);

/** @param {{page: string}} props */
export function Sway({ page }) {
  const by = useGrouping();
  const { data } = useAnswer("suspects/sway", { by, subject: param("subject"), suspects: null });
  const showing = (/** @type {string} */ which) =>
    html`<p class="notice" id="sway">This page ${which}. <a href=${changed({ suspects: null })}>Show the reviews that count</a></p>`;
  if (param("suspects") === "only") return showing("has only the suspect reviews");
  if (param("suspects") === "excluded") return showing("has only the reviews that an editor has excluded");
  if (param("suspects")) return html`<p class="notice" id="sway">This page leaves out suspect reviews. <a href=${changed({ suspects: null })}>Show it with them</a></p>`;
  if (!data || param("group") || page === "answers" || (!data.chosen && !data.periods.length)) return null;
  const subjects = data.subjects.map((s) => subject(s, by)).filter(Boolean);
  return html`
    <div class="notice" id="sway">
      <p>
        ${data.chosen && overall(data.chosen, data.products)}
        ${subjects.length > 0 && html` They add ${listed(subjects)}.`}
        ${!["suspects", "reviews"].includes(page) && data.periods.map((p) =>
          ` One of the compared periods, ${period(p)}, has ${counted(suspect(p), "suspect review")}${stars(p) ? `, which move its mean ${stars(p)}` : ""}.`)}
      </p>
      ${page !== "suspects" && html`
        <p class="ways">
          <a href=${to("suspects", data.chosen ? {} : { from: null, to: null })}>See why</a>
          <a href=${changed({ suspects: "without" })}>Show this page without them</a>
        </p>`}
    </div>`;
}

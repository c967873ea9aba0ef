import { useAnswer } from "../api.js";
import { count, counted, day, duration, percent, period } from "../format.js";
import { html } from "../libraries.js";
import { once } from "../parts/dialog.js";
import { nothing, panel, tabs } from "../parts/panel.js";
import { reviewList } from "../parts/review.js";
import { exportButton, table } from "../parts/table.js";
import { filters, param } from "../route.js";
import { save } from "./edits.js";
import { paging, useEdited } from "./paging.js";

/** @typedef {Schemas["Urgent"]} Urgent */
/** @typedef {Schemas["Answered"]} Answered */

const PAGE = 20;
const WEEKS_SHOWN = 12;
const REASONS = { safety: "Safety", legal: "Legal threat", money: "Money", leaving: "Leaving" };

export function Answers() {
  const [offset, handled] = [Number(param("offset")), !!param("handled")];
  const answer = useEdited("answer-first", { ...filters(), handled, offset, limit: PAGE });
  const replies = useAnswer("replies");
  const trusted = useAnswer("replies", { suspects: param("suspects") || "without" }).data?.all;
  const unknown = replies.data?.unknown ?? 0;
  return html`
    <div class="beside">
      ${panel({
        id: "unanswered", answer, title: answer.data ? `${count(answer.data.total)} ${handled ? "handled" : "to answer"}` : "To answer",
        tools: tabs("handled", handled ? "true" : "", { "": "To answer", true: "Handled" }),
        show: ({ total, reviews }) => total === 0 ? nothing(handled ? "None of these reviews is marked as handled." : "None of these reviews waits for an answer.") : html`
          <p class="quiet">
            The most urgent first, by safety, money, threats to sue or to leave, stars, helpful votes and age. Suspect reviews are left out.
            ${unknown > 0 && ` For ${counted(unknown, "review")}, the source does not say whether you have already replied.`}
          </p>
          <ol class="urgent" start=${offset + 1}>${reviews.map((urgent) => item(urgent, handled))}</ol>
          <div class="foot">${paging(offset, reviews.length, total, PAGE) || html`<span />`}${exportButton("Answer first", () => reviews.map(record))}</div>`,
      })}
      <div>
        ${panel({ id: "replies-by-stars", title: "Answered, by stars", answer: replies, show: (data) => byStars(data, trusted) })}
        ${!!replies.data?.weeks.length && panel({ id: "replies-by-week", title: "Answered, by week", answer: replies, show: byWeek })}
      </div>
    </div>`;
}

/** What ranks a review beside its words. @param {Urgent} urgent */
const otherReasons = ({ review, waiting }) => [
  review.stars !== null && review.stars < 3.5 && counted(Number(review.stars.toFixed(1)), "star"),
  review.helpful_votes > 0 && counted(review.helpful_votes, "vote"),
  waiting !== null && (waiting === 0 ? "From today" : `Waiting ${waiting < 730 ? counted(waiting, "day") : counted(Math.floor(waiting / 365), "year")}`),
].filter(Boolean);

/** @param {Urgent} urgent @param {boolean} handled */
function item(urgent, handled) {
  const { topic, id } = urgent.review;
  const mark = () => save("handled", { topic, id, handled: !handled }, handled ? "It is back among those to answer." : "Marked as handled.");
  return html`
    <li key=${`${topic} ${id}`}>
      <div class="why">
        <p class="tags">
          ${urgent.signs.map((s) => html`<span class="tag negative"><b>${REASONS[s.reason]}</b> “<bdi>${s.words}</bdi>”</span>`)}
          ${otherReasons(urgent).map((reason) => html`<span class="tag">${reason}</span>`)}
        </p>
        <button class="editing" onClick=${once(mark)}>${handled ? "Put back" : "Mark as handled"}</button>
      </div>
      ${reviewList([urgent.review])}
    </li>`;
}

/** @param {Urgent} urgent */
const record = ({ review: r, signs, urgency }) => ({
  id: r.id, date: r.date, product: r.product, source: r.source, stars: r.stars, helpful_votes: r.helpful_votes, urgency,
  reasons: signs.map((s) => `${REASONS[s.reason]}: ${s.words}`).join("\n"), link: r.link, text: r.text,
});

/** @param {Answered} a */
function wait({ median_hours: hours, by_day: byDay }) {
  if (hours === null) return "–";
  return !byDay ? duration(3600 * hours) : hours < 24 ? "Same day" : counted(Math.round(hours / 24), "day");
}

/** @type {Column<Answered>[]} */
const COLUMNS = [
  { title: "Share", cell: (a) => html`<span class="answered"><progress value=${a.answered} max=${a.reviews} aria-hidden="true" />${percent(a.answered, a.reviews)}</span>` },
  { title: "Of", class: "number", cell: (a) => count(a.reviews) },
  { title: "Time", class: "number", cell: wait },
];

/** @param {Answered} a */
const figures = (a) => ({ reviews: a.reviews, answered: a.answered, median_hours: a.median_hours });

/** @param {Schemas["Replies"]} replies @param {Answered} [trusted] Of those that are not suspect. */
function byStars({ all, stars }, trusted) {
  if (!all.reviews) return nothing("No file or topic has said whether these reviews were answered. Include the column with the reply, or with its date.");
  return html`
    <p>
      ${count(all.answered)} of ${counted(all.reviews, "review")} ${all.answered === 1 ? "has" : "have"} an answer, or ${percent(all.answered, all.reviews)}.
      ${!!trusted?.reviews && trusted.reviews < all.reviews && ` Without the ${count(all.reviews - trusted.reviews)} that are suspect, it is ${percent(trusted.answered, trusted.reviews)}.`}
    </p>
    ${table({
      name: "Answered by stars", rows: stars, foot: "Time is the median wait for an answer.",
      columns: [{ title: "Stars", cell: (s) => (s.stars ? `${s.stars} ★` : "Unrated") }, ...COLUMNS],
      record: (s) => ({ stars: s.stars || null, ...figures(s) }),
    })}`;
}

/** @param {Schemas["Replies"]} replies */
function byWeek({ weeks }) {
  const silent = weeks.slice(weeks.findLastIndex((w) => w.answered > 0) + 1);
  const since = silent.reduce((sum, w) => sum + w.reviews, 0);
  const list = (/** @type {typeof weeks} */ rows) => table({
    name: "Answered by week", rows: rows.toReversed(), foot: "By the week in which the review was written.",
    columns: [{ title: "Week of", cell: (w) => html`<span title=${period(w)}>${day(w.from)}</span>` }, ...COLUMNS],
    record: (w) => ({ from: w.from, to: w.to, ...figures(w) }),
  });
  return html`
    ${silent.length > 1 && silent.length < weeks.length && html`<p class="negative">None of the ${counted(since, "review")} since ${day(silent[0].from)} has an answer.</p>`}
    ${list(weeks.slice(-WEEKS_SHOWN))}
    ${weeks.length > WEEKS_SHOWN && html`<details><summary>${counted(weeks.length - WEEKS_SHOWN, "earlier week")}</summary>${list(weeks.slice(0, -WEEKS_SHOWN))}</details>`}`;
}

// The turning points and events that a trend shows.
import { day } from "../format.js";
import { html } from "../libraries.js";
import { beforeAndAfter, useEvents } from "./events.js";
import { levelsOf, turnWords, useTurningPoints } from "./turns.js";

/**
 * @typedef {object} Mark
 * @property {string} day
 * @property {string} product
 * @property {number} at Its place among the points: 2 is the middle of the third, and 2.5 its end.
 * @property {string} sign
 * @property {string} label Short enough to stand on the chart.
 * @property {string} text
 * @property {string} colour The name of a CSS variable.
 * @property {Schemas["TurningPoint"]} [turn]
 */

/** A chart shows the latest so many turning points. */
const MOST_TURNS = 6;
/** So many marks are spelt out under the charts. */
const LISTED = 5;

/** Returns what to mark on a chart: all events, and the turning points of its series. @param {Period[]} points */
export function useMarks(points) {
  const turns = useTurningPoints().data?.turning_points ?? [];
  const events = useEvents().data ?? [];
  const place = (/** @type {Omit<Mark, "at">} */ mark) => {
    const i = points.findIndex((p) => p.from <= mark.day && mark.day <= p.to);
    if (i < 0) return [];
    const [from, to, at] = [points[i].from, points[i].to, mark.day].map(Date.parse);
    return [{ ...mark, at: i - 0.5 + (at - from) / (to - from + 864e5) }];
  };
  /** @type {(plot: import("./trend.js").Plot) => Mark[]} */
  return ({ series }) => {
    const isDrawn = (/** @type {string} */ of) =>
      series.some(({ search: s }) => (of === "stars" ? s.rated : s.by === "category" && s.subject === of && s.sentiment === "negative"));
    const short = (/** @type {string} */ of, /** @type {number} */ n) => (of === "stars" ? n.toFixed(1) : `${Math.round(100 * n)}%`);
    return [
      ...turns.filter((t) => isDrawn(t.of)).slice(0, MOST_TURNS).flatMap((turn) => place({
        day: turn.day, product: turn.product, turn, text: turn.text, sign: turn.after > turn.before ? "▲" : "▼", colour: turn.worse ? "negative" : "positive",
        label: turn.whole ? `${short(turn.of, turn.before)} → ${short(turn.of, turn.after)}` : turn.product,
      })),
      ...events.flatMap((e) => place({ day: e.day, product: e.product ?? "", sign: "⚑", label: e.name, text: `${e.name}, ${day(e.day)}`, colour: "quiet" })),
    ];
  };
}

/** The marks of some charts in words, the latest first. @param {Mark[]} marks */
export function marksList(marks) {
  const distinct = [...new Map(marks.map((mark) => [mark.text + mark.product, mark])).values()].sort((a, b) => b.day.localeCompare(a.day));
  return distinct.length > 0 && html`
    <ul class="marks">
      ${distinct.slice(0, LISTED).map((mark) => html`
        <li>
          <span class=${`sign ${mark.colour}`} aria-hidden="true">${mark.sign}</span>
          <a href=${mark.turn ? levelsOf(mark.turn) : beforeAndAfter(mark)}>${mark.turn ? turnWords(mark.turn) : html`<bdi>${mark.label}</bdi>, ${day(mark.day)}`}</a>
        </li>`)}
      ${distinct.length > LISTED && html`<li>and ${distinct.length - LISTED} earlier</li>`}
    </ul>`;
}

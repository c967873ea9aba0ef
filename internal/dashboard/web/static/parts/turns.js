// Turning points: the days around which a rating or a share of complaints changed, and stayed changed.
import { useAnswer } from "../api.js";
import { count } from "../format.js";
import { html } from "../libraries.js";
import { changed, param, params, to } from "../route.js";
import { beforeAndAfter, useEvents, useSaving } from "./events.js";
import { nothing, panel } from "./panel.js";

/** @typedef {Schemas["TurningPoint"]} TurningPoint */

const LISTED = 4;
const ON_FRONT_PAGE = 2;
const MOST_IN_NAME = 100;

export const useTurningPoints = () => useAnswer("turning-points");

/** The address that compares the two levels of a point. @param {TurningPoint} point */
export const levelsOf = (point) =>
  beforeAndAfter(point, { from: point.level_before.from, to: point.level_after.to, ...(point.of !== "stars" && { by: "category" }) });

/** The latest that are worth a line, with the latest of a rating among them. @param {TurningPoint[]} all @param {number} most */
function headlines(all, most) {
  const worthy = all.filter((p) => p.headline);
  const ofStars = worthy.findIndex((p) => p.of === "stars");
  return ofStars < most ? worthy.slice(0, most) : [...worthy.slice(0, most - 1), worthy[ofStars]];
}

/** Which way it went, in the colour of better or worse. @param {TurningPoint} point */
export const turnSign = (point) =>
  html`<span class=${`sign ${point.worse ? "negative" : "positive"}`} aria-hidden="true">${point.after > point.before ? "▲" : "▼"}</span>`;

/** The change, after its product's name unless the page is about that product alone. @param {TurningPoint} point */
export function turnWords({ product, change }) {
  return product && params("product").length !== 1 ? html`<b><bdi>${product}</bdi></b>: ${change[0].toLowerCase()}${change.slice(1)}` : change;
}

/** @param {TurningPoint} point */
function problems({ problems: all, product }) {
  return ["began", "grew", "faded"].map((moved) => {
    const some = all.filter((p) => p.moved === moved);
    const link = (/** @type {Schemas["MovedProblem"]} */ p, /** @type {number} */ i) => html`
      ${i === 0 ? "" : i < some.length - 1 ? ", " : " and "}<a href=${to("subject", { by: "problem", subject: p.id, from: null, to: null, ...(product && { product }) })}>“<bdi>${p.name}</bdi>”</a>`;
    return some.length > 0 && html`the problem${some.length > 1 && "s"} ${some.map(link)} ${moved}`;
  }).filter(Boolean).map((clause, i) => html`${i ? ", and " : ", when "}${clause}`);
}

/** @param {{points: TurningPoint[], save: import("./events.js").Save}} props */
function List({ points, save }) {
  const { data: events = [] } = useEvents();
  const line = (/** @type {TurningPoint} */ point) => {
    const { day, product, level_before: before, level_after: after } = point;
    const event = events.find((e) => e.day === day && (!e.product || e.product === product));
    const name = point.change.replace(/ (around|between) [^,]*$/, "").slice(0, MOST_IN_NAME);
    return html`
      <li key=${JSON.stringify([day, product, point.of])}>
        <p>${turnSign(point)}${turnWords(point)}${problems(point)}.</p>
        ${point.caveat && html`<p class="quiet">${point.caveat}</p>`}
        <p class="about">
          <span>${count(before.reviews)} reviews before, ${count(after.reviews)} after</span>
          <a href=${levelsOf(point)}>Before and after</a>
          ${event
            ? html`<span>⚑ <bdi>${event.name}</bdi></span>`
            : html`<button class="link editing" onClick=${() => save("POST", "events", { name, day, product }, "Marked as an event.")}>Make it an event</button>`}
        </p>
      </li>`;
  };
  return html`<ul class="dated">${points.map(line)}</ul>`;
}

/** @param {{save: import("./events.js").Save}} props */
export function TurningPoints({ save }) {
  return panel({
    id: "turns", title: "Turning points", answer: useTurningPoints(),
    show: ({ turning_points: all }) => {
      if (!all.length) return nothing(`No rating or share of complaints shows a clear and lasting change${param("from") || param("to") ? " in this time" : ""}.`);
      const points = param("all") === "turns" ? all : all.some((p) => p.headline) ? headlines(all, LISTED) : all.slice(0, LISTED);
      return html`
        <${List} points=${points} save=${save} />
        <p class="quiet">
          ${points.length < all.length && html`<a href=${changed({ all: "turns" })}>Show all ${all.length}</a>. `}
          A turning point is a day after which a figure stayed higher or lower. opine looks for them in each product's whole history.
        </p>`;
    },
  });
}

/**
 * The front page's short list, which takes no room where there is none. It also looks back before the chosen time.
 * @param {{within?: TurningPoint[]}} props The latest of those within the page's periods is listed too.
 */
export function LatestTurns({ within: [straddled] = [] }) {
  const all = useAnswer("turning-points", { from: null }).data?.turning_points ?? [];
  const [save, outcome] = useSaving();
  const latest = headlines(all, ON_FRONT_PAGE);
  const points = all.filter((p) => latest.includes(p) || (p.day === straddled?.day && p.change === straddled.change && p.product === straddled.product));
  return points.length > 0 && html`
    <section class="panel" id="turns">
      <div class="head">
        <h2>When it changed</h2>
        ${all.length > points.length && html`<a class="quiet" href=${to("changes", { all: "turns", from: null })}>All ${all.length} turning points</a>`}
      </div>
      <${List} points=${points} save=${save} />${outcome}
    </section>`;
}

/** Tells of the turning points that lie within two compared periods. @param {{now?: Period | null, turning_points: TurningPoint[]}} periods */
export function turnsWithin({ now, turning_points: points }) {
  return points.map((point) => html`
    <p class="quiet turn-within">
      ${turnSign(point)}${point.day === now?.from ? "The later period starts at a turning point. " : "A turning point falls within these periods. "}
      ${turnWords(point)}. ${point.caveat} ${point.day !== now?.from && html`<a href=${levelsOf(point)}>Before and after</a>`}
    </p>`);
}

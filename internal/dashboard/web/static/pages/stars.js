import { Shared, useAnswer, useGrouping, useRequest } from "../api.js";
import { count, counted, GROUPINGS, meanStars, period, signed } from "../format.js";
import { html, useContext } from "../libraries.js";
import { few, FEW_NOTE, figure, outcomesLast, subjectLink, tone } from "../parts/figures.js";
import { Chooser, dayField } from "../parts/filters.js";
import { GroupingTabs, menu, nothing, panel } from "../parts/panel.js";
import { table } from "../parts/table.js";
import { turnsWithin } from "../parts/turns.js";
import { change, changed, during, param, picked, withAttribute } from "../route.js";

/** @typedef {Schemas["Estimate"]} Estimate */

const LISTED = 10;
const INTERVAL_NOTE = `The true effect probably lies within the interval (95%). An effect is grey if its interval includes zero, so it may be chance. ${FEW_NOTE}`;
const PARTS_NOTE = `The true figure probably lies within the interval. A figure is grey if its interval includes zero, so it may be chance. If nothing has changed, all are grey 19 times in 20. ${FEW_NOTE}`;
const HOW_OPINIONS_COUNT = "A row lowers the mean when a larger share of reviews complains about it, or a smaller share praises it.";
const HOW_VALUES_COUNT = "A row lowers the mean when its own rating falls more than is typical, or when its share of the reviews shifts: a badly rated one grows, or a well rated one shrinks.";

export function Stars() {
  const [by, across] = [useGrouping(), param("across")];
  const shift = useAnswer("stars/shift", { by, ...picked("across", "key", "before_from", "before_to") });
  const { version } = useContext(Shared);
  const keys = useRequest("choices", across === "attribute" && param("key") ? { version, of: "key", q: param("key") } : null, 0);
  const unknownKey = keys.data?.every((c) => c.name !== param("key"));
  /** @type {[string, string][]} */
  const ways = [["", `By ${GROUPINGS[by]?.toLowerCase()}`], ["product", "By product"], ["source", "By source"], ["attribute", "By attribute"]];
  return html`
    <p class="notice">These figures show what goes together with a low rating. They do not prove what caused it.</p>
    ${panel({ id: "effects", title: "Effect on the mean rating", tools: html`<${GroupingTabs} />`, answer: useAnswer("stars", { by }), show: (s) => effects(s, by) })}
    ${panel({
      id: "shift", title: "What accounts for the change in rating", answer: shift,
      show: (s) => (unknownKey ? nothing(html`No review has an attribute called “<bdi>${param("key")}</bdi>”.`) : html`${turnsWithin(s)}${parts(s, by, across)}`),
      tools: html`
        ${menu("Divide the change", across, ways, (across) => change({ across, key: null }))}
        ${across === "attribute" && html`<${Chooser} of="key" label="Attribute's name" take=${(/** @type {string} */ key) => change({ key })} />`}
        <span class="days">
          Against ${dayField("before_from", "Earlier period from", param("before_from") || shift.data?.before?.from)}–${dayField("before_to", "Earlier period to", param("before_to") || shift.data?.before?.to)}
        </span>`,
    })}`;
}

/**
 * Columns for an estimate of each row: as a dot on its interval, and in figures.
 * @template Row
 * @param {string} title @param {Row[]} rows @param {(row: Row) => Estimate} of @returns {Column<Row>[]}
 */
function estimateColumns(title, rows, of) {
  const ends = rows.map(of).flatMap((e) => [e.low, e.high]);
  const [least, most] = [Math.min(0, ...ends), Math.max(0, ...ends)];
  const at = (/** @type {number} */ stars) => `${(100 * (stars - least)) / (most - least || 1)}%`;
  const digits = most - least < 0.5 ? 3 : 2;
  const sure = (/** @type {Estimate} */ e) => (e.low * e.high > 0 ? tone(e.stars) : "quiet");
  const picture = (/** @type {Estimate} */ e) => html`
    <span class=${`interval ${sure(e)}`} aria-hidden="true" style=${{ "--zero": at(0), "--low": at(e.low), "--high": at(e.high), "--at": at(e.stars) }}><i /></span>`;
  return [
    { title, class: "number", cell: (row) => html`<b class=${sure(of(row))}>${signed(of(row).stars, digits)}</b>` },
    { title: "", class: "wide optional", cell: (row) => picture(of(row)) },
    { title: "Interval", class: "number quiet", cell: (row) => `${signed(of(row).low, digits)} to ${signed(of(row).high, digits)}` },
  ];
}

/** @param {Schemas["Stars"]} stars @param {string} by */
function effects({ rated, mean, effects: all, named: except }, by) {
  if (!all.length) return nothing(rated ? (by === "theme" ? "Too few rated reviews mention a theme, so no effect can be measured." : "Too few rated reviews say the same thing, so no effect can be measured.") : "None of these reviews has a rating.");
  const rows = param("all") === "effects" || all.length <= LISTED + 5 ? all : [...all.slice(0, LISTED), ...all.slice(-5)];
  return html`
    <p>
      ${figure(rated, { rated: true }, counted(rated, "rated review"))} give a mean of <b>${mean.toFixed(2)}</b> stars.
      “Per review” is how many stars a review gains or loses when it has that opinion, all else being equal.
    </p>
    ${table({
      name: "Effects", rows: outcomesLast(by, rows, (e) => e.subject),
      columns: [
        { title: "Opinion", cell: (e) => html`${e.sentiment === "negative" ? (by === "problem" && e.subject ? "" : "Complaints about") : "Praise for"} ${e.subject ? subjectLink(by, e.subject, { subject: e.id }) : "anything else"}` },
        { title: "Reviews", class: "number", cell: (e) => html`${figure(e.reviews, { by, rated: true, sentiment: e.sentiment, ...(e.subject ? { subject: e.id } : { except }) })}${few(e.reviews)}` },
        { title: "Per review", class: "number", cell: (e) => html`<span title=${`${signed(e.per_review.low, 2)} to ${signed(e.per_review.high, 2)}`}>${signed(e.per_review.stars, 2)}</span>` },
        ...estimateColumns("On the mean", rows, (e) => e.on_mean),
      ],
      foot: html`${rows !== all && html`<a href=${changed({ all: "effects" })}>Show all ${all.length}</a>. `}${INTERVAL_NOTE}`,
      record: (e) => ({
        [by]: e.subject || "(others)", sentiment: e.sentiment, reviews: e.reviews, per_review: e.per_review.stars, per_review_low: e.per_review.low,
        per_review_high: e.per_review.high, on_mean: e.on_mean.stars, on_mean_low: e.on_mean.low, on_mean_high: e.on_mean.high,
      }),
    })}`;
}

/** @param {Schemas["Shift"]} shift @param {string} by @param {string} across */
function parts({ now, before, change: moved, parts: all, named: except, unexplained }, by, across) {
  if (across === "attribute" && !param("key")) return nothing("Name an attribute, such as the app's version.");
  if (!now || !before) return nothing("None of these reviews has a date, so there is no change to account for.");
  if (!now.volume.rated) return nothing(`None of the reviews of ${period(now)} has a rating.`);
  if (!moved) return nothing(`There is no rated review in ${period(before)} to compare ${period(now)} with. Choose another earlier period above.`);
  const rows = param("all") === "parts" ? all : all.slice(0, LISTED);
  const mean = (/** @type {Schemas["Stretch"]} */ s) => html`${figure(s.volume.rated, { rated: true, ...during(s) }, html`<b>${meanStars(s.volume)}</b>`)}${few(s.volume.rated)} in ${period(s)}`;
  const pair = (/** @type {string} */ title, /** @type {(p: Schemas["Part"], side: Schemas["Side"], when: Params) => Children} */ show) => ({
    title, class: "number",
    cell: (/** @type {Schemas["Part"]} */ p) => html`${show(p, p.before, { rated: true, ...during(before) })} <span class="quiet">→</span> ${show(p, p.now, { rated: true, ...during(now) })}`,
  });
  const opinions = (/** @type {string} */ title, /** @type {"positive" | "negative"} */ sentiment) =>
    pair(title, (p, side, when) => html`${figure(side[sentiment], { ...when, by, sentiment, ...(p.name ? { subject: p.id } : { except }) })}${few(side[sentiment])}`);
  const value = (/** @type {string} */ name) => (across === "attribute" ? withAttribute(param("key"), name) : { [across]: name });
  const sides = across
    ? [pair("Rated reviews", (p, side, when) => (p.name ? figure(side.reviews, { ...when, ...value(p.name) }) : count(side.reviews))), pair("Mean", (_, side) => html`${side.mean?.toFixed(2) ?? "–"}${few(side.reviews)}`)]
    : [opinions("Complaints", "negative"), ...(by === "problem" ? [] : [opinions("Praise", "positive")])];
  const isChance = moved.low * moved.high <= 0;
  return html`
    <p>
      The mean went from ${mean(before)} to ${mean(now)}: <b class=${isChance ? "" : tone(moved.stars)}>${signed(moved.stars, 2)}</b> stars${" "}
      (${signed(moved.low, 2)} to ${signed(moved.high, 2)})${isChance && ", which may be chance"}.
      Left unexplained: <b>${signed(unexplained, 2)}</b>${!isChance && `, or ${Math.round((100 * unexplained) / moved.stars)}% of the change`}.
    </p>
    ${table({
      name: "Change in rating", rows,
      columns: [
        { title: param("key") || (across ? across[0].toUpperCase() + across.slice(1) : GROUPINGS[by]), cell: (p) => (!p.name ? "All others" : across ? html`<bdi>${p.name}</bdi>` : subjectLink(by, p.name, { subject: p.id })) },
        ...sides, ...estimateColumns("Accounts for", rows, (p) => p),
      ],
      foot: html`${rows.length < all.length && html`<a href=${changed({ all: "parts" })}>Show all ${all.length}</a>. `}${across ? HOW_VALUES_COUNT : HOW_OPINIONS_COUNT} ${PARTS_NOTE}`,
      record: (p) => ({ name: p.name || "(others)", stars: p.stars, low: p.low, high: p.high, whole_change: moved.stars, unexplained }),
    })}`;
}

import { categoryLabel } from "../categories.js";
import { count, FEW, net, signed } from "../format.js";
import { html } from "../libraries.js";
import { behind, to } from "../route.js";

export const FEW_NOTE = `† Fewer than ${FEW} reviews.`;

/** Marks a figure that rests on few reviews. @param {number} reviews */
export const few = (reviews) => reviews > 0 && reviews < FEW && html`<abbr class="few" title=${`Only ${reviews}: read with care`}>†</abbr>`;

/** A figure that leads to its reviews. A test follows every such link, and expects that many. @param {number} reviews @param {Params} search @param {Children} text */
export const figure = (reviews, search, text = count(reviews)) =>
  reviews ? html`<a class="figure" data-reviews=${reviews} href=${behind(search)}>${text}</a>` : html`<span class="quiet">${text}</span>`;

/** A link to a subject's page. Give its id as `more.subject`, so that the link outlasts its name. @param {string} by @param {string} subject @param {Params} more */
export const subjectLink = (by, subject, more = {}) =>
  html`<a href=${to("subject", { by, subject, ...more })}><bdi>${by === "category" ? categoryLabel(subject) : subject}</bdi></a>`;

/**
 * Moves to the end the categories that follow from the others, and that nobody can act on.
 * @template Row @param {string} by @param {Row[]} rows @param {(row: Row) => string} name
 */
export function outcomesLast(by, rows, name) {
  const late = (/** @type {Row} */ row) => Number(by === "category" && ["overall", "loyalty"].includes(name(row)));
  return rows.toSorted((a, b) => late(a) - late(b));
}

/** Complaints to the left and praise to the right, on a scale whose end is `most`. @param {Tally} tally @param {number} most @param {Params} search */
export function bars(tally, most, search) {
  const side = (/** @type {"negative" | "positive"} */ sentiment) => html`
    <span class=${`side ${sentiment}`}>
      <i style=${{ width: `calc((100% - var(--label)) * ${tally[sentiment] / (most || 1)})` }} />
      ${figure(tally[sentiment], { ...search, sentiment })}
    </span>`;
  return html`<span class="bars" style=${{ "--label": `${count(most).length + 1}ch` }}>${side("negative")}${side("positive")}</span>`;
}

export const barsTitle = () => html`<span class="bars"><span class="side negative">Negative</span><span class="side positive">Positive</span></span>`;

/** @param {Tally[]} tallies */
export const longest = (tallies) => tallies.reduce((most, t) => Math.max(most, t.positive, t.negative), 0);

/** @param {number} n Above 0 is good. */
export const tone = (n) => (n > 0 ? "positive" : n < 0 ? "negative" : "");

/** @param {Tally} tally @param {Params} search */
export function netFigure(tally, search) {
  const value = net(tally);
  return value === null ? "–" : html`${figure(tally.reviews, search, html`<b class=${tone(value)}>${signed(value)}</b>`)}${few(tally.reviews)}`;
}

export const NET_NOTE = "Net runs from −100, if every review that mentions it complains, to +100, if every one praises it.";

/**
 * The columns that any list of tallies has.
 * @template {Tally} Row
 * @param {Row[]} rows @param {(row: Row) => Params} search @returns {Column<Row>[]}
 */
export function tallyColumns(rows, search) {
  const most = longest(rows);
  return [
    { title: "Reviews", class: "number optional", cell: (row) => figure(row.reviews, search(row)) },
    { title: barsTitle(), class: "wide", cell: (row) => bars(row, most, search(row)) },
    { title: "Net", class: "number", cell: (row) => netFigure(row, search(row)) },
  ];
}

/** @param {Tally} tally */
export const tallyRecord = (tally) =>
  ({ reviews: tally.reviews, positive: tally.positive, neutral: tally.neutral, negative: tally.negative, mentions: tally.mentions, net: net(tally) });

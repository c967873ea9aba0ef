import { day } from "../format.js";
import { html } from "../libraries.js";
import { changed, param } from "../route.js";

/** @typedef {Schemas["Mark"]} Mark */
/** @typedef {Schemas["Range"]} Range */

/** @type {Record<string, string>} */
export const UNSCORED = { empty: "Empty", failed: "Failed", unsupported_language: "In another language" };

/** Longer reviews are folded, in code points. */
const FOLD = 600;

/** Where a text has the words that the page's search asks for. @param {string[]} characters @returns {Range[]} */
function searched(characters) {
  const folded = (/** @type {string[]} */ some) => some.map((c) => c.toLowerCase());
  const text = folded(characters);
  return (param("q").match(/["“][^"“”]+["”]|[^\s"“”]+/g) ?? []).flatMap((term) => {
    const word = folded([...term.replace(/["“”]/g, "")]);
    return text.flatMap((_, start) => (word.every((c, i) => text[start + i] === c) ? [{ start, end: start + word.length }] : []));
  });
}

/** A stretch of text with its aspects and opinions marked. Offsets count code points. @param {string[]} characters @param {Range} range @param {Mark[]} marks */
function marked(characters, range, marks) {
  const words = searched(characters);
  const spans = [...words, ...marks.flatMap((m) => [m.aspect, m.opinion])];
  const edges = [...new Set([range, ...spans].flatMap((s) => [s.start, s.end]))].filter((e) => range.start <= e && e <= range.end).sort((a, b) => a - b);
  return edges.slice(1).map((end, i) => {
    const within = (/** @type {Range} */ span) => span.start <= edges[i] && end <= span.end;
    const plain = characters.slice(edges[i], end).join("");
    const text = words.some(within) ? html`<span class="searched">${plain}</span>` : plain;
    const [opinion, aspect] = [marks.find((m) => within(m.opinion)), marks.find((m) => within(m.aspect))];
    if (opinion) return html`<mark class=${opinion.sentiment} title=${`${opinion.name || "Overall"}: ${opinion.sentiment}`}>${text}</mark>`;
    return aspect ? html`<b class="aspect">${text}</b>` : text;
  });
}

/** @param {Schemas["Review"]} review */
export function wholeText(review) {
  const characters = [...review.text];
  return html`<p class="text" dir="auto">${marked(characters, { start: 0, end: characters.length }, review.marks)}</p>`;
}

/** The sentences that a search hit. @param {Schemas["Review"]} review */
function quotes(review) {
  const [characters, hits] = [[...review.text], review.marks.filter((m) => m.hit)];
  const sentences = new Map(hits.map((m) => [m.sentence.start, m.sentence]));
  return [...sentences.values()].map((sentence, i) => html`${i > 0 && " … "}${marked(characters, sentence, hits)}`);
}

/** The start of a long review, or the part with a searched word. It is null for a short one. @param {Schemas["Review"]} review */
function excerpt(review) {
  const characters = [...review.text];
  if (characters.length <= FOLD) return null;
  const wordEdge = (/** @type {number} */ at) => Math.max(at - 30, characters.lastIndexOf(" ", at));
  const start = Math.max(0, wordEdge((searched(characters)[0]?.start ?? 0) - FOLD / 4));
  const end = start + FOLD > characters.length ? characters.length : wordEdge(start + FOLD / 2);
  return [start > 0 && "…", marked(characters, { start, end }, review.marks), end < characters.length && " …"];
}

/** @param {Schemas["Review"]} review */
function card(review) {
  const hits = quotes(review);
  const short = hits.length ? hits : excerpt(review);
  const facts = [
    review.stars !== null && html`<span aria-label=${`${review.stars} stars out of 5`}>★ ${Number(review.stars.toFixed(1))}</span>`,
    review.product && html`<a href=${changed({ product: review.product })}><bdi>${review.product}</bdi></a>`,
    review.source && html`<bdi>${review.source}</bdi>`,
    review.date ? day(review.date) : "Undated",
    UNSCORED[review.status],
  ];
  const whole = html`
    ${wholeText(review)}
    <p class="facts">
      ${Object.entries(review.attributes).map(([name, value]) => html`<span><bdi>${name}</bdi>: <bdi>${value}</bdi></span>`)}
      <span>id: <bdi>${review.id}</bdi></span>
    </p>`;
  return html`
    <li class="review" key=${`${review.topic} ${review.id}`}>
      <p class="facts">${facts.map((fact) => fact && html`<span>${fact}</span>`)}</p>
      ${short ? html`<details><summary><span class="text" dir="auto">${short}</span></summary>${whole}</details>` : whole}
    </li>`;
}

/** @param {Schemas["Review"][]} reviews */
export const reviewList = (reviews) => html`<ul class="reviews">${reviews.map(card)}</ul>`;

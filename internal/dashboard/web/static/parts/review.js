import { Correcting } from "../corrections/editor.js";
import { day } from "../format.js";
import { html } from "../libraries.js";
import { changed } from "../route.js";
import { Standing } from "../trust/review.js";
import { label, tags, tone } from "./finding.js";
import { searched } from "./searched.js";

/** @typedef {Schemas["Mark"]} Mark */
/** @typedef {Schemas["Range"]} Range */

/** @type {Record<string, string>} */
export const UNSCORED = { empty: "Empty", failed: "Failed", unsupported_language: "In another language" };

/** Longer reviews are folded, in code points. */
const FOLD = 600;
/** About so many are shown on each side of a searched word. */
const AROUND = 40;

/** @param {Range} outer @param {Range} inner */
const covers = (outer, inner) => outer.start <= inner.start && inner.end <= outer.end;

/** Cuts a range wherever one of the spans starts or ends. @param {Range} range @param {Range[]} spans @returns {Range[]} */
function cut(range, spans) {
  const inside = spans.flatMap((s) => [s.start, s.end]).filter((edge) => range.start < edge && edge < range.end);
  const edges = [...new Set([range.start, ...inside, range.end])].sort((a, b) => a - b);
  return edges.slice(1).map((end, i) => ({ start: edges[i], end }));
}

/**
 * A stretch of text with its findings' phrases marked, and their aspects in bold, also inside a phrase.
 * Where phrases overlap, the shorter shows. Offsets count code points.
 * @param {string[]} characters @param {Range} range @param {Mark[]} marks
 */
function marked(characters, range, marks) {
  const [words, aspects] = [searched(characters), marks.map((m) => m.aspect)];
  const styled = (/** @type {Range} */ piece) => {
    const plain = characters.slice(piece.start, piece.end).join("");
    const text = words.some((word) => covers(word, piece)) ? html`<span class="searched">${plain}</span>` : plain;
    return aspects.some((aspect) => covers(aspect, piece)) ? html`<b class="aspect">${text}</b>` : text;
  };
  const length = (/** @type {Mark} */ m) => m.opinion.end - m.opinion.start;
  const shortestFirst = [...marks].sort((a, b) => length(a) - length(b));
  return cut(range, marks.map((m) => m.opinion)).map((stretch) => {
    const text = cut(stretch, [...words, ...aspects]).map(styled);
    const mark = shortestFirst.find((m) => covers(m.opinion, stretch));
    return mark ? html`<mark class=${tone(mark)} title=${mark.name ? `${label(mark)} (${mark.name})` : label(mark)}>${text}</mark>` : text;
  });
}

/** @param {Schemas["Review"]} review */
export function wholeText(review) {
  const characters = [...review.text];
  return html`<p class="text" dir="auto">${marked(characters, { start: 0, end: characters.length }, review.marks)}</p>`;
}

/** @param {string} text @param {Schemas["SentenceFinding"][]} points */
export function markedSentence(text, points) {
  const characters = [...text];
  const marks = /** @type {Mark[]} */ (/** @type {unknown} */ (points.map((p) => ({ ...p, opinion: p.phrase }))));
  return html`<p class="text" dir="auto">${marked(characters, { start: 0, end: characters.length }, marks)}</p>`;
}

/** The sentences that a search hit, and a stretch around each searched word that is in none of them. @param {Schemas["Review"]} review */
function quotes(review) {
  const [characters, hits, bare] = [[...review.text], review.marks.filter((m) => m.hit), review.without_aspect ?? []];
  const shown = [...hits.map((m) => m.sentence), ...bare];
  if (!shown.length) return [];
  const spelling = (/** @type {Range} */ word) => characters.slice(word.start, word.end).join("").toLowerCase();
  const words = searched(characters);
  for (const word of words) {
    if (words.some((same) => spelling(same) === spelling(word) && shown.some((range) => covers(range, same)))) continue;
    const after = characters.indexOf(" ", word.end + AROUND);
    const start = Math.max(word.start - 2 * AROUND, characters.lastIndexOf(" ", Math.max(0, word.start - AROUND)) + 1);
    shown.push({ start: Math.min(start, word.start), end: Math.min(after < 0 ? characters.length : after, word.end + 2 * AROUND) });
  }
  return merged(shown).map((range, i) => {
    const text = marked(characters, range, hits);
    return html`${i > 0 && " … "}${bare.some((sentence) => covers(sentence, range)) ? html`<span class="bare">${text}</span>` : text}`;
  });
}

/** Makes one of ranges that overlap, and puts them in order. @param {Range[]} ranges */
function merged(ranges) {
  /** @type {Range[]} */
  const all = [];
  for (const range of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = all.at(-1);
    if (last && range.start < last.end) last.end = Math.max(last.end, range.end);
    else all.push({ ...range });
  }
  return all;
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
  const about = [
    review.stars !== null && html`<span aria-label=${`${review.stars} stars out of 5`}>★ ${Number(review.stars.toFixed(1))}</span>`,
    review.product && html`<a href=${changed({ product: review.product })}><bdi>${review.product}</bdi></a>`,
    review.source && html`<bdi>${review.source}</bdi>`,
    review.date ? day(review.date) : "Undated",
    UNSCORED[review.status],
    review.corrected && html`<span class="corrected">Corrected or confirmed</span>`,
  ];
  const whole = html`
    ${wholeText(review)}
    ${tags(review.marks)}
    <p class="about">
      ${Object.entries(review.attributes).map(([name, value]) => html`<span><bdi>${name}</bdi>: <bdi>${value}</bdi></span>`)}
      <span>id: <bdi>${review.id}</bdi></span>
    </p>`;
  return html`
    <li class="review" key=${`${review.topic} ${review.id}`}>
      <p class="about">${about.map((item) => item && html`<span>${item}</span>`)}<${Standing} review=${review} /></p>
      ${!short ? whole : html`
        <details>
          <summary><span class="text" dir="auto">${short}</span>${tags(review.marks.filter((m) => m.hit || !hits.length))}</summary>
          ${whole}
        </details>`}
      ${review.status === "scored" && html`<${Correcting} topic=${review.topic} id=${review.id} />`}
    </li>`;
}

/** @param {Schemas["Review"][]} reviews */
export const reviewList = (reviews) => html`<ul class="reviews">${reviews.map(card)}</ul>`;

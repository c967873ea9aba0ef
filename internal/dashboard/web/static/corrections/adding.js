import { CATEGORIES } from "../categories.js";
import { html, useState } from "../libraries.js";

/** @typedef {Schemas["Range"]} Range */

/** What a finding can be to a reader. @type {[string, string][]} */
export const SIDES = [["negative", "Complaint"], ["positive", "Praise"], ["request", "Request"], ["neutral", "Neutral"]];

/** The kind or the sentiment that one of those stands for. @param {string} side */
export const namesOf = (side) => (side === "request" ? { kind: "request" } : side === "neutral" ? { kind: "opinion", sentiment: side } : { sentiment: side });

/**
 * Choosing a word selects it, choosing another selects all between the two, and choosing a selected word clears them.
 * @param {Range | undefined} selected @param {Range} word @returns {Range | undefined}
 */
function withWord(selected, word) {
  if (!selected) return word;
  if (selected.start <= word.start && word.end <= selected.end) return undefined;
  return { start: Math.min(selected.start, word.start), end: Math.max(selected.end, word.end) };
}

/** A sentence's words as buttons, which work by touch and by keyboard too. @param {{sentence: Schemas["OpenSentence"], selected?: Range, select: (range?: Range) => void, name: string, children: Children}} props */
function Words({ sentence, selected, select, name, children }) {
  const characters = [...sentence.text];
  return html`
    <fieldset class=${`picker ${name}`}>
      <legend>${children}</legend>
      <span dir="auto">
        ${sentence.words.map((w) => html`
          <button type="button" aria-pressed=${!!selected && selected.start <= w.start && w.end <= selected.end} onClick=${() => select(withWord(selected, w))}>
            ${characters.slice(w.start, w.end).join("")}
          </button>`)}
      </span>
    </fieldset>`;
}

/** @param {{sentence: Schemas["OpenSentence"], add: (finding: object) => void, cancel: () => void}} props */
export function NewFinding({ sentence, add, cancel }) {
  const [phrase, setPhrase] = useState(/** @type {Range | undefined} */ (undefined));
  const [aspect, setAspect] = useState(/** @type {Range | undefined} */ (undefined));
  const submit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const { side, kind, category } = Object.fromEntries(new FormData(/** @type {HTMLFormElement} */ (event.currentTarget)));
    add({ phrase, aspect, category, kind, ...namesOf(String(side)) });
  };
  return html`
    <form class="adding" onSubmit=${submit}>
      <${Words} name="phrase" sentence=${sentence} selected=${phrase} select=${setPhrase}>Choose the first and the last word that make the point, as in “never came”<//>
      <${Words} name="subject" sentence=${sentence} selected=${aspect} select=${setAspect}>What it is about, as in “parcel”, if the sentence says<//>
      <p class="actions">
        <select name="side" aria-label="What it is">${SIDES.map(([value, label]) => html`<option value=${value}>${label}</option>`)}</select>
        <select name="kind" aria-label="Its kind"><option value="fact">A fact</option><option value="opinion">An opinion</option></select>
        <select name="category" aria-label="Its category" required>
          <option value="">Choose a category</option>
          ${CATEGORIES.map((c) => html`<option value=${c.name} title=${c.covers}>${c.label}</option>`)}
        </select>
        <button class="primary" disabled=${!phrase}>Add</button>
        <button type="button" onClick=${cancel}>Cancel</button>
      </p>
    </form>`;
}

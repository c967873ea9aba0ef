import { send, useRequest } from "../api.js";
import { CATEGORIES, categoryLabel } from "../categories.js";
import { html, useState } from "../libraries.js";
import { tone } from "../parts/finding.js";
import { Failure, menu } from "../parts/panel.js";
import { markedSentence } from "../parts/review.js";
import { NewFinding, SIDES, namesOf } from "./adding.js";

/** @typedef {Schemas["SentenceFinding"]} Point */
/** @typedef {Schemas["OpenSentence"]} Sentence */

/** @type {[string, string][]} */
const KINDS = [["opinion", "An opinion"], ["fact", "A fact"]];

/** A review's button that opens its editor. @param {{topic: string, id: string}} props */
export function Correcting({ topic, id }) {
  const [open, setOpen] = useState(false);
  return html`
    <button class="plain correct editing" aria-expanded=${open} onClick=${() => setOpen(!open)}>${open ? "Done correcting" : "Correct this"}</button>
    ${open && html`<${Editor} topic=${topic} id=${id} />`}`;
}

/**
 * A review's sentences, each with the controls that correct it.
 * @param {{topic: string, id: string, known?: Schemas["OpenReview"], inDoubt?: string[], onSaved?: () => void}} props
 * `known` is the review as it was just read. With `inDoubt`, the other sentences are shown only for their context.
 */
export function Editor({ topic, id, known, inDoubt, onSaved }) {
  const [saves, setSaves] = useState(0);
  const [failure, setFailure] = useState({ hash: "", message: "" });
  const answer = useRequest("corrections/review", known && !saves ? null : { topic, id }, saves);
  const review = answer.data ?? known;
  if (!review) return answer.error ? html`<${Failure} answer=${answer} />` : html`<p class="loading" role="status" aria-busy="true">Loading…</p>`;

  /** @param {Sentence} sentence @param {string} path @param {object} body */
  const save = async (sentence, path, body) => {
    const message = await send("POST", path, body).then(() => "", (error) => error.message);
    setFailure({ hash: sentence.hash, message });
    setSaves((n) => n + 1);
    onSaved?.();
    return !message;
  };
  return html`
    <ol class="sentences">
      ${review.sentences.map((s) => html`
        <${OneSentence} key=${s.hash} sentence=${s} context=${inDoubt && !inDoubt.includes(s.hash)}
          error=${failure.hash === s.hash && failure.message}
          correct=${(/** @type {string} */ action, /** @type {object=} */ finding) => save(s, "corrections", { topic, id, sentence: s.hash, action, finding })}
          undo=${() => save(s, "edits/undo", { edit: s.last_edit })} />`)}
    </ol>`;
}

/** @typedef {(action: string, finding?: object) => Promise<boolean>} Correct */

/** @param {{sentence: Sentence, context?: boolean, error: string | false, correct: Correct, undo: () => void}} props */
function OneSentence({ sentence, context, error, correct, undo }) {
  const [adding, setAdding] = useState(false);
  const [unfolded, setUnfolded] = useState(false);
  const text = markedSentence(sentence.text, sentence.findings);
  if (context && !unfolded && !sentence.checked) {
    return html`<li class="context">${text}<button class="plain editing" onClick=${() => setUnfolded(true)}>Correct this</button></li>`;
  }
  const add = async (/** @type {object} */ finding) => setAdding(!(await correct("add", finding)));
  return html`
    <li>
      ${text}
      ${sentence.findings.map((p) => finding(sentence, p, correct))}
      ${error && html`<p class="notice error" role="alert">${error}</p>`}
      ${adding ? html`<${NewFinding} sentence=${sentence} add=${add} cancel=${() => setAdding(false)} />` : html`
        <p class="actions">
          <button class="add editing" onClick=${() => setAdding(true)}>Add a finding</button>
          ${sentence.checked
            ? html`<span class="state" role="status">${sentence.changed ? "Corrected" : "Confirmed"}</span><button class="undo editing" onClick=${undo}>Undo</button>`
            : html`<button class="confirm editing" onClick=${() => correct("confirm")}>${sentence.findings.length ? "Looks right" : "Nothing to find"}</button>`}
        </p>`}
    </li>`;
}

/** @param {Sentence} sentence @param {Point} point @param {Correct} correct */
function finding(sentence, point, correct) {
  const place = { aspect: point.aspect, phrase: point.phrase };
  const words = (/** @type {Schemas["Range"]=} */ range) => [...sentence.text].slice(range?.start ?? 0, range?.end ?? 0).join("");
  const change = (/** @type {object} */ names) => correct("change", { ...place, ...names });
  const [phrase, aspect, side] = [words(point.phrase), words(point.aspect), tone(point)];
  const category = point.category ?? "";
  /** @type {[string, string][]} */
  const categories = CATEGORIES.map((c) => [c.name, c.label]);
  if (!CATEGORIES.some((c) => c.name === category)) categories.unshift([category, categoryLabel(category) || "No category"]);
  return html`
    <div class="point" key=${JSON.stringify(place)}>
      <span class="words" dir="auto">${aspect && html`<b class="aspect">${aspect}</b>: `}<mark class=${side}>${phrase}</mark></span>
      <span class="names editing">
        ${menu(`What “${phrase}” is`, side, SIDES, (chosen) => change(namesOf(chosen)))}
        ${["negative", "positive"].includes(side) && menu(`The kind of “${phrase}”`, point.kind ?? "", KINDS, (kind) => change({ kind }))}
        ${menu(`The category of “${phrase}”`, category, categories, (chosen) => change({ category: chosen }))}
        <button class="remove" aria-label=${`Remove “${phrase}”`} onClick=${() => correct("remove", place)}>Remove</button>
      </span>
    </div>`;
}

// Renaming, merging and hiding problems. Each is one operation, which can be undone.
import { send, Shared, useRequest } from "../api.js";
import { categoryLabel } from "../categories.js";
import { html, useContext, useRef, useState } from "../libraries.js";
import { Dialog, once } from "../parts/dialog.js";
import { outcomeNotice } from "../parts/outcome.js";
import { submitted } from "../parts/panel.js";

/**
 * `apply` resolves to why an operation was refused, or to nothing. `made` counts the changes, and `outcome` tells of the last.
 * @typedef {{apply: (operation: Schemas["ProblemOperation"], done: string) => Promise<string | undefined>, made: number, outcome: Children}} Edits
 */

/** @returns {Edits} */
export function useProblemEdits() {
  const [made, setMade] = useState(0);
  const [last, setLast] = useState(/** @type {import("../parts/outcome.js").Told} */ ({}));
  const busy = useRef(false);
  /** @type {(path: string, body: object, done: string) => Promise<string | undefined>} */
  const post = async (path, body, done) => {
    if (busy.current) return "The last change is still being saved.";
    busy.current = true;
    try {
      const { edit } = await send("POST", path, body);
      setLast({ text: done, undo: path === "edits/undo" ? undefined : () => post("edits/undo", { edit }, "Undone.") });
      setMade((n) => n + 1);
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      setLast({ text: message, failed: true });
      return message;
    } finally {
      busy.current = false;
    }
  };
  const outcome = outcomeNotice(last, () => setLast({}));
  return { apply: (operation, done) => post("problems/edits", operation, done), made, outcome };
}

/** @param {{problem: Schemas["Priority"], edits: Edits, close: () => void}} props */
export function EditProblem({ problem, edits, close }) {
  const { version } = useContext(Shared);
  const [refusal, setRefusal] = useState("");
  const [sought, setSought] = useState("");
  const others = useRequest("problems/similar", { version, problem: problem.id, q: sought }, 0);
  /** @type {(operation: Omit<Schemas["ProblemOperation"], "problem"> & {problem?: string}, done: string) => Promise<void>} */
  const apply = async (operation, done) => {
    const why = await edits.apply({ problem: problem.id, ...operation }, done);
    if (why) setRefusal(why);
    else close();
  };
  const rename = (/** @type {string} */ name) => apply({ action: "rename", name }, name.trim() ? `Renamed to “${name.trim()}”.` : "It is named in a customer's words again.");
  return html`
    <${Dialog} title=${html`Edit “<bdi>${problem.name}</bdi>”`} close=${close}>
      <div class="edit-problem">
        ${refusal && html`<p class="notice error" role="alert">${refusal}</p>`}
        <h3>Name</h3>
        <form onSubmit=${submitted(rename)}>
          <input name="text" aria-label="Name" maxlength="100" defaultValue=${problem.name} />
          <button class="primary">Rename</button>
        </form>
        ${problem.renamed && html`<p><button onClick=${once(() => rename(""))}>Use a customer's words again</button></p>`}
        <h3>Merge another into it</h3>
        <input type="search" aria-label="Find a problem" placeholder="Find by name. The most similar are listed" onInput=${(/** @type {{target: HTMLInputElement}} */ e) => setSought(e.target.value)} />
        ${others.error && html`<p class="notice error" role="alert">${others.error}</p>`}
        ${others.data?.length === 0 && html`<p class="quiet">No other problem was found.</p>`}
        ${choices((others.data ?? []).map((o) => ({ ...o, note: categoryLabel(o.category) })), "Merge",
          (o) => apply({ action: "merge", problem: o.id, into: problem.id }, `Merged “${o.name}” into “${problem.name}”.`))}
        ${problem.merged.length > 0 && html`
          <h3>Merged into it</h3>
          ${choices(problem.merged, "Separate", (o) => apply({ action: "separate", problem: o.id }, `Separated “${o.name}”.`))}`}
        <h3>Hide</h3>
        <p class="quiet">A hidden problem is left out of lists, digests and alerts, for everyone. Its findings still count in their categories.</p>
        <p><button onClick=${once(() => apply({ action: "hide" }, `Hid “${problem.name}”.`))}>Hide</button></p>
      </div>
    <//>`;
}

/** @param {Schemas["Reference"][]} hidden @param {Edits} edits */
export const hiddenProblems = (hidden, edits) => hidden.length > 0 && html`
  <details id="hidden-problems">
    <summary>${hidden.length} hidden</summary>
    ${choices(hidden, "Show", (p) => edits.apply({ action: "show", problem: p.id }, `“${p.name}” shows again.`))}
  </details>`;

/** @template {Schemas["Reference"] & {note?: string}} Row @param {Row[]} rows @param {string} verb @param {(row: Row) => unknown} act */
const choices = (rows, verb, act) => html`
  <ul class="choices">
    ${rows.map((row) => html`
      <li key=${row.id}>
        <span><bdi>${row.name}</bdi> <small class="quiet">${row.note}</small></span>
        <button class="editing" aria-label=${`${verb} ${row.name}`} onClick=${once(() => act(row))}>${verb}</button>
      </li>`)}
  </ul>`;

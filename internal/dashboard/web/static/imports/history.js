import { send } from "../api.js";
import { count, counted, moment } from "../format.js";
import { html, useState } from "../libraries.js";
import { Dialog, once } from "../parts/dialog.js";
import { nothing, panel } from "../parts/panel.js";
import { table } from "../parts/table.js";
import { changed, param, query } from "../route.js";
import { user } from "../user.js";

/** @typedef {Schemas["ListedImport"]} Import */

const LISTED = 25;

/** @param {{answer: Answer<Reply<"imports">>, poll: () => void}} props */
export function History({ answer, poll }) {
  const [toUndo, setToUndo] = useState(/** @type {Import | null} */ (null));
  const close = () => {
    setToUndo(null);
    poll();
  };
  /** @type {Column<Import>} */
  const undo = {
    title: "", class: "number",
    cell: (one) => !one.undone && html`<button aria-label=${`Undo the import of ${one.file}`} onClick=${() => setToUndo(one)}>Undo</button>`,
  };
  const show = (/** @type {Reply<"imports">} */ { imports }) => {
    if (!imports.length) return nothing("Nothing has been imported yet.");
    const rows = param("all") ? imports : imports.slice(0, LISTED);
    return table({
      name: "Imports", rows,
      columns: [
        { title: "File", cell: (one) => html`<bdi class=${one.undone ? "undone" : null}>${one.file}</bdi><small>${moment(one.at)}${one.author && html` by <bdi>${one.author}</bdi>`}</small>` },
        { title: "Reviews", class: "number", cell: (one) => count(one.reviews) },
        { title: "State", class: "state", cell: (one) => state(one, one === imports[0]) },
        ...(user.may_import ? [undo] : []),
      ],
      foot: rows.length < imports.length && html`<a href=${changed({ all: true })}>Show all ${count(imports.length)}</a>`,
      record: ({ id, file, at, author, reviews, rejected, state }) => ({ id, file, at, author, reviews, rejected, state }),
    });
  };
  return html`${panel({ id: "history", title: "History", answer, show })}${toUndo && html`<${Undo} one=${toUndo} close=${close} />`}`;
}

/** @param {Import} one @param {boolean} latest */
function state(one, latest) {
  const bar = (/** @type {string} */ doing, /** @type {number} */ done, /** @type {number} */ all) =>
    html`${doing} ${count(done)} of ${count(all)}<progress aria-label=${doing} max=${all} value=${done} />`;
  const leftOut = one.rejected > 0 && html`<small>${counted(one.rejected, "row")} could not be read</small>`;
  return {
    sending: bar("Read", one.reviews + one.rejected, one.rows),
    scoring: bar("Scored", one.scored, one.reviews),
    done: html`Done${latest && html`. <a href=${query({})}>See what they say</a>`}${leftOut}`,
    interrupted: html`<span class="negative">Stopped after ${count(one.reviews)} of ${counted(one.rows, "row")}</span><small>Import the file again to finish, and no review counts twice. Or undo this part.</small>`,
    undoing: html`Being undone<progress aria-label="Being undone" />`,
    undone: html`<span class="quiet">Undone</span>`,
  }[one.state];
}

/** @param {{one: Import, close: () => void}} props */
function Undo({ one, close }) {
  const [error, setError] = useState("");
  const undo = () => send("POST", `imports/${encodeURIComponent(one.id)}/undo`, {}).then(close, (failure) => setError(failure.message));
  return html`
    <${Dialog} title=${html`Undo the import of <bdi>${one.file}</bdi>?`} close=${close}>
      <p>The reviews that it added are removed, and those that it replaced come back. Other imports and later edits stay as they are.</p>
      <p>To have these reviews again, you will need the file.</p>
      ${error && html`<p class="notice error" role="alert">${error}</p>`}
      <p id="undo-actions"><button onClick=${close}>Keep it</button><button class="primary" onClick=${once(undo)}>Undo the import</button></p>
    <//>`;
}

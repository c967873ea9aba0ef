import { address, send } from "../api.js";
import { counted, day } from "../format.js";
import { html, useEffect, useRef, useState } from "../libraries.js";
import { once } from "../parts/dialog.js";
import { unreadNotice } from "../parts/unread.js";
import { choices, controls } from "./choices.js";
import { sentence, size, withFields } from "./words.js";

/** @typedef {Schemas["Reading"]} Reading */
/** @typedef {Schemas["FilePreview"]} FilePreview */

/** An upload, read again whenever a choice changes. The last preview stays meanwhile. @param {string} id */
function useUpload(id) {
  const [state, setState] = useState(/** @type {{upload?: Schemas["Upload"], reading?: Reading, busy: boolean, error?: string}} */ ({ busy: true }));
  // Choices go one after another, so the server ends on the last. Only the answer to that one shows.
  const asking = useRef({ turn: 0, queue: Promise.resolve() }).current;
  const read = (/** @type {Reading=} */ reading) => {
    const turn = ++asking.turn;
    setState((last) => ({ ...last, reading, busy: true, error: undefined }));
    asking.queue = asking.queue.then(async () => {
      for (let choices = reading; turn === asking.turn; choices = undefined) {
        /** @type {Schemas["Upload"]} */
        const upload = await (choices ? send("PUT", `uploads/${encodeURIComponent(id)}`, choices) : current(id));
        if (turn !== asking.turn) return;
        if (upload.preview) return setState({ upload, reading: upload.preview.reading, busy: false });
        setState((last) => ({ ...last, upload: last.upload ?? upload }));
      }
    }).catch((error) => setState((last) => ({ ...last, busy: false, error: error.message })));
  };
  useEffect(() => {
    read(undefined);
    return () => void asking.turn++;
  }, []);
  return { ...state, read };
}

/** @param {string} id */
async function current(id) {
  const response = await fetch(address(`uploads/${encodeURIComponent(id)}`)).catch(() => null);
  const body = await response?.json().catch(() => null);
  if (!response?.ok) throw new Error(sentence(body?.detail ?? "the dashboard's server is out of reach"));
  return body;
}

/** An upload's first reviews beside its columns, until it is imported or discarded. @param {{id: string, close: () => void}} props */
export function Preview({ id, close }) {
  const { upload, reading: chosen, busy, error, read } = useUpload(id);
  const [sending, setSending] = useState(/** @type {{under_way?: boolean, error?: string}} */ ({}));
  const preview = upload?.preview;
  const reading = chosen ?? preview?.reading ?? {};
  const choose = (/** @type {Reading} */ change) => read({ ...reading, ...change });
  const path = `uploads/${encodeURIComponent(id)}`;
  const start = () => {
    setSending({ under_way: true });
    send("POST", `${path}/import`, {}).then(close, (failure) => setSending({ error: failure.message }));
  };
  const discard = () => send("DELETE", path, {}).then(close, close); // One that is left behind goes by itself.
  const readable = !!preview && !preview.error && !preview.doubt;
  const all = preview ? controls(preview, reading, choose) : {};
  // An error's own controls stand beside it.
  const askedFor = [...new Set([...(preview?.error ?? "").matchAll(/--([a-z-]+)/g)].map(([, flag]) => flag))].filter((flag) => Object.hasOwn(all, flag));
  return html`
    <section class="panel" id="upload" aria-busy=${busy || !!sending.under_way}>
      <div class="head">
        <h2><bdi>${upload?.name ?? "Your file"}</bdi> <small>${[upload && size(upload.bytes), preview?.format].filter(Boolean).join(", ")}</small></h2>
        <p class="actions">
          <button onClick=${discard}>Cancel</button>
          <button class="primary" disabled=${busy || !readable || !!error || sending.under_way} onClick=${once(start)}>
            ${busy ? "Reading…" : readable ? `Import ${contents(preview)}` : "Import"}
          </button>
        </p>
      </div>
      ${(error || sending.error) && html`<p class="notice error" role="alert">${error || sending.error} ${error && html`<button onClick=${() => read(chosen)}>Try again</button>`}</p>`}
      ${!preview && !error && html`<p class="loading" role="status">Reading the whole file. Nothing is imported yet…</p>`}
      ${preview?.remembered_from && html`
        <p class="notice" id="remembered">These are the choices that were made for <bdi>${preview.remembered_from}</bdi>, which had the same columns.<button onClick=${() => read({})}>Start afresh</button></p>`}
      ${preview?.error && html`
        <div class="notice error" role="alert">
          ${preview.error.split("\n").filter((line) => !/^Try: --date-order/.test(line)).map((line) => html`<p>${sentence(withFields(line))}</p>`)}
          ${askedFor.length > 0 && html`<div class="choices">${askedFor.map((flag) => all[flag])}</div>`}
        </div>`}
      ${preview?.doubt && doubt(preview.doubt, (columns) => choose({ columns: { ...reading.columns, ...columns } }))}
      ${preview && html`
        <div class="reading">
          ${choices(all, askedFor)}
          <div class=${busy ? "first outdated" : "first"}>${preview.first.length > 0 || preview.rejected > 0 ? firstReviews(preview) : !preview.doubt && samples(preview.columns)}</div>
        </div>`}
    </section>`;
}

/** @param {FilePreview} preview */
const contents = ({ reviews, deletes }) => counted(reviews - deletes, "review") + (deletes ? ` and ${counted(deletes, "delete")}` : "");

/** @param {Schemas["FileDoubt"]} doubt @param {(columns: Record<string, string[]>) => void} answer */
const doubt = ({ question, columns, answers }, answer) => html`
  <div class="notice doubt" role="group" aria-label="A question about the file">
    <h3>${sentence(withFields(question))}</h3>
    ${samples(columns)}
    <p class="actions">${answers.map((a) => html`<button onClick=${once(() => answer(a.columns))}>${a.label}</button>`)}</p>
  </div>`;

/** @param {Schemas["FileColumn"][]} columns */
const samples = (columns) => html`
  <dl class="samples">
    ${columns.filter((c) => c.samples.length).map((c) => html`<dt><bdi>${c.name}</bdi></dt><dd>${c.samples.map((sample) => html`<bdi>${sample}</bdi>`)}</dd>`)}
  </dl>`;

/** @param {FilePreview} preview */
function firstReviews({ first, rejected, faults, notes, mapping, unread }) {
  const unused = mapping.find((line) => line.field === "not used")?.from;
  return html`
    ${rejected > 0 && html`
      <details class="notice error" id="faults">
        <summary>${counted(rejected, "row")} cannot be read, and will be left out</summary>
        ${faults.map((fault) => html`<p>${sentence(withFields(fault))}</p>`)}
        ${rejected > faults.length && html`<p>And ${counted(rejected - faults.length, "other")}.</p>`}
      </details>`}
    ${unread && unreadNotice("will-be-unread", unread.why, unread.command)}
    ${notes.map((note) => html`<p class="notice">${sentence(withFields(note))}</p>`)}
    <h3>The first reviews, as opine reads them</h3>
    <ul class="reviews">${first.map(review)}</ul>
    ${unused && html`<p class="quiet">Not used: <bdi>${unused}</bdi></p>`}`;
}

/** @param {Schemas["PreviewedReview"]} r */
function review(r) {
  const about = [
    r.rating === undefined ? "No rating" : `★ ${r.rating} of ${r.rating_max}`, r.time ? day(r.time.slice(0, 10)) : "No date", r.product, r.source,
    ...Object.entries(r.attributes ?? {}).map(([name, value]) => `${name}: ${value}`),
  ];
  return html`
    <li class="review">
      <p class="about">${about.filter(Boolean).map((fact) => html`<bdi>${fact}</bdi>`)}</p>
      ${r.title && html`<p class="text" dir="auto"><b>${r.title}</b></p>`}
      <p class="text" dir="auto">${r.text || html`<span class="quiet">No text</span>`}</p>
    </li>`;
}

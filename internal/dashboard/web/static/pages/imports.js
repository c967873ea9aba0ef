import { address, useRequest, useTicks } from "../api.js";
import { History } from "../imports/history.js";
import { Preview } from "../imports/preview.js";
import { sentence, size } from "../imports/words.js";
import { html, useEffect, useRef, useState } from "../libraries.js";
import { change, param } from "../route.js";
import { user } from "../user.js";

const POLL_SECONDS = 2;

export const Imports = () => (user.sample ? html`<${ToOwnReviews} />` : html`<${OwnImports} />`);

/** The sample takes no imports. The user's own reviews have a dashboard beside it, whose servers start on this visit. */
function ToOwnReviews() {
  useEffect(() => location.replace("own/?page=imports"), []);
  return html`<section class="panel" aria-busy="true"><p class="loading" role="status">Opening the place for your own reviews. This takes a few seconds…</p></section>`;
}

function OwnImports() {
  const [ticks, poll] = useTicks(POLL_SECONDS);
  const answer = useRequest("imports", {}, ticks);
  const upload = param("upload");
  const close = () => {
    change({ upload: null });
    poll();
  };
  const { refusal, max_bytes: maxBytes } = answer.data ?? {};
  return html`
    ${refusal && html`<p class="notice" id="refusal" role="status">${sentence(refusal)}</p>`}
    ${upload && user.may_import ? html`<${Preview} key=${upload} id=${upload} close=${close} />` : maxBytes && !refusal && html`<${Drop} maxBytes=${maxBytes} />`}
    <${History} answer=${answer} poll=${poll} />`;
}

/**
 * Sends a file as it lies on the disk. Unlike fetch, this tells how far it has come.
 * @param {File} file @param {XMLHttpRequest} request @param {(bytes: number) => void} progress
 * @returns {Promise<Schemas["Upload"] | null>} It is null if the request was aborted.
 */
const transfer = (file, request, progress) => new Promise((resolve, reject) => {
  request.open("POST", address(`uploads?name=${encodeURIComponent(file.name)}`));
  request.setRequestHeader("Content-Type", "application/octet-stream");
  request.responseType = "json";
  request.upload.onprogress = (event) => progress(event.loaded);
  request.onabort = () => resolve(null);
  request.onerror = () => reject(new Error("the file did not reach the dashboard's server, so nothing was imported"));
  request.onload = () => (request.status === 200 ? resolve(request.response) : reject(new Error(request.response?.detail ?? `the file was refused with status ${request.status}`)));
  request.send(file);
});

/** Takes a file that is chosen, or dropped anywhere on the page. @param {{maxBytes: number}} props */
function Drop({ maxBytes }) {
  const [state, setState] = useState(/** @type {{file?: File, sent?: number, error?: string}} */ ({}));
  const [over, setOver] = useState(false);
  const request = useRef(/** @type {XMLHttpRequest | null} */ (null));
  const take = async (/** @type {FileList | null | undefined} */ files) => {
    const file = files?.[0];
    if (!file) return;
    request.current?.abort();
    if (files.length > 1) return setState({ error: "Import one file at a time, so that you see how each is read." });
    if (file.size > maxBytes) return setState({ error: `That file has ${size(file.size)}, and the limit is ${size(maxBytes)}. Compress it with gzip, or split it.` });
    setState({ file, sent: 0 });
    try {
      const saved = await transfer(file, (request.current = new XMLHttpRequest()), (sent) => setState({ file, sent }));
      if (saved) change({ upload: saved.id });
    } catch (error) {
      setState({ error: sentence(/** @type {Error} */ (error).message) });
    }
  };
  useEffect(() => {
    const listening = new AbortController();
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault(); // The browser would open the file in place of the page.
        setOver(type === "dragover");
        if (type === "drop") take(event.dataTransfer.files);
      }, { signal: listening.signal });
    }
    return () => {
      listening.abort();
      request.current?.abort();
    };
  }, []);
  const cancel = () => {
    request.current?.abort();
    setState({});
  };
  const onChange = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    take(target.files);
    target.value = ""; // So that the same file can be chosen again.
  };
  return html`
    <section class=${`panel drop ${over ? "over" : ""}`} id="drop" aria-busy=${!!state.file}>
      ${state.file ? html`
        <h2>Uploading <bdi>${state.file.name}</bdi></h2>
        <p><progress aria-label="Uploaded" max=${state.file.size} value=${state.sent} /> ${size(state.sent ?? 0)} of ${size(state.file.size)}</p>
        <p><button onClick=${cancel}>Cancel</button></p>` : html`
        <h2>Drop a file of reviews here</h2>
        <p><label class="button primary">Choose a file<input type="file" onChange=${onChange} /></label></p>
        <p class="quiet">CSV, Excel, JSON, Parquet or plain text, up to ${size(maxBytes)}. You see how it is read before anything is imported.</p>`}
      ${state.error && html`<p class="notice error" role="alert">${state.error}</p>`}
    </section>`;
}

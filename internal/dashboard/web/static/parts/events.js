// Events: the releases and other changes that users mark on a day.
import { send, Shared, useRequest, useTicks } from "../api.js";
import { day } from "../format.js";
import { html, useContext, useEffect, useState } from "../libraries.js";
import { changed, param, params, to } from "../route.js";
import { user } from "../user.js";
import { outcomeNotice } from "./outcome.js";
import { nothing, panel } from "./panel.js";

/** @typedef {Schemas["Event"]} Marked */
/** @typedef {(method: string, path: string, body: object | undefined, done: string) => Promise<boolean>} Save `done` says what was saved. */

const LISTED = 5;
/** Other people's events show after this long at most. */
const POLL_SECONDS = 30;
const CHANGED = "events-changed";

/** Those of the chosen products, and those of all. */
export function useEvents() {
  const [ticks, tick] = useTicks(POLL_SECONDS);
  useEffect(() => {
    addEventListener(CHANGED, tick);
    return () => removeEventListener(CHANGED, tick);
  }, []);
  return useRequest("events", { product: params("product") }, ticks);
}

/** A way to change events, and the notice that tells how it went and offers to undo it. @returns {[Save, Children]} */
export function useSaving() {
  const [last, setLast] = useState(/** @type {import("./outcome.js").Told} */ ({}));
  /** @type {Save} */
  const save = async (method, path, body, done) => {
    const told = await send(method, path, /** @type {object} */ (body)).then(
      ({ edit }) => ({ text: done, undo: path === "edits/undo" ? undefined : () => save("POST", "edits/undo", { edit }, "Undone.") }),
      (error) => ({ text: error.message, failed: true }));
    setLast(told);
    dispatchEvent(new Event(CHANGED));
    return !("failed" in told);
  };
  return [save, outcomeNotice(last, () => setLast({}))];
}

/** The address that compares the time before a day with the time from it on. @param {{day: string, product: string}} at @param {Params} more */
export const beforeAndAfter = ({ day, product }, more = {}) =>
  to("changes", { by: param("by"), around: day, from: null, to: null, ...(product && { product }), ...more });

/** @param {{save: Save}} props */
export function Events({ save }) {
  const { today } = useContext(Shared).state;
  const [editing, setEditing] = useState("");
  const products = params("product");
  const blank = { name: "", day: today, product: products.length === 1 ? products[0] : "" };
  const finish = (/** @type {boolean} */ saved) => saved && setEditing("");
  const line = (/** @type {Marked} */ event) => {
    const amend = async (/** @type {Record<string, string>} */ fields, /** @type {Record<string, unknown>} */ first) => {
      const differing = Object.entries(fields).filter(([name, value]) => value !== first[name]);
      finish(!differing.length || (await save("PATCH", `events/${event.id}`, Object.fromEntries(differing), "Saved.")));
    };
    return html`
      <li key=${event.id}>
        ${editing === event.id ? html`<${Form} event=${event} label="Save" take=${amend} cancel=${() => setEditing("")} />` : html`
          <p><span class="sign" aria-hidden="true">⚑</span><b><bdi>${event.name}</bdi></b></p>
          <p class="about">
            <span>${day(event.day)}</span>${event.product && html`<bdi>${event.product}</bdi>`}
            <a href=${beforeAndAfter({ day: event.day, product: event.product ?? "" })}>Before and after</a>
            <button class="link editing" aria-label=${`Edit ${event.name}`} onClick=${() => setEditing(event.id)}>Edit</button>
            <button class="link editing" aria-label=${`Remove ${event.name}`}
              onClick=${(/** @type {MouseEvent} */ click) => click.detail < 2 && save("DELETE", `events/${event.id}`, undefined, `Removed “${event.name}”.`)}>Remove</button>
          </p>`}
      </li>`;
  };
  const add = async (/** @type {Record<string, string>} */ fields) => finish(await save("POST", "events", fields, `Marked “${fields.name}”.`));
  return panel({
    id: "events", title: "Events", answer: useEvents(),
    tools: html`<button class="editing" aria-expanded=${editing === "new"} onClick=${() => setEditing("new")}>Mark an event</button>`,
    show: (all) => html`
      ${editing === "new" && html`<${Form} event=${blank} label="Mark" take=${add} cancel=${() => setEditing("")} />`}
      ${!all.length && editing !== "new" && nothing(user.may_edit ? "Mark a release or another change. Trends then show it, and you can compare before and after." : "No release or other change has been marked.")}
      <ul class="dated">${(param("all") === "events" ? all : all.slice(0, LISTED)).map(line)}</ul>
      ${all.length > LISTED && param("all") !== "events" && html`<p class="quiet"><a href=${changed({ all: "events" })}>Show all ${all.length}</a></p>`}`,
  });
}

/** @param {{event: Schemas["Marking"], label: string, take: (fields: Record<string, string>, first: Schemas["Marking"]) => void, cancel: () => void}} props */
function Form({ event, label, take, cancel }) {
  const { version } = useContext(Shared);
  const [typed, setTyped] = useState("");
  const { data: products = [] } = useRequest("choices", { version, of: "product", q: typed }, 0);
  const [first] = useState(event); // What is being typed stays, whatever others change meanwhile.
  useEffect(() => void /** @type {HTMLElement | null} */ (document.querySelector(".event-form input"))?.focus(), []);
  const submit = (/** @type {SubmitEvent & {currentTarget: HTMLFormElement}} */ e) => {
    e.preventDefault();
    take(/** @type {Record<string, string>} */ (Object.fromEntries(new FormData(e.currentTarget))), first);
  };
  return html`
    <form class="event-form" onSubmit=${submit} onKeyDown=${(/** @type {KeyboardEvent} */ e) => e.key === "Escape" && cancel()}>
      <label>What changed<input name="name" required maxlength="100" placeholder="Version 5.2" defaultValue=${first.name} /></label>
      <label>On<input name="day" type="date" required min="1900-01-01" max="2299-12-31" defaultValue=${first.day} /></label>
      <label>
        Product<input name="product" list="event-products" autocomplete="off" placeholder="All products" defaultValue=${first.product}
          onInput=${(/** @type {{target: HTMLInputElement}} */ { target }) => setTyped(target.value)} />
      </label>
      <datalist id="event-products">${products.map((p) => html`<option value=${p.name} />`)}</datalist>
      <span><button class="primary">${label}</button> <button type="button" onClick=${cancel}>Cancel</button></span>
    </form>`;
}

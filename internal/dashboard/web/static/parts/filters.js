import { address, Shared, useRequest } from "../api.js";
import { addDays, counted, language } from "../format.js";
import { html, useContext, useEffect, useId, useRef, useState } from "../libraries.js";
import { change, changed, filters, param, params, query, unfiltered } from "../route.js";
import { DayField, wasLeft } from "./fields.js";
import { menu } from "./panel.js";

const NAMED = ["product", "source", "attribute"];
const TYPING_PAUSE_MS = 250;

/** @param {string} level */
const sureness = (level) => `${Math.round(100 * Number(level))}% sure or more`;

export function Filters() {
  const { today } = useContext(Shared).state;
  const [custom, setCustom] = useState(false);
  const [unfolded, setUnfolded] = useState(false);
  const [from, to, stars, confidence] = [param("from"), param("to"), params("stars"), param("confidence")];
  const presets = [7, 30, 90, 365].map((days) => /** @type {[string, string]} */ ([addDays(today, 1 - days), `Last ${days} days`]));
  const isPreset = !custom && (from ? to === today && presets.some(([start]) => start === from) : !to);
  const chooseTime = (/** @type {string} */ start) => {
    setCustom(start === "custom");
    if (start !== "custom") change({ from: start, to: start && today });
  };
  const levels = [...new Set(["0.6", "0.7", "0.8", "0.9", confidence])].filter(Boolean).sort();
  const inUse = Object.values(filters()).some((values) => String(values));
  return html`
    <section class=${unfolded ? "filters unfolded" : "filters"} aria-label="Filters">
      ${menu("Time", isPreset ? from : "custom", [["", "All time"], ...presets, ["custom", "Choose days"]], chooseTime)}
      <button class="unfold" aria-expanded=${unfolded} onClick=${() => setUnfolded(!unfolded)}>${unfolded ? "Fewer filters" : "More filters"}</button>
      ${!isPreset && html`<span class="days" onFocusIn=${() => setCustom(true)}>${dayField("from", "From")}–${dayField("to", "To")}</span>`}
      ${NAMED.map((name) => html`<${Chooser} of=${name} label=${name[0].toUpperCase() + name.slice(1)} take=${(/** @type {string} */ value) => change({ [name]: [...new Set([...params(name), value])] })} />`)}
      <div class="tabs" role="group" aria-label="Stars">
        ${["1", "2", "3", "4", "5"].map((n) => html`
          <button aria-pressed=${stars.includes(n)} aria-label=${counted(Number(n), "star")}
            onClick=${() => change({ stars: stars.includes(n) ? stars.filter((s) => s !== n) : [...stars, n] })}>${n}★</button>`)}
      </div>
      ${menu("Confidence", confidence, [["", "Any confidence"], ...levels.map((l) => /** @type {[string, string]} */ ([l, sureness(l)]))], (confidence) => change({ confidence }))}
      <${Languages} />
      ${inUse && html`
        <p class="chips">
          ${NAMED.flatMap((name) => params(name).map((value) => chip(name, value, { [name]: params(name).filter((v) => v !== value) })))}
          ${params("language").map((tag) => chip("language", language(tag), { language: params("language").filter((t) => t !== tag) }))}
          <span class="folded">
            ${stars.length > 0 && chip("stars", stars.toSorted().join(", "), { stars: null })}
            ${confidence && chip("confidence", sureness(confidence), { confidence: null })}
          </span>
          <a href=${unfiltered()} onClick=${() => setCustom(false)}>Clear filters</a>
        </p>`}
    </section>`;
}

/** It shows only where the reviews are in several, and asks which at most once a minute. */
function Languages() {
  const { state, version } = useContext(Shared);
  const { data = [] } = useRequest("choices", { version, of: "language" }, state.refreshed_at?.slice(0, "2026-01-31T12:00".length));
  const options = data.map((c) => /** @type {[string, string]} */ ([c.name, language(c.name)]));
  return data.length > 1 && menu("Language", "", [["", "Language"], ...options], (tag) => change({ language: [...new Set([...params("language"), tag])] }));
}

/** Something that narrows the page, and a link that lifts it. @param {string} label @param {string} value @param {Params} without */
export const chip = (label, value, without) =>
  html`<span class="chip" key=${`${label} ${value}`}><span class="quiet">${label}</span><bdi>${value}</bdi><a href=${changed(without)} aria-label=${`Remove ${value}`}>×</a></span>`;

/** A field for a day in the address. @param {string} name @param {string} label @param {string} value */
export const dayField = (name, label, value = param(name)) =>
  html`<${DayField} label=${label} value=${value} take=${(/** @type {string} */ day) => change({ [name]: day })} />`;

/** A name as a reader sees and types it. @param {string} name */
const asSeen = (name) => name.replace(/\s+/g, " ").trim().toLowerCase();

/** The value that a reader means by some text, or else that text. @param {string} text @param {Schemas["Choice"][]} choices Those that hold it. */
function meant(text, choices) {
  const names = choices.map((c) => c.name);
  return names.find((name) => name === text) ?? names.find((name) => asSeen(name) === asSeen(text)) ?? (names.length === 1 ? names[0] : text.trim());
}

/** A field that offers the values which the reviews have. Its text counts at Enter, or on leaving. @param {{of: string, label: string, take: (value: string) => void}} props */
export function Chooser({ of, label, take }) {
  const { version } = useContext(Shared);
  const list = useId();
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [typed, setTyped] = useState(/** @type {string | null} */ (null));
  const [asked, setAsked] = useState(typed);
  const [lookups, setLookups] = useState(0);
  useEffect(() => {
    const timer = setTimeout(() => setAsked(typed), typed ? TYPING_PAUSE_MS : 0);
    return () => clearTimeout(timer);
  }, [typed]);
  const { data = [] } = useRequest("choices", asked === null ? null : { version, of, q: asked }, 0);
  const choose = async () => {
    const input = /** @type {HTMLInputElement} */ (field.current);
    const text = input.value;
    input.value = "";
    setTyped("");
    if (!text.trim()) return;
    if (data.some((c) => c.name === text)) return take(text);
    // The list may still be that of fewer letters.
    setLookups((n) => n + 1);
    const choices = await fetch(address(`choices${query({ version, of, q: text })}`)).then((r) => (r.ok ? r.json() : []), () => []);
    take(meant(text, choices));
    setLookups((n) => n - 1);
  };
  const onInput = (/** @type {InputEvent & {target: HTMLInputElement}} */ { target, inputType }) => {
    const pickedFromList = (inputType ?? "insertReplacementText") === "insertReplacementText" && data.some((c) => c.name === target.value);
    if (pickedFromList) choose();
    else setTyped(target.value);
  };
  const onSubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    choose();
  };
  return html`
    <form onSubmit=${onSubmit} aria-busy=${lookups > 0}>
      <input ref=${field} name="text" list=${list} aria-label=${label} placeholder=${label} autocomplete="off" maxlength="500"
        onFocus=${() => setTyped(typed ?? "")} onInput=${onInput} onBlur=${(/** @type {FocusEvent} */ event) => wasLeft(event) && field.current?.value && choose()} />
      <datalist id=${list}>${data.map((c) => html`<option key=${c.name} value=${c.name}>${counted(c.reviews, "review")}</option>`)}</datalist>
    </form>`;
}

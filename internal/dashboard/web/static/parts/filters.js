import { Shared, useRequest } from "../api.js";
import { addDays, counted } from "../format.js";
import { html, useContext, useEffect, useId, useState } from "../libraries.js";
import { change, changed, filters, param, params } from "../route.js";
import { menu, submitted } from "./panel.js";

const NAMED = ["product", "source", "attribute"];
const TYPING_PAUSE_MS = 250;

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
      <button class="unfold" aria-expanded=${unfolded} onClick=${() => setUnfolded(!unfolded)}>More filters</button>
      ${!isPreset && html`<span class="days">${dayField("from", "From")}–${dayField("to", "To")}</span>`}
      ${NAMED.map((name) => html`<${Chooser} of=${name} label=${name[0].toUpperCase() + name.slice(1)} take=${(/** @type {string} */ value) => change({ [name]: [...new Set([...params(name), value])] })} />`)}
      <div class="tabs" role="group" aria-label="Stars">
        ${["1", "2", "3", "4", "5"].map((n) => html`
          <button aria-pressed=${stars.includes(n)} aria-label=${counted(Number(n), "star")}
            onClick=${() => change({ stars: stars.includes(n) ? stars.filter((s) => s !== n) : [...stars, n] })}>${n}★</button>`)}
      </div>
      ${menu("Confidence", confidence, [["", "Any confidence"], ...levels.map((l) => /** @type {[string, string]} */ ([l, `${Math.round(100 * Number(l))}% sure or more`]))], (confidence) => change({ confidence }))}
      ${inUse && html`
        <p class="chips">
          ${NAMED.flatMap((name) => params(name).map((value) => chip(name, value, { [name]: params(name).filter((v) => v !== value) })))}
          <a href=${changed(Object.fromEntries(Object.keys(filters()).map((name) => [name, null])))} onClick=${() => setCustom(false)}>Clear filters</a>
        </p>`}
    </section>`;
}

/** Something that narrows the page, and a link that lifts it. @param {string} label @param {string} value @param {Params} without */
export const chip = (label, value, without) =>
  html`<span class="chip"><span class="quiet">${label}</span><bdi>${value}</bdi><a href=${changed(without)} aria-label=${`Remove ${value}`}>×</a></span>`;

/** A year that is half typed lies before the least, and changes nothing. @param {string} name @param {string} label @param {string} value */
export const dayField = (name, label, value = param(name)) => html`
  <input type="date" aria-label=${label} min="1900-01-01" max="2299-12-31" value=${value}
    onChange=${(/** @type {{target: HTMLInputElement}} */ { target }) => target.validity.valid && change({ [name]: target.value })} />`;

/** A field that offers the values which the reviews have. @param {{of: string, label: string, take: (value: string) => void}} props */
export function Chooser({ of, label, take }) {
  const { version } = useContext(Shared);
  const list = useId();
  const [typed, setTyped] = useState(/** @type {string | null} */ (null));
  const [asked, setAsked] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setAsked(typed), typed ? TYPING_PAUSE_MS : 0);
    return () => clearTimeout(timer);
  }, [typed]);
  const { data = [] } = useRequest("choices", asked === null ? null : { version, of, q: asked }, 0);
  const choose = (/** @type {string} */ text) => {
    const wanted = text.trim().toLowerCase();
    const matching = data.filter((c) => c.name.toLowerCase().includes(wanted));
    const known = data.find((c) => c.name === text) ?? matching.find((c) => c.name.toLowerCase() === wanted || matching.length === 1);
    setTyped("");
    if (wanted) take(known?.name ?? text.trim());
  };
  const input = (/** @type {InputEvent & {target: HTMLInputElement}} */ { target, inputType }) => {
    const pickedFromList = (inputType ?? "insertReplacementText") === "insertReplacementText" && data.some((c) => c.name === target.value);
    if (pickedFromList) {
      choose(target.value);
      target.value = "";
    } else setTyped(target.value);
  };
  return html`
    <form onSubmit=${submitted(choose)}>
      <input name="text" list=${list} aria-label=${label} placeholder=${label} autocomplete="off" value=${typed ?? ""} onFocus=${() => setTyped(typed ?? "")} onInput=${input} />
      <datalist id=${list}>${data.map((c) => html`<option value=${c.name}>${counted(c.reviews, "review")}</option>`)}</datalist>
    </form>`;
}

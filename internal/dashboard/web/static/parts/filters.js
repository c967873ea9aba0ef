import { Shared } from "../api.js";
import { addDays, counted } from "../format.js";
import { html, useContext, useState } from "../libraries.js";
import { change, changed, filters, param, params, unfiltered } from "../route.js";
import { Chooser, DayField } from "./fields.js";
import { menu } from "./panel.js";

const NAMED = ["product", "source", "attribute"];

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
      ${inUse && html`
        <p class="chips">
          ${NAMED.flatMap((name) => params(name).map((value) => chip(name, value, { [name]: params(name).filter((v) => v !== value) })))}
          <span class="folded">
            ${stars.length > 0 && chip("stars", stars.toSorted().join(", "), { stars: null })}
            ${confidence && chip("confidence", sureness(confidence), { confidence: null })}
          </span>
          <a href=${unfiltered()} onClick=${() => setCustom(false)}>Clear filters</a>
        </p>`}
    </section>`;
}

/** Something that narrows the page, and a link that lifts it. @param {string} label @param {string} value @param {Params} without */
export const chip = (label, value, without) =>
  html`<span class="chip" key=${`${label} ${value}`}><span class="quiet">${label}</span><bdi>${value}</bdi><a href=${changed(without)} aria-label=${`Remove ${value}`}>×</a></span>`;

/** A field for a day in the address. @param {string} name @param {string} label @param {string} value */
export const dayField = (name, label, value = param(name)) =>
  html`<${DayField} label=${label} value=${value} take=${(/** @type {string} */ day) => change({ [name]: day })} />`;

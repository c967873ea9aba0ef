import { categoryLabel } from "../categories.js";
import { html } from "../libraries.js";

/** @typedef {Schemas["Mark"]} Mark */

/** The class that colours a finding. A request is stored as neutral, but must not look like a lukewarm opinion. @param {{kind?: string, sentiment?: string}} mark */
export const tone = (mark) => (mark.kind === "request" ? "request" : (mark.sentiment ?? ""));

/** Such as "negative fact", "positive opinion" or "request". @param {Mark} mark */
export const kindLabel = (mark) => (mark.kind === "request" ? "request" : `${mark.sentiment} ${mark.kind}`.trim());

/** Such as "Delivery: negative fact". @param {Mark} mark */
export const label = (mark) => (mark.category ? `${categoryLabel(mark.category)}: ${kindLabel(mark)}` : kindLabel(mark));

/**
 * A tag for each category and kind among some findings. A model without categories finds only opinions,
 * whose colours say all that a tag would, so they get none.
 * @param {Mark[]} marks
 */
export function tags(marks) {
  const distinct = new Map(marks.filter((m) => m.category).map((m) => [label(m), m]));
  if (!distinct.size) return null;
  return html`
    <span class="tags">
      ${[...distinct.values()].map((m) => html`<span class=${`tag ${tone(m)}`}><b>${categoryLabel(m.category)}</b> ${kindLabel(m)}</span>`)}
    </span>`;
}

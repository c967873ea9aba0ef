// The problems that set one version, country or language apart from the others.
import { useAnswer, useGrouping } from "../api.js";
import { count, percent } from "../format.js";
import { html } from "../libraries.js";
import { changed, param } from "../route.js";
import { figure, subjectLink } from "./figures.js";
import { Failure, kept } from "./panel.js";

const LISTED = 4;

/** @param {{sides: import("../pages/compare.js").Sides}} props */
export function Standouts({ sides: { across, key, label, search } }) {
  const answer = useAnswer("compare/standouts", { by: useGrouping(), across, key });
  const show = (/** @type {Schemas["Standouts"]} */ { standouts, versions, products }) => {
    const line = (/** @type {Schemas["Standout"]} */ { kind, subject, product, side, here, others, new: isNew }) => {
      const where = { ...search(side), sentiment: "negative", ...(product && { product }) };
      return html`
        <li key=${JSON.stringify([subject, product, side])}>
          <h3>${subjectLink(kind, subject, where)}<span class="badge">${versions ? (isNew ? "New in" : "Worse in") : "Most in"} <bdi>${label(side)}</bdi></span></h3>
          <p class="quiet">
            ${product && products > 1 && html`In <bdi>${product}</bdi>, `}${figure(here.reviews, { by: kind, subject, ...where })} of ${count(here.of)} reviews (${percent(here.reviews, here.of)}) complain,${" "}
            against ${count(others.reviews)} of ${count(others.of)} (${percent(others.reviews, others.of)}) ${versions ? "in earlier versions" : "elsewhere"}.
          </p>
        </li>`;
    };
    const listed = param("all") === "standouts" ? standouts : standouts.slice(0, LISTED);
    return html`
      ${versions && products > 1 && html`<p class="notice">The columns mix the versions of ${count(products)} products. Choose one product above to see its own.</p>`}
      ${standouts.length
        ? html`<ul class="standouts">${listed.map(line)}</ul>`
        : html`<p class="quiet">No complaint ${versions ? "is clearly new in a version" : "is clearly more frequent in one column"}.</p>`}
      ${listed.length < standouts.length && html`<p class="quiet"><a href=${changed({ all: "standouts" })}>Show all ${standouts.length}</a></p>`}`;
  };
  return html`${answer.error && html`<${Failure} answer=${answer} />`}${kept(answer, show, html`<p class="quiet" aria-busy="true">Looking for what stands out…</p>`)}`;
}

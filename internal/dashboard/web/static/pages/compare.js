import { useAnswer, useGrouping } from "../api.js";
import { counted, GROUPINGS, meanStars } from "../format.js";
import { html } from "../libraries.js";
import { few, FEW_NOTE, figure, NET_NOTE, netFigure, subjectLink, tallyRecord } from "../parts/figures.js";
import { GroupingTabs, nothing, panel, tabs } from "../parts/panel.js";
import { table } from "../parts/table.js";
import { changed, param, params } from "../route.js";

const LISTED = 20;
const MOST_COLUMNS = 8;
const MOST_LISTED = 1000;

export function Compare() {
  const [by, across, limit] = [useGrouping(), param("across") || "product", Number(param("limit")) || LISTED];
  return panel({
    id: "comparison", title: "Side by side", answer: useAnswer("compare", { by, across, limit }),
    tools: html`${tabs("across", across, { product: "Products", source: "Sources" })}<${GroupingTabs} />`,
    show: ({ columns, lines }) => !columns.length ? nothing(`None of these reviews names a ${across}.`) : html`
      <p class="quiet">To choose the columns, add two to eight ${across}s in the filter above.</p>
      ${notShown(params(across).filter((name) => !columns.some((c) => c.name === name)), columns.length)}
      ${table({
        name: "Comparison", rows: lines,
        columns: [
          { title: GROUPINGS[by], cell: (line) => subjectLink(by, line.name) },
          ...columns.map((column, i) => ({
            class: "compared", label: column.name,
            title: html`
              <bdi>${column.name}</bdi>
              <small>${figure(column.reviews, { [across]: column.name }, counted(column.reviews, "review"))}${few(column.reviews)}${column.rated > 0 && ` · ★ ${meanStars(column)}`}</small>`,
            cell: (/** @type {Schemas["Line"]} */ line) => cell(line.tallies[i], { by, subject: line.name, [across]: column.name }),
          })),
        ],
        foot: html`
          ${lines.length === limit && limit < MOST_LISTED && html`<a href=${changed({ limit: Math.min(MOST_LISTED, 10 * limit) })}>Show more</a>. `}
          Each cell has the net, then the negative and the positive reviews. ${NET_NOTE} ${FEW_NOTE}`,
        record: (line) => Object.fromEntries([
          [by, line.name],
          ...columns.flatMap((column, i) => Object.entries(tallyRecord(line.tallies[i])).map(([name, n]) => [`${column.name}: ${name}`, n])),
        ]),
      })}`,
  });
}

/** Those that the filter names, but that have no column. @param {string[]} names @param {number} columns */
function notShown(names, columns) {
  const why = columns < MOST_COLUMNS ? "no review of theirs passes the filters" : `only the ${MOST_COLUMNS} largest fit`;
  return names.length > 0 && html`<p class="notice">Not shown: <bdi>${names.join(", ")}</bdi>, since ${why}.</p>`;
}

/** @param {Tally} tally @param {Params} search */
function cell(tally, search) {
  if (!tally.reviews) return html`<span class="quiet">–</span>`;
  const part = (/** @type {"negative" | "neutral" | "positive"} */ sentiment) => html`<i class=${sentiment} style=${{ flexGrow: tally[sentiment] }} />`;
  return html`
    <span class="split">
      <span>${netFigure(tally, search)}</span>
      ${figure(tally.negative, { ...search, sentiment: "negative" })}
      <span class="parts" aria-hidden="true">${part("negative")}${part("neutral")}${part("positive")}</span>
      ${figure(tally.positive, { ...search, sentiment: "positive" })}
    </span>`;
}

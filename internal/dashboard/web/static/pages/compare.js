import { Shared, useAnswer, useGrouping, useRequest } from "../api.js";
import { counted, GROUPINGS, language, meanStars, percent } from "../format.js";
import { html, useContext } from "../libraries.js";
import { few, FEW_NOTE, figure, NET_NOTE, netFigure, outcomesLast, subjectLink, tallyRecord } from "../parts/figures.js";
import { GroupingTabs, menu, nothing, panel, tabs } from "../parts/panel.js";
import { Standouts } from "../parts/standouts.js";
import { table } from "../parts/table.js";
import { change, changed, param, params, withAttribute } from "../route.js";

/**
 * @typedef {object} Sides What is set side by side.
 * @property {string} across
 * @property {string} key The attribute's name, or empty.
 * @property {(name: string) => string} label
 * @property {(name: string) => Params} search The filter for one side.
 */

const LISTED = 20;
const MOST_COLUMNS = 8;
const MOST_LISTED = 1000;
const ACROSS = { product: "Products", source: "Sources", attribute: "Attributes", language: "Languages" };

export function Compare() {
  const { version, state } = useContext(Shared);
  const across = param("across") || "product";
  const known = useRequest("choices", across === "attribute" ? { version, of: "key" } : null, state.state);
  const keys = [...new Set([...(known.data ?? []).map((choice) => choice.name), param("key")])].filter(Boolean);
  const key = across === "attribute" ? param("key") || keys.find((name) => /version/i.test(name)) || keys[0] : "";
  const tools = html`
    ${tabs("across", across, ACROSS)}
    ${key && menu("Attribute to compare", key, keys.map((name) => [name, name]), (key) => change({ key }))}
    <${GroupingTabs} />`;
  if (across === "attribute" && !key) {
    const show = () => nothing("No review has an attribute. They come from an export's other columns, such as the app's version or the country.");
    return panel({ id: "comparison", title: "Side by side", tools, answer: known, show });
  }
  /** @type {Sides} */
  const sides = {
    across, key, label: across === "language" ? language : String, search: (name) => (key ? withAttribute(key, name) : { [across]: name }),
  };
  return html`<${SideBySide} sides=${sides} tools=${tools} />`;
}

/** @param {{sides: Sides, tools: Children}} props */
function SideBySide({ sides, tools }) {
  const { across, key, label, search } = sides;
  const [by, limit] = [useGrouping(), Number(param("limit")) || LISTED];
  const named = key ? params("attribute").filter((a) => a.startsWith(`${key}=`)).map((a) => a.slice(key.length + 1)) : params(across);
  return panel({
    id: "comparison", title: "Side by side", answer: useAnswer("compare", { by, across, key, limit }), tools,
    show: ({ columns, lines, versions }) => !columns.length ? nothing(key ? html`None of these reviews has the attribute “<bdi>${key}</bdi>”.` : `None of these reviews names a ${across}.`) : html`
      ${across !== "language" && html`
        <p class="quiet">
          ${versions && named.length < 2 && "These are the latest versions. "}To choose the columns, add two to eight ${key ? html`values of <bdi>${key}</bdi>` : `${across}s`} in the filter above.
        </p>`}
      ${notShown(named.filter((name) => !columns.some((c) => c.name === name)), columns.length)}
      ${(key || across === "language") && html`<${Standouts} sides=${sides} />`}
      ${table({
        name: "Comparison", rows: outcomesLast(by, lines, (line) => line.name),
        columns: [
          { title: GROUPINGS[by], cell: (line) => subjectLink(by, line.name, { subject: line.id }) },
          ...columns.map((column, i) => ({
            class: "compared", label: label(column.name),
            title: html`
              <bdi>${label(column.name)}</bdi>
              <small>${figure(column.reviews, search(column.name), counted(column.reviews, "review"))}${few(column.reviews)}${column.rated > 0 && ` · ★ ${meanStars(column)}`}</small>`,
            cell: (/** @type {Schemas["Line"]} */ line) => cell(line.tallies[i], column.reviews, { by, subject: line.id, ...search(column.name) }),
          })),
        ],
        foot: html`
          ${lines.length === limit && limit < MOST_LISTED && html`<a href=${changed({ limit: Math.min(MOST_LISTED, 10 * limit) })}>Show more</a>. `}
          ${by === "problem" ? "Each cell shows the share of that column's reviews that have the problem, and then their number." : `Each cell shows the net, then the number of reviews that complain, then the number that praise. ${NET_NOTE}`} ${FEW_NOTE}`,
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

/** @param {Tally} tally @param {number} all The reviews of its column. @param {Params} search */
function cell(tally, all, search) {
  if (!tally.reviews) return html`<span class="quiet">–</span>`;
  // A problem has no praise to set against its complaints.
  if (search.by === "problem") return html`<b>${percent(tally.reviews, all)}</b> <span class="quiet">${figure(tally.reviews, search)}</span>${few(tally.reviews)}`;
  const part = (/** @type {"negative" | "neutral" | "positive"} */ sentiment) => html`<i class=${sentiment} style=${{ flexGrow: tally[sentiment] }} />`;
  return html`
    <span class="split">
      <span>${netFigure(tally, search)}</span>
      ${figure(tally.negative, { ...search, sentiment: "negative" })}
      <span class="parts" aria-hidden="true">${part("negative")}${part("neutral")}${part("positive")}</span>
      ${figure(tally.positive, { ...search, sentiment: "positive" })}
    </span>`;
}

import { html, useEffect, useRef } from "../libraries.js";

/** A wider panel scrolls sideways instead. */
const STACKED_BELOW_PX = 640;

/**
 * A table that exports its rows. The first column names each row. `key` tells a row from the others, so that it keeps
 * its controls when the list shifts. By default that is the row's id or name, or else the first cell of its record.
 * @template Row
 * @param {{name: string, rows: Row[], columns: Column<Row>[], record: (row: Row) => Record<string, Cell>, foot?: Children, key?: (row: Row) => Cell}} props
 */
export function table({ name, rows, columns, record, foot, key }) {
  const keys = distinct(rows.map(key ?? ((/** @type {any} */ row) => row.id ?? row.name ?? Object.values(record(row))[0])));
  const [first, ...rest] = columns;
  return html`
    <${Fitted}>
      <table aria-label=${name}>
        <thead><tr>${columns.map((c) => html`<th scope="col" class=${c.class} data-plain=${typeof c.title === "string" || null}>${c.title}</th>`)}</tr></thead>
        <tbody>
          ${rows.map((row, i) => html`
            <tr key=${keys[i]}>
              <th scope="row" class=${first.class}>${first.cell(row)}</th>
              ${rest.map((c) => html`<td class=${c.class} data-label=${label(c)}>${c.cell(row)}</td>`)}
            </tr>`)}
        </tbody>
      </table>
    <//>
    <div class="foot"><p class="quiet">${foot}</p>${exportButton(name, () => rows.map(record))}</div>`;
}

/** Numbers the names that repeat. @param {Cell[]} names */
function distinct(names) {
  const seen = new Map();
  return names.map((name) => {
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return `${seen.get(name)} ${name}`;
  });
}

/** What stands above a cell in a stacked row. @param {Column<any>} column */
const label = ({ label, title }) => label ?? (typeof title === "string" && title ? title : null);

/** Stacks the cells of each row under its name, if a narrow panel would cut off a column. @param {{children: Children}} props */
function Fitted({ children }) {
  const frame = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    const element = /** @type {HTMLElement} */ (frame.current);
    let measured = 0;
    const fit = () => {
      const width = element.clientWidth;
      if (width !== measured) element.classList.remove("stacked");
      measured = width;
      if (width < STACKED_BELOW_PX && element.scrollWidth > width) element.classList.add("stacked");
    };
    fit();
    const observer = new ResizeObserver(() => requestAnimationFrame(fit)); // An observer must not resize what it watches.
    for (const watched of [element, ...element.children]) observer.observe(watched);
    return () => observer.disconnect();
  }, []);
  return html`<div class="scroll" ref=${frame}>${children}</div>`;
}

/** @param {string} name @param {() => Record<string, Cell>[]} records */
export const exportButton = (name, records) =>
  html`<button class="export" aria-label=${`Export CSV: ${name}`} onClick=${() => download(name, records())}>Export CSV</button>`;

/** @param {string} name @param {Record<string, Cell>[]} records */
function download(name, records) {
  const lines = [Object.keys(records[0] ?? {}), ...records.map(Object.values)].map((cells) => `${cells.map(quoted).join(",")}\r\n`);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\uFEFF", ...lines], { type: "text/csv" }));
  link.download = `${name.toLowerCase().replaceAll(" ", "-")}.csv`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** An apostrophe keeps a spreadsheet from running users' text as a formula, as in text.ForSpreadsheet. @param {Cell} cell */
function quoted(cell) {
  if (typeof cell === "number") return String(Number(cell.toPrecision(Number.isInteger(cell) ? 16 : 6)));
  if (typeof cell !== "string") return String(cell ?? "");
  const guarded = cell.replace(/([;\t\r\n])(['" ]*[=+\-@])/g, "$1'$2").replace(/^['" ]*[=+\-@\t\r]/, "'$&");
  return `"${guarded.replaceAll('"', '""')}"`;
}

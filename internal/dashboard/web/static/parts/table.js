import { html } from "../libraries.js";

/**
 * A table that exports its rows. The first column names each row.
 * @template Row
 * @param {{name: string, rows: Row[], columns: Column<Row>[], record: (row: Row) => Record<string, Cell>, foot?: Children}} props
 */
export function table({ name, rows, columns, record, foot }) {
  const [first, ...rest] = columns;
  return html`
    <div class="scroll">
      <table aria-label=${name}>
        <thead><tr>${columns.map((c) => html`<th scope="col" class=${c.class}>${c.title}</th>`)}</tr></thead>
        <tbody>
          ${rows.map((row) => html`
            <tr>
              <th scope="row" class=${first.class}>${first.cell(row)}</th>
              ${rest.map((c) => html`<td class=${c.class}>${c.cell(row)}</td>`)}
            </tr>`)}
        </tbody>
      </table>
    </div>
    <div class="foot"><p class="quiet">${foot}</p>${exportButton(name, () => rows.map(record))}</div>`;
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

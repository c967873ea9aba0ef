import { html } from "../libraries.js";
import { menu } from "../parts/panel.js";
import { CHOICES, ROLES } from "./words.js";

/** @typedef {Schemas["Reading"]} Reading */
/** @typedef {(change: Reading) => void} Choose */
/** @typedef {[string, string][]} Options */

/** The controls that show without unfolding. */
const MAIN = ["text-column", "title-column", "rating-column", "time-column", "product-column", "source-column", "product", "source"];

/** @type {Options} */
const ENCODINGS = [
  ["", "UTF-8"], ["windows-1252", "Western (Windows-1252)"], ["windows-1250", "Central European (Windows-1250)"],
  ["windows-1251", "Cyrillic (Windows-1251)"], ["windows-1254", "Turkish (Windows-1254)"], ["macintosh", "Western (Mac)"],
  ["utf-16le", "UTF-16"], ["shift_jis", "Japanese (Shift JIS)"], ["gb18030", "Chinese (GB 18030)"], ["big5", "Chinese (Big5)"], ["euc-kr", "Korean (EUC-KR)"],
];

/** @param {string} label @param {Children} control @param {Children} [note] */
const field = (label, control, note) => html`<div class="field"><span>${label}</span><div>${control}${note && html`<small>${note}</small>`}</div></div>`;

/** Lays the controls out, less those that are shown elsewhere. @param {Record<string, Children>} all @param {string[]} elsewhere */
export function choices(all, elsewhere) {
  const shown = (/** @type {string[]} */ flags) => flags.map((flag) => !elsewhere.includes(flag) && all[flag]);
  return html`
    <div class="choices">
      ${shown(MAIN)}
      <details><summary>More choices</summary>${shown(Object.keys(all).filter((flag) => !MAIN.includes(flag)))}</details>
    </div>`;
}

/**
 * A control for the column of each field, and for all else that a user can say of a file, by the flag that says the same.
 * @param {Schemas["FilePreview"]} preview @param {Reading} reading @param {Choose} choose @returns {Record<string, Children>}
 */
export function controls(preview, reading, choose) {
  const { columns } = preview;
  /** @type {Options} */
  const offered = columns.map(({ name, samples }) => [name, samples.length ? `${name} (${[...samples[0]].slice(0, 30).join("")})` : name]);
  // A menu shows the name alone once it is chosen.
  const options = (/** @type {string} */ chosen, /** @type {string} */ otherwise) => /** @type {Options} */ ([
    ["", otherwise], ...(chosen ? [[chosen, chosen]] : []), ...offered.filter(([name]) => name !== chosen),
  ]);

  const role = (/** @type {[string, string]} */ [name, label]) => {
    const chosen = (reading.columns?.[name]?.length ? reading.columns[name] : (preview.chosen[name] ?? [])).filter((column) => column !== "none");
    const set = (/** @type {string[]} */ names) => choose({ columns: { ...reading.columns, [name]: names.length || name === "text" ? names : ["none"] } });
    const note = preview.mapping.find((line) => line.field === name)?.from.match(/(?:^|", )(out of .*|(?:day|month|year) first.*|derived from .*)$/)?.[1];
    if (name !== "text") {
      const all = chosen.join(" + ");
      return field(label, menu(label, all, options(all, preview.format || reading.columns?.[name] ? "None" : "Automatic"), (column) => set(column ? [column] : [])), note);
    }
    return field(label, [
      ...chosen.map((column, at) => menu(at ? `Text, part ${at + 1}` : label, column, options(column, chosen.length > 1 ? "Leave out" : "Automatic"),
        (other) => set([...new Set(chosen.with(at, other))].filter(Boolean)))),
      menu(chosen.length ? "More text" : label, "", options("", chosen.length ? "Add a column of text" : "Automatic"), (column) => set([...new Set([...chosen, column])])),
    ]);
  };

  const typed = (/** @type {string} */ flag, /** @type {keyof Reading} */ key, /** @type {object} */ attributes = {}, note = "") => {
    const onChange = (/** @type {{target: HTMLInputElement}} */ { target }) =>
      target.validity.valid && choose({ [key]: (target.type === "number" ? target.valueAsNumber : target.value.trim()) || undefined });
    return field(CHOICES[flag], html`<input key=${reading[key]} aria-label=${CHOICES[flag]} defaultValue=${reading[key] ?? ""} maxlength="200" onChange=${onChange} ...${attributes} />`, note);
  };
  const listed = (/** @type {string} */ flag, /** @type {keyof Reading} */ key, /** @type {Options} */ all) =>
    field(CHOICES[flag], menu(CHOICES[flag], String(reading[key] ?? ""), all, (value) => choose({ [key]: value || undefined })));
  const kept = reading.keep ?? [];
  const roles = columns.length ? Object.entries(ROLES) : [];
  return {
    product: typed("product", "product", { placeholder: "If the file names none" }),
    source: typed("source", "source", { placeholder: "Such as Trustpilot" }),
    "date-order": listed("date-order", "date_order", [["", "Automatic"], ["dmy", "Day first"], ["mdy", "Month first"], ["ymd", "Year first"]]),
    "rating-max": typed("rating-max", "rating_max", { type: "number", min: 1, step: "any", placeholder: "Automatic" }),
    "exported-at": typed("exported-at", "exported_at", { type: "date", min: "1970-01-01" }, "Dates such as “3 weeks ago” count back from this day. The file's reviews also replace copies from before it."),
    ...Object.fromEntries(roles.map((entry) => [`${entry[0]}-column`, role(entry)])),
    keep: field(CHOICES.keep, html`
      <div class="chips">
        ${kept.map((name) => html`<span class="chip"><bdi>${name}</bdi><button aria-label=${`Do not keep ${name}`} onClick=${() => choose({ keep: kept.filter((other) => other !== name) })}>×</button></span>`)}
      </div>
      ${menu(CHOICES.keep, "", options("", "Add a column"), (name) => choose({ keep: [...new Set([...kept, name])] }))}`, "To filter and compare by."),
    "file-time-zone": listed("file-time-zone", "time_zone", [["", "UTC"], ...Intl.supportedValuesOf("timeZone").map((zone) => /** @type {[string, string]} */ ([zone, zone]))]),
    encoding: listed("encoding", "encoding", ENCODINGS),
    "file-format": listed("file-format", "format", [["", "Automatic"], ["csv", "CSV"], ["json", "JSON"], ["text", "A review on each line"]]),
    sheet: typed("sheet", "sheet", { placeholder: "All with reviews" }),
    "id-prefix": typed("id-prefix", "id_prefix"),
  };
}

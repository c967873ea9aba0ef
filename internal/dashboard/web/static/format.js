/** Below this many reviews a figure is marked as resting on few. */
export const FEW = 10;

/** @type {Record<string, string>} */
export const GROUPINGS = { category: "Category", problem: "Problem", theme: "Theme", aspect: "Aspect", overall: "Overall opinion" };

/** Such as "Categories". @param {string} by */
export const groupingPlural = (by) => (by === "category" ? "Categories" : `${GROUPINGS[by]}s`);

/** @param {string} text */
export const capitalized = (text) => text.replace(/^./u, (first) => first.toUpperCase());

/** @param {number} n */
export const count = (n) => n.toLocaleString("en");

/** @param {number} n @param {string} noun */
export const counted = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

/** A quotient, or null if there is none. @param {number} part @param {number} whole */
export const ratio = (part, whole) => (whole ? part / whole : null);

/** @param {number} part @param {number} whole */
export function percent(part, whole) {
  const share = (100 * part) / whole;
  if (!whole) return "–";
  return part && share < 0.05 ? "<0.1%" : `${share.toFixed(share && share < 9.95 ? 1 : 0)}%`;
}

/** @param {number} n @param {number} digits */
export function signed(n, digits = 0) {
  const size = Math.abs(n).toFixed(digits);
  return (Number(size) ? (n < 0 ? "−" : "+") : "") + size;
}

/** Positive less negative reviews, per 100 that mention the subject. @param {Tally} tally */
export const net = (tally) => ratio(100 * (tally.positive - tally.negative), tally.reviews);

/** @param {{stars_sum: number, rated: number}} volume */
export const meanStars = (volume) => ratio(volume.stars_sum, volume.rated)?.toFixed(2) ?? "–";

const days = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const months = new Intl.DateTimeFormat("en-GB", { month: "short", year: "numeric", timeZone: "UTC" });

/** A day, or a month spelt as 2026-03. @param {string} date */
export const day = (date) => (date.length > 7 ? days : months).format(new Date(date));

/** @param {Period} period */
export const period = ({ from, to }) => days.formatRange(new Date(from), new Date(to)).replace(/(?<=\w) (?=\w)/g, "\u00A0");

/** @param {string} date @param {number} count */
export const addDays = (date, count) => new Date(Date.parse(date) + count * 864e5).toISOString().slice(0, 10);

const languages = new Intl.DisplayNames("en", { type: "language" });

/** A language by its tag, such as en. @param {string} tag */
export const language = (tag) => (/^[a-z]{2,3}$/.test(tag) ? (languages.of(tag) ?? tag) : tag);

/** @param {string} at */
export const moment = (at) => new Date(at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "medium" });

/** @param {number} seconds */
export function duration(seconds) {
  /** @type {[number, string][]} */
  const units = [[86400, "day"], [3600, "hour"], [60, "minute"]];
  const [size, unit] = units.find(([size]) => seconds >= 2 * size) ?? [1, "second"];
  return counted(Math.round(Math.max(0, seconds) / size), unit);
}

/** @param {string} at */
export const ago = (at) => `${duration((Date.now() - Date.parse(at)) / 1000)} ago`;

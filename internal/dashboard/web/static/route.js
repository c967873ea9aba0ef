// The address holds all that a page shows, so any view can be shared. Only its query changes,
// which lets a proxy serve the dashboard under any path.
import { savePlace, startAt } from "./place.js";

const single = ["from", "to", "confidence", "suspects"];
const many = ["product", "source", "stars", "attribute", "language"];

const current = () => new URLSearchParams(location.search);

/** @param {string} name */
export const param = (name) => current().get(name) ?? "";

/** @param {string} name */
export const params = (name) => current().getAll(name).filter(Boolean);

/** @param {string[]} names @returns {Params} */
export const picked = (...names) => Object.fromEntries(names.map((name) => [name, params(name)]));

/** The filters that every page keeps. */
export const filters = () => picked(...single, ...many);

/** @param {Params} values */
export function query(values) {
  const all = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    for (const one of [value].flat()) {
      if (one) all.append(name, String(one));
    }
  }
  return `?${all}`;
}

/** The address of a page, under today's filters. @param {string} page @param {Params} values */
export const to = (page, values = {}) => query({ page, ...filters(), ...values });

/** The address of the reviews behind a number. @param {Params} search */
export const behind = (search) => to("reviews", search);

/** This address with some changes, and from the first page of any list. @param {Params} values */
export const changed = (values) => query({ ...picked(...current().keys()), offset: null, ...values });

/** This address without any filter. */
export const unfiltered = () => changed(Object.fromEntries([...single, ...many].map((name) => [name, null])));

/** Narrows the filters to one value of an attribute, and keeps the other attributes. @param {string} key @param {string} value */
export const withAttribute = (key, value) => ({ attribute: [...params("attribute").filter((a) => !a.startsWith(`${key}=`)), `${key}=${value}`] });

/** A period as filters. @param {Period} period */
export const during = ({ from, to }) => ({ from, to });

/** @param {string} address */
export function go(address) {
  savePlace();
  history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** @param {Params} values */
export const change = (values) => go(changed(values));

/** Follows links within the dashboard without loading it again. @param {MouseEvent} event */
export function followLink(event) {
  const link = /** @type {Element} */ (event.target).closest("a");
  const address = link?.getAttribute("href");
  if (address?.startsWith("?") && !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey)) {
    event.preventDefault();
    go(address);
    const paged = link?.closest(".paging")?.closest(".panel");
    if (paged) startAt(paged);
  }
}

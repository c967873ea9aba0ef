/** The fields that a column can give, by the names that the server has for them. */
export const ROLES = {
  text: "Text", title: "Title", rating: "Rating", time: "Date", product: "Product", source: "Source",
  id: "Id", updated: "Last edited", author: "Author", link: "Link", reply: "Your answer", "reply-time": "Answered on", votes: "Helpful votes",
};

/** The other choices, by the flags that the server's messages call them by. @type {Record<string, string>} */
export const CHOICES = {
  product: "Product for all", source: "Source for all", "rating-max": "Ratings are out of", "date-order": "Order of dates",
  "exported-at": "Exported on", "file-time-zone": "Time zone", encoding: "Encoding", "file-format": "Format", sheet: "Sheet",
  "id-prefix": "Prefix for ids", keep: "Also keep",
};

/** @type {Record<string, string>} */
const NAMES = { ...CHOICES, ...Object.fromEntries(Object.entries(ROLES).map(([role, name]) => [`${role}-column`, name])) };

/** A message of the server's as a sentence. @param {string} message */
export const sentence = (message) => message.replace(/^\p{Ll}/u, (first) => first.toUpperCase()).replace(/[^.?!]$/, "$&.");

/** Names the page's fields where a message about a file names flags. @param {string} message */
export const withFields = (message) =>
  message.replace(/--([a-z-]+)( none\b)?/g, (all, flag, none) => (NAMES[flag] ? `“${NAMES[flag]}”${none ? " set to None" : ""}` : all));

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["bytes", "KiB", "MiB", "GiB"][power]}`;
}

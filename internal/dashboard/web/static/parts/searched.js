// Finds a search's words in a text, by the rules that the server found the text by (internal/store/sql/words.sql).
import { param } from "../route.js";

/** @type {Record<string, string>} */
const PLAINER = { ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ", ß: "ss", æ: "ae", œ: "oe" };

/** A character as search compares it: letters, an apostrophe, a space, or a word of its own. @param {string} character */
const folded = (character) => character
  .replace(/[’‘ʼ´`]/, "'").normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]|\ufe0f|\u00ad|\u200d/g, "")
  .replace(/./gsu, (c) => PLAINER[c] ?? (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{So}]/u.test(c) ? ` ${c} ` : /[\p{L}\p{N}\p{M}']/u.test(c) ? c : " "));

/** Matches a term in folded text, which may have apostrophes anywhere in a word. It is null for signs alone. @param {string} term */
function pattern(term) {
  const words = [...term].map(folded).join("").replaceAll("'", "").split(" ").filter(Boolean);
  const end = /\*["”]?$/.test(term) ? "[^ ']*" : "(?='s\\b|'*(?: |$))";
  return words.length ? new RegExp(`(?<![^ '])${words.map((word) => [...word].join("'?")).join("[ ']+")}${end}`, "gu") : null;
}

/** Where a text has the words that the page's search asks for, in order. @param {string[]} characters @returns {Schemas["Range"][]} */
export function searched(characters) {
  const patterns = (param("q").match(/["“][^"“”]+["”]|[^\s"“”]+/g) ?? []).flatMap((term) => pattern(term) ?? []);
  if (!param("q").trim()) return [];
  const pieces = patterns.length ? characters.map(folded) : characters;
  const signs = () => new RegExp(param("q").replace(/^[ "“”]+|[ "“”]+$/g, "").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "g");
  /** The character that each code unit of the pieces came from. */
  const origins = pieces.flatMap((piece, at) => Array(piece.length).fill(at));
  return (patterns.length ? patterns : [signs()])
    .flatMap((wanted) => [...pieces.join("").matchAll(wanted)].filter(([found]) => found))
    .map(({ 0: found, index }) => ({ start: origins[index], end: origins[index + found.length - 1] + 1 }))
    .sort((a, b) => a.start - b.start);
}

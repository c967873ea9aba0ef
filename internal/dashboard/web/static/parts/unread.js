// The notice that many reviews are in a language that only the multilingual model reads.
import { html } from "../libraries.js";

/** @param {string} id @param {string} why @param {string} command */
export const unreadNotice = (id, why, command) =>
  html`<p class="notice" id=${id}>${why} To switch to it, run <code>${command}</code>.</p>`;

import { html } from "../libraries.js";
import { once } from "./dialog.js";

/** @typedef {{text?: string, failed?: boolean, undo?: () => unknown}} Told What became of a change. Without a text, nothing shows. */

/** The notice that tells how the last change went, and offers to undo it. @param {Told} told @param {() => void} dismiss */
export const outcomeNotice = ({ text, failed, undo }, dismiss) => html`
  <div class="outcome" role="status">
    ${text && html`
      <p class=${failed ? "notice error" : "notice"}>
        <bdi>${text}</bdi>
        ${undo && html`<button onClick=${once(undo)}>Undo</button>`}
        <button class="plain" aria-label="Dismiss" onClick=${dismiss}>×</button>
      </p>`}
  </div>`;

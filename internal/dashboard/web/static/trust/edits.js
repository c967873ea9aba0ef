// Excluding reviews and marking them as handled. A review's card can be on any page, so the last change is kept here.
import { send } from "../api.js";
import { useEffect, useState } from "../libraries.js";
import { outcomeNotice } from "../parts/outcome.js";

/** @type {import("../parts/outcome.js").Told} */
let last = {};
let [made, busy] = [0, false];
const changes = new EventTarget();

/** @param {typeof last} outcome */
function tell(outcome) {
  last = outcome;
  changes.dispatchEvent(new Event("change"));
}

/**
 * Saves a change and offers to undo it. `noted` is told whether it stands.
 * @param {string} path @param {object} body @param {string} done @param {(stands: boolean) => void} noted
 */
export async function save(path, body, done, noted = () => {}) {
  if (busy) return;
  busy = true;
  try {
    const { edit } = await send("POST", path, body);
    const undone = path === "edits/undo";
    made++;
    noted(!undone);
    tell({ text: done, undo: undone ? undefined : () => save("edits/undo", { edit }, "Undone.", noted) });
  } catch (error) {
    tell({ text: /** @type {Error} */ (error).message, failed: true });
  } finally {
    busy = false;
  }
}

/** Counts the changes that were saved, and draws the caller again after each. */
export function useEdits() {
  const [, setShown] = useState(last);
  useEffect(() => {
    const listening = new AbortController();
    changes.addEventListener("change", () => setShown(last), listening);
    return () => listening.abort();
  }, []);
  return made;
}

export function Outcome() {
  useEdits();
  useEffect(() => () => tell({}), []);
  return outcomeNotice(last, () => tell({}));
}

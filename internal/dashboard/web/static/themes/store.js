import { send, Shared, useRequest } from "../api.js";
import { useContext, useRef, useState } from "../libraries.js";
import { outcomeNotice } from "../parts/outcome.js";

/** @typedef {Required<Schemas["Theme"]>} Theme */
/** @typedef {{revision: number, themes: Theme[], hidden: string[]}} ThemeSet */
/** @typedef {{edit?: string, error?: string}} Result The id of the edit, or why there is none. */
/** @typedef {(operation: Schemas["Operation"], done: string) => Promise<Result>} Edit `done` says what was saved. */

/** The stored themes, and ways to change them. Changes are sent in the order in which they are made. */
export function useThemes() {
  const { state, poll } = useContext(Shared);
  const [undos, setUndos] = useState(0);
  const answer = useRequest("themes", {}, `${state.themes_revision} ${undos}`);
  const kept = useRef({ set: /** @type {ThemeSet | undefined} */ (undefined), queue: Promise.resolve(/** @type {Result} */ ({})) }).current;
  const keep = (/** @type {Schemas["Set"] | undefined} */ set) => {
    if (set && set.revision >= (kept.set?.revision ?? 0)) kept.set = /** @type {ThemeSet} */ (set);
  };
  keep(answer.data);

  const [last, setLast] = useState(/** @type {import("../parts/outcome.js").Told} */ ({}));
  /** @type {(act: () => Promise<Result>, done: string) => Promise<Result>} */
  const inTurn = (act, done) => (kept.queue = kept.queue.then(async () => {
    /** @type {Result} */
    const result = await act().catch((error) => ({ error: error.message }));
    const { edit: made, error } = result;
    setLast({ text: error ?? done, failed: Boolean(error), undo: made ? () => undo(made) : undefined });
    poll();
    return result;
  }));
  const save = (/** @type {string} */ path, /** @type {object} */ body, /** @type {string} */ done) => inTurn(async () => {
    const changed = await send("POST", path, body);
    keep(changed);
    return { edit: changed.edit };
  }, done);
  /** @type {Edit} */
  const edit = (operation, done) => save("themes/edits", operation, done);
  const undo = (/** @type {string} */ id) => inTurn(async () => {
    await send("POST", "edits/undo", { edit: id });
    setUndos((n) => n + 1);
    return {};
  }, "Undone.");
  return { answer: { ...answer, data: kept.set }, outcome: outcomeNotice(last, () => setLast({})), save, edit, undo };
}

// Fields that hold what a person is entering until they are done, whatever is drawn meanwhile.
import { html, useEffect, useRef, useState } from "../libraries.js";

const DATE_PAUSE_MS = 1500;

/** False when only the window has lost the focus. @param {FocusEvent} event */
export const wasLeft = (event) => document.activeElement !== event.target;

/** Tells a change that a key made from one that was picked from the browser's own list or calendar. */
function useKeys() {
  const keys = useRef({ down: false }).current;
  const lift = () => (keys.down = false);
  return {
    keys,
    press: (/** @type {KeyboardEvent} */ event) => (keys.down = !event.altKey && !["Enter", "Tab", " ", "F4"].includes(event.key)),
    lifts: { onKeyUp: lift, onPointerDown: lift },
  };
}

/**
 * A menu. Browsers report each arrow key as a choice, so here keys only move, until Enter or leaving chooses. Escape goes back.
 * @param {{label: string, chosen: string, options: [string, string][], choose: (value: string) => void}} props
 */
export function Menu({ label, chosen, options, choose }) {
  const [shown, setShown] = useState(/** @type {{unsaved?: string}} */ ({}));
  const { keys, press, lifts } = useKeys();
  const { unsaved } = shown;
  const save = (/** @type {string} */ value) => {
    setShown({});
    if (value !== chosen) choose(value);
  };
  const onKeyDown = (/** @type {KeyboardEvent} */ event) => {
    press(event);
    if (event.key === "Escape") setShown({});
  };
  // At this point the browser would open the list.
  const onKeyPress = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" || unsaved === undefined) return;
    event.preventDefault();
    save(unsaved);
  };
  return html`
    <select aria-label=${label} value=${unsaved ?? chosen} data-unsaved=${unsaved} onKeyDown=${onKeyDown} onKeyPress=${onKeyPress} ...${lifts}
      onChange=${(/** @type {{target: HTMLSelectElement}} */ { target }) => (keys.down ? setShown({ unsaved: target.value }) : save(target.value))}
      onBlur=${(/** @type {FocusEvent} */ event) => unsaved !== undefined && wasLeft(event) && save(unsaved)}>
      ${options.map(([value, text]) => html`<option key=${value} value=${value}>${text}</option>`)}
    </select>`;
}

/**
 * A day. Typing one passes through other days, so it counts at Enter, on leaving, or after a pause.
 * A year that is half typed lies before the least, and changes nothing.
 * @param {{label: string, value: string, take: (day: string) => void}} props
 */
export function DayField({ label, value, take }) {
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  const typing = useRef({ unsaved: false, timer: 0 }).current;
  const { keys, press, lifts } = useKeys();
  const show = () => {
    if (field.current && !typing.unsaved && field.current.value !== value) field.current.value = value;
  };
  useEffect(show, [value]);
  useEffect(() => () => clearTimeout(typing.timer), []);
  const save = () => {
    clearTimeout(typing.timer);
    if (!typing.unsaved || !field.current?.validity.valid) return;
    typing.unsaved = false;
    if (field.current.value !== value) take(field.current.value);
  };
  const onChange = () => {
    typing.unsaved = true;
    clearTimeout(typing.timer);
    if (!keys.down) save();
    else if (field.current?.value) typing.timer = setTimeout(save, DATE_PAUSE_MS);
  };
  const onKeyDown = (/** @type {KeyboardEvent} */ event) => {
    press(event);
    if (event.key === "Enter") save();
    else if (keys.down) typing.unsaved = true;
  };
  const onBlur = (/** @type {FocusEvent} */ event) => {
    if (!wasLeft(event)) return;
    save();
    if (!typing.unsaved) return;
    typing.unsaved = false; // It is half typed, so the day in force shows again.
    if (field.current) field.current.value = value;
  };
  return html`<input ref=${field} type="date" aria-label=${label} min="1900-01-01" max="2299-12-31" onChange=${onChange} onKeyDown=${onKeyDown} onBlur=${onBlur} ...${lifts} />`;
}

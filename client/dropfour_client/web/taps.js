// Makes a tap do one thing, on every screen.
//
// The second half of a double tap is dropped if the first has put something else under the finger.
// A button that began a deed is busy, and takes no tap, until the server has that deed.

import { deeds } from "./deeds.js";

const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PX = 24;

/** @type {{control: Element, text: string | null, click: MouseEvent} | null} */
let last = null;
let isFinger = false;

export function guardTaps() {
  const notePointer = (/** @type {PointerEvent} */ { pointerType }) => {
    isFinger = pointerType !== "mouse";
  };
  addEventListener("pointerdown", notePointer, true);
  addEventListener("click", guard, true);
}

/** @param {MouseEvent} click */
function guard(click) {
  if (!click.isTrusted || !(click.target instanceof Element)) return;
  const control = click.target.closest("button, a, label") ?? click.target;
  if (control.matches("[aria-busy=true], [data-sending]") || isSlip(click, control)) {
    click.preventDefault();
    click.stopPropagation();
    return;
  }
  last = { control, text: control.textContent, click };
  if (control.matches("button:not(four-board *)")) showWork(control);
}

/** Only a control that is as it was may be tapped twice, and not inside `data-once`. @param {MouseEvent} click @param {Element} control */
function isSlip(click, control) {
  if (!last || !click.detail) return false; // A key makes a click with no `detail`.
  const { timeStamp, clientX, clientY } = last.click;
  const isNear = Math.hypot(click.clientX - clientX, click.clientY - clientY) < DOUBLE_TAP_PX;
  // Safari does not count a finger's taps.
  const isSecond = isFinger ? click.timeStamp - timeStamp < DOUBLE_TAP_MS : click.detail > 1;
  const isSame = control === last.control && control.textContent === last.text;
  return isNear && isSecond && (!isSame || !!control.closest("[data-once]"));
}

/** @param {Element} button */
function showWork(button) {
  const before = deeds.at(-1);
  // A listener on the window comes after the button's own.
  const afterwards = () => {
    const begun = deeds.at(-1);
    if (!begun || begun === before) return;
    button.toggleAttribute("data-sending", true);
    begun.receipt.then(() => button.removeAttribute("data-sending"));
  };
  addEventListener("click", afterwards, { once: true });
}

// What the controls share. The files of this folder are joined into one script; see ../course/canvas.py.

function make(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (text, onclick) => make("button", { className: "book-button", type: "button", onclick }, text);
const clamp = (value, a, b) => Math.max(Math.min(a, b), Math.min(value, Math.max(a, b)));
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** Put an element at a place, given as shares of the picture from its top left. */
const put = (item, [x, y]) => Object.assign(item.style, { left: `${100 * x}%`, top: `${100 * y}%` });

function placeIn(item, { clientX, clientY }) {
  const { left, top, width, height } = item.getBoundingClientRect();
  return [(clientX - left) / width, (clientY - top) / height];
}

/** Which of the places in an element is nearest to another, and how many pixels away it is. */
function nearest(item, places, [x, y]) {
  const { width, height } = item.getBoundingClientRect();
  const gaps = places.map((place) => Math.hypot((place[0] - x) * width, (place[1] - y) * height));
  const gap = Math.min(...gaps);
  return { index: gaps.indexOf(gap), gap };
}

/** A dotted line through places on the picture, which shows where a handle can go. */
function trackLine() {
  const line = make("div", { className: "track", ariaHidden: "true" });
  line.innerHTML = '<svg viewBox="0 0 1 1" preserveAspectRatio="none"><polyline/></svg>';
  return Object.assign(line, { through: (places) => line.querySelector("polyline").setAttribute("points", places.join(" ")) });
}

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SLOP = 6; // pixels that a press may wander and still be a tap
const HOLD = 300; // milliseconds after which a resting finger has picked something up

/**
 * Follow presses on an element. `press(event)` may return `{ move, tap }`, to hear how one goes on.
 * A finger that sets off up or down is scrolling the page, and nothing is heard of it, unless this
 * was told `grips`, or was told `holds` and has rested first.
 */
function gestures(item, press) {
  let held;
  item.addEventListener("pointerdown", (from) => {
    if (from.button || !from.isPrimary) return;
    const wants = press(from);
    held = wants ? { ...wants, from, grips: wants.grips || from.pointerType === "mouse" } : undefined;
    if (held && from.pointerType === "mouse") item.setPointerCapture(from.pointerId), from.preventDefault();
  });
  item.addEventListener("pointermove", (event) => {
    if (held?.from.pointerId !== event.pointerId) return;
    if (!held.dragging) {
      const across = Math.abs(event.clientX - held.from.clientX), down = Math.abs(event.clientY - held.from.clientY);
      if (Math.hypot(across, down) < (event.pointerType === "mouse" ? SLOP / 2 : SLOP)) return;
      const rested = held.holds && event.timeStamp - held.from.timeStamp > HOLD;
      held.dragging = held.move && (held.grips || rested || across > down);
      if (!held.dragging) return (held = undefined);
    }
    held.move(event);
  });
  item.addEventListener("pointerup", (event) => {
    if (held?.from.pointerId !== event.pointerId) return;
    if (!held.dragging) held.tap?.(event);
    held = undefined;
  });
  item.addEventListener("pointercancel", () => (held = undefined));
  // A finger that lands on a page in flight is only stopping it. Such a touch cannot be cancelled.
  item.addEventListener("touchstart", (event) => held && !event.cancelable && delete held.tap, { passive: false });
  item.addEventListener("touchmove", (event) => (held?.dragging || held?.grips) && event.cancelable && event.preventDefault(), { passive: false });
  item.addEventListener("contextmenu", (event) => held && event.preventDefault());
}

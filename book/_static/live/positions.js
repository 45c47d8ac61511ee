// Remembers where the reader put a cell's sliders, and what they drew, from one run to the next.
// A control is known by its label, range and start, so one that the reader has rewritten starts afresh.
const known = (...features) => JSON.stringify(features);
const frameKey = (input) => known(input.previousElementSibling.textContent, JSON.parse(input.dataset.texts), +input.defaultValue);

export class Positions {
  #kept = new Map();
  #followed = new WeakSet();

  /** The sliders over precomputed frames; see nnchapter/course/frames.py. */
  followFrames(box) {
    const keep = (input) => this.#kept.set(frameKey(input), input.valueAsNumber);
    box.querySelectorAll("[data-frames] input").forEach(keep);
    box.addEventListener("input", ({ target }) => target.matches("[data-frames] input") && keep(target));
  }

  setFrames(box) {
    for (const input of box.querySelectorAll("[data-frames] input")) {
      input.value = this.#kept.get(frameKey(input));
      input.dispatchEvent(new Event("input", { bubbles: true }));
    }
  }

  /** Put back, and from now on keep, the controls in a widget. */
  follow(model) {
    for (const child of model.get("children") ?? []) this.follow(child);
    const control = model.name.endsWith("SliderModel") || model.get("_dom_classes").includes("drawing");
    if (!control || this.#followed.has(model)) return;
    this.#followed.add(model);
    const part = model.has("index") ? "index" : "value";
    const range = model.get("_options_labels") ?? [model.get("min"), model.get("max"), model.get("step")];
    const key = known(model.get("description"), range, model.get(part));
    if (this.#kept.has(key)) model.set(part, this.#kept.get(key)), model.save_changes();
    model.on(`change:${part}`, () => this.#kept.set(key, model.get(part)));
  }
}

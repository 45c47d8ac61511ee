// An explorable: its controls, its picture with the reading, and its goal. It computes nothing.

const CONTROLS = { slider: SliderControl, pixels: PixelsControl, points: PointsControl };
const OWN_KEYS = /^(Arrow.*|Page.*|Home|End|Enter| )$/;
const SETTLED = 300; // milliseconds: to sweep past the goal is not to reach it

class Box {
  closing = new AbortController();
  moved = new Map(); // the controls that the reader has moved
  #reached = new Set();
  #asked = 0;
  #shown = 0;
  #marks = [];
  #goals = {};
  #judging;

  /**
   * `root` holds the goal, the picture and the reading. `source.draw(positions)` promises a frame, or
   * nothing if a later request took its place; `source.has(positions)` says whether there can be one.
   */
  constructor(root, about, source) {
    Object.assign(this, { root, source, picture: root.querySelector("img"), reading: root.querySelector(".reading") });
    root.view = this;
    this.start = this.positions = about.controls.map(({ start }) => start);
    this.keys = about.controls.map((control) => JSON.stringify(control)); // one that is rewritten starts afresh
    this.sliders = make("div", { className: "controls" });
    this.stage = make("div", { className: "stage" });
    this.verdict = make("p", { className: "reached", role: "status" });
    this.picture.before(this.sliders, this.stage);
    Object.assign(this.picture, { draggable: false, decoding: "sync" });
    this.stage.append(this.picture);
    this.reading.setAttribute("aria-live", "polite");
    this.reading.after(this.verdict);
    this.controls = about.controls.map((control, k) => new CONTROLS[control.kind](control, this, (to, how) => this.#move(k, to, how)));
    // JupyterLab would take the arrow keys, to step from cell to cell.
    root.dataset.lmSuppressShortcuts = "true";
    root.addEventListener("keydown", (event) => OWN_KEYS.test(event.key) && !event.shiftKey && event.stopPropagation());
    addEventListener("online", () => root.dataset.picture === "failed" && this.redraw(), { signal: this.closing.signal });
  }

  /** The first frame is on show already. */
  begin(frame) {
    this.#marks = frame.marks ?? [];
    this.verdict.hidden = !Object.keys(frame.goals ?? {}).length;
    this.paint();
  }

  /** Each control's place among its precomputed positions, or -1. */
  places(positions) {
    return this.controls.map((control, k) => control.place(positions[k]));
  }

  /** Take up positions that were kept under these keys, if they can be drawn. */
  resume(kept) {
    const positions = this.keys.map((key, k) => kept.get(key) ?? this.positions[k]);
    if (!same(positions, this.positions) && this.#possible(positions)) this.#go(positions);
  }

  pause() {
    for (const control of this.controls) control.pause?.();
  }

  paint() {
    for (const [k, control] of this.controls.entries()) control.show(this.positions[k], this.#marks[k]);
  }

  #possible(positions) {
    return this.source.has(positions) || this.controls.some((control, k) => control.keepsAny && control.place(positions[k]) < 0);
  }

  async #move(k, position, { played } = {}) {
    if (!played) this.pause();
    if (same(position, this.positions[k])) return true;
    // Where only some settings were drawn, the other controls go back to their start.
    const wishes = [this.positions, this.start].map((others) => others.map((old, i) => (i === k ? position : old)));
    const positions = wishes.find((wish) => this.#possible(wish)) ?? this.positions, before = this.positions;
    const shown = this.#go(positions);
    for (const [i, key] of this.keys.entries()) {
      if (same(positions[i], before[i])) continue;
      this.moved.set(key, positions[i]);
      this.root.dispatchEvent(new CustomEvent("moved", { bubbles: true, detail: { key, position: positions[i] } }));
    }
    this.root.classList.add("used");
    return shown;
  }

  #go(positions) {
    this.positions = positions;
    this.paint();
    return this.redraw();
  }

  /** The picture and its reading change together, once the picture is ready. Says whether they did. */
  async redraw(options) {
    const turn = ++this.#asked, newest = () => turn === this.#asked;
    if (!this.source.has(this.positions)) return this.#fail(turn, "Start Python to see what becomes of this one.");
    if (!options?.quietly && this.root.dataset.picture !== "failed") this.root.dataset.picture = "waiting";
    const frame = await this.source.draw(this.positions, options);
    if (!frame) return false;
    if (frame.failure) return this.#fail(turn, make("span", { className: "failure" }, frame.failure));
    try {
      // Not `decode()`, which answers only at a screen frame, and so would cost one.
      await new Promise((onload, onerror) => make("img", { onload, onerror, src: frame.src }));
    } catch {
      return newest() && this.#fail(turn, "The picture for this setting did not load. Check your connection. ", button("Try again", () => this.redraw()));
    }
    if (turn < this.#shown) return false;
    this.#shown = turn;
    this.picture.loading = "eager"; // or the browser might put off the change
    this.picture.src = frame.src;
    this.picture.alt = frame.reading;
    if (this.reading.textContent !== frame.reading) this.reading.textContent = frame.reading;
    this.root.dataset.picture = newest() ? "ready" : "following";
    this.#marks = frame.marks;
    this.paint();
    this.#goals = frame.goals;
    if (newest()) this.judgeSoon();
    this.root.dispatchEvent(new CustomEvent("drawn", { detail: { newest: newest() } }));
    return true;
  }

  #fail(turn, ...words) {
    if (turn < this.#shown) return false;
    this.#shown = turn;
    this.root.dataset.picture = "failed";
    this.picture.alt = "";
    this.reading.replaceChildren(...words);
    return false;
  }

  judgeSoon() {
    clearTimeout(this.#judging);
    const settled = () => this.root.dataset.picture === "ready" && !this.controls.some(({ playing }) => playing);
    this.#judging = setTimeout(() => settled() && this.#judge(this.#goals), SETTLED);
  }

  /** A part of the goal stays reached once it has been met. */
  #judge(goals) {
    const parts = Object.keys(goals);
    for (const part of parts) if (goals[part]) this.#reached.add(part);
    const done = parts.filter((part) => this.#reached.has(part)), whole = done.length === parts.length;
    if (!done.length) return;
    const names = done.filter(Boolean).join("; "), here = parts.some((part) => goals[part]);
    const text = whole ? `✓ Goal reached${here ? "" : " earlier"}${names && `: ${names}`}.` : `✓ ${done.length} of ${parts.length}: ${names}.`;
    if (text !== this.verdict.textContent) this.verdict.textContent = text;
    this.verdict.hidden = false;
    this.root.classList.toggle("won", whole);
  }
}

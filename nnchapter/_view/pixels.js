// A grid to draw on. Its position is a list of 0s and 1s.

class PixelsControl {
  constructor(about, box, move) {
    const [rows, columns] = about.shape;
    this.columns = columns;
    this.stock = [about.start, ...about.examples.map(([, pattern]) => pattern).filter((pattern) => !same(pattern, about.start))];
    const paint = (indices, ink) => move(this.position.map((old, i) => (indices.includes(i) ? ink : old)));
    const flip = (i) => paint([i], 1 - this.position[i]);
    // A click with no count comes from the keyboard, or from a screen reader.
    this.cells = about.start.map((_, i) => make("button", { type: "button", tabIndex: i ? -1 : 0, onclick: ({ detail }) => detail || flip(i) }));
    const board = make("div", { className: "pixels", role: "group", ariaLabel: about.label }, ...this.cells);
    board.style.gridTemplateColumns = `repeat(${columns}, minmax(0, 2rem))`;
    const examples = about.examples.map(([name, pattern]) => button(name, () => move(pattern)));
    box.sliders.before(make("div", { className: "drawing" }, board, make("div", { className: "tools" }, ...examples)));

    const under = ([x, y]) => (Math.min(x, y) < 0 || Math.max(x, y) >= 1 ? -1 : Math.floor(y * rows) * columns + Math.floor(x * columns));
    gestures(board, (event) => {
      let from = placeIn(board, event);
      const first = under(from), ink = 1 - this.position[first]; // a stroke that starts on ink rubs out
      if (first < 0) return;
      paint([first], ink);
      this.#focus(first);
      const stroke = (event) => {
        // A quick hand skips squares between one event and the next.
        const to = placeIn(board, event), steps = 2 * (rows + columns);
        paint(Array.from({ length: steps + 1 }, (_, s) => under(from.map((a, k) => a + ((to[k] - a) * s) / steps))), ink);
        from = to;
      };
      return { grips: true, move: stroke };
    });
    board.onkeydown = (event) => {
      const [across, down] = ARROWS[event.key] ?? [], i = this.cells.indexOf(event.target);
      if (across === undefined) return;
      event.preventDefault();
      this.#focus(clamp(Math.floor(i / columns) + down, 0, rows - 1) * columns + clamp((i % columns) + across, 0, columns - 1));
    };
  }

  /** A drawing is kept even if it has no frame, for Python to answer when it starts. */
  keepsAny = true;

  place(position) {
    return this.stock.findIndex((pattern) => same(pattern, position));
  }

  show(position) {
    this.position = position;
    for (const [i, cell] of this.cells.entries()) {
      cell.classList.toggle("ink", position[i] === 1);
      cell.setAttribute("aria-label", `Row ${Math.floor(i / this.columns) + 1}, column ${(i % this.columns) + 1}: ${position[i] ? "ink" : "paper"}`);
    }
  }

  #focus(index) {
    for (const [i, cell] of this.cells.entries()) cell.tabIndex = i === index ? 0 : -1;
    this.cells[index].focus({ preventScroll: true });
  }
}

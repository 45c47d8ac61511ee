// Points on the picture. Their position is a list of rows [x, y], or [x, y, class].
// One is chosen, and wears the handle. With no Python it is always the same one, and keeps to its track.

const REACH = { mouse: 12, touch: 22 }; // pixels
const DOUBLE_CLICK = 600; // milliseconds. One on an empty place must not remove what it has just added.
const KEY_STEP = 1 / 40; // of the panel

class PointsControl {
  constructor(about, box, move) {
    Object.assign(this, { about, box, move, chosen: about.pull, live: box.source.live });
    this.knob = make("button", { className: "knob point", type: "button", onkeydown: (event) => this.#key(event) });
    this.rings = make("div", { className: "rings", ariaHidden: "true" });
    this.track = trackLine();
    box.stage.append(this.live ? this.rings : this.track, this.knob);
    gestures(box.stage, (event) => this.#press(event));
    if (!this.live) return;

    box.stage.classList.add("open");
    box.stage.ondblclick = (event) => this.#under(event) === this.chosen && !this.justAdded && this.#remove();
    this.adder = button("Add", () => this.#add(this.#toData(this.#toPicture(this.position[this.chosen]).map((share) => share + (share < 0.5 ? 0.03 : -0.03)))));
    this.remover = button("Remove", () => this.#remove());
    const next = button("Next", () => (this.#choose(this.chosen + 1), this.knob.focus({ preventScroll: true })));
    const again = button("Start again", () => ((this.chosen = about.pull), move(about.start), box.paint()));
    const like = about.start[0].length > 2 ? ", of the same class as the ringed one" : "";
    const hint = `Drag any ${about.label}; with a finger, tap or hold it first. Press an empty place to add one${like}. A double click removes one. Keys: arrows move, Enter takes the next, Delete removes.`;
    box.stage.after(make("div", { className: "tools", role: "group", ariaLabel: about.label }, next, this.adder, this.remover, again));
    box.root.append(make("p", { className: "hint" }, hint));
  }

  place(position) {
    const { start, pull, track } = this.about;
    const others = (rows) => rows.filter((_, i) => i !== pull);
    return same(others(position), others(start)) ? track.findIndex((stop) => same(stop, position[pull]?.slice(0, 2))) : -1;
  }

  show(position, marks) {
    this.position = position;
    if (!(this.marks = marks)) return;
    this.chosen = Math.min(this.chosen, position.length - 1);
    const [x, y] = position[this.chosen].map((value) => Number(value.toPrecision(3)));
    put(this.knob, this.#toPicture(position[this.chosen]));
    this.knob.setAttribute("aria-label", `${this.about.label} ${this.chosen + 1} of ${position.length}, at ${x}, ${y}. The arrow keys move it.`);
    if (!this.live) return this.track.through(this.about.track.map((stop) => this.#toPicture(stop)));
    while (this.rings.children.length > position.length) this.rings.lastChild.remove();
    for (const [i, row] of position.entries()) put(this.rings.children[i] ?? this.rings.appendChild(make("div")), this.#toPicture(row));
    this.adder.disabled = position.length >= this.about.most;
    this.remover.disabled = !this.#removable();
  }

  #press(event) {
    const onKnob = event.target === this.knob, finger = event.pointerType !== "mouse";
    if (!this.marks || (!onKnob && (!this.live || event.target.matches(".knob")))) return;
    const from = placeIn(this.box.stage, event);
    const index = (this.live && !(onKnob && finger) ? this.#under(event) : undefined) ?? (onKnob ? this.chosen : undefined);
    if (index !== this.chosen || event.timeStamp - this.justAdded > DOUBLE_CLICK) this.justAdded = 0;
    if (index === undefined) {
      const [a, b] = this.marks.picture, inside = from.every((share, k) => share === clamp(share, a[k], b[k]));
      return inside && { tap: () => (this.#add(this.#toData(from)), (this.justAdded = event.timeStamp)) };
    }
    const origin = this.#toPicture(this.position[index]);
    const take = () => (this.#choose(index), this.knob.focus({ preventScroll: true }));
    const drag = (event) => {
      if (this.chosen !== index || document.activeElement !== this.knob) take();
      const to = placeIn(this.box.stage, event).map((share, k) => share + origin[k] - from[k]);
      const { track } = this.about;
      this.#moveTo(this.live ? this.#toData(to) : track[nearest(this.box.stage, track.map((stop) => this.#toPicture(stop)), to).index]);
    };
    return { grips: onKnob, holds: true, tap: take, move: drag };
  }

  #key(event) {
    const arrow = ARROWS[event.key], { track } = this.about;
    if (event.shiftKey || event.ctrlKey || event.altKey || event.metaKey) return;
    if (arrow && this.live) {
      this.#moveTo(this.#toData(this.#toPicture(this.position[this.chosen]).map((share, k) => share + KEY_STEP * arrow[k] * Math.abs(this.marks.picture[1][k] - this.marks.picture[0][k]))));
    } else if (arrow) {
      // Towards the end of the track that lies that way; across the track, right and up go forwards.
      const [first, last] = [track[0], track.at(-1)].map((stop) => this.#toPicture(stop));
      const way = Math.sign(arrow[0] * (last[0] - first[0]) + arrow[1] * (last[1] - first[1])) || arrow[0] - arrow[1];
      this.#moveTo(track[clamp(this.place(this.position) + way, 0, track.length - 1)]);
    } else if (this.live && ["Delete", "Backspace"].includes(event.key)) this.#remove();
    else if (this.live && event.key === "Enter") this.#choose(this.chosen + 1);
    else return;
    event.preventDefault();
  }

  #under(event) {
    const { index, gap } = nearest(this.box.stage, this.position.map((row) => this.#toPicture(row)), placeIn(this.box.stage, event));
    return gap <= (REACH[event.pointerType] ?? REACH.mouse) ? index : undefined;
  }

  #choose(index) {
    this.chosen = index % this.position.length;
    this.box.paint();
  }

  #moveTo(place) {
    this.move(this.position.map((row, i) => (i === this.chosen ? [...place, ...row.slice(2)] : row)));
  }

  #add(place) {
    if (this.position.length >= this.about.most) return;
    const row = [...place, ...this.position[this.chosen].slice(2)];
    this.chosen = this.position.length;
    this.move([...this.position, row]);
    this.knob.focus({ preventScroll: true });
  }

  /** The last of a class stays, or no more of it could be added. */
  #removable() {
    const alike = this.position.filter((row) => row[2] === this.position[this.chosen][2]);
    return this.position.length > this.about.fewest && alike.length > 1;
  }

  #remove() {
    if (this.#removable()) this.move(this.position.filter((_, i) => i !== this.chosen));
    if (this.remover.disabled) this.knob.focus({ preventScroll: true });
  }

  #toPicture(row) {
    return carry(row, this.marks.data, this.marks.picture);
  }

  #toData(place) {
    return carry(place, this.marks.picture, this.marks.data);
  }
}

/** The place in one rectangle that matches a place in another, kept inside. Each is two corners. */
function carry(place, [a, b], [c, d]) {
  return [0, 1].map((k) => c[k] + clamp((place[k] - a[k]) / (b[k] - a[k]), 0, 1) * (d[k] - c[k]));
}

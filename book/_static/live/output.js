// Shows what a cell puts out, in place of the output that the book was built with.
import { Positions } from "./positions.js";
import { Sheet, SHOWN } from "./sheet.js";

export class Output {
  live = false; // whether Python made what is shown
  #positions = new Positions();

  constructor(cell) {
    this.box = cell.querySelector(".cell_output") ?? cell.appendChild(element("div", { className: "cell_output" }));
    this.built = [...this.box.children];
    this.figure = this.box.querySelector("figure");
    this.explorable = this.box.querySelector(".explorable");
    this.sheet = new Sheet(this.box, (image) => this.#captioned(image));
    this.#positions.followExplorables(this.box);
  }

  get hasWidgets() {
    return this.sheet.views.length > 0;
  }

  restore() {
    this.sheet.clear();
    this.box.append(...this.built);
    this.#positions.setExplorables(this.box);
    this.live = false;
  }

  /** Run the code, showing its results as they come. `onfresh` hears when the old ones go. */
  async fill(kernel, code, key, onfresh) {
    let fresh = false;
    const begin = (wait) => {
      this.sheet.take("clear_output", { wait });
      this.live = fresh = true;
      onfresh();
    };
    try {
      await kernel.run(code, key, async ({ header: { msg_type: type }, content }) => {
        if (!SHOWN.includes(type) && (type !== "clear_output" || !fresh)) return;
        if (!fresh || type === "clear_output") this.box.style.minHeight = `${this.box.offsetHeight}px`; // or the page would jump
        if (!fresh) begin(true);
        await this.sheet.take(type, content, kernel.widgets);
      });
      if (!fresh) begin(false);
      this.#labelGoal();
    } finally {
      this.sheet.flush();
      this.box.style.minHeight = "";
    }
  }

  /** Put the sliders and drawings back where the reader had them. */
  resumePositions() {
    for (const { model } of this.sheet.views) this.#positions.follow(model);
    this.#positions.setExplorables(this.box);
  }

  /** The search must find an explorable that Python has drawn anew. */
  #labelGoal() {
    const label = this.explorable?.querySelector(".goal").dataset.passage;
    if (label) this.box.querySelector(".goal")?.setAttribute("data-passage", label);
  }

  /** The cell's first picture keeps its number, caption and alt text. */
  #captioned(image) {
    if (!this.figure || this.box.querySelector("figure")) return image;
    const figure = this.figure.cloneNode(true);
    image.alt = figure.querySelector("img").alt;
    figure.querySelector("img").replaceWith(image);
    return figure;
  }
}

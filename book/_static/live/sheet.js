// A list of outputs that follows Jupyter's messages: a cell's, or an Output widget's.
import { asText, plain, render, typeset } from "./render.js";

export const WIDGET = "application/vnd.jupyter.widget-view+json";
export const SHOWN = ["stream", "error", "display_data", "execute_result"];
export const MOST_ITEMS = 100;
const MOST_TEXT = 20_000; // an endless loop must not freeze the page

/** A display may be updated from any cell, wherever it is shown. */
export async function update({ transient, data }) {
  for (const before of document.querySelectorAll(`[data-display="${CSS.escape(transient.display_id)}"]`)) {
    const after = await render(data);
    after.dataset.display = transient.display_id;
    before.replaceWith(after);
    await typeset(after);
  }
}

export class Sheet {
  views = [];
  #printed = null; // text that is waiting to be shown
  #expiring = false; // what is there stays until there is something to replace it

  /** `dress` may wrap a picture before it is shown. */
  constructor(box, dress = (image) => image) {
    Object.assign(this, { box, dress });
  }

  async take(type, content, widgets) {
    if (type === "clear_output") return content.wait ? (this.#expiring = true) : this.clear();
    // A picture is decoded before the old one goes, so that an animation does not flicker.
    const item = content.data && !content.data[WIDGET] && (await render(content.data));
    if (this.#expiring) this.clear();
    if (type === "stream") return this.#print(content);
    this.flush();
    if (type === "error") {
      if (content.ename === "KeyboardInterrupt") this.#add(asText("stream", "Stopped."));
      else this.#add(asText("traceback", content.traceback.join("\n").trim())).role = "alert";
    } else if (item) {
      if (content.transient?.display_id) item.dataset.display = content.transient.display_id;
      await typeset(this.#add(item.matches("img") ? this.dress(item) : item));
    } else {
      this.views.push(await widgets.show(content.data[WIDGET].model_id, this.#add(element("div", { className: "widget" }))));
    }
  }

  clear() {
    [this.#printed, this.#expiring] = [null, false];
    for (const view of this.views.splice(0)) view.remove();
    this.box.replaceChildren();
  }

  flush() {
    if (!this.#printed) return;
    const { name, text } = this.#printed;
    this.#printed = null;
    const last = this.box.lastElementChild;
    const pre = (last?.matches(`.stream.${name}`) ? last : this.#add(asText(`stream ${name}`, ""))).firstChild;
    // A carriage return starts its line again, as in a progress report.
    const lines = (pre.textContent + plain(text)).slice(-MOST_TEXT - 1).split(/\r?\n/);
    const all = lines.map((line) => line.slice(line.lastIndexOf("\r", line.length - 2) + 1)).join("\n");
    pre.textContent = all.length > MOST_TEXT ? `(Earlier output is left out.)\n${all.slice(-MOST_TEXT)}` : all;
  }

  #add(item) {
    if (this.box.children.length >= MOST_ITEMS) {
      this.box.children[1].remove();
      this.box.firstChild.replaceWith(element("p", {}, "Earlier output is left out."));
    }
    this.box.append(item);
    item.dispatchEvent(new Event("result", { bubbles: true }));
    return item;
  }

  /** A loop can print far more often than the page can be redrawn. */
  #print({ name, text }) {
    if (this.#printed?.name !== name) this.flush();
    if (!this.#printed) setTimeout(() => this.flush(), 50);
    this.#printed = { name, text: (this.#printed?.text ?? "") + text };
  }
}

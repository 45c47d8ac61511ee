// ipywidgets' Output, drawn as a cell's output is. Its own view knows no Markdown, formulas or updates.
import { MOST_ITEMS, Sheet } from "./sheet.js";

export function outputWidget({ DOMWidgetModel, DOMWidgetView }, widgets) {
  class OutputModel extends DOMWidgetModel {
    initialize(...settings) {
      super.initialize(...settings);
      this.log = []; // for a view that is made later
      this.sheets = new Set();
      this.turn = Promise.resolve();
      // As Python's `append_stdout` and the like set them.
      const follow = (before) => {
        const now = this.get("outputs"), added = JSON.stringify(now.slice(0, before.length)) === JSON.stringify(before);
        if (!added) this.take("clear_output", {});
        for (const output of now.slice(added ? before.length : 0)) this.take(output.output_type, output);
      };
      this.on("change:outputs", () => follow(this.previous("outputs")));
      follow([]);
    }

    take(type, content) {
      const last = this.log.at(-1);
      if (last?.type === "clear_output" && type !== "clear_output") this.log = [];
      this.log = [...(type === "clear_output" && !content.wait ? [] : this.log.slice(-10 * MOST_ITEMS)), { type, content }];
      return this.pass([...this.sheets], type, content);
    }

    revise({ transient, data }) {
      for (const { content } of this.log) if (content.transient?.display_id === transient.display_id) content.data = data;
    }

    attach(sheet) {
      this.sheets.add(sheet);
      for (const { type, content } of this.log) this.pass([sheet], type, content);
      return this.turn;
    }

    pass(sheets, type, content) {
      const each = () => Promise.all(sheets.map((sheet) => sheet.take(type, content, widgets)));
      return (this.turn = this.turn.then(each).catch(console.error));
    }
  }

  class OutputView extends DOMWidgetView {
    render() {
      this.el.classList.add("jupyter-widgets", "widget-output");
      this.sheet = new Sheet(this.el);
      this.displayed.then(() => this.model.attach(this.sheet)); // a widget inside it must be in the page
    }

    remove() {
      this.model.sheets.delete(this.sheet);
      this.sheet.clear();
      return super.remove();
    }
  }

  return { OutputModel, OutputView };
}

// Turns one result, in the richest of its formats, into an element.
import { Marked } from "marked";

const DOWNLOAD = "application/vnd.nnchapter.file+json"; // see nnchapter/live/browser.py
const FORMULA = /^(?:\$\$([^]+?)\$\$|(\\begin\{(\w+\*?)\}[^]*?\\end\{\3\})|\$([^$]+?)\$)/;

// A formula is taken out first, or Markdown would read its underscores and backslashes.
const markdown = new Marked({
  extensions: [{
    name: "formula",
    level: "inline",
    start: (text) => text.search(/\$|\\begin\{/),
    tokenizer(text) {
      const [raw, display, environment, , inline] = FORMULA.exec(text) ?? [];
      return raw && { type: "formula", raw, tex: inline ? `\\(${inline}\\)` : `\\[${display ?? environment}\\]` };
    },
    renderer: ({ tex }) => element("span", { className: "math" }, tex).outerHTML,
  }],
});

export const plain = (text) => text.replace(/\x1b\[[\d;]*m/g, "");
export const asText = (kind, text) => element("div", { className: `output ${kind}` }, element("pre", { tabIndex: 0 }, plain(text)));

export function bytes(base64) {
  const letters = atob(base64), all = new Uint8Array(letters.length);
  for (let i = 0; i < all.length; i++) all[i] = letters.charCodeAt(i);
  return all;
}

export async function render(data) {
  if (data[DOWNLOAD]) {
    const { name, content } = data[DOWNLOAD];
    const link = element("a", { href: URL.createObjectURL(new Blob([bytes(content)])), download: name }, `Download ${name}`);
    return element("p", { className: "output saved-file" }, link, ". It is in this Python's memory, not yet on your computer.");
  }
  const type = ["image/png", "image/jpeg", "image/gif"].find((type) => data[type]);
  if (type) {
    const image = element("img", { className: "plot", alt: "The cell's figure", src: `data:${type};base64,${data[type]}` });
    await image.decode().catch(() => {}); // so that it arrives with its size
    return image;
  }
  const markup = data["text/html"] ?? data["image/svg+xml"], prose = data["text/markdown"] ?? data["text/latex"];
  if (markup) {
    const parsed = document.createRange().createContextualFragment(markup); // its scripts run, as in Jupyter
    return element("div", { className: "output text_html", role: "status" }, parsed);
  }
  if (prose) return element("div", { className: "output prose", innerHTML: markdown.parse(prose) });
  return asText("text_plain", data["text/plain"] ?? "");
}

/** For an element that is in the page. */
export function typeset(item) {
  const formulas = [...item.querySelectorAll(".math")];
  if (formulas.length) return MathJax.typesetPromise?.(formulas).catch(console.error);
}

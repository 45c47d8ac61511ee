// A code editor that looks like the listing which it replaces.
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

// Pygments' class names, so that the theme's colours apply, light and dark.
const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: "k" },
  { tag: tags.string, class: "s2" },
  { tag: tags.number, class: "mi" },
  { tag: tags.comment, class: "c1" },
  { tag: tags.operator, class: "o" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "nf" },
]);

export function makeEditor(parent, code, { onrun, onchange }) {
  const run = () => (onrun(), true);
  const view = new EditorView({
    parent,
    doc: code,
    extensions: [
      keymap.of([{ key: "Shift-Enter", run }, { key: "Mod-Enter", run }, indentWithTab, ...defaultKeymap, ...historyKeymap]),
      pythonLanguage,
      syntaxHighlighting(colours),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      history(),
      lineNumbers(),
      EditorView.contentAttributes.of({
        "aria-label": "Python code. Shift+Enter runs it. Escape, then Tab, leaves it.",
        tabindex: "0",
      }),
      EditorView.updateListener.of((update) => update.docChanged && onchange()),
    ],
  });
  // Sphinx's shortcuts take this for part of the page, and would swallow keys such as "/".
  view.dom.addEventListener("keydown", (event) => event.stopPropagation());
  return {
    focus({ atEnd } = {}) {
      if (atEnd) view.dispatch({ selection: { anchor: view.state.doc.length } });
      view.focus();
    },
    read: () => view.state.doc.toString(),
    write(insert) {
      const changes = { from: 0, to: view.state.doc.length, insert };
      if (insert !== this.read()) view.dispatch({ changes, annotations: isolateHistory.of("full") });
    },
  };
}

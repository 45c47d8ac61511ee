// Finds the reader's version of a cell, and shows any that has lost its cell.
// An edit is filed under the text of the book's cell, so it can never land in another cell.
var bookEdits = (() => {
  // An exercise's cell is also known by its label, however the book rewrites it. A key that ends
  // in a new line holds a version that was set aside; see record.js.
  const exercise = (text) => (text.endsWith("\n") ? undefined : text.match(/^(?:\w+ = )?check\("(ex-[\w-]+)"/m)?.[1]);

  function keyOf(records, original) {
    const label = exercise(original);
    return records.has(original) || !label ? original : ([...records.keys()].findLast((key) => exercise(key) === label) ?? original);
  }

  return {
    /** `kind` is "edits", or "undo" for what resets took away. */
    get(kind, original) {
      const records = bookStore.get(kind);
      return records.get(keyOf(records, original));
    },
    set(kind, original, code) {
      const records = bookStore.get(kind), key = keyOf(records, original), label = exercise(key);
      bookStore.change((work) => {
        // An import can bring a second answer, which must not slip into the cell when it is reset.
        const rivals = [...records.keys()].filter((other) => label && other !== key && exercise(other) === label);
        if (kind === "edits") for (const rival of rivals) bookRecord.setAside(work, bookStore.thisPage, rival);
        bookRecord.set(work, bookStore.thisPage, kind, key, code);
      });
    },

    /** Keep `notice` filled with the edits that belong to none of these cells. */
    showStrays(notice, originals) {
      let shown;
      const show = () => {
        const edits = bookStore.get("edits"), placed = originals.map((original) => keyOf(edits, original));
        const strays = [...edits].filter(([key]) => !placed.includes(key));
        if (shown === (shown = JSON.stringify(strays))) return;
        notice.replaceChildren(...strays.map(([original, code]) =>
          element("details", { open: true },
            element("summary", {}, original.endsWith("\n")
              ? "Another version of this edit has taken its place. This one is kept here."
              : "The book has changed a cell that you edited. Your version is kept here."),
            element("pre", { tabIndex: 0 }, code),
            element("details", {}, element("summary", {}, "The cell as it was"), element("pre", { tabIndex: 0 }, original)),
            bookButton("Delete this edit", () => confirm("Delete this edit for good?") && bookStore.set("edits", original)),
          )));
      };
      show();
      bookStore.watch(show);
    },
  };
})();

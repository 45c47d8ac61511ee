// The "Run this page" button, and the notice of saved edits. All else loads on the first click.
var runControls = (() => {
  const cells = [...document.querySelectorAll("article .cell:has(> .cell_input)")].map((box) => ({
    box,
    original: box.querySelector(".cell_input pre").textContent.trimEnd(),
  }));

  const run = bookButton("Run this page", () => withPage((page) => page.runAll()));
  const status = element("span", { className: "live-status", role: "status" });
  const meter = element("progress", { hidden: true, ariaLabel: "Progress" });
  const bar = element("div", { className: "live-bar", hidden: true }, status, meter);
  run.classList.add("primary", "run-page");
  document.querySelector(".article-header-buttons").prepend(run);
  document.querySelector(".bd-header-article").append(bar);

  /** Show what Python is doing. `share` is how far it has got, if that is known. */
  function report(state, text, share) {
    document.body.dataset.kernel = status.dataset.shows = state;
    document.documentElement.classList.add("live");
    bar.hidden = false;
    if (text !== undefined && text !== status.textContent) status.textContent = text;
    meter.hidden = share === undefined;
    meter.value = share ?? 0;
  }

  let loading;
  async function withPage(action) {
    if (!loading) report("starting", "Loading the editors…", 0);
    let page;
    try {
      page = await (loading ??= import("./live/page.js"));
    } catch (error) {
      const advice = location.protocol === "file:"
        ? "Browsers do not allow it for a page opened as a file. Open the book with `make serve`."
        : `The editors did not load (${error.message}). Check your connection, and reload the page.`;
      return report("failed", `Python could not start. ${advice} You can still read on.`);
    }
    action(page);
  }

  for (const [index, { box }] of cells.entries()) {
    box.querySelector(".needs-python")?.append(bookButton("Start Python", () => withPage((page) => page.run(index))));
    const write = bookButton("Write your answer", () => withPage((page) => page.edit(index)));
    box.querySelector(".verdict p")?.append(write);
  }

  // An edit is filed under the text of the book's cell, so it can never land in another cell.
  const notice = element("div", { className: "saved-edits" });
  document.querySelector("article h1").after(notice);
  let shown;
  function showEdits() {
    const edits = [...bookStore.get("edits")];
    const strays = edits.filter(([original]) => !cells.some((cell) => cell.original === original));
    const waiting = loading ? 0 : edits.length - strays.length;
    if (shown === (shown = JSON.stringify([waiting, strays]))) return;
    notice.replaceChildren();
    if (waiting) {
      const count = waiting === 1 ? "a cell" : `${waiting} cells`;
      notice.append(element("p", {}, `You have edited ${count} here. Run the page to see your version.`));
    }
    for (const [original, code] of strays) {
      const discard = () => confirm("Delete this edit for good?") && bookStore.set("edits", original);
      notice.append(
        element("details", { open: true },
          element("summary", {}, original.endsWith("\n")
            ? "An imported file has replaced this edit. Your version is kept here."
            : "The book has changed a cell that you edited. Your version is kept here."),
          element("pre", { tabIndex: 0 }, code),
          element("details", {}, element("summary", {}, "The cell as it was"), element("pre", { tabIndex: 0 }, original)),
          bookButton("Delete this edit", discard),
        ),
      );
    }
  }
  showEdits();
  bookStore.watch(showEdits);

  return { cells, bar, report, showEdits };
})();

// Opens the search. Its library and index load only then, and search/arrival.js only after a result.
(() => {
  const panel = document.querySelector(".search-panel"), input = panel.querySelector("input");
  const dialog = panel.closest("dialog"), status = panel.querySelector(".search-status");
  let loading;

  async function search(options) {
    try {
      await (await (loading ??= import("./search/panel.js"))).search(options);
    } catch {
      status.textContent = location.protocol === "file:"
        ? "Browsers do not allow the search on a page opened as a file. Open the book with `make serve`."
        : "The search did not load. Check your connection, and reload the page.";
    }
  }

  function open() {
    for (const drawer of document.querySelectorAll("dialog[open]")) if (drawer !== dialog) drawer.close();
    if (dialog && !dialog.open) dialog.showModal();
    input.focus();
    input.select();
    search();
  }

  for (const button of document.querySelectorAll(".search-button__button")) button.addEventListener("click", open);
  addEventListener("keydown", (event) => {
    const command = event.ctrlKey || event.metaKey;
    const typing = event.target.isContentEditable || event.target.matches?.("input, textarea, select");
    if (event.altKey || !(command ? event.key === "k" : event.key === "/" && !typing)) return;
    event.preventDefault();
    open();
  }, true);
  input.addEventListener("input", () => search());
  input.form.addEventListener("submit", (event) => (event.preventDefault(), search({ go: true })));

  dialog?.querySelector(".search-close").addEventListener("click", () => dialog.close());
  // Not a click: one is also sent when a drag that selects the query ends outside.
  dialog?.addEventListener("mousedown", (event) => event.target === dialog && (event.preventDefault(), dialog.close()));
  // In a search field, the first Escape would only clear the text.
  dialog?.addEventListener("keydown", (event) => event.key === "Escape" && (event.preventDefault(), dialog.close()));
  if (!dialog) {
    input.value = new URLSearchParams(location.search).get("q") ?? "";
    open();
  }

  const arrive = () => location.hash.startsWith("#passage=") && import("./search/arrival.js").then((page) => page.arrive());
  addEventListener("hashchange", arrive);
  // Coming back to a page, or reloading it, the reader wants the place where they left it.
  if (!["back_forward", "reload"].includes(performance.getEntriesByType("navigation")[0]?.type)) arrive();
})();

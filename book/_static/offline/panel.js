// "Keep for offline use", under the table of contents. The copying itself loads on the first click.
(async () => {
  const sidebar = document.querySelector(".bd-sidebar-primary .sidebar-primary-items__start");
  const own = await bookEdition.summary;
  if (!sidebar || !own?.offline) return;
  const script = new URL("_static/offline/copy.js", bookEdition.root);
  const status = element("p", { role: "status" }), buttons = element("div");
  const meter = element("progress", { hidden: true, ariaLabel: "Progress of the offline copy" });
  const amount = element("span", { ariaHidden: "true" }); // the meter speaks for it
  const panel = element("section", { className: "offline-copy", ariaLabel: "Offline copy" }, buttons, meter, amount, status);
  const notice = element("p", { className: "old-edition", role: "status", hidden: true },
    "This page is from an earlier edition of the book. ", bookButton("Load the new one", () => location.reload()));

  let shelf;
  try {
    shelf = offlineShelf(bookEdition.root);
    await shelf.editions();
    navigator.serviceWorker.addEventListener("controllerchange", ({ target }) => target.controller?.postMessage({ edition: own.id }));
  } catch {
    status.textContent = isSecureContext
      ? "This browser window cannot keep the book for offline use. A private window may be the cause."
      : "The book can be kept for offline use only from an https address.";
    if (!bookServer.token()) sidebar.append(panel);
    return;
  }
  const news = new BroadcastChannel(shelf.NEWS);
  let stopping; // while this page is copying

  // A forced reload passes the worker by, but the page's Python would still ask it for files.
  if (!navigator.serviceWorker.controller) {
    shelf.registration().then((found) => found?.active?.postMessage({ edition: own.id, opened: true }), () => {});
  }

  function say(text, ...actions) {
    const focused = buttons.contains(document.activeElement);
    status.textContent = text;
    buttons.replaceChildren(...actions);
    if (focused) actions[0]?.focus();
  }

  async function show(outcome) {
    if (stopping) return;
    const [kept, heard, editions] = await Promise.all([shelf.read("kept"), shelf.read("newest"), shelf.editions()]);
    const newest = (kept && heard) || own, fromCopy = editions.includes(own.id) && navigator.serviceWorker.controller;
    const cost = bookEdition.cost(newest.offline);
    const removal = editions.length ? [bookButton("Remove the copy", remove)] : [];
    notice.hidden = !(fromCopy && newest.id !== own.id);
    panel.hidden = Boolean(bookServer.token()) && !editions.length; // that server needs no network
    dispatchEvent(new Event("offline-copy")); // for run-button.js
    if (!kept) {
      const room = `Every chapter will read and run with no network. It takes ${bookEdition.megabytes(newest.offline.size)} on this device.`;
      say(outcome ?? (editions.length ? "The copy is not finished." : room), bookButton(`Keep for offline use (${cost})`, keep), ...removal);
    } else if (kept.id === newest.id) {
      say(outcome ?? `The whole book is kept for offline use, in ${bookEdition.megabytes(kept.offline.size)}.`, ...removal);
    } else {
      const warning = "Your offline copy is of an earlier edition. It is used only when there is no network.";
      say(outcome ?? warning, bookButton(`Update the copy (${newest.offline.whole ? "up to " : ""}${cost})`, keep), ...removal);
    }
  }

  /** One tab at a time may change the copy. */
  async function change(failed, action) {
    let outcome, copy;
    try {
      copy = await import(script);
      outcome = await navigator.locks.request(shelf.NEWS, { ifAvailable: true }, (lock) =>
        lock ? action(copy) : "Another tab is making the copy. Let it finish, or cancel it there.");
    } catch (error) {
      const reason = !copy ? "Check your connection, and reload the page."
        : error instanceof copy.Refusal ? error.message : `The browser said: ${error.message}`;
      outcome = error.name === "AbortError" ? "Cancelled. The copy can go on from where it stopped." : `${failed} ${reason}`;
    }
    [stopping, meter.hidden, amount.textContent] = [null, true, ""];
    news.postMessage("changed");
    await show(outcome);
  }

  function keep() {
    const { signal } = (stopping = new AbortController());
    say("Copying the book. Stay on this page until it is done.", bookButton("Cancel", () => stopping.abort()));
    const progress = (share) => ([meter.value, amount.textContent] = [share, `${Math.floor(100 * share)}%`]);
    meter.hidden = false;
    progress(0);
    change("The copy was not made.", (copy) => copy.keep(signal, progress));
  }

  function remove() {
    change("The copy was not removed.", (copy) => copy.remove().then(() => "The copy is removed. Your own work is untouched."));
  }

  news.onmessage = () => show();
  await show();
  sidebar.append(panel);
  document.querySelector("article h1")?.after(notice);
})();

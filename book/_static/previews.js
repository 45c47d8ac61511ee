// Shows what a reference points to in a card beside it. previews.css places the card.
(() => {
  const KINDS = ["term", "equation", "fig", "thm", "prop", "lem", "cor", "def", "alg"]; // how their labels begin
  const REFERENCE = `article a.reference:is(${KINDS.map((kind) => `[href*="#${kind}-"]`)}):not(.preview *)`;
  const DELAY = 300; // milliseconds: enough to pass over a link, or to cross from it to its card
  const pages = new Map();
  let link, card, pointed, pointerTimer, focusTimer, byTouch;

  async function pageAt(address) {
    if (address === location.origin + location.pathname) return document;
    if (!pages.has(address)) {
      const response = await fetch(address);
      if (!response.ok) throw new Error(response.statusText);
      pages.set(address, new DOMParser().parseFromString(await response.text(), "text/html"));
    }
    return pages.get(address);
  }

  async function copyOfTarget({ origin, pathname, hash }) {
    const address = origin + pathname;
    const target = (await pageAt(address)).getElementById(decodeURIComponent(hash.slice(1)));
    const copy = element("div", { className: "preview-content" });
    const clone = (node) => document.importNode(node, true);
    copy.append(target.matches("dt") ? element("dl", {}, clone(target), clone(target.nextElementSibling)) : clone(target));
    for (const extra of copy.querySelectorAll(".headerlink")) extra.remove();
    for (const part of copy.querySelectorAll("*")) {
      for (const name of ["id", "data-passage", "tabindex"]) part.removeAttribute(name);
      part.classList.remove("found-passage", "more");
      if (part.matches("a[href]")) part.href = new URL(part.getAttribute("href"), address);
    }
    return copy;
  }

  async function fill(shown, reference) {
    try {
      shown.prepend(await copyOfTarget(reference));
    } catch {
      shown.prepend(element("p", {}, "The preview did not load."));
    }
    if (shown.querySelector(".math:not(:has(mjx-container))")) {
      await window.MathJax?.startup?.promise;
      await window.MathJax?.typesetPromise?.([shown]);
    }
    const formulas = [...shown.querySelectorAll("div.math > mjx-container")];
    bookFormulas.fit(formulas);
    // A phone shows no scroll bar, and half an algorithm can look like the whole.
    shown.classList.toggle("scrolls", shown.scrollHeight > shown.clientHeight + 1 || formulas.some(bookFormulas.tooWide));
  }

  function show(reference) {
    if (reference === link || !reference.isConnected) return;
    hide();
    link = reference;
    const onward = element("a", { className: "preview-onward", href: link.href }, link.hash.startsWith("#term-") ? "Go to the glossary" : "Go there");
    card = element("div", { className: "preview", popover: "manual", role: "dialog", ariaLabel: link.textContent, tabIndex: -1 }, onward);
    card.classList.toggle("above", link.getBoundingClientRect().top > innerHeight / 2);
    link.classList.add("previewed");
    link.closest("article").append(card);
    card.showPopover({ source: link }); // Tab then leads from the link into its card
    fill(card, link);
  }

  function hide() {
    if (!card) return;
    if (card.contains(document.activeElement)) link.focus({ preventScroll: true });
    clearTimeout(focusTimer);
    window.MathJax?.typesetClear?.([card]);
    card.remove();
    link.classList.remove("previewed");
    link = card = null;
  }

  /** The reference that an element is part of, or whose card it is in. */
  const referenceAt = (target) => (card?.contains(target) ? link : target?.closest?.(REFERENCE)) ?? null;

  function point(event, target) {
    if (event.pointerType === "touch" || referenceAt(target) === pointed) return;
    pointed = referenceAt(target);
    clearTimeout(pointerTimer);
    pointerTimer = setTimeout(() => {
      if (pointed) show(pointed);
      else if (!link?.matches(":focus-visible") && !card?.querySelector(":focus-visible")) hide();
    }, DELAY);
  }

  if (!("popover" in HTMLElement.prototype)) return;
  document.addEventListener("pointerover", (event) => point(event, event.target));
  document.addEventListener("pointerout", (event) => event.relatedTarget || point(event, null)); // out of the window

  document.addEventListener("focusin", ({ target }) => {
    const reference = referenceAt(target);
    clearTimeout(focusTimer);
    if (reference !== link) hide();
    if (reference && target.matches(":focus-visible")) focusTimer = setTimeout(show, DELAY, reference);
  });
  document.addEventListener("keydown", ({ key }) => {
    byTouch = false;
    if (key === "Escape") hide();
  });

  document.addEventListener("pointerdown", ({ pointerType }) => (byTouch = pointerType !== "mouse"));
  // On an iPhone a tap on plain text makes no click.
  document.addEventListener("pointerup", ({ target }) => byTouch && !referenceAt(target) && hide());
  document.addEventListener("click", (event) => {
    const reference = event.target.closest?.(REFERENCE);
    if (byTouch && reference && reference !== link) {
      event.preventDefault();
      show(reference);
      card.focus({ preventScroll: true }); // for a screen reader
    } else if (!card?.contains(event.target) || event.target.closest("a")) {
      clearTimeout(pointerTimer);
      clearTimeout(focusTimer);
      hide();
    }
  });
})();

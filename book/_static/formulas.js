// Fits each displayed formula to its column. formulas.css says what each way of fitting does.
var bookFormulas = (() => {
  const SMALLEST = 0.85; // of its size: a smaller subscript cannot be read
  const tooWide = (formula) => formula.scrollWidth > formula.clientWidth + 1;
  const showMore = (formula) => formula.classList.toggle("more", formula.scrollWidth - formula.scrollLeft > formula.clientWidth + 2);

  function fit(formulas) {
    for (const formula of formulas) delete formula.dataset.breaks, formula.style.removeProperty("--shrink");
    for (const breaks of ["gaps", "gaps relations", "gaps relations sums"]) {
      for (const formula of formulas.filter(tooWide)) formula.dataset.breaks = breaks;
    }
    for (const formula of formulas.filter(tooWide)) {
      const share = (formula.clientWidth - 2) / formula.scrollWidth;
      if (share >= SMALLEST) formula.style.setProperty("--shrink", share);
    }
    formulas.forEach(showMore);
  }
  return { fit, tooWide, showMore };
})();

addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  const { fit, showMore } = bookFormulas;
  // A formula in a closed fold gets its width when the fold opens.
  const widths = new Map();
  const observer = new ResizeObserver((entries) => {
    const changed = entries.filter(({ target, contentRect }) => widths.get(target) !== contentRect.width);
    for (const { target, contentRect } of changed) widths.set(target, contentRect.width);
    requestAnimationFrame(() => fit(changed.map(({ target }) => target)));
  });
  for (const formula of document.querySelectorAll("div.math > mjx-container")) {
    observer.observe(formula);
    formula.addEventListener("scroll", () => showMore(formula));
  }
});

// What a reader's first tries at a quiz's question say: whether they know it, and when to ask again.
var bookTries = (() => {
  const WAITS = [1, 3, 7, 14, 30, 60]; // days, after 0, 1, 2, ... right first tries in a row

  /** The reader's own date, some days on, as 2027-01-31. */
  function dayAfter(days, from) {
    const date = from ? new Date(`${from}T12:00`) : new Date();
    return new Date(Date.UTC(date.getFullYear(), date.getMonth(), date.getDate() + days)).toJSON()?.slice(0, 10) ?? "";
  }
  const today = () => dayAfter(0);

  /** [day, outcome], oldest first. An answer with no date is from long ago. */
  function history(page, label) {
    const dated = [...bookStore.get("tries", page)].filter(([key]) => key.startsWith(`${label} `)).sort();
    const undated = bookStore.get("quiz", page).get(label);
    if (!dated.length && undated) return [["2000-01-01", undated === "first" ? "first" : "missed"]];
    return dated.map(([key, outcome]) => [key.slice(label.length + 1), outcome]);
  }

  function standing(page, label) {
    const tries = history(page, label), [day, outcome] = tries.at(-1) ?? [];
    const run = tries.length - 1 - tries.findLastIndex(([, result]) => result !== "first");
    // A miss is asked again at once, and the day after it has been put right.
    const next = day && dayAfter(outcome === "missed" ? 0 : WAITS[Math.min(run, WAITS.length - 1)], day);
    const found = ["first", "later"].includes(bookStore.get("quiz", page).get(label));
    return { met: tries.length > 0, found, known: run > 0, next, due: next <= today(), triedToday: day === today() };
  }

  /** Only a day's first try can be "first": after it, the reader has seen the answer. */
  function record(page, label, right, isTry) {
    const note = (kind, key) => {
      const before = bookStore.get(kind, page).get(key);
      if (!before || (before === "missed" && right)) bookStore.set(kind, key, right ? (before ? "later" : "first") : "missed", page);
    };
    note("quiz", label);
    if (isTry) note("tries", `${label} ${today()}`);
  }

  return {
    standing,
    record,
    /** A click, because the browser's search opens an option too. */
    onAnswer: (quiz, listener) => quiz.addEventListener("click", ({ target }) => {
      const option = target.closest(".option > summary")?.parentElement;
      if (option) listener(option.matches(".right"));
    }),
    retakeLink: (page, text) => element("a", { href: `review.html?retake=${page}#mixed-practice` }, text),
  };
})();

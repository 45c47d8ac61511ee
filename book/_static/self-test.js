// Under the refresher's test, names the sections that this reader should read.
(() => {
  const verdict = document.querySelector(".self-test-verdict");
  if (!verdict) return;
  const firstChapter = verdict.querySelector("a");
  const questions = [...document.querySelectorAll(".quiz")].map((quiz) => ({
    id: quiz.id,
    section: quiz.querySelector(".wrong a[href^='#refresher-']"),
  }));

  function advice() {
    const outcomes = bookStore.get("quiz");
    const answered = questions.filter(({ id }) => outcomes.has(id));
    const missed = answered.filter(({ id }) => outcomes.get(id) !== "first");
    const sections = new Map(missed.map(({ section }) => [section.hash, section]));
    const finished = answered.length === questions.length;
    const count = `You have answered ${answered.length} of the ${questions.length} questions.`;
    if (sections.size) {
      const items = [...sections.values()].map(({ hash, text }) => element("li", {}, element("a", { href: hash }, text)));
      const lead = finished ? "You need only read:" : `${count} So far, you should read:`;
      return ["wrong", element("p", {}, lead), element("ul", { className: "mb-0" }, ...items)];
    }
    if (!finished) return ["", element("p", {}, `${count} Any sections that you should read will be named here.`)];
    return ["right", element("p", {}, "All right at the first try. Go straight on to ", firstChapter.cloneNode(true), ".")];
  }

  let shown;
  function show() {
    const [tone, ...parts] = advice(), text = parts.map((part) => part.textContent).join();
    if (text === shown) return; // a screen reader would say it again whenever anything is saved
    shown = text;
    verdict.className = `self-test-verdict verdict ${tone}`;
    verdict.replaceChildren(...parts);
  }
  show();
  verdict.setAttribute("role", "status");
  bookStore.watch(show);
})();

// Sets the final exam, keeps the answers, and marks them. booksite/exam/ has drawn every variant.
// An attempt is known by the time of its start. docs/running.md says what is stored under that.
(() => {
  const exam = document.querySelector(".exam");
  if (location.protocol === "file:") return; // nothing can be fetched, so the printed paper stays
  const PAPERS = "exam-papers", DRAFTS = "exam-drafts", ANSWERS = "exam-answers", SCORES = "exam";
  const HINTS = { number: "A number", whole: "A whole number", share: "A share, such as 0.25 or 25%" };

  const built = (tag, innerHTML, properties) => element(tag, { innerHTML, ...properties }); // never a reader's text
  const primary = (text, action) => Object.assign(bookButton(text, action), { className: "book-button primary" });
  const actions = (...buttons) => element("p", { className: "exam-actions" }, ...buttons);
  const when = (start) => new Date(start).toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" });
  const status = element("p", { className: "exam-status", role: "status" });
  const desk = element("div"), past = element("div");
  exam.replaceChildren(status, desk, past);

  let bank; // the variants, once they are needed
  let sitting = null; // the attempt whose fields are on the page: its start, and how to refresh them

  /** Run a step that needs the variants. */
  async function withBank(step) {
    try {
      bank ??= await (await fetch(exam.dataset.variants)).json();
    } catch {
      status.textContent = "The problems could not be loaded. Check your connection, and reload the page. Your answers are kept.";
      return status.scrollIntoView({ block: "nearest" });
    }
    status.textContent = "";
    await step();
  }

  async function show(content, focus) {
    window.MathJax?.typesetClear?.([desk]);
    desk.replaceChildren(...content);
    focus?.focus();
    await window.MathJax?.startup?.promise;
    await window.MathJax?.typesetPromise?.([desk]);
  }

  /** The marked attempt that this tab shows, so that it is still there after a section is reread. */
  function lastShown(start) {
    try {
      return (sessionStorage["nnchapter-exam"] = start ?? sessionStorage["nnchapter-exam"] ?? "");
    } catch {
      return undefined; // storage is blocked
    }
  }

  const idsOf = (start) => bookStore.get(PAPERS).get(start)?.split(" ") ?? [];
  const starts = () => [...bookStore.get(PAPERS).keys()].sort();
  const unfinished = () => starts().findLast((start) => !bookStore.get(SCORES).has(start));
  /** An attempt's variant of each problem; undefined where this edition no longer has it. */
  const paperOf = (start) => bank.problems.map((variants) => variants.find(({ id }) => idsOf(start).includes(id)));

  /** One of the variants met least often, and if possible one with other answers than last time. */
  function fresh(variants) {
    const met = starts().flatMap((start) => variants.filter(({ id }) => idsOf(start).includes(id))), last = met.at(-1);
    const staleness = (variant) =>
      10 * met.filter((each) => each === variant).length + 20 * (variant === last) +
      variant.parts.filter(({ answer }, i) => answer === last?.parts[i].answer).length + Math.random();
    return variants.map((variant) => [staleness(variant), variant]).sort(([a], [b]) => a - b)[0][1];
  }

  function problemBox({ title, statement }, n, ...rest) {
    const heading = element("h3", { tabIndex: -1 }, `Problem ${n + 1}. ${title}`);
    return element("div", { className: "exam-problem" }, heading, built("div", statement), ...rest);
  }

  const read = (part, text = "") => (part.options ? (text ? { value: Number(text) } : {}) : readNumber(text, part.kind));

  /** The controls for one part. They hold no state of their own: the record does. */
  function field(part, key, number) {
    const saved = () => bookStore.get(DRAFTS).get(key) ?? "", name = `exam-${key.replace(/\W/g, "")}`;
    const save = ({ target }) => bookStore.set(DRAFTS, key, target.value || undefined);
    const common = { key, number, saved, reading: () => read(part, saved()) };
    if (part.options) {
      const radios = part.options.map((_, value) => element("input", { type: "radio", name, value, onchange: save }));
      const labels = radios.map((radio, i) => element("label", {}, radio, built("span", part.options[i])));
      const box = element("fieldset", {}, built("legend", part.question), ...labels);
      return { ...common, box, input: radios[0], refresh: () => radios.forEach((radio) => (radio.checked = radio.value === saved())) };
    }
    // No inputmode: a phone's decimal keys have no minus sign.
    const input = element("input", { type: "text", id: name, autocomplete: "off", spellcheck: false, maxLength: 40, oninput: save });
    const note = element("span", { id: `${name}-note`, className: "exam-note", ariaLive: "polite" });
    input.setAttribute("aria-describedby", note.id);
    function refresh(finished = input !== document.activeElement) {
      if (input.value !== saved()) input.value = saved();
      const { value, problem } = common.reading(), complain = Boolean(problem) && finished;
      const unusual = value !== undefined && value !== Number(saved());
      const text = complain ? problem : unusual ? `Read as ${Number(value.toPrecision(6))}` : HINTS[part.kind];
      if (note.textContent !== text) note.textContent = text;
      input.ariaInvalid = complain;
    }
    input.onchange = input.onblur = () => refresh(true);
    const box = element("div", { className: "exam-number" }, built("label", part.question, { htmlFor: name }), input, note);
    return { ...common, box, input, refresh };
  }

  function sit(start, focus) {
    const kept = paperOf(start), paper = kept.map((variant, n) => variant ?? fresh(bank.problems[n]));
    const changed = idsOf(start).length ? kept.flatMap((variant, n) => (variant ? [] : n + 1)) : [];
    if (changed.length) status.textContent = `The book has changed since you began. These problems are new, and your other answers are kept: ${changed.join(", ")}.`;
    if (kept.includes(undefined)) bookStore.set(PAPERS, start, paper.map(({ id }) => id).join(" "));

    const fields = paper.map(({ id, parts }, n) => parts.map((part, i) => field(part, `${start} ${id} ${i}`, n + 1)));
    const boxes = paper.map((variant, n) => problemBox(variant, n, ...fields[n].map(({ box }) => box)));
    const all = fields.flat(), query = element("div", { className: "exam-query", tabIndex: -1 });
    const trouble = element("p", { className: "exam-status" });

    function ask(text, about, ...buttons) {
      const numbers = [...new Set(about.map(({ number }) => number))];
      const where = `${numbers.length > 1 ? "problems" : "problem"} ${new Intl.ListFormat("en-GB").format(numbers.map(String))}`;
      const back = bookButton(`Go to problem ${numbers[0]}`, () => (about[0].input.focus(), about[0].refresh(true)));
      query.replaceChildren(element("p", {}, text(where)), actions(back, ...buttons));
      query.focus();
    }
    function handIn(anyway) {
      const unreadable = all.filter((each) => each.reading().problem), blank = all.filter((each) => !each.saved().trim());
      if (unreadable.length) return ask((where) => `Nothing is marked yet: an answer cannot be read in ${where}. Mend it, or clear it.`, unreadable);
      if (blank.length && !anyway) return ask((where) => `You have left a blank in ${where}.`, blank, bookButton("Hand in anyway", () => handIn(true)));
      const answers = fields.map((parts) => parts.map((each) => each.saved()));
      const score = mark(paper, answers).filter((parts) => parts.every(({ right }) => right)).length;
      sitting = null;
      bookStore.change((work) => {
        const set = (...entry) => bookRecord.set(work, bookStore.thisPage, ...entry);
        for (const key of bookStore.get(DRAFTS).keys()) if (key.startsWith(start)) set(DRAFTS, key, undefined);
        set(ANSWERS, start, answers.map((parts) => parts.map(encodeURIComponent).join(",")).join(";"));
        set(SCORES, start, `${score}/${paper.length}`);
      });
      status.textContent = "";
      review(start, true);
    }
    function refresh() {
      all.forEach((each) => each.refresh());
      trouble.textContent = bookStore.trouble() ?? "";
    }
    desk.oninput = () => query.replaceChildren();
    sitting = { start, refresh };
    refresh();
    listScores();
    const intro = element("p", { tabIndex: -1 }, `You began this attempt on ${when(start)}. Nothing is marked until you hand it in, at the end.`);
    return show([intro, ...boxes, trouble, actions(primary("Hand in", () => handIn(false))), query], focus && intro);
  }

  const mark = (paper, answers) => paper.map(({ parts }, n) => parts.map((part, i) => {
    const text = answers[n]?.[i] ?? "", { value } = read(part, text);
    const near = (target) => Math.abs(value - target) <= part.tolerance * Math.abs(target) * (1 + 1e-9);
    return { part, text, value, right: near(part.answer), mistake: part.mistakes.find(([wrong]) => near(wrong))?.[1] };
  }));

  function verdict({ part, text, value, right, mistake }) {
    const reply = value === undefined ? ["You gave no answer"] : ["You answered: ", part.options ? built("span", part.options[value] ?? "") : text];
    const box = element("div", { className: `verdict ${right ? "right" : "wrong"}` },
      element("p", {}, element("b", {}, right ? "✓ Right. " : "✗ Not right. "), ...reply, "."));
    if (mistake) box.append(built("p", mistake));
    if (!right) box.append(built("p", `The answer is: ${part.shown}.`));
    return [built("p", part.question), box];
  }

  function rereading(marks) {
    const missed = Object.entries(bank.sections).map(([name, link]) => ({
      link,
      numbers: marks.flatMap((parts, n) => (parts.some(({ right, part }) => !right && part.reread.includes(name)) ? n + 1 : [])),
    })).filter(({ numbers }) => numbers.length).sort((a, b) => b.numbers.length - a.numbers.length);
    if (!missed.length) return [element("p", {}, "None. You have answered everything correctly.")];
    const items = missed.map(({ link, numbers }) => built("li", `${link} (problem${numbers.length > 1 ? "s" : ""}\xa0${numbers.join(",\xa0")})`));
    return [element("p", {}, "Start at the top: those sections lie behind the most problems that you missed."), element("ul", { className: "exam-reread" }, ...items)];
  }

  function review(start, focus) {
    const paper = paperOf(start), stored = bookStore.get(ANSWERS).get(start), score = bookStore.get(SCORES).get(start);
    const heading = element("h3", { tabIndex: -1 }, `Your score: ${score.replace("/", " of ")}`);
    const again = actions(primary("Try again, with new numbers", begin));
    sitting = null;
    lastShown(start);
    listScores();
    if (stored === undefined || paper.includes(undefined) || idsOf(start).join(" ") !== paper.map(({ id }) => id).join(" ")) {
      return show([heading, element("p", {}, "The problems have changed since this attempt, so only its score can be shown."), again], focus && heading);
    }
    const marks = mark(paper, stored.split(";").map((parts) => parts.split(",").map(decodeURIComponent)));
    const boxes = paper.map((variant, n) => {
      const right = marks[n].every((each) => each.right);
      const solution = element("details", { className: "solution", open: !right }, element("summary", {}, "Solution"), built("div", variant.solution));
      const box = problemBox(variant, n, ...marks[n].flatMap(verdict), solution);
      box.firstChild.append(element("span", { className: "exam-mark" }, right ? " 1 mark" : " 0 marks"));
      return box;
    });
    const last = element("h3", { tabIndex: -1 }, "Sections to reread");
    const summary = element("p", {}, `This is your attempt of ${when(start)}. Each problem follows, with its solution.`);
    const skip = actions(bookButton("Skip to the sections to reread", () => last.focus()));
    return show([heading, summary, skip, ...boxes, last, ...rereading(marks), again], focus && heading);
  }

  const begin = () => withBank(() => sit(unfinished() ?? new Date().toISOString(), true));

  let listed;
  function listScores() {
    const scores = sitting ? [] : [...bookStore.get(SCORES)].sort().reverse();
    if (listed === (listed = String(scores))) return; // or a button would lose the focus
    const items = scores.map(([start, score]) => {
      const open = bookButton("Show", () => withBank(() => review(start, true)));
      open.ariaLabel = `Show the attempt of ${when(start)}`;
      return element("li", {}, `${when(start)}: `, element("b", {}, score.replace("/", " of ")), " ", open);
    });
    past.replaceChildren(...(items.length ? [element("h3", {}, "Your scores"), element("ul", { className: "exam-scores" }, ...items)] : []));
  }

  bookStore.watch(() => {
    if (sitting && bookStore.get(SCORES).has(sitting.start)) review(sitting.start); // handed in from another tab
    else sitting?.refresh();
    listScores();
  });

  desk.append(
    element("p", {}, "Each of your first twelve attempts has new numbers. Your answers are kept as you type, so you can break off and come back. When you hand in, you get your score, the solutions, and the sections to reread."),
    actions(primary("Start", begin)));
  listScores();
  if (unfinished()) withBank(() => sit(unfinished()));
  else if (bookStore.get(SCORES).has(lastShown())) withBank(() => review(lastShown()));
})();

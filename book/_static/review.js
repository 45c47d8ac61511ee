// The review page: rounds of questions from all the quizzes, and printing the summaries alone.
(() => {
  const ROUND = 10;
  const place = document.querySelector(".mixed-practice");
  const chapters = [...place.querySelectorAll("template")].map(({ dataset, content }) => ({ ...dataset, quizzes: [...content.querySelectorAll(".quiz")] }));
  const shuffled = (items) => items.map((item) => [Math.random(), item]).sort(([a], [b]) => a - b).map(([, item]) => item);
  const chapterLink = ({ page, title }) => element("a", { href: `${page}.html` }, title);

  const menu = element("select", { onchange: () => offer() }, new Option("the chapters that I have begun", "begun"), new Option("the whole book", "all"),
    ...chapters.map(({ page, title }) => new Option(title, page)));
  const status = element("p", { role: "status", tabIndex: -1 }), stage = element("div");
  const warning = element("p", { className: "live-warning", role: "alert" });
  const start = bookButton("Start", () => ask(queue().round, []));
  place.append(element("p", {}, element("label", {}, "Questions from ", menu)), status, stage, warning);

  const begun = ({ page }) => ["reading", "quiz", "exercises"].some((kind) => bookStore.get(kind, page).size);

  /** The chosen questions by their need of practice, and the next round of them. */
  function queue() {
    const chosen = chapters.filter((chapter) => menu.value === "all" || (menu.value === "begun" ? begun(chapter) : menu.value === chapter.page));
    const all = shuffled(chosen.flatMap((chapter) => chapter.quizzes.map((quiz) => ({ chapter, quiz, ...bookTries.standing(chapter.page, quiz.id) }))));
    const missed = all.filter(({ due, known }) => due && !known), due = all.filter(({ due, known }) => due && known);
    const fresh = all.filter(({ met }) => !met), resting = all.filter(({ met, due }) => met && !due).sort((a, b) => a.next.localeCompare(b.next));
    const needed = [...missed, ...due, ...fresh], retake = menu.value === chosen[0]?.page;
    const round = retake ? [...needed, ...resting] : (needed.length ? needed : resting).slice(0, ROUND);
    return { missed, due, fresh, resting, round };
  }

  function offer(...before) {
    const { missed, due, fresh, resting, round } = queue();
    const counts = [[missed, "missed"], [due, "due again"], [fresh, "new"]].filter(([some]) => some.length).map(([some, name]) => `${some.length} ${name}`);
    const day = ({ next }) => new Date(`${next}T12:00`).toLocaleDateString("en-GB", { day: "numeric", month: "long" });
    status.replaceChildren(...before, counts.length ? `Waiting for you: ${counts.join(", ")}.`
      : round.length ? `Nothing is due until ${day(resting[0])}.` : "You have not begun a chapter in this browser. Choose one, or the whole book.");
    start.textContent = `${counts.length ? "Start" : "Practise anyway"}: ${round.length} question${round.length === 1 ? "" : "s"}`;
    stage.replaceChildren(...(round.length ? [start] : []));
  }

  /** `results` says, for each question of the round so far, whether the first choice was right. */
  async function ask(round, results) {
    const number = results.length;
    if (number === round.length) return conclude(round, results);
    const { chapter, triedToday } = round[number], quiz = document.importNode(round[number].quiz, true);
    quiz.append(...shuffled([...quiz.querySelectorAll(".option")]));
    const next = Object.assign(bookButton(number + 1 < round.length ? "Next question" : "Finish", () => ask(round, results)), { hidden: true });
    bookTries.onAnswer(quiz, (right) => {
      bookTries.record(chapter.page, quiz.id, right, results.length === number);
      results[number] ??= right;
      next.hidden &&= !right;
    });
    status.replaceChildren(`Question ${number + 1} of ${round.length}, from `, chapterLink(chapter), ".",
      triedToday ? " You have met it today, so it counts towards mastery again from tomorrow." : "");
    window.MathJax?.typesetClear?.([stage]);
    stage.replaceChildren(quiz, next);
    status.focus();
    await window.MathJax?.startup?.promise;
    await window.MathJax?.typesetPromise?.([quiz]);
  }

  function conclude(round, results) {
    const weak = chapters.filter((chapter) => round.some((question, i) => question.chapter === chapter && !results[i]));
    const advice = weak.flatMap((chapter, i) => [i ? ", " : "Look again at ", chapterLink(chapter)]);
    offer(`You had ${results.filter(Boolean).length} of ${round.length} right at the first try. `, ...advice, weak.length ? ". " : "");
    status.focus();
  }

  const wanted = new URLSearchParams(location.search).get("retake");
  menu.value = chapters.find(({ page }) => page === wanted)?.page ?? (chapters.some(begun) ? "begun" : "all");
  offer();
  bookStore.watch(() => {
    warning.textContent = bookStore.trouble();
    if (!stage.querySelector(".quiz")) offer(); // as when the course folder's record has just arrived
  });

  document.querySelector(".recap").before(element("p", {}, bookButton("Print the summaries", () => {
    document.body.classList.add("summaries-only");
    addEventListener("afterprint", () => document.body.classList.remove("summaries-only"), { once: true });
    print();
  })));
})();

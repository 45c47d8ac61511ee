// Shows the reader's progress in the study plan, and moves it to and from a file.
for (const plan of document.querySelectorAll(".study-plan")) {
  const LARGEST_FILE = 5e6; // bytes; a browser stores no more
  const chapters = Object.entries(JSON.parse(plan.querySelector("script").textContent));
  const [head, ...rows] = plan.querySelectorAll("tr");
  head.append(element("th", {}, "Read"), element("th", {}, "Progress"));
  const cells = rows.map((row) => [row.insertCell(), row.insertCell()]);
  const ticks = chapters.map(([page], i) => {
    const tick = element("input", { type: "checkbox", ariaLabel: `I have read ${rows[i].cells[0].textContent}` });
    tick.onchange = () => bookStore.set("reading", "chapter", tick.checked ? "read" : undefined, page);
    return cells[i][0].appendChild(tick);
  });
  const [next, message] = [element("p"), element("p", { role: "status" })];
  const warning = element("p", { className: "live-warning", role: "alert" });
  const recover = bookButton("Add the work from my other course folders", () => bookStore.restore(bookFolder.previous()));

  function progress(page, { exercises, optional, quiz }) {
    const solved = exercises.filter((label) => bookStore.get("exercises", page).has(label));
    const questions = quiz.map((label) => bookTries.standing(page, label));
    const [found, known, due] = ["found", "known", "due"].map((fact) => questions.filter((question) => question[fact]).length);
    const done = found === quiz.length && exercises.every((label) => solved.includes(label) || optional.includes(label));
    const mastered = done && known === quiz.length;
    const counts = `quiz\xa0${found}/${quiz.length}, exercises\xa0${solved.length}/${exercises.length}`;
    const words = mastered ? ["★\xa0mastered"] : done ? ["✓\xa0done"] : [found + solved.length ? counts : "–"];
    if (found === quiz.length && known < found) {
      words.push(element("small", {}, `${known}/${quiz.length} at first try. `, bookTries.retakeLink(page, "Retake")));
    }
    return { done, mastered, due, words };
  }

  function show() {
    const all = chapters.map(([page, stock]) => progress(page, stock));
    for (const [i, [page]] of chapters.entries()) {
      ticks[i].checked = bookStore.get("reading", page).has("chapter");
      cells[i][1].replaceChildren(...all[i].words);
    }
    const total = (fact) => all.reduce((sum, chapter) => sum + chapter[fact], 0);
    cells.at(-1)[1].textContent = `${total("done")}\xa0done, ${total("mastered")}\xa0mastered`;

    const link = (section, text) => element("a", { href: `review.html#${section}` }, text);
    const unfinished = rows[all.findIndex(({ done }) => !done)]?.querySelector("a").cloneNode(true);
    const score = [...bookStore.get("exam", "review")].sort().at(-1)?.[1];
    next.replaceChildren(...(unfinished || !score ? ["Next: ", unfinished ?? link("final-exam", "the final exam"), ". "] : []));
    if (total("due")) next.append(link("mixed-practice", "Questions due for practice"), `: ${total("due")}. `);
    if (score) next.append("Your latest ", link("final-exam", "final exam"), `: ${score}.`);
    warning.textContent = bookStore.trouble();
    const work = structuredClone(bookStore.load());
    bookRecord.merge(work, bookFolder.previous() ?? work);
    recover.hidden = bookRecord.same(work, bookStore.load());
  }

  const chooser = element("input", { type: "file", accept: ".json", hidden: true });
  chooser.onchange = async () => {
    const [file] = chooser.files;
    try {
      if (file.size > LARGEST_FILE) throw new Error("it is larger than 5 MB");
      const backup = bookRecord.parse(await file.text());
      bookFolder.overrule();
      const setAside = bookStore.restore(backup);
      message.textContent = `${file.name} has been added to your work.` +
        (setAside ? " Where it edits a cell that you had edited, your version is at the top of that chapter." : "");
    } catch (error) {
      message.textContent = `${file.name} was not imported, because ${error.message}. Your work is as it was.`;
    }
    chooser.value = "";
  };

  const buttons = [bookButton("Export my work", bookStore.download), " ", bookButton("Import a file", () => chooser.click())];
  plan.append(next, warning, element("p", {}, ...buttons, " ", recover, chooser), message);
  bookStore.watch(show);
  show();
}

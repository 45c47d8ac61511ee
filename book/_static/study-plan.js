// Shows the reader's progress in the study plan, and moves it to and from a file.
for (const plan of document.querySelectorAll(".study-plan")) {
  const LARGEST_FILE = 5e6; // bytes; a browser stores no more
  const chapters = Object.entries(JSON.parse(plan.querySelector("script").textContent));
  const [head, ...rows] = plan.querySelectorAll("tr");
  head.append(element("th", {}, "Read"), element("th", {}, "Done"));
  const cells = rows.map((row) => [row.insertCell(), row.insertCell()]);
  const ticks = chapters.map(([page], i) => {
    const tick = element("input", { type: "checkbox", ariaLabel: `I have read ${rows[i].cells[0].textContent}` });
    tick.onchange = () => bookStore.set("reading", "chapter", tick.checked ? "read" : undefined, page);
    return cells[i][0].appendChild(tick);
  });
  const [next, message] = [element("p"), element("p", { role: "status" })];
  const warning = element("p", { className: "live-warning", role: "alert" });
  const recover = bookButton("Add the work from my other course folders", () => bookStore.restore(bookFolder.previous()));

  function show() {
    const unfinished = [];
    for (const [i, [page, { exercises, quiz }]] of chapters.entries()) {
      const solved = exercises.filter((label) => bookStore.get("exercises", page).has(label)).length;
      const answered = quiz.filter((label) => ["first", "later"].includes(bookStore.get("quiz", page).get(label))).length;
      ticks[i].checked = bookStore.get("reading", page).has("chapter");
      const finished = ticks[i].checked && solved === exercises.length && answered === quiz.length;
      const counts = quiz.length ? [`quiz\xa0${answered}/${quiz.length}`, `exercises\xa0${solved}/${exercises.length}`] : [];
      cells[i][1].textContent = finished ? "✓\xa0finished" : counts.join(", ");
      if (!finished) unfinished.push(rows[i].querySelector("a"));
    }
    cells.at(-1)[1].textContent = `${chapters.length - unfinished.length} of ${chapters.length}`;
    next.replaceChildren(...(unfinished.length ? ["Next: ", unfinished[0].cloneNode(true)] : ["You have finished the course."]));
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

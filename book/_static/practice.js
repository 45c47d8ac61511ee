// Records the quizzes and exercises that the reader has done on this page.
(() => {
  for (const quiz of document.querySelectorAll(".quiz")) {
    const note = quiz.appendChild(element("p", { className: "quiz-record" }));
    const show = () => {
      const texts = { first: "✓ You answered this at the first try.", later: "✓ You found the answer." };
      note.textContent = texts[bookStore.get("quiz").get(quiz.id)] ?? "";
    };
    // A click, because the browser's search opens an option too.
    quiz.addEventListener("click", ({ target }) => {
      const option = target.closest("summary")?.parentElement, before = bookStore.get("quiz").get(quiz.id);
      if (!option || (before && before !== "missed")) return;
      bookStore.set("quiz", quiz.id, option.matches(".wrong") ? "missed" : before ? "later" : "first");
    });
    bookStore.watch(show);
    show();
  }

  for (const exercise of document.querySelectorAll("div.exercise")) {
    const tick = element("input", { type: "checkbox" });
    const label = exercise.appendChild(element("label", { className: "exercise-record" }, tick, ""));
    const show = () => {
      const state = bookStore.get("exercises").get(exercise.id);
      tick.checked = Boolean(state);
      label.lastChild.data = state === "checked" ? " Done, and checked" : " I have done this";
    };
    tick.onchange = () => bookStore.set("exercises", exercise.id, tick.checked ? "ticked" : undefined);
    bookStore.watch(show);
    show();
  }

  // live/sheet.js announces each result that Python shows.
  document.addEventListener("result", ({ target }) => {
    const label = target.querySelector(".verdict.right")?.dataset.exercise;
    if (document.getElementById(label)?.matches(".exercise")) bookStore.set("exercises", label, "checked");
  });
})();

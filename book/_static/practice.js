// Records the quizzes and exercises that the reader has done on this page.
(() => {
  const quizzes = [...document.querySelectorAll(".quiz")];
  for (const quiz of quizzes) {
    const note = quiz.appendChild(element("p", { className: "quiz-record" }));
    const show = () => {
      const texts = { first: "✓ You answered this at the first try.", later: "✓ You found the answer." };
      note.textContent = texts[bookStore.get("quiz").get(quiz.id)] ?? "";
    };
    // Here a reader also opens wrong options to read them, so only the first meeting is a try.
    bookTries.onAnswer(quiz, (right) => bookTries.record(bookStore.thisPage, quiz.id, right, !bookStore.get("quiz").has(quiz.id)));
    bookStore.watch(show);
    show();
  }

  if (quizzes.length && document.querySelector(".objectives")) {
    const offer = element("p", { className: "quiz-record" }, bookTries.retakeLink(bookStore.thisPage, "Retake this quiz"),
      " on another day, with its options reshuffled. First tries count towards mastering the chapter.");
    const show = () => (offer.hidden = !quizzes.every(({ id }) => bookStore.get("quiz").has(id)));
    quizzes.at(-1).after(offer);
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

// A browser may erase what a site has stored: Safari does after seven days without a visit.
// So ask it not to, and unless it agrees, offer the export while there is work that no file holds.
(() => {
  const article = document.querySelector("article.bd-article"), plan = article?.querySelector(".study-plan");
  if (!article) return;
  const offer = element("p", { className: "backup-offer", hidden: true },
    "Some of your work exists only in this browser, which may erase it: Safari does after a week without a visit. ");
  if (!plan) offer.append(bookButton("Export my work", bookStore.download)); // the plan has its own
  const exposed = () => !bookFolder.holdsAll() && !bookStore.trouble() && bookStore.unexported();

  // New work puts it at the end, where the practice is, so that nothing moves under the reader.
  if (plan) plan.append(offer);
  else if (exposed()) article.querySelector("h1")?.after(offer);
  else article.append(offer);

  let granted;
  async function show() {
    // Firefox asks the reader, who may never answer.
    if (exposed()) granted ??= ((await navigator.storage?.persisted?.()) || (ask(), false));
    offer.hidden = !exposed() || granted;
  }
  const ask = () => navigator.storage?.persist?.().then((yes) => ((granted = yes), show()));
  bookStore.watch(show);
  show();
})();

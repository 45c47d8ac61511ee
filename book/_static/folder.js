// Under `nnchapter serve`, keeps the browser's record and the course folder's in step.
// The browser's copy notes, as `folder`, what the two last agreed on. So each side's changes can be
// told apart, and work that was done while the server was away reaches the folder later.
var bookFolder = (() => {
  const { blank, parse, merge, same, asFile } = bookRecord;
  const PREVIOUS = "nnchapter-previous";
  let cause = ""; // why the last attempt failed
  let waiting = false, busy = false, overrule = false;

  /** See nnchapter/_app/work.py. */
  async function request(token, options) {
    const gone = () => Promise.reject(new Error("the book's server is not running"));
    const response = await fetch(`/work?token=${encodeURIComponent(token)}`, { cache: "no-store", ...options }).catch(gone);
    if (response.status === 404) bookServer.forgetToken(token); // another program has this port now
    if (response.status === 403) throw new Error("the server was restarted. Open the address that it printed");
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  async function exchange(token) {
    const { name, text } = await request(token);
    let stored = null;
    try {
      stored = text === null ? null : parse(text);
    } catch (error) {
      const cure = error.damaged ? ". Importing a backup, on the book's first page, replaces it" : "";
      if (!(error.damaged && overrule)) throw new Error(`nnchapter-work.json there cannot be read (${error.message})${cure}`);
    }
    const theirs = stored ?? blank(), mine = bookStore.load(), noted = mine.folder;
    const revision = Number(theirs.revision) || 0, known = noted?.name === name;
    if (known && same(mine, theirs) && same(noted.agreed, theirs) && revision === noted.revision) return;
    if (noted && !known && !same(mine, blank())) keepPrevious(mine);

    // A file that has vanished, or been replaced by an older one, takes nothing away.
    const replaced = known && revision <= noted.revision && !same(noted.agreed, theirs);
    // A page may close before it hears that `sent` arrived.
    const base = !noted || replaced ? blank() : noted.sent === text ? theirs : noted.agreed;
    const joined = structuredClone(theirs);
    merge(joined, mine, base);
    const next = Math.max(revision, known ? noted.revision : 0) + 1, sent = asFile(joined, next);
    bookStore.change((work) => Object.assign(work, { pages: joined.pages, folder: { name, revision, agreed: theirs, sent } }));
    if (same(joined, theirs)) return;
    const body = JSON.stringify({ before: text, text: sent, damaged: !stored && text !== null });
    const { written } = await request(token, { method: "PUT", body });
    if (written) bookStore.change((work) => (work.folder = { name, revision: next, agreed: parse(sent) }));
    else waiting = true; // another server wrote first
  }

  /** The last folder may be gone, and then this is the only copy of its work. */
  function keepPrevious(work) {
    const kept = previous() ?? blank();
    merge(kept, work);
    localStorage.setItem(PREVIOUS, asFile(kept));
  }

  function previous() {
    try {
      return parse(localStorage.getItem(PREVIOUS));
    } catch {
      return null;
    }
  }

  async function synchronise() {
    waiting = true;
    if (busy) return;
    busy = true;
    const before = cause;
    for (let token; waiting && (token = bookServer.token()); ) {
      waiting = false;
      try {
        await navigator.locks.request("nnchapter-folder", () => exchange(token)); // one tab at a time
        [cause, overrule] = ["", false];
      } catch (error) {
        cause = error.message;
        break;
      }
    }
    if (cause !== before) bookStore.announce();
    busy = false;
  }

  const agreed = () => same(bookStore.load(), bookStore.load().folder?.agreed ?? blank());
  // Each tab sends its own changes. One that wrote for another could undo a key just pressed there.
  bookStore.watch((cause) => cause === "another tab" || synchronise());
  addEventListener("focus", synchronise);
  synchronise();

  return {
    holdsAll: () => Boolean(bookServer.token()) && (!cause || agreed()),
    trouble: () => (cause && !agreed() ? `Your work is kept in this browser, but has not reached your course folder: ${cause}.` : ""),
    /** The work of other course folders that were served at this address, if there is any. */
    previous,
    /** From now on a damaged file may be put aside. */
    overrule: () => (overrule = true),
  };
})();

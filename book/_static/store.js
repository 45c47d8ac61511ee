// Keeps the reader's record in the browser, and tells the page when it changes.
var bookStore = (() => {
  const KEY = "nnchapter", DAMAGED = "nnchapter-damaged", EXPORTED = "nnchapter-exported";
  const listeners = [];
  let unsaved = null; // the work so far, once the browser's storage has proved unusable
  let failure = null;
  let last = {}; // a page reads the record far more often than it changes

  function load() {
    if (unsaved) return unsaved;
    try {
      const text = localStorage.getItem(KEY);
      if (text !== last.text) last = { text, work: text === null ? bookRecord.blank() : bookRecord.parse(text) };
      return last.work;
    } catch (error) {
      failure = { cause: `the browser's storage cannot be read (${error.message})`, damaged: error.damaged };
      return (unsaved = bookRecord.blank()); // what is there is left as it is
    }
  }

  const announce = (cause) => listeners.forEach((listener) => listener(cause));

  /** Each change starts from what is stored now, so that two tabs do not undo each other. */
  function change(alter) {
    const work = load(), result = alter(work);
    last = {};
    try {
      if (!unsaved) localStorage.removeItem(EXPORTED), localStorage.setItem(KEY, JSON.stringify(work));
    } catch {
      [unsaved, failure] = [work, { cause: "the browser's storage is full or blocked" }];
    }
    announce();
    return result;
  }

  /** Add a backup. It takes the place of a damaged record, which is put aside. */
  function restore(backup) {
    const work = load();
    try {
      if (failure?.damaged) {
        localStorage.setItem(DAMAGED, localStorage.getItem(KEY));
        localStorage.setItem(KEY, JSON.stringify(work));
        unsaved = failure = null;
      }
    } catch {
      failure = { cause: "the browser's storage is full" };
    }
    return change((mine) => bookRecord.merge(mine, backup));
  }

  const endangered = () => failure && !bookFolder.holdsAll();
  addEventListener("beforeunload", (event) => {
    const edited = Object.values(unsaved?.pages ?? {}).some((page) => Object.keys(page.edits ?? {}).length);
    if (edited && endangered()) event.preventDefault(); // the browser then asks first
  });
  addEventListener("storage", () => announce("another tab"));
  addEventListener("pageshow", ({ persisted }) => persisted && announce());

  const thisPage = location.pathname.match(/([\w-]+)(\.html)?$/)?.[1];
  return {
    thisPage,
    load,
    change,
    restore,
    announce,
    watch: (listener) => listeners.push(listener),
    /** One kind of thing, such as "edits", that the reader has done on a page. */
    get: (kind, page = thisPage) => new Map(Object.entries(load().pages[page]?.[kind] ?? {})),
    /** Record one of them, or with no value forget it. */
    set: (kind, key, value, page = thisPage) => change((work) => bookRecord.set(work, page, kind, key, value)),
    /** What the reader should know, if their work is not being kept as it should be. */
    trouble() {
      load();
      if (!endangered()) return bookFolder.trouble();
      const cure = failure.damaged ? " Importing a backup, on the book's first page, replaces it." : "";
      return `Your work lasts only while this page is open: ${failure.cause}.${cure}`;
    },
    unexported: () => !bookRecord.same(load(), bookRecord.blank()) && Boolean(unsaved || !localStorage.getItem(EXPORTED)),
    download() {
      saveFile("nnchapter-work.json", bookRecord.asFile(load()), "application/json");
      if (!unsaved) localStorage.setItem(EXPORTED, "all");
      announce();
    },
  };
})();

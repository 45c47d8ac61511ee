// The record of what a reader has done: reading one, and joining two. docs/running.md has the format.
var bookRecord = (() => {
  const FORMAT = 1;
  const MERIT = ["missed", "ticked", "later", "first", "checked"];
  const isRecord = (value) => value?.constructor === Object;
  const blank = () => ({ format: FORMAT, pages: {} });
  const damaged = (cause) => Object.assign(new Error(cause), { damaged: true });

  /** The work that a text holds. Throws, with the cause, unless all of it can be used. */
  function parse(text) {
    let work;
    try {
      work = JSON.parse(text);
    } catch {
      throw damaged("it is damaged, or is not a record of work on this book");
    }
    if (work?.format > FORMAT) throw new Error(`it has format ${work.format}, and this edition reads ${FORMAT}`);
    if (!isRecord(work) || work.format !== FORMAT || !isRecord(work.pages)) {
      throw damaged("it is not a record of work on this book");
    }
    for (const [name, page] of Object.entries(work.pages)) {
      const isTexts = (part) => isRecord(part) && Object.values(part).every((v) => typeof v === "string");
      const isName = (text) => !(text in {}); // as "__proto__" is
      if (!isRecord(page) || ![name, ...Object.keys(page)].every(isName) || !Object.values(page).every(isTexts)) {
        throw damaged(`its entry for the page "${name}" is damaged`);
      }
    }
    return work;
  }

  /** Each [page, kind, key] that holds something. */
  const places = ({ pages }) =>
    Object.entries(pages).flatMap(([page, kinds]) =>
      Object.entries(kinds).flatMap(([kind, part]) => Object.keys(part).map((key) => [page, kind, key])));

  function get({ pages }, page, kind, key) {
    const part = pages[page]?.[kind] ?? {};
    return Object.hasOwn(part, key) ? part[key] : undefined;
  }

  function set({ pages }, page, kind, key, value) {
    const part = ((pages[page] ??= {})[kind] ??= {});
    if (value === undefined) delete part[key];
    else part[key] = value;
  }

  /** Move an edit out of its cell, to a key that no cell and none of the `others` has. */
  function setAside(work, page, key, ...others) {
    let spare = `${key}\n`;
    while ([work, ...others].some((record) => get(record, page, "edits", spare) !== undefined)) spare += "\n";
    set(work, page, "edits", spare, get(work, page, "edits", key));
    set(work, page, "edits", key, undefined);
  }

  /**
   * Add to `work` what `other` has done since they were both `base`. Where both have changed a
   * task, the better record stands, or else that of `work`. Of two edits both are kept. Returns how
   * many were set aside.
   */
  function merge(work, other, base = blank()) {
    let count = 0;
    for (const place of [...places(other), ...places(base)]) {
      const [mine, theirs, before] = [work, other, base].map((record) => get(record, ...place));
      const [page, kind, key] = place;
      if (theirs === before || theirs === mine) continue;
      if (mine !== before && mine !== undefined) {
        if (theirs === undefined || (kind !== "edits" && MERIT.indexOf(theirs) <= MERIT.indexOf(mine))) continue;
        if (kind === "edits") setAside(work, page, key, other), count++;
      }
      set(work, ...place, theirs);
    }
    return count;
  }

  return {
    blank,
    parse,
    set,
    setAside,
    merge,
    same: (a, b) => [...places(a), ...places(b)].every((place) => get(a, ...place) === get(b, ...place)),
    asFile: ({ format, pages }, revision) => JSON.stringify({ format, revision, pages }, null, 1),
  };
})();

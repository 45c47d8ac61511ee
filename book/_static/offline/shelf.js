// Where offline copies are kept. The pages and the service worker both load this, and a later
// edition's worker must still read what an earlier one stored.
//
// Each edition has a cache of its own, so two can never mix. One more cache holds notes:
//   kept      the summary (edition.json) of the copy that is complete
//   newest    the summary that the host last gave
//   client/…  for each open page and worker, the id of the edition that it belongs to
function offlineShelf(root) {
  const prefix = `nnchapter-offline ${root} `, NOTES = `${prefix}notes`; // other books may share the host
  const place = (name) => new URL(`offline-notes/${name}`, root).href;

  return {
    BYPASS: "X-Past-The-Copy", // a request with this header goes to the host
    NEWS: `${prefix}news`, // the channel on which a change is announced
    open: (edition) => caches.open(prefix + edition),
    find: (edition, address) => caches.match(address, { cacheName: prefix + edition, ignoreVary: true }),
    discard: (edition) => caches.delete(prefix + edition),
    async registration() {
      const found = await navigator.serviceWorker.getRegistration(root);
      return found?.scope === root ? found : undefined;
    },
    /** Complete or not. */
    async editions() {
      const names = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== NOTES);
      return names.map((name) => name.slice(prefix.length));
    },
    async read(name) {
      return (await caches.match(place(name), { cacheName: NOTES }))?.json();
    },
    async write(name, value) {
      await (await caches.open(NOTES)).put(place(name), new Response(JSON.stringify(value)));
    },
    /** Forget all but the latest clients. A page that waits behind the Back button is not listed as open. */
    async forgetClients(open, spared) {
      const notes = await caches.open(NOTES), wanted = new Set(open.map((id) => place(`client/${id}`)));
      const all = (await notes.keys()).filter(({ url }) => url.startsWith(place("client/")) && !wanted.has(url));
      await Promise.all(all.slice(0, -spared).map((request) => notes.delete(request)));
    },
    async clear() {
      await caches.delete(NOTES);
      await Promise.all((await this.editions()).map(this.discard));
    },
  };
}

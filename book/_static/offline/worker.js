// The service worker, which exists only for a reader who keeps a copy.
// A page belongs to one edition for life: the host's, or the copy's if the host does not answer.
// All that it loads, and that its Python loads, comes from the copy only if that is the same edition.
const root = registration.scope, shelf = offlineShelf(root);
const PATIENCE = 3000; // milliseconds, after which a silent host counts as out of reach
const NO_BOOK = { id: "none" }; // the host answers, but the book has gone from it

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

// A page that did not come by way of this worker says which edition it is. Either it was open
// before there was one, or it has only just `opened`, by a forced reload.
addEventListener("message", (event) => {
  const { edition, opened } = event.data;
  const noted = note({ [`client/${event.source.id}`]: edition });
  event.waitUntil(opened ? noted.then(() => takeOver(edition)) : noted);
});

async function takeOver(edition) {
  await note({ "client/latest": edition });
  await clients.claim();
  await askHost(await shelf.read("newest"));
}

addEventListener("fetch", (event) => {
  const { request } = event, address = new URL(request.url);
  const forOwnServer = address.searchParams.has("token"); // see nnchapter/_app/server.py
  if (request.method !== "GET" || request.headers.has(shelf.BYPASS) || !address.protocol.startsWith("http")) return;
  if (request.mode === "navigate") event.respondWith(openPage(event, forOwnServer));
  else if (!forOwnServer) event.respondWith(load(event));
});

async function openPage(event, forOwnServer) {
  const [kept, known] = await Promise.all([shelf.read("kept"), shelf.read("newest")]).catch(() => []);
  if (!kept) return fetch(event.request);
  const asking = askHost(known);
  // A host that is known to have a newer edition is worth a longer wait.
  const patience = known && known.id !== kept.id ? 5 * PATIENCE : PATIENCE;
  let { id } = (await Promise.race([asking, new Promise((wake) => setTimeout(wake, patience))])) ?? kept;
  if (id === NO_BOOK.id && (await fetch(event.request.url, { method: "HEAD", cache: "no-store" })).status === 404) {
    id = kept.id; // nothing has taken this page's place
  }
  await note({ [`client/${event.resultingClientId}`]: id, "client/latest": id });
  event.waitUntil(asking.then(tidy));
  // `nnchapter serve` redirects its first address, and must be left to.
  return forOwnServer ? fetch(event.request).catch(() => answer(event.request, id)) : answer(event.request, id);
}

async function load({ request, clientId, resultingClientId }) {
  // Not every browser says which page a worker belongs to.
  const edition = (await shelf.read(`client/${clientId}`)) ?? (await shelf.read("client/latest"));
  if (resultingClientId && edition) await note({ [`client/${resultingClientId}`]: edition });
  return answer(request, edition);
}

/** A full disk must not stop a page from opening. */
const note = (notes) => Promise.allSettled(Object.entries(notes).map(([name, value]) => shelf.write(name, value)));

/** The host's edition, or nothing if it is out of reach. */
async function askHost(known) {
  try {
    const response = await fetch(new URL("edition.json", root), { cache: "no-store" });
    if ([404, 410].includes(response.status)) return NO_BOOK;
    const newest = await response.json();
    if (!response.ok || !newest.id) return;
    if (newest.id !== known?.id) {
      await note({ newest });
      new BroadcastChannel(shelf.NEWS).postMessage("newest");
    }
    return newest;
  } catch {
    // No network, a host in trouble, or a hotel's login page.
  }
}

async function answer(request, edition) {
  const address = request.url.split(/[?#]/)[0];
  // Some hosts leave ".html" out of their addresses.
  const spellings = request.mode === "navigate" ? [address, `${address}index.html`, `${address}.html`] : [address];
  for (const spelling of edition ? spellings : []) {
    const found = await shelf.find(edition, spelling);
    if (found) return found;
  }
  // The browser's own cache may hold the copy's edition too, so have the host confirm each file.
  return address.startsWith(root) ? fetch(new Request(request, { cache: "no-cache" })) : fetch(request);
}

/** Drop a copy that a newer one has replaced, once no open page belongs to it. */
async function tidy() {
  const open = (await clients.matchAll({ type: "all" })).map(({ id }) => id);
  const [kept, newest] = await Promise.all([shelf.read("kept"), shelf.read("newest")]);
  if (!kept) return;
  const used = await Promise.all([...open, "latest"].map((id) => shelf.read(`client/${id}`)));
  const wanted = [kept.id, newest?.id, ...used]; // the newest may be on its way
  for (const edition of await shelf.editions()) if (!wanted.includes(edition)) await shelf.discard(edition);
  await shelf.forgetClients([...open, "latest"], 50);
}

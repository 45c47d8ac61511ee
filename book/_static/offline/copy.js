// Makes and removes the offline copy. It counts as kept only once every file is there, and checked.
const { root } = bookEdition, shelf = offlineShelf(root);
const AT_ONCE = 6; // downloads

/** A failure whose message is for the reader. */
export class Refusal extends Error {}

async function fromHost(address, signal) {
  const url = new URL(address, root);
  const headers = url.href.startsWith(root) ? { [shelf.BYPASS]: "1" } : {};
  try {
    const response = await fetch(url, { cache: "no-cache", headers, signal });
    if (response.ok) return { type: response.headers.get("Content-Type") ?? "", bytes: await response.arrayBuffer() };
  } catch {
    signal.throwIfAborted();
  }
  throw new Refusal(`${address} could not be fetched. Check your connection, and try again: what has arrived is not fetched twice.`);
}

const digest = async (bytes) => new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
const parse = ({ bytes }) => JSON.parse(new TextDecoder().decode(bytes));
const changed = (address) =>
  new Refusal(`${address} is not the expected file. The book may be in the middle of an update: try again in a few minutes.`);
const noRoom = (size) =>
  new Refusal(`This browser has no room for the copy, which needs ${bookEdition.megabytes(size)}. Free some space, or leave private browsing, and try again.`);

/** `progress` hears what share is done. */
export async function keep(signal, progress) {
  const about = await fromHost("edition.json", signal), summary = parse(about);
  const listing = await fromHost("edition-files.json", signal);
  const hex = Array.from(await digest(listing.bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (!hex.startsWith(summary.id)) throw changed("edition-files.json");
  try {
    await shelf.write("newest", summary); // so that the worker leaves the unfinished copy alone
    await fill(summary, parse(listing), signal, progress);
    await store(await shelf.open(summary.id), "edition.json", about);
    await install(await bookEdition.summary);
    await shelf.write("kept", summary);
  } catch (error) {
    if (error.name !== "QuotaExceededError") throw error;
    if ((await shelf.read("kept"))?.id !== summary.id) await shelf.discard(summary.id);
    throw noRoom(summary.offline.size);
  }
  navigator.storage?.persist?.(); // Firefox asks the reader, who may never answer
}

function store(cache, address, { type, bytes }, integrity = "") {
  return cache.put(new URL(address, root), new Response(bytes, { headers: { "Content-Type": type, "X-Integrity": integrity } }));
}

async function lacking(edition, files) {
  const present = new Set((await (await shelf.open(edition)).keys()).map(({ url }) => url));
  return files.filter(({ address }) => !present.has(new URL(address, root).href));
}

async function fill(summary, files, signal, progress) {
  const others = (await shelf.editions()).filter((edition) => edition !== summary.id);
  const cache = await shelf.open(summary.id), missing = await lacking(summary.id, files);
  const total = (list, measure) => list.reduce((sum, file) => sum + file[measure], 0);
  const { quota = Infinity, usage = 0 } = (await navigator.storage?.estimate?.()) ?? {};
  if (quota - usage < total(missing, "size")) throw new DOMException("", "QuotaExceededError");

  async function obtain({ address, integrity }) {
    for (const edition of others) { // most files outlive an edition
      const old = await shelf.find(edition, new URL(address, root));
      if (old?.headers.get("X-Integrity") === integrity) return { type: old.headers.get("Content-Type"), bytes: await old.arrayBuffer() };
    }
    const file = await fromHost(address, signal);
    if (integrity !== `sha256-${btoa(String.fromCharCode(...(await digest(file.bytes))))}`) throw changed(address);
    return file;
  }

  const all = total(files, "gzipped"), failures = [];
  let done = all - total(missing, "gzipped");
  async function work() {
    for (let file; !failures.length && (file = missing.pop()); ) {
      signal.throwIfAborted();
      await store(cache, file.address, await obtain(file), file.integrity);
      progress((done += file.gzipped) / all);
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, () => work().catch((error) => failures.push(error))));
  if (failures.length) throw failures[0];
  // A cache that has been deleted, by the browser or for a newer edition, goes on taking files.
  if ((await lacking(summary.id, files)).length) throw new Refusal("It was erased before it was finished. Try again.");
}

/** Start the service worker, and tell it the edition of this page. */
async function install(own) {
  const registration = await navigator.serviceWorker.register(new URL("offline-worker.js", root), { updateViaCache: "none" });
  const worker = registration.installing ?? registration.waiting ?? registration.active;
  while (!["activated", "redundant"].includes(worker.state)) {
    await new Promise((changed) => worker.addEventListener("statechange", changed, { once: true }));
  }
  if (!registration.active) throw new Error("its service worker did not start");
  if (own) registration.active.postMessage({ edition: own.id });
}

export async function remove() {
  await (await shelf.registration())?.unregister();
  await shelf.clear();
}

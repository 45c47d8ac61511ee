// The live page: starts Python, keeps the queue of cells, and says what is going on.
import { Cell } from "./cell.js";
import { Kernel } from "./kernel.js";
import { localPython, browserPython } from "./transports.js";

const { bar, report } = runControls;
const cells = runControls.cells.map((cell, index) => new Cell(cell, () => run(index), work));
const stopButton = bookButton("Stop", stop);
const warning = element("span", { className: "live-warning", role: "alert" });
bar.append(stopButton, bookButton("Reset page", reset), warning);
runControls.showEdits();

let kernel = null;
let queue = []; // the numbers of the cells that are waiting
let working = false;
let halt = ""; // what to say, if the reader has cut the work short

function warnIfUnsaved() {
  const trouble = bookStore.trouble();
  if (!trouble || warning.firstChild) return;
  warning.append(`Your edits last only while this page is open: ${trouble}. `, bookButton("Export my work", bookStore.download));
}
bookStore.watch(warnIfUnsaved);
warnIfUnsaved();

export function run(index) {
  cells[index].runs++;
  queue = [index, ...queue.filter((other) => other !== index)]; // the reader goes first
  work();
}

/** Python gets ready while the reader types. */
export function edit(index) {
  cells[index].focus();
  run(index);
}

export function runAll() {
  for (const cell of cells) cell.runs++;
  queue = [...cells.keys()];
  work();
}

/** Runs the queue to its end. With an empty queue it only looks for results that are out of date. */
async function work() {
  for (const index of queue) cells[index].show("waiting");
  if (working || !(kernel || queue.length)) return;
  [working, halt, stopButton.disabled] = [true, "", false];
  let failure;
  const failed = new Map(); // so that a broken cell runs once, not for each cell that needs it
  try {
    if (!kernel) await start();
    report("busy", "Running…");
    while (queue.length && !halt) await runWithSources(queue.shift(), failed);
    const plan = await kernel.plan(snapshot(), 0);
    for (const [i, signature] of plan?.signatures.entries() ?? []) cells[i].compare(signature);
  } catch (error) {
    failure = halt ? undefined : error;
    discardKernel();
  }
  for (const cell of cells) if (["waiting", "running"].includes(cell.state)) cell.show("unrun");
  [working, stopButton.disabled] = [false, true];
  if (failure) fail(failure);
  else if (queue.length) work(); // asked for in the meantime
  else if (halt) report("idle", halt);
  else summarise();
}

function summarise() {
  const errors = cells.filter((cell) => cell.state === "error");
  if (errors.length) {
    report("idle", errors.length === 1 ? "A cell has an error. " : `${errors.length} cells have errors. `);
    bar.firstChild.append(bookButton("Show me", () => errors[0].focus()));
  } else if (cells.some((cell) => cell.state === "stale")) {
    report("idle", "Some results are out of date. Run the page to renew them.");
  } else {
    report("idle", `Python is ready, ${kernel.place}. Shift+Enter runs a cell.`);
  }
}

async function start() {
  const token = bookStore.token();
  report("starting", "Starting Python…", 0);
  const progress = (text, share) => report("starting", text, share);
  const started = (kernel = new Kernel(token ? localPython(token) : browserPython(progress)));
  started.onlost = (error) => working || (discardKernel(), fail(error));
  // A widget can keep Python busy too, and then it can be stopped like a cell.
  // The bar ignores short work, or it would flicker at each step of a slider.
  const byWidget = () => !working && kernel === started;
  let timer;
  started.onbusy = (busy) => {
    const show = () => byWidget() && (report(busy ? "busy" : "idle"), (stopButton.disabled = !busy));
    clearTimeout(timer);
    if (!byWidget()) return;
    document.body.dataset.kernel = busy ? "busy" : "idle";
    if (busy) timer = setTimeout(show, 300);
    else if (!stopButton.disabled) show();
  };
  await started.prepare();
}

const snapshot = () => cells.map(({ code, runs, wrote }) => ({ code, runs, wrote }));

async function runWithSources(target, failed) {
  const now = snapshot(), plan = await kernel.plan(now, target);
  for (const index of plan?.steps ?? []) {
    const cell = cells[index], signature = plan.signatures[index];
    if (halt) return;
    if (failed.get(index) === signature) break;
    report("busy", `Running cell ${index + 1} of ${cells.length}…`, index / cells.length);
    if (cell.runs === now[index].runs) queue = queue.filter((other) => other !== index);
    [cell.signature, cell.wrote] = [signature, plan.writes[index]];
    const worked = await cell.run(kernel, now[index].code);
    for (const name of cell.wrote) kernel.written[name] = worked ? signature : "";
    if (!worked) {
      failed.set(index, signature);
      break;
    }
  }
  if (!halt && cells[target].state === "waiting" && !queue.includes(target)) cells[target].show("blocked");
}

async function stop() {
  [queue, halt] = [[], "Stopped. Your code is kept, and you can run any cell again."];
  const stopping = kernel;
  if (!stopping || (await stopping.interrupt()) || kernel !== stopping) return;
  discardKernel();
  if (!working) report("idle", halt);
}

/** Widgets die with their kernel, so the explorables go back to their precomputed frames. */
function discardKernel() {
  kernel?.close();
  kernel = null;
  stopButton.disabled = !working;
  for (const cell of cells) cell.dropWidgets();
}

function fail(error) {
  queue = [];
  report("failed", `${error.message} You can still read on, and the sliders still work.`);
}

function reset() {
  if (cells.some((cell) => cell.edited) && !confirm("Put back the book's code in every cell of this page?")) return;
  [queue, halt] = [[], "The page is as the book has it. Ctrl+Z in a cell brings your edit back."];
  discardKernel();
  for (const cell of cells) cell.reset();
  report("idle", halt);
}

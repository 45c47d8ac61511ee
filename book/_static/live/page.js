// The live page: starts Python, keeps the queue of cells, and says what is going on.
// Which results are current, and which cell runs next, is for nnchapter/live/planning.py to say.
import { Cell } from "./cell.js";
import { Kernel } from "./kernel.js";
import { localPython, browserPython } from "./transports.js";

const { all, used, bar, report } = runControls;
const stopButton = Object.assign(bookButton("Stop", stop), { disabled: true });
const undoButton = Object.assign(bookButton("Undo reset", undoReset), { hidden: true });
const warning = element("span", { className: "live-warning", role: "alert" });
bar.append(stopButton, bookButton("Reset page", reset), undoButton, warning);

let kernel = null;
let cells = []; // in the order of the page
let queue = []; // the cells that are waiting
let working = false, running = null;
let halt = ""; // what to say, if the reader has cut the work short
let survey = null; // Python's last word on the cells, and the facts on which it was given
let wiped = []; // by "Reset page"
let steps = {}; // how many runs the head of the queue has taken
let recheck;

/** The editor at a place in the page. A scratch cell is made only once it is wanted. */
function open(place) {
  if (place.cell) return place.cell;
  if (place.scratch) {
    place.box.classList.add("cell");
    place.box.replaceChildren(element("div", { className: "cell_input" }));
  }
  place.cell = new Cell(place, { onrun: () => run(place), onchange: changed });
  cells = all.flatMap(({ cell }) => cell ?? []);
  return place.cell;
}

function followRecord() {
  for (const place of all) if (!place.cell && (!place.scratch || used(place))) open(place);
  const trouble = bookStore.trouble();
  if (trouble) document.documentElement.classList.add("live"), (bar.hidden = false);
  if (warning.dataset.trouble === trouble) return;
  warning.dataset.trouble = trouble;
  warning.replaceChildren(...(trouble ? [`${trouble} `, bookButton("Export my work", bookStore.download)] : []));
}
followRecord();
paint();
bookStore.watch(() => (followRecord(), paint()));

export function run(place) {
  const cell = open(place);
  cell.asked++;
  for (const each of cells) each.draft = false;
  queue = [cell, ...queue.filter((other) => other !== cell)]; // the reader goes first
  work();
}

/** Python gets ready while the reader types. */
export function edit(place) {
  open(place).focus({ atEnd: place.scratch });
  run(place);
}

export function runAll() {
  for (const cell of cells) cell.asked++, (cell.draft = false);
  queue = [...cells];
  work();
}

/** From the first cell that has changed since Python looked, nothing counts as current. */
function paint() {
  let doubtful = false;
  for (const cell of cells) {
    const { code, asked } = cell, then = survey?.facts.get(cell);
    const same = then?.code === code && then.asked === asked;
    const verdict = same && !doubtful ? survey.states[cell.key] : "due";
    cell.show(cell === running ? "running" : verdict === "due" && queue.includes(cell) ? "waiting" : verdict);
    doubtful ||= !same && !cell.scratch;
  }
  undoButton.hidden = !wiped.some((cell) => cell.undoable && !cell.edited);
}

function changed() {
  paint();
  if (!kernel || working) return;
  if (!kernel.busy) summarise();
  clearTimeout(recheck);
  recheck = setTimeout(async () => {
    if (!kernel?.ready || working) return;
    await ask().catch(() => {}); // `onlost` hears of it
    if (kernel && !working && !kernel.busy) summarise();
  }, 300);
}

/** Bring the states up to date. Returns the cell to run next for the sake of `target`, with its facts. */
async function ask(target) {
  const facts = new Map(cells.map((cell) => [cell, cell.facts]));
  const plan = await kernel.plan([...facts.values()], target?.key ?? null);
  survey = plan && { facts, states: plan.states };
  paint();
  return [...facts].find(([{ key }]) => key === plan?.next);
}

async function work() {
  paint();
  if (working) return;
  [working, halt, stopButton.disabled] = [true, "", false];
  let failure;
  try {
    if (!kernel) await start();
    report("busy", "Running…");
    while (queue.length && !halt) await step(queue[0]);
    for (const { output } of cells) output.resumePositions();
    await ask();
    await kernel.settled(); // the sliders that were put back have redrawn
  } catch (error) {
    failure = halt ? undefined : error;
    discardKernel();
  }
  [working, running, stopButton.disabled] = [false, null, true];
  if (failure) fail(failure);
  else if (queue.length) work(); // asked for in the meantime
  else changed(), summarise();
}

async function step(target) {
  const { asked } = target, [cell, facts] = (await ask(target)) ?? [];
  if (halt) return;
  const runs = cell && !cell.draft; // what is being typed waits until it is asked for
  if (runs) {
    steps = target === steps.target && asked === steps.asked ? steps : { target, asked, count: 0 };
    if (++steps.count > 5 * cells.length) throw new Error("The cells kept undoing one another, so Python was stopped.");
    const index = cells.indexOf(cell);
    report("busy", `Running cell ${index + 1} of ${cells.length}…`, { share: index / cells.length });
    running = cell;
    paint();
    await cell.run(kernel, facts, () => halt);
    [running, survey] = [null, { facts: new Map([...survey.facts].slice(0, index)), states: survey.states }];
    // For another cell's sake it was run to make something anew, which a redraw could use up again.
    if (cell === target) cell.output.resumePositions();
  }
  if ((!runs || cell === target) && target.asked === asked) queue = queue.filter((other) => other !== target);
}

function summarise() {
  // An error may also stand in a widget, or under code that has been changed since.
  const complains = ({ box }) => box.dataset.output !== "none" && box.querySelector(".cell_output :is(.traceback, .failure)");
  const errors = cells.filter(complains);
  if (errors.length) {
    const count = errors.length === 1 ? "A cell has an error." : `${errors.length} cells have errors.`;
    report("idle", `${halt} ${count} `, { tone: "failed" });
    if (!bar.firstChild.querySelector("button")) bar.firstChild.append(bookButton("Show me", () => errors[0].focus()));
  } else if (halt) {
    report("idle", halt, { tone: "stale" });
  } else if (cells.some(({ state }) => ["stale", "changed", "blocked", "stopped"].includes(state))) {
    report("idle", "Some results are out of date. Run the page to renew them.", { tone: "stale" });
  } else {
    report("idle", `Python is ready, ${kernel.place}. Shift+Enter runs a cell.`);
  }
}

async function start() {
  const token = bookServer.token();
  report("starting", "Starting Python…", { share: 0 });
  const progress = (text, share) => report("starting", text, { share });
  const started = (kernel = new Kernel(token ? localPython(token) : browserPython(progress)));
  started.onlost = (error) => working || (discardKernel(), fail(error));
  // A widget can keep Python busy too, and then it can be stopped like a cell.
  // The bar ignores short work, or it would flicker at each step of a slider.
  const byWidget = () => !working && kernel === started;
  let timer;
  started.onbusy = (busy) => {
    clearTimeout(timer);
    if (!byWidget()) return;
    document.body.dataset.kernel = busy ? "busy" : "idle";
    const show = () => byWidget() && (busy ? report("busy") : summarise(), (stopButton.disabled = !busy));
    timer = setTimeout(show, busy ? 300 : 100);
  };
  await started.prepare();
}

async function stop() {
  [queue, halt] = [[], "Stopped. Your code is kept, and you can run any cell again."];
  const stopping = kernel;
  if (!stopping || (await stopping.interrupt()) || kernel !== stopping) return;
  discardKernel();
  if (!working) summarise();
}

/** Widgets die with their kernel, so the explorables go back to their precomputed frames. */
function discardKernel() {
  kernel?.close();
  [kernel, survey, running, stopButton.disabled] = [null, null, null, !working];
  for (const cell of cells) cell.dropWidgets();
  paint();
}

function fail(error) {
  queue = [];
  paint();
  report("failed", `${error.message} You can still read on, and the sliders still work.`);
}

function shutDown(words) {
  [queue, halt] = [[], words];
  discardKernel();
}

function reset() {
  const edited = cells.filter((cell) => cell.edited);
  if (edited.length && !confirm("Put back the book's code in every cell of this page?")) return;
  wiped = edited;
  shutDown("The page is as the book has it.");
  for (const cell of cells) cell.reset();
  paint();
  summarise();
}

function undoReset() {
  for (const cell of wiped.splice(0)) if (!cell.edited) cell.undoReset();
  halt = "Your edits are back. Run the page to see their results.";
  paint();
  if (!working) summarise();
}

// A browser may keep this page for its Back button, but it drops the line to the server.
// Firefox does so before it says that the page is hidden, so the words are put right on return.
const LEFT = "Python was closed when you left this page. Run any cell to start it again.";
addEventListener("pagehide", () => kernel?.transport.interrupts && shutDown(LEFT));
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted || kernel || bar.hidden) return;
  halt = LEFT;
  summarise();
});

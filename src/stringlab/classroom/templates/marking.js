// The marking page's keys and requests. The server makes all the HTML, and holds all the marks.

const $ = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const dialog = $("#remark");
const form = $("form", dialog);
const fields = form.elements;
const visit = new URLSearchParams(location.search);
const learner = () => Number($("#who").dataset.learner);
const STOPPED = "'stringlab mark' does not answer. Start it again, and use the address that it prints.";

// Each part's HTML as it came, since we change classes in the page.
const shownParts = new Map(all("[data-part]").map((part) => [part.id, part.outerHTML]));
// This tab's saves, so that Undo never takes back another tab's.
const undoable = JSON.parse(sessionStorage.getItem(location.pathname) ?? "[]");
let cursor = ""; // The id of the line that remarks go on, or "" for the whole work.
let editing = {}; // The action that the dialog's fields complete.
let refusal = ""; // Why the last action was not carried out.
let trouble = ""; // What the server cannot read or write.

// Do one thing at a time, so that a quick marker's keys act on the page as it will be by then.

let queue = Promise.resolve();
let waiting = 0;

function enqueue(job) {
  waiting += 1;
  queue = queue
    .then(job)
    .catch(() => say(`Not saved: ${STOPPED}`))
    .finally(() => {
      waiting -= 1;
      if (!waiting) checkStatus();
    });
}

let pointerIsUp = Promise.resolve();
addEventListener("pointerdown", ({ target }) => {
  if (!target.closest("button, .source li")) return;
  pointerIsUp = new Promise((done) => {
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => setTimeout(done), { once: true });
  });
});

function say(words) {
  refusal = words;
  $("#problem").textContent = [refusal, trouble].filter(Boolean).join(" ");
  $("[role=alert]", form).textContent = refusal;
}

async function request(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

async function show(changes = {}) {
  const before = learner();
  const query = new URLSearchParams({ ...Object.fromEntries(visit), learner: before, ...changes });
  const html = await (await request(`?${query}`)).text();
  await pointerIsUp; // A button that is replaced while it is pressed is never clicked.
  const focused = document.activeElement;
  const isTyping = focused.matches("#by-hand input") && focused.value !== focused.defaultValue;
  const page = new DOMParser().parseFromString(html, "text/html");
  const hasMoved = Number($("#who", page).dataset.learner) !== before;
  for (const part of all("[data-part]", page)) {
    const isInUse = !hasMoved && part.id === "by-hand" && isTyping;
    if (isInUse || (shownParts.get(part.id) === part.outerHTML && !hasMoved)) continue;
    shownParts.set(part.id, part.outerHTML);
    const old = document.getElementById(part.id);
    const wereOpen = all("details", old).map((each) => each.open);
    const place = all("button, input, select", old).indexOf(focused);
    old.replaceWith(part);
    if (hasMoved) continue;
    for (const [index, each] of all("details", part).entries()) each.open = wereOpen[index] ?? each.open;
    // Keep the keyboard's place, but not in the code, where the next button may be another kind.
    if (part.id !== "files") all("button, input, select", part)[place]?.focus();
  }
  visit.set("learner", learner());
  history.replaceState(null, "", `?${visit}`);
  if (hasMoved) {
    cursor = "";
    for (const pane of all("#work, aside")) pane.scrollTo(0, 0);
    $("#work").focus({ preventScroll: true });
  }
  highlight();
}

// Send an action, and show its result. Return whether it was carried out.
async function send(action, changes = {}) {
  $("#status").textContent = "Saving…";
  const body = JSON.stringify({ learner: learner(), ...action });
  const headers = { "Content-Type": "application/json" };
  const answer = await (await request("action", { method: "POST", headers, body })).json();
  say(answer.refusal ? `Not saved: ${answer.refusal}` : "");
  if (answer.save && action.kind !== "undo") undoable.push({ name: answer.save, learner: action.learner ?? learner() });
  sessionStorage.setItem(location.pathname, JSON.stringify(undoable));
  await show(answer.refusal ? {} : changes);
  if (answer.refusal && !dialog.open) {
    // The keys that follow were meant for a page on which this had worked.
    $("#refused p").textContent = refusal;
    say("");
    $("#work").focus({ preventScroll: true }); // This is where the keyboard goes back to.
    $("#refused").showModal();
    $("#refused").focus();
  }
  return !answer.refusal;
}

// Say "Saved" once the results have the change, and follow other tabs and the marks file.

let nextCheck;

async function checkStatus() {
  clearTimeout(nextCheck);
  let isWritten = false;
  try {
    const { revision, written, problems } = await (await request("status")).json();
    isWritten = revision === written;
    trouble = [
      problems.marks && `The marks file's last change is not applied: ${problems.marks}.`,
      problems.results && `Your marks are kept, but the results lack them so far: ${problems.results}.`,
    ].filter(Boolean).join(" ");
    if (!waiting) $("#status").textContent = isWritten ? "Saved" : "Saving…";
    const isBusy = waiting || $("dialog[open]") || document.activeElement.matches("select");
    if (!isBusy && revision > Number($("#who").dataset.revision)) enqueue(show);
  } catch {
    trouble = refusal.includes(STOPPED) ? "" : STOPPED;
    $("#status").textContent = "Stopped";
  }
  say(refusal);
  clearTimeout(nextCheck);
  nextCheck = setTimeout(checkStatus, isWritten || trouble ? 700 : 100);
}

// The line and the suggestion that keys act on.

const cursorLine = () => (cursor ? document.getElementById(cursor) : null);

function highlight() {
  for (const each of all(".current")) each.classList.remove("current");
  const line = cursorLine();
  line?.classList.add("current");
  const suggestions = all(".suggestion");
  const isAhead = (each) => line?.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING;
  (suggestions.find(isAhead) ?? suggestions[0])?.classList.add("current");
}

function reveal(element) {
  element?.scrollIntoView({ block: "nearest", inline: "start" });
  element?.closest(".source")?.scrollTo(0, 0);
}

function move(step, isStop = () => true) {
  const lines = all("details[open] .source li");
  const top = $("#work").getBoundingClientRect().top;
  const firstInView = lines.findIndex((line) => line.getBoundingClientRect().top >= top);
  let index = cursor ? lines.indexOf(cursorLine()) + step : firstInView;
  while (lines[index] && !isStop(lines[index])) index += step;
  if (!lines[index]) return;
  cursor = lines[index].id;
  highlight();
  reveal(lines[index]);
}

function place() {
  const line = cursorLine();
  if (!line) return { line: 0 };
  return { file: Number(line.closest("details").dataset.file), line: Number(cursor.split("-").at(-1)) };
}

const isLandmark = (line) => line.matches(".marked, :has(.nf, .nc, .fm)");
const remarksHere = () => all(".remark[data-remark]", cursorLine() ?? $("#about"));
const actionOf = (element) => JSON.parse(element.dataset.action);

// Actions. Those that are not listed go to the server as they are.

function openDialog(title, action, values = {}) {
  editing = { learner: learner(), ...action };
  say("");
  $("h2", form).textContent = title;
  fields.words.value = values.words ?? "";
  fields.points.value = values.points ?? "";
  fields.toward.value = values.toward ?? "";
  fields.retire.hidden = action.kind !== "edit";
  $("#together").hidden = action.kind !== "give-together";
  dialog.showModal();
  fields.words.focus();
}

async function submit(kind = editing.kind) {
  const learners = all("#together :checked").map((box) => Number(box.value));
  const typed = { words: fields.words.value, points: fields.points.value, toward: fields.toward.value };
  if (await send({ ...editing, ...typed, learners, kind }, { mistake: editing.mistake ?? "" })) dialog.close();
}

async function savePoints(input) {
  if (input.value === input.defaultValue) return true;
  const saved = input.defaultValue;
  const points = input.value;
  input.defaultValue = points;
  if (await send({ ...actionOf(input), points })) return true;
  if (input.isConnected) input.value = input.defaultValue = saved; // Show only what is saved.
  return false;
}

const ACTIONS = {
  go: ({ go }) => show({ go }),
  help: () => $("#help").showModal(),
  async find() {
    await show({ all: 1 });
    $("#find input").value = "";
    $("#find").showModal();
  },
  open({ learner }) {
    $("#find").close();
    return show({ learner });
  },
  hide() {
    visit.set("hide", visit.get("hide") ? "" : "1");
    return show();
  },
  focus() {
    const input = $("#by-hand input");
    input?.focus();
    input?.select();
  },
  remark: () => openDialog(cursor ? `Remark on line ${place().line}` : "Remark on the whole work", { kind: "give", ...place() }),
  editing: ({ name, seen, ...values }) => openDialog("Edit this remark, for all who have it", { kind: "edit", name, seen }, values),
  async together({ mistake }) {
    await show({ mistake });
    openDialog("One remark for all who share a mistake", { kind: "give-together", mistake });
  },
  toggle({ name }) {
    const given = remarksHere().find((remark) => remark.dataset.remark === name);
    return send(given ? actionOf($(".take", given)) : { kind: "give", name, ...place() });
  },
  async done(action) {
    if (await send(action, { go: "unmarked" })) reveal($(".suggestion.current"));
  },
  async undo() {
    const last = undoable.pop();
    if (last) await send({ kind: "undo", name: last.name }, { learner: last.learner });
    else say("This tab has nothing to undo.");
  },
};

async function act(action) {
  say("");
  await (ACTIONS[action.kind] ?? send)(action);
  if (["accept", "dismiss", "go"].includes(action.kind)) reveal($(".suggestion.current"));
}

const press = (button) => button && act(actionOf(button));

const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  J: () => move(1, isLandmark),
  K: () => move(-1, isLandmark),
  a: () => press($(".suggestion.current .accept")),
  d: () => press($(".suggestion.current .dismiss")),
  x: () => press(remarksHere().map((remark) => $(".take", remark)).at(-1)),
  Escape() {
    cursor = "";
    highlight();
  },
};

// A key that was pressed ahead of the page may turn out to be for a field.
async function onKey(key) {
  const focused = document.activeElement;
  if ($("#refused").open) return key === "Escape" && $("#refused").close();
  if ($("#help").open) return $("#help").close();
  if (dialog.open) {
    if (key === "Enter") return submit();
    if (key === "Escape") return dialog.close();
    if (key === "Tab") return fields[[...fields].indexOf(focused) + 1]?.focus();
  } else if ($("#find").open) {
    if (key === "Enter") return press($("#everyone button:not([hidden])"));
    if (key === "Escape") return $("#find").close();
  } else if (focused.matches("#by-hand input")) {
    if (key === "Escape") focused.value = focused.defaultValue;
    if (["Enter", "Escape", "Tab"].includes(key)) return leave(focused, key !== "Escape");
  } else {
    return (KEYS[key] ?? (() => press($(`[data-key="${CSS.escape(key)}"]`))))();
  }
  if (focused.matches("input") && (key.length === 1 || key === "Backspace")) {
    document.execCommand(key === "Backspace" ? "delete" : "insertText", false, key);
  }
}

// Save a mark, and go on to the next one, or back to the keys. None is passed over, so that the
// same keys give the same problems their marks for every learner.
async function leave(input, goesOn) {
  if (!(await savePoints(input))) return;
  const inputs = all("#by-hand input");
  const next = goesOn && inputs[inputs.findIndex((each) => each.id === input.id) + 1];
  (next || $("#work")).focus({ preventScroll: !next });
  if (next) next.select();
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isText = target.matches("input") || (target.matches("select") && key.startsWith("Arrow"));
  const isUndo = (event.ctrlKey || event.metaKey) && key === "z" && !isText;
  if (event.isComposing || ((event.ctrlKey || event.metaKey || event.altKey) && !isUndo)) return;
  const isCommand = key in KEYS || $(`[data-key="${CSS.escape(key)}"]`);
  const isAhead = waiting && (key.length === 1 || ["Enter", "Tab", "Escape", "Backspace"].includes(key));
  const endsField = target.matches("#by-hand input, #find input, #remark select") && ["Enter", "Escape"].includes(key);
  if (!isAhead && !endsField && (isText || $("dialog[open]") || !isCommand)) return;
  event.preventDefault();
  if (!event.repeat || "jkJK".includes(key)) enqueue(() => onKey(key));
});

addEventListener("click", ({ target, detail }) => {
  const button = target.closest("button[data-action]");
  const line = target.closest(".source li");
  const shown = learner();
  // A click is on what is in view, so it is dropped if another learner has come by its turn.
  const ifStillShown = (job) => enqueue(() => learner() === shown && job());
  if (button) {
    if (detail) $("#work").focus({ preventScroll: true });
    ifStillShown(() => act(actionOf(button)));
  } else if (line && !target.closest(".remark") && getSelection().isCollapsed) {
    ifStillShown(() => {
      cursor = line.id;
      highlight();
      ACTIONS.remark();
    });
  }
});

addEventListener("change", ({ target }) => {
  if (target.matches("#by-hand input")) enqueue(() => savePoints(target));
  if (target.id !== "section") return;
  visit.set("section", target.value);
  enqueue(show);
});

// A browser's PDF viewer grabs the focus to report a damaged file. Take it back, unless it was clicked.
let lastFocused;
addEventListener("focusin", ({ target }) => {
  lastFocused = target;
});
addEventListener("focus", () => {
  $("#in-frame").hidden = true;
});
addEventListener("blur", () =>
  setTimeout(() => {
    $("#in-frame").hidden = !document.activeElement.matches("iframe:hover");
    if (!document.activeElement.matches("iframe:not(:hover)")) return;
    (lastFocused?.isConnected ? lastFocused : $("#work")).focus({ preventScroll: true });
  }),
);

$("#find input").addEventListener("input", ({ target }) => {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  for (const button of all("#everyone button")) {
    button.hidden = !plain(button.textContent).includes(plain(target.value));
  }
});
// Words that the rubric has bring their points along.
fields.words.addEventListener("input", () => {
  const known = all("#rubric .edit").map(actionOf).find((each) => each.words === fields.words.value);
  if (!known || editing.kind === "edit") return;
  fields.points.value = known.points;
  fields.toward.value = known.toward;
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  enqueue(() => dialog.open && submit());
});
fields.cancel.addEventListener("click", () => dialog.close());
fields.retire.addEventListener("click", () => enqueue(() => submit("retire")));
dialog.addEventListener("close", () => say(refusal.includes(STOPPED) ? refusal : ""));
addEventListener("beforeunload", (event) => {
  const isTyping = all("#by-hand input").some((input) => input.value !== input.defaultValue);
  if (isTyping || (dialog.open && fields.words.value)) event.preventDefault();
});

$("#work").tabIndex = -1;
$("#work").focus();
highlight();
reveal($(".suggestion.current"));
checkStatus();

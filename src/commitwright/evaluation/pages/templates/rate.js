const data = JSON.parse(byId("data").textContent);
const criteria = Object.keys(data.rubric.criteria);
const home = `commitwright ${data.study}${data.arbiter ? " arbiter" : ""}`;
// What storage holds, for a browser that refuses to store.
const memory = new Map();
const DOUBLE_CLICK = { ms: 1000, pixels: 32 };
const MENU_CLOSING_MS = 500;
const TIE = "=";
const LONGEST_SCALE = 10;
const FILE_NAME_LETTERS = 40;
// Half a screen, since the header and the rubric can cover the rest.
const SCROLL = { linePixels: 60, pageShare: 0.5 };
let rater, place, questions, cursor, lastAnswered;
// Where and until when a press would be the second of a double click, and whether the first one moved the page.
let echo = { until: 0 };

function recall(key, prefix = home) {
  try {
    return memory.get(key) ?? JSON.parse(localStorage.getItem(`${prefix} ${key}`)) ?? undefined;
  } catch {
    return undefined;
  }
}

function remember(key, value, prefix = home) {
  try {
    localStorage.setItem(`${prefix} ${key}`, JSON.stringify(value));
    memory.delete(key);
  } catch {
    memory.set(key, value);
    byId("forgetful").hidden = false;
  }
}

// Each item is stored by itself and read afresh, so that two open tabs lose none of each other's work.
const keyOf = (part, name = rater) => `${JSON.stringify(name.toLowerCase())} ${part}`;
const answersTo = (item) => recall(keyOf(item.number)) ?? {};

// Everyone who has answers in this browser, so that nobody has to remember how they spelled their name.
function returningRaters() {
  const keys = [...memory.keys()];
  try {
    keys.push(...Object.keys(localStorage).flatMap((key) => (key.startsWith(`${home} `) ? [key.slice(home.length + 1)] : [])));
  } catch {
    byId("forgetful").hidden = false;
  }
  const names = new Set(keys.flatMap((key) => key.match(/^(".*") \d+$/s)?.[1] ?? []).map((name) => JSON.parse(name)));
  const spelled = (name) => [recall(keyOf("name", name)), recall("rater")].find((typed) => typed?.toLowerCase() === name) ?? name;
  return [...names].sort().map(spelled);
}

// Tells `study add` that two files are one person's, even if one is from the arbiter's page.
function browserId() {
  const [key, prefix] = [keyOf("browser"), `commitwright ${data.study}`];
  if (!recall(key, prefix)) remember(key, crypto.getRandomValues(new BigUint64Array(1))[0].toString(36), prefix);
  return recall(key, prefix);
}

function keysOf(item) {
  const scored = Object.keys(item.messages).flatMap((letter) => criteria.map((name) => `${letter} ${name}`));
  return item.choose ? [...scored, "preferred"] : scored;
}

function isDone(item) {
  const answers = answersTo(item);
  return keysOf(item).every((key) => key in answers);
}

function question(key, label, choices, criterion) {
  const scale = element("div", choices.length > LONGEST_SCALE ? "scale long" : "scale");
  const row = element("div", "question", element("span", "", label), scale);
  row.tabIndex = 0;
  row.setAttribute("role", "group");
  row.setAttribute("aria-label", criterion ? `Message ${key}` : label);
  const at = questions.push({ key, row, choices, criterion }) - 1;
  for (const choice of choices) {
    const button = element("button", "choice", choice);
    button.tabIndex = -1;
    if (criterion) button.title = data.rubric.criteria[criterion].levels[choice];
    // A pointer stays where it is, so the page must not move under it.
    button.addEventListener("click", () => answer(at, choice, false));
    scale.append(button);
  }
  const clearing = Object.assign(element("button", "clear", "×"), { tabIndex: -1, title: "Clear", ariaLabel: "Clear" });
  clearing.addEventListener("click", () => answer(at, undefined, false));
  scale.append(clearing);
  row.addEventListener("focus", () => point(at));
  return row;
}

function openItem(at) {
  place = Math.max(0, Math.min(at, data.items.length - 1));
  remember(keyOf("place"), place);
  const item = data.items[place];
  questions = [];
  lastAnswered = undefined;
  echo.moved = true;
  const cards = Object.entries(item.messages).map(([letter, text]) => {
    const heading = element("div", "heading", element("span", "letter", letter), element("span", "message", text));
    const rows = criteria.map((name) =>
      question(`${letter} ${name}`, name.replaceAll("_", " "), Object.keys(data.rubric.criteria[name].levels), name),
    );
    return element("div", "card", heading, ...rows);
  });
  const choices = [...Object.keys(item.messages), ...(data.rubric.kind === "preference" ? [TIE] : [])];
  if (item.choose) cards.push(element("div", "card", question("preferred", data.rubric.preference, choices)));
  if (item.real) cards.unshift(element("div", "card real", element("p", "note", "The author's real message"), element("div", "message", item.real)));
  byId("messages").replaceChildren(...cards);
  byId("change").replaceChildren(diffView(item.diff));
  byId("change").scrollTop = 0;
  byId("status").hidden = true;
  scrollTo(0, 0);
  refresh();
  move(isDone(item) ? 0 : firstOpen(0), false);
}

// The first question without an answer, from `start` round; past the last if there is none.
function firstOpen(start) {
  const answers = answersTo(data.items[place]);
  const round = questions.map((_, step) => (start + step) % questions.length);
  return round.find((at) => !(questions[at].key in answers)) ?? questions.length;
}

function point(at) {
  cursor = at;
  questions.forEach(({ row }, other) => row.classList.toggle("current", other === at));
  for (const box of byId("rubric").children) {
    if (box.classList.toggle("current", box.dataset.criterion === questions[at]?.criterion)) {
      byId("rubric").scrollTop = box.offsetTop + box.offsetHeight - byId("rubric").clientHeight;
    }
  }
}

function move(at, scroll = true) {
  const target = questions[at]?.row ?? byId("onward");
  target.focus({ preventScroll: true });
  point(at);
  if (scroll) target.scrollIntoView({ block: "nearest" });
}

// Without a choice it clears the answer.
function answer(at, choice, scroll = true) {
  const item = data.items[place];
  const isCorrection = choice !== undefined && isDone(item);
  const answers = { ...answersTo(item), [questions[at].key]: choice };
  if (choice === undefined) delete answers[questions[at].key];
  remember(keyOf(item.number), answers);
  lastAnswered = at;
  echo.moved ||= !byId("status").hidden;
  byId("status").hidden = true;
  refresh();
  move(isCorrection ? at + 1 : firstOpen(at), scroll);
}

// On a phone the diff has no pane of its own, and the whole page scrolls.
function diffScrolling(event) {
  const pane = getComputedStyle(byId("change")).overflowY === "visible" ? document.scrollingElement : byId("change");
  const page = SCROLL.pageShare * pane.clientHeight;
  const arrows = event.shiftKey || byId("change").contains(event.target);
  const top = {
    PageUp: -page,
    PageDown: page,
    Home: -pane.scrollHeight,
    End: pane.scrollHeight,
    ...(arrows && { ArrowUp: -SCROLL.linePixels, ArrowDown: SCROLL.linePixels }),
    ...(!event.target.matches("button, summary") && { " ": event.shiftKey ? -page : page }),
  }[event.key];
  return top && (() => pane.scrollBy({ top }));
}

// An answer moves the cursor on, so on an open question this takes back the answer just given.
function clear() {
  const answers = answersTo(data.items[place]);
  const at = [cursor, lastAnswered, cursor - 1].find((at) => questions[at] && questions[at].key in answers);
  if (at !== undefined) answer(at, undefined);
}

function refresh() {
  const answers = answersTo(data.items[place]);
  for (const { key, row } of questions) {
    for (const button of row.querySelectorAll(".choice")) button.setAttribute("aria-pressed", button.textContent === answers[key]);
    row.querySelector(".clear").disabled = !(key in answers);
  }
  const done = data.items.map(isDone);
  const count = done.filter(Boolean).length;
  byId("place").replaceChildren(...data.items.map((item, at) => new Option(`Item ${item.number}${done[at] ? " ✓" : ""}`)));
  byId("place").selectedIndex = place;
  byId("done").textContent = `${count} of ${done.length} done`;
  Object.assign(byId("bar"), { max: done.length, value: count });
  byId("previous").disabled = place === 0;
  byId("next").disabled = place === done.length - 1;
  byId("onward").textContent = count === done.length ? "Finish and save ratings" : done[place] ? "Next item" : "Next open question";
}

function onward() {
  echo.moved = true;
  if (!isDone(data.items[place])) return move(firstOpen(0));
  const waiting = data.items.flatMap((item, at) => (isDone(item) ? [] : [at]));
  if (waiting.length) openItem(waiting.find((at) => at > place) ?? waiting[0]);
  else save();
}

function save() {
  echo.moved = true;
  const ratings = data.items.flatMap((item) => {
    const answers = answersTo(item);
    return Object.keys(item.messages).map((letter) => {
      const given = criteria.filter((name) => `${letter} ${name}` in answers);
      const scores = Object.fromEntries(given.map((name) => [name, Number(answers[`${letter} ${name}`])]));
      return { item: item.number, message: letter, scores, preferred: [letter, TIE].includes(answers.preferred) };
    });
  });
  const file = { format: data.format, study: data.study, rater, arbiter: data.arbiter, saved: new Date(), browser: browserId(), ratings };
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: "application/json" }));
  const letters = [...rater.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")].slice(0, FILE_NAME_LETTERS);
  link.download = `ratings-${letters.join("")}-${data.study.slice(0, 6)}.json`;
  link.click();
  const left = data.items.filter((item) => !isDone(item)).length;
  const rest = left ? `Not finished: ${left} of ${data.items.length} items. Save again when you are done.` : "Send that file back. Thank you!";
  byId("status").textContent = `Saved as ${link.download}. ${rest}`;
  byId("status").hidden = false;
}

// The name belongs to this tab's history entry: a reload keeps it, and no other tab can see or change it.
function begin(name) {
  rater = name;
  history.replaceState({ home, rater }, "");
  echo.moved = true;
  byId("welcome").hidden = Boolean(name);
  byId("work").hidden = !name;
  if (!name) return askForName();
  remember(keyOf("name"), name);
  byId("rater").textContent = name;
  openItem(recall(keyOf("place")) ?? 0);
}

function askForName() {
  const buttons = returningRaters().map((name) => {
    const button = element("button", "", `Continue as ${name}`);
    button.addEventListener("click", () => begin(name));
    return button;
  });
  byId("names").replaceChildren(...buttons);
  byId("returning").hidden = !buttons.length;
  byId("name").value = "";
  byId("name").focus();
}

// Once a click has moved the page, a second one at that spot would hit something that the rater has not seen.
// Taps and slow double clicks arrive as single clicks, so time and place decide as well as the browser's count.
function dropSecondClick(event) {
  if (event.detail === 0) return; // a key or a screen reader
  if (event.type === "mousedown") {
    const near = !echo.at || Math.hypot(event.clientX - echo.at.x, event.clientY - echo.at.y) <= DOUBLE_CLICK.pixels;
    const second = event.detail > 1 || (near && event.timeStamp < echo.until);
    // The arrows stay in place and score nothing, so they can be clicked quickly.
    const dropped = echo.moved && second && !event.target.closest(".steps");
    echo = { at: { x: event.clientX, y: event.clientY }, moved: dropped, dropped };
  }
  echo.until = event.timeStamp + DOUBLE_CLICK.ms;
  if (!echo.dropped) return;
  if (event.type === "click") echo.dropped = false;
  event.preventDefault();
  event.stopPropagation();
}

for (const type of ["mousedown", "click"]) document.addEventListener(type, dropSecondClick, { capture: true });

document.addEventListener("keydown", (event) => {
  // A held Enter would press whichever button gets the focus next.
  if (event.repeat && event.key === "Enter") return event.preventDefault();
  if (!rater || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select, input")) return;
  const key = event.key.toUpperCase();
  const actions = {
    ARROWLEFT: () => openItem(place - 1),
    ARROWRIGHT: () => openItem(place + 1),
    ARROWUP: () => move(Math.max(cursor - 1, 0)),
    ARROWDOWN: () => move(Math.min(cursor + 1, questions.length)),
    BACKSPACE: clear,
    DELETE: clear,
    ENTER: event.target.matches(".question, #change, body") ? onward : undefined,
  };
  // A letter picks a message wherever the cursor is.
  const taker = [cursor, questions.findIndex(({ criterion }) => !criterion)].find((at) => questions[at]?.choices.includes(key));
  const scrolling = diffScrolling(event);
  const action = scrolling || (taker === undefined ? actions[key] : () => answer(taker, key));
  if (!action) return;
  if (!event.repeat || scrolling || key === "ARROWUP" || key === "ARROWDOWN") action();
  event.preventDefault();
});

byId("start").addEventListener("submit", (event) => {
  event.preventDefault();
  // A pasted name may bring control characters along, which `study add` would refuse.
  begin(byId("name").value.replace(/\p{Cc}/gu, " ").trim());
});
byId("place").addEventListener("change", (event) => {
  // The page is not told where in the menu the click was.
  echo = { until: event.timeStamp + MENU_CLOSING_MS };
  openItem(event.target.selectedIndex);
});
byId("previous").addEventListener("click", () => openItem(place - 1));
byId("next").addEventListener("click", () => openItem(place + 1));
byId("onward").addEventListener("click", onward);
byId("onward").addEventListener("focus", () => point(questions.length));
byId("save").addEventListener("click", save);
byId("rater").addEventListener("click", () => begin(""));
addEventListener("storage", () => rater && refresh());
// Whoever opens the page anew may be someone else, even in the same tab.
const openedAnew = performance.getEntriesByType("navigation")[0]?.type === "navigate";
begin(!openedAnew && history.state?.home === home ? history.state.rater : "");

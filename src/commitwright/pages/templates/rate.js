const data = JSON.parse(byId("data").textContent);
const criteria = Object.keys(data.rubric.criteria);
const home = `commitwright ${data.study}${data.arbiter ? " arbiter" : ""}`;
// What storage holds, for a browser that refuses to store.
const memory = new Map();
let rater, place, questions, cursor;

function recall(key) {
  try {
    return memory.get(key) ?? JSON.parse(localStorage.getItem(`${home} ${key}`)) ?? undefined;
  } catch {
    return undefined;
  }
}

function remember(key, value) {
  try {
    localStorage.setItem(`${home} ${key}`, JSON.stringify(value));
  } catch {
    memory.set(key, value);
    byId("forgetful").hidden = false;
  }
}

// Each item is stored by itself and read afresh, so that two open tabs lose none of each other's work.
const keyOf = (part) => `${JSON.stringify(rater.toLowerCase())} ${part}`;
const answersTo = (item) => recall(keyOf(item.number)) ?? {};

function keysOf(item) {
  const scored = Object.keys(item.messages).flatMap((letter) => criteria.map((name) => `${letter} ${name}`));
  return item.choose ? [...scored, "preferred"] : scored;
}

function isDone(item) {
  const answers = answersTo(item);
  return keysOf(item).every((key) => key in answers);
}

function question(key, label, choices, criterion) {
  const row = element("div", "question", element("span", "", label));
  row.tabIndex = 0;
  row.setAttribute("role", "group");
  row.setAttribute("aria-label", criterion ? `Message ${key}` : label);
  const at = questions.push({ key, row, choices, criterion }) - 1;
  for (const choice of choices) {
    const button = element("button", "", choice);
    button.tabIndex = -1;
    if (criterion) button.title = data.rubric.criteria[criterion].levels[choice];
    // A pointer stays where it is, so the page must not move under it.
    button.addEventListener("click", () => answer(at, choice, false));
    row.append(button);
  }
  row.addEventListener("focus", () => point(at));
  return row;
}

function openItem(at) {
  place = Math.max(0, Math.min(at, data.items.length - 1));
  remember(keyOf("place"), place);
  const item = data.items[place];
  questions = [];
  const cards = Object.entries(item.messages).map(([letter, text]) => {
    const heading = element("div", "heading", element("span", "letter", letter), element("span", "message", text));
    const rows = criteria.map((name) =>
      question(`${letter} ${name}`, name.replaceAll("_", " "), Object.keys(data.rubric.criteria[name].levels), name),
    );
    return element("div", "card", heading, ...rows);
  });
  if (item.choose) cards.push(element("div", "card", question("preferred", data.rubric.preference, Object.keys(item.messages))));
  byId("messages").replaceChildren(...cards);
  byId("change").replaceChildren(diffView(item.diff));
  byId("change").scrollTop = 0;
  byId("status").hidden = true;
  scrollTo(0, 0);
  refresh();
  move(firstOpen(0), false);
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

function answer(at, choice, scroll = true) {
  const item = data.items[place];
  remember(keyOf(item.number), { ...answersTo(item), [questions[at].key]: choice });
  byId("status").hidden = true;
  refresh();
  move(firstOpen(at + 1), scroll);
}

function refresh() {
  const answers = answersTo(data.items[place]);
  for (const { key, row } of questions) {
    for (const button of row.querySelectorAll("button")) button.setAttribute("aria-pressed", button.textContent === answers[key]);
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
  if (!isDone(data.items[place])) return move(firstOpen(0));
  const waiting = data.items.flatMap((item, at) => (isDone(item) ? [] : [at]));
  if (waiting.length) openItem(waiting.find((at) => at > place) ?? waiting[0]);
  else save();
}

function save() {
  const ratings = data.items.flatMap((item) => {
    const answers = answersTo(item);
    return Object.keys(item.messages).map((letter) => {
      const given = criteria.filter((name) => `${letter} ${name}` in answers);
      const scores = Object.fromEntries(given.map((name) => [name, Number(answers[`${letter} ${name}`])]));
      return { item: item.number, message: letter, scores, preferred: answers.preferred === letter };
    });
  });
  const file = { format: data.format, study: data.study, rater, arbiter: data.arbiter, ratings };
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: "application/json" }));
  link.download = `ratings-${rater.replace(/[^\p{L}\p{N}]+/gu, "-")}-${data.study.slice(0, 6)}.json`;
  link.click();
  const left = data.items.filter((item) => !isDone(item)).length;
  const rest = left ? `Not finished: ${left} of ${data.items.length} items. Save again when you are done.` : "Send that file back. Thank you!";
  byId("status").textContent = `Saved as ${link.download}. ${rest}`;
  byId("status").hidden = false;
}

function begin(name) {
  rater = name;
  remember("rater", name);
  byId("welcome").hidden = Boolean(name);
  byId("work").hidden = !name;
  if (!name) return byId("name").focus();
  byId("rater").textContent = byId("name").value = name;
  openItem(recall(keyOf("place")) ?? 0);
}

document.addEventListener("keydown", (event) => {
  if (!rater || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select, input")) return;
  const key = event.key.toUpperCase();
  const steps = {
    ARROWLEFT: () => openItem(place - 1),
    ARROWRIGHT: () => openItem(place + 1),
    ARROWUP: () => move(Math.max(cursor - 1, 0)),
    ARROWDOWN: () => move(Math.min(cursor + 1, questions.length)),
  };
  // A letter picks a message wherever the cursor is. A held key must not answer a run of questions.
  const taker = [cursor, questions.findIndex(({ criterion }) => !criterion)].find((at) => questions[at]?.choices.includes(key));
  if (key in steps) steps[key]();
  else if (key === "ENTER" && event.target.matches(".question, body")) onward();
  else if (taker === undefined) return;
  else if (!event.repeat) answer(taker, key);
  event.preventDefault();
});

byId("start").addEventListener("submit", (event) => {
  event.preventDefault();
  begin(byId("name").value.trim());
});
byId("place").addEventListener("change", (event) => openItem(event.target.selectedIndex));
byId("previous").addEventListener("click", () => openItem(place - 1));
byId("next").addEventListener("click", () => openItem(place + 1));
byId("onward").addEventListener("click", onward);
byId("onward").addEventListener("focus", () => point(questions.length));
byId("save").addEventListener("click", save);
byId("rater").addEventListener("click", () => begin(""));
begin(recall("rater") ?? "");

const commits = JSON.parse(byId("data").textContent);
const systems = [...byId("system").options].map((option) => option.text);
const filters = [...byId("filters").querySelectorAll("input, select")];
const controls = [...filters, byId("metric")].filter(Boolean);
const SHORT_ID_CHARS = 10;
const buttons = new Map();
let chosen;

for (const key of ["repo", "type"]) {
  for (const value of [...new Set(commits.map((commit) => commit[key]))].sort()) byId(key).add(new Option(value, value));
}
const defaults = filters.map((filter) => filter.value);
for (const commit of commits) {
  const messages = [commit.real, ...commit.written.map(({ text }) => text)];
  const diff = commit.diff.files.flatMap(({ name, text }) => [name, text]);
  commit.words = [commit.commit, commit.repo, ...messages, ...diff, commit.unshownWords].join("\n").toLowerCase();
}

const value = (id) => byId(id).value;
const firstLine = (text) => text.split("\n", 1)[0];

function row(kind, label, text, ...extras) {
  return element("div", `written ${kind}`, element("span", "", label), element("span", "message", text), element("span", "", ...extras));
}

// The system that the filters are about comes first.
function messagesOf(commit) {
  const system = Number(value("system"));
  const rows = commit.written.map(({ text, score, wrongType, ungrounded }, at) => {
    const faults = [wrongType && "wrong type", ungrounded && "ungrounded"].filter(Boolean);
    const tags = faults.map((fault) => element("span", "tag", fault));
    return row(at === system ? "marked" : "", systems[at], text, ...tags, score.toFixed(0));
  });
  return element("div", "messages", row("real", "real", commit.real), ...rows.splice(system, 1), ...rows);
}

function show(commit) {
  for (const [other, isChosen] of [[chosen, false], [commit, true]]) {
    if (buttons.has(other)) Object.assign(buttons.get(other), { tabIndex: isChosen ? 0 : -1 }).setAttribute("aria-current", isChosen);
  }
  chosen = commit;
  const precedents = commit.precedents.map(({ source, text, diff }) => {
    const line = row("", source, text);
    if (diff) line.append(element("details", "", element("summary", "note", "Its diff"), diffView(diff)));
    return line;
  });
  const id = Object.assign(element("code", "", commit.commit.slice(0, SHORT_ID_CHARS)), { title: commit.commit });
  byId("commit").replaceChildren(
    Object.assign(element("button", "", "↑ List"), { id: "to-list", onclick: toList }),
    element("p", "note", `${commit.repo} `, id, ". The numbers are subject ROUGE-L."),
    messagesOf(commit),
    element("h3", "", "Change"),
    diffView(commit.diff),
    element("h3", "", "Similar earlier commits"),
    ...(precedents.length ? precedents : [element("p", "note", "None was found.")]),
  );
}

// Scrolls `pane` to the top, unless the messages are all in view already.
function revealMessages(pane) {
  const { top, bottom } = byId("commit").querySelector(".messages").getBoundingClientRect();
  if (top < document.querySelector("nav").offsetHeight || bottom > innerHeight) pane.scrollIntoView();
}

function toDetail() {
  byId("commit").focus({ preventScroll: true });
  revealMessages(byId("commit"));
}

function toList() {
  buttons.get(chosen)?.focus({ preventScroll: true });
  buttons.get(chosen)?.scrollIntoView({ block: "nearest" });
  if (byId("commits").getBoundingClientRect().top < document.querySelector("nav").offsetHeight) byId("panes").scrollIntoView();
}

function buttonFor(commit) {
  const { text, score } = commit.written[value("system")];
  const button = element(
    "button",
    "",
    element("div", "message real", firstLine(commit.real)),
    element("div", "message marked", firstLine(text)),
    element("div", "note", `${systems[value("system")]} scores ${score.toFixed(0)} · ${commit.repo} · ${commit.size}`),
  );
  button.tabIndex = -1;
  button.addEventListener("click", (event) => {
    show(commit);
    if (event.detail === 0) toDetail(); // a key or a screen reader
    else revealMessages(byId("commit"));
    remember();
  });
  return button;
}

function list(wanted) {
  const written = (commit) => commit.written[value("system")];
  const words = value("search").toLowerCase().split(/\s+/);
  const order = Number(value("order"));
  const found = commits
    .filter((commit) => ["repo", "type", "size"].every((key) => !value(key) || commit[key] === value(key)))
    .filter((commit) => words.every((word) => commit.words.includes(word)))
    .filter((commit) => !value("fault") || written(commit)[value("fault")])
    .sort((a, b) => order * (written(a).score - written(b).score));
  buttons.clear();
  for (const commit of found) buttons.set(commit, buttonFor(commit));
  byId("found").textContent = `${found.length} of ${commits.length} commits`;
  byId("commits").replaceChildren(...buttons.values());
  byId("commits").hidden = byId("commit").hidden = !found.length;
  if (!found.length) return;
  show(buttons.has(wanted) ? wanted : found[0]);
  byId("commits").scrollTop = buttons.get(chosen).offsetTop - buttons.get(found[0]).offsetTop;
}

function showMetric() {
  for (const table of document.querySelectorAll("[data-metric]")) table.hidden = table.dataset.metric !== value("metric");
}

// A browser would refill the controls after Back without telling the page. So they have autocomplete off,
// and the page keeps their values in the tab's history itself.
function remember() {
  const values = Object.fromEntries(controls.map((control) => [control.id, control.value]));
  history.replaceState({ values, commit: chosen?.commit }, "");
}

function restore() {
  for (const control of controls) {
    const stored = history.state?.values[control.id];
    // The file may have been written anew, with other options.
    const isOffered = !control.options || [...control.options].some((option) => option.value === stored);
    if (stored !== undefined && isOffered) control.value = stored;
  }
  showMetric();
  list(commits.find(({ commit }) => commit === history.state?.commit));
}

byId("metric")?.addEventListener("input", () => {
  showMetric();
  remember();
});
byId("filters").addEventListener("input", () => {
  list();
  remember();
});
byId("clear").addEventListener("click", () => {
  filters.forEach((filter, at) => (filter.value = defaults[at]));
  list();
  remember();
});
byId("search").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  toList();
});
byId("commits").addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const listed = [...buttons.keys()];
  const at = listed.indexOf(chosen);
  const place = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: listed.length - 1 }[event.key];
  if (place === undefined) return;
  event.preventDefault();
  show(listed[place] ?? chosen);
  toList();
  revealMessages(byId("panes"));
});
// Browsers limit how often a page may write to the history, and a held key would exceed that.
byId("commits").addEventListener("keyup", remember);
byId("commit").addEventListener("keydown", (event) => event.key === "Escape" && toList());
addEventListener("hashchange", remember);
restore();

const commits = JSON.parse(byId("data").textContent);
const systems = [...byId("system").options].map((option) => option.text);

byId("metric")?.addEventListener("input", (event) => {
  for (const table of document.querySelectorAll("[data-metric]")) table.hidden = table.dataset.metric !== event.target.value;
});

for (const key of ["repo", "type"]) {
  for (const value of [...new Set(commits.map((commit) => commit[key]))].sort()) byId(key).add(new Option(value, value));
}
for (const commit of commits) {
  const texts = [commit.commit, commit.real, ...commit.written.map((w) => w.text), ...commit.diff.files.map((f) => f.name)];
  commit.words = texts.join("\n").toLowerCase();
}

function row(label, text, ...extras) {
  return element("div", "written", element("span", "", label), element("span", "message", text), element("span", "", ...extras));
}

function show(commit, button) {
  document.querySelector("#commits [aria-current]")?.removeAttribute("aria-current");
  button.setAttribute("aria-current", "true");
  const real = row("real", commit.real);
  real.classList.add("real");
  const written = commit.written.map(({ text, score, wrongType, ungrounded }, at) => {
    const faults = [wrongType && "wrong type", ungrounded && "ungrounded"].filter(Boolean);
    return row(systems[at], text, ...faults.map((fault) => element("span", "tag", fault)), score.toFixed(0));
  });
  const precedents = commit.precedents.map(({ source, text, diff }) => {
    const line = row(source, text);
    if (diff) line.append(element("details", "", element("summary", "note", "Its diff"), diffView(diff)));
    return line;
  });
  byId("commit").replaceChildren(
    element("p", "note", `${commit.repo} ${commit.commit}. The numbers are subject ROUGE-L.`),
    real,
    ...written,
    element("h3", "", "Change"),
    diffView(commit.diff),
    element("h3", "", "Precedents"),
    ...(precedents.length ? precedents : [element("p", "note", "None was found.")]),
  );
}

function list() {
  const value = (id) => byId(id).value;
  const written = (commit) => commit.written[value("system")];
  const words = value("search").toLowerCase().split(/\s+/);
  const order = Number(value("order"));
  const found = commits
    .filter((commit) => ["repo", "type", "size"].every((key) => !value(key) || commit[key] === value(key)))
    .filter((commit) => words.every((word) => commit.words.includes(word)))
    .filter((commit) => !value("fault") || written(commit)[value("fault")])
    .sort((a, b) => order * (written(a).score - written(b).score));
  const buttons = found.map((commit) => {
    const about = `${commit.repo}, ${commit.size}, score ${written(commit).score.toFixed(0)}`;
    const button = element("button", "", element("div", "message", commit.real), element("div", "note", about));
    button.addEventListener("click", () => show(commit, button));
    return button;
  });
  byId("found").textContent = `${found.length} of ${commits.length} commits`;
  byId("commits").replaceChildren(...buttons);
  byId("commits").scrollTop = 0;
  byId("commits").hidden = byId("commit").hidden = !found.length;
  buttons[0]?.click();
}

byId("commits").addEventListener("keydown", (event) => {
  const next = { ArrowDown: event.target.nextElementSibling, ArrowUp: event.target.previousElementSibling }[event.key];
  if (next?.tagName !== "BUTTON") return;
  event.preventDefault();
  next.focus();
  next.click();
});
byId("filters").addEventListener("input", list);
list();

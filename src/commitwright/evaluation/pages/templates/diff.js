// Text only ever enters the page as text nodes.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const byId = (id) => document.getElementById(id);

function diffView(diff) {
  const kinds = { "+": "added", "-": "removed", "@": "hunk" };
  const notices = {
    cut: "The rest of this file's change is not shown.",
    withheld: "This file's content is withheld, because it may hold secrets.",
  };
  const view = element("div", "diff");
  for (const file of diff.files) {
    const counts = file.added + file.removed ? `+${file.added} −${file.removed}` : "";
    const about = element("span", "", [file.note, counts].filter(Boolean).join(", "));
    const box = element("details", "file", element("summary", "", file.name, about));
    box.open = true;
    for (const line of file.text ? file.text.split("\n") : []) {
      box.append(element("div", `line ${kinds[line[0]] ?? ""}`, line));
    }
    if (file.omission) box.append(element("p", "note", notices[file.omission]));
    view.append(box);
  }
  if (diff.more) view.append(element("p", "note", `${diff.more} more files are not shown.`));
  return view;
}

"use strict";
// Whatever comes from the vault enters the page as a text node, never as markup.
const { vault, groups } = JSON.parse(document.getElementById("data").textContent);
const PAGE = 50;
const FEW_PLACES = 4;
const [list, input, statusLine, more, clear] = ["findings", "text", "status", "more", "clear"].map((id) =>
  document.getElementById(id),
);
const buttons = document.querySelectorAll("[data-field]");
const filters = { severity: "", kind: "", folder: "" };
let matches = [];

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const count = (number) => number.toLocaleString("en");

function place(group, [path, line]) {
  const link = element("a", "", line ? `${path}:${line}` : path);
  link.href = `obsidian://open?vault=${encodeURIComponent(vault)}&file=${encodeURIComponent(path)}`;
  return element("li", "", link, path === group.keep ? element("span", "keep", "keep") : "");
}

function row({ group, places }) {
  const shown = element("ul", "", ...places.slice(0, FEW_PLACES).map((each) => place(group, each)));
  if (places.length > FEW_PLACES) {
    const rest = element("button", "", `${count(places.length - FEW_PLACES)} more`);
    const item = shown.appendChild(element("li", "", rest));
    rest.addEventListener("click", () => {
      item.remove();
      for (const each of places.slice(FEW_PLACES)) shown.append(place(group, each));
    });
  }
  const labels = [
    element("b", "", group.severity),
    element("span", "", group.kind),
    element("span", "quiet", `${group.confidence} confidence`),
  ];
  return element("li", group.severity, element("p", "labels", ...labels), element("p", "", group.title), shown);
}

// Each place of a merged group is a finding of its own. The places of any other group stay together.
function matching(group, text) {
  if (["severity", "kind"].some((field) => filters[field] && filters[field] !== group[field])) return [];
  const titled = group.title.toLowerCase().includes(text);
  const fits = ([path]) => path.startsWith(filters.folder) && (titled || path.toLowerCase().includes(text));
  return group.merged ? group.places.filter(fits) : group.places.some(fits) ? group.places : [];
}

function showMore() {
  list.append(...matches.slice(list.children.length, list.children.length + PAGE).map(row));
  more.hidden = list.children.length === matches.length;
}

function update() {
  const text = input.value.trim().toLowerCase();
  matches = groups.map((group) => ({ group, places: matching(group, text) })).filter(({ places }) => places.length);
  const total = matches.reduce((sum, { group, places }) => sum + (group.merged ? places.length : 1), 0);
  const where = filters.folder && ` in ${filters.folder}`;
  statusLine.textContent = `${count(total)} finding${total === 1 ? "" : "s"}${where}${total > 1 ? ", worst first" : ""}`;
  for (const button of buttons) {
    button.setAttribute("aria-pressed", button.value !== "" && filters[button.dataset.field] === button.value);
  }
  clear.hidden = !text && !Object.values(filters).some(Boolean);
  list.replaceChildren();
  showMore();
}

for (const button of buttons) {
  button.addEventListener("click", () => {
    const field = button.dataset.field;
    filters[field] = filters[field] === button.value ? "" : button.value;
    update();
    statusLine.scrollIntoView({ block: "nearest" });
  });
}
input.addEventListener("input", update);
more.addEventListener("click", showMore);
clear.addEventListener("click", () => {
  input.value = filters.severity = filters.kind = filters.folder = "";
  update();
});

for (const ring of document.querySelectorAll(".ring")) {
  const trace = (node) => {
    ring.classList.toggle("tracing", node !== undefined);
    for (const edge of ring.querySelectorAll("path")) {
      edge.classList.toggle("traced", edge.dataset.ends.split(" ").includes(node));
    }
  };
  ring.addEventListener("pointerover", (event) => trace(event.target.closest("[data-node]")?.dataset.node));
  ring.addEventListener("pointerleave", () => trace(undefined));
}
update();

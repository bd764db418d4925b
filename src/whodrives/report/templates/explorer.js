// Names are the user's text, so they only ever enter the page as text nodes.
const byId = (id) => document.getElementById(id);
const links = JSON.parse(byId("details").textContent);
const body = byId("links").tBodies[0];
const rows = [...body.rows];
const edges = [...document.querySelectorAll(".edge")];
const nodes = [...document.querySelectorAll(".node")];
const names = [...byId("names").options].map((option) => option.value);
const [find, strength, dialog, map] = ["find", "strength", "detail", "map"].map(byId);
const [WIDTH, HEIGHT] = [300, 100];
const GROUPS = { arrow: "direct links", undirected: "pairs without a direction", explained: "explained links" };
let opener = null;

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// A long name may break after an underscore.
const breakable = (text) => text.split(/(?<=_)/).flatMap((part) => [part, element("wbr")]);

// Without case or accents, so that "cretelongue" finds "Crêtelongue".
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// A whole name finds that series alone: "x1" does not bring "x10".
function sought() {
  if (names.includes(find.value)) return new Set([find.value]);
  const part = plain(find.value.trim());
  return new Set(names.filter((name) => plain(name).includes(part)));
}

// Counted by group, so that the numbers are those of the first screen.
function tally(kept) {
  return Object.entries(GROUPS).flatMap(([group, noun]) => {
    const members = kept.filter((_, at) => links[at].group === group);
    const shown = members.filter(Boolean).length;
    return members.length ? `${shown.toLocaleString("en")} of ${members.length.toLocaleString("en")} ${noun}` : [];
  }).join(", ");
}

function filter() {
  const found = sought();
  const strong = (link) => link.effect >= strength.valueAsNumber;
  const kept = links.map((link) =>
    strong(link) && (link.group !== "explained" || byId("explained")?.checked) &&
    (found.has(link.driver) || found.has(link.response)));
  const touched = new Set(links.flatMap((link, at) => kept[at] ? [link.driver, link.response] : []));
  rows.forEach((row, at) => { row.hidden = !kept[at]; });
  for (const edge of edges) edge.classList.toggle("faint", !kept[edge.dataset.link]);
  for (const node of nodes) {
    const isFound = find.value.trim() !== "" && found.has(node.dataset.name);
    node.classList.toggle("found", isFound);
    node.classList.toggle("faint", !isFound && !touched.has(node.dataset.name));
  }
  enterTableAt([...body.rows].find((row) => !row.hidden));
  byId("least").value = `${strength.value}%`;
  byId("count").replaceChildren(
    found.size ? `Shown: ${tally(kept)}. ` : "No series has that name. ",
    element("span", "Choose a line or a row for its evidence, or a series for its links."));
}

// The table is one stop for the Tab key, and the arrow keys move within it.
function enterTableAt(entry) {
  for (const row of body.querySelectorAll("[tabindex='0']")) row.tabIndex = -1;
  if (entry) entry.tabIndex = 0;
}

const height = (node) => node.getBoundingClientRect().y;

function centre(node) {
  const [inner, outer] = [node, map].map((one) => one.getBoundingClientRect());
  map.scrollBy(
    inner.x + inner.width / 2 - outer.x - outer.width / 2,
    inner.y + inner.height / 2 - outer.y - outer.height / 2);
}

function drawCourse({ points, ringed, zero, ...labels }) {
  const line = (column) => points.map((point) => `${WIDTH * point[0]},${HEIGHT * point[column]}`);
  byId("band").setAttribute("points", [...line(2), ...line(3).reverse()].join(" "));
  byId("curve").setAttribute("points", line(1).join(" "));
  byId("zero").setAttribute("transform", `translate(0 ${HEIGHT * zero})`);
  byId("ring").setAttribute("transform", `translate(${line(1)[ringed]})`);
  for (const [id, text] of Object.entries(labels)) byId(id).textContent = text;
}

function choose(number) {
  for (const one of [...rows, ...edges]) one.classList.toggle("chosen", one.dataset.link === number);
}

function show(number) {
  const link = links[number];
  choose(number);
  byId("detail-title").replaceChildren(...breakable(link.title));
  byId("facts").replaceChildren(
    ...link.facts.flatMap(([label, text]) => [element("dt", label), element("dd", text)]));
  byId("accounts").replaceChildren(...link.accounts.flatMap(([account, chance, text]) => {
    const bar = element("dd", text);
    bar.style.setProperty("--chance", chance);
    return [element("dt", ...breakable(account)), bar];
  }));
  byId("course").hidden = !link.course;
  byId("course").style.color = link.color;
  if (link.course) drawCourse(link.course);
}

function openLink(chosen) {
  show(chosen.dataset.link);
  const edge = document.querySelector(".edge.chosen");
  if (edge && edge !== chosen) centre(edge);
  opener = chosen;
  dialog.show();
}

function closeLink() {
  dialog.close();
  choose(null);
  opener?.focus({ preventScroll: true });
}

byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("filters").addEventListener("input", (event) => {
  filter();
  map?.classList.toggle("fitted", byId("fit").checked);
  const first = document.querySelector(".node.found");
  if (first && event.target !== strength) centre(first);
});

byId("explorer").addEventListener("click", ({ target }) => {
  const [link, node] = [target.closest("[data-link]"), target.closest(".node")];
  if (link) openLink(link);
  if (node) {
    find.value = find.value === node.dataset.name ? "" : node.dataset.name;
    filter();
  }
});

body.addEventListener("keydown", (event) => {
  const shown = [...body.rows].filter((row) => !row.hidden);
  const at = shown.indexOf(event.target);
  const next = shown[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: shown.length - 1 }[event.key]];
  if (event.key === "Enter" || event.key === " ") openLink(event.target);
  else if (!next) return;
  event.preventDefault();
  if (next) {
    enterTableAt(next);
    next.focus();
  }
});

byId("close").addEventListener("click", closeLink);
document.addEventListener("keydown", ({ key }) => key === "Escape" && dialog.open && closeLink());

strength.max = links.reduce((most, link) => Math.max(most, link.effect), 0);
filter();
if (map) centre([...map.querySelectorAll(".node")].reduce((top, node) => (height(node) < height(top) ? node : top)));

// Draws the report from the data in the page. Results reach the document only as text nodes and
// attribute values. What is drawn at once is bounded, whatever the number of cases.
"use strict";

const MAX_GPUS = 80;
const MAX_FAULTS = 150;
const PAGE = 200;
// Worst first. The mark tells outcomes apart without colour.
const MARKS = { crashed: "✕", hung: "◷", error: "!", failed: "✕", xfailed: "x", passed: "✓", skipped: "–" };
const RANKS = Object.keys(MARKS);
const SECTIONS = {
  known: "Known from the baseline, as",
  message: "Message",
  expected: "Expected",
  actual: "Actual",
  reproduce: "Reproduce",
  warnings: "Warnings",
  stack: "Stack",
  fault_stack: "The failed call came from",
  calls: "Last GPU calls",
  stdout: "Standard output",
  stderr: "Standard error",
};

const byId = (id) => document.getElementById(id);
const isBad = (rank) => rank <= RANKS.indexOf("failed");
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const badge = (outcome, text = outcome) => element("span", { class: `badge ${outcome}` }, text);

function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// All rules on one function share a row, or a sweep would have one for each case.
function faultLabel(faults) {
  const labels = faults.split("\n").filter((fault) => fault && fault !== "none");
  const rule = /^([^:]+):(.*:)?(error=|value=|delay=|hang(:|$)).*/;
  return [...new Set(labels.map((fault) => fault.replace(rule, "$1:…")))].join(" + ") || "no fault";
}

const data = JSON.parse(byId("data").textContent);
const texts = [""];
const rowLabels = new Map();
const cases = data.cases.map(([outcome, line, ...values]) => {
  const one = { outcome: data.outcomes[outcome], line };
  one.ids = values.map((value) => (typeof value === "string" ? texts.push(value) - 1 : value));
  data.fields.forEach((field, i) => (one[field] = texts[one.ids[i]]));
  if (!rowLabels.has(one.faults)) rowLabels.set(one.faults, faultLabel(one.faults));
  one.rank = RANKS.indexOf(one.outcome);
  one.row = rowLabels.get(one.faults);
  one.column = one.gpu && one.gpu !== "none" ? one.gpu : "no GPU";
  one.source = one.file || one.scenario;
  return one;
});
cases.sort((a, b) => a.rank - b.rank);

const view = { matching: cases, cell: null, listed: [], drawn: 0 };
let lowered = null;

function applyFilters() {
  const outcomes = new Set([...byId("outcomes").querySelectorAll(":checked")].map((box) => box.value));
  const source = byId("file").value;
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length) lowered ??= texts.map((text) => text.toLowerCase());
  const hits = words.map((word) => lowered.map((text) => text.includes(word)));
  view.matching = cases.filter(
    (one) =>
      outcomes.has(one.outcome) &&
      (!source || one.source === source) &&
      hits.every((hit) => one.ids.some((id) => hit[id])),
  );
  drawGrid();
  chooseCell(null);
}

// The labels of one axis in natural order. If there are too many, those with the worst cases stay.
function axis(key, first, limit) {
  const labels = [...new Set(view.matching.map((one) => one[key]))];
  const order = new Intl.Collator("en", { numeric: true }).compare;
  const weight = (label) => (label === first ? 0 : label.includes(":") ? 2 : 1);
  const shown = labels.slice(0, limit).sort((a, b) => weight(a) - weight(b) || order(a, b));
  return { shown, omitted: labels.length - shown.length };
}

function drawCell(row, column, members) {
  if (!members) return element("td", {});
  const worst = members[0];
  const failures = members.filter((one) => isBad(one.rank)).length;
  const label = `${column}, ${row}: ${failures} failed of ${plural(members.length, "case")}`;
  const button = element(
    "button",
    { type: "button", class: worst.outcome, title: label, "aria-label": label, tabindex: -1 },
    MARKS[worst.outcome] + (failures > 1 ? failures : ""),
  );
  button.onclick = () => chooseCell(view.cell?.button === button ? null : { button, row, column, members });
  return element("td", {}, button);
}

function drawGrid() {
  const rows = axis("row", "no fault", MAX_FAULTS);
  const columns = axis("column", "no GPU", MAX_GPUS);
  const cells = new Map(rows.shown.map((row) => [row, new Map()]));
  for (const one of view.matching) {
    const row = cells.get(one.row);
    if (row && !row.get(one.column)?.push(one)) row.set(one.column, [one]);
  }
  const heading = (scope, label) => element("th", { scope, title: label }, element("span", {}, label));
  const drawRow = (row) =>
    element("tr", {}, heading("row", row), ...columns.shown.map((c) => drawCell(row, c, cells.get(row).get(c))));
  byId("grid").replaceChildren(
    element("tr", {}, element("th", {}), ...columns.shown.map((column) => heading("col", column))),
    ...rows.shown.map(drawRow),
  );
  byId("grid").querySelector("button")?.setAttribute("tabindex", 0);
  const omitted = [rows.omitted && plural(rows.omitted, "fault"), columns.omitted && plural(columns.omitted, "GPU")];
  byId("grid-note").textContent = omitted.some(Boolean)
    ? `The grid leaves out ${omitted.filter(Boolean).join(" and ")}. Search to narrow it.`
    : "";
}

function chooseCell(cell) {
  view.cell?.button.removeAttribute("aria-pressed");
  cell?.button.setAttribute("aria-pressed", true);
  Object.assign(view, { cell, listed: cell ? cell.members : view.matching, drawn: 0 });
  byId("count").textContent = plural(view.listed.length, "case") + (cell ? ` on ${cell.column}, ${cell.row}` : "");
  byId("all-cells").hidden = !cell;
  byId("list").replaceChildren();
  drawMore();
  const first = byId("list").querySelector("button");
  if (first) first.click();
  else byId("detail").replaceChildren(element("h2", {}, "No case matches."));
}

function drawMore() {
  for (const one of view.listed.slice(view.drawn, view.drawn + PAGE)) {
    const button = element("button", { type: "button", tabindex: -1 }, badge(one.outcome), one.name);
    button.onclick = () => {
      byId("list").querySelector("[aria-current]")?.removeAttribute("aria-current");
      button.setAttribute("aria-current", true);
      makeTabStop(byId("list"), button);
      drawDetail(one);
    };
    byId("list").append(element("li", {}, button));
  }
  view.drawn += PAGE;
  byId("more").hidden = view.drawn >= view.listed.length;
}

function copyButton(block) {
  const button = element("button", { type: "button" }, "Copy");
  button.onclick = () => {
    // Pages served over plain HTTP have no clipboard, but the selection can still be copied.
    getSelection().selectAllChildren(block);
    navigator.clipboard?.writeText(block.textContent).then(() => (button.textContent = "Copied"), () => {});
  };
  return button;
}

function drawDetail(one) {
  const place = one.file && one.line ? `${one.file}:${one.line}` : one.source;
  const facts = [place, one.column, one.faults.replaceAll("\n", " + ")].filter(Boolean);
  const parts = [element("h2", {}, badge(one.outcome), " ", one.name), element("p", { class: "quiet" }, facts.join(" · "))];
  for (const [field, title] of Object.entries(SECTIONS)) {
    if (!one[field]) continue;
    const block = element("pre", { "data-field": field }, one[field]);
    parts.push(element("h3", {}, title, field === "reproduce" ? copyButton(block) : ""), block);
  }
  byId("detail").replaceChildren(...parts);
}

// The grid and the list are one tab stop each, and arrow keys move inside them.
function makeTabStop(container, button) {
  container.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
  button.setAttribute("tabindex", 0);
}

function moveInGrid(event) {
  const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  const from = event.target.closest("td");
  if (!step || !from) return;
  event.preventDefault();
  const rows = byId("grid").rows;
  let y = from.parentElement.rowIndex + step[0];
  let x = from.cellIndex + step[1];
  for (; rows[y]?.cells[x]; y += step[0], x += step[1]) {
    // In a sparse grid, the nearest cell of the next row keeps every cell within reach.
    const distance = (button) => Math.abs(button.parentElement.cellIndex - x);
    const buttons = [...(step[0] ? rows[y] : rows[y].cells[x]).querySelectorAll("button")];
    const [button] = buttons.sort((a, b) => distance(a) - distance(b));
    if (!button) continue;
    makeTabStop(byId("grid"), button);
    button.focus();
    return;
  }
}

function moveInList(event) {
  const direction = { ArrowUp: "previousElementSibling", ArrowDown: "nextElementSibling" }[event.key];
  const item = event.target.closest("li");
  if (!direction || !item) return;
  event.preventDefault();
  if (!item.nextElementSibling) drawMore();
  item[direction]?.firstChild.focus();
  item[direction]?.firstChild.click();
}

function drawSummary() {
  byId("totals").textContent = document.title.replace("gpufault: ", "");
  const known = cases.filter((one) => one.known).length;
  const notes = [
    known && `Known from the baseline, and shown as xfailed: ${plural(known, "case")}.`,
    data.interrupted && "The run was interrupted: the cases that had not ended are missing.",
    data.shard[1] > 1 && `This is shard ${data.shard.join(" of ")}. Join the shards with gpufault merge.`,
  ].filter(Boolean);
  Object.assign(byId("incomplete"), { textContent: notes.join(" "), hidden: !notes.length });
  for (const outcome of data.outcomes) {
    const count = cases.filter((one) => one.outcome === outcome).length;
    const box = element("input", { type: "checkbox", value: outcome, checked: "" });
    if (count) byId("outcomes").append(element("label", {}, box, badge(outcome, `${count} ${outcome}`)));
  }
  const sources = [...new Set(cases.map((one) => one.source))].filter(Boolean).sort();
  byId("file").append(new Option("All scenarios", ""));
  for (const source of sources) byId("file").append(new Option(source, source));
  byId("file").hidden = sources.length < 2;
}

// Most are on cases that passed, which nobody opens.
function drawWarnings() {
  const counts = new Map();
  for (const one of cases) {
    for (const text of one.warnings.split("\n")) if (text) counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  const lines = [...counts].slice(0, PAGE).map(([text, count]) => `${text} (${plural(count, "case")})`);
  if (counts.size > PAGE) lines.push(`${counts.size - PAGE} more, each with its cases`);
  byId("warnings").hidden = !counts.size;
  byId("warnings").firstChild.textContent = plural(counts.size, "warning");
  byId("warnings").lastChild.append(...lines.map((line) => element("li", {}, line)));
}

function drawGone() {
  byId("gone").hidden = !data.gone.length;
  byId("gone").firstChild.textContent = `Gone since the baseline: ${plural(data.gone.length, "finding")}`;
  byId("gone").lastChild.append(...data.gone.slice(0, PAGE).map((line) => element("li", {}, line)));
}

function drawCoverage({ summary, files }) {
  byId("coverage").hidden = false;
  byId("coverage-summary").textContent = summary;
  for (const file of files) {
    byId("coverage-files").append(element("tr", {}, ...file.map((text) => element("td", {}, text))));
  }
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => document.documentElement.classList.toggle("dark", prefersDark.matches);
prefersDark.onchange();
byId("theme").onclick = () => document.documentElement.classList.toggle("dark");
byId("filters").oninput = applyFilters;
byId("filters").onchange = (event) => event.target === byId("file") && applyFilters();
byId("filters").onsubmit = (event) => {
  event.preventDefault();
  byId("list").querySelector("button")?.focus();
};
byId("all-cells").onclick = () => chooseCell(null);
byId("more").onclick = drawMore;
byId("grid").onkeydown = moveInGrid;
byId("list").onkeydown = moveInList;
document.onkeydown = (event) => {
  if (event.target === byId("search")) return;
  if (event.key === "Escape") chooseCell(null);
  if (event.key !== "/") return;
  event.preventDefault();
  byId("search").focus();
};

drawSummary();
drawWarnings();
drawGone();
if (data.coverage) drawCoverage(data.coverage);
applyFilters();

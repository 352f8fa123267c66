// Shows the result and the replay command of a chosen pair. Names reach the page only as textContent.
const byId = (id) => document.getElementById(id);
const { names, matches, commands } = JSON.parse(byId("data").textContent);
const [row, column, episode, map, tip] = ["row", "column", "episode", "map", "tip"].map(byId);
const [rows, columns] = [row, column].map((select) => [...select.options].map((option) => +option.value));

// Five numbers a match: A, B, A's wins, draws, B's wins.
const starts = new Int32Array(names.length ** 2).fill(-1);
for (let at = 0; at < matches.length; at += 5) {
  starts[matches[at] * names.length + matches[at + 1]] = starts[matches[at + 1] * names.length + matches[at]] = at;
}

function matchOf(first, second) {
  const at = starts[first * names.length + second];
  if (at < 0) return { result: "did not meet" };
  const [a, b, winsA, draws, winsB] = matches.slice(at, at + 5);
  const [won, lost] = a === first ? [winsA, winsB] : [winsB, winsA];
  const command = [commands.start, commands.entrants[a], commands.entrants[b], commands.end].join(" ");
  return { result: `won ${won}, drew ${draws}, lost ${lost}`, command };
}

function show() {
  const { result, command } = matchOf(+row.value, +column.value);
  const number = Math.min(Math.max(Math.round(+episode.value), +episode.min), +episode.max);
  byId("result").textContent = result;
  byId("command").textContent = command ? `${command} ${number}` : "There is no match to replay.";
  byId("copy").disabled = !command;
  byId("copy").textContent = "Copy command";
  document.querySelector("td.chosen")?.classList.remove("chosen");
  document.querySelector(`td[data-pair="${row.value},${column.value}"]`)?.classList.add("chosen");
  if (map) {
    const [width, height] = [100 / columns.length, 100 / rows.length];
    byId("marker").style.cssText =
      `left: ${column.selectedIndex * width}%; top: ${row.selectedIndex * height}%; width: ${width}%; height: ${height}%`;
  }
}

function choose(first, second) {
  [row.value, column.value] = rows.includes(first) ? [first, second] : [second, first];
  show();
}

function pairUnder(event) {
  if (event.target !== map) return event.target.closest("[data-pair]")?.dataset.pair.split(",").map(Number);
  const box = map.getBoundingClientRect();
  const pick = (places, share) => places[Math.min(Math.max(Math.floor(share * places.length), 0), places.length - 1)];
  return [pick(rows, (event.clientY - box.top) / box.height), pick(columns, (event.clientX - box.left) / box.width)];
}

document.body.addEventListener("click", (event) => {
  const pair = pairUnder(event);
  if (!pair) return;
  choose(...pair);
  byId("replay").scrollIntoView({ block: "nearest", behavior: "smooth" });
});
document.body.addEventListener("mousemove", (event) => {
  const pair = pairUnder(event);
  tip.hidden = !pair;
  if (!pair) return;
  tip.textContent = `${names[pair[0]]} against ${names[pair[1]]}\n${matchOf(...pair).result}`;
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)}px`;
  tip.style.top = `${event.clientY + 16}px`;
});
for (const control of [row, column, episode]) control.addEventListener("input", show);
byId("copy").addEventListener("click", async () => {
  getSelection().selectAllChildren(byId("command"));
  await navigator.clipboard.writeText(byId("command").textContent);
  byId("copy").textContent = "Copied";
});
choose(Math.min(matches[0], matches[1]), Math.max(matches[0], matches[1]));

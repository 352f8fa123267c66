// Lists an entrant's matches, and plays the one that is chosen. Names reach the page only as textContent.
const byId = (id) => document.getElementById(id);
const { names, matches, scores, forfeited, rows, columns, commands } = JSON.parse(byId("data").textContent);
const [dialog, player, entrant, episode, map, tip] = ["match", "player", "entrant", "episode", "map", "tip"].map(byId);
let chosen;

const seated = (a, b) => Array.from({ length: commands.sides }, (_, seat) => commands.entrants[seat % 2 ? b : a]);

// Five numbers a match: A, B, A's wins, draws, B's wins.
const starts = new Int32Array(names.length ** 2).fill(-1);
for (let at = 0; at < matches.length; at += 5) {
  starts[matches[at] * names.length + matches[at + 1]] = starts[matches[at + 1] * names.length + matches[at]] = at;
}

// As `first` sees it, or null if the two never met.
function matchOf(first, second) {
  const at = second < names.length ? starts[first * names.length + second] : -1;
  if (!(at >= 0)) return null;
  const [a, b, winsA, drew, winsB] = matches.slice(at, at + 5);
  const [won, lost] = a === first ? [winsA, winsB] : [winsB, winsA];
  // Where the game is judged by score there are two scores a match, as text: A's and B's.
  const both = scores?.slice((at / 5) * 2, (at / 5) * 2 + 2);
  const result = both ? `scored ${(a === first ? both : both.reverse()).join(" beside ")}` : `won ${won}, drew ${drew}, lost ${lost}`;
  return {
    won,
    drew,
    lost,
    result: `${result}${forfeited.includes(at / 5) ? ", by forfeit" : ""}`,
    command: [commands.start, ...seated(a, b), commands.end].join(" "),
    recording: byId(`recording-${a}-${b}`),
  };
}

function listOpponents() {
  const first = Number(entrant.value);
  const links = names.flatMap((name, second) => {
    const match = matchOf(first, second);
    if (!match) return [];
    const [link, label, result, bar] = ["a", "b", "small", "i"].map((tag) => document.createElement(tag));
    const share = (episodes) => `${(100 * episodes) / (match.won + match.drew + match.lost)}%`;
    link.href = `#match-${first}-${second}`;
    link.dataset.pair = [first, second];
    link.classList.toggle("recorded", Boolean(match.recording));
    label.textContent = name;
    result.textContent = match.result;
    bar.style.cssText = `--won: ${share(match.won)}; --not-lost: ${share(match.won + match.drew)}`;
    link.append(label, result, ...(scores ? [] : [bar]));
    return [link];
  });
  byId("opponents").replaceChildren(...links);
}

function showCommand() {
  const number = Math.min(Math.max(Math.round(episode.value), episode.min), episode.max);
  byId("command").textContent = `${chosen.command} ${number}`;
  byId("copy").textContent = "Copy command";
}

// The address names the open match, so that a link can lead to it and the Back button closes it.
async function showAddressedMatch() {
  const [first, second] = location.hash.match(/^#match-(\d+)-(\d+)$/)?.slice(1).map(Number) ?? [];
  chosen = matchOf(first, second);
  if (!chosen) return dialog.close();
  const { recording, result } = chosen;
  episode.value = recording?.dataset.episode ?? episode.min;
  byId("result").textContent = `${names[first]} against ${names[second]}: ${result}`;
  byId("shown").textContent = recording ? `Episode ${episode.value} of ${episode.max}.` : "This match was not recorded for the page.";
  byId("replay").open = player.hidden = !recording;
  showCommand();
  document.querySelector("td.chosen")?.classList.remove("chosen");
  document.querySelector(`td[data-pair="${first},${second}"]`)?.classList.add("chosen");
  tip.hidden = true;
  if (recording) await player.load(recording.textContent);
  if (!chosen) return; // it was closed meanwhile
  if (!dialog.open) dialog.showModal();
  if (recording) player.play();
  else player.pause();
}

function pairUnder(event) {
  if (event.target !== map) return event.target.closest("[data-pair]")?.dataset.pair.split(",").map(Number);
  const box = map.getBoundingClientRect();
  const pick = (places, share) => places[Math.min(Math.max(Math.floor(share * places.length), 0), places.length - 1)];
  return [pick(rows, (event.clientY - box.top) / box.height), pick(columns, (event.clientX - box.left) / box.width)];
}

document.body.addEventListener("click", (event) => {
  const pair = pairUnder(event);
  if (pair && !event.target.closest("a") && matchOf(...pair)) location.hash = `match-${pair.join("-")}`;
  if (event.target.dataset.entrant) {
    entrant.value = event.target.dataset.entrant;
    listOpponents();
  }
});
document.body.addEventListener("mousemove", (event) => {
  const pair = event.target.closest("#opponents, .feature") ? null : pairUnder(event);
  tip.hidden = !pair;
  if (!pair) return;
  tip.textContent = `${names[pair[0]]} against ${names[pair[1]]}\n${matchOf(...pair)?.result ?? "did not meet"}`;
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)}px`;
  tip.style.top = `${event.clientY + 16}px`;
});
dialog.addEventListener("pointerdown", (event) => event.target === dialog && dialog.close()); // the backdrop
dialog.addEventListener("close", () => {
  player.pause();
  if (location.hash.startsWith("#match-")) history.replaceState(null, "", location.href.split("#")[0]);
});
byId("copy").addEventListener("click", async () => {
  getSelection().selectAllChildren(byId("command"));
  await navigator.clipboard.writeText(byId("command").textContent);
  byId("copy").textContent = "Copied";
});
episode.addEventListener("input", showCommand);
entrant.addEventListener("input", listOpponents);
addEventListener("hashchange", showAddressedMatch);
listOpponents();
showAddressedMatch();

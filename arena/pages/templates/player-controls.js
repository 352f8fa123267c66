// <arena-player>: the names, the score and the controls around a field. Users' words reach it only as textContent.
const SPEEDS = [0.125, 0.25, 0.5, 1, 2, 4, 8, 16];
const ICONS = {
  Play: "M8 5v14l11-7z",
  Pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  "Play again": "M12 5V1L7 6l5 5V7a6 6 0 1 1-6 6H4a8 8 0 1 0 8-8z",
};
const LAYOUT = `
  <div class="board"></div>
  <div class="stage"><canvas role="img"></canvas><p class="result" role="status"></p></div>
  <div class="controls">
    <button class="play"><svg viewBox="0 0 24 24"><path/></svg></button>
    <div class="bar"><div class="goals"></div><input type="range" min="0" step="any" aria-label="Time"></div>
    <span class="clock"></span>
    <select aria-label="Speed"></select>
    <button class="full" aria-label="Full screen">
      <svg viewBox="0 0 24 24"><path d="M4 4h6v2H6v4H4zM14 4h6v6h-2V6h-4zM4 14h2v4h4v2H4zM18 14h2v6h-6v-2h4z"/></svg>
    </button>
  </div>`;

function element(tag, className, textContent = "") {
  return Object.assign(document.createElement(tag), { className, textContent });
}

function scoreText(score) {
  const size = Math.abs(score);
  const text = size >= 1e5 ? score.toPrecision(2) : String(Number(score.toFixed(size >= 10 ? 0 : 1)));
  return text.replace("-", "−");
}

function clockText(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

// Text that is set again is read out again by a screen reader.
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

class Player extends HTMLElement {
  time = 0; // in steps
  playing = false;

  connectedCallback() {
    if (this.shadowRoot) return;
    this.attachShadow({ mode: "open" }).innerHTML = `<style>${STYLE}</style>${LAYOUT}`;
    this.tabIndex = 0;
    const speed = Number(this.dataset.speed ?? 1);
    const speeds = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b);
    this.find("select").append(...speeds.map((each) => new Option(`${each}×`, each, false, each === speed)));
    this.find(".full").hidden = !document.fullscreenEnabled;
    this.listen();
    if (this.dataset.episode) this.load(this.dataset.episode).then(() => this.playOnceSeen());
  }

  disconnectedCallback() {
    this.playing = false;
  }

  find(selector) {
    return this.shadowRoot.querySelector(selector);
  }

  listen() {
    this.find(".play").onclick = this.find("canvas").onclick = () => this.toggle();
    this.find(".full").onclick = () => (document.fullscreenElement ? document.exitFullscreen() : this.requestFullscreen());
    const bar = this.find("input");
    bar.oninput = () => this.seek(Number(bar.value));
    bar.onpointerdown = () => this.pause();
    this.shadowRoot.addEventListener("keydown", (event) => event.target.matches("select") && event.stopPropagation());
    this.onkeydown = (event) => this.press(event);
    new ResizeObserver(() => this.fit()).observe(this.find("canvas"));
  }

  press(event) {
    const speeds = this.find("select");
    const changeSpeed = (by) => (speeds.selectedIndex = clamp(speeds.selectedIndex + by, 0, speeds.length - 1));
    const goTo = (time) => {
      this.pause();
      this.seek(time);
    };
    const action = {
      " ": () => this.toggle(),
      ArrowLeft: () => goTo(Math.ceil(this.time) - 1),
      ArrowRight: () => goTo(Math.floor(this.time) + 1),
      ArrowDown: () => changeSpeed(-1),
      ArrowUp: () => changeSpeed(1),
      Home: () => goTo(0),
      End: () => goTo(Infinity),
    }[event.key];
    const pressesButton = event.key === " " && event.composedPath()[0].matches("button");
    if (!action || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation(); // a notebook has its own uses for these keys
    action();
  }

  // Shows the start of a packed episode. If several are loading, the last one asked for is shown.
  async load(text) {
    this.pause();
    this.wanted = text;
    const episode = await unpack(text);
    if (this.wanted !== text) return;
    this.episode = episode;
    this.time = 0;
    const [left, bottom, right, top] = episode.view;
    this.find(".stage").style.aspectRatio = clamp((right - left) / (top - bottom), 0.6, 3);
    this.find("canvas").setAttribute("aria-label", episode.names.join(" against "));
    this.find("input").max = episode.last;
    this.find(".goals").replaceChildren();
    const sides = episode.names.map((name, side) => {
      const box = element("div", "side");
      box.style.setProperty("--side", css(rgb(side)));
      const label = Object.assign(element("div", "label"), { title: name });
      label.append(element("b", "name", name), element("small", "note", episode.notes[side]));
      box.append(element("i", side % 2 ? "badge ringed" : "badge"), label, element("span", "score"));
      return box;
    });
    this.find(".board").replaceChildren(...sides, element("span", "words"));
    this.find(".board").classList.toggle("pair", sides.length === 2);
    this.fit();
  }

  playOnceSeen() {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.at(-1).isIntersecting) return;
        observer.disconnect();
        this.play();
      },
      { threshold: 0.5 },
    );
    observer.observe(this);
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  play() {
    if (!this.episode || this.playing) return;
    if (this.time === this.episode.last) this.time = 0;
    this.playing = true;
    let before;
    const tick = (now) => {
      if (!this.playing) return;
      const seconds = Math.min((now - (before ?? now)) / 1000, 0.25); // a hidden tab gets no ticks, and so waits
      before = now;
      this.seek(this.time + seconds * this.episode.pace * Number(this.find("select").value));
      this.request = requestAnimationFrame(tick);
    };
    cancelAnimationFrame(this.request);
    this.request = requestAnimationFrame(tick);
    this.show();
  }

  pause() {
    this.playing = false;
    if (this.episode) this.show();
  }

  seek(time) {
    if (!this.episode) return;
    this.time = clamp(time, 0, this.episode.last);
    if (this.time === this.episode.last) this.playing = false;
    this.show();
  }

  fit() {
    if (!this.episode) return;
    this.field = new Field(this.find("canvas"), this.episode.view);
    this.show();
  }

  show() {
    const { episode, time } = this;
    const atEnd = time === episode.last;
    this.field.draw(episode, time);
    this.showScores();
    this.showGoals();
    setText(this.find(".result"), atEnd ? this.resultText() : "");
    this.find(".result").style.background = episode.winner === null ? "" : css(rgb(episode.winner));
    setText(this.find(".clock"), clockText(time / episode.pace));
    this.find("input").value = time;
    this.find(".bar").style.setProperty("--played", time / Math.max(episode.last, 1));
    const action = this.playing ? "Pause" : atEnd ? "Play again" : "Play";
    this.find(".play").setAttribute("aria-label", action);
    this.find(".play path").setAttribute("d", ICONS[action]);
  }

  showScores() {
    const { frames, goals, trailSteps } = this.episode;
    const { scores, words } = frames[Math.floor(this.time)];
    const fresh = goals.filter(({ step }) => step <= this.time && this.time < step + trailSteps);
    this.shadowRoot.querySelectorAll(".score").forEach((node, side) => {
      setText(node, words ? "" : scoreText(scores[side]));
      node.classList.toggle("fresh", fresh.some((goal) => goal.side === side));
    });
    setText(this.find(".words"), words);
  }

  // Only the goals that have happened by now are marked. Even sides' are above the bar, and odd sides' below it.
  showGoals() {
    const marks = this.find(".goals");
    const scored = this.episode.goals.filter(({ step }) => step <= this.time);
    while (marks.childElementCount > scored.length) marks.lastChild.remove();
    for (const { step, side } of scored.slice(marks.childElementCount)) {
      const mark = marks.appendChild(element("i", side % 2 ? "below" : "above"));
      mark.style.left = `${(100 * step) / this.episode.last}%`;
      mark.style.background = css(rgb(side));
    }
  }

  resultText() {
    const { whole, winner, byScore, names } = this.episode;
    if (!whole) return "The recording stops here";
    if (byScore) return "Final score";
    return winner === null ? "Draw" : `Winner: ${names[winner]}`;
  }
}

customElements.define("arena-player", Player);

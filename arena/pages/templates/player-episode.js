// A recorded episode, and where its shapes are at any time. The rules of motion are those of render/motion.py.
const GRID = 8192;
const TRAIL_SECONDS = 0.6;
const JUMP_RADII = 5;
const JUMP_SHARE = 0.06;

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Episode(await new Response(stream).json());
}

function radiusOf({ look }) {
  if (look.kind === "box") return Math.min(...look.size.map(Math.abs)) / 2;
  return Math.abs(look.kind === "disc" ? look.radius : look.height / 2);
}

const isBody = ({ look }) => look.kind !== "line" && Boolean(look.player || look.trail);
const samePlace = (a, b) => a.x === b.x && a.y === b.y;

// A shape is { look, x, y }, with endX and endY for a line. Frames share the shapes that do not change.
class Episode {
  constructor(stored) {
    const { names, notes, view, pace, winner, whole } = stored;
    Object.assign(this, { names, notes, view, pace, winner, whole, byScore: stored.by_score });
    this.span = Math.max(view[2] - view[0], view[3] - view[1]);
    this.trailSteps = Math.min(Math.max(Math.round(TRAIL_SECONDS * pace), 2), 30);
    this.frames = this.decode(stored);
    this.last = this.frames.length - 1;
    this.frames.forEach((frame, step) => this.findBodies(frame, this.frames[step - 1]));
    this.goals = this.findGoals();
  }

  decode({ frames, looks, scoreboard_texts }) {
    const shapes = [];
    const places = [];
    let words = "";
    return frames.map((frame, step) => {
      const [count, changes] = frame.slice(-2);
      for (const [index, look, ...moves] of changes) {
        const place = (places[index] ??= [0, 0, 0, 0]);
        moves.forEach((move, axis) => (place[axis] += move));
        const [x, y, endX, endY] = place.map((part) => (part * this.span) / GRID);
        shapes[index] = { look: looks[look], x, y, endX, endY };
      }
      words = scoreboard_texts[step] ?? words;
      return { scores: frame.slice(0, -2), words, shapes: shapes.slice(0, count) };
    });
  }

  // Bodies are players and trailed shapes. Each gets a key that follows it from frame to frame.
  findBodies(frame, before) {
    const seen = {};
    frame.bodies = new Map();
    for (const body of frame.shapes.filter(isBody)) {
      const { player } = body.look;
      seen[player] = (seen[player] ?? 0) + 1;
      frame.bodies.set(`${player} ${seen[player]}`, body);
    }
    const keys = [...frame.bodies.keys()];
    const radii = [...frame.bodies.values()].map(radiusOf);
    const longest = Math.max(JUMP_SHARE * this.span, JUMP_RADII * Math.max(...radii));
    const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    const isNew = (key) => !before?.bodies.has(key);
    const hasLeapt = (key) => !isNew(key) && distance(frame.bodies.get(key), before.bodies.get(key)) > longest;
    const isKickOff = keys.some(hasLeapt) && String(frame.scores) !== String(before.scores);
    frame.jumped = keys.filter((key) => isKickOff || isNew(key) || hasLeapt(key));
  }

  // Where points trickle in all the time, only rises well above the usual count.
  findGoals() {
    const rises = this.frames.flatMap(({ scores }, step) =>
      scores.map((score, side) => ({ step, side, gain: score - this.frames[Math.max(step - 1, 0)].scores[side] })),
    );
    const gains = rises.filter(({ gain }) => gain > 0);
    const trickles = gains.length > 2 + 0.8 * this.last;
    const usual = trickles ? gains.reduce((sum, { gain }) => sum + gain, 0) / gains.length : 0;
    return gains.filter(({ gain }) => gain > 3 * usual);
  }

  // `time` counts steps, and may lie between two.
  placeAt(time, key) {
    const step = Math.floor(time);
    const { x, y } = this.frames[step].bodies.get(key);
    const coming = this.frames[step + 1];
    if (!coming?.bodies.has(key) || coming.jumped.includes(key)) return { x, y };
    const next = coming.bodies.get(key);
    return { x: x + (next.x - x) * (time - step), y: y + (next.y - y) * (time - step) };
  }

  // Bodies glide, and so does any other shape on a body's centre, unless it is the square that the body stands on.
  shapesAt(time) {
    const step = Math.floor(time);
    const { shapes, bodies } = this.frames[step];
    if (time === step) return shapes;
    const places = new Map([...bodies].map(([key, body]) => [body, this.placeAt(time, key)]));
    const carriers = [...bodies.values()];
    const stays = (shape) => this.frames[step + 1].shapes.some((next) => next.look === shape.look && samePlace(next, shape));
    return shapes.map((shape) => {
      if (places.has(shape)) return { ...shape, ...places.get(shape) };
      const carrier = shape.look.kind !== "line" && carriers.findLast((body) => samePlace(body, shape));
      return carrier && !stays(shape) ? { ...shape, ...places.get(carrier) } : shape;
    });
  }

  // Each body, with its places from now backwards and their ages from 0 to 1.
  trailsAt(time) {
    const step = Math.floor(time);
    const trailed = [...this.frames[step].bodies].filter(([key, { look }]) => !look.player || key.endsWith(" 1"));
    return trailed.map(([key, body]) => {
      const path = [{ ...this.placeAt(time, key), age: 0 }];
      for (let past = step; past >= step - this.trailSteps; past--) {
        const { x, y } = this.frames[past].bodies.get(key);
        const newer = path.at(-1);
        const spare = Math.max(time - past - this.trailSteps, 0); // the tail shrinks smoothly into its last step
        const age = Math.min((time - past) / this.trailSteps, 1);
        path.push({ x: x + (newer.x - x) * spare, y: y + (newer.y - y) * spare, age });
        if (this.frames[past].jumped.includes(key)) break;
      }
      return { body, path };
    });
  }
}

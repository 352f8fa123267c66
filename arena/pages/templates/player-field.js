// Draws an episode's shapes on a canvas, as render/field.py does in the window.
const SHADOW = [14, 19, 27];

function rgb(colour) {
  if (typeof colour === "number") return PALETTE.sides[colour % PALETTE.sides.length];
  return PALETTE.named[colour] ?? [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
}

const mix = (first, second, share) => first.map((part, index) => part + (second[index] - part) * share);
const css = (colour, opacity = 1) => `rgb(${colour.map(Math.round).join(" ")} / ${opacity})`;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

class Field {
  // The view is fitted into the canvas, in the screen's own pixels.
  constructor(canvas, [left, bottom, right, top]) {
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    this.scale = Math.min(canvas.width / (right - left), canvas.height / (top - bottom));
    this.width = Math.round((right - left) * this.scale);
    this.height = Math.round((top - bottom) * this.scale);
    this.pixel = (x, y) => [(x - left) * this.scale, (top - y) * this.scale];
    this.pen = canvas.getContext("2d");
    this.pen.translate(Math.floor((canvas.width - this.width) / 2), Math.floor((canvas.height - this.height) / 2));
    this.pen.rect(0, 0, this.width, this.height);
    this.pen.clip();
  }

  draw(episode, time) {
    const shapes = episode.shapesAt(time);
    const found = shapes.findIndex(({ look }) => look.player || look.trail);
    const firstBody = found < 0 ? shapes.length : found;
    this.pen.clearRect(0, 0, this.width, this.height);
    for (const shape of shapes.slice(0, firstBody)) this.shape(shape);
    for (const { body, path } of episode.trailsAt(time)) this.trail(body, path);
    for (const shape of shapes.slice(firstBody)) this.shape(shape);
    for (const body of shapes.filter(isBody)) if (body.look.player) this.markIfOutside(body);
  }

  shape({ look, x, y, endX, endY }) {
    const { pen, scale } = this;
    const centre = this.pixel(x, y);
    const colour = css(rgb(look.colour), look.opacity);
    if (look.kind === "disc" && look.player && !look.outline) {
      this.player(centre, look.radius * scale, look);
    } else if (look.kind === "disc") {
      this.disc(centre, look.radius * scale, colour, look.outline * scale);
    } else if (look.kind === "box") {
      // Edges fall between pixels, so they are sharp and neighbours meet exactly.
      const [width, height] = look.size;
      const [left, top] = this.pixel(x - width / 2, y + height / 2).map(Math.round);
      const [right, bottom] = this.pixel(x + width / 2, y - height / 2).map(Math.round);
      pen.beginPath();
      pen.rect(left, top, right - left, bottom - top);
      this.paint(colour, look.outline * scale);
    } else if (look.kind === "line") {
      this.trace([centre, this.pixel(endX, endY)]);
      pen.lineCap = x === endX || y === endY ? "butt" : "round";
      this.paint(colour, Math.max(look.width * scale, 1));
    } else {
      pen.font = `bold ${clamp(look.height * scale, 5, 800)}px "DejaVu Sans", Verdana, sans-serif`;
      Object.assign(pen, { fillStyle: colour, textAlign: "center", textBaseline: "middle" });
      pen.fillText(look.text, ...centre);
    }
  }

  // Fills the present path, or strokes it if there is a width.
  paint(colour, width = 0) {
    Object.assign(this.pen, { fillStyle: colour, strokeStyle: colour, lineWidth: Math.max(width, 1) });
    if (width > 0) this.pen.stroke();
    else this.pen.fill();
  }

  trace(points) {
    this.pen.beginPath();
    for (const point of points) this.pen.lineTo(...point);
  }

  disc([x, y], radius, colour, ring = 0) {
    this.pen.beginPath();
    this.pen.arc(x, y, Math.max(radius, 0), 0, 2 * Math.PI);
    this.paint(colour, ring);
  }

  // Odd sides wear a ring, so that sides differ even with no colour at all.
  player([x, y], radius, { colour, opacity, player }) {
    const own = rgb(colour);
    this.disc([x, y + Math.min(0.2 * radius, 3 * devicePixelRatio)], radius + 1, css(SHADOW, 0.4 * opacity));
    this.disc([x, y], radius, css(mix(own, rgb("text"), 0.5), opacity));
    this.disc([x, y], radius - Math.min(0.12 * radius, 2.5 * devicePixelRatio), css(own, opacity));
    if (player[0] % 2) this.disc([x, y], 0.5 * radius, css(mix(own, SHADOW, 0.45), opacity), 0.16 * radius);
  }

  // A ribbon that narrows with age.
  trail(body, path) {
    const points = [];
    for (const place of path) {
      const [x, y] = this.pixel(place.x, place.y);
      if (!points.length || Math.hypot(x - points.at(-1).x, y - points.at(-1).y) > 2) points.push({ x, y, age: place.age });
    }
    const reach = Math.min(0.7 * radiusOf(body) * this.scale, this.width / 60);
    const edge = (way) =>
      points.map(({ x, y, age }, index) => {
        const [newer, older] = [points[index - 1] ?? points[0], points[index + 1] ?? points.at(-1)];
        const angle = Math.atan2(newer.y - older.y, newer.x - older.x) + (way * Math.PI) / 2;
        return [x + Math.cos(angle) * reach * (1 - age), y + Math.sin(angle) * reach * (1 - age)];
      });
    this.trace([...edge(1), ...edge(-1).reverse()]);
    this.paint(css(rgb(body.look.colour), 0.3 * body.look.opacity));
  }

  // A pointer at the edge shows the way to a player who has left the picture.
  markIfOutside(body) {
    const [x, y] = this.pixel(body.x, body.y);
    if (x >= 0 && x <= this.width && y >= 0 && y <= this.height) return;
    const [tipX, tipY] = [clamp(x, 3, this.width - 3), clamp(y, 3, this.height - 3)];
    const size = Math.max(Math.min(this.width, this.height) / 36, 5);
    const back = Math.atan2(tipY - y, tipX - x);
    const corner = (turn, length) => [tipX + Math.cos(back + turn) * length, tipY + Math.sin(back + turn) * length];
    this.trace([[tipX, tipY], corner(0.56, size), corner(0, 0.65 * size), corner(-0.56, size)]);
    this.paint(css(rgb(body.look.colour)));
  }
}

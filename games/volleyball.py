"""Slime Volleyball: two round players head a ball over a net."""

from dataclasses import dataclass

from arena import (
    Actions,
    Box,
    Disc,
    Flag,
    Game,
    Line,
    Number,
    Random,
    Role,
    Shape,
    Vec,
    clip,
    contact,
    floor,
    maximum,
    option,
    sqrt,
    where,
)

# The net stands at x = 0, and y points up. These figures are those of David Ha's Slime Volleyball benchmark.
TICK, GRAVITY = 1 / 30, 29.4
WALL, GROUND = 24, 1.5
NET_TOP, NET_RADIUS = 3.5, 0.5  # the net is a post with a round cap, whose centre is at NET_TOP
PLAYER_RADIUS, RUN_SPEED, JUMP_SPEED = 1.5, 17.5, 13.5
BALL_RADIUS, BALL_SPEED = 0.5, 22.5
SERVE_HEIGHT, SERVE_WAIT = 12, 30
NUDGE = 0.1  # a ball is pushed out of whatever round thing it has entered by a multiple of this
CLEARANCE = NUDGE * TICK  # and is set down this far from whatever flat thing it has hit

HEAD_HEIGHT = GROUND + PLAYER_RADIUS + BALL_RADIUS  # of a ball that rests on a standing player
SCALE = 10  # senses are divided by this, so that they are about 1 in size
DEAD_ZONE = 0.03  # about half a stride, as sensed, so that `run = landing` comes to rest
FACING = (1, -1)  # side 0 has the left half


@dataclass
class Body:
    position: Vec
    velocity: Vec


@dataclass
class State:
    players: list[Body]
    ball: Body
    wait: Number  # the steps for which a served ball still hangs in the air
    points: list[Number]
    missed_by: list[Number]  # how far each player stood from the balls that it let fall, added up


class Volleyball(Game):
    """Each player runs and jumps in its own half, and wins a point when the ball touches the ground in the other half.

    The ball bounces off the players, the net and the walls, and may be touched any number of times. A serve hangs above
    the net for a second and then flies off at random. The first to five points wins, or else whoever leads at the end.
    Each player senses and acts as if it had the left half. Senses of place and velocity are in tens of units: the net
    is at x = 0 and the walls are at -2.4 and 2.4.

    The physics and the score are those of David Ha's Slime Volleyball benchmark. Good players lose only a point or two
    in an episode, so with fewer `steps` matches are cheaper but most of their episodes are drawn.
    """

    steps: int = option(3000, "the most steps in an episode, at 30 a second")
    points: int = option(5, "the points that win an episode", 1, 100)
    miss_cost: float = option(0.5, "the fitness lost, beyond the point, by missing a ball by half the court", 0, 10)

    pace = 30
    settings = {"budget": 100_000}
    view = (-WALL - 1, -0.5, WALL + 1, 23)

    def roles(self) -> list[Role]:
        actions = {
            "run": float,  # at full speed towards the net if above 0.03, and away from it if below -0.03
            "jump": float,  # jump if above 0 and on the ground
        }
        return [Role("player", actions)]

    def start(self, random: Random) -> State:
        players = [Body(Vec(-facing * WALL / 2, GROUND), Vec(0, 0)) for facing in FACING]
        return State(players, serve(random), SERVE_WAIT, points=[0, 0], missed_by=[0, 0])

    def sense(self, state: State, side: int, player: int) -> dict[str, Number]:
        me, other, ball = (seen_by(side, body) for body in (state.players[side], state.players[1 - side], state.ball))
        spot, seconds = forecast(ball)
        return {
            "position": me.position / SCALE,  # where I am; y is 0.15 on the ground
            "velocity": me.velocity / SCALE,  # my velocity, in distance a second
            "ball": (ball.position - me.position) / SCALE,  # from me to the ball; we touch at a length of 0.2
            "ball_position": ball.position / SCALE,  # where the ball is
            "ball_velocity": ball.velocity / SCALE,  # the ball's velocity, or that which a waiting serve will have
            "opponent": other.position / SCALE,  # where the opponent is
            "opponent_velocity": other.velocity / SCALE,  # the opponent's velocity
            "landing": (spot - me.position.x) / SCALE,  # how far ahead of me the ball will come down to head height
            "time": seconds,  # the seconds until it does
            "mine": where(spot < 0, 1, -1),  # 1 if it will come down in my half, else -1
        }

    def step(self, state: State, actions: Actions, random: Random) -> State:
        for body, (action,), facing in zip(state.players, actions, FACING):
            way = (action.run > DEAD_ZONE) - (action.run < -DEAD_ZONE)
            move_player(body, facing, way, action.jump > 0)

        ball = where(state.wait > 0, state.ball, flown(state.ball))
        for body in state.players:
            ball = off_a_disc(ball, body, PLAYER_RADIUS)
        ball = off_a_disc(ball, Body(Vec(0, NET_TOP), Vec(0, 0)), NET_RADIUS)
        ball = off_the_walls(ball)

        landed, on_the_left = ball.position.y <= GROUND + BALL_RADIUS, ball.position.x <= 0
        for side, lost in enumerate([landed & on_the_left, landed & (on_the_left == 0)]):
            state.points[1 - side] += lost
            state.missed_by[side] += where(lost, abs(ball.position.x - state.players[side].position.x), 0)
        state.ball = where(landed, serve(random), off_the_net(ball, came_from=state.ball.position.x))
        state.wait = where(landed, SERVE_WAIT, maximum(state.wait - 1, 0))
        return state

    def over(self, state: State) -> Flag:
        return maximum(*state.points) >= self.points

    def score(self, state: State) -> list[Number]:
        """The points won less the points lost."""
        return [state.points[0] - state.points[1], state.points[1] - state.points[0]]

    def scoreboard(self, state: State) -> list[Number]:
        return state.points

    def shaping(self, state: State) -> tuple[Number, Number]:
        """A near miss costs less than a wide one, which leads the first generations to the ball."""
        bonus = self.miss_cost * (state.missed_by[1] - state.missed_by[0]) / WALL
        return bonus, -bonus

    def draw(self, state: State) -> list[Shape]:
        ball = state.ball.position
        shapes = draw_sky()
        for side, body in enumerate(state.players):
            shapes += draw_player(side, body.position, ball)
        shapes += draw_court()
        for x, y in (ball, *(body.position for body in state.players)):  # shadows, which show where a high ball is
            shapes.append(Box((x, GROUND - 0.2), (2.4 - y / 12, 0.22), "#000000", opacity=0.3))
        if state.wait:  # a ring closes in on a waiting serve
            shapes.append(Disc(ball, BALL_RADIUS + 2 * state.wait / SERVE_WAIT, "accent", outline=0.08, opacity=0.7))
        return [*shapes, Disc(ball, BALL_RADIUS, "ball", trail=True)]


def serve(random: Random) -> Body:
    return Body(Vec(0, SERVE_HEIGHT), Vec(random.uniform(-20, 20), random.uniform(10, 25)))


def seen_by(side: int, body: Body) -> Body:
    """Side 1 sees the court in a mirror."""
    return Body(*(Vec(x * FACING[side], y) for x, y in (body.position, body.velocity)))


def forecast(ball: Body) -> tuple[Number, Number]:
    """The x at which a ball will come down to head height, and the seconds until then.

    This is a player's estimate: a parabola and one bounce off a wall. It ignores the net, and that the ball's top speed
    slows a long fall.
    """
    across, up = ball.velocity.limited(BALL_SPEED)
    height = ball.position.y - HEAD_HEIGHT
    seconds = maximum((up + sqrt(maximum(up * up + 2 * GRAVITY * height, 0))) / GRAVITY, 0)
    x = ball.position.x + across * seconds
    return 2 * clip(x, BALL_RADIUS - WALL, WALL - BALL_RADIUS) - x, seconds


def move_player(body: Body, facing: int, way: Number, jumps: Flag) -> None:
    """`way` is 1 towards the net, -1 away from it or 0. A player steers in the air as well as on the ground."""
    standing = body.position.y <= GROUND + CLEARANCE
    across = way * facing * RUN_SPEED
    up = where(standing, jumps * JUMP_SPEED, body.velocity.y - GRAVITY * TICK)
    x, y = body.position + Vec(across, up) * TICK
    from_net, nearest, furthest = -facing * x, NET_RADIUS + PLAYER_RADIUS, WALL - PLAYER_RADIUS
    body.position = Vec(-facing * clip(from_net, nearest, furthest), maximum(y, GROUND))
    body.velocity = Vec(where((from_net > nearest) & (from_net < furthest), across, 0), where(y > GROUND, up, 0))


def flown(ball: Body) -> Body:
    velocity = (ball.velocity - Vec(0, GRAVITY * TICK)).limited(BALL_SPEED)
    return Body(ball.position + velocity * TICK, velocity)


def off_a_disc(ball: Body, disc: Body, radius: float) -> Body:
    """An elastic bounce off something far heavier, so a player who moves into the ball speeds it up."""
    normal, depth = contact(ball.position, disc.position, radius + BALL_RADIUS)
    nudges = -floor(-depth / NUDGE)  # rounded up
    closing = (disc.velocity - ball.velocity).dot(normal)
    return where(
        depth > 0, Body(ball.position + normal * (nudges * NUDGE), ball.velocity + normal * (2 * closing)), ball
    )


def off_the_walls(ball: Body) -> Body:
    x, furthest = ball.position.x, WALL - BALL_RADIUS
    return where(abs(x) >= furthest, turned_back(ball, where(x > 0, 1, -1) * (furthest - CLEARANCE)), ball)


def off_the_net(ball: Body, came_from: Number) -> Body:
    way_back, nearest = where(came_from > 0, 1, -1), NET_RADIUS + BALL_RADIUS
    hits = (came_from * way_back > nearest) & (ball.position.x * way_back <= nearest) & (ball.position.y <= NET_TOP)
    return where(hits, turned_back(ball, way_back * (nearest + CLEARANCE)), ball)


def turned_back(ball: Body, x: Number) -> Body:
    return Body(Vec(x, ball.position.y), Vec(-ball.velocity.x, ball.velocity.y))


def draw_sky() -> list[Shape]:
    """A town at night, in flat colours, which a GIF shows well. Steps by odd fractions make it look irregular."""
    shapes: list[Shape] = [Box((0, 12), (2 * WALL, 21), "#161f3c")]
    for star in range(1, 25):
        centre = (46 * (star * 0.618 % 1) - 23, 22 - 11 * (star * star * 0.414 % 1))
        shapes.append(Disc(centre, 0.06 + 0.02 * (star % 3), "text", opacity=0.45))
    shapes += [Disc((17, 18.5), 1.5, "accent", opacity=0.8), Disc((17.7, 18.9), 1.35, "#161f3c")]  # a crescent moon
    for house in range(16):
        height = 2.5 + 5 * (house * house * 0.382 % 1)
        shapes.append(Box((3 * house - 22.5, GROUND + height / 2), (2.8, height), "#202b50"))
    return shapes


def draw_player(side: int, centre: Vec, ball: Vec) -> list[Shape]:
    """A disc with an eye on the ball. The ground hides the lower half of a standing player."""
    eye = centre + Vec(0.6 * FACING[side], 0.72)
    return [
        Disc(centre, PLAYER_RADIUS, side, player=(side, 0)),
        Disc(eye, 0.42, "#ffffff"),
        Disc(eye + (ball - eye).unit() * 0.19, 0.2, "#101820"),
    ]


def draw_court() -> list[Shape]:
    shapes: list[Shape] = [
        Box((0, (GROUND + NET_TOP) / 2), (2 * NET_RADIUS, NET_TOP - GROUND), "line"),
        Disc((0, NET_TOP), NET_RADIUS, "line"),
        Box((0, GROUND / 2), (2 * WALL, GROUND), "field"),
    ]
    for side, facing in enumerate(FACING):
        shapes.append(Line((0, GROUND - 0.05), (-facing * WALL, GROUND - 0.05), side, width=0.1))
        shapes.append(Box((-facing * (WALL + 0.2), 11.25), (0.4, 22.5), "wall"))
    return shapes

"""Indoor soccer with momentum, contacts and walls to play off."""

from dataclasses import dataclass
from itertools import combinations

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
    best,
    clip,
    contact,
    maximum,
    nearest,
    option,
    sign,
    where,
)

TICK = 0.05
PLAYER_RADIUS, BALL_RADIUS, REACH = 0.04, 0.022, 0.085
TOP_SPEED, AGILITY = 0.6, 0.2  # a player closes this share of the gap to the velocity it wants, each step
KICK_SPEED, ROLL, BOUNCE = 1.7, 0.955, 0.8
SOFTEST_KICK, MISKICK = 0.1, 0.12
FACING = (1, -1)  # side 0 attacks to the right


@dataclass
class Body:
    position: Vec
    velocity: Vec


@dataclass
class State:
    teams: list[list[Body]]
    ball: Body
    spots: list[list[Vec]]  # where each player stands at a kick-off
    goals: list[Number]
    territory: Number = 0.0  # the ball's x, added up over the steps


class Soccer(Game):
    """Two teams kick a ball at each other's goal, and the one with more goals at the end wins.

    A player within reach of the ball may kick it in any direction, and hard kicks stray more. A ball that several kick
    at once squirts out, and team-mates weaken each other's kicks, so crowding does not pay. After a goal all go back to
    their spots, with the ball nearer the side that conceded. Each team senses and acts as if it attacked to the right.
    """

    players: int = option(3, "players a side", 1, 11)
    steps: int = option(300, "the length of an episode")

    pace = 25
    settings = {
        "plain": {
            "budget": 300_000,
            "topology": "single-elimination",
            "archive": 0,
            "population": 256,
            "islands": 4,
            "elites": 32,
            "max_nodes": 70,
            "crossover": 0.45,
            "blend_mutation": 0.25,
        }
    }

    def __init__(self, **options: object) -> None:
        super().__init__(**options)
        self.end = (0.4 + 0.2 * self.players) ** 0.5  # from the centre to a goal line; more players get more room
        self.edge = 0.62 * self.end
        self.post = 0.22 * self.end**0.5
        self.view = (-self.end - 0.13, -self.edge - 0.06, self.end + 0.13, self.edge + 0.06)

    def roles(self) -> list[Role]:
        actions = {
            "move": Vec,  # the way to run; length 1 is full speed
            "kick": Vec,  # the way to kick, if the ball is in reach; length 1 is full power, and under 0.1 no kick
        }
        return [Role("team", actions, self.players)]

    def start(self, random: Random) -> State:
        spots = [[(self.spot(i) + random.vec(0.1)) * facing for i in range(self.players)] for facing in FACING]
        teams = [[Body(spot, Vec(0, 0)) for spot in team] for team in spots]
        return State(teams, Body(Vec(0, random.uniform(-0.3, 0.3)), Vec(0, 0)), spots, goals=[0, 0])

    def spot(self, player: int) -> Vec:
        """Player 0 starts at the back, and the others in rows of up to four."""
        if player == 0:
            return Vec(-0.8 * self.end, 0)
        row, place = divmod(player - 1, 4)
        in_row = min(self.players - 1 - 4 * row, 4)
        return Vec(-(0.35 + 0.16 * row) * self.end, (2 * place + 1 - in_row) / in_row * 0.8 * self.edge)

    def sense(self, state: State, side: int, player: int) -> dict[str, Number]:
        facing = FACING[side]
        ours, theirs = ([body.position * facing for body in state.teams[s]] for s in (side, 1 - side))
        me, ball = ours[player], state.ball.position * facing
        mates = [mate for mate in ours if mate is not me]
        goal, own_goal, keeper = Vec(self.end, 0), Vec(-self.end, 0), best(theirs, lambda other: other.x)
        corner = Vec(0, where((goal - ball).cross(keeper - ball) > 0, -0.55, 0.55) * self.post)
        rank = sum((ball - mate).length() < (ball - me).length() for mate in mates)
        return {
            "ball": ball - me,  # from me to the ball
            "ball_velocity": state.ball.velocity * facing,  # the ball's velocity, in distance a second
            "velocity": state.teams[side][player].velocity * facing,  # my velocity
            "goal": goal - me,  # to the centre of their goal
            "own_goal": own_goal - me,  # to the centre of our goal
            "gap": goal + corner - ball,  # from the ball to the side of their goal that is away from their keeper
            "cover": (ball - me) + (own_goal - me) * 2,  # the way to a spot between the ball and our goal
            "mate": nearest(mate - me for mate in mates),  # to the nearest team-mate
            "forward": best(mates or [me], lambda mate: mate.x) - me,  # to the team-mate furthest up the pitch
            "opponent": nearest(other - me for other in theirs),  # to the nearest opponent
            "keeper": keeper - me,  # to the opponent furthest back
            "nearest": where(rank == 0, 1, -1),  # 1 if I am our nearest to the ball, else -1
            "last": where(sum(mate.x < me.x for mate in mates) == 0, 1, -1),  # 1 if I am our furthest back, else -1
        }

    def step(self, state: State, actions: Actions, random: Random) -> State:
        was_goal, conceded_at = self.is_goal(state.ball.position), sign(state.ball.position.x)
        kicks = [[action.kick * facing for action in team] for team, facing in zip(actions, FACING)]
        moves = [action.move * facing for team, facing in zip(actions, FACING) for action in team]
        self.play_ball(state.ball, state.teams, kicks, random)
        self.move_players(list(zip([*state.teams[0], *state.teams[1]], moves)))

        kick_off = Body(Vec(0.15 * conceded_at, random.uniform(-0.3, 0.3)), Vec(0, 0))
        state.ball = where(was_goal, kick_off, self.off_the_walls(state.ball))
        state.teams = where(was_goal, [[Body(spot, Vec(0, 0)) for spot in team] for team in state.spots], state.teams)
        ball = state.ball.position
        state.goals = [goals + (self.is_goal(ball) & (ball.x * way > 0)) for goals, way in zip(state.goals, FACING)]
        state.territory += ball.x
        return state

    def is_goal(self, ball: Vec) -> Flag:
        return (abs(ball.x) > self.end) & (abs(ball.y) < self.post)

    def play_ball(self, ball: Body, teams: list[list[Body]], kicks: list[list[Vec]], random: Random) -> None:
        kicked, rebound, kickers = Vec(0, 0), Vec(0, 0), 0
        for team, team_kicks in zip(teams, kicks):
            total, count = Vec(0, 0), 0
            for body, kick in zip(team, team_kicks):
                connects = ((ball.position - body.position).length() < REACH) & (kick.length() > SOFTEST_KICK)
                total += where(connects, kick.limited(1), Vec(0, 0))
                count += connects
                normal, depth = contact(ball.position, body.position, PLAYER_RADIUS + BALL_RADIUS)
                closing = maximum((body.velocity - ball.velocity).dot(normal), 0)
                rebound += normal * where(depth > 0, 1.3 * closing + 4 * depth, 0)
            kicked += total * (1 / maximum(count * count, 1))  # team-mates who kick at once get in each other's way
            kickers += count
        stray = random.vec() * where(kickers > 1, 0.5, MISKICK * kicked.dot(kicked))
        struck = (kicked + stray) * KICK_SPEED
        ball.velocity = where(kickers > 0, struck, ball.velocity * ROLL + rebound).limited(KICK_SPEED)
        ball.position += ball.velocity * TICK

    def move_players(self, moves: list[tuple[Body, Vec]]) -> None:
        for body, move in moves:
            body.velocity += (move.limited(1) * TOP_SPEED - body.velocity) * AGILITY
        for (a, _), (b, _) in combinations(moves, 2):
            normal, depth = contact(a.position, b.position, 2 * PLAYER_RADIUS)
            a.velocity += normal * (8 * depth)
            b.velocity -= normal * (8 * depth)
        end, edge = self.end - PLAYER_RADIUS, self.edge - PLAYER_RADIUS
        for body, _ in moves:
            x, y = body.position + body.velocity * TICK
            body.position = Vec(clip(x, -end, end), clip(y, -edge, edge))

    def off_the_walls(self, ball: Body) -> Body:
        (x, y), (across, along) = ball.position, ball.velocity
        end = where(abs(y) < self.post, self.end + 1, self.end - BALL_RADIUS)  # a goal mouth is open
        inside = Vec(clip(x, -end, end), clip(y, BALL_RADIUS - self.edge, self.edge - BALL_RADIUS))
        velocity = Vec(where(inside.x == x, across, -BOUNCE * across), where(inside.y == y, along, -BOUNCE * along))
        return Body(inside, velocity)

    def score(self, state: State) -> list[Number]:
        """The goal difference, so that stopping a goal is worth as much as scoring one."""
        return [state.goals[0] - state.goals[1], state.goals[1] - state.goals[0]]

    def scoreboard(self, state: State) -> list[Number]:
        return state.goals

    def shaping(self, state: State) -> tuple[Number, Number]:
        """Keeping the ball in their half gives the first generations, which seldom score, something to climb."""
        bonus = 0.5 * state.territory / (self.steps * self.end)
        return bonus, -bonus

    def draw(self, state: State) -> list[Shape]:
        end, edge = self.end, self.edge
        shapes: list[Shape] = [Box((0, 0), (2 * end, 2 * edge), "field")]
        shapes += [Box((end * (stripe / 5 - 0.9), 0), (end / 5, 2 * edge), "stripe") for stripe in range(0, 10, 2)]
        shapes += [
            Box((0, 0), (2 * end, 2 * edge), "line", outline=0.008),
            Line((0, -edge), (0, edge), width=0.008),
            Disc((0, 0), 0.18, "line", outline=0.008),
        ]
        for side, facing in enumerate(FACING):
            shapes.append(Box((-facing * (end - 0.12), 0), (0.24, 3.2 * self.post), "line", outline=0.008))
            shapes.append(Box((-facing * (end + 0.04), 0), (0.08, 2 * self.post), side, opacity=0.45))
        for side, team in enumerate(state.teams):
            shapes += [Disc(body.position, PLAYER_RADIUS, side, player=(side, i)) for i, body in enumerate(team)]
        return [*shapes, Disc(state.ball.position, BALL_RADIUS, "ball", trail=True)]

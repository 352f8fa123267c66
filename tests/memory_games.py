"""Small games for testing memory, and a short way to write strategies for them."""

from arena import Choice, Game, Role, Strategy, Vec, pick, where


class Glimpse(Game):
    """A goal shows at the first step alone. The score is how far the player then walks towards it."""

    steps = 6

    def roles(self):
        return [Role("walker", {"move": float})]

    def start(self, random):
        return {"goal": where(random.uniform(-1, 1) > 0, 1.0, -1.0), "clock": 0, "at": [0.0, 0.0]}

    def sense(self, state, side, player):
        return {"goal": where(state["clock"] == 0, state["goal"], 0.0)}

    def step(self, state, actions, random):
        for side in range(2):
            state["at"][side] += where(state["clock"] > 0, actions[side][0].move / 5, 0.0)
        state["clock"] += 1
        return state

    def score(self, state):
        return [at * state["goal"] for at in state["at"]]


class Turns(Game):
    """Two players a side take one of three options, in turns. `secret` is 1 only when it is not their turn."""

    steps = 8

    def roles(self):
        return [Role("side", {"take": Choice("a", "b", "c"), "say": float}, players=2)]

    def start(self, random):
        return {"clock": 0, "wind": random.vec(), "totals": [0.0, 0.0]}

    def turn(self, state):
        return state["clock"] % 2

    def sense(self, state, side, player):
        return {"secret": self.turn(state) != side, "wind": state["wind"] * (1 + player)}

    def sense_option(self, state, side, player, option):
        return {"worth": option + 1}

    def legal(self, state, side, player, option):
        return (state["clock"] // 2 + player) % 3 != option

    def step(self, state, actions, random):
        for side in range(2):
            for player, action in enumerate(actions[side]):
                state["totals"][side] += (1 + player) * (action.say + pick([0.0, 0.25, 1.0], action.take))
        state["wind"] = Vec(state["wind"].y, random.uniform(-1, 1))
        state["clock"] += 1
        return state

    def score(self, state):
        return state["totals"]

    def measures(self, policy):
        state = {"clock": 0, "wind": Vec(0.5, 0.5), "totals": [0.0, 0.0]}
        return {f"c {player}": policy.chances([state], 0, player)[0, 2] for player in range(2)}


class PlainTurns(Turns):
    compiled = False


def strategy(game, memory=None, **program):
    return Strategy(game=game.name, memory=memory or {}, program=program)

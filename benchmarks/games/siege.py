"""A siege: raiders probe the four gates of a town, and its keeper posts guards."""

from dataclasses import dataclass

from arena import Box, Choice, Disc, Game, Role, Text, maximum, option, tanh, where

GATES = 4


@dataclass
class Gate:
    wall: float
    guards: float
    treasure: float
    rumour: float  # the error in what the raiders' scouts say of this gate


@dataclass
class State:
    gates: list[Gate]
    camp: int  # the gate where the raiders stand
    army: float = 1.0
    reserve: float = 1.0
    loot: float = 0.0
    day: int = 0


class Siege(Game):
    """Each day both sides get recruits, and at the same time each picks a gate and sends some of its troops there.

    Raiders who attack a gate away from their camp arrive tired, and the camp moves there. Guards drift home day by day.
    An attack wears down the wall and the guards, and whatever force is left over carries off treasure, which slowly
    builds up again. Troops are spent once sent, and idle ones desert. The raiders win if they take more than `ransom`.
    """

    ransom: float = option(4.0, "the loot that wins", 0, 100)

    steps = 60
    pace = 3
    view = (-0.7, -1.6, GATES - 0.3, 1.6)

    def roles(self):
        attack = {
            "target": Choice(*range(GATES)),  # the gate to attack
            "send": float,  # the share of the army to send; none at 0 or below
        }
        defence = {
            "post": Choice(*range(GATES)),  # the gate to guard
            "send": float,  # the share of the reserve to send; none at 0 or below
        }
        raiders = {
            "rusher": {"target": "treasure", "send": "1"},
            "prober": {"target": "treasure - strength", "send": "1 if army > strength + 0.5 else 0"},
            "hoarder": {"target": "treasure - 0.5 * strength + 0.2 * camp", "send": "1 if army > 1.2 else 0"},
        }
        keepers = {
            "shadow": {"post": "camp", "send": "1"},
            "patcher": {"post": "treasure - strength", "send": "1"},
            "watcher": {"post": "treasure - 0.5 * strength + 0.2 * camp", "send": "1 if army > 0.8 else 0"},
        }
        return [Role("raider", attack, baselines=raiders), Role("keeper", defence, baselines=keepers)]

    def start(self, random):
        gates = [Gate(random.uniform(0.5, 1.5), 0.0, random.uniform(0.3, 1.2), 0.0) for _ in range(GATES)]
        return State(gates, random.integer(GATES))

    def sense(self, state, side, player):
        senses = {
            "army": state.army / 3,  # the size of the raiders' army
            "left": 1 - state.day / self.steps,  # the share of the siege still to come
        }
        if side == 1:
            senses["reserve"] = state.reserve / 3  # the guards not yet posted
        return senses

    def sense_option(self, state, side, player, option):
        gate = state.gates[option]
        strength = gate.wall + gate.guards + (gate.rumour if side == 0 else 0)
        return {
            "strength": strength / 3,  # the gate's wall and guards; the raiders know it only roughly
            "wall": gate.wall / 3,  # the wall alone
            "treasure": gate.treasure,  # what lies behind it
            "camp": state.camp == option,  # 1 if the raiders stand before it
        }

    def step(self, state, actions, random):
        (raider,), (keeper,) = actions
        sent, posted = state.army * maximum(raider.send, 0), state.reserve * maximum(keeper.send, 0)
        force = sent * where(raider.target == state.camp, 1.0, 0.75)
        for index, gate in enumerate(state.gates):
            blow = where(raider.target == index, force, 0.0)
            guards = gate.guards + where(keeper.post == index, posted, 0.0)
            taken = gate.treasure * tanh(maximum(blow - guards - gate.wall, 0))
            state.loot += taken
            gate.treasure += 0.04 * (1.5 - gate.treasure) - taken
            gate.guards = 0.8 * maximum(guards - 0.5 * blow, 0)
            gate.wall = maximum(gate.wall - 0.1 * blow, 0) + 0.05 * (1.5 - gate.wall)
            gate.rumour = 0.4 * random.normal()
        state.camp = where(sent > 0, raider.target, state.camp)
        state.army = 0.9 * (state.army - sent) + random.uniform(0.3, 0.9)
        state.reserve = 0.9 * (state.reserve - posted) + random.uniform(0.3, 0.9)
        state.day += 1
        return state

    def score(self, state):
        return state.loot - self.ransom, self.ransom - state.loot

    def draw(self, state):
        shapes = [Disc((state.camp, -1), 0.2 * state.army**0.5, 0)]
        for x, gate in enumerate(state.gates):
            shapes += [Box((x, -0.2), (0.9, 0.2 * gate.wall)), Disc((x, 0.4), 0.2 * gate.guards**0.5, 1)]
            shapes.append(Text((x, 1.1), f"{gate.treasure:.1f}", 0.25, "accent"))
        return shapes

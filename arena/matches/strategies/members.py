"""What one member of a team runs: the lines of a program, and the registers that they may use."""

import re
from collections.abc import Collection, Mapping
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator, model_validator

from arena.errors import ArenaError
from arena.gp.language import NEXT, Language
from arena.gp.memory import LARGEST, MAX_REGISTERS, in_numbered_registers, size_of, types_of, without_unread_memory
from arena.gp.parsing import parse
from arena.gp.primitives import NUMBER, TYPE_NAMES, VECTOR
from arena.gp.programs import Program
from arena.matches.rules.engine import Engine
from arena.matches.rules.plain_primitives import can_be_spelt


def _start(given: Any) -> float | tuple[float, float]:
    if isinstance(given, str) and (pair := re.fullmatch(r"\s*(?:vec)?\(([^,]*),([^,]*)\)\s*", given)):
        given = pair.groups()
    is_vector = isinstance(given, list | tuple) and len(given) == 2
    try:
        parts = [float(part) for part in (given if is_vector else [given])]
    except (TypeError, ValueError, OverflowError):
        raise ValueError(
            "give what the register starts at, such as 0 or [0, 0]. The line that changes it goes under [program]"
        ) from None
    if not all(abs(part) <= LARGEST for part in parts):
        raise ValueError(f"a register holds numbers from {-LARGEST:,.0f} to {LARGEST:,.0f}")
    return (parts[0], parts[1]) if is_vector else parts[0]


def _written(start: float | tuple[float, float]) -> float | str:
    """A TOML list would take four lines."""
    return f"vec({start[0]}, {start[1]})" if isinstance(start, tuple) else start


Start = Annotated[float | tuple[float, float], PlainValidator(_start), PlainSerializer(_written)]


class Member(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    memory: dict[str, Start] = {}
    program: dict[str, str]

    @model_validator(mode="before")
    @classmethod
    def _has_program(cls, given: Any) -> Any:
        if isinstance(given, dict) and "program" not in given:
            raise ValueError("a player's lines go under a heading such as [players.1.program]")
        return given

    @classmethod
    def evolved(cls, lines: Mapping[str, str], actions: Collection[str]) -> "Member":
        """From lines as evolution prints them. Registers that cannot affect an action are left out."""
        memory, program = without_unread_memory(lines, actions)
        return cls(memory=dict(memory), program=program)

    def language(self, of_role: Language) -> Language:
        """The role's language without memory, with these registers added under their own names."""
        types = types_of(self.memory)
        for type_ in (NUMBER, VECTOR):
            if list(types.values()).count(type_) > MAX_REGISTERS:
                raise ArenaError(f"It has more than the limit of {MAX_REGISTERS} {TYPE_NAMES[type_]} registers.")
        taken = of_role.inputs.keys() | of_role.outputs.keys()
        for name in types:
            if not can_be_spelt(name):
                raise ArenaError(f"{name!r:.60} cannot name a register. Use letters, digits and _.")
            if name in taken or NEXT + name in taken or NEXT + name in types:
                clash = name if name in taken else NEXT + name
                raise ArenaError(
                    f"The register '{name}' needs another name, as '{clash}' is a sense, action or register."
                )
        return Language(of_role.inputs, of_role.outputs, of_role.primitives, memory=types) if types else of_role

    def compile(self, engine: Engine, role: str) -> Program:
        """In the engine's language, or if that has too little memory, in the smallest one that has enough."""
        named = self.language(engine.with_memory(0).language(role))
        if VECTOR in named.memory.values() and not engine.seats[engine.side_of(role)].has_vectors:
            raise ArenaError("This game has no vectors, so its registers hold numbers. Use one for x and one for y.")
        program = parse(named, self.program)
        if not self.memory:
            return engine.seats[engine.side_of(role)].padded(program)
        numbered = engine.with_memory(max(engine.memory, size_of(self.memory))).language(role)
        return in_numbered_registers(program, named, self.memory, numbered)

    def text(self) -> str:
        """For people to read."""
        starts = [f"{name} starts at {_written(start)}" for name, start in self.memory.items()]
        return "\n".join([*starts, *(f"{name} = {line.strip()}" for name, line in self.program.items())])

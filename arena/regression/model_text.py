"""A model as a formula to read, and as plain Python."""

import inspect
import re
import textwrap
from dataclasses import fields

import numpy as np

from arena.regression.formulas import number_text, sum_text
from arena.regression.weighted_terms import WeightedTerms
from arena.tables import names, notation
from arena.tables.columns import Feature

_READERS = '''def _cells(row):
    return dict(zip(names_as_trained(row.keys(), TWINS), (row[label] for label in row.keys())))


def _number(row, column, mean):
    """A missing cell takes the training mean."""
    try:
        value = read_cell(row[column], NOTATIONS[column])
    except CellError as error:
        raise ValueError(f"Column {column!r} has {row[column]!r}. {error}") from None
    return mean if math.isnan(value) else value


def _is(row, column, category):
    return float(row[column] is not None and category_label(row[column]) == category)
'''


def formula_of(model: WeightedTerms) -> str:
    classes = model.target.classes
    if len(classes) == 2 and not model.terms:
        return repr(classes[model.decide(np.array(model.weights)).item()])
    if len(classes) > 2:
        return _many_classes(model)
    score = sum_text(list(zip(model.weights[0], [*model.terms, ""])))
    if classes:
        return f"{classes[1]!r} if {score} > {number_text(model.threshold)} else {classes[0]!r}"
    if model.limits:
        return f"min(max({score}, {number_text(model.limits[0])}), {number_text(model.limits[1])})"
    return score


def _many_classes(model: WeightedTerms) -> str:
    """Long terms are written once, in a list."""
    long = [term for term in model.terms if not term.isidentifier()]
    short = [f"terms[{long.index(term)}]" if term in long else term for term in model.terms]
    lines = ["terms = [", *(f"    {term}," for term in long), "]"] if long else []
    sums = [sum_text(list(zip(weights, [*short, ""]))) for weights in model.weights]
    labels = model.target.classes
    lines += ["scores = {", *(f"    {label!r}: {text}," for label, text in zip(labels, sums)), "}"]
    if not model.follows_costs:
        return "\n".join([*lines, "prediction = max(scores, key=scores.get)"])
    odds = [f"exp(scores[{label!r}] - max(scores.values()))" for label in labels]
    costs = [sum_text(list(zip(column, odds))) for column in model.target.cost_matrix.T.tolist()]
    lines += ["costs = {", *(f"    {label!r}: {text}," for label, text in zip(labels, costs)), "}"]
    return "\n".join([*lines, "prediction = min(costs, key=costs.get)"])


def legend_of(model: WeightedTerms) -> dict[str, str]:
    legend, used = {}, model.used
    for feature in (feature for feature in model.columns.features if feature.name in used):
        if feature.kind == "text":
            legend[feature.name] = f"1 if {feature.column!r} is {feature.category!r}, else 0"
        elif feature.kind == "date":
            legend[feature.name] = f"{feature.column!r} in days since 1970"
        elif feature.kind == "duration":
            legend[feature.name] = f"{feature.column!r} in days"
        elif feature.name != feature.column:
            legend[feature.name] = f"column {feature.column!r}"
    return legend


def python_of(model: WeightedTerms) -> str:
    """The formula comes first, and then the very code with which Arena reads names and cells."""
    reads, notations, used = ["row = _cells(row)"], [], model.used
    for feature in (feature for feature in model.columns.features if feature.name in used):
        if feature.kind == "text":
            reads.append(f"{feature.name} = _is(row, {feature.column!r}, {feature.category!r})")
        else:
            reads.append(f"{feature.name} = _number(row, {feature.column!r}, {feature.mean!r})")
            notations.append(f"    {feature.column!r}: {_notation_text(feature)},\n")
    baseline = model.decide(np.array(model.fallback)[:, None]).item()
    formula = formula_of(model) if len(model.target.classes) > 2 else f"prediction = {formula_of(model)}"
    body = [
        *reads,
        "try:",
        textwrap.indent(formula, "    "),
        "except (ArithmeticError, ValueError):  # the formula is undefined on this row",
        f"    prediction = {model.target.classes[baseline] if model.target.classes else baseline!r}",
        "return prediction",
    ]
    function = "def predict(row):\n" + textwrap.indent("\n".join(body), "    ")
    # Each module's docstring goes, and so does its import of the other.
    sources = [inspect.getsource(module).split("\n", 2)[2] for module in (names, notation)]
    carried = re.sub(r"from arena\..*\n\n", "", "\n\n".join(sources))
    trained = f"TWINS = {model.columns.twins!r}\nNOTATIONS = {{\n{''.join(notations)}}}\n"
    return f"from math import cos, exp, log, sin, sqrt, tanh\n\n\n{function}\n\n\n{_READERS}\n\n{carried}\n\n{trained}"


def _notation_text(feature: Feature) -> str:
    own = feature.notation or notation.Notation("date" if feature.kind == "date" else "number")
    given = {field.name: value for field in fields(own) if (value := getattr(own, field.name)) != field.default}
    return f"Notation({', '.join(f'{name}={value!r}' for name, value in given.items())})"

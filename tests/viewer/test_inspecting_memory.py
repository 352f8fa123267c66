from viewer_games import Window

from arena import Strategy

COUNTER = Strategy(
    game="soccer",
    memory={"count": 5, "was": [0, 0]},
    program={"count": "count + 1", "move": "ball - was", "kick": "goal", "next_was": "ball"},
)
STILL = Strategy(game="soccer", program={"move": "0 * ball", "kick": "goal"})


def card(window, player, step):
    window.viewer.inspect(0, 0, player)
    sections = window.viewer.inspector.sections(window.timeline, step)
    return {section.title: {row.text: row.value for row in section.rows} for section in sections}


def test_the_card_shows_each_players_own_program_and_memory():
    window = Window("soccer", Strategy.team([STILL, COUNTER, COUNTER]), "chaser")
    window.wait(0.5)
    assert "Remembers" not in card(window, 0, 3) and "move = 0 * ball" in card(window, 0, 3)["Program"]
    assert [card(window, 1, step)["Remembers"]["count"] for step in (0, 1, 3)] == [5, 6, 8]
    assert card(window, 1, 3)["Program"]["count = count + 1"] == 9
    assert tuple(card(window, 2, 3)["Remembers"]["was"]) == tuple(card(window, 2, 2)["Senses"]["ball"])

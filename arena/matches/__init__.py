"""Plays matches. The files, from the bottom up:

- A game made ready to play: `engine` compiles `rules`, which keep `states` (with `shared_objects`) and fill `seats`
  (with `choosing` and `plain_primitives`). `audit` and `plain_twin` check a user's rules before their first use.
- Who acts, and on what memory: `players` and `batches`.
- Playing: `runner` gives results from `starts`, through `compiled_loop` for strategies and `stepwise` for the rest,
  which uses `steppers` or a `wide_batch`. `episode` goes step by step.
- What is kept of play: `recordings` and `replays`. What is learnt from it: `distinct` and `measuring`.
- Strategies as users name them: `strategies` (of `members`), `game_runs`, `finding` and `stored_language`.
- Python `bots` and `teams`. `competitors` finds those and strategies alike.
- The public calls: `playing`, `cross_play` and `showing`.
"""

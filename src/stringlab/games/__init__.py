"""The two games, finished: `stringlab.games.mastermind` and `stringlab.games.poker`."""

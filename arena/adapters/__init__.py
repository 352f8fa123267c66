"""Arena's games in other libraries' interfaces."""

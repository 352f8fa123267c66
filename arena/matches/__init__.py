"""Games and the playing of them."""

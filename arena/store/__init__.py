"""Files: strategies, run folders, replays and models. None holds code or a pickle, and each has a format number."""

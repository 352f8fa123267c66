"""Reading and writing files and folders safely. Nothing here knows what a run, a league or a model is for."""

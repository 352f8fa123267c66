"""What every kind of run shares: the job, its loop, its settings and the genetic algorithm."""

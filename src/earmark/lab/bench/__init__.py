"""Running systems over clips: storing results, tuning and reporting."""

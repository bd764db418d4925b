"""Results for people: the HTML report, the notebook display, and tables to take away."""

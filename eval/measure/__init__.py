"""What each job runs. Every function takes a work folder and returns plain data."""

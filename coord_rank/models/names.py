"""What a model's file is called, and where the built-in ones are."""

from pathlib import Path

KIND = "coordination model"
MODEL_FILE, RESULTS_FILE = "coord_rank.model", "results.json"
DEFAULT_MODEL = "english"
BUILT_IN = Path(__file__).parent

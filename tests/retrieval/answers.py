"""Writing notes for a test, and reading answers."""

import json


def note(body="Text.", **properties):
    return f"---\n{json.dumps(properties, ensure_ascii=False)}\n---\n{body}\n"


def paths(answer):
    return [each["path"] for each in answer.get("results", answer.get("passages"))]


def names(answer):
    return [path.rpartition("/")[2].removesuffix(".md") for path in paths(answer)]


def warnings(answer):
    return {each["code"]: each["message"] for each in answer["warnings"]}


def size(answer):
    return len(json.dumps(answer, ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode())


# Notes on other subjects, so that a word can be rare.
OTHERS = {
    "Garden.md": "Tomatoes need sun, compost and regular watering through the summer.",
    "Music.md": "The orchestra rehearses the symphony with violins and trumpets.",
    "Travel.md": "The train to the airport leaves every hour from the central station.",
    "Baking.md": "Knead the dough, let it rise, and put the loaf in a hot oven.",
    "Football.md": "The striker scored twice and the goalkeeper saved a penalty.",
}

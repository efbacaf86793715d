"""Standing rules about food that are not allergies."""

from typing import Literal, get_args

Diet = Literal[
    "vegan",
    "vegetarian",
    "pescatarian",
    "halal",
    "kosher",
    "no pork",
    "no beef",
    "no alcohol",
    "gluten-free",
    "dairy-free",
]
DIETS: tuple[Diet, ...] = get_args(Diet)

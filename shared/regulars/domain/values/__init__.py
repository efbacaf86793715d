"""Amounts, percentages, times, durations, dates and plain numbers, read from text whatever their spelling."""

from regulars.domain.values.lowering import lowered
from regulars.domain.values.reading import amounts_in, states_price, values_in
from regulars.domain.values.value import Day, Kind, Meaning, Value

__all__ = ["Day", "Kind", "Meaning", "Value", "amounts_in", "lowered", "states_price", "values_in"]

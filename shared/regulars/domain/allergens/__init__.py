"""Allergies, read and enforced by code: in a product's fields, in a customer's words and in a reply."""

from regulars.domain.allergens.bans import bans_for, is_familiar
from regulars.domain.allergens.findings import Finding, Verdict, check
from regulars.domain.allergens.lexicon import is_regulated, regulated
from regulars.domain.allergens.lists import familiar_things
from regulars.domain.allergens.restrictions import Restrictions, diet_named, read_restrictions
from regulars.domain.allergens.statements import Statement, Statements, read_statements

__all__ = [
    "Finding",
    "Restrictions",
    "Statement",
    "Statements",
    "Verdict",
    "bans_for",
    "check",
    "diet_named",
    "familiar_things",
    "is_familiar",
    "is_regulated",
    "read_restrictions",
    "read_statements",
    "regulated",
]
